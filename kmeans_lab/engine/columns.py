"""What the scalers share, and their statistics, found quickly and without losing digits."""

from collections.abc import Callable

import numpy as np

from ..encoding import Array, Data, Weights, as_numbers
from ..encoding.checks import LARGEST
from .blocks import blocks
from .estimator import Estimator

END_TO_END = 64  # NumPy is quicker along long rows, so this many short ones are treated as one.


class Scaler(Estimator):
    """A subclass gives `fit`, two `_statistics` of each feature, and formulas that take them."""

    copy: bool
    _statistics: Callable[[], tuple[Array, Array]]
    _scale: Callable[[Array, Array, Array], Array]
    _unscale: Callable[[Array, Array, Array], Array]

    def transform(self, X: Data) -> Array:
        """X, scaled with the statistics that `fit` learned."""
        return self._as_output(self._apply(self._scale, X), X)

    def inverse_transform(self, X: Data) -> Array:
        """Scaled data, such as cluster centers, back in the original units."""
        return self._apply(self._unscale, X)

    def get_feature_names_out(self, input_features: Data | None = None) -> Array:
        """The names of the columns, which scaling does not change."""
        numbered = [f"x{j}" for j in range(self.n_features_in_)]
        names = vars(self).get("feature_names_in_", numbered)
        return np.array(names if input_features is None else input_features, dtype=object)

    def _apply(self, formula: Callable[[Array, Array, Array], Array], X: Data) -> Array:
        table = as_numbers(self._match_columns(X))
        if table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {table.shape[1]} column(s), but this scaler was fitted on "
                f"{self.n_features_in_}. Pass the same columns; write a single point as [[x, y]]."
            )
        result = by_blocks(formula, table, *self._statistics())
        if not self.copy and type(X) is np.ndarray and X.dtype.kind == "f" and X.flags.writeable:
            X[...] = result.reshape(X.shape)
        return result


def split_long_rows(X: Array) -> tuple[Array, Array]:
    """Most of a long, narrow X with its rows laid end to end, and the rows that are left over."""
    n_whole = len(X) - len(X) % END_TO_END if len(X) > 1000 and X.shape[1] < 256 else 0
    return X[:n_whole].reshape(-1, END_TO_END * X.shape[1]), X[n_whole:]


def by_blocks(formula: Callable[..., Array], X: Array, *per_feature: Array) -> Array:
    """`formula(X, *per_feature)`, worked out in the cache."""
    if len(X) <= 1000 and X.size < 20_000:
        return formula(X, *per_feature)
    result = np.empty(X.shape)
    for part, out in zip(split_long_rows(X), split_long_rows(result), strict=True):
        if len(part):
            values = np.tile(per_feature, part.shape[1] // X.shape[1])
            for rows in blocks(len(part), 2 * part.shape[1]):
                out[rows] = formula(part[rows], *values)
    return result


def extremes(X: Array) -> tuple[Array, Array]:
    """The lowest and the highest value in each column."""
    long_rows, rest = split_long_rows(X)
    if len(long_rows):
        ends = np.reshape([long_rows.min(axis=0), long_rows.max(axis=0)], (-1, X.shape[1]))
        rest = np.concatenate([ends, rest])
    return rest.min(axis=0), rest.max(axis=0)


def moments(X: Array, weights: Weights) -> tuple[float, Array, Array, Array]:
    """The total weight, and each column's mean, variance and standard deviation."""
    weights = np.ones(len(X)) if weights is None else weights
    total = weights.sum()
    # Offsets from one row are exactly 0 in a constant column, and stay small for timestamps.
    anchor = X[weights.argmax()]
    offsets = X - anchor
    mean_offset = weights @ offsets / total
    offsets -= mean_offset
    mean = anchor + mean_offset
    variance = weights @ np.square(offsets, out=offsets) / total
    deviation = np.sqrt(variance)
    for j in np.flatnonzero(abs(anchor) + deviation < 1 / LARGEST):  # Squares round to 0 here.
        magnified = (X[:, j] - mean[j]) * LARGEST
        deviation[j] = np.sqrt(weights @ magnified**2 / total) / LARGEST
    return total, mean, variance, deviation
