"""Place the first centers of each run."""

from typing import Any

import numpy as np

from ..encoding import Array, as_count, unit_rows
from ..metrics import Metric
from ..seeding import SEEDINGS, farthest, kmeans_plus_plus, random_points, uniform
from .columns import extremes
from .job import Job
from .search import ProductSearch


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
        starts = np.array([uniform(corners, n_clusters, rng) for _ in each])
    elif seeding in (kmeans_plus_plus, random_points, farthest):
        metric, rows = ByRow(job, len(each) * n_clusters), np.arange(len(X))
        starts = X[[seeding(rows, n_clusters, rng, metric, job.weights) for _ in each], :]
    else:
        points = job.decode(X)
        results = [seeding(points.copy(), n_clusters, rng) for _ in each]
        return np.array([job.as_centers(points, result, "init") for result in results])
    return unit_rows(starts) if job.metric.directional else starts


class ByRow(Metric):
    """The `costs` of a job's metric, for a seeding that is given row numbers as its points."""

    def __init__(self, job: Job, n_centers: int) -> None:
        self.job, self.factors = job, None
        if isinstance(job.search, ProductSearch) and len(job.X) < 100 * n_centers:
            # Many centers will be placed, so get every point ready to be one.
            self.factors = job.search.factors(job.X)

    def costs(self, X: Array, rows: Array) -> Array:
        self.job.report("placing centers")
        search, centers = self.job.search, self.job.X.take(rows, axis=0)
        if not isinstance(search, ProductSearch):
            return search.metric.costs(search.X, centers)
        factors = search.factors(centers) if self.factors is None else self.factors.take(rows, 0)
        return search.costs(centers, factors)
