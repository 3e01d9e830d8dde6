"""Problems to work by hand, for `widgets.practice` and `kmeans-lab homework quiz`.

A kind of problem is a function that makes one attempt with random numbers, and gives up as soon
as they prove unfit. Everything is plain Python, in whole numbers and fractions.
"""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from .measures import inertia, scaling, silhouette
from .problem import ExamProblem, Unfit
from .runs import converge, manhattan, step

KINDS: dict[str, Callable[[Random], ExamProblem]] = {
    kind.__name__: kind for kind in (step, converge, inertia, manhattan, scaling, silhouette)
}
NEIGHBORS = 10  # Papers whose numbers are this close have different answers to every problem.


def draw(kind: str, rng: Random) -> ExamProblem:
    """Return a problem of this kind.

    >>> list(draw("silhouette", Random(0)).answers)
    ['a', 'b', 'Silhouette']
    """
    while True:
        with suppress(Unfit):
            return KINDS[kind](rng)


def variants(kind: str, count: int, seed: str) -> list[ExamProblem]:
    """Return different problems of one kind. A larger count only adds to the end of the list."""
    rng = Random(f"exam {kind} {seed}")
    problems: list[ExamProblem] = []
    seen = set()
    while len(problems) < count:
        problem = draw(kind, rng)
        numbers = frozenset(problem.given.points.values()), frozenset(problem.given.centers)
        if numbers not in seen and all(problem.answers != p.answers for p in problems[-NEIGHBORS:]):
            seen.add(numbers)
            problems.append(problem)
    return problems
