"""Check a function that you wrote for a lesson or an assignment: `check(my_function)`."""

from kmeans_lab.homework.cases import Case, Mistake
from kmeans_lab.homework.checker import check, require
from kmeans_lab.homework.tasks import load_cases

__all__ = ["Case", "Mistake", "check", "load_cases", "require"]
