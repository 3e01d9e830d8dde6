"""What happened in a step, in a sentence."""

from ..views import count, number
from .run import Run


def tell(run: Run, index: int, center: str) -> str:
    """Return what happened in this step. `center` is the metric's kind of center."""
    step = run.steps[index]
    if step.phase == "start":
        return f"{count(len(step.centers), 'center')} placed; no point has a cluster yet."
    if step.phase == "update":
        event = f"Each center moved to the {center} of its points; {_inertia(run, index)}."
    elif index == 1:
        event = f"Each point joined its nearest center; inertia is {number(step.inertia)}."
    elif run.has_converged_by(index):
        event = (
            f"No point changed cluster, so k-means stops, after "
            f"{count(step.iteration - 1, 'update')}; inertia is {number(step.inertia)}."
        )
    else:
        event = f"{count(step.n_changed, 'point')} changed cluster; {_inertia(run, index)}."
    cut_off = index == len(run.steps) - 1 and not run.has_converged_by(index) and not run.failure
    ending = "The run is cut off here, with points still changing." if cut_off else ""
    return " ".join(filter(None, [event, _empty_clusters(run, index), ending]))


def _inertia(run: Run, index: int) -> str:
    before, after = run.steps[index - 1].inertia, run.steps[index].inertia
    if abs(after - before) <= 1e-9 * before:
        return f"inertia stayed at {number(after)}"
    change = f"from {number(before)} to {number(after)}"
    if number(before) == number(after):
        change = f"by {number(abs(after - before))}"
    if after > before:
        return f"inertia rose {change}, which a correct step never lets it do"
    return f"inertia fell {change}"


def _empty_clusters(run: Run, index: int) -> str:
    step, n_empty = run.steps[index], len(run.empty_centers(index))
    if n_empty == 0:
        return ""
    which = "The boxed center" if n_empty == 1 else "Each boxed center"
    if step.phase == "assign":
        return f"{which} has no points: its cluster is empty."
    if step.relocated:
        return f"{which} had no points, so it jumped to a point far from every other center."
    return f"{which} had no points to move to."
