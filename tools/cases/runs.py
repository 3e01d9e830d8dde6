"""Whole runs of k-means, and starts from which they go a chosen way."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from cases.common import Array, assign, has_tie, update
from cases.drawing import SIZES, UNITS, Rng, until, with_integers
from kmeans_lab.homework import Mistake
from kmeans_teacher.questions.recipe import AnyOf, Inputs

ONE_PASS = Mistake(
    "it stops after one pass, although labels would still change",
    "Print both sides of your test for stopping. Is each worked out afresh on every pass? "
    "`old = centers` is a second name for one array, not a copy.",
)
STOPS_EARLY = Mistake(
    "it stops while labels are still changing",
    "Stop only when nothing at all has changed, however many passes that takes and however small "
    "the last move was. Any limit on the passes must be 100 or more.",
)
NOT_MOVED = Mistake("the centers do not move", "Do you return the new centers, or the old ones?")
NEVER_UPDATES = Mistake(
    "it stops before its first update if every first label is 0",
    "Labels that start as zeros look like a finished pass. Start them as something that no "
    "assignment can give, such as -1.",
)
LONG = 8  # More updates than this make a long run.
# A cluster moves, and then loses all its points.
EMPTIED: list[Inputs] = [
    {"X": [[0, 1], [1, 1], [8, 1], [9, 1]], "centers": [[-1, 1], [2, 1], [15, 1]]},
    {
        "X": [[7, 0], [10, 0], [9, 0], [17, 0], [8, 0], [3, 0]],
        "centers": [[17, 0], [18, 0], [2, 0]],
    },
]


def path(X: Array, centers: Array, **options: Any) -> list[Array]:
    """Return the start, and the centers after each update up to the first that moves nothing."""
    places = [centers.astype(float)]
    while len(places) < 2 or not np.array_equal(places[-2], places[-1], equal_nan=True):
        places.append(update(X, assign(X, places[-1]), places[-1], **options))
        if len(places) > 500:
            break
    return places


def stopped_early(X: Array, centers: Array) -> AnyOf:
    """Return the centers after each update. One of them comes from any loop that ends too soon."""
    return AnyOf(path(X, centers)[1:-1])


def sent_back(X: Array, start: Array) -> Array:
    """Return where a run ends if each update is handed the centers that it started with."""
    centers = start
    while not np.array_equal(centers, moved := update(X, assign(X, centers), start)):
        centers = moved
    return centers


def conditions(X: Array, centers: Array, *_: Any) -> dict[str, bool]:
    places = path(X, centers)
    is_empty = any(len(set(assign(X, at))) < len(centers) for at in places)
    return {"long": len(places) > LONG + 1, "empty": is_empty, "many": len(X) > 100}


def _goes(passes: range, X: Array, centers: Array, empty: bool = False) -> bool:
    """No point may come near a tie, or rounding could send a right answer another way."""
    places = path(X, centers)
    return (
        len(places) - 1 in passes
        and conditions(X, centers)["empty"] == empty
        and not any(has_tie(X, at, margin=2e-3) for at in places)
    )


def starts(rng: Rng) -> Iterator[Inputs]:
    """Yield points and first centers. They are few, since each costs a whole run."""

    def start(n: int, d: int, k: int, units: str, passes: range, empty: bool = False) -> Inputs:
        return until(
            lambda: {"X": UNITS[units](rng, (n, d)), "centers": UNITS[units](rng, (k, d))},
            partial(_goes, passes, empty=empty),
        )

    yield from with_integers(start(5, 2, 2, "whole", range(3, 6)), "X", "centers")
    for n, d, k, units in [SIZES[3], SIZES[6], SIZES[7], SIZES[14]]:
        yield start(n, d, k, units, range(3, LONG))
    yield start(14, 2, 5, "decimal", range(5, LONG))
    yield start(3, 2, 1, "decimal", range(2, 3))
    yield start(5, 1, 2, "decimal", range(3, LONG))
    yield start(4, 2, 3, "whole", range(2, LONG), empty=True)
    yield start(6, 2, 3, "positive", range(4, LONG), empty=True)
    yield {"X": [[1, 2], [3, 4], [2, 6]], "centers": [[0, 0], [20, 30]]}  # Every first label is 0.
    swapping = [[7, 9], [7, 7], [0, 3], [1, 9], [3, 7]]  # Labels change, and the sizes do not.
    yield {"X": swapping, "centers": swapping[:2]}
    yield {"X": [[0, 0], [2, 0], [9, 9]], "centers": [[1, 0], [9, 9]]}  # Nothing ever moves.
    for passes in 12, 52:
        yield _chain(passes)


def whole_runs() -> Iterator[Inputs]:
    """Yield runs whose steps are small beside the values, a tolerance, or the number of points."""
    yield from EMPTIED
    X, centers = np.array([[0, 1], [2, 1], [4, 1], [6, 1], [18, 1.0]]), np.array([[0, 1], [1.5, 1]])
    crowd = [[0, y - 99.5] for y in range(200)]  # These stay, and the others join them one by one.
    yield {"X": [[2, 0], [4, 0], [5.5, 0], [18, 0], *crowd], "centers": [[0, 0], [3, 0]]}
    yield {"X": X + 5e6, "centers": centers + 5e6}
    yield {"X": (X * 1e-8).round(12), "centers": (centers * 1e-8).round(12)}


def _chain(passes: int) -> Inputs:
    """Return points on a line, where each pass hands one more of them to the first center."""
    line = np.linspace(0, 900, passes)
    for _ in range(3000):
        # With i points on the left, the boundary must fall just after point i.
        left = np.cumsum(line)[:-2] / np.arange(1, passes - 1)
        right = np.cumsum(line[::-1])[::-1][1:-1] / np.arange(passes - 1, 1, -1)
        boundaries = (left + right) / 2
        line[1:-1] = (np.r_[2 * boundaries[0] - boundaries[1], boundaries[:-1]] + boundaries) / 2
    X = np.column_stack([line.round(1), np.ones(passes)])
    return {"X": X, "centers": X[:2]}
