"""Place the first centers of each run."""

from typing import Any

import numpy as np

from ..encoding import Array, Rng, as_count, unit_rows
from ..metrics import Metric
from ..seeding import SEEDINGS, farthest, kmeans_plus_plus, random_points, uniform
from .blocks import blocks
from .columns import extremes
from .job import Job
from .search import ProductSearch
from .stacks import Luck, Stack, numbers_needed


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
        metric, groups = ByRow(job, len(each) * n_clusters), blocks(len(each), 2 * len(X))
        starts = X[np.vstack([choose_rows(seeding, metric, len(each[g])) for g in groups])]
    else:
        points = job.decode(X)
        results = [seeding(points.copy(), n_clusters, rng) for _ in each]
        return np.array([job.as_centers(points, result, "init") for result in results])
    return unit_rows(starts) if job.metric.directional else starts


def choose_rows(seeding: Any, metric: "ByRow", n_starts: int) -> Array:
    """The rows of X that each start begins from, all found in one call of the seeding."""
    job = metric.job
    rng: Rng | Luck = job.rng
    if n_starts > 1:
        rng = Luck(job.rng.random((n_starts, numbers_needed(seeding, job.n_clusters))))
    return seeding(np.arange(len(job.X)), job.n_clusters, rng, metric, job.weights).T


class ByRow(Metric):
    """The `costs` of a job's metric, for a seeding that is given row numbers as its points."""

    def __init__(self, job: Job, n_centers: int) -> None:
        self.job, self.factors = job, None
        if isinstance(job.search, ProductSearch) and len(job.X) < 100 * n_centers:
            # Many centers will be placed, so get every point ready to be one.
            self.factors = job.search.factors(job.X)

    def costs(self, X: Array, rows: Array) -> Any:
        self.job.report("placing centers")
        search, rows = self.job.search, rows.T  # If there are several starts, they now come first.
        centers = search.X.take(rows, axis=0)
        if isinstance(search, ProductSearch):
            factors = (
                search.factors(centers) if self.factors is None else self.factors.take(rows, 0)
            )
            table = search.costs(centers, factors)
        else:
            table = search.metric.costs(search.X, centers.reshape(rows.size, -1))
        return Stack(table.reshape(*rows.shape, -1)) if rows.ndim > 1 else table
