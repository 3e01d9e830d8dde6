"""What check prints, and how it copes with code that goes wrong."""

import subprocess
import sys

import numpy as np
import pytest

from kmeans_lab import KMeans, StandardScaler
from kmeans_lab.homework import Case, Mistake, check, checker
from kmeans_lab.homework.tasks import TASKS


@pytest.fixture
def verdict(capsys):
    def run(*arguments):
        check(*arguments)
        printed = capsys.readouterr()
        assert not printed.err
        return printed.out

    return run


def dots(*arguments):
    """A stub."""
    ...


def raises(*arguments):
    raise NotImplementedError


@pytest.mark.parametrize("task", TASKS)
def test_an_untouched_stub_is_not_started(verdict, task):
    for stub in dots, raises, lambda *arguments: ...:
        assert verdict(stub, task).startswith(f"○ {stub.__name__}: not started.")


def test_a_constant_is_an_attempt(verdict):
    assert "Returned:  4\n" in verdict(lambda a, b: 4, "distance")


def test_the_task_follows_from_the_name(verdict):
    def my_hamming(a, b):
        return (a != b).sum()

    assert verdict(my_hamming) == "✓ my_hamming: all checks passed.\n"


def test_misuse_is_explained():
    with pytest.raises(ValueError, match=r"no task called 'dots'.*assign"):
        check(dots)
    with pytest.raises(TypeError, match="function itself"):
        check(np.zeros(3))


def test_an_error_is_shown_and_not_raised(verdict):
    assert "Raised:    IndexError: index 2" in verdict(lambda a, b: a[2], "distance")


def test_an_endless_loop_is_stopped_even_if_it_catches_exceptions(verdict, monkeypatch):
    def kmeans(X, centers):
        while True:
            try:
                centers = centers + 1
            except Exception:
                continue

    monkeypatch.setattr(checker, "PATIENCE", 0.05)
    assert "it does not finish" in verdict(kmeans)


def test_calling_the_library_is_named_also_through_a_helper(verdict):
    def helper(X, centers):
        return KMeans(len(centers), init=centers).fit(X)

    def kmeans(X, centers):
        model = helper(X, centers)
        return model.labels_, model.cluster_centers_

    assert "calls kmeans_lab's own implementation" in verdict(kmeans)
    assert "own implementation" in verdict(StandardScaler().fit_transform, "standardize")


def test_a_huge_or_odd_result_gives_a_short_verdict(verdict):
    for result in np.zeros((2000, 2000)), {"a": object()}, "x" * 10**6, 10**400, [[1], [2, 3]]:
        assert len(verdict(lambda X, centers, result=result: result, "assign")) < 1500


def test_a_lecturer_can_give_cases_of_their_own(verdict):
    halved = Mistake("this is the radius", "A diameter goes all the way across.")
    cases = [Case({"X": [[0], [4]]}, 4, {halved: 2})]
    assert "this is the radius" in verdict(lambda X: np.ptp(X) / 2, cases)
    assert "passed" in verdict(np.ptp, cases)


def test_students_need_nothing_but_numpy():
    code = "import sys, kmeans_lab.homework; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "numpy" in loaded.split()
    assert not {"otter", "pandas", "matplotlib", "kmeans_lab.grading"} & set(loaded.split())
