"""The exercises of lessons 10 and 11."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cases import common
from cases.common import Array, gaps
from cases.drawing import SIZES, UNITS, Rng, ints, with_integers
from cases.scaling import TRANSPOSED
from kmeans_lab.homework import Mistake
from kmeans_teacher.questions.recipe import Inputs, Recipe

NOT_ITSELF = Mistake("a point does not count itself", "It is at distance 0, and DBSCAN counts it.")
SQUARED = Mistake(
    "a squared distance is compared with the radius", "Take its root, or square the radius too."
)
STRICT = Mistake("a point exactly at the radius is left out", "The task counts it as a neighbor.")
OUTSIDE = Mistake("the points outside the radius are counted", "Turn the comparison around.")
ONE_TOTAL = Mistake(
    "all the counts are added into one total", "Each point needs its own. Say which axis to sum."
)
FROM_ONE = Mistake(
    "each 1 is one column to the left", "Categories are numbered from 0, as columns are."
)
WHOLE_COLUMNS = Mistake(
    "whole columns are set to 1",
    "`table[:, labels]` means every row of those columns. Give each label its own row number.",
)
ONLY_SEEN = Mistake(
    "a category that does not occur gets no column",
    "There are k columns, whichever labels happen to occur.",
)


def _count(X: Array, radius: float, norm: float = 2) -> Array:
    return (gaps(X, X, norm) <= radius).sum(axis=1)


def _crowds(rng: Rng) -> Iterator[Inputs]:
    for n, d, _, units in SIZES:
        X = UNITS[units](rng, (n, d))
        # Halfway between two distances, so that rounding decides nothing.
        distances = np.unique(np.r_[gaps(X, X).round(6).ravel(), 1])
        middle = len(distances) // 2
        yield {"X": X, "radius": float(f"{distances[middle - 1 : middle + 1].mean():.5g}")}
    yield {"X": [[1, 1], [1, 1], [2, 1], [7, 7]], "radius": 1.5}
    yield {"X": [[0, 0], [2e-7, 2e-7], [4e-7, 2e-7], [9e-7, 9e-7]], "radius": 3e-7}
    yield from with_integers({"X": [[0, 0], [1, 2], [3, 3], [9, 1]], "radius": 2.5}, "X")


COUNT_NEIGHBORS = Recipe(
    _count,
    [
        {"X": [[0, 0], [2, 2], [4, 2], [9, 9]], "radius": 3},
        {"X": [[0, 0], [3, 4], [20, 0]], "radius": 5},
    ],
    _crowds,
    {
        NOT_ITSELF: [lambda X, radius: _count(X, radius) - 1],
        SQUARED: [lambda X, radius: _count(X, radius**0.5)],
        OUTSIDE: [lambda X, radius: len(X) - _count(X, radius)],
        ONE_TOTAL: [lambda X, radius: _count(X, radius).sum()],
        STRICT: [lambda X, radius: (gaps(X, X) < radius).sum(axis=1)],
        common.L1_FOR_L2: [lambda X, radius: _count(X, radius, norm=1)],
        common.TWO_FEATURES: [lambda X, radius: _count(X[:, :2], radius)],
    },
    lambda X, radius: {"edge": (gaps(X, X) == radius).any()},
)


def _one_hot(labels: Array, columns: Any) -> Array:
    return (labels[:, None] == columns).astype(int)


def _categories(rng: Rng) -> Iterator[Inputs]:
    for n, _, k, _ in SIZES:
        yield {"labels": rng.integers(k, size=n), "k": k}


ONE_HOT = Recipe(
    lambda labels, k: _one_hot(labels, np.arange(k)),
    [{"labels": ints(2, 0, 1, 0), "k": 3}, {"labels": ints(2, 0, 2), "k": 4}],
    _categories,
    {
        TRANSPOSED: [lambda labels, k: _one_hot(labels, np.arange(k)).T],
        FROM_ONE: [lambda labels, k: _one_hot((labels - 1) % k, np.arange(k))],
        WHOLE_COLUMNS: [lambda labels, k: np.tile(np.isin(range(k), labels), (len(labels), 1))],
        ONLY_SEEN: [
            lambda labels, k: _one_hot(labels, np.unique(labels)),
            lambda labels, k: _one_hot(labels, np.arange(labels.max() + 1)),
        ],
    },
)

RECIPES = {"count_neighbors": COUNT_NEIGHBORS, "one_hot": ONE_HOT}
