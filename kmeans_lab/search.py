"""Find nearest centers exactly, by measuring directly or with one matrix product."""

import numpy as np

from .arrays import Array, blocks, layout, squared_lengths
from .metrics import Metric, cosine, squared_euclidean

Rows = slice | Array


class Search:
    """Measures the points X against any centers. A tie goes to the lowest-numbered center."""

    def __init__(self, metric: Metric, X: Array) -> None:
        self.metric, self.X = metric, X

    def costs(self, centers: Array, rows: slice = slice(None)) -> Array:
        """The cost of each point at each center, of shape (n_clusters, n_rows)."""
        return self.metric.costs(self.X[rows], centers).T

    def nearest(self, centers: Array) -> Array:
        """The number of each point's nearest center."""
        parts = blocks(len(self.X), len(centers))
        return np.concatenate([self.costs(centers, rows).argmin(axis=0) for rows in parts])

    def two_nearest(self, centers: Array, rows: Rows) -> tuple[Array, Array, Array]:
        """For a block of points: the nearest center, the cost there, and the next lowest cost."""
        return two_lowest(self.metric.costs(self.X[rows], centers).T)


def two_lowest(table: Array) -> tuple[Array, Array, Array]:
    """For each column: the row of its lowest value, that value, and the next. Spoils `table`."""
    lowest = table.min(axis=0)
    labels = first_true(table == lowest)
    n_columns = table.shape[1]
    table.ravel()[labels * np.intp(n_columns) + np.arange(n_columns)] = np.inf
    return labels, lowest, table.min(axis=0)


def first_true(table: Array) -> Array:
    """`table.argmax(axis=0)`, but several times faster, and in the smallest integer type."""
    last = len(table) - 1
    countdown = np.arange(last, -1, -1, dtype=np.min_scalar_type(last))
    return last - (table.view(np.uint8) * countdown[:, None]).max(axis=0)


class ProductSearch(Search):
    """The same answers for squared Euclidean distance, many times faster.

    |x - c|² = -2x·c + |c|² + |x|² is the dot product of (x, 1, |x|²) with (-2c, |c|², 1), so one
    matrix product measures every pair. That sum can cancel and lose digits, so it is only an
    estimate, but one with a known error. Where the error could change the answer, the point is
    measured directly. This is also why large inputs can be estimated in float32.
    """

    def __init__(self, metric: Metric, X: Array, dtype: type) -> None:
        super().__init__(metric, X)
        # The error grows with |x|², so measure from a typical point. A mean could be an outlier's.
        sample = np.sort(X[:: len(X) // 16 + 1], axis=0)
        self.origin = sample[len(sample) // 2]
        self.scale = 0.5 if metric.cost is cosine else 1.0
        self.lift(dtype)

    def lift(self, dtype: type) -> None:
        """Store the rows (x, 1, |x|²), and bound the error of a product at this precision."""
        n_samples, n_features = self.X.shape
        self.lifted = np.empty((n_samples, n_features + 2), dtype)
        for rows in blocks(n_samples, n_features):
            x = np.subtract(self.X[rows], self.origin, order=layout(self.X))
            self.lifted[rows, :-2] = x
            self.lifted[rows, -2] = 1
            self.lifted[rows, -1] = squared_lengths(x)
        # An estimate is within error * (|x|² + the estimate) of the true value.
        self.error = 3 * (n_features + 5) * float(np.finfo(dtype).eps)

    def estimate(self, centers: Array, rows: Rows) -> tuple[Array, Array]:
        """Estimated costs of shape (n_clusters, n_rows), and each point's |x|²."""
        c = centers - self.origin
        lifted = np.empty((len(c), c.shape[1] + 2), self.lifted.dtype)
        lifted[:, :-2] = -2 * self.scale * c
        lifted[:, -2] = self.scale * np.vecdot(c, c)
        lifted[:, -1] = self.scale
        points = self.lifted[rows] if isinstance(rows, slice) else self.lifted.take(rows, axis=0)
        return lifted @ points.T, points[:, -1]

    def costs(self, centers: Array, rows: slice = slice(None)) -> Array:
        table, squares = self.estimate(centers, rows)
        near = (table.min(axis=0) <= max(1e-4, self.error) * squares).nonzero()[0]
        table[:, near] = self.metric.costs(self.X[rows][near], centers).T
        return table

    def nearest(self, centers: Array) -> Array:
        parts = []
        for rows in blocks(len(self.X), len(centers)):
            table, squares = self.estimate(centers, rows)
            lowest = table.min(axis=0)
            could_win = table <= lowest + 2 * self.error * (lowest + squares)
            labels = first_true(could_win)
            if np.count_nonzero(could_win) > len(labels):
                doubts = (could_win.sum(axis=0) > 1).nonzero()[0]
                labels[doubts] = self.metric.costs(self.X[rows][doubts], centers).argmin(axis=1)
            parts.append(labels)
        return np.concatenate(parts)

    def two_nearest(self, centers: Array, rows: Rows) -> tuple[Array, Array, Array]:
        """As in `Search`, but the first cost may be a little high and the second a little low."""
        table, squares = self.estimate(centers, rows)
        labels, first, second = two_lowest(table)
        slack = self.error * squares
        first = first * (1 + self.error) + slack
        second = second * (1 - self.error) - slack
        doubts = (second <= first).nonzero()[0]
        if len(doubts):
            unsure = doubts + rows.start if isinstance(rows, slice) else rows[doubts]
            labels[doubts] = super().two_nearest(centers, unsure)[0]
            second[doubts] = first[doubts]
        return labels, first, second


def search_for(metric: Metric, X: Array, centers: Array | None, rough: bool = True) -> Search:
    """The fastest search that suits the metric. `rough` lets its costs be float32 estimates."""
    if metric.cost not in (squared_euclidean, cosine):
        return Search(metric, X)
    rough = rough and len(X) > 2000 and 1e-12 < np.vdot(X, X) < 1e30
    rough = rough and (centers is None or np.vdot(centers, centers) < 1e30)
    return ProductSearch(metric, X, np.float32 if rough else np.float64)
