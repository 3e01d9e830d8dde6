"""The assignment half of the loop: plain, and with the bookkeeping that skips most of its work."""

from typing import Any

import numpy as np

from .arrays import Array, blocks
from .centers import fast_update
from .lloyd import Assign, lloyd
from .metrics import METRICS, Metric
from .search import Rows, Search, search_for


def assign(metric: Metric, X: Array, centers: Array) -> Array:
    """The number of each point's nearest center. A tie goes to the lowest number."""
    return Search(metric, X).nearest(centers)


class Margins:
    """An `assign` that measures only the points that could have changed cluster.

    A point's margin is the distance to its second-nearest center minus that to its nearest. When
    the centers move, its own can back away by no more than it moved, and another can approach by
    no more than it moved. So until the two largest moves of each update add up to the margin,
    the point is certain to stay where it is. This rests on the triangle inequality.
    """

    def __init__(self, search: Search) -> None:
        self.search = search
        self.length: Any = search.metric.length
        self.centers: Array | None = None
        self.drift = 0.0  # The two largest moves, added up over all updates so far.
        self.safe_until = np.zeros(len(search.X))  # The drift at which each margin is used up.

    def __call__(self, X: Array, centers: Array) -> Array:
        if self.centers is None:
            labels = np.empty(len(X), np.min_scalar_type(len(centers)))
        else:
            labels = self.labels.copy()
            moves = self.length(self.search.metric.cost(centers, self.centers))
            self.drift += sum(sorted(moves.tolist())[-2:])
        self.rechecked = (self.safe_until <= self.drift * (1 + 1e-6)).nonzero()[0]
        for rows in self.parts(len(X), len(centers)):
            labels[rows], first, second = self.search.two_nearest(centers, rows)
            margins = self.length(second) * (1 - 1e-6) - self.length(first)
            self.safe_until[rows] = np.add(margins, self.drift, dtype=float)
        self.centers = centers
        self.labels: Array = labels
        return labels

    def parts(self, n_samples: int, n_clusters: int) -> list[Rows]:
        """Blocks that cover the points to recheck. Picking out most points is slower than all."""
        if len(self.rechecked) > 0.7 * n_samples:
            return list(blocks(n_samples, n_clusters))
        return [self.rechecked[part] for part in blocks(len(self.rechecked), n_clusters)]


def fast_assign(search: Search, n_clusters: int) -> Assign:
    """The quickest `assign` for one run on the search's points."""
    if search.metric.length is None or n_clusters == 1 or len(search.X) * n_clusters < 20_000:
        return lambda X, centers: search.nearest(centers)
    return Margins(search)


def recheck_history(X: Any, centers: Any) -> list[Array]:
    """For each assignment in a Euclidean run from `centers`, the rows whose margin was used up.

    >>> [rows.tolist() for rows in recheck_history([0, 1, 5, 20, 21], centers=[1, 20])]
    [[0, 1, 2, 3, 4], []]
    """
    metric = METRICS["euclidean"]
    X, centers, _ = metric.encode(X, centers)
    margins = Margins(search_for(metric, X, centers))
    steps = lloyd(X, centers, margins, fast_update(metric, X, None), max_iter=1000)
    return [margins.rechecked for step in steps if step.phase == "assign"]
