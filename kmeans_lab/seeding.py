"""Ways to place the first centers.

Each takes the points, K and a NumPy random generator, and returns centers of shape
(K, n_features). A point with a weight of 2 counts as two points.

>>> X = np.array([[0], [1], [50], [100]])
>>> farthest(X, 3, np.random.default_rng(0)).ravel()
array([  1, 100,  50])
"""

from collections.abc import Callable

import numpy as np

from .encoding import Array, Rng, Weights
from .metrics import MetricLike, get_metric


def uniform(X: Array, n_clusters: int, rng: Rng) -> Array:
    """Random locations inside the data's bounding box."""
    low, high = np.min(X, axis=0), np.max(X, axis=0)
    return rng.uniform(low, high, size=(n_clusters, len(low)))


def random_points(
    X: Array, n_clusters: int, rng: Rng, metric: MetricLike = "euclidean", weights: Weights = None
) -> Array:
    """Data points chosen at random, with equal chances for all that are not yet centers."""
    X, costs = np.asarray(X), get_metric(metric).costs
    chosen = [draw(np.ones(len(X)), weights, rng)[0]]
    is_free = np.ones(len(X), bool)
    while len(chosen) < n_clusters:
        is_free &= costs(X, X[chosen[-1:]])[0] > 0  # The last center is out, and so are its copies.
        chosen.append(draw(is_free, weights, rng)[0])
    return X[chosen]


def farthest(
    X: Array, n_clusters: int, rng: Rng, metric: MetricLike = "euclidean", weights: Weights = None
) -> Array:
    """A random point, and then each time the point that is farthest from every center so far."""
    X, costs = np.asarray(X), get_metric(metric).costs
    chosen = [draw(np.ones(len(X)), weights, rng)[0]]
    nearest = costs(X, X[chosen])[0]  # Each point's cost at its nearest center so far.
    while len(chosen) < n_clusters:
        chosen.append(nearest.argmax())
        nearest = np.minimum(nearest, costs(X, X[chosen[-1:]])[0])
    return X[chosen]


def kmeans_plus_plus(
    X: Array,
    n_clusters: int,
    rng: Rng,
    metric: MetricLike = "euclidean",
    weights: Weights = None,
    n_candidates: int | None = None,
) -> Array:
    """Random points, with chances in proportion to their cost at the centers so far.

    With `n_candidates=1`, this is the textbook's k-means++. By default it is the greedy form,
    which draws a few candidates for each center, and keeps the one that leaves the lowest cost.
    """
    X, costs = np.asarray(X), get_metric(metric).costs
    if n_candidates is None:
        n_candidates = 2 + int(np.log(n_clusters))
    chosen = [draw(np.ones(len(X)), weights, rng)[0]]
    nearest = costs(X, X[chosen])[0]  # Each point's cost at its nearest center so far.
    while len(chosen) < n_clusters:
        candidates = draw(nearest, weights, rng, n_candidates)
        nearest_if_added = np.minimum(nearest, costs(X, X[candidates]))  # A row for each candidate.
        best = weighted(nearest_if_added, weights).sum(axis=1).argmin()
        chosen.append(candidates[best])
        nearest = nearest_if_added[best]
    return X[chosen]


def draw(chances: Array, weights: Weights, rng: Rng, n_draws: int = 1) -> Array:
    """The numbers of `n_draws` random points, each as likely as its chance times its weight.

    Lay the chances end to end along a line, throw darts at it, and see whose stretch each hits.
    """
    line = weighted(chances, weights).cumsum(dtype=float)
    darts = (1 - rng.random(n_draws)) * line[-1]  # Never 0, which a point with no chance could own.
    return line.searchsorted(darts)


def weighted(values: Array, weights: Weights) -> Array:
    """Each point's value times its weight, if there are weights."""
    return values if weights is None else values * weights


SEEDINGS: dict[str, Callable[[Array, int, Rng], Array]] = {
    "k-means++": kmeans_plus_plus,
    "random": random_points,
    "uniform": uniform,
    "farthest": farthest,
}
