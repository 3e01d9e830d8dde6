"""Run a student's own `assign` and `update`, and compare each of their steps with the right one.

A step is right if it costs no more than the library's, so any way to break a tie will do.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ... import KMeans
from ...lloyd import Step, update
from ...metrics import METRICS, get_metric
from ...tracing import Endless, Tracer, own_line

OwnCode = Mapping[str, Callable[..., Any]]
SECONDS_FOR_OWN_CODE = 3
MAX_ITER_FOR_OWN_CODE = 50  # A faulty update may never settle.
SLACK = 1 + 1e-6  # For rounding, even in float32.


def record(model: KMeans, X: np.ndarray, own_code: OwnCode) -> tuple[list[Step], str]:
    """Return the steps of a run, and what stopped it if the student's own code did."""
    if not own_code:
        return list(model.steps(X)), ""
    model.set_params(max_iter=MAX_ITER_FOR_OWN_CODE)
    steps, run = [], model.steps(X, assign=own_code.get("assign"), update=own_code.get("update"))
    try:
        # NumPy's warning about the mean of no points would only repeat the error that follows.
        with np.errstate(all="ignore"), Tracer(seconds=SECONDS_FOR_OWN_CODE):
            for step in run:
                steps.append(step)
    except (Exception, Endless, SystemExit) as error:
        return steps, f"Step {len(steps)} failed. {_explain(error)}"
    return steps, ""


def _explain(error: BaseException) -> str:
    """Return the error with the line of the student's code that it came from."""
    what = f"{type(error).__name__}: {error}"
    if isinstance(error, Endless):
        what = (
            f"Your code was still running after {SECONDS_FOR_OWN_CODE} seconds. Look for a loop "
            "that never ends, or try fewer points."
        )
    at = own_line(error)
    if at is None:  # A ValueError is the library refusing what the function returned.
        return str(error) if isinstance(error, ValueError) else what
    source = f" ({at.line})" if at.line else ""
    return f"In {at.name}, line {at.lineno}{source}: {what}"


@dataclass(frozen=True)
class Misstep:
    """What a step got wrong."""

    wrong: np.ndarray  # The numbers of the points, or of the centers, that differ.
    right: np.ndarray  # The labels or the places that those should have.
    suits: str = ""  # A metric under which the whole step is right, if there is one.


def review(X: np.ndarray, step: Step, metric: Any) -> Misstep | None:
    """Return what is wrong with an assignment or an update, if anything is.

    >>> X = np.array([[0.0], [0.0], [9.0]])
    >>> review(X, Step("update", 1, np.array([[3.0]]), np.zeros(3, int)), "manhattan")
    Misstep(wrong=array([0]), right=array([[0.]]), suits='euclidean')
    """
    compare = _wrong_labels if step.phase == "assign" else _wrong_centers
    wrong, right = compare(X, step, metric)
    if not len(wrong):
        return None
    others = [name for name, m in METRICS.items() if m.continuous and not m.directional]
    suits = next((name for name in others if not len(compare(X, step, name)[0])), "")
    return Misstep(wrong, right, suits)


def _wrong_labels(X: np.ndarray, step: Step, metric: Any) -> tuple[np.ndarray, np.ndarray]:
    distances = get_metric(metric).distances(X, step.centers)
    chosen = distances[np.arange(len(X)), step.labels]
    wrong = np.flatnonzero(chosen > SLACK * distances.min(axis=1) + 1e-12 * distances.max())
    return wrong, distances[wrong].argmin(axis=1)


def _wrong_centers(X: np.ndarray, step: Step, metric: Any) -> tuple[np.ndarray, np.ndarray]:
    """Compare each cluster's cost with the library's. A center with no points may go anywhere."""
    metric, labels = get_metric(metric), np.asarray(step.labels)
    X, centers, decode = metric.encode(X, step.centers)
    right = update(X, labels, centers, metric)
    theirs, ours = (np.bincount(labels, metric.cost(X, at[labels])) for at in (centers, right))
    wrong = np.flatnonzero(theirs > SLACK * ours + 1e-9 * ours.sum())
    return wrong, decode(right)[wrong]
