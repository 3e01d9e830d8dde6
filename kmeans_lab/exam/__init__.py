"""Problems to work by hand, for `widgets.practice` and `kmeans-lab homework quiz`.

A kind of problem is a function that makes one attempt with random numbers, and gives up as soon
as they prove unfit. Everything is plain Python, in whole numbers and fractions.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from .concepts import CONCEPTS
from .measures import inertia, scaling, silhouette
from .problem import Problem, Unfit
from .runs import converge, manhattan, step

KINDS: dict[str, Callable[[Random], Problem]] = {
    kind.__name__: kind for kind in (step, converge, inertia, manhattan, scaling, silhouette)
}


def split_kinds(kinds: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the kinds of problem among these, and the concepts. "concepts" means all of those."""
    names = [name for kind in kinds for name in (CONCEPTS if kind == "concepts" else [kind])]
    if unknown := [name for name in names if name not in [*KINDS, *CONCEPTS]]:
        raise ValueError(
            f"{unknown[0]!r} is not a kind of problem. Use {', '.join(KINDS)} or concepts. "
            f"The single concepts are {', '.join(CONCEPTS)}."
        )
    names = list(dict.fromkeys(names))
    return [name for name in names if name in KINDS], [name for name in names if name in CONCEPTS]


def draw(kind: str, rng: Random) -> Problem:
    """Return a problem of this kind.

    >>> list(draw("silhouette", Random(0)).answers)
    ['a', 'b', 'Silhouette']
    """
    while True:
        with suppress(Unfit):
            return KINDS[kind](rng)
