"""Ways to place the first centers."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from .arrays import Array
from .problem import Problem

if TYPE_CHECKING:
    from numpy.random import Generator


def uniform(problem: Problem, n_clusters: int, rng: "Generator") -> Array:
    """Random locations inside the data's bounding box, as in the lecture."""
    if not problem.metric.continuous:
        raise ValueError(
            "init='uniform' places centers between the points, which this metric does not allow. "
            "Use init='random' or 'k-means++'."
        )
    low, high = problem.X.min(axis=0), problem.X.max(axis=0)
    locations = rng.uniform(low, high, size=(n_clusters, len(low)))
    return problem.metric.encode(locations, None).X


def random_points(problem: Problem, n_clusters: int, rng: "Generator") -> Array:
    """Distinct data points, chosen at random."""
    return one_by_one(problem, n_clusters, rng, lambda costs: draw(problem, costs > 0, 1, rng))


def farthest(problem: Problem, n_clusters: int, rng: "Generator") -> Array:
    """A random point, and then each time the point that is farthest from every center so far."""
    return one_by_one(problem, n_clusters, rng, lambda costs: np.array([costs.argmax()]))


def kmeans_plus_plus(problem: Problem, n_clusters: int, rng: "Generator") -> Array:
    """Random points, with chances in proportion to their cost at the centers so far.

    This is the greedy form: it draws a few candidates for each center and keeps the best.
    """
    n_candidates = 2 + int(np.log(n_clusters))
    return one_by_one(
        problem, n_clusters, rng, lambda costs: draw(problem, costs, n_candidates, rng)
    )


def one_by_one(
    problem: Problem, n_clusters: int, rng: "Generator", propose: Callable[[Array], Array]
) -> Array:
    """Start at a random point, and keep adding the proposed row that lowers the cost most."""
    X = problem.X
    chosen = [draw(problem, np.ones(len(X)), 1, rng)[0]]
    costs = problem.search.costs(X[chosen])[0]
    while len(chosen) < n_clusters:
        problem.report(f"placing center {len(chosen) + 1} of {n_clusters}")
        candidates = propose(costs)
        costs_if_added = problem.search.costs(X[candidates])
        np.minimum(costs_if_added, costs, out=costs_if_added)
        best = problem.weigh(costs_if_added).sum(axis=1).argmin()
        chosen.append(candidates[best])
        costs = costs_if_added[best]
    return X[chosen]


def draw(problem: Problem, chances: Array, size: int, rng: "Generator") -> Array:
    """Random row numbers, in proportion to `chances` times the rows' weights."""
    running_total = problem.weigh(chances).cumsum(dtype=float)
    return running_total.searchsorted((1 - rng.random(size)) * running_total[-1])


SEEDINGS = {
    "k-means++": kmeans_plus_plus,
    "random": random_points,
    "uniform": uniform,
    "farthest": farthest,
}
