"""The update half of the loop: plain, and with the bookkeeping that skips most of its work."""

from itertools import pairwise
from typing import Any

import numpy as np

from .arrays import Array, blocks, column_of_numbers, groups, sum_of_squares, take_rows
from .metrics import Metric
from .search import nearest_centers


def update(
    metric: Metric,
    weights: Array | None,
    X: Array,
    labels: Array,
    centers: Array,
    only: Any = None,
) -> Array:
    """Move each center, or `only` some of them, to the center of its points."""
    centers = centers.copy()
    members = groups(labels, len(centers))
    for j, rows in enumerate(members):
        if len(rows) and (only is None or j in only):
            w = np.ones(len(rows)) if weights is None else weights[rows]
            centers[j] = metric.best_center(X.take(rows, axis=0), w, centers[j])
    empty = [j for j, rows in enumerate(members) if not len(rows)]
    return relocate(metric, X, centers, empty) if empty else centers


def relocate(metric: Metric, X: Array, centers: Array, empty: list[int]) -> Array:
    """Move the center of each empty cluster onto the point that is farthest from any center."""
    in_use = np.delete(centers, empty, axis=0)
    costs = point_costs(metric, X, nearest_centers(metric, X, in_use), in_use)
    for j in empty:
        worst = costs.argmax()
        if costs[worst] == 0:
            break  # Every point has a center on top of it: X has fewer than K distinct points.
        centers[j] = X[worst]
        costs = np.minimum(costs, metric.costs(X, centers[j : j + 1])[:, 0])
    return centers


def point_costs(metric: Metric, X: Array, labels: Array, centers: Array) -> Array:
    """The cost of each point at its own center."""
    parts = blocks(*X.shape)
    return np.concatenate([metric.cost(X[p], centers.take(labels[p], axis=0)) for p in parts])


def total_cost(
    metric: Metric, X: Array, labels: Array, centers: Array, weights: Array | None
) -> float:
    """The inertia: each point's cost at its own center, times its weight, added up."""
    if weights is None and metric.per_square:
        # Squares add up over features, so a block can be measured as one very long point.
        pairs = ((X[rows], centers.take(labels[rows], axis=0)) for rows in blocks(*X.shape))
        return sum(float(metric.cost(x.ravel(), c.ravel())) for x, c in pairs)
    costs = point_costs(metric, X, labels, centers)
    return float(costs.sum() if weights is None else costs @ weights)


class ChangedClusters:
    """An `update` that leaves a center alone if its cluster has the same points as last time."""

    def __init__(self, metric: Metric, weights: Array | None) -> None:
        self.metric, self.weights = metric, weights
        self.labels: Array | None = None

    def __call__(self, X: Array, labels: Array, centers: Array) -> Array:
        changed = None
        if self.labels is not None:
            moved = labels != self.labels
            changed = {*labels[moved].tolist(), *self.labels[moved].tolist()}
        self.labels = labels
        return update(self.metric, self.weights, X, labels, centers, only=changed)


class RunningSums:
    """An `update` for means: each cluster keeps a sum, corrected for points that come and go."""

    def __init__(self, metric: Metric, X: Array, weights: Array | None) -> None:
        self.metric, self.weights = metric, weights
        self.from_means: Any = metric.from_means
        # A cluster lighter than this is empty, or has sums that a heavy point may have spoiled.
        self.too_light = 1e-3 * (1.0 if weights is None else weights.max())
        self.labels: Array | None = None
        self.times_emptied = 0
        self.small = None  # For a small X, adding everything up again is quicker than correcting.
        if X.size <= 5000:
            self.small = np.ones((len(X), X.shape[1] + 1), order="F")
            self.small[:, :-1] = X
            if weights is not None:
                self.small *= weights[:, None]

    def __call__(self, X: Array, labels: Array, centers: Array) -> Array:
        numbers = column_of_numbers(len(centers))
        # totals[j] is the sum of cluster j's points, and then its size.
        if self.small is not None and len(centers) <= 16:
            self.totals = (labels == numbers).astype(float) @ self.small
        elif self.labels is None:
            self.totals = np.zeros((len(centers), X.shape[1] + 1))
            for rows in blocks(len(X), len(centers)):
                self.add(X, rows, labels[rows] == numbers)
        else:
            moved = (labels != self.labels).nonzero()[0]
            for part in blocks(len(moved), max(centers.shape)):
                rows = moved[part]
                joined, left = labels[rows] == numbers, self.labels[rows] == numbers
                self.add(X, rows, joined.view(np.int8) - left.view(np.int8))
        self.labels = labels
        is_empty = min(self.totals[:, -1].tolist()) < self.too_light
        self.times_emptied += is_empty
        # The plain update relocates empty clusters. If they keep emptying, rounding in the sums
        # may be the cause, so it takes over for good.
        if is_empty or self.times_emptied > 3:
            return update(self.metric, self.weights, X, labels, centers)
        return self.from_means(self.totals[:, :-1] / self.totals[:, -1:], centers)

    def add(self, X: Array, rows: slice | Array, signs: Array) -> None:
        """Add these rows to the totals. `signs` has a row per cluster: 1 joins it, -1 leaves it."""
        amounts = signs.astype(float) if self.weights is None else signs * self.weights[rows]
        self.totals[:, :-1] += amounts @ take_rows(X, rows)
        self.totals[:, -1] += amounts.sum(axis=1)


def sums_are_safe(X: Array) -> bool:
    """Whether sums of rows keep enough digits to tell neighboring points apart.

    They do not if the values are huge next to the gaps between them, as timestamps are, or if
    one outlier dwarfs the rest: it would wipe out any sum that it passed through.
    """
    # To judge the gaps, boil a few rows down to one number each, with a different factor for each
    # feature so that different rows get different numbers.
    numbers = X[:: len(X) // 32 + 1] @ np.arange(2.0, X.shape[1] + 2) ** -0.5
    gaps = sorted([b - a for a, b in pairwise(sorted(set(numbers.tolist())))]) or [0.0]
    return bool(sum_of_squares(X) ** 0.5 < 1e9 * gaps[(len(gaps) - 1) // 2])
