"""The steps, and the mistakes, that several tasks share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kmeans_lab.homework import Mistake
from kmeans_teacher.questions.recipe import Inputs
from kmeans_teacher.questions.sources import Function

Array = np.ndarray

L1_FOR_L2 = Mistake(
    "this is Manhattan (L1) distance, not Euclidean (L2)",
    "Euclidean distance is the straight line, and a root taken too early undoes the squares.",
)
LARGEST_DIFFERENCE = Mistake(
    "only the largest difference counts", "Every feature adds to the distance."
)
SUMMED_FIRST = Mistake(
    "the differences are summed before they are squared",
    "Differences of opposite sign cancel when you add them. Check the order of your steps.",
)
WRAPS_AROUND = Mistake(
    "integer arithmetic wraps around",
    "Pixels are uint8, in which 10 - 20 is 246 and 20 * 20 is 144. Change the type to float "
    "before you do arithmetic.",
)
TRUNCATED = Mistake(
    "the result is cut down to integers",
    "An array made from an integer array holds integers too, and drops the .5 of what you store.",
)
TWO_FEATURES = Mistake(
    "only two features are used", "Points can have any number of features, not just x and y."
)
NO_AXIS = Mistake(
    "all the features are averaged together",
    "Every coordinate of a center came out equal. Say which axis to reduce.",
)
WRONG_AXIS = Mistake(
    "the minimum is taken over the wrong axis",
    "There is one label per center here, but each point needs one. Which axis holds the centers?",
)
EMPTY_IS_NAN = Mistake(
    "an empty cluster gets a NaN center",
    "The mean of no points is undefined. A cluster without points keeps the center it had.",
)
EMPTY_AT_ORIGIN = Mistake(
    "an empty cluster's center jumps to the origin",
    "Nothing is special about the origin. A cluster without points keeps the center it had.",
)
EMPTY_DROPPED = Mistake(
    "an empty cluster is dropped",
    "There are as many clusters as centers, whichever labels happen to occur.",
)

EMPTY_SENT_BACK = Mistake(
    "an empty cluster's center goes back to where it started",
    "It keeps the center it had on the pass before. Which centers does `update` get?",
)

POINTS = [[0, 0], [3, 0], [9, 1], [1, 8], [6, 7]]
CENTERS = [[1, 0], [8, 2], [2, 7]]
# From this start, the boundary between the clusters moves by one point on each of three passes.
SLOW: Inputs = {"X": [[0, 1], [2, 1], [4, 1], [6, 1], [18, 1]], "centers": [[0, 1], [1.5, 1]]}


def gaps(X: Array, centers: Array, norm: float = 2) -> Array:
    """Return the distance from each point to each center, in shape (n, K)."""
    return np.linalg.norm(X[:, None].astype(float) - centers, norm, axis=2)


def assign(X: Array, centers: Array) -> Array:
    return gaps(X, centers).argmin(axis=1)


def has_tie(X: Array, centers: Array, margin: float = 1e-9) -> bool:
    """Return whether some point is about equally near to its two nearest centers."""
    ranked = np.sort(gaps(X, centers), axis=1)
    return len(centers) > 1 and bool((ranked[:, 1] - ranked[:, 0] <= margin * ranked[:, 1]).any())


def closeness(X: Array, centers: Array) -> dict[str, bool]:
    """Return whether there is a tie, or nearly one."""
    return {"tie": (tie := has_tie(X, centers)), "close": has_tie(X, centers, 5e-4) and not tie}


def update(
    X: Array,
    labels: Array,
    centers: Array,
    mean: Callable[[Array], Any] = lambda members: members.mean(axis=0),
    empty: Callable[[Array], Any] = lambda center: center,
) -> Array:
    """Return the new centers. `empty` gives one for a cluster with no points, or None."""
    moved = [mean(X[labels == j]) if j in labels else empty(c) for j, c in enumerate(centers)]
    return np.array([center for center in moved if center is not None], dtype=float)


def as_type_of(position: int, function: Function) -> Function:
    """Return the function as it is when it stores its result in a copy of one of its arguments."""
    return lambda *inputs: np.asarray(function(*inputs)).astype(inputs[position].dtype)


def where_finite(function: Function) -> Function:
    """Return the function, with no prediction where a student may or may not guard a division."""

    def guarded(*inputs: Any) -> Any:
        if not np.isfinite(got := function(*inputs)).all():
            raise NotImplementedError  # It depends on how the mistake is written.
        return got

    return guarded
