"""Check a KMeans's settings against its data, and place the first centers of each run."""

from numbers import Real
from typing import Any

import numpy as np

from ..encoding import Array, as_count, as_generator, as_weights, unit_rows
from ..medoids import MAX_ITEMS
from ..metrics import Metric
from ..seeding import SEEDINGS, farthest, kmeans_plus_plus, random_points, uniform
from .own_code import as_centers
from .problem import Problem
from .progress import Progress
from .shortcuts import tuned


def prepare(
    model: Any, X: Any, sample_weight: Any, report: Progress, copy: bool = False
) -> tuple[Problem, Array, Any]:
    """The job, its starts, and the random numbers that are left for `refine`."""
    metric = tuned(model.metric, report)
    n_clusters = as_count(model.n_clusters, "n_clusters")
    max_iter = as_count(model.max_iter, "max_iter")
    if not isinstance(model.tol, Real) or not float(model.tol) >= 0:
        raise ValueError(f"tol must be a number, 0 or more, but it is {model.tol!r}.")
    if model.tol and not metric.continuous:
        raise ValueError("This metric's centers jump from point to point, so use tol=0.")
    if model.algorithm not in ("lloyd", "elkan", "auto", "full"):
        raise ValueError(f"algorithm must be 'lloyd' or 'elkan', but it is {model.algorithm!r}.")
    is_seeded = isinstance(model.init, str) or callable(model.init)
    if model.n_init == "auto":
        n_init = 10 if is_seeded and model.init != "k-means++" else 1
    else:
        n_init = as_count(model.n_init, "n_init")

    data = metric.encode(X, None if is_seeded else model.init)
    if callable(model.metric) and len(data.X) > MAX_ITEMS:
        raise ValueError(
            f"X has {len(data.X):,} items, and the limit with a function as the metric is "
            f"{MAX_ITEMS:,}. Fit on a sample, then use predict for the rest."
        )
    weights = as_weights(sample_weight, len(data.X))
    n_points = len(data.X) if weights is None else np.count_nonzero(weights)
    if n_clusters > n_points:
        raise ValueError(
            f"n_clusters={n_clusters} is more than the {n_points} row(s) of X"
            f"{'' if weights is None else ' with a positive weight'}. Ask for fewer clusters."
        )
    if copy:
        data, weights = data._replace(X=data.X.copy()), None if weights is None else weights.copy()
    problem = Problem(
        metric, data, weights, n_clusters * n_init, max_iter, float(model.tol), report
    )

    if not is_seeded:
        if data.centers is None or len(data.centers) != n_clusters:
            raise ValueError(f"init needs one row for each of the {n_clusters} clusters.")
        return problem, data.centers[None].copy(), model.refine and as_generator(model.random_state)
    rng = as_generator(model.random_state)
    return problem, seed(problem, model.init, n_clusters, n_init, rng), rng


def seed(problem: Problem, init: Any, n_clusters: int, n_starts: int, rng: Any) -> Array:
    """The first centers, of shape (n_starts, n_clusters, n_features)."""
    seeding: Any
    if callable(init):  # Written for scikit-learn, it expects the older kind of generator.
        seeding, rng = init, np.random.RandomState(rng.bit_generator)
    elif (seeding := SEEDINGS.get(init)) is None:
        names = ", ".join(map(repr, SEEDINGS))
        raise ValueError(f"Unknown init {init!r}. Use {names}, or an array of centers.")
    if seeding is uniform and not problem.metric.continuous:
        raise ValueError(
            "init='uniform' places centers between the points, which this metric does not allow. "
            "Use init='random' or 'k-means++'."
        )
    if seeding is uniform:
        starts = [uniform(problem.X, n_clusters, rng) for _ in range(n_starts)]
    elif seeding in (kmeans_plus_plus, random_points, farthest):
        metric = Estimated(problem)
        starts = [
            seeding(problem.X, n_clusters, rng, metric, problem.weights) for _ in range(n_starts)
        ]
    else:
        points = problem.decode(problem.X)
        results = [seeding(points.copy(), n_clusters, rng) for _ in range(n_starts)]
        return np.array([as_centers(problem, points, r, "init", n_clusters) for r in results])
    return unit_rows(np.array(starts)) if problem.metric.directional else np.array(starts)


class Estimated(Metric):
    """A problem's metric, whose table of costs comes from the quickest search."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def costs(self, X: Array, centers: Array) -> Array:
        self.problem.report("placing centers")
        return self.problem.estimates.costs(centers)
