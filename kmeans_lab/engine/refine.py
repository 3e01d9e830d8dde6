"""Escape a local optimum by moving centers from where they are least needed to where they are most.

The loop can leave two centers in one group of points and one center between two others, because
no small move helps. So, following Bernd Fritzke's "breathing k-means": add a few centers to the
costliest clusters, let them settle, and take away as many of those that would be missed least.
Keep the result if it is better; otherwise try again with fewer.
"""

from collections.abc import Iterator

import numpy as np

from ..encoding import Array
from ..seeding import draw, weighted
from .job import Job
from .runs import Outcome, finish, run

MOST_AT_ONCE = 5
TRIAL_ITERATIONS = 4  # Enough to see whether a swap helps.
LEAST_GAIN = 1e-4  # A swap must lower the inertia by this fraction.


def refine(job: Job, best: Outcome) -> Iterator[Outcome]:
    """Yield better and better clusterings, for as long as swaps find any."""
    n_swaps = min(MOST_AT_ONCE, len(job.X) - job.n_clusters) if job.n_clusters > 1 else 0
    while n_swaps and best.inertia > 0:
        crowded = np.concatenate([best.centers, most_needed(job, best, n_swaps)])
        *_, last = run(job, crowded, TRIAL_ITERATIONS)
        centers = without_least_needed(job, last.centers)
        trial = finish(job, run(job, centers, TRIAL_ITERATIONS))
        if trial.inertia < best.inertia * (1 - LEAST_GAIN):
            better = finish(job, run(job, trial.centers))
            best = better._replace(n_iter=best.n_iter + trial.n_iter + better.n_iter)
            yield best
        else:
            n_swaps -= 1


def most_needed(job: Job, best: Outcome, n_new: int) -> Array:
    """A badly served point from each of the costliest clusters."""
    costs = job.metric.own_costs(job.X, best.labels, best.centers)
    costliest = np.bincount(best.labels, weighted(costs, job.weights)).argsort()[::-1][:n_new]
    rows = [draw(costs * (best.labels == j), job.weights, job.rng)[0] for j in costliest]
    return job.X[rows]


def without_least_needed(job: Job, centers: Array) -> Array:
    """The centers, less those whose points lose least by going to their second choice."""
    labels = job.search.nearest(centers)
    losses = [other - own for _, own, other in job.search.own_and_other(centers, labels)]
    missed = np.bincount(labels, weighted(np.concatenate(losses), job.weights), len(centers))
    keep = np.ones(len(centers), bool)
    for _ in range(len(centers) - job.n_clusters):
        j = np.flatnonzero(keep)[missed[keep].argmin()]
        keep[j] = False
        # Two centers in one group both look spare, but once one has gone the other is not.
        neighbor = job.metric.costs(centers[keep], centers[j : j + 1]).argmin()
        missed[np.flatnonzero(keep)[neighbor]] = np.inf
    # New centers take the numbers of the removed ones, so that the other clusters keep theirs.
    kept = centers[: job.n_clusters].copy()
    kept[~keep[: job.n_clusters]] = centers[job.n_clusters :][keep[job.n_clusters :]]
    return kept
