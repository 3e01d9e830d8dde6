"""Changing the features before clustering them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from cases import common
from cases.common import Array, as_type_of, where_finite
from cases.drawing import SIZES, UNITS, Rng, until, with_integers
from kmeans_lab.homework import Mistake
from kmeans_teacher.questions.recipe import Inputs, Recipe
from kmeans_teacher.questions.sources import Function

BY_ROW = Mistake(
    "each row is scaled, not each column",
    "A feature is a column, so its statistics are taken down the rows. Check the axis.",
)
WHOLE_ARRAY = Mistake(
    "the whole array is scaled as one",
    "Without an axis, NumPy pools all the features. Each needs statistics of its own.",
)
BY_ZERO = Mistake(
    "a column with no spread is divided by zero", "Such a column needs shifting, but no dividing."
)
LEFT_UNSHIFTED = Mistake("a column with no spread is not shifted", BY_ZERO.hint)
ZEROED = Mistake("a column with no spread is set to 0", BY_ZERO.hint)
DDOF = Mistake(
    "the standard deviation divides by n - 1",
    "That is the sample estimate, `ddof=1`, which pandas uses by default. Scalers divide by n.",
)
BY_VARIANCE = Mistake("it divides by the variance", "The variance is in squared units.")
NOT_SHIFTED = Mistake("the columns are not shifted", "Subtract first, and divide afterward.")
NOT_DIVIDED = Mistake("the columns are shifted, but not divided", "Their spreads still differ.")
NO_PARENTHESES = Mistake("it divides before it subtracts", "`x - m / s` means `x - (m / s)`.")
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
FROM_Y_AXIS = Mistake("the angle is measured from the y axis", "np.arctan2 takes y first, then x.")
DEGREES = Mistake("the angle is in degrees", "The task asks for radians.")
COLUMNS_SWAPPED = Mistake("the columns are swapped", "The radius comes first, then the angle.")
TRANSPOSED = Mistake("rows and columns are swapped", "Each point needs a row of its own.")


def _mad(X: Array, axis: Any = 0, average: Function = np.median, **options: Any) -> Array:
    return average(abs(X - np.median(X, axis=axis, keepdims=True)), axis=axis, **options)


def _constant(value: float) -> Function:
    return lambda X, **options: value


def _scaler(middle: Function, spread: Function, axis: Any = 0, flat: Any = None) -> Function:
    """Return a scaler of its first argument by the statistics of its last.

    `flat(X, shifted)` says what becomes of a column with no spread, which is by default NaN.
    """

    def scale(*tables: Array) -> Array:
        shifted = tables[0] - middle(tables[-1], axis=axis, keepdims=True)
        divisor = spread(tables[-1], axis=axis, keepdims=True)
        with np.errstate(all="ignore"):
            scaled = shifted / divisor
        return np.where(divisor == 0, flat(tables[0], shifted), scaled) if flat else scaled

    return scale


def _recipe(
    middle: Function,
    spread: Function,
    by_hand: list[Inputs],
    wrong: dict[Mistake, list[Function]],
) -> Recipe:
    """Return the recipe for a scaler, with the mistakes that any scaler can make."""
    is_for_new_data = "new" in by_hand[0]
    right = _scaler(middle, spread, flat=lambda X, shifted: shifted)
    shared = {
        WHOLE_ARRAY: [_scaler(middle, spread, axis=None)],
        NOT_SHIFTED: [_scaler(_constant(0), spread)],
        NOT_DIVIDED: [_scaler(middle, _constant(1))],
        NO_PARENTHESES: [lambda *X: X[0] - middle(X[-1], axis=0) / spread(X[-1], axis=0)],
    } | ({} if is_for_new_data else {BY_ROW: [_scaler(middle, spread, axis=1)]})
    corners = {
        common.TRUNCATED: [as_type_of(0, right)],
        BY_ZERO: [_scaler(middle, spread)],
        LEFT_UNSHIFTED: [_scaler(middle, spread, flat=lambda X, shifted: X)],
    }
    if is_for_new_data or spread is _mad:  # Only there can such a column hold different values.
        corners[ZEROED] = [_scaler(middle, spread, flat=lambda X, shifted: 0)]
    return Recipe(
        right,
        by_hand,
        partial(_tables, spread, is_for_new_data),
        {mistake: [*map(where_finite, ways)] for mistake, ways in (shared | wrong).items()}
        | corners,
        lambda *tables: {"constant": 0 in spread(tables[-1], axis=0)},
    )


def _tables(spread: Function, with_new: bool, rng: Rng) -> Iterator[Inputs]:
    def draw(n: int, d: int, units: str, flat: Any = None, m: int = 3) -> Inputs:
        X = until(
            lambda: {"X": UNITS[units](rng, (n, d))}, lambda X: n == 1 or spread(X, axis=0).all()
        )["X"]
        if flat is not None:  # A whole number, whose spread comes out as exactly 0.
            X[: n if spread is not _mad else n - 1, flat] = rng.integers(2, 9)
        return {"new": UNITS[units](rng, (m, d)), "train": X} if with_new else {"X": X}

    names = ["new", "train"] if with_new else ["X"]
    yield from (draw(n, d, units) for n, d, _, units in SIZES)
    yield from (draw(4, 2, "decimal", flat) for flat in (0, 1, slice(None)))
    yield draw(5, 4, "whole", flat=slice(1, 3))
    yield from with_integers(draw(5, 3, "whole"), *names)
    yield from with_integers(draw(4, 3, "whole", flat=1), *names)
    yield from (draw(4, 2, "decimal", m=m) for m in (1, 4, 7))
    yield {name: table * [1, 1000, 0.1] for name, table in draw(5, 3, "positive").items()}


TABLE = [[1, 10], [1, 50], [5, 10], [5, 50]]  # Means 3 and 30; standard deviations 2 and 20.
CONSTANT = [[1, 7], [3, 7]]
STANDARD = {
    DDOF: [_scaler(np.mean, partial(np.std, ddof=1))],
    BY_VARIANCE: [_scaler(np.mean, np.var)],
}

MIN_MAX = _recipe(
    np.min,
    np.ptp,
    [{"X": [[1, 10], [2, 50], [5, 30]]}, {"X": CONSTANT}],
    {BY_MAXIMUM: [_scaler(np.min, np.max), _scaler(_constant(0), np.max)]},
)
STANDARDIZE = _recipe(np.mean, np.std, [{"X": TABLE}, {"X": CONSTANT}], STANDARD)
STANDARDIZE_LIKE = _recipe(
    np.mean,
    np.std,
    [
        {"new": [[7, 30], [9, 0], [2, 90]], "train": TABLE},
        {"new": [[4, 9], [0, 7]], "train": CONSTANT},
    ],
    STANDARD
    | {
        OWN_STATISTICS: [lambda new, train: _scaler(np.mean, np.std)(new)],
        POOLED: [lambda new, train: _scaler(np.mean, np.std)(new, np.r_[new, train])],
    },
)
ROBUST_SCALE = _recipe(
    np.median,
    _mad,
    [{"X": [[1, 10], [3, 50], [20, 40]]}, {"X": [[7, 1], [7, 2], [9, 4]]}],
    {
        NOT_ROBUST: [
            _scaler(np.mean, np.std),
            _scaler(np.median, np.std),
            _scaler(np.mean, _mad),
            _scaler(np.median, partial(_mad, average=np.mean)),
        ]
    },
)


def _polar(X: Array, angle: Function = np.arctan2, power: int = 1) -> Array:
    x, y = X.T
    return np.column_stack([np.hypot(x, y) ** power, angle(y, x)])


def _around(rng: Rng) -> Iterator[Inputs]:
    for n, _, _, units in SIZES:
        X = UNITS[units](rng, (n, 2))
        yield {"X": X[X.any(axis=1)]}  # The origin has no angle.
    yield from with_integers({"X": [[2, 0], [0, 3], [-4, 0], [0, -1], [1, -1]]}, "X")


TO_POLAR = Recipe(
    _polar,
    [{"X": [[3, 4], [-3, -4], [-12, 5], [4, -3], [0, 2]]}],
    _around,
    {
        TRANSPOSED: [lambda X: _polar(X).T],
        COLUMNS_SWAPPED: [lambda X: _polar(X)[:, ::-1]],
        SQUARED_RADIUS: [partial(_polar, power=2)],
        HALF_CIRCLE: [partial(_polar, angle=lambda y, x: np.arctan(y / x))],
        FROM_Y_AXIS: [partial(_polar, angle=lambda y, x: np.arctan2(x, y))],
        DEGREES: [partial(_polar, angle=lambda y, x: np.degrees(np.arctan2(y, x)))],
        common.TRUNCATED: [as_type_of(0, _polar)],
    },
)

RECIPES = {
    "min_max": MIN_MAX,
    "standardize": STANDARDIZE,
    "standardize_like": STANDARDIZE_LIKE,
    "robust_scale": ROBUST_SCALE,
    "to_polar": TO_POLAR,
}
