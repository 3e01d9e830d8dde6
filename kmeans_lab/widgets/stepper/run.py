"""One run of k-means, kept step by step so that it can be played in either direction."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...kmeans import KMeans
from ...lloyd import Step
from ...tracing import Endless, Tracer, own_line

OwnCode = Mapping[str, Callable[..., Any]]
SECONDS_FOR_OWN_CODE = 3
MAX_ITER_FOR_OWN_CODE = 50  # A faulty update may never settle.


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


def has_converged(step: Step) -> bool:
    """Return whether this step is the assignment that changed nothing."""
    return step.phase == "assign" and step.n_changed == 0


def empty_centers(step: Step) -> list[int]:
    """Return the numbers of the centers that have no points at this step."""
    return [j for j in range(len(step.centers)) if step.labels is not None and j not in step.labels]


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
