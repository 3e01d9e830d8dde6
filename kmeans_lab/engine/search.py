"""Find nearest centers exactly, by measuring directly or with one matrix product.

Tables have a row for each center and a column for each point, because NumPy finds the minimum of
each of many short columns much faster than of many short rows. For `costs`, and in a product,
centers may have a leading axis of starts, and then so do the tables and the labels.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ..encoding.arrays import Array, squared_lengths
from ..lloyd import assign
from .blocks import arranged, blocks, table_blocks, take_rows

if TYPE_CHECKING:
    from .shortcuts import Tuned

FLOAT32_PAYS = 4000  # Cells in X.
Rows = slice | Array


class Search:
    """An `assign` that measures its own X against any centers. A tie goes to the lowest number."""

    def __init__(self, metric: "Tuned", X: Array) -> None:
        self.metric, self.X = metric, X

    def __call__(self, X: Array, centers: Array) -> Array:
        return self.nearest(centers)

    def costs(self, centers: Array) -> Array:
        """The cost of each point at each center."""
        table = self.metric.costs(self.X, centers.reshape(-1, self.X.shape[1]))
        return table.reshape(*centers.shape[:-1], -1)

    def estimates(self, centers: Array, parts: Iterable[Rows]) -> Iterator[tuple[Any, Array]]:
        """Each part's rows, and their cost at each center, or as near to it as is quick."""
        return ((part, self.metric.costs(take_rows(self.X, part), centers)) for part in parts)

    def nearest(self, centers: Array, rows: Array | None = None) -> Array:
        """The number of the nearest center, for every point or for these rows."""
        parts = self.parts(len(centers), rows)
        labels = np.concatenate([assign(take_rows(self.X, p), centers, self.metric) for p in parts])
        return labels.astype(column_of_numbers(len(centers)).dtype)

    def own_and_other(
        self, centers: Array, labels: Array, rows: Array | None = None
    ) -> Iterator[tuple[Rows, Array, Array]]:
        """Block by block: the rows, their cost at their own center, and at the nearest other."""
        for part, table in self.estimates(centers, self.parts(len(centers), rows)):
            cells = labels[part].astype(np.intp) * table.shape[1] + np.arange(table.shape[1])
            own = table.take(cells)
            table.ravel()[cells] = np.inf
            yield part, own, table.min(axis=0)

    def parts(self, n_centers: int, rows: Array | None) -> list[Any]:
        """These rows, or all rows, in blocks whose tables fit in the cache."""
        parts = table_blocks(len(self.X if rows is None else rows), n_centers)
        return parts if rows is None else [rows[part] for part in parts]


@lru_cache(maxsize=32)
def column_of_numbers(n: int) -> Array:
    """0, 1, ... n - 1 as a column, in the smallest integer type that holds n."""
    return np.arange(n, dtype=np.min_scalar_type(n))[:, None]


def winners(could_win: Array) -> tuple[Array, Array]:
    """From the centers that could be each point's nearest: labels, and the flat places in doubt."""
    numbers = column_of_numbers(could_win.shape[-2])
    votes = could_win.view(np.uint8)
    # The highest-numbered is right if it is the only one, and is much faster to find than argmin.
    labels = np.maximum.reduce(votes * numbers, -2)
    if np.count_nonzero(could_win) == labels.size:
        return labels, np.empty(0, np.intp)
    return labels, (np.add.reduce(votes, -2, numbers.dtype) > 1).ravel().nonzero()[0]


class ProductSearch(Search):
    """The same answers for squared Euclidean distance, many times faster.

    -|x - c|²/2 = x·c - |c|²/2 - |x|²/2 is the dot product of (x, -1/2, |x|²) with (c, |c|², -1/2),
    so one matrix product measures every pair. That sum can cancel and lose digits, so it is only
    an estimate, but one with a known error. Where the error could change the answer, the point is
    measured directly. This is also why large inputs can be estimated in float32.
    """

    def __init__(self, metric: "Tuned", X: Array, dtype: type, order: Any, around: Array) -> None:
        super().__init__(metric, X)
        # The error grows with |x|². If the rows `around` lie far out, measure from their middle.
        sample = np.sort(around[:: len(around) // 16 + 1], axis=0)
        middle = sample[len(sample) // 2]
        offsets = around[:: len(around) // 3 + 1] - middle
        is_far = middle.dot(middle) > 10 * min(np.vecdot(offsets, offsets).tolist())
        self.order, self.origin = order, middle if is_far else None
        self.store(dtype)

    def store(self, dtype: type) -> None:
        """Keep the rows (x, -1/2, |x|²) at this precision."""
        n_samples, n_features = self.X.shape
        self.points: Array = np.empty((n_samples, n_features + 2), dtype, order=self.order)
        for rows in blocks(n_samples, n_features):
            x = self.points[rows, :-2]
            if self.origin is None:
                x[:] = self.X[rows]
            else:
                np.subtract(self.X[rows], self.origin, out=x, order=self.order)
            self.points[rows, -2] = -0.5
            self.points[rows, -1] = squared_lengths(x)
        # An estimated cost is within error * (|x|² + the estimate) + floor of the true value.
        precision = np.finfo(dtype)
        self.error = 3 * (n_features + 5) * float(precision.eps)
        self.floor: Array = np.array(max(float(precision.tiny), self.metric.negligible), dtype)
        self.stretch: Array = np.array(1 + 2 * self.error, dtype)  # Quicker to apply than a float.
        self.too_near = max(1e-6, 40 * self.error) * self.points[:, -1]

    def lift(self, centers: Array, last: float) -> Array:
        """The rows (c, |c|², last)."""
        c = centers if self.origin is None else centers - self.origin
        lifted = np.empty((*c.shape[:-1], c.shape[-1] + 2), self.points.dtype)
        lifted[..., :-2], lifted[..., -2], lifted[..., -1] = c, np.vecdot(c, c), last
        return lifted

    def factors(self, centers: Array) -> Array:
        """The rows whose products with the points are costs."""
        return self.lift(centers, -0.5) * (-2 * self.metric.per_square)

    def estimates(self, centers: Array, parts: Iterable[Rows]) -> Iterator[tuple[Any, Array]]:
        factors = self.factors(centers)
        return ((part, factors @ take_rows(self.points, part).T) for part in parts)

    def costs(self, centers: Array) -> Array:
        """Estimates, but measured wherever a point is so near a center that few digits are left."""
        table = self.factors(centers) @ self.points.T
        near = (np.minimum.reduce(table, -2) <= self.too_near).ravel().nonzero()[0]
        starts, rows = np.divmod(near, len(self.X))
        table.reshape(-1, *table.shape[-2:])[starts, :, rows] = self.measure(centers, starts, rows)
        return table

    def measure(self, centers: Array, starts: Array, rows: Array) -> Array:
        """The true costs of each of these rows at the centers of the start that goes with it."""
        centers = centers.reshape(-1, *centers.shape[-2:])
        costs = np.empty((len(rows), centers.shape[1]))
        for part in blocks(len(rows), centers[0].size):
            points, own = self.X.take(rows[part], axis=0), centers.take(starts[part], axis=0)
            costs[part] = self.metric.cost(arranged(points)[:, None], arranged(own))
        return costs

    def nearest(self, centers: Array, rows: Array | None = None) -> Array:
        if rows is not None and len(rows) * centers.size < 16_000:  # Quicker than a product.
            return assign(self.X.take(rows, axis=0), centers, self.metric)
        # A whole -|x|² in place of half makes each error a share of its entry in the table.
        lifted = self.lift(centers, -1).reshape(-1, self.points.shape[1])
        found, n_doubts = [], 0.0
        for part in self.parts(len(lifted), rows):
            table = (lifted @ take_rows(self.points, part).T).reshape(*centers.shape[:-1], -1)
            best = np.maximum.reduce(table, -2, keepdims=True)
            labels, doubts = winners(table >= best * self.stretch - self.floor)
            if len(doubts):
                n_doubts += len(doubts) * labels.shape[-1] / labels.size  # For each start.
                if n_doubts > len(self.X) / 50 + 20 and self.points.dtype == np.float32:
                    self.store(np.float64)  # This data needs more digits.
                    return self.nearest(centers, rows)
                starts, unsure = np.divmod(doubts, labels.shape[-1])
                unsure = unsure + part.start if rows is None else part[unsure]
                labels.put(doubts, self.measure(centers, starts, unsure).argmin(axis=1))
            found.append(labels)
        return found[0] if len(found) == 1 else np.concatenate(found, axis=-1)

    def own_and_other(
        self, centers: Array, labels: Array, rows: Array | None = None
    ) -> Iterator[tuple[Rows, Array, Array]]:
        """As in `Search`, but the own cost may be a little high and the other a little low."""
        for part, own, other in super().own_and_other(centers, labels, rows):
            slack = self.error * (self.points[:, -1][part] + own) + self.floor
            yield part, own + slack, np.maximum(other * (1 - self.error) - slack, 0)


def search_for(metric: "Tuned", X: Array, centers: Array) -> Search:
    """The quickest search that suits the metric, and these first centers if there are any."""
    if not metric.per_square:
        return Search(metric, X)
    # Points stored column by column ("F") multiply faster, but are slower to copy and pick from.
    order = "F" if X.shape[1] < 16 or X.size < 500_000 else "C"
    if X.size > FLOAT32_PAYS and np.abs(centers - X[0]).max(initial=0) < 1e12:
        with np.errstate(over="ignore", invalid="ignore"):
            search = ProductSearch(metric, X, np.float32, order, around=X)
        if 1e-12 < search.points[:, -1].max() < 1e24:  # Well inside float32's range.
            return search
    return ProductSearch(metric, X, np.float64, order, around=X)
