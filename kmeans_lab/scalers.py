"""Put features on a common scale, so that none of them dominates the distance.

>>> X = np.array([[10.0, 7.0], [20.0, 7.0], [50.0, 7.0]])
>>> min_max(X, X.min(axis=0), X.max(axis=0)).T
array([[0.  , 0.25, 1.  ],
       [0.  , 0.  , 0.  ]])
"""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np

from .encoding import Array, Data, as_numbers, as_weights, on_floats
from .engine.columns import Scaler, extremes, moments


@on_floats
def min_max(X: Array, low: Array, high: Array) -> Array:
    """Where each value lies between its feature's lowest, at 0, and highest, at 1."""
    return (X - low) / nonzero(high - low)


@on_floats
def standardize(X: Array, mean: Array, std: Array) -> Array:
    """How many standard deviations each value lies above its feature's mean."""
    return (X - mean) / nonzero(std)


def nonzero(spread: Array) -> Array:
    """A constant feature has no spread to divide by, so it is divided by 1, and becomes 0."""
    return np.where(spread == 0, 1.0, spread)


@dataclass(eq=False, repr=False)
class MinMaxScaler(Scaler):
    """Scale each feature to run from 0 to 1, or over `feature_range`.

    After `fit`, `data_min_`, `data_max_`, `data_range_`, `scale_` and `min_` have shape
    (n_features,).

    >>> MinMaxScaler().fit_transform([10, 20, 50]).ravel()
    array([0.  , 0.25, 1.  ])
    """

    feature_range: tuple[float, float] = (0, 1)
    _: KW_ONLY
    copy: bool = True
    clip: bool = False

    def fit(self, X: Data, y: object = None) -> Self:
        """Learn each feature's minimum and maximum."""
        if np.shape(self.feature_range) != (2,) or not 0 < np.diff(self.feature_range)[0] < np.inf:
            raise ValueError(f"feature_range must be (low, high), not {self.feature_range!r}.")
        table = as_numbers(X)
        self.data_min_, self.data_max_ = extremes(table)
        self.data_range_ = self.data_max_ - self.data_min_
        low, high = self.feature_range
        self.scale_ = (high - low) / nonzero(self.data_range_)
        self.min_ = low - self.data_min_ * self.scale_
        self.n_samples_seen_ = len(table)
        return self._remember_columns(X, table.shape[1])

    def _statistics(self) -> tuple[Array, Array]:
        return self.data_min_, self.data_max_

    def _scale(self, X: Array, data_min: Array, data_max: Array) -> Array:
        scaled = min_max(X, data_min, data_max)
        low, high = self.feature_range
        if (low, high) != (0, 1):
            scaled = (1 - scaled) * low + scaled * high
        return scaled.clip(low, high) if self.clip else scaled

    def _unscale(self, X: Array, data_min: Array, data_max: Array) -> Array:
        return min_max(X, *self.feature_range) * nonzero(data_max - data_min) + data_min


@dataclass(eq=False, repr=False)
class StandardScaler(Scaler):
    """Scale each feature to mean 0 and standard deviation 1.

    After `fit`, `mean_`, `var_` and `scale_` have shape (n_features,).

    >>> StandardScaler().fit_transform([10, 10, 30, 30]).ravel()
    array([-1., -1.,  1.,  1.])
    """

    _: KW_ONLY
    copy: bool = True
    with_mean: bool = True
    with_std: bool = True

    def fit(self, X: Data, y: object = None, sample_weight: Data | None = None) -> Self:
        """Learn each feature's mean and standard deviation."""
        table = as_numbers(X)
        weights = as_weights(sample_weight, len(table))
        self.n_samples_seen_, self.mean_, self.var_, std = moments(table, weights)
        self.scale_ = nonzero(std)
        return self._remember_columns(X, table.shape[1])

    def _statistics(self) -> tuple[Array, Array]:
        return np.where(self.with_mean, self.mean_, 0), np.where(self.with_std, self.scale_, 1)

    def _scale(self, X: Array, mean: Array, std: Array) -> Array:
        return standardize(X, mean, std)

    def _unscale(self, X: Array, mean: Array, std: Array) -> Array:
        return X * std + mean


SCALERS: dict[str, type[Scaler]] = {"min-max": MinMaxScaler, "standard": StandardScaler}
