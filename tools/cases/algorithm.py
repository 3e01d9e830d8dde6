"""The parts of k-means."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from cases import common, runs
from cases.common import CENTERS, POINTS, SLOW, Array, as_type_of, assign, gaps, has_tie, update
from cases.drawing import MANY, SIZES, UNITS, Rng, clustering, ints, until, with_integers
from kmeans_lab.homework import Mistake
from kmeans_teacher.questions.recipe import AnyOf, Inputs, Recipe
from kmeans_teacher.questions.sources import Function

MIN_FOR_ARGMIN = Mistake(
    "distances are returned instead of labels",
    "`min` says how far the nearest center is. You want to know which center it is.",
)
FARTHEST = Mistake("the farthest center is chosen", "The nearest center has the smallest distance.")
FROM_ONE = Mistake("labels start at 1", "A label is a row number of `centers`, so it starts at 0.")
NOT_DIVIDED = Mistake("the points are summed, not averaged", "How many points went into each sum?")
BY_ALL = Mistake("each sum is divided by the number of all points", NOT_DIVIDED.hint)
MEDIAN = Mistake("this is the median, not the mean", "The mean goes with Euclidean distance.")
EMPTY_MOVED = Mistake(
    "an empty cluster's center is moved to a point",
    "Some libraries do that. In this task, a cluster without points keeps the center it had.",
)
SWAPPED = Mistake("the two results are swapped", "The labels come first, and then the centers.")
UNSQUARED = Mistake("the distances are not squared", "Inertia adds up squared distances.")
AVERAGED = Mistake("it is an average, not a sum", "Inertia is a total, so it grows with the data.")
LABELS_IGNORED = Mistake(
    "the given labels or centers are not used",
    "Measure from each point to the center that its label names, even if another place is nearer.",
)


def points_and_centers(rng: Rng) -> Iterator[Inputs]:
    """Yield inputs with no ties, then a few with."""

    def draw(n: int, d: int, k: int, units: str) -> Inputs:
        return until(
            lambda: {"X": UNITS[units](rng, (n, d)), "centers": UNITS[units](rng, (k, d))},
            lambda X, centers: not has_tie(X, centers, margin=1e-3),
        )

    yield from (draw(*size) for size in [*SIZES, MANY, (2, 2, 5, "whole"), (1, 2, 3, "whole")])
    yield from (draw(12, 3, 4, units) for units in ("whole", "fractions", "prices"))
    yield from with_integers(draw(8, 2, 3, "whole"), "X", "centers")
    close = {"X": [[1, 0], [3, 0], [2, 5]], "centers": [[0.1, 0], [1.6, 0], [3.9, 0], [2.4, 0]]}
    yield from with_integers(close, "X")
    yield {"X": [[1, 2], [5, 5], [1, 2]], "centers": [[5, 5], [1, 2], [1.1, 2]]}  # On the centers.
    yield {"X": [[0, 0], [2, 0], [4, 0], [9, 9]], "centers": [[0, 0], [4, 0], [9, 8]]}
    yield {"X": [[1, 1], [6, 2], [0, 3]], "centers": [[7, 1], [1, 2], [1, 2]]}


def close_calls() -> Iterator[Inputs]:
    """Yield inputs on which rounded distances tie, with the nearer center first and then last."""
    for X, centers in [
        ([[0.9998, 0], [1.0002, 0]], [[0, 0], [2, 0]]),
        ([[0.99998, 1], [1.00002, 1]], [[0, 1], [2, 1]]),
        ([[49999, 7], [50001, 7]], [[0, 7], [100000, 7]]),
        ([[1e-8, 2e-8], [7e-8, 1e-8]], [[0, 1e-8], [8e-8, 2e-8]]),
    ]:
        yield {"X": X, "centers": centers}


def _nearest_by(measure: Function) -> list[Function]:
    return [lambda X, centers: measure(X[:, None] - centers).argmin(axis=1)]


ASSIGN = Recipe(
    assign,
    [
        {"X": POINTS, "centers": CENTERS},
        {"X": [[0, 0], [5, 1], [3, 4], [7, -6]], "centers": [[5, 0], [3, 3], [7, -7]]},
        {"X": [[0, 0, 9], [1, 0, 0], [0, 1, 8], [1, 1, 1]], "centers": [[0, 0, 0], [1, 1, 9]]},
    ],
    lambda rng: [*points_and_centers(rng), *close_calls()],
    {
        common.WRONG_AXIS: [lambda X, c: gaps(X, c).argmin(axis=0)],
        MIN_FOR_ARGMIN: [lambda X, c: gaps(X, c).min(axis=1), lambda X, c: gaps(X, c).min(1) ** 2],
        FARTHEST: [lambda X, c: gaps(X, c).argmax(axis=1)],
        FROM_ONE: [lambda X, c: assign(X, c) + 1],
        common.SUMMED_FIRST: _nearest_by(lambda differences: differences.sum(axis=2) ** 2),
        common.L1_FOR_L2: _nearest_by(lambda differences: abs(differences).sum(axis=2)),
        common.LARGEST_DIFFERENCE: _nearest_by(lambda differences: abs(differences).max(axis=2)),
        common.TWO_FEATURES: [lambda X, c: assign(X[:, :2], c[:, :2])],
    },
    common.closeness,
)


def clusterings(rng: Rng) -> Iterator[Inputs]:
    """Yield points, labels and centers. Some leave out the first, a middle or the last cluster."""
    yield from (clustering(rng, *size) for size in [*SIZES, MANY])
    yield from with_integers(clustering(rng, 7, 2, 3, "whole"), "X", "centers")
    yield from with_integers(clustering(rng, 8, 3, 2, "negative"), "X", "centers")
    for used in [0, 1], [1, 2], [0, 3], [2]:
        inputs = clustering(rng, 5, 2, len(used), "decimal")
        centers = UNITS["decimal"](rng, (max(3, used[-1] + 1), 2))
        yield inputs | {"labels": np.array(used)[inputs["labels"]], "centers": centers}
    yield {"X": [[1, -2], [-1, 2], [4, 5]], "labels": ints(0, 0, 1), "centers": [[3, 3], [1, 1]]}
    yield {"X": [[0, 0], [0, 0], [4, 5]], "labels": ints(1, 1, 0), "centers": [[3, 3], [1, 1]]}


def has_empty(X: Array, labels: Array, centers: Array, *_: Any) -> dict[str, bool]:
    return {"empty": len(set(labels)) < len(centers)}


def _moved_to_points(X: Array, labels: Array, centers: Array) -> Any:
    moved, empty = update(X, labels, centers), ~np.isin(range(len(centers)), labels)
    places = AnyOf()
    for points in product(X, repeat=empty.sum()):
        places.append(moved.copy())
        places[-1][empty] = np.reshape(points, (-1, X.shape[1]))
    return places if empty.any() else moved


UPDATE = Recipe(
    update,
    [
        {"X": [*POINTS, [0, 6]], "labels": ints(0, 0, 1, 2, 2, 0), "centers": CENTERS},
        {"X": [[0, 1], [1, 2], [5, 5]], "labels": ints(0, 0, 1), "centers": [[1, 1], [4, 4]]},
        {
            "X": ints([0, 1], [1, 2], [5, 5]),
            "labels": ints(0, 0, 1),
            "centers": ints([1, 1], [4, 4]),
        },
        {"X": [[1, 2], [3, 4], [7, 1], [9, 1]], "labels": ints(0, 0, 2, 2), "centers": CENTERS},
    ],
    clusterings,
    {
        common.NO_AXIS: [
            partial(update, mean=np.mean),
            partial(update, mean=lambda members: np.full(members.shape[1], members.mean())),
        ],
        common.TRUNCATED: [
            lambda *inputs: update(*inputs).astype(int),
            as_type_of(0, update),
            as_type_of(2, update),
        ],
        NOT_DIVIDED: [partial(update, mean=lambda members: members.sum(axis=0))],
        BY_ALL: [
            lambda X, labels, c: update(X, labels, c, mean=lambda members: members.sum(0) / len(X))
        ],
        MEDIAN: [partial(update, mean=lambda members: np.median(members, axis=0))],
        runs.NOT_MOVED: [lambda X, labels, centers: centers],
        common.EMPTY_IS_NAN: [partial(update, empty=lambda center: center * np.nan)],
        common.EMPTY_AT_ORIGIN: [partial(update, empty=np.zeros_like)],
        common.EMPTY_DROPPED: [
            partial(update, empty=lambda center: None),
            lambda X, labels, centers: update(X, labels, centers[: labels.max() + 1]),
        ],
        EMPTY_MOVED: [_moved_to_points],
    },
    has_empty,
)


def kmeans(X: Array, centers: Array) -> tuple[Array, Array]:
    end = runs.path(X, centers)[-1]
    return assign(X, end), end


def _stops_early(X: Array, centers: Array) -> AnyOf:
    return AnyOf((..., at) for at in runs.stopped_early(X, centers))


KMEANS = Recipe(
    kmeans,
    [SLOW],
    lambda rng: [*runs.starts(rng), *runs.whole_runs()],
    {
        SWAPPED: [lambda X, c: (..., kmeans(X, c)[0])],
        runs.NOT_MOVED: [lambda X, c: (..., c)],
        runs.NEVER_UPDATES: [lambda X, c: kmeans(X, c) if assign(X, c).any() else (..., c)],
        common.EMPTY_SENT_BACK: [lambda X, c: (..., runs.sent_back(X, c))],
        runs.ONE_PASS: [lambda X, c: (..., runs.path(X, c)[1])],
    },
    runs.conditions,
    anywhere={runs.STOPS_EARLY: _stops_early},
)


def _squares(X: Array, labels: Array, centers: Array) -> Array:
    return (X - centers[labels]) ** 2


INERTIA = Recipe(
    lambda *inputs: _squares(*inputs).sum(),
    [
        {
            "X": [[-2, -4], [1, 2], [8, 3], [2, 7], [6, 10]],
            "labels": ints(0, 0, 1, 2, 2),
            "centers": CENTERS,
        }
    ],
    clusterings,
    {
        UNSQUARED: [
            lambda *inputs: np.sqrt(_squares(*inputs).sum(axis=1)).sum(),
            lambda *inputs: np.sqrt(_squares(*inputs).sum(axis=1)).mean(),
            lambda *inputs: np.sqrt(_squares(*inputs)).sum(),
            lambda *inputs: np.sqrt(_squares(*inputs).sum()),
        ],
        AVERAGED: [
            lambda *inputs: _squares(*inputs).mean(),
            lambda *inputs: _squares(*inputs).sum(axis=1).mean(),
            lambda *inputs: _squares(*inputs).sum() / len(inputs[2]),
            lambda *inputs: (_squares(*inputs).sum(1) / np.bincount(inputs[1])[inputs[1]]).sum(),
        ],
        common.SUMMED_FIRST: [lambda X, labels, c: ((X - c[labels]).sum(axis=1) ** 2).sum()],
        common.TWO_FEATURES: [lambda *inputs: _squares(*inputs)[:, :2].sum()],
        LABELS_IGNORED: [
            lambda X, labels, c: _squares(X, assign(X, c), c).sum(),
            lambda X, labels, c: _squares(X, labels, update(X, labels, c)).sum(),
        ],
    },
    has_empty,
)

RECIPES = {"assign": ASSIGN, "update": UPDATE, "kmeans": KMEANS, "inertia": INERTIA}
