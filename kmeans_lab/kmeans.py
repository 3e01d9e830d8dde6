"""The KMeans estimator: a thin shell that checks its settings and runs the loop in `lloyd.py`."""

import warnings
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any, Self

import numpy as np

from .arrays import Array
from .centers import total_cost
from .encoding import Encoded
from .estimator import Estimator
from .lloyd import Assign, Update
from .medoids import MAX_ITEMS
from .metrics import Metric, get_metric
from .problem import Problem
from .progress import Progress
from .refine import refine
from .replay import replay
from .search import all_distances, nearest_centers
from .seeding import SEEDINGS
from .validation import as_count, as_generator, as_weights


class ConvergenceWarning(UserWarning):
    """A run ran out of iterations, or found fewer clusters than it was asked for."""


class KMeans(Estimator):
    """Split points into `n_clusters` groups, each gathered around a center.

    Parameters
    ----------
    n_clusters : int
        K, the number of clusters.
    metric : "euclidean", "manhattan", "cosine", "hamming", or a function of two items
        The distance. Its center is, in turn, the mean, median, mean direction, mode or medoid.
    init : "k-means++", "random", "uniform", "farthest", or array of shape (K, n_features)
        Where the centers start.
    n_init : int or "auto"
        How many starts to try. The one that ends with the lowest inertia is kept.
    max_iter : int
        The most updates that a run may take.
    tol : float
        Also stop when the centers' squared moves add up to at most this share of the features'
        average variance. At 0, a run goes on until no point changes cluster.
    refine : bool
        Whether to look for a better optimum afterward, by swapping centers.
    random_state : int, numpy.random.Generator or None
        The same int gives the same run every time.

    Attributes
    ----------
    labels_ : array of shape (n_samples,), each point's cluster
    cluster_centers_ : array of shape (n_clusters, n_features)
    inertia_ : the total distance from points to their centers; for Euclidean, squared distance
    n_iter_ : the number of iterations
    converged_ : False if the run was cut off by `max_iter`

    Examples
    --------
    >>> model = KMeans(n_clusters=2, random_state=0).fit([[0, 0], [0, 2], [9, 0], [9, 2]])
    >>> sorted(model.cluster_centers_.tolist()), model.inertia_
    ([[0.0, 1.0], [9.0, 1.0]], 4.0)
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: str | Callable[[Any, Any], Any] = "euclidean",
        init: Any = "k-means++",
        n_init: int | str = 1,
        max_iter: int = 1000,
        tol: float = 0.0,
        refine: bool = False,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.refine = refine
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster X, of shape (n_samples, n_features). `y` is ignored."""
        with Progress("k-means") as report:
            data, _, problem = self._prepare(X, sample_weight, report)
            starts, rng = self._starts(data, problem)
            runs = (problem.finish(problem.run(centers)) for centers in starts)
            best = min(runs, key=lambda outcome: outcome.inertia)
            if self.refine:
                for better in refine(problem, best, rng):
                    best = better
        labels = best.labels
        if len(labels) < len(data.X):  # Rows of weight 0 sat out, but they get a label too.
            labels = nearest_centers(problem.metric, data.X, best.centers)
        self.labels_ = labels.astype(np.intp)
        self.cluster_centers_ = data.decode(best.centers)
        self.inertia_, self.n_iter_, self.converged_ = best.inertia, best.n_iter, best.converged
        self._remember_columns(X, self.cluster_centers_.reshape(len(best.centers), -1).shape[1])
        self._warn_of_trouble(problem.n_found(best))
        return self

    def steps(
        self,
        X: Any,
        sample_weight: Any = None,
        *,
        assign: Assign | None = None,
        update: Update | None = None,
    ) -> Iterator[Any]:
        """Replay the run that `fit` keeps for the same seed, one `Step` per half-iteration.

        Pass your own `assign(X, centers)` or `update(X, labels, centers)` to run it instead.

        >>> for step in KMeans(n_clusters=2, init=[0, 2]).steps([0, 2, 10]):
        ...     print(step.iteration, step.phase, step.n_changed, step.inertia)
        0 start 0 None
        1 assign 3 64.0
        1 update 0 32.0
        2 assign 1 20.0
        2 update 0 2.0
        3 assign 0 2.0
        """
        with Progress("k-means") as report:
            data, weights, problem = self._prepare(X, sample_weight, report, copy=True)
            starts, rng = self._starts(data, problem)
            if len(starts) > 1:
                starts = [min(starts, key=lambda start: problem.finish(problem.run(start)).inertia)]
        return replay(problem, data, weights, starts[0], assign, update, self.refine and rng)

    def predict(self, X: Any) -> Array:
        """The number of the nearest center for each row of X."""
        return self._measure(nearest_centers, X)

    def transform(self, X: Any) -> Array:
        """The distance from each row of X to each center, of shape (n_samples, n_clusters)."""
        return self._measure(all_distances, X)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the inertia of X at the fitted centers, so that higher is better."""

        def inertia(metric: Metric, X: Array, centers: Array) -> float:
            weights = as_weights(sample_weight, len(X))
            return total_cost(metric, X, nearest_centers(metric, X, centers), centers, weights)

        return -self._measure(inertia, X)

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> Array:
        """Cluster X and return `labels_`."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> Array:
        """Cluster X and return its distances to the centers."""
        return self.fit(X, sample_weight=sample_weight).transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Names for the columns that `transform` returns."""
        return np.array([f"kmeans{j}" for j in range(len(self.cluster_centers_))], dtype=object)

    def _measure(self, function: Callable[[Metric, Array, Array], Any], X: Any) -> Any:
        """Call `function` on new data and the fitted centers, both in the metric's own form."""
        with Progress("k-means") as report:
            X, metric = self._match_columns(X), get_metric(self.metric, report)
            data = metric.encode(X, self.cluster_centers_)
            return function(metric, data.X, data.centers)

    def _prepare(
        self, X: Any, sample_weight: Any, report: Progress, copy: bool = False
    ) -> tuple[Encoded, Array | None, Problem]:
        """Check the data and the settings, and leave out the rows of weight 0."""
        metric = get_metric(self.metric, report)
        n_clusters = as_count(self.n_clusters, "n_clusters")
        max_iter = as_count(self.max_iter, "max_iter")
        if not isinstance(self.tol, float | Real) or not self.tol >= 0:
            raise ValueError(f"tol must be a number, 0 or more, but it is {self.tol!r}.")
        if self.tol and not metric.continuous:
            raise ValueError("This metric's centers jump from point to point, so use tol=0.")
        data = metric.encode(X, None if isinstance(self.init, str) else self.init)
        if callable(self.metric) and len(data.X) > MAX_ITEMS:
            raise ValueError(
                f"X has {len(data.X):,} items, and the limit with a function as the metric is "
                f"{MAX_ITEMS:,}. Fit on a sample, then use predict for the rest."
            )
        points = data.X
        weights = positive = as_weights(sample_weight, len(points))
        if weights is not None and (copy or not weights.all()):
            points, positive = points[weights > 0], weights[weights > 0]  # These are copies.
        elif copy:
            points = points.copy()
        if n_clusters > len(points):
            raise ValueError(
                f"n_clusters={n_clusters} is more than the {len(points)} row(s) of X"
                f"{'' if weights is None else ' with a positive weight'}. Ask for fewer clusters."
            )
        problem = Problem(metric, points, positive, data.centers, max_iter, self.tol, report)
        return data, weights, problem

    def _starts(self, data: Encoded, problem: Problem) -> tuple[list[Array], Any]:
        """The first centers of each run, and the random numbers that are left for `refine`."""
        n_init = None if self.n_init == "auto" else as_count(self.n_init, "n_init")
        if not isinstance(self.init, str):
            if data.centers is None or len(data.centers) != self.n_clusters:
                raise ValueError(f"init needs one row for each of the {self.n_clusters} clusters.")
            return [data.centers.copy()], self.refine and as_generator(self.random_state)
        if self.init not in SEEDINGS:
            names = ", ".join(map(repr, SEEDINGS))
            raise ValueError(f"Unknown init {self.init!r}. Use {names}, or an array of centers.")
        n_init = n_init or (1 if self.init == "k-means++" else 10)
        rng = as_generator(self.random_state)
        return [SEEDINGS[self.init](problem, self.n_clusters, rng) for _ in range(n_init)], rng

    def _warn_of_trouble(self, n_found: int) -> None:
        if not self.converged_:
            message = f"Points were still changing cluster at max_iter={self.max_iter}. Raise it."
        elif n_found < self.n_clusters:
            message = (
                f"Found only {n_found} of the {self.n_clusters} clusters: X has just {n_found} "
                "distinct point(s). Ask for fewer clusters."
            )
        else:
            return
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
