"""The assignment half of the loop: plain, and with the bookkeeping that skips most of its work."""

from typing import Any

import numpy as np

from .arrays import Array
from .centers import ChangedClusters
from .lloyd import Assign, lloyd
from .metrics import METRICS, Metric
from .search import Search, search_for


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
            self.used_up = np.ones(len(X), bool)
            self.labels = self.search.nearest(centers).astype(np.min_scalar_type(len(centers)))
        else:
            moves = self.length(self.search.metric.cost(centers, self.centers))
            self.drift += sum(sorted(moves.tolist())[-2:])
            self.used_up = self.safe_until <= self.drift * (1 + 1e-6)  # Allow for rounding.
            self.labels = self.recheck(centers, self.labels.copy())
        self.centers = centers
        return self.labels

    def recheck(self, centers: Array, labels: Array) -> Array:
        """Measure the used-up margins again, and find a center for the points that have none."""
        # Picking out most of the points takes longer than measuring them all.
        is_most = np.count_nonzero(self.used_up) > 0.6 * len(labels)
        rows = None if is_most else self.used_up.nonzero()[0]
        has_none = []
        for part, own, other in self.search.own_and_other(centers, labels, rows):
            margins = self.length(other) * (1 - 1e-6) - self.length(own)
            self.safe_until[part] = np.add(margins, self.drift, dtype=float)
            has_none.append(margins <= 0)
        unsure = np.concatenate(has_none).nonzero()[0]
        if len(unsure):
            unsure = unsure if rows is None else rows[unsure]
            labels[unsure] = self.search.nearest(centers, unsure)
        return labels


def fast_assign(search: Search, n_clusters: int) -> Assign:
    """The quickest `assign` for one run on the search's points."""
    n_samples, n_features = search.X.shape
    work = n_samples * (n_clusters + 4) * (1 + n_features / 16)
    # Bookkeeping takes time too: more than it saves, if one small matrix product does it all.
    worth_it = work > (250_000 if search.metric.per_square else 10_000)
    if search.metric.length is None or n_clusters == 1 or not worth_it:
        return lambda X, centers: search.nearest(centers)
    return Margins(search)


def recheck_history(X: Any, centers: Any) -> list[Array]:
    """For each assignment in a Euclidean run from `centers`, the rows whose margin was used up.

    The first assignment finds the labels and the second the margins, so both measure every row.

    >>> [rows.tolist() for rows in recheck_history([0, 1, 9, 12, 20, 40], centers=[0, 20])]
    [[0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5], [3]]
    """
    metric = METRICS["euclidean"]
    X, centers, _ = metric.encode(X, centers)
    margins = Margins(search_for(metric, X, centers))
    steps = lloyd(X, centers, margins, ChangedClusters(metric, None), max_iter=1000)
    return [margins.used_up.nonzero()[0] for step in steps if step.phase == "assign"]
