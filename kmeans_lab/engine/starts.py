"""Place the first centers of each run."""

from typing import Any

import numpy as np

from ..encoding import Array, Rng, as_count, unit_rows
from ..metrics import Metric
from ..seeding import SEEDINGS, farthest, kmeans_plus_plus, random_points, uniform
from .blocks import blocks
from .columns import extremes
from .job import Job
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
