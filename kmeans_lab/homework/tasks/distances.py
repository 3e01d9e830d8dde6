"""Distances between two points, and the centers that go with them."""

from typing import Any

import numpy as np

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import Case, Mistake, matches, one_of, pixels, shaped

NO_ROOT = Mistake(
    "the square root is missing", "That is the squared distance. One step of Pythagoras is left."
)
L1_FOR_L2 = Mistake(
    "this is Manhattan (L1) distance, not Euclidean (L2)",
    "Euclidean distance is the straight line, and a root taken too early undoes the squares.",
)
L2_FOR_L1 = Mistake(
    "this is Euclidean (L2) distance or its square, not Manhattan (L1)",
    "Manhattan distance walks along the axes, one at a time. Nothing is squared.",
)
SUMMED_FIRST = Mistake(
    "the differences are summed before they are squared",
    "Differences of opposite sign cancel when you add them. Check the order of your steps.",
)
SIGNS_CANCEL = Mistake(
    "differences of opposite sign cancel",
    "Each feature's difference must lose its sign before it is added.",
)
FRACTIONS_LOST = Mistake("fractions are lost", "Converting to int, or rounding, turns 0.5 into 0.")
NOT_SUMMED = Mistake("there is one value per feature", "A distance is a single number.")
AVERAGED = Mistake("it is an average, not a sum", "Every feature adds to the distance.")
SIMILARITY = Mistake(
    "this is cosine similarity, not distance",
    "A point's distance from itself must be 0, but its similarity is 1.",
)
NOT_NORMALIZED = Mistake(
    "the lengths of the vectors are not divided out", "Only the angle should count, not the length."
)
ANGLE = Mistake("this is the angle itself", "The distance is defined by the cosine of the angle.")
FRACTION = Mistake(
    "this is a fraction, not a count", "Here, Hamming distance is how many features differ."
)
MATCHES_COUNTED = Mistake(
    "the features that agree are counted", "Equal points must have a distance of 0."
)
CODES_SUBTRACTED = Mistake(
    "category codes are treated as amounts",
    "Codes are only names: two of them are equal or they differ, and that is all.",
)
RANGES_IGNORED = Mistake(
    "the ranges are not used", "Measure each numeric difference as a share of that feature's range."
)
CATEGORY_RANGE = Mistake(
    "a category's range is used", "A range means nothing for a category, and may even be 0."
)
COUNT_FOR_CODE = Mistake(
    "a count is returned for a category", "You want the commonest code, not how often it occurs."
)

PAIR = {"a": [1, 2], "b": [4, -2]}
IN_3D = {"a": [1, 2, 3], "b": [3, 5, 9]}
FRACTIONS = {"a": [0.5, 0.1], "b": [0.2, 0.5]}
PIXELS = {"a": pixels(10, 200), "b": pixels(40, 160)}

DISTANCE = [
    Case(PAIR, 5, {NO_ROOT: 25, L1_FOR_L2: 7, SUMMED_FIRST: one_of(1, -1), NOT_SUMMED: shaped(2)}),
    Case(IN_3D, 7, otherwise=mistakes.TWO_FEATURES),
    Case(FRACTIONS, 0.5, otherwise=FRACTIONS_LOST),
    Case(PIXELS, 50, otherwise=mistakes.WRAPS_AROUND),
]

MANHATTAN = [
    Case(
        PAIR,
        7,
        {
            L2_FOR_L1: one_of(5, 25),
            SIGNS_CANCEL: one_of(1, -1),
            NOT_SUMMED: shaped(2),
            AVERAGED: 3.5,
        },
    ),
    Case(IN_3D, 11, otherwise=mistakes.TWO_FEATURES),
    Case(FRACTIONS, 0.7, otherwise=FRACTIONS_LOST),
    Case(PIXELS, 70, otherwise=mistakes.WRAPS_AROUND),
]

COSINE_DISTANCE = [
    Case({"a": [3, 4], "b": [3, 4]}, 0, {SIMILARITY: 1, NOT_NORMALIZED: one_of(25, -24, 0.96)}),
    Case({"a": [1, 2, 2], "b": [0, 8, 6]}, 1 / 15, {ANGLE: np.arccos(14 / 15)}),
    Case({"a": [1, 0], "b": [-3, 4]}, 1.6),
]

HAMMING = [
    Case(
        {"a": [1, 0, 1, 1, 0], "b": [1, 1, 0, 1, 0]},
        2,
        {FRACTION: 0.4, MATCHES_COUNTED: one_of(3, 0.6), NOT_SUMMED: shaped(5), SIGNS_CANCEL: 0},
    ),
    Case({"a": [0, 5, 2], "b": [3, 5, 4]}, 2, otherwise=CODES_SUBTRACTED),
    Case(
        {"a": np.array(["red", "round"]), "b": np.array(["red", "long"])},
        1,
        otherwise=CODES_SUBTRACTED,
    ),
]

MANHATTAN_CENTER = [
    Case(
        {"X": [[0, 4], [0, 7], [9, 1]]},
        [0, 4],
        {mistakes.MEAN_FOR_MEDIAN: [3, 4], mistakes.NO_AXIS: one_of(2.5, [2.5, 2.5])},
    ),
    Case({"X": [[1, 9], [2, 0], [7, 5]]}, [2, 5]),
    Case(  # With an even count, every place between the middle two is as good.
        {"X": [[0, 1], [2, 1], [6, 1], [20, 1]]},
        [4, 1],
        accepts=lambda got: len(got) == 2 and 2 <= got[0] <= 6 and matches(got[1], 1),
    ),
]

KINDS = np.array([False, True, False])

MIXED_DISTANCE = [
    Case(
        {"a": [20, 1, 5], "b": [30, 4, 3], "is_category": KINDS, "ranges": [40, 5, 4]},
        1.75,
        {
            CODES_SUBTRACTED: one_of(1.35, 3.75, 15),
            RANGES_IGNORED: 13,
            SIGNS_CANCEL: one_of(1.25, 0.75),
            AVERAGED: 1.75 / 3,
            CATEGORY_RANGE: 0.95,
        },
    ),
    Case(
        {"a": [20, 2, 5], "b": [10, 2, 5], "is_category": KINDS, "ranges": [40, 0, 4]},
        0.25,
        otherwise=CATEGORY_RANGE,
    ),
]


def _is_tied_center(got: Any) -> bool:
    return len(got) == 3 and 2 <= got[0] <= 3 and got[1] in (4, 7) and matches(got[2], 5)


MIXED_CENTER = [
    Case(
        {"X": [[0, 7, 2], [0, 1, 3], [9, 7, 8], [1, 2, 1], [5, 3, 6]], "is_category": KINDS},
        [1, 7, 3],
        {
            mistakes.MEAN_FOR_MEDIAN: lambda got: matches(got[0], 3),
            CODES_SUBTRACTED: [1, 3, 3],
            COUNT_FOR_CODE: [1, 2, 3],
        },
    ),
    Case(
        {"X": [[1, 4, 5], [2, 7, 5], [3, 4, 5], [9, 7, 5]], "is_category": KINDS},
        [2.5, 4, 5],
        accepts=_is_tied_center,
    ),
]

TASKS = {
    "distance": DISTANCE,
    "manhattan": MANHATTAN,
    "cosine_distance": COSINE_DISTANCE,
    "hamming": HAMMING,
    "manhattan_center": MANHATTAN_CENTER,
    "mixed_distance": MIXED_DISTANCE,
    "mixed_center": MIXED_CENTER,
}
