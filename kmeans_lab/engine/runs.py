"""Take a job through the loop, with the quick `assign` and `update`, from one start or several."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..encoding import Array
from ..lloyd import Assign, Step, Update, lloyd
from ..nearest import Margins
from .blocks import blocks
from .job import Job
from .updates import ChangedClusters, RunningSums


class Outcome(NamedTuple):
    """How a run ended."""

    centers: Array
    labels: Array
    inertia: float
    n_iter: int
    converged: bool


def outcomes(job: Job, starts: Array, verbose: int = 0) -> Iterator[Outcome]:
    """How the run from each start ends, in order."""
    if len(starts) > 1 and job.by_sums and not (verbose or needs_margins(job, job.n_clusters)):
        for group in blocks(len(starts), len(job.X) * job.n_clusters // 8 + 1):
            yield from run_together(job, starts[group])
    else:
        yield from (finish(job, run(job, start, verbose=verbose)) for start in starts)


def run(job: Job, centers: Array, max_iter: int | None = None, verbose: int = 0) -> Iterator[Step]:
    """The steps of the loop from these centers."""
    assign: Assign = job.search
    if needs_margins(job, len(centers)):
        # The first moves are long, and use margins up. A product is cheap enough to wait.
        assign = Margins(job.search, wait=3 if job.metric.per_square else 1)
    update: Update
    if job.by_sums:
        update = RunningSums(job.metric, job.X, job.weights, centers)
    else:
        update = ChangedClusters(job.metric, job.X, job.weights)
    return watch(job, lloyd(job.X, centers, assign, update, max_iter or job.max_iter), verbose)


def needs_margins(job: Job, n_clusters: int) -> bool:
    """Bookkeeping takes time too: more than it saves, if one small product does it all."""
    n_samples, n_features = job.X.shape
    work = n_samples * (n_clusters + 4) * (1 + n_features / 16)
    worth_it = work > (250_000 if job.metric.per_square else 10_000)
    return worth_it and n_clusters > 1 and job.metric.length is not None


def watch(job: Job, steps: Iterable[Any], verbose: int = 0) -> Iterator[Step]:
    """Pass steps on, report progress, and stop early once the centers move less than tol."""
    centers = None
    for step in steps:
        yield step
        if step.phase == "assign":
            job.report(f"iteration {step.iteration}")
            if verbose:
                inertia = job.inertia(step.labels, step.centers)
                print(f"Iteration {step.iteration}, inertia {inertia}.")
            if job.tolerance and centers is not None and settled(job, centers, step.centers):
                return
            centers = step.centers


def settled(job: Job, before: Array, after: Array) -> Array | bool:
    """Whether an update moved the centers by no more than the tolerance."""
    if job.tolerance:
        return np.square(after - before).sum(axis=(-2, -1)) <= job.tolerance
    if before.dtype == object:
        return not job.metric.cost(before, after).any()
    return np.array_equal(before, after)


def finish(job: Job, steps: Iterable[Any]) -> Outcome:
    """Take a run to its end. Its last two assignments tell how it ended."""
    before, *_, last = deque(steps, maxlen=3)
    has_settled = bool(settled(job, before.centers, last.centers))
    n_iter = min(last.iteration - has_settled, job.max_iter)
    converged = has_settled or np.array_equal(before.labels, last.labels)
    inertia = job.inertia(last.labels, last.centers)
    return Outcome(last.centers, last.labels, inertia, n_iter, converged)


def run_together(job: Job, starts: Array) -> list[Outcome]:
    """Take several starts through the loop at once, along a leading axis, and drop each as it ends.

    On a small X, an iteration's time goes into calling NumPy, so ten cost little more than one.
    """
    sums = RunningSums(job.metric, job.X, job.weights, starts)
    going, ends = np.arange(len(starts)), {}
    before: Any = None  # The last assignment, of only the starts that are still going.

    def update(X: Array, labels: Array, centers: Array) -> Array:
        return sums(X, before.labels, before.centers)

    for step in lloyd(job.X, starts, job.search, update, job.max_iter):
        if step.phase != "assign":
            continue
        job.report(f"iteration {step.iteration}")
        if before is not None:
            has_ended = (step.labels == before.labels).all(axis=1)
            has_ended |= step.iteration > job.max_iter
            if job.tolerance:
                has_ended |= settled(job, before.centers, step.centers)
            if len(ended := has_ended.nonzero()[0]):
                for i in ended:
                    ends[going[i]] = finish(job, [part_of(before, i), part_of(step, i)])
                if len(ends) == len(starts):
                    break
                going, step = going[~has_ended], part_of(step, ~has_ended)
                sums.keep(~has_ended)
        before = step
    return [ends[i] for i in range(len(starts))]


def part_of(step: Any, starts: Array | int) -> Step:
    """A step of several starts, cut down to one or some of them."""
    return Step(step.phase, step.iteration, step.centers[starts], step.labels[starts])
