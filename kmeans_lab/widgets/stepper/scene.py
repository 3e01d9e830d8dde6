"""A run, with all that it takes to draw any of its steps."""

import numpy as np
from matplotlib.axes import Axes

from ...lloyd import Step
from ...metrics import MetricLike, get_metric
from ...plots import ColorKeeper, match_colors
from ...plots import steps as overlay
from ...plots.clustering import center_places, draw_clustering, has_rays
from ...plots.marks import frame
from ...plots.plane import Plane
from ...plots.regions import draw_regions
from .own_code import Misstep, OwnCode, record, review
from .setup import Setup


class Scene:
    """The run that a setup asks for."""

    def __init__(self, setup: Setup, own_code: OwnCode, keep_colors: ColorKeeper) -> None:
        self.setup, self.own_code = setup, own_code
        self.X = setup.data.suited_to(setup.metric).X
        self.model = setup.model() if setup.k else None
        self.steps, self.failure = record(self.model, self.X, own_code) if self.model else ([], "")
        self.first_fault = next(filter(self.fault, range(len(self.steps))), None)
        # The final clusters agree in color with the last run's, but a placed center keeps its own.
        taken = setup.colors[: setup.k]
        self.colors = match_colors(range(len(taken)), taken, setup.k)
        labels = self.steps[-1].labels if self.steps else None
        if labels is not None and setup.placed is None:
            self.colors = keep_colors(labels, setup.k)
        elif labels is not None:
            keep_colors.remember(self.colors[labels])

    def fault(self, index: int) -> Misstep | None:
        """Return what the student's function got wrong in this step, if it took the step."""
        step = self.steps[index]
        return review(self.X, step, self.setup.metric) if step.phase in self.own_code else None

    def draw(self, index: int, moment: float, view: tuple[int, int], *axes: Axes) -> np.ndarray:
        """Draw a step, and return where its centers are in the picture.

        `moment` is `index`, except during a glide: at 1.5 the centers are halfway from their
        places in step 1 to those in step 2.
        """
        plot, code, curve = axes
        plane = self.setup.data.plane(*view)
        running = self.steps[index].phase if self.steps else "start"
        running = "stop" if self.steps and has_converged(self.steps[index]) else running
        overlay.draw_pseudocode(code, running, center_name(self.setup.metric))
        so_far = self.steps[1 : index + 1]
        phases, inertias = [step.phase for step in so_far], [step.inertia or 0 for step in so_far]
        first = (self.steps[1].inertia or 0) if len(self.steps) > 1 else 0
        overlay.draw_inertia(curve, phases, inertias, len(self.steps) - 1, first)

        self._frame(plot, plane, equal=self.setup.data.comparable(*view))
        self.setup.board.points.mention_sample(plot)
        if not self.steps:
            draw_clustering(plot, self.X, None, self.X[:0], plane, self.setup.metric, self.colors)
            return np.empty((0, 2))
        return self._draw_step(plot, plane, index, moment)

    def _draw_step(self, ax: Axes, plane: Plane, index: int, moment: float) -> np.ndarray:
        X, metric, colors, steps = self.X, self.setup.metric, self.colors, self.steps
        step, passed, share = steps[index], int(moment), moment % 1
        stops = [one.centers for one in steps[: passed + 1] if one.phase != "assign"]
        if share:
            stops.append((1 - share) * stops[-1] + share * steps[passed + 1].centers)
        if X.shape[1] == 2:
            # Nothing can be measured from between two categories, or in no direction.
            traits, at_origin = get_metric(metric), not stops[-1].any(axis=1).all()
            must_jump = traits.categorical or (traits.directional and at_origin)
            draw_regions(ax, step.centers if must_jump else stops[-1], metric, colors, X)
        draw_clustering(ax, X, step.labels, stops[-1], plane, metric, colors)
        trails = center_places(ax, X, np.concatenate(stops), plane, metric)
        trails = trails.reshape(len(stops), -1, 2)
        draw_trails = overlay.draw_earlier_rays if has_rays(X, metric) else overlay.draw_trails
        draw_trails(ax, trails, colors)
        overlay.box_centers(ax, trails[-1, empty_centers(step)])

        fault = self.fault(index)
        if fault and step.phase == "assign":
            overlay.ring_points(ax, plane(X[fault.wrong]), among=len(X))
        elif fault:
            right = center_places(ax, X, fault.right, plane, metric)
            overlay.point_out_centers(ax, trails[-1, fault.wrong], right)
        elif step.phase == "assign" and index > 1:
            labels = np.asarray(step.labels)
            changed = labels != steps[index - 1].labels
            overlay.outline_points(ax, plane(X[changed]), labels[changed], colors, among=len(X))
        return trails[-1]

    def _frame(self, ax: Axes, plane: Plane, equal: bool) -> None:
        """Frame the data as it first was, so that the view holds still while it is edited."""
        board, metric = self.setup.board, self.setup.metric
        origin = np.zeros((int(has_rays(self.X, metric)), 2))
        frame(ax, plane(self.setup.data.scale(board.original.X)), origin, equal=equal)
        wanted = [plane(self.X)] if board.is_edited else []
        if self.steps and not get_metric(metric).directional:
            wanted.append(plane(self.steps[0].centers))
        low, high = np.array([ax.get_xlim(), ax.get_ylim()]).T
        slack = (high - low) / 100
        if any(((places < low - slack) | (places > high + slack)).any() for places in wanted):
            frame(ax, plane(self.X), origin, *wanted, equal=equal)


def has_converged(step: Step) -> bool:
    """Return whether this step is the assignment that changed nothing."""
    return step.phase == "assign" and step.n_changed == 0


def empty_centers(step: Step) -> list[int]:
    """Return the numbers of the centers that have no points at this step."""
    return [j for j in range(len(step.centers)) if step.labels is not None and j not in step.labels]


def center_name(metric: MetricLike) -> str:
    """Return what a metric's center is called, such as "median"."""
    return get_metric(metric).best_center.__name__.replace("_", " ")
