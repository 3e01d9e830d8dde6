"""Two kinds of `update` that remember the last labels, and so skip most of the work."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..encoding.arrays import Array, Weights, sum_of_squares
from ..lloyd import relocate, update
from .blocks import blocks, take_rows
from .search import column_of_numbers
from .shortcuts import Tuned


class ChangedClusters:
    """An `update` that leaves a center alone if its cluster has the same points as last time."""

    def __init__(self, metric: Tuned, X: Array, weights: Weights) -> None:
        self.metric, self.weights = metric, np.ones(len(X)) if weights is None else weights
        self.labels: Array | None = None
        self.empty: list[int] = []
        # The plain update picks out row numbers, as X[members] is slow on short rows.
        self.rows = np.arange(len(X))
        self.by_row = replace(
            metric, best_center=lambda rows, *rest: metric.best_center(take_rows(X, rows), *rest)
        )

    def __call__(self, X: Array, labels: Array, centers: Array) -> Array:
        before, self.labels = self.labels, labels
        stale = set(range(len(centers)))
        if before is not None:
            moved = (labels != before).nonzero()[0]
            stale = {*labels[moved].tolist(), *before[moved].tolist(), *self.empty}
        self.empty = [j for j in sorted(stale) if not np.count_nonzero(labels == j)]
        changed = np.array(list(stale.difference(self.empty)), np.intp)
        # Number the changed clusters from 0. The other points get a label that no center has.
        numbers, centers = np.full(len(centers), len(changed), labels.dtype), centers.copy()
        numbers[changed] = np.arange(len(changed))
        labels = numbers.take(labels)
        centers[changed] = update(self.rows, labels, centers[changed], self.by_row, self.weights)
        return relocate(X, centers, self.empty, self.metric) if self.empty else centers


class RunningSums:
    """An `update` for means: each cluster keeps a sum, corrected for points that come and go.

    Labels and centers may have a leading axis of starts. Each start gets the very arithmetic that
    it would get alone, because rounding decides between starts that reach the same clusters.
    """

    def __init__(self, metric: Tuned, X: Array, weights: Weights, start: Array) -> None:
        self.metric, self.weights = metric, weights
        self.from_means: Any = metric.from_means
        self.numbers = column_of_numbers(start.shape[-2])
        self.labels: Any = None
        self.sums, self.sizes = np.zeros(start.shape), np.zeros((*start.shape[:-1], 1))
        # A cluster lighter than this is empty, or has sums that a heavy point may have spoiled.
        self.too_light = 1e-3 * (1.0 if weights is None else weights.max())
        self.times_emptied, self.any_given_up = np.zeros(start.shape[:-2], int), False
        self.small = None  # For a small X, adding everything up again is quicker than correcting.
        if X.size <= 5000 and len(self.numbers) <= 16:
            self.small = np.empty((len(X), X.shape[1] + 1), order="F")
            self.small[:, :-1], self.small[:, -1] = X, 1
            if weights is not None:
                self.small *= weights[:, None]

    def __call__(self, X: Array, labels: Array, centers: Array) -> Array:
        if self.small is not None:
            members = labels[..., None, :] == self.numbers
            totals = members.view(np.uint8).astype(float) @ self.small
            self.sums, self.sizes = totals[..., :-1], totals[..., -1:]
        elif self.labels is None:
            self.add_all(X, labels)
        elif labels.ndim == 1:
            self.correct(X, self.sums, self.sizes, labels, self.labels)
        else:
            for i in range(len(labels)):
                self.correct(X, self.sums[i], self.sizes[i], labels[i], self.labels[i])
        self.labels, sums, sizes = labels, self.sums, self.sizes
        if not self.any_given_up and min(sizes.ravel().tolist()) >= self.too_light:
            return self.from_means(sums / sizes, centers)

        # A start with an empty cluster is added up afresh, and that center is relocated. If its
        # clusters keep emptying, rounding in the sums may be why, so that takes over for good.
        is_empty = sizes.min(axis=(-2, -1)) < self.too_light
        self.times_emptied += is_empty
        given_up = self.times_emptied > 3
        self.any_given_up = bool(given_up.any())
        moved = self.from_means(sums / np.maximum(sizes, self.too_light), centers)
        for at in map(tuple, np.argwhere(is_empty | given_up)):
            moved[at] = ChangedClusters(self.metric, X, self.weights)(X, labels[at], centers[at])
        return moved

    def keep(self, starts: Array) -> None:
        """Forget all but these starts."""
        self.sums, self.sizes = self.sums[starts], self.sizes[starts]
        self.labels, self.times_emptied = self.labels[starts], self.times_emptied[starts]

    def add_all(self, X: Array, labels: Array) -> None:
        """Add every point to its cluster's totals."""
        for rows in blocks(len(X), len(self.numbers)):
            amounts = (labels[..., None, rows] == self.numbers).view(np.uint8).astype(float)
            if self.weights is not None:
                amounts *= self.weights[rows]
            self.sums += amounts @ X[rows]
            self.sizes += amounts.sum(axis=-1, keepdims=True)

    def correct(self, X: Array, sums: Array, sizes: Array, labels: Array, before: Array) -> None:
        """Add each point that moved to its new cluster's totals, and take it from its old one's."""
        moved = (labels != before).nonzero()[0]
        for part in blocks(len(moved), max(sums.shape)):
            rows = moved[part]
            amounts, columns = np.zeros((len(sums), len(rows))), np.arange(len(rows))
            weights = 1.0 if self.weights is None else self.weights[rows]
            amounts[labels[rows], columns], amounts[before[rows], columns] = weights, -weights
            sums += amounts.dot(X.take(rows, 0))
            sizes += np.add.reduce(amounts, 1, keepdims=True)


def sums_are_safe(X: Array) -> bool:
    """Whether sums of rows keep enough digits to tell neighboring points apart.

    They do not if the values are huge next to the gaps between them, as timestamps are, or if
    one outlier dwarfs the rest: it would wipe out any sum that it passed through.
    """
    # To judge the gaps, boil a few rows down to one number each, with a different factor for each
    # feature so that different rows get different numbers.
    numbers = X[:: len(X) // 32 + 1] @ np.arange(2.0, X.shape[1] + 2) ** -0.5
    gaps = sorted([b - a for a, b in pairwise(sorted(set(numbers.tolist())))]) or [0.0]
    return sum_of_squares(X) ** 0.5 < 1e9 * gaps[(len(gaps) - 1) // 2]
