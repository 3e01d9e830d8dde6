"""The margins of lesson 06: an `assign` that skips the points that cannot have changed cluster."""

from typing import Any

import numpy as np

from .encoding import Array, Data
from .engine.search import Search, search_for
from .engine.shortcuts import EUCLIDEAN
from .engine.updates import ChangedClusters
from .lloyd import lloyd


class Margins:
    """An `assign` that measures only the points that could have changed cluster.

    A point's margin is the distance to its second-nearest center minus that to its nearest. When
    the centers move, its own can back away by no more than it moved, and another can approach by
    no more than it moved. So until the two largest moves of each update add up to the margin,
    the point is certain to stay where it is. This rests on the triangle inequality.
    """

    def __init__(self, search: Search, wait: int = 1) -> None:
        self.search = search
        self.wait = wait  # How many assignments to make before measuring margins.
        self.length: Any = search.metric.length
        self.centers: Any = None
        self.drift = 0.0  # The two largest moves, added up over all updates so far.
        self.safe_until = np.zeros(len(search.X))  # The drift at which each margin is used up.

    def __call__(self, X: Array, centers: Array) -> Array:
        if self.wait:
            self.wait -= 1
            self.used_up = np.ones(len(X), bool)
            self.labels = self.search.nearest(centers)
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


def recheck_history(X: Data, centers: Data) -> list[Array]:
    """For each assignment in a Euclidean run from `centers`, the rows whose margin was used up.

    The first assignment finds the labels and the second the margins, so both measure every row.

    >>> [rows.tolist() for rows in recheck_history([0, 1, 9, 12, 20, 40], centers=[0, 20])]
    [[0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5], [3]]
    """
    X, centers, _ = EUCLIDEAN.encode(X, centers)
    margins = Margins(search_for(EUCLIDEAN, X, centers))
    steps = lloyd(X, centers, margins, ChangedClusters(EUCLIDEAN, X, None))
    return [margins.used_up.nonzero()[0] for step in steps if step.phase == "assign"]
