"""One run of k-means, kept step by step so that it can be played in either direction."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...kmeans import KMeans
from ...lloyd import Step
from ...tracing import Endless, Tracer, own_line

OwnCode = Mapping[str, Callable[..., Any]]
SECONDS_FOR_OWN_CODE = 3
MAX_ITER_FOR_OWN_CODE = 50  # A faulty update may never settle.


@dataclass
class Recording:
    """The steps of a run, and what stopped it if the student's own code did."""

    model: KMeans | None = None  # None until there is a center to start from.
    steps: list[Step] = field(default_factory=list)
    failure: str = ""

    def has_converged_by(self, index: int) -> bool:
        """Return whether this step is the assignment that changed nothing."""
        return self.steps[index].phase == "assign" and self.steps[index].n_changed == 0

    def empty_centers(self, index: int) -> np.ndarray:
        """Return the numbers of the centers that have no points at this step."""
        step = self.steps[index]
        if step.labels is None:
            return np.empty(0, dtype=int)
        return np.flatnonzero(np.bincount(step.labels, minlength=len(step.centers)) == 0)


def record(model: KMeans, X: np.ndarray, own_code: OwnCode) -> Recording:
    """Run the model to its end, or as far as the student's functions get."""
    if own_code:
        model.set_params(max_iter=MAX_ITER_FOR_OWN_CODE)
    run = Recording(model)
    steps = model.steps(X, assign=own_code.get("assign"), update=own_code.get("update"))
    tracer = Tracer(seconds=SECONDS_FOR_OWN_CODE) if own_code else nullcontext()
    try:
        # NumPy's warning about the mean of no points would only repeat the error that follows.
        with np.errstate(all="ignore"), tracer:
            for step in steps:
                run.steps.append(step)
    except (Exception, Endless, SystemExit) as error:
        if not own_code:
            raise
        run.failure = f"Step {len(run.steps)} failed. {_explain(error)}"
    return run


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
