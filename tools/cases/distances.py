"""Distances between two points, and the centers that go with them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from cases import common
from cases.common import Array
from cases.drawing import SIZES, UNITS, Rng, pixels, until, with_integers
from kmeans_lab.homework import Mistake
from kmeans_teacher.questions.recipe import Inputs, Recipe
from kmeans_teacher.questions.sources import Function

NO_ROOT = Mistake(
    "the square root is missing", "That is the squared distance. One step of Pythagoras is left."
)
HALVED = Mistake(
    "the sum of squares is halved, where its root should be taken",
    "`x ** 1 / 2` means `(x ** 1) / 2`, since powers come before division.",
)
L2_FOR_L1 = Mistake(
    "this is Euclidean (L2) distance or its square, not Manhattan (L1)",
    "Manhattan distance walks along the axes, one at a time. Nothing is squared.",
)
SIGNS_CANCEL = Mistake(
    "differences of opposite sign cancel",
    "Each feature's difference must lose its sign before it is added.",
)
FRACTIONS_LOST = Mistake("fractions are lost", "Converting to int turns 0.5 into 0.")
NOT_SUMMED = Mistake("there is one value per feature", "A distance is a single number.")
AVERAGED = Mistake("it is an average, not a sum", "Every feature adds to the distance.")
SIMILARITY = Mistake(
    "this is cosine similarity, not distance",
    "A point's distance from itself must be 0, but its similarity is 1.",
)
NOT_NORMALIZED = Mistake(
    "the lengths of the vectors are not divided out",
    "Only the angle should count. Divide once by the length of each, not by its square.",
)
ONE_LENGTH_MULTIPLIES = Mistake(
    "it multiplies by the second length", "`x / p * q` means `(x / p) * q`."
)
SIGN_LOST = Mistake("the cosine loses its sign", "Opposite directions are at a distance of 2.")
ANGLE = Mistake("this is the angle itself", "The distance is defined by the cosine of the angle.")
FRACTION = Mistake(
    "this is a fraction, not a count", "Here, Hamming distance is how many features differ."
)
MATCHES_COUNTED = Mistake(
    "the features that agree are counted", "Equal points must have a distance of 0."
)
CODES_AS_AMOUNTS = Mistake(
    "category codes are treated as amounts",
    "Codes are only names: two of them are equal or they differ, and that is all.",
)
RANGES_IGNORED = Mistake(
    "the ranges are not used", "Measure each numeric difference as a share of that feature's range."
)
CATEGORY_RANGE = Mistake(
    "a category's range is used", "A range means nothing for a category, and may even be 0."
)
MEAN_FOR_MEDIAN = Mistake(
    "the mean is used with Manhattan distance",
    "The mean minimizes squared distances. Which value has as many points below it as above?",
)
POOLED = Mistake("all the features are taken together", "Say which axis to reduce.")
BY_ROW = Mistake(
    "there is one value per row", "A center has one value per feature. Check the axis."
)
MEDOID = Mistake(
    "the center is chosen among the rows", "The best point need not be one of the rows of X."
)
COUNT_FOR_CODE = Mistake(
    "a count is returned for a category", "You want the commonest code, not how often it occurs."
)
PLACE_FOR_CODE = Mistake(
    "a position among the codes is returned", "`argmax` says where the commonest code is listed."
)
LARGEST_CODE = Mistake(
    "the largest code is returned, not the commonest", "Compare the counts, not the codes."
)

PAIRS: list[Inputs] = [
    {"a": [1, 2], "b": [4, -2]},
    {"a": [1, 2, 3], "b": [3, 5, 9]},
    {"a": [0.5, 0.1], "b": [0.2, 0.5]},
    {"a": pixels(10, 200), "b": pixels(40, 160)},
]


def _pairs(rng: Rng) -> Iterator[Inputs]:
    def draw(d: int, units: str) -> Inputs:
        return until(
            lambda: dict(zip("ab", UNITS[units](rng, (2, d)), strict=True)),
            lambda a, b: a.any() and b.any(),
        )

    yield from (draw(d, units) for _, d, _, units in [*SIZES, (0, 40, 0, "decimal")])
    yield from with_integers(draw(3, "whole"), "a", "b")
    yield from with_integers({"a": [1, 2, 0], "b": [0.5, -1.5, 2.25]}, "a")
    yield from with_integers({"a": [0.5, -1.5, 2.25], "b": [1, 2, 0]}, "b")
    yield from ({"a": [3, 0, -4], "b": b} for b in ([3, 0, -4], [6, 0, -8], [-3, 0, 4], [0, 7, 0]))


def _pairs_and_pixels(rng: Rng) -> Iterator[Inputs]:
    yield from _pairs(rng)
    yield {"a": [0, 0], "b": [0, 0]}
    for a, b in [
        ([0, 0, 255], [255, 255, 0]),
        ([201, 17, 96], [35, 140, 97]),
        ([9, 200], [250, 90]),
    ]:
        yield from ({"a": np.array(a, kind), "b": np.array(b, kind)} for kind in (float, np.uint8))


def _pairs_in_any_units(rng: Rng) -> Iterator[Inputs]:
    yield from _pairs_and_pixels(rng)
    yield {"a": [1e-8, 2e-8], "b": [4e-8, -2e-8]}


def _of_difference(*measures: Function, subtract: Function = np.subtract) -> list[Function]:
    """Return each measure of a difference as a function of two points."""
    return [partial(lambda measure, a, b: measure(subtract(a, b)), measure) for measure in measures]


def _losing_fractions(measure: Function) -> list[Function]:
    return [
        lambda a, b: measure(a.astype(int) - b.astype(int)),
        lambda a, b: measure(a.astype(int) - b),
    ]


def _wrapping(*measures: Function) -> list[Function]:
    return [*_of_difference(*measures), *_of_difference(*measures, subtract=lambda a, b: b - a)]


def _l1(difference: Array) -> Any:
    return abs(difference).sum()


def _l2(difference: Array) -> Any:
    return np.sqrt((difference**2).sum())


DISTANCE = Recipe(
    lambda a, b: _l2(a.astype(float) - b),
    PAIRS,
    _pairs_in_any_units,
    {
        NO_ROOT: _of_difference(lambda d: d @ d),
        HALVED: _of_difference(lambda d: d @ d / 2),
        common.L1_FOR_L2: _of_difference(_l1),
        common.SUMMED_FIRST: _of_difference(np.sum, lambda d: abs(d.sum()), lambda d: d.sum() ** 2),
        NOT_SUMMED: _of_difference(abs, np.square),
        AVERAGED: _of_difference(lambda d: np.sqrt((d**2).mean())),
        common.TWO_FEATURES: _of_difference(lambda d: _l2(d[:2])),
        FRACTIONS_LOST: _losing_fractions(_l2),
        common.WRAPS_AROUND: _wrapping(_l2, np.linalg.norm, lambda d: np.sqrt(float(d @ d))),
    },
)

MANHATTAN = Recipe(
    lambda a, b: _l1(a.astype(float) - b),
    PAIRS,
    _pairs_and_pixels,
    {
        L2_FOR_L1: _of_difference(_l2, lambda d: d @ d),
        SIGNS_CANCEL: _of_difference(np.sum, lambda d: -d.sum(), lambda d: abs(d.sum())),
        NOT_SUMMED: _of_difference(abs),
        AVERAGED: _of_difference(lambda d: abs(d).mean()),
        common.LARGEST_DIFFERENCE: _of_difference(lambda d: abs(d).max()),
        common.TWO_FEATURES: _of_difference(lambda d: _l1(d[:2])),
        FRACTIONS_LOST: _losing_fractions(_l1),
        common.WRAPS_AROUND: _wrapping(_l1, lambda d: abs(d).sum(dtype=d.dtype)),
    },
)


def _cosine(a: Array, b: Array) -> Any:
    return np.clip(a @ b / (_l2(a) * _l2(b)), -1, 1)


COSINE_DISTANCE = Recipe(
    lambda a, b: 1 - _cosine(a, b),
    [{"a": [3, 4], "b": [3, 4]}, {"a": [1, 2, 2], "b": [0, 8, 6]}, {"a": [1, 0], "b": [-3, 4]}],
    _pairs,
    {
        SIMILARITY: [_cosine],
        NOT_NORMALIZED: [
            np.dot,
            lambda a, b: 1 - a @ b,
            lambda a, b: 1 - a @ b / (a @ a) / (b @ b),
        ],
        ONE_LENGTH_MULTIPLIES: [lambda a, b: 1 - a @ b / _l2(a) * _l2(b)],
        SIGN_LOST: [lambda a, b: 1 - abs(_cosine(a, b))],
        ANGLE: [lambda a, b: np.arccos(_cosine(a, b))],
    },
)


def _codes(rng: Rng) -> Iterator[Inputs]:
    for d, kinds in (2, 2), (4, 2), (4, 9), (6, 3), (7, 4), (12, 2), (40, 3), (1, 9):
        a, b = rng.integers(kinds, size=(2, d)) * 1.0
        yield from with_integers({"a": a, "b": b}, "a", "b") if d == 7 else [{"a": a, "b": b}]
    yield from ({"a": [1, 0, 2], "b": b} for b in ([1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 0, 3]))
    yield {"a": [100_001, 200_002], "b": [100_002, 200_002]}
    for b in [True, False, True], [False, True, True]:
        yield {"a": np.array([True, False, True]), "b": np.array(b)}
    yield {"a": np.array(["red", "round", "big"]), "b": np.array(["red", "long", "bit"])}


HAMMING = Recipe(
    lambda a, b: np.sum(a != b),
    [{"a": [1, 0, 1, 1, 0], "b": [1, 1, 0, 1, 0]}, {"a": [0, 5, 2], "b": [3, 5, 4]}],
    _codes,
    {
        FRACTION: [lambda a, b: np.mean(a != b)],
        MATCHES_COUNTED: [lambda a, b: np.sum(a == b), lambda a, b: np.mean(a == b)],
        NOT_SUMMED: [np.not_equal],
        SIGNS_CANCEL: _of_difference(np.sum, lambda d: abs(d.sum())),
        CODES_AS_AMOUNTS: _of_difference(_l1, lambda d: d @ d),
    },
)


def _tables(rng: Rng) -> Iterator[Inputs]:
    yield from (
        {"X": UNITS[units](rng, (n, d))} for n, d, _, units in [*SIZES, (41, 2, 0, "decimal")]
    )
    for n in 5, 4:
        yield from with_integers({"X": UNITS["whole"](rng, (n, 3))}, "X")
    yield {"X": [[2, 1], [2, 1], [2, 7], [5, 8], [9, 9]]}


def _medoid(X: Array) -> Array:
    return X[common.gaps(X, X, norm=1).sum(axis=1).argmin()]


MANHATTAN_CENTER = Recipe(
    partial(np.median, axis=0),
    [
        {"X": [[0, 4], [0, 7], [9, 1]]},
        {"X": [[1, 9], [2, 0], [7, 5]]},
        {"X": [[0, 1], [2, 1], [6, 1], [20, 1]]},
    ],
    _tables,
    {
        MEAN_FOR_MEDIAN: [partial(np.mean, axis=0)],
        POOLED: [np.median, lambda X: np.full(X.shape[1], np.median(X))],
        BY_ROW: [partial(np.median, axis=1)],
        MEDOID: [_medoid],
    },
    lambda X: {"even": len(X) % 2 == 0},
)


def _mixed(a: Array, b: Array, kinds: Array, ranges: Array, code: Function = np.not_equal) -> Any:
    return np.sum(abs(a - b)[~kinds] / ranges[~kinds]) + np.sum(code(a, b)[kinds])


def _kinds(rng: Rng, d: int) -> Array:
    return rng.permutation(np.r_[True, False, rng.random(d) < 0.5][:d])


def _mixed_pairs(rng: Rng) -> Iterator[Inputs]:
    def draw(kinds: Array, units: str) -> Inputs:
        d = len(kinds)
        a, b = np.where(kinds, rng.integers(1, 5, (2, d)), UNITS[units](rng, (2, d)))
        ranges = abs(UNITS[units](rng, d)) + (units in ("whole", "decimal"))
        return {"a": a, "b": b, "is_category": kinds, "ranges": ranges}

    yield from (draw(_kinds(rng, d + 1), units) for _, d, _, units in SIZES)
    yield from with_integers(draw(_kinds(rng, 5), "whole"), "a", "b", "ranges")
    yield from (draw(np.full(d, kind), "decimal") for kind in (False, True) for d in (3, 1))
    yield {"a": [1, 8], "b": [4, 8], "is_category": np.array([True, True]), "ranges": [0, 0]}


KINDS = np.array([False, True, False])
MIXED_DISTANCE = Recipe(
    _mixed,
    [
        {"a": [20, 1, 5], "b": [30, 4, 3], "is_category": KINDS, "ranges": [40, 5, 4]},
        {"a": [20, 2, 5], "b": [10, 2, 5], "is_category": KINDS, "ranges": [40, 0, 4]},
        {"a": [20, 2, 5], "b": [10, 3, 5], "is_category": KINDS, "ranges": [40, 0, 4]},
    ],
    _mixed_pairs,
    {
        CODES_AS_AMOUNTS: [
            lambda a, b, kinds, ranges: _l1((a - b) / ranges),
            lambda a, b, kinds, ranges: _l1(a - b),
            partial(_mixed, code=lambda a, b: abs(a - b)),
        ],
        MATCHES_COUNTED: [partial(_mixed, code=np.equal)],
        RANGES_IGNORED: [lambda a, b, kinds, ranges: _mixed(a, b, kinds, np.ones(len(a)))],
        SIGNS_CANCEL: [
            lambda a, b, kinds, ranges: np.where(kinds, a != b, (a - b) / ranges).sum(),
            lambda a, b, kinds, ranges: np.where(kinds, a != b, (b - a) / ranges).sum(),
        ],
        AVERAGED: [lambda a, *rest: _mixed(a, *rest) / len(a)],
        CATEGORY_RANGE: [
            lambda a, b, kinds, ranges: (np.where(kinds, a != b, abs(a - b)) / ranges).sum(),
            lambda a, b, kinds, ranges: (abs(a - b) / ranges * ~kinds + (a != b) * kinds).sum(),
        ],
    },
    lambda a, b, kinds, ranges: {"no range": 0 in ranges, "one kind": len(set(kinds)) == 1},
)


def _mixed_center(
    X: Array,
    kinds: Array,
    amount: Function = np.median,
    code: Function = lambda codes, counts: codes[counts.argmax()],
) -> list[Any]:
    return [
        code(*np.unique(column, return_counts=True)) if kind else amount(column)
        for column, kind in zip(X.T, kinds, strict=True)
    ]


def _has_tie(X: Array, kinds: Array) -> bool:
    counts = [np.unique(column, return_counts=True)[1] for column in X.T[kinds]]
    return any((count == count.max()).sum() > 1 for count in counts)


def _mixed_tables(rng: Rng) -> Iterator[Inputs]:
    def draw(n: int, kinds: Array, units: str, tie: bool = False) -> Inputs:
        shape = (n, len(kinds))
        return until(
            lambda: {
                "X": np.where(kinds, rng.choice([0, 2, 3, 7, 10], shape), UNITS[units](rng, shape)),
                "is_category": kinds,
            },
            lambda X, kinds: _has_tie(X, kinds) == tie,
        )

    yield from (draw(n | 1, _kinds(rng, min(d + 1, 6)), units) for n, d, _, units in SIZES)
    yield from (draw(n, _kinds(rng, 3), "decimal", tie=True) for n in (2, 5, 6, 7))
    yield from (draw(n, _kinds(rng, 3), "decimal") for n in (4, 8))
    yield from with_integers(draw(7, _kinds(rng, 4), "whole"), "X")
    yield from (draw(7, np.full(3, kind), "decimal") for kind in (False, True))


MIXED_CENTER = Recipe(
    _mixed_center,
    [
        {"X": [[0, 7, 2], [0, 1, 3], [9, 7, 8], [1, 2, 1], [5, 3, 6]], "is_category": KINDS},
        {"X": [[1, 4, 5], [2, 7, 5], [3, 4, 5], [9, 7, 5]], "is_category": KINDS},
    ],
    _mixed_tables,
    {
        MEAN_FOR_MEDIAN: [partial(_mixed_center, amount=np.mean), lambda X, kinds: X.mean(axis=0)],
        CODES_AS_AMOUNTS: [lambda X, kinds: np.median(X, axis=0)],
        COUNT_FOR_CODE: [partial(_mixed_center, code=lambda codes, counts: counts.max())],
        PLACE_FOR_CODE: [partial(_mixed_center, code=lambda codes, counts: counts.argmax())],
        LARGEST_CODE: [partial(_mixed_center, code=lambda codes, counts: codes.max())],
    },
    lambda X, kinds: {
        "tie": _has_tie(X, kinds),
        "even": len(X) % 2 == 0,
        "one kind": len(set(kinds)) == 1,
    },
)

RECIPES = {
    "distance": DISTANCE,
    "manhattan": MANHATTAN,
    "cosine_distance": COSINE_DISTANCE,
    "hamming": HAMMING,
    "manhattan_center": MANHATTAN_CENTER,
    "mixed_distance": MIXED_DISTANCE,
    "mixed_center": MIXED_CENTER,
}
