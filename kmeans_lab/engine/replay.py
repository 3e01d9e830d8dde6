"""A run as people watch it: each step in their terms, and driven by their own code if they like."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import tee
from typing import Any

import numpy as np

from .. import lloyd as plain
from ..encoding import Array
from ..encoding.checks import returned
from ..lloyd import Assign, Step, Update
from .job import Job
from .refine import refine
from .runs import finish, run, watch


class LazyStep(Step):
    """A step whose inertia is measured on first use, as that can take as long as an iteration."""

    @property
    def inertia(self) -> Any:
        return self[-1]() if callable(self[-1]) else self[-1]

    def __iter__(self) -> Iterator[Any]:
        return iter((*self[:-1], self.inertia))

    def __repr__(self) -> str:
        return repr(Step(*self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Step, (*self,)


def replay(
    job: Job, start: Array, assign: Assign | None, update: Update | None, swaps: bool
) -> Iterator[Step]:
    """The steps from `start`, with read-only arrays and a label for every row of the data."""
    if assign is not None or update is not None:
        steps = run_own_code(job, start, assign, update)
    else:
        steps = with_swaps(job, run(job, start)) if swaps else run(job, start)
    before = shown = Step("start", 0, read_only(job.decode(start)))
    for step in steps:
        if step.labels is not None:
            labels, n_changed = shown.labels, 0
            relocated: tuple[int, ...] = ()
            if step.phase == "update":
                empty = np.flatnonzero(np.bincount(step.labels, minlength=job.n_clusters) == 0)
                moves = job.metric.cost(step.centers[empty], before.centers[empty])
                relocated = tuple(empty[moves > 0].tolist())
            else:
                labels = read_only(job.all_labels(step.labels, step.centers))
                n_changed = int((labels != (-1 if shown.labels is None else shown.labels)).sum())
            centers = read_only(job.decode(step.centers))
            inertia: Any = cache(partial(job.inertia, step.labels, step.centers))
            shown = LazyStep(*step[:2], centers, labels, n_changed, relocated, inertia)
        yield shown
        before = step


def run_own_code(
    job: Job, start: Array, assign: Assign | None, update: Update | None
) -> Iterator[Step]:
    """The loop with a student's functions, which get copies, and ours for any that is None."""
    points = job.decode(job.X)

    def own_assign(X: Array, centers: Array) -> Array:
        if assign is None:
            return job.search.nearest(centers).astype(np.intp)
        labels = returned(assign(points.copy(), job.decode(centers)), "assign")
        if labels.shape != (len(X),):
            raise ValueError(
                f"assign returned shape {labels.shape}, but should return one cluster number for "
                f"each of the {len(X)} points."
            )
        is_valid = np.isin(labels, range(len(centers))) & (labels.dtype.kind in "iuf")
        if not is_valid.all():
            raise ValueError(
                f"assign should return whole numbers from 0 to {len(centers) - 1}, but it "
                f"returned values such as {labels[~is_valid][:3]}."
            )
        return labels.astype(np.intp)

    def own_update(X: Array, labels: Array, centers: Array) -> Array:
        if update is None:
            return plain.update(X, labels, centers, job.metric, job.weights)
        new = update(points.copy(), labels.copy(), job.decode(centers))
        return job.as_centers(points, new, "update", labels)

    return watch(job, plain.lloyd(job.X, start, own_assign, own_update, job.max_iter))


def with_swaps(job: Job, steps: Iterator[Step]) -> Iterator[Step]:
    """The steps of a run, followed by one step for each refinement."""
    steps, same_steps = tee(steps)
    yield from steps
    for better in refine(job, finish(job, same_steps)):
        yield Step("swap", better.n_iter, better.centers, better.labels)


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array
