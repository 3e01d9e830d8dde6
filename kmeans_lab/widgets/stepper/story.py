"""What happened in a step, in words. Each claim is read from the run, and none is assumed."""

import numpy as np

from ...lloyd import Step
from ...metrics import get_metric
from ..views import count, number
from .own_code import Misstep
from .scene import Scene, center_name, empty_centers, has_converged
from .setup import BY_HAND

UNIT_VECTORS = (
    "Euclidean code is right here too: the points and centers are scaled to length 1 for it, and "
    "then the nearest center is also the one at the smallest angle."
)


def tell(scene: Scene, index: int) -> str:
    """Return what happened in this step."""
    step, is_last = scene.steps[index], index == len(scene.steps) - 1
    if step.phase == "start":
        placed = f"{count(len(step.centers), 'center')} placed; no point has a cluster yet."
        return f"{placed} {_verdict(scene) or _hint(scene)}"
    fault, before = scene.fault(index), scene.steps[index - 1]
    event = _misstep(scene, before, step, fault) if fault else _event(scene, step)
    sentences = [f"{event}; {_inertia(before, step)}.", _empty_clusters(scene, step)]
    if fault and fault.suits:
        metric = get_metric(scene.setup.metric).name
        sentences.append(f"That step is right for {fault.suits}, but the metric is {metric}.")
    if has_converged(step):
        sentences.append("No point changed cluster, so k-means stops." if fault else "")
    elif is_last and scene.failure:
        sentences.append("The run ends here, because your code failed in the next step.")
    elif is_last:
        sentences.append("The run is cut off here, with points still changing.")
    if is_last and not fault:
        sentences.append(_verdict(scene))
    return " ".join(filter(None, sentences))


def _hint(scene: Scene) -> str:
    setup = scene.setup
    if len(scene.steps) == 1:
        return "There is no next step, because your code failed in it."
    if setup.init == BY_HAND and setup.placed is not None and len(setup.placed) >= setup.k:
        return "They are placed by hand, so Seed does not move them. Press Next."
    return "Press Next, or drag a center." if scene.X.shape[1] == 2 else ""


def _verdict(scene: Scene) -> str:
    if scene.first_fault:
        return f"Your code first differs from the right step at step {scene.first_fault}."
    if not scene.own_code or scene.failure:
        return ""
    verdict = "Your code takes the right step every time in this run."
    return f"{verdict} {UNIT_VECTORS}" if get_metric(scene.setup.metric).directional else verdict


def _event(scene: Scene, step: Step) -> str:
    if step.phase == "update":
        each = "Each unboxed center" if empty_centers(step) else "Each center"
        return f"{each} is now at the {center_name(scene.setup.metric)} of its points"
    if step.iteration == 1:
        return "Each point joined its nearest center"
    if has_converged(step):
        updates = count(step.iteration - 1, "update")
        return f"No point changed cluster, so k-means stops, after {updates}"
    return f"{count(step.n_changed, 'point')} changed cluster"


def _misstep(scene: Scene, before: Step, step: Step, fault: Misstep) -> str:
    if step.phase == "assign":
        points = f"{len(fault.wrong):,} of {count(len(scene.X), 'point')}"
        return f"Your assign gave {points}, ringed in red, a center that is not the nearest"
    idle = "moved no center, and " if np.array_equal(before.centers, step.centers) else ""
    targets = count(len(fault.wrong), center_name(scene.setup.metric))
    return f"Your update {idle}missed the {targets} ringed in red"


def _inertia(earlier: Step, step: Step) -> str:
    before, after = earlier.inertia or 0, step.inertia or 0
    if earlier.phase == "start" or has_converged(step):
        return f"inertia is {number(after)}"
    if abs(after - before) <= 1e-9 * before:
        return f"inertia stayed at {number(after)}"
    change = f"from {number(before)} to {number(after)}"
    if number(before) == number(after):
        change = f"by {number(abs(after - before))}"
    return f"inertia {'rose' if after > before else 'fell'} {change}"


def _empty_clusters(scene: Scene, step: Step) -> str:
    n_empty = len(empty_centers(step))
    if n_empty == 0:
        return ""
    which = "The boxed center" if n_empty == 1 else "Each boxed center"
    if len(step.relocated) == n_empty and "update" not in scene.own_code:
        return f"{which} had no points, so it jumped to a point far from every other center."
    return f"{which} has no points: its cluster is empty."
