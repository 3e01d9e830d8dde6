"""Escape a local optimum by moving centers from where they are least needed to where they are most.

The loop can leave two centers in one group of points and one center between two others, because
no small move helps. So, following Bernd Fritzke's "breathing k-means": add a few centers to the
costliest clusters, let them settle, and take away as many of those that would be missed least.
Keep the result if it is better; otherwise try again with fewer.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..encoding import Array
from ..seeding import draw
from .problem import Outcome, Problem

if TYPE_CHECKING:
    from numpy.random import Generator

MOST_AT_ONCE = 5
TRIAL_ITERATIONS = 4  # Enough to see whether a swap helps.
LEAST_GAIN = 1e-4  # A swap must lower the inertia by this fraction.


def refine(problem: Problem, best: Outcome, rng: "Generator") -> Iterator[Outcome]:
    """Yield better and better clusterings, for as long as swaps find any."""
    n_clusters = len(best.centers)
    n_swaps = min(MOST_AT_ONCE, len(problem.X) - n_clusters) if n_clusters > 1 else 0
    while n_swaps and best.inertia > 0:
        crowded = np.concatenate([best.centers, most_needed(problem, best, n_swaps, rng)])
        *_, settled = problem.run(crowded, TRIAL_ITERATIONS)
        centers = without_least_needed(problem, settled.centers, len(crowded) - n_clusters)
        trial = problem.finish(problem.run(centers, TRIAL_ITERATIONS))
        if trial.inertia < best.inertia * (1 - LEAST_GAIN):
            better = problem.finish(problem.run(trial.centers))
            best = better._replace(n_iter=best.n_iter + trial.n_iter + better.n_iter)
            yield best
        else:
            n_swaps -= 1


def most_needed(problem: Problem, best: Outcome, n_new: int, rng: "Generator") -> Array:
    """A badly served point from each of the costliest clusters."""
    costs = problem.metric.own_costs(problem.X, best.labels, best.centers)
    costliest = np.bincount(best.labels, problem.weigh(costs)).argsort()[::-1][:n_new]
    rows = [draw(costs * (best.labels == j), problem.weights, rng)[0] for j in costliest]
    return problem.X[rows]


def without_least_needed(problem: Problem, centers: Array, n_remove: int) -> Array:
    """The centers, less those whose points lose least by going to their second choice."""
    labels = problem.search.nearest(centers)
    losses = [other - own for _, own, other in problem.estimates.own_and_other(centers, labels)]
    missed = np.bincount(labels, problem.weigh(np.concatenate(losses)), minlength=len(centers))
    keep = np.ones(len(centers), bool)
    for _ in range(n_remove):
        j = np.flatnonzero(keep)[missed[keep].argmin()]
        keep[j] = False
        # Two centers in one group both look spare, but once one has gone the other is not.
        neighbor = problem.metric.costs(centers[keep], centers[j : j + 1]).argmin()
        missed[np.flatnonzero(keep)[neighbor]] = np.inf
    # New centers take the numbers of the removed ones, so that the other clusters keep theirs.
    n_clusters = len(centers) - n_remove
    kept = centers[:n_clusters].copy()
    kept[~keep[:n_clusters]] = centers[n_clusters:][keep[n_clusters:]]
    return kept
