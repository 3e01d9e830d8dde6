"""Variations on the parts of k-means."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from cases import common, runs
from cases.algorithm import close_calls, clusterings, has_empty, points_and_centers
from cases.common import CENTERS, POINTS, SLOW, Array, as_type_of, assign, gaps, update
from cases.drawing import Rng, ints, with_integers
from kmeans_lab.homework import Mistake
from kmeans_teacher.questions.recipe import Inputs, Recipe
from kmeans_teacher.questions.sources import Function

RADIUS_IGNORED = Mistake(
    "no point is left out", "A point whose nearest center is beyond the radius gets the label -1."
)
RADIUS_VS_SQUARE = Mistake(
    "the radius is compared with a squared distance", "Both sides must be in the same units."
)
EDGE_LEFT_OUT = Mistake(
    "a point exactly at the radius is left out", "Only points beyond the radius are outliers."
)
ANY_IN_REACH = Mistake(
    "a center within reach is chosen, but not always the nearest",
    "Find the nearest center first, and then ask whether it is within reach.",
)
ANY_TOO_FAR = Mistake(
    "a point is left out if any center is too far", "Only its nearest center needs to be in reach."
)
ENDS_WITH_LABELS = Mistake(
    "it also stops when the labels settle, which can be one update too soon",
    "Only the size of the moves ends this loop. Count the update that moves nothing, too.",
)
INSIDE_OUT = Mistake("the points within reach are left out", EDGE_LEFT_OUT.hint)
WEIGHTS_IGNORED = Mistake(
    "the weights are ignored", "A point of weight 3 should pull as hard as three points would."
)
BY_COUNT = Mistake(
    "the weighted sum is divided by the wrong total",
    "Doubling every weight in a cluster should leave its center where it is.",
)
WEIGHTS_ON_FEATURES = Mistake(
    "the weights are lined up with the features, not with the points",
    "NumPy matches shapes from the right, so (n,) times (n, d) pairs the weights with the "
    "columns. Give the weights the shape (n, 1).",
)
OFF_BY_ONE = Mistake(
    "the count is off by one", "Count every update, including the last one, whose moves were small."
)
ANY_FOR_ALL = Mistake(
    "it stops when one center, or the average center, moves little",
    "The loop goes on while any center at all moves farther than `tol`.",
)
MOVES_POOLED = Mistake(
    "the moves of all the centers are added together", "Compare each center's own move with `tol`."
)
NOT_DISTANCES = Mistake(
    "the moves are not compared with `tol` as distances",
    "Measure how far each center moved, in a straight line and not squared.",
)
TOL_IGNORED = Mistake("`tol` is not used", "Stop once the moves are small, even if labels change.")
ALWAYS_ONE = Mistake(
    "it always stops after the first update",
    "Print the moves. If they are all 0, the old centers were overwritten before you measured.",
)
EDGE_GOES_ON = Mistake(
    "a move of exactly `tol` does not stop it", "Only a move farther than `tol` keeps it going."
)


def _between(values: Any, share: float) -> float:
    """Return a round number about `share` of the way through the values, and near none of them."""
    ranked = np.unique(np.r_[values, 2 * np.max(values) + 1, 0].round(9))
    usable = np.flatnonzero(ranked[1:] > 1.03 * ranked[:-1])
    place = usable[int(share * len(usable))]
    return float(f"{(ranked[place] + ranked[place + 1]) / 2:.3g}")


def _within(X: Array, centers: Array, radius: float, is_in: Function = np.less_equal) -> Array:
    return np.where(is_in(gaps(X, centers).min(axis=1), radius), assign(X, centers), -1)


def _any_in_reach(pick: int, X: Array, centers: Array, radius: float) -> list[int]:
    return [np.flatnonzero(row)[pick] if row.any() else -1 for row in gaps(X, centers) <= radius]


def _reaches(rng: Rng) -> Iterator[Inputs]:
    for inputs in points_and_centers(rng):
        nearest = gaps(np.array(inputs["X"]), np.array(inputs["centers"])).min(axis=1)
        yield inputs | {"radius": _between(nearest, rng.uniform(0.3, 0.8))}
    for radius in 0.5, 100:  # No point is within reach, then all are.
        yield {"X": POINTS, "centers": CENTERS[::-1], "radius": radius}
    edge = {"X": [[3, 4], [20, 5], [20, 6]], "centers": [[0, 0], [20, 0]], "radius": 5}
    yield edge
    yield {"X": [[0, 0], [0, 2]], "centers": [[0, 1.001], [0, -9]], "radius": 1}
    yield from (call | {"radius": 0.75 * np.max(call["centers"])} for call in close_calls())


ASSIGN_WITHIN = Recipe(
    _within,
    [{"X": POINTS, "centers": CENTERS, "radius": radius} for radius in (3, 2)],
    _reaches,
    {
        RADIUS_IGNORED: [lambda X, centers, radius: assign(X, centers)],
        RADIUS_VS_SQUARE: [
            partial(_within, is_in=lambda gap, radius: gap**2 <= radius),
            partial(_within, is_in=lambda gap, radius: gap <= radius**2),
        ],
        ANY_TOO_FAR: [lambda X, c, radius: np.where(gaps(X, c).max(1) > radius, -1, assign(X, c))],
        INSIDE_OUT: [partial(_within, is_in=np.greater)],
        EDGE_LEFT_OUT: [partial(_within, is_in=np.less)],
        ANY_IN_REACH: [partial(_any_in_reach, 0), partial(_any_in_reach, -1)],
        common.WRONG_AXIS: [lambda X, centers, radius: _within(centers, X, radius)],
    },
    lambda X, c, radius: common.closeness(X, c) | {"edge": radius in gaps(X, c).min(axis=1)},
)


def _weighted(
    X: Array,
    labels: Array,
    centers: Array,
    weights: Array,
    mean: Callable[[Array, Array], Any] = lambda members, w: w @ members / w.sum(),
    empty: Callable[[Array], Any] = lambda center: center,
) -> Array:
    parts = [(X[labels == j], weights[labels == j], c) for j, c in enumerate(centers)]
    moved = [mean(members, w) if w.sum() else empty(c) for members, w, c in parts]
    return np.array([center for center in moved if center is not None], dtype=float)


def _weighings(rng: Rng) -> Iterator[Inputs]:
    for number, inputs in enumerate(clusterings(rng)):
        weights = rng.integers(1, 9, len(inputs["X"])) * [1.0, 0.01, 2500.0][number % 3]
        yield inputs | {"weights": weights}
    three = {
        "X": [[0, 1], [3, 8], [9, 1], [4, 4]],
        "labels": ints(1, 1, 0, 0),
        "centers": CENTERS[:2],
    }
    yield from with_integers(three | {"weights": [1, 3, 2, 5]}, "X", "centers", "weights")
    yield from (
        three | {"weights": w} for w in ([0, 3, 2, 0], [0.5, 0.5, 1e-4, 3e-4], [0, 0, 2, 1])
    )
    yield three | {"weights": [0, 0, 0, 0]}


def _weighting(X: Array, labels: Array, centers: Array, weights: Array) -> dict[str, bool]:
    is_weightless = any(not weights[labels == j].any() for j in set(labels))
    return has_empty(X, labels, centers) | {"weightless": is_weightless}


WEIGHED = {"X": [[0, 0], [4, 8], [9, 1]], "labels": ints(0, 0, 1), "centers": [[1, 1], [8, 2]]}
WEIGHTED_UPDATE = Recipe(
    _weighted,
    [
        {**WEIGHED, "weights": [1, 3, 2]},
        {**WEIGHED, "labels": ints(0, 0, 0), "weights": [1, 1, 2]},
        {**WEIGHED, "weights": [1, 3, 0]},
    ],
    _weighings,
    {
        WEIGHTS_IGNORED: [lambda X, labels, centers, weights: update(X, labels, centers)],
        BY_COUNT: [
            partial(_weighted, mean=lambda members, w: w @ members / len(w)),
            partial(_weighted, mean=lambda members, w: w @ members),
            lambda X, labels, c, weights: _weighted(
                X, labels, c, weights, lambda m, w: w @ m / sum(weights)
            ),
        ],
        WEIGHTS_ON_FEATURES: [partial(_weighted, mean=lambda m, w: (w * m).sum(axis=0) / w.sum())],
        common.NO_AXIS: [partial(_weighted, mean=lambda m, w: (w @ m).sum() / w.sum() + 0 * m[0])],
        common.TRUNCATED: [as_type_of(0, _weighted), as_type_of(2, _weighted)],
        common.EMPTY_IS_NAN: [partial(_weighted, empty=lambda center: center * np.nan)],
        common.EMPTY_AT_ORIGIN: [partial(_weighted, empty=np.zeros_like)],
        common.EMPTY_DROPPED: [partial(_weighted, empty=lambda center: None)],
    },
    _weighting,
)


def _farthest(moves: Array) -> Any:
    return np.linalg.norm(moves, axis=1).max()


def _count(
    X: Array,
    centers: Array,
    tol: float,
    size: Function = _farthest,
    is_small: Function = np.less_equal,
) -> int:
    steps = enumerate(np.diff(runs.path(X, centers), axis=0), start=1)
    return next(count for count, moves in steps if is_small(size(moves), tol))


def _sizes(X: Any, centers: Any) -> list[float]:
    return [*map(_farthest, np.diff(runs.path(np.array(X), np.array(centers)), axis=0))]


def _tolerances(rng: Rng) -> Iterator[Inputs]:
    for start in runs.starts(rng):
        sizes = _sizes(*start.values())
        shares = [0.0] if len(sizes) > runs.LONG else [0.0, 0.35, 0.7][: len(sizes) - 1]
        yield from (start | {"tol": _between(sizes, share)} for share in shares or [0.0])
    # Both centers move by (3, 4), which tells one way of measuring a move from another.
    for tol in 4.5, 4.999, 5, 5.001, 6, 7.5, 20:
        yield {"X": [[3, 4], [43, 44]], "centers": [[0, 0], [40, 40]], "tol": tol}
    halfway = {"X": [[0, 0], [1, 0], [9, 9]], "centers": [[0, 0], [9, 9]], "tol": 0.25}
    yield from with_integers(halfway, "X", "centers")
    yield from (start | {"tol": 0.1} for start in runs.EMPTIED)
    yield {name: np.multiply(SLOW[name], 1e-7) for name in SLOW} | {"tol": 5e-8}
    yield {"X": [[-3, -4], [40, 40]], "centers": [[0, 0], [40, 40]], "tol": 3}
    yield {"X": [[0, 0], [40.03, 40.04]], "centers": [[0, 0], [40, 40]], "tol": 0.01}


COUNT_UPDATES = Recipe(
    _count,
    [{**SLOW, "tol": tol} for tol in (0.5, 2, 1.5)],
    _tolerances,
    {
        OFF_BY_ONE: [lambda *inputs: _count(*inputs) - 1, lambda *inputs: _count(*inputs) + 1],
        ALWAYS_ONE: [lambda *inputs: 1],
        ANY_FOR_ALL: [
            partial(_count, size=lambda moves: np.linalg.norm(moves, axis=1).min()),
            partial(_count, size=lambda moves: np.linalg.norm(moves, axis=1).mean()),
        ],
        MOVES_POOLED: [
            partial(_count, size=np.linalg.norm),
            partial(_count, size=lambda moves: np.linalg.norm(moves, axis=1).sum()),
        ],
        NOT_DISTANCES: [
            partial(_count, size=lambda moves: _farthest(moves) ** 2),
            partial(_count, size=lambda moves: abs(moves).max()),
            partial(_count, size=lambda moves: abs(moves).sum(axis=1).max()),
        ],
        TOL_IGNORED: [
            lambda X, centers, tol: _count(X, centers, 0),
            lambda X, centers, tol: max(1, _count(X, centers, 0) - 1),
        ],
        ENDS_WITH_LABELS: [lambda X, c, tol: min(_count(X, c, tol), max(1, _count(X, c, 0) - 1))],
        EDGE_GOES_ON: [partial(_count, is_small=np.less)],
    },
    lambda X, centers, tol: runs.conditions(X, centers) | {"edge": tol in _sizes(X, centers)},
)

RECIPES = {
    "assign_within": ASSIGN_WITHIN,
    "weighted_update": WEIGHTED_UPDATE,
    "count_updates": COUNT_UPDATES,
}
