"""A metric as the engine uses it: the same formulas, on encoded data, a block at a time.

Where the encoding allows a quicker or a more exact way to the same value, it is here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, SupportsFloat

import numpy as np

from ..encoding import Array, Weights, unit_rows
from ..metrics import METRICS, Metric, MetricLike, get_metric, mean, mode, squared_euclidean
from .blocks import arranged, blocks, slices
from .search import search_for

PARALLEL = 1e-28  # Rounding alone can put this cosine distance between rows that are parallel.


@dataclass(frozen=True)
class Tuned(Metric):
    """A metric whose methods take only what its `encode` returns."""

    per_square: float = 0.0  # Cost per unit of squared Euclidean distance, if it is just that.
    # For centers that can be had from the cluster means alone: (means, current) -> centers.
    from_means: Callable[[Array, Array], Array] | None = None
    negligible: float = 0.0  # A cost this small is rounding error: the two points are the same.

    def costs(self, X: Array, centers: Array) -> Array:
        if X.size * len(centers) < 20_000:
            return np.ascontiguousarray(self.cost(arranged(X), arranged(centers)[:, None]), float)
        # NumPy is quickest along many rows, so take as many as fit, and then as many centers.
        most = max(250_000 // (X.shape[1] * X.itemsize), 1)
        table, centers = np.empty((len(centers), len(X))), arranged(centers)
        for rows in slices(0, len(X), most):
            points = arranged(X[rows])
            for some in slices(0, len(centers), most // len(points)):
                table[some, rows] = self.cost(points, centers[some, None])
        return table

    def nearest(self, X: Array, centers: Array) -> Array:
        """The number of each point's nearest center."""
        return search_for(self, X, centers).nearest(centers)

    def lowest_costs(self, X: Array, centers: Array) -> Array:
        return self.own_costs(X, self.nearest(X, centers), centers)

    def own_costs(self, X: Array, labels: Array, centers: Array) -> Array:
        """The cost of each point at its own center."""
        costs = np.empty(len(X))
        for rows in blocks(*X.shape):
            costs[rows] = self.cost(arranged(X[rows]), arranged(centers.take(labels[rows], axis=0)))
        return costs

    def inertia(self, X: Array, labels: Array, centers: Array, weights: Weights) -> float:
        """Each point's cost at its own center, times its weight, added up."""
        if weights is None and self.per_square:
            # Squares add up over features, so a block can be measured as one very long point.
            pairs = ((X[rows], centers.take(labels[rows], axis=0)) for rows in blocks(*X.shape))
            return sum(float(self.cost(x.ravel(), c.ravel())) for x, c in pairs)
        costs = self.own_costs(X, labels, centers)
        return float(costs.sum() if weights is None else costs @ weights)


def careful_mean(points: Array, weights: Array, current: Array) -> Array:
    """`mean`, but keeping the digits in which nearly equal values, such as timestamps, differ."""
    center, first = mean(points, weights), points[0]
    close = 1e-6 * abs(first)
    if not np.count_nonzero(abs(center - first) < 2 * close):
        return center
    offset = mean(points - first, weights)
    return np.where(abs(offset) < close, first + offset, center)


def unit_cosine(a: Array, b: Array) -> Array:
    """`cosine` for rows of length 1 is half their squared distance, which keeps tiny angles."""
    cost = squared_euclidean(a, b) / 2
    return cost * (cost > PARALLEL)


def unit_mean(points: Array, weights: Array, current: Array) -> Array:
    """`mean_direction` for rows of length 1."""
    return directions(careful_mean(points, weights, current), current)


def directions(means: Array, current: Array) -> Array:
    """Means at length 1. Where rows cancel out, as far as rounding can tell, the center stays."""
    cancelled = np.abs(means).max(axis=-1, keepdims=True) < 1e-12
    return unit_rows(np.where(cancelled, current, means))


def hamming_of_codes(a: Array, b: Array) -> Array:
    """`hamming`, counted in the smallest integers that will do, which is three times as quick."""
    return (a != b).view(np.uint8).sum(axis=-1, dtype=np.min_scalar_type(a.shape[-1])).astype(float)


def mode_of_codes(points: Array, weights: Array, current: Array) -> Array:
    """`mode` for small whole numbers, which can be counted for all features at once."""
    n_features, n_codes = points.shape[1], int(points.max()) + 1
    if n_codes > 256:  # The table of votes would be mostly empty.
        return mode(points, weights)
    ballots = points + n_codes * np.arange(n_features)
    votes = np.bincount(ballots.ravel(), weights.repeat(n_features), n_features * n_codes)
    return votes.reshape(n_features, n_codes).argmax(axis=1).astype(points.dtype)


def with_shortcuts(metric: Metric, **shortcuts: Any) -> Tuned:
    """A metric with these shortcuts. Any that uses `mean` gets the careful one."""
    center = careful_mean if metric.best_center is mean else metric.best_center
    return Tuned(**{**vars(metric), "best_center": center, **shortcuts})


EUCLIDEAN = with_shortcuts(METRICS["euclidean"], per_square=1.0, from_means=lambda means, _: means)
COSINE = with_shortcuts(
    METRICS["cosine"],
    cost=unit_cosine,
    best_center=unit_mean,
    per_square=0.5,
    from_means=directions,
    negligible=PARALLEL,
)
HAMMING = with_shortcuts(METRICS["hamming"], cost=hamming_of_codes, best_center=mode_of_codes)
TUNED = {METRICS[metric.name]: metric for metric in (EUCLIDEAN, COSINE, HAMMING)}


def tuned(metric: MetricLike, report: Callable[[], None] = lambda: None) -> Tuned:
    """`get_metric`, for the engine. A user's function can be slow, so each call is reported."""
    if callable(function := metric):

        def metric(a: object, b: object) -> SupportsFloat:
            report()
            return function(a, b)

    plain = get_metric(metric)
    return TUNED.get(plain) or with_shortcuts(plain)
