"""Put features on a common scale, so that none of them dominates the distance."""

from typing import Any, Self

import numpy as np

from .arrays import Array, blocks, layout
from .estimator import Estimator
from .validation import LARGEST, as_numbers, as_weights


class Scaler(Estimator):
    """Maps each feature x to (x - shift) / width. Subclasses learn the shift and the width."""

    _shift: Array
    _width: Array

    def transform(self, X: Any) -> Array:
        """X, scaled with the statistics that `fit` learned."""
        X = self._checked(X)
        scaled = np.empty(X.shape)
        for rows in blocks(*X.shape):
            np.subtract(X[rows], self._shift, out=scaled[rows], order=layout(X))
            np.divide(scaled[rows], self._width, out=scaled[rows], order=layout(X))
        return scaled

    def inverse_transform(self, X: Any) -> Array:
        """Scaled data, such as cluster centers, back in the original units."""
        restored = self._checked(X) * self._width
        return np.add(restored, self._shift, out=restored)

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> Array:
        """Learn the statistics of X and scale it."""
        return self.fit(X, **fit_params).transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the columns, which scaling does not change."""
        numbered = [f"x{j}" for j in range(self.n_features_in_)]
        names = vars(self).get("feature_names_in_", numbered)
        return np.array(names if input_features is None else input_features, dtype=object)

    def _checked(self, X: Any) -> Array:
        X = as_numbers(self._match_columns(X))
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} column(s), but this scaler was fitted on "
                f"{self.n_features_in_}. Pass the same columns; write a single point as [[x, y]]."
            )
        return X


def extremes(X: Array) -> tuple[Array, Array]:
    """The lowest and the highest value in each column."""
    # NumPy is quicker along long rows, so first compare rows laid end to end, 64 at a time.
    n_whole, n_features = len(X) - len(X) % 64, X.shape[1]
    if n_whole > 1000:
        long_rows = X[:n_whole].reshape(-1, 64 * n_features)
        ends = np.reshape([long_rows.min(axis=0), long_rows.max(axis=0)], (-1, n_features))
        X = np.concatenate([ends, X[n_whole:]])
    return X.min(axis=0), X.max(axis=0)


class MinMaxScaler(Scaler):
    """Scale each feature to run from 0 to 1, or over `feature_range`. A constant becomes 0.

    After `fit`, `data_min_`, `data_max_`, `data_range_`, `scale_` and `min_` have shape
    (n_features,).

    >>> MinMaxScaler().fit_transform([10, 20, 50]).ravel()
    array([0.  , 0.25, 1.  ])
    """

    def __init__(self, feature_range: tuple[float, float] = (0, 1), *, clip: bool = False) -> None:
        self.feature_range = feature_range
        self.clip = clip

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each feature's minimum and maximum."""
        if np.shape(self.feature_range) != (2,) or not 0 < np.diff(self.feature_range)[0] < np.inf:
            raise ValueError(f"feature_range must be (low, high), not {self.feature_range!r}.")
        table = as_numbers(X)
        self.data_min_, self.data_max_ = extremes(table)
        self.data_range_ = self.data_max_ - self.data_min_
        self._shift = self.data_min_
        self._width = np.where(self.data_range_ > 0, self.data_range_, 1.0)
        low, high = self.feature_range
        self.scale_ = (high - low) / self._width
        self.min_ = low - self.data_min_ * self.scale_
        self.n_samples_seen_ = len(table)
        self._remember_columns(X, table.shape[1])
        return self

    def transform(self, X: Any) -> Array:
        """X, scaled with the minimum and maximum that `fit` learned."""
        scaled = super().transform(X)
        low, high = self.feature_range
        if (low, high) != (0, 1):
            scaled = (1 - scaled) * low + scaled * high  # In this form both ends are exact.
        return scaled.clip(low, high) if self.clip else scaled

    def inverse_transform(self, X: Any) -> Array:
        """Scaled data, such as cluster centers, back in the original units."""
        low, high = self.feature_range
        if (low, high) != (0, 1):
            X = (self._checked(X) - low) / (high - low)
        return super().inverse_transform(X)


class StandardScaler(Scaler):
    """Scale each feature to mean 0 and standard deviation 1. A constant becomes 0.

    After `fit`, `mean_`, `var_` and `scale_` have shape (n_features,).

    >>> StandardScaler().fit_transform([10, 10, 30, 30]).ravel()
    array([-1., -1.,  1.,  1.])
    """

    def __init__(self, *, with_mean: bool = True, with_std: bool = True) -> None:
        self.with_mean = with_mean
        self.with_std = with_std

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn each feature's mean and standard deviation."""
        table = as_numbers(X)
        weights = as_weights(sample_weight, len(table))
        weights = np.ones(len(table)) if weights is None else weights
        self.n_samples_seen_ = total = weights.sum()
        # Offsets from one row are exactly 0 in a constant column, and stay small for timestamps.
        anchor = table[weights.argmax()]
        offsets = table - anchor
        mean_offset = weights @ offsets / total
        offsets -= mean_offset
        self.mean_ = anchor + mean_offset
        self.var_ = weights @ np.square(offsets, out=offsets) / total
        deviation = np.sqrt(self.var_)
        for j in np.flatnonzero(abs(anchor) + deviation < 1 / LARGEST):  # Squares round to 0 here.
            magnified = (table[:, j] - self.mean_[j]) * LARGEST
            deviation[j] = np.sqrt(weights @ magnified**2 / total) / LARGEST
        self.scale_ = np.where(deviation > 0, deviation, 1.0)
        self._shift = self.mean_ if self.with_mean else np.zeros_like(self.mean_)
        self._width = self.scale_ if self.with_std else np.ones_like(self.scale_)
        self._remember_columns(X, table.shape[1])
        return self


SCALERS: dict[str, type[MinMaxScaler] | type[StandardScaler]] = {
    "min-max": MinMaxScaler,
    "standard": StandardScaler,
}
