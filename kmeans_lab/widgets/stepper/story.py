"""What happened in a step, in words. Each claim is read from the run, and none is assumed."""

import numpy as np

from ...metrics import get_metric
from ..views import count, number
from .review import Misstep
from .run import Recording
from .scene import Scene, center_name
from .setup import BY_HAND

UNIT_VECTORS = (
    "Euclidean code is right here too: the points and centers are scaled to length 1 for it, and "
    "then the nearest center is also the one at the smallest angle."
)


def tell(scene: Scene, index: int) -> str:
    """Return what happened in this step."""
    run, step = scene.run, scene.run.steps[index]
    if step.phase == "start":
        placed = f"{count(len(step.centers), 'center')} placed; no point has a cluster yet."
        return f"{placed} {_verdict(scene) or _hint(scene)}"
    fault, is_last = scene.fault(index), index == len(run.steps) - 1
    if fault:
        event = (_wrong_assign if step.phase == "assign" else _wrong_update)(scene, index, fault)
    elif step.phase == "update":
        event = _update(scene, index)
    elif index == 1:
        event = "Each point joined its nearest center"
    elif run.has_converged_by(index):
        updates = count(step.iteration - 1, "update")
        event = f"No point changed cluster, so k-means stops, after {updates}"
    else:
        event = f"{count(step.n_changed, 'point')} changed cluster"
    sentences = [f"{event}; {_inertia(run, index)}.", _empty_clusters(scene, index)]
    if fault and fault.suits:
        metric = get_metric(scene.setup.metric).name
        sentences.append(f"That step is right for {fault.suits}, but the metric is {metric}.")
    if run.has_converged_by(index):
        sentences.append("No point changed cluster, so k-means stops." if fault else "")
    elif is_last and run.failure:
        sentences.append("The run ends here, because your code failed in the next step.")
    elif is_last:
        sentences.append("The run is cut off here, with points still changing.")
    if is_last and not fault:
        sentences.append(_verdict(scene))
    return " ".join(filter(None, sentences))


def _hint(scene: Scene) -> str:
    setup = scene.setup
    if len(scene.run.steps) == 1:
        return "There is no next step, because your code failed in it."
    if setup.init == BY_HAND and setup.placed is not None and len(setup.placed) >= setup.k:
        return "They are placed by hand, so Seed does not move them. Press Next."
    return "Press Next, or drag a center." if scene.X.shape[1] == 2 else ""


def _verdict(scene: Scene) -> str:
    if scene.first_fault:
        return f"Your code first differs from the right step at step {scene.first_fault}."
    if not scene.own_code or scene.run.failure:
        return ""
    verdict = "Your code takes the right step every time in this run."
    return f"{verdict} {UNIT_VECTORS}" if get_metric(scene.setup.metric).directional else verdict


def _moved(run: Recording, index: int) -> np.ndarray:
    """Return, for each center, whether this update moved it by more than rounding would."""
    before, after = run.steps[index - 1].centers, run.steps[index].centers
    return np.count_nonzero(abs(after - before) > 1e-13 * abs(before), axis=1) > 0


def _update(scene: Scene, index: int) -> str:
    center = center_name(scene.setup.metric)
    moved = np.delete(_moved(scene.run, index), scene.run.empty_centers(index))
    if not moved.any():
        return f"Each center with points was already at their {center}"
    if moved.sum() == scene.setup.k:
        return f"Each center moved to the {center} of its points"
    n_still = int((~moved).sum())
    were = "was" if n_still == 1 else "were"
    still = f", and {n_still} {were} already there" if n_still else ""
    whose = "its" if moved.sum() == 1 else "their"
    return f"{count(int(moved.sum()), 'center')} moved to the {center} of {whose} points{still}"


def _wrong_assign(scene: Scene, index: int, fault: Misstep) -> str:
    return (
        f"Your assign gave {len(fault.wrong):,} of {count(len(scene.X), 'point')}, ringed in red, "
        "a center that is not the nearest"
    )


def _wrong_update(scene: Scene, index: int, fault: Misstep) -> str:
    n_moved, center = int(_moved(scene.run, index).sum()), center_name(scene.setup.metric)
    did = f"moved {count(n_moved, 'center')}" if n_moved else "moved no center"
    if len(fault.wrong) == 1:
        return f"Your update {did}, and 1 is not at the {center} of its points, the red ring"
    return (
        f"Your update {did}, and {len(fault.wrong)} are not at the {center} of their points, "
        "the red rings"
    )


def _inertia(run: Recording, index: int) -> str:
    before, after = run.steps[index - 1].inertia or 0, run.steps[index].inertia or 0
    if index == 1 or run.has_converged_by(index):
        return f"inertia is {number(after)}"
    if abs(after - before) <= 1e-9 * before:
        return f"inertia stayed at {number(after)}"
    change = f"from {number(before)} to {number(after)}"
    if number(before) == number(after):
        change = f"by {number(abs(after - before))}"
    return f"inertia {'rose' if after > before else 'fell'} {change}"


def _empty_clusters(scene: Scene, index: int) -> str:
    step, n_empty = scene.run.steps[index], len(scene.run.empty_centers(index))
    if n_empty == 0:
        return ""
    which = "The boxed center" if n_empty == 1 else "Each boxed center"
    if step.phase == "assign":
        return f"{which} has no points: its cluster is empty."
    if len(step.relocated) == n_empty and "update" not in scene.own_code:
        return f"{which} had no points, so it jumped to a point far from every other center."
    moved = f"{len(step.relocated)} moved" if n_empty > 1 else "it moved"
    return f"{which} had no points, and {moved if step.relocated else 'stayed where it was'}."
