"""The k-means loop, known as Lloyd's algorithm.

The loop is handed its two halves:

    assign(X, centers)          returns the number of each point's nearest center
    update(X, labels, centers)  returns the center of each cluster's points

`metrics.py` says what "nearest" and "center" mean. `nearest.py` and `centers.py` hold the
library's own halves, and yours fit just as well.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array

Assign = Callable[[Array, Array], Array]
Update = Callable[[Array, Array, Array], Array]


def lloyd(
    X: Array, centers: Array, assign: Assign, update: Update, max_iter: int
) -> Iterator["Step"]:
    """Alternate assigning and updating until no point changes cluster.

    Yields a `Step` after each half. The last is always an assignment, so that the final labels
    belong to the final centers even when `max_iter` updates were not enough.

    >>> def assign(X, centers):
    ...     return abs(X - centers.T).argmin(axis=1)
    >>> def update(X, labels, centers):
    ...     return np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])
    >>> X = np.array([[0.0], [2.0], [10.0]])
    >>> for step in lloyd(X, X[:2], assign, update, max_iter=10):
    ...     print(step.phase, step.centers.ravel(), step.labels)
    start [0. 2.] None
    assign [0. 2.] [0 1 1]
    update [0. 6.] [0 1 1]
    assign [0. 6.] [0 0 1]
    update [ 1. 10.] [0 0 1]
    assign [ 1. 10.] [0 0 1]
    """
    yield Step("start", 0, centers)
    labels: Any = None
    for iteration in count(1):
        previous, labels = labels, assign(X, centers)
        yield Step("assign", iteration, centers, labels)
        if np.array_equal(labels, previous) or iteration > max_iter:
            return
        centers = update(X, labels, centers)
        yield Step("update", iteration, centers, labels)


class Step(NamedTuple):
    """The state of a run after half an iteration.

    Attributes
    ----------
    phase : "start", "assign", "update", or "swap" for an accepted refinement
    iteration : 0 at the start; an assignment and the update after it share a number
    centers : array of shape (n_clusters, n_features)
    labels : array of shape (n_samples,), or None at the start
    n_changed : how many points this step gave a new cluster
    relocated : the empty clusters whose centers this step moved
    inertia : the total cost of `labels` and `centers`, or None at the start

    `KMeans.steps` fills in the last three; the bare loop does not know them.
    """

    phase: str
    iteration: int
    centers: Array
    labels: Any = None
    n_changed: int = 0
    relocated: tuple[int, ...] = ()
    measure: Callable[[], float] | None = None

    @property
    def inertia(self) -> Any:
        """Measured on first use, because it can cost as much as a whole iteration."""
        return None if self.measure is None else self.measure()
