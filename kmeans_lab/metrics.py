"""Each distance, together with the center that minimizes it.

The loop ends because neither half can raise the total cost. That holds only if the center suits
the distance: the mean minimizes squared Euclidean distance, but not, say, Manhattan distance.

A distance takes two points, or two arrays of points whose last axis is the features.
A center takes one cluster's points and, optionally, their weights and the center it has now.
`@on_floats` turns lists and whole numbers into arrays of floats first.

>>> a, b = [3, 4], [6, 8]
>>> print(euclidean(a, b), manhattan(a, b), cosine(a, b), hamming(a, b))
5.0 7.0 0.0 2
>>> points = [[0, 1], [2, 1], [10, 4]]
>>> print(mean(points), median(points), mode(points))
[4. 2.] [2. 1.] [0 1]
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .encoding import Encoded, as_codes, as_directions, as_points, number_values
from .encoding.arrays import Array, Data, Weights, on_floats
from .medoids import Distance, UserDistance


@on_floats
def squared_euclidean(a: Array, b: Array) -> Array:
    """The sum of the squared differences. This is the cost that k-means usually adds up."""
    return ((a - b) ** 2).sum(axis=-1)


def euclidean(a: Array, b: Array) -> Array:
    """The length of the straight line from a to b: the L2 distance."""
    return np.sqrt(squared_euclidean(a, b))


@on_floats
def mean(points: Array, weights: Weights = None, current: Array | None = None) -> Array:
    """The average of each feature."""
    return points.mean(axis=0) if weights is None else weights @ points / weights.sum()


@on_floats
def manhattan(a: Array, b: Array) -> Array:
    """The length of a walk from a to b along the axes: the L1 distance."""
    return abs(a - b).sum(axis=-1)


@on_floats
def median(points: Array, weights: Weights = None, current: Array | None = None) -> Array:
    """The value of each feature that has half the points, or half the weight, on either side."""
    if weights is None or (weights == weights[0]).all():
        ordered = np.sort(points, axis=0)
        return (ordered[(len(points) - 1) // 2] + ordered[len(points) // 2]) / 2
    order = points.argsort(axis=0)
    share = weights[order].cumsum(axis=0) / weights.sum()
    # At just half the weight these are two neighbors; otherwise they are the same point.
    middle = np.array([(share > half).argmax(axis=0) for half in (0.5 - 1e-12, 0.5 + 1e-12)])
    low, high = np.take_along_axis(points, np.take_along_axis(order, middle, axis=0), axis=0)
    return (low + high) / 2


@on_floats
def cosine(a: Array, b: Array) -> Array:
    """1 - cos(angle): 0 for the same direction, 1 at a right angle, 2 for opposite directions."""
    cos = (a * b).sum(axis=-1) / (norm(a) * norm(b))
    return 1 - cos.clip(-1, 1)


@on_floats
def mean_direction(points: Array, weights: Weights = None, current: Array | None = None) -> Array:
    """Stretch each point to length 1, take the mean, and stretch that to length 1."""
    center = mean(points / norm(points)[:, None], weights)
    if not center.any():  # The points cancel out, so every direction is as good as any other.
        center = points[0] if current is None else current
    return center / norm(center)


def norm(a: Array) -> Array:
    """|a|, the distance from the origin. The origin itself is refused, as it has no direction."""
    lengths = euclidean(a, np.zeros(1))
    if not lengths.all():
        raise ValueError(f"Row {lengths.argmin()} is all zeros, so it has no direction.")
    return lengths


def hamming(a: Array, b: Array) -> Array:
    """The number of features that differ."""
    return (np.asarray(a) != np.asarray(b)).sum(axis=-1)


def mode(points: Array, weights: Weights = None, current: Array | None = None) -> Array:
    """The commonest value of each feature, or the lowest of those that tie."""
    points = np.asarray(points)
    if points.ndim == 2:
        return np.array([mode(feature, weights) for feature in points.T], points.dtype)
    values, votes = number_values(points)  # Each point votes for the number of its value.
    return values[np.bincount(votes, weights).argmax()]


@dataclass(frozen=True)
class Metric:
    """A way to measure, with everything that k-means needs to know about it."""

    name: str
    cost: Callable[[Array, Array], Array]  # What inertia adds up.
    best_center: Callable[[Array, Array, Array], Array]
    encode: Callable[[Data, Data | None], Encoded]  # Checks a user's data, and makes an array.
    # Turns a cost into a length that obeys the triangle inequality, if one is known to.
    length: Callable[[Array], Array] | None = None
    squared: bool = False  # Whether the cost is the square of the distance.
    continuous: bool = True  # Whether a center may lie anywhere between the points.
    directional: bool = False  # Whether only direction counts, so that the origin is no point.
    categorical: bool = False  # Whether values are only the same or different, not near or far.

    def costs(self, X: Array, centers: Array) -> Array:
        """The cost of each point at each center, of shape (n_clusters, n_samples)."""
        return self.cost(X, np.asarray(centers)[:, None])

    def lowest_costs(self, X: Array, centers: Array) -> Array:
        """The cost of each point at its nearest center."""
        return self.costs(X, centers).min(axis=0)

    def distances(self, X: Data, centers: Data) -> Array:
        """The distance from each row of X to each center, of shape (n_samples, n_clusters).

        >>> METRICS["manhattan"].distances([[1, 2]], [[4, -2], [1, 3]])
        array([[7., 1.]])
        """
        X, centers, _ = self.encode(X, centers)
        costs = self.costs(np.asfortranarray(X), centers).T.astype(float)  # By columns is quicker.
        return np.sqrt(costs) if self.squared else costs


MetricLike = Metric | str | Distance  # A metric, its name, or a function of two items.
METRICS = {
    metric.name: metric
    for metric in [
        Metric("euclidean", squared_euclidean, mean, as_points, np.sqrt, squared=True),
        Metric("manhattan", manhattan, median, as_points, np.asarray),
        Metric("cosine", cosine, mean_direction, as_directions, np.sqrt, directional=True),
        Metric("hamming", hamming, mode, as_codes, np.asarray, continuous=False, categorical=True),
    ]
}


def get_metric(metric: MetricLike) -> Metric:
    """The metric with this name, or one made from a function of two items."""
    if isinstance(metric, Metric):
        return metric
    if callable(metric):
        user = UserDistance(metric)
        return Metric("function", user.cost, user.medoid, user.encode, continuous=False)
    if not isinstance(metric, str) or metric not in METRICS:
        names = ", ".join(map(repr, METRICS))
        raise ValueError(f"Unknown metric {metric!r}. Use {names}, or a function of two items.")
    return METRICS[metric]
