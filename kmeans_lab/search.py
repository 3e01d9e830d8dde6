"""Find nearest centers exactly, by measuring directly or with one matrix product."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .arrays import Array, blocks, layout, squared_lengths, take_rows, typical_row
from .metrics import Metric

Rows = slice | Array


class Search:
    """Measures the points X against any centers. A tie goes to the lowest-numbered center.

    Its tables have a row for each center and a column for each point, because NumPy finds the
    minimum of each of many short columns much faster than of many short rows.
    """

    def __init__(self, metric: Metric, X: Array) -> None:
        self.metric, self.X = metric, X

    def costs(self, centers: Array) -> Array:
        """The cost of each point at each center, of shape (n_clusters, n_samples)."""
        return self.metric.costs(self.X, centers).T

    def nearest(self, centers: Array, rows: Array | None = None) -> Array:
        """The number of the nearest center, for every point or for these rows."""
        parts = self.parts(len(centers), rows)
        return np.concatenate([self.measure_nearest(centers, part) for part in parts])

    def measure_nearest(self, centers: Array, rows: Rows) -> Array:
        """`nearest` for one block of points, by direct measurement."""
        return self.metric.costs(self.X[rows], centers).argmin(axis=1)

    def own_and_other(
        self, centers: Array, labels: Array, rows: Array | None = None
    ) -> Iterator[tuple[Rows, Array, Array]]:
        """Block by block: the rows, their cost at their own center, and at the nearest other."""
        for part in self.parts(len(centers), rows):
            yield part, *split_own(self.metric.costs(self.X[part], centers).T, labels[part])

    def parts(self, n_clusters: int, rows: Array | None) -> list[Rows]:
        """These rows, or all rows, in blocks whose tables fit in the cache."""
        parts = blocks(len(self.X if rows is None else rows), n_clusters // 4 + 4)
        return [*parts] if rows is None else [rows[part] for part in parts]


def split_own(table: Array, labels: Array) -> tuple[Array, Array]:
    """For each column: the value in row `labels`, and the lowest of the rest. Spoils `table`."""
    cells = table.ravel()
    own = np.multiply(labels, len(labels), dtype=np.intp) + np.arange(len(labels))
    own_costs = cells[own]
    cells[own] = np.inf
    return own_costs, table.min(axis=0)


class ProductSearch(Search):
    """The same answers for squared Euclidean distance, many times faster.

    |x - c|² = -2x·c + |c|² + |x|² is the dot product of (-2x, 1, |x|²) with (c, |c|², 1), so one
    matrix product measures every pair. That sum can cancel and lose digits, so it is only an
    estimate, but one with a known error. Where the error could change the answer, the point is
    measured directly. This is also why large inputs can be estimated in float32.
    """

    def __init__(self, metric: Metric, X: Array, dtype: type) -> None:
        super().__init__(metric, X)
        n_samples, n_features = X.shape
        # The error grows with |x|², so measure from the middle of the data.
        self.origin = typical_row(X)
        # Columns multiply faster, but rows are quicker to pick out of a large, wide table.
        order: Any = "F" if X.size < 500_000 else layout(X)
        self.points: Array = np.empty((n_samples, n_features + 2), dtype, order=order)
        for rows in blocks(n_samples, n_features):
            x = self.points[rows, :-2]
            np.subtract(X[rows], self.origin, out=x, order=layout(X))
            self.points[rows, -1] = squared_lengths(x)
            x *= -2
        self.points[:, -2] = 1
        if metric.per_square != 1:
            self.points *= metric.per_square
        # An estimate is within error * (|x|² + the estimate) of the true value.
        self.error = 3 * (n_features + 5) * float(np.finfo(dtype).eps)

    def lift(self, centers: Array, last: int = 1) -> Array:
        """The rows (c, |c|², 1). A 2 in place of the 1 adds |x|² to each estimate."""
        lifted = np.empty((len(centers), self.points.shape[1]), self.points.dtype)
        lifted[:, :-2] = c = centers - self.origin
        lifted[:, -2] = np.vecdot(c, c)
        lifted[:, -1] = last
        return lifted

    def costs(self, centers: Array) -> Array:
        """Estimates, but measured wherever a point is so near a center that few digits are left."""
        table, squares = self.lift(centers) @ self.points.T, self.points[:, -1]
        near = (table.min(axis=0) <= max(1e-4, self.error) * squares).nonzero()[0]
        if len(near):
            table[:, near] = self.metric.costs(self.X[near], centers).T
        return table

    def nearest(self, centers: Array, rows: Array | None = None) -> Array:
        numbers = np.arange(len(centers), dtype=np.min_scalar_type(len(centers)))[:, None]
        lifted = self.lift(centers, last=2)  # Now the error is a fixed share of each entry.
        found = []
        for part in self.parts(len(centers), rows):
            table = lifted @ take_rows(self.points, part).T
            could_win = table <= table.min(axis=0) * (1 + 2 * self.error) + self.metric.negligible
            # Right wherever only one center could win, and much faster than argmin.
            labels = (could_win.view(np.uint8) * numbers).max(axis=0)
            if np.count_nonzero(could_win) > len(labels):
                doubts = (could_win.sum(axis=0, dtype=numbers.dtype) > 1).nonzero()[0]
                unsure = doubts + part.start if isinstance(part, slice) else part[doubts]
                labels[doubts] = self.measure_nearest(centers, unsure)
            found.append(labels)
        return found[0] if len(found) == 1 else np.concatenate(found)

    def own_and_other(
        self, centers: Array, labels: Array, rows: Array | None = None
    ) -> Iterator[tuple[Rows, Array, Array]]:
        """As in `Search`, but the own cost may be a little high and the other a little low."""
        lifted = self.lift(centers)
        for part in self.parts(len(centers), rows):
            points = take_rows(self.points, part)
            own, other = split_own(lifted @ points.T, labels[part])
            slack = self.error * (points[:, -1] + own)
            yield part, own + slack, np.maximum(other * (1 - self.error) - slack, 0)


def search_for(metric: Metric, X: Array, centers: Array | None, rough: bool = True) -> Search:
    """The fastest search that suits the metric. `rough` lets its costs be float32 estimates."""
    if not metric.per_square:
        return Search(metric, X)
    if rough and X.size > 4000:
        with np.errstate(over="ignore", invalid="ignore"):
            search = ProductSearch(metric, X, np.float32)
            fits = centers is None or np.abs(centers - search.origin).max() < 1e12
        if fits and 1e-12 < search.points[:, -1].max() < 1e24:  # Well inside float32's range.
            return search
    return ProductSearch(metric, X, np.float64)
