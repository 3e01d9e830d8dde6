"""Changing the features before clustering them."""

from itertools import product
from typing import Any

import numpy as np

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import Case, Mistake, ints, matches, one_of

DDOF = Mistake(
    "the standard deviation divides by n - 1",
    "That is the sample estimate, `ddof=1`, which pandas uses by default. Scalers divide by n.",
)
BY_VARIANCE = Mistake("it divides by the variance", "The variance is in squared units.")
NOT_SHIFTED = Mistake("the columns are not shifted", "Subtract first, and divide afterward.")
NOT_DIVIDED = Mistake("the columns are shifted, but not divided", "Their spreads still differ.")
BY_MAXIMUM = Mistake("it divides by the maximum", "After the shift, how large is the top value?")
OWN_STATISTICS = Mistake(
    "the new data is scaled by its own statistics",
    "Its mean came out as exactly 0. To be compared with the old data, it needs the same ruler.",
)
POOLED = Mistake("the new data affects the statistics", "Measure the training data only.")
NOT_ROBUST = Mistake(
    "a mean or a standard deviation is used", "Both follow an outlier. Use medians in both steps."
)
SQUARED_RADIUS = Mistake("the radius is squared", "The radius is the distance from the origin.")
HALF_CIRCLE = Mistake(
    "opposite points get the same angle",
    "y / x is the same for (3, 4) and (-3, -4). NumPy has an arctangent that takes both numbers.",
)
COLUMNS_SWAPPED = Mistake("the columns are swapped", "The radius comes first, then the angle.")
TRANSPOSED = Mistake("rows and columns are swapped", "Each point needs a row of its own.")

ROOT_2, ROOT_3 = 2**0.5, 3**0.5
TABLE = [[1, 10], [1, 50], [5, 10], [5, 50]]  # Means 3 and 30; standard deviations 2 and 20.
SIGNS = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
CONSTANT = {"X": [[1, 7], [3, 7]]}


def _rows_are_centered(got: Any) -> bool:
    return np.allclose(np.mean(got, axis=1), 0)


MIN_MAX = [
    Case(
        {"X": [[1, 10], [2, 50], [5, 30]]},
        [[0, 0], [0.25, 1], [1, 0.5]],
        {
            mistakes.BY_ROW: [[0, 1]] * 3,
            mistakes.WHOLE_ARRAY: np.array([[0, 9], [1, 49], [4, 29]]) / 49,
            BY_MAXIMUM: one_of([[0, 0], [0.2, 0.8], [0.8, 0.4]], [[0.2, 0.2], [0.4, 1], [1, 0.6]]),
            NOT_SHIFTED: [[0.25, 0.25], [0.5, 1.25], [1.25, 0.75]],
        },
    ),
    Case(
        {"X": ints([0, 2], [1, 4], [4, 3])},
        [[0, 0], [0.25, 1], [1, 0.5]],
        otherwise=mistakes.TRUNCATED,
    ),
    Case(CONSTANT, [[0, 0], [1, 0]], otherwise=mistakes.CONSTANT_COLUMN),
]

STANDARDIZE = [
    Case(
        {"X": TABLE},
        SIGNS.tolist(),
        {
            mistakes.BY_ROW: _rows_are_centered,
            mistakes.WHOLE_ARRAY: (np.array(TABLE) - 16.5) / 384.25**0.5,
            DDOF: SIGNS * ROOT_3 / 2,
            BY_VARIANCE: SIGNS / [2, 20],
            NOT_DIVIDED: SIGNS * [2, 20],
            NOT_SHIFTED: SIGNS + 1.5,
        },
    ),
    Case({"X": [[0], [0], [3]]}, [[-1 / ROOT_2], [-1 / ROOT_2], [ROOT_2]]),
    Case(
        {"X": ints([0], [0], [3])},
        [[-1 / ROOT_2], [-1 / ROOT_2], [ROOT_2]],
        otherwise=mistakes.TRUNCATED,
    ),
    Case(CONSTANT, [[-1, 0], [1, 0]], otherwise=mistakes.CONSTANT_COLUMN),
]

STANDARDIZE_LIKE = [
    Case(
        {"new": [[7, 30], [9, 0], [2, 90]], "train": TABLE},
        [[2, 0], [3, -1.5], [-0.5, 3]],
        {
            OWN_STATISTICS: lambda got: np.allclose(np.mean(got, axis=0), 0),
            POOLED: lambda got: np.allclose(got[0], [19 / 402**0.5, -30 / 41800**0.5]),
            DDOF: np.array([[2, 0], [3, -1.5], [-0.5, 3]]) * ROOT_3 / 2,
            mistakes.WHOLE_ARRAY: (np.array([[7, 30], [9, 0], [2, 90]]) - 16.5) / 384.25**0.5,
        },
    ),
    Case(
        {"new": [[4, 9]], "train": CONSTANT["X"]},
        [[2, 2]],
        otherwise=mistakes.CONSTANT_COLUMN,
    ),
]


def _follows_the_outlier(got: Any) -> bool:
    column = np.asarray(got)[:, 0]
    return any(map(one_of(0), [column.mean(), column.std() - 1, abs(column).mean() - 1]))


ROBUST_SCALE = [
    Case(
        {"X": [[1, 10], [3, 50], [20, 40]]},
        [[-1, -3], [0, 1], [8.5, 0]],
        {
            mistakes.BY_ROW: _rows_are_centered,
            mistakes.WHOLE_ARRAY: (np.array([[1, 10], [3, 50], [20, 40]]) - 15) / 13,
            NOT_DIVIDED: [[-2, -30], [0, 10], [17, 0]],
            NOT_ROBUST: _follows_the_outlier,
        },
    ),
    Case({"X": [[7], [7], [9]]}, [[0], [0], [2]], otherwise=mistakes.CONSTANT_COLUMN),
]

AROUND = [[3, 4], [-3, -4], [-12, 5], [4, -3], [0, 2]]
RADII = [5, 5, 13, 5, 2]
ANGLES = [0.927295, -2.214297, 2.746802, -0.643501, 1.570796]
POLAR = np.column_stack([RADII, ANGLES])


def _is_polar(got: Any) -> bool:
    """Accept radians, degrees or turns, counted either way round from any direction."""
    radii, angles = np.asarray(got, dtype=float).T
    for full_turn, way in product([2 * np.pi, 360, 1, 2], [1, -1]):
        offsets = np.exp(1j * (way * angles * 2 * np.pi / full_turn - ANGLES))
        if np.allclose(offsets, offsets[0], atol=1e-4):
            return matches(radii, RADII)
    return False


TO_POLAR = [
    Case(
        {"X": AROUND},
        POLAR,
        {
            TRANSPOSED: lambda got: _is_polar(np.transpose(got)),
            COLUMNS_SWAPPED: lambda got: _is_polar(np.fliplr(got)),
            SQUARED_RADIUS: lambda got: matches(np.asarray(got)[:, 0], np.square(RADII)),
            HALF_CIRCLE: lambda got: matches(got[0], got[1]) and np.shape(got) == (5, 2),
        },
        accepts=_is_polar,
    )
]

TASKS = {
    "min_max": MIN_MAX,
    "standardize": STANDARDIZE,
    "standardize_like": STANDARDIZE_LIKE,
    "robust_scale": ROBUST_SCALE,
    "to_polar": TO_POLAR,
}
