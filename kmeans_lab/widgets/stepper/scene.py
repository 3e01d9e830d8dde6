"""The picture of one step."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ...metrics import get_metric
from ...plots.clustering import center_places, draw_clustering, has_rays
from ...plots.marks import frame
from ...plots.plane import Plane
from ...plots.regions import draw_regions
from ...plots.steps import (
    box_centers,
    draw_earlier_rays,
    draw_inertia,
    draw_pseudocode,
    draw_trails,
    outline_points,
)
from ..views import Scaled
from .board import Board
from .run import Run


@dataclass(frozen=True)
class Scene:
    """A run with all that it takes to draw any of its steps."""

    board: Board
    data: Scaled
    metric: Any
    run: Run

    @property
    def center(self) -> str:
        """What this metric's center is called, such as "median"."""
        return get_metric(self.metric).best_center.__name__.replace("_", " ")

    def draw_plane(self, ax: Axes, index: int, across: int, up: int) -> np.ndarray:
        """Draw the points and centers at this step, and return where the centers are."""
        X, steps, colors = self.data.X, self.run.steps[: index + 1], self.board.colors
        plane = self.data.plane(across, up)
        self._frame(ax, plane, equal=self.data.comparable(across, up))
        self.board.points.mention_sample(ax)
        if not steps:
            draw_clustering(ax, X, None, X[:0], plane, self.metric, colors)
            return np.empty((0, 2))

        step = steps[-1]
        if X.shape[1] == 2:
            draw_regions(ax, step.centers, self.metric, colors, X)
        draw_clustering(ax, X, step.labels, step.centers, plane, self.metric, colors)
        stops = np.concatenate([one.centers for one in steps if one.phase != "assign"])
        trails = center_places(ax, X, stops, plane, self.metric).reshape(-1, len(step.centers), 2)
        (draw_earlier_rays if has_rays(X, self.metric) else draw_trails)(ax, trails, colors)
        box_centers(ax, trails[-1, self.run.empty_centers(index)])
        if step.phase == "assign" and index > 1:
            changed = step.labels != steps[-2].labels
            outline_points(ax, plane(X[changed]), step.labels[changed], colors, among=len(X))
        return trails[-1]

    def draw_pseudocode(self, ax: Axes, index: int) -> None:
        """Light the line that this step ran."""
        running = "start"
        if self.run.steps:
            running = "stop" if self.run.has_converged_by(index) else self.run.steps[index].phase
        draw_pseudocode(ax, running, self.center)

    def draw_inertia(self, ax: Axes, index: int) -> None:
        """Draw the inertia as far as this step."""
        steps = self.run.steps[1 : index + 1]
        phases, inertias = [step.phase for step in steps], [step.inertia for step in steps]
        first = self.run.steps[1].inertia if len(self.run.steps) > 1 else 0
        draw_inertia(ax, phases, inertias, len(self.run.steps) - 1, first)

    def _frame(self, ax: Axes, plane: Plane, equal: bool) -> None:
        """Frame the data as it first was, so that the view holds still while it is edited."""
        origin = np.zeros((int(has_rays(self.data.X, self.metric)), 2))
        frame(ax, plane(self.data.scale(self.board.original)), origin, equal=equal)
        wanted = [plane(self.data.X)] if self.board.points.X is not self.board.original else []
        if self.run.steps and self.metric != "cosine":
            wanted.append(plane(self.run.steps[0].centers))
        low, high = np.array([ax.get_xlim(), ax.get_ylim()]).T
        slack = (high - low) / 100
        if any(((places < low - slack) | (places > high + slack)).any() for places in wanted):
            frame(ax, plane(self.data.X), origin, *wanted, equal=equal)
