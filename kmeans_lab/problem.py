"""One clustering job: data, weights and a metric, ready to be run from any start."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from .arrays import Array, blocks, layout, sum_of_squares
from .centers import ChangedClusters, RunningSums, sums_are_safe, total_cost
from .lloyd import Step, Update, lloyd
from .metrics import Metric
from .nearest import fast_assign
from .search import search_for


class Outcome(NamedTuple):
    """How a run ended."""

    centers: Array
    labels: Array
    inertia: float
    n_iter: int
    converged: bool


class Problem:
    """Encoded points with positive weights, and the rules for when a run on them stops."""

    def __init__(
        self,
        metric: Metric,
        X: Array,
        weights: Array | None,
        init: Array | None,
        max_iter: int,
        tol: float,
        report: Callable[[str], None],
    ) -> None:
        self.metric, self.X, self.weights = metric, X, weights
        self.max_iter, self.report = max_iter, report
        self.search = search_for(metric, X, init)
        self.by_sums = metric.from_means is not None and sums_are_safe(X)
        # As in scikit-learn, tol is relative to the features' average variance.
        self.tolerance = tol * mean_variance(X) if tol else 0.0

    def weigh(self, values: Array) -> Array:
        """One value per point, times the point's weight."""
        return values if self.weights is None else values * self.weights

    def inertia(self, labels: Array, centers: Array) -> float:
        """The total cost of the points at their centers."""
        return total_cost(self.metric, self.X, labels, centers, self.weights)

    def run(self, centers: Array, max_iter: int | None = None) -> Iterator[Step]:
        """The steps of the loop from these centers, with the fast `assign` and `update`."""
        assign = fast_assign(self.search, len(centers))
        update: Update = ChangedClusters(self.metric, self.weights)
        if self.by_sums:
            update = RunningSums(self.metric, self.X, self.weights)
        return self.watch(lloyd(self.X, centers, assign, update, max_iter or self.max_iter))

    def watch(self, steps: Iterable[Step]) -> Iterator[Step]:
        """Pass steps on, report progress, and stop early once the centers move less than tol."""
        centers = None
        for step in steps:
            yield step
            if step.phase == "assign":
                self.report(f"iteration {step.iteration}")
                if self.tolerance and centers is not None and self.settled(centers, step.centers):
                    return
                centers = step.centers

    def settled(self, before: Array, after: Array) -> bool:
        """Whether an update moved the centers by no more than the tolerance."""
        if self.tolerance:
            return bool(np.square(after - before).sum() <= self.tolerance)
        if before.dtype == object:
            return not self.metric.cost(before, after).any()
        return np.array_equal(before, after)

    def finish(self, steps: Iterable[Step]) -> Outcome:
        """Take a run to its end."""
        before, _, last = deque(steps, maxlen=3)
        settled = self.settled(before.centers, last.centers)
        n_iter = min(last.iteration - settled, self.max_iter)
        converged = settled or np.array_equal(before.labels, last.labels)
        inertia = self.inertia(last.labels, last.centers)
        return Outcome(last.centers, last.labels, inertia, n_iter, converged)

    def n_found(self, outcome: Outcome) -> int:
        """The number of clusters. It falls short only when every point has a center on it."""
        total_weight = len(self.X) if self.weights is None else self.weights.sum()
        if outcome.inertia > self.metric.negligible * total_weight:
            return len(outcome.centers)
        return int(np.count_nonzero(np.bincount(outcome.labels)))


def mean_variance(X: Array) -> float:
    """`X.var(axis=0).mean()`, but several times faster."""
    mean = np.einsum("ij->j", X) / len(X)
    parts = (np.subtract(X[rows], mean, order=layout(X)) for rows in blocks(*X.shape))
    return sum(map(sum_of_squares, parts)) / X.size
