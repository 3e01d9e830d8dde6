"""Place the first centers of each run, taking several starts through one call of the seeding.

On a small X, a seeding's time goes into calling NumPy, so ten starts cost little more than one.
It is handed a generator and a metric that answer with a `Stack`, and its own lines do the rest.
Each start gets the very random numbers and arithmetic that it would get alone.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..encoding import Array, Rng, as_count, unit_rows
from ..metrics import Metric
from ..seeding import SEEDINGS, farthest, kmeans_plus_plus, random_points, uniform
from .blocks import blocks
from .columns import extremes
from .job import Job


def place_starts(job: Job, init: Any, n_init: int | str) -> Array:
    """The first centers, of shape (n_starts, n_clusters, n_features)."""
    X, n_clusters, is_named = job.X, job.n_clusters, isinstance(init, str)
    if n_init == "auto":
        n_init = 1 if is_named and init == "k-means++" else 10
    each = range(as_count(n_init, "n_init"))
    if not (is_named or callable(init)):
        if len(job.given_centers) != n_clusters:
            raise ValueError(f"init needs one row for each of the {n_clusters} clusters.")
        return job.given_centers[None].copy()
    if is_named and init not in SEEDINGS:
        names = ", ".join(map(repr, SEEDINGS))
        raise ValueError(f"Unknown init {init!r}. Use {names}, or an array of centers.")
    seeding: Any = SEEDINGS[init] if is_named else init
    # A function that was written for scikit-learn expects the older kind of generator.
    rng: Any = job.rng if is_named else np.random.RandomState(job.rng.bit_generator)

    if seeding is uniform:
        if not job.metric.continuous:
            raise ValueError(
                "init='uniform' places centers between the points, which this metric does not "
                "allow. Use init='random' or 'k-means++'."
            )
        corners = np.array(extremes(X))  # They have the same bounding box as X.
        starts = uniform(corners, len(each) * n_clusters, rng).reshape(len(each), n_clusters, -1)
    elif seeding in (kmeans_plus_plus, random_points, farthest):
        groups = blocks(len(each), 2 * len(X))  # As many starts at once as fit in the cache.
        starts = X[np.vstack([choose_rows(job, seeding, len(each[group])) for group in groups])]
    else:
        points = job.decode(X)
        results = [seeding(points.copy(), n_clusters, rng) for _ in each]
        return np.array([job.as_centers(points, result, "init") for result in results])
    return unit_rows(starts) if job.metric.directional else starts


def choose_rows(job: Job, seeding: Any, n_starts: int) -> Array:
    """The rows of X that each start begins from, all found in one call of the seeding."""
    rng: Rng | Luck = job.rng
    if n_starts > 1:
        rng = Luck(job.rng.random((n_starts, numbers_needed(seeding, job.n_clusters))))
    return seeding(np.arange(len(job.X)), job.n_clusters, rng, ByRow(job), job.weights).T


class ByRow(Metric):
    """The `costs` of a job's metric, for a seeding that is given row numbers as its points."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def costs(self, X: Array, rows: Array) -> Any:
        self.job.report("placing centers")
        # Rows that a `Stack` picked have a last axis of starts, and a search wants that one first.
        table = self.job.search.costs(self.job.X.take(rows.T, axis=0))
        return Stack(table) if rows.ndim > 1 else table


class Stack(np.lib.mixins.NDArrayOperatorsMixin):
    """Acts as one array, but holds one for each start. It can do only what the seedings ask.

    >>> (Stack(np.array([[3, 1, 2], [0, 5, 4]])) * 2).argmin().arrays
    array([1, 0])
    """

    def __init__(self, arrays: Array) -> None:
        self.arrays = arrays  # The first axis is the starts.

    def __array_ufunc__(self, ufunc: Any, method: str, *values: Any, out: Any = None) -> "Stack":
        """Arithmetic. A plain array has no room for a stack, so even `&=` makes a new one."""
        ndim = max([v.arrays.ndim for v in values if isinstance(v, Stack)])
        operands = [v.padded(ndim) if isinstance(v, Stack) else v for v in values]
        return Stack(ufunc(*operands)) if method == "__call__" else NotImplemented

    def padded(self, ndim: int) -> Array:
        """The arrays, with the new axes that broadcasting needs put behind the starts."""
        return self.arrays[:, *[None] * (ndim - self.arrays.ndim)]

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        """As an index into a plain array, it gives a result whose last axis is the starts."""
        return self.arrays.T

    def __getitem__(self, index: "int | Stack") -> "Stack":
        if isinstance(index, Stack):
            return Stack(self.arrays[np.arange(len(self.arrays)), index.arrays])
        return Stack(self.arrays[:, index])

    def sum(self, axis: int) -> "Stack":
        return Stack(self.arrays.sum(axis + 1))

    def cumsum(self, dtype: type) -> "Stack":
        return Stack(self.arrays.cumsum(1, dtype))

    def argmin(self) -> "Stack":
        return Stack(self.arrays.argmin(1))

    def argmax(self) -> "Stack":
        return Stack(self.arrays.argmax(1))

    def searchsorted(self, values: "Stack") -> "Stack":
        return Stack(np.array(list(map(np.ndarray.searchsorted, self.arrays, values.arrays))))


class Luck:
    """A generator that gives each start the numbers that it would have drawn in its own turn."""

    def __init__(self, numbers: Array) -> None:
        self.unused = numbers  # A row for each start.

    def random(self, size: int) -> Stack:
        drawn, self.unused = self.unused[:, :size], self.unused[:, size:]
        return Stack(drawn)


@cache
def numbers_needed(seeding: Callable[..., Array], n_clusters: int) -> int:
    """How many random numbers one start takes, counted in a rehearsal on a single point."""
    sizes = []

    class Counter:
        def random(self, size: int) -> Array:
            sizes.append(size)
            return np.zeros(size)

    seeding([[0]], n_clusters, Counter())
    return sum(sizes)
