"""The KMeans estimator: place the centers, run the loop from each start, and keep the best run."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np

from .encoding import Array, Data, Seed
from .engine import fitted
from .engine.estimator import Estimator
from .engine.job import Job
from .engine.progress import Progress
from .engine.refine import refine
from .engine.replay import replay
from .engine.runs import outcomes
from .engine.starts import place_starts
from .lloyd import Assign, Step, Update
from .metrics import MetricLike


class ConvergenceWarning(UserWarning):
    """A run ran out of iterations, or found fewer clusters than it was asked for."""


@dataclass(eq=False, repr=False)
class KMeans(Estimator):
    """Split points into `n_clusters` groups, each gathered around a center.

    Parameters
    ----------
    n_clusters : int
        K, the number of clusters.
    metric : "euclidean", "manhattan", "cosine", "hamming", or a function of two items
        The distance. Its center is, in turn, the mean, median, mean direction, mode or medoid.
    init : "k-means++", "random", "uniform", "farthest", array of shape (K, n_features) or function
        Where the centers start. A function is called as `init(X, n_clusters, random_state)`.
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
    verbose : int
        If not 0, print the inertia at each iteration.
    algorithm, copy_x
        Accepted as in scikit-learn. Neither changes the result, and X is never written to.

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

    n_clusters: int = 8
    _: KW_ONLY
    metric: MetricLike = "euclidean"
    init: str | Data | Callable[[Array, int, "np.random.RandomState"], Data] = "k-means++"
    n_init: int | str = 1
    max_iter: int = 1000
    tol: float = 0.0
    refine: bool = False
    random_state: Seed = None
    verbose: int = 0
    algorithm: str = "lloyd"
    copy_x: bool = True

    def fit(self, X: Data, y: object = None, sample_weight: Data | None = None) -> Self:
        """Cluster X, of shape (n_samples, n_features). `y` is ignored."""
        with Progress("k-means") as report:
            job = Job(self, X, sample_weight, report)
            starts = place_starts(job, self.init, self.n_init)
            best = min(outcomes(job, starts, self.verbose), key=lambda run: run.inertia)
            if self.refine:
                for better in refine(job, best):
                    best = better
        self.labels_ = job.all_labels(best.labels, best.centers)
        self.cluster_centers_ = job.decode(best.centers)
        self.inertia_, self.n_iter_, self.converged_ = best.inertia, best.n_iter, best.converged
        self._remember_columns(X, self.cluster_centers_.size // len(best.centers))
        self._warn_of_trouble(job.n_found(best.labels, best.inertia))
        return self

    def steps(
        self,
        X: Data,
        sample_weight: Data | None = None,
        *,
        assign: Assign | None = None,
        update: Update | None = None,
    ) -> Iterator[Step]:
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
            job = Job(self, X, sample_weight, report, copy=True)
            starts, best = place_starts(job, self.init, self.n_init), 0
            if len(starts) > 1:
                best = int(np.argmin([run.inertia for run in outcomes(job, starts)]))
        return replay(job, starts[best], assign, update, self.refine)

    def predict(self, X: Data) -> Array:
        """The number of the nearest center for each row of X."""
        return fitted.predict(self.metric, self._match_columns(X), self.cluster_centers_)

    def transform(self, X: Data) -> Array:
        """The distance from each row of X to each center, of shape (n_samples, n_clusters)."""
        table = fitted.distances(self.metric, self._match_columns(X), self.cluster_centers_)
        return self._as_output(table, X)

    def score(self, X: Data, y: object = None, sample_weight: Data | None = None) -> float:
        """Minus the inertia of X at the fitted centers, so that higher is better."""
        X = self._match_columns(X)
        return -fitted.inertia(self.metric, X, self.cluster_centers_, sample_weight)

    def fit_predict(self, X: Data, y: object = None, sample_weight: Data | None = None) -> Array:
        """Cluster X and return `labels_`."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Names for the columns that `transform` returns."""
        return np.array([f"kmeans{j}" for j in range(len(self.cluster_centers_))], dtype=object)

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
