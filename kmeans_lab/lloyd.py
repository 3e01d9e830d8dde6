"""The k-means loop, known as Lloyd's algorithm, and its two halves.

    assign(X, centers)          returns the number of each point's nearest center
    update(X, labels, centers)  returns the center of each cluster's points

The loop is handed its halves: the plain ones below, the quick ones in `engine/`, or your own.
`metrics.py` says what "nearest" and "center" mean.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from .encoding import Array, Weights
from .metrics import MetricLike, get_metric

Assign = Callable[[Array, Array], Array]
Update = Callable[[Array, Array, Array], Array]


def lloyd(
    X: Array, centers: Array, assign: Assign, update: Update, max_iter: int = 1000
) -> Iterator["Step"]:
    """Alternate assigning and updating until no point changes cluster.

    Yields a `Step` after each half. The last is always an assignment, so that the final labels
    belong to the final centers even when `max_iter` updates were not enough.

    >>> X = np.array([[0], [2], [10]])
    >>> for step in lloyd(X, X[:2], assign, update):
    ...     print(step.phase, step.centers.ravel(), step.labels)
    start [0 2] None
    assign [0 2] [0 1 1]
    update [0. 6.] [0 1 1]
    assign [0. 6.] [0 0 1]
    update [ 1. 10.] [0 0 1]
    assign [ 1. 10.] [0 0 1]
    """
    yield Step("start", 0, centers)
    labels = np.array([])  # No point has a cluster yet.
    for iteration in count(1):
        previous, labels = labels, assign(X, centers)
        yield Step("assign", iteration, centers, labels)
        if np.array_equal(labels, previous) or iteration > max_iter:
            return
        centers = update(X, labels, centers)
        yield Step("update", iteration, centers, labels)


def assign(X: Array, centers: Array, metric: MetricLike = "euclidean") -> Array:
    """The number of each point's nearest center. A tie goes to the lowest number."""
    return get_metric(metric).costs(X, centers).argmin(axis=0)


def update(
    X: Array,
    labels: Array,
    centers: Array,
    metric: MetricLike = "euclidean",
    weights: Weights = None,
) -> Array:
    """Move each center to the mean of its cluster's points, or to what the metric calls best."""
    X, labels, centers = np.asarray(X), np.asarray(labels), np.asarray(centers)
    weights = np.ones(len(X)) if weights is None else np.asarray(weights)
    best_center = get_metric(metric).best_center
    moved, empty = list(centers), []
    for j in range(len(centers)):
        members = np.flatnonzero(labels == j)
        if len(members) > 0:
            moved[j] = best_center(X[members], weights[members], centers[j])
        else:
            empty.append(j)
    return relocate(X, np.array(moved), empty, metric) if empty else np.array(moved)


def relocate(X: Array, centers: Array, empty: list[int], metric: MetricLike = "euclidean") -> Array:
    """Move the center of each empty cluster onto the point that is farthest from any center."""
    moved, metric = list(centers), get_metric(metric)
    nearest = metric.lowest_costs(X, np.delete(centers, empty, axis=0))
    for j in empty:
        if nearest.max() == 0:
            break  # Every point has a center on top of it: X has fewer than K distinct points.
        moved[j] = X[nearest.argmax()]
        if j != empty[-1]:  # The next one must keep away from this one too.
            nearest = np.minimum(nearest, metric.costs(X, np.array([moved[j]]))[0])
    return np.array(moved)


class Step(NamedTuple):
    """The state of a run after half an iteration. Only `KMeans.steps` fills in the last three."""

    phase: str  # "start", "assign", "update", or "swap" for an accepted refinement.
    iteration: int  # 0 at the start. An assignment and the update after it share a number.
    centers: Array  # Of shape (n_clusters, n_features).
    labels: Array | None = None  # Of shape (n_samples,). The start has none.
    n_changed: int = 0  # How many points this step gave a new cluster.
    relocated: tuple[int, ...] = ()  # The empty clusters whose centers this step moved.
    inertia: float | None = None  # The total cost of `labels` and `centers`. The start has none.
