"""Lesson 06: the few points that an assignment has to measure again."""

import numpy as np
from matplotlib.axes import Axes

from ... import KMeans
from ...datasets import uniform
from ...nearest import recheck_history
from ...plots import theme_of
from ...plots.marks import draw_centers, draw_marks, frame
from ...plots.regions import draw_regions
from ..controls import slider
from ..live import Live


def rechecks() -> Live:
    """Return a widget that steps through a run and marks the points whose margin is used up.

    >>> widget = rechecks()
    >>> widget.controls["iteration"].value = 1
    >>> widget.caption
    'Iteration 1: 5,000 of 5,000 points had to be measured, and 5,000 got a new cluster.'
    """
    X = uniform(5000).X
    start, *later = KMeans(6, init="uniform", random_state=0).steps(X)
    steps = [step for step in later if step.phase == "assign"]
    history = recheck_history(X, start.centers)
    percents = [100 * len(rows) / len(X) for rows in history]

    def draw(points_ax: Axes, curve_ax: Axes, iteration: int) -> str:
        theme, step, rows = theme_of(points_ax), steps[iteration - 1], history[iteration - 1]
        frame(points_ax, X)
        draw_regions(points_ax, step.centers)
        skipped = np.delete(X, rows, axis=0)
        draw_marks(points_ax, skipped, marker="o", ms=1.5, mew=0, color=theme.muted)
        draw_marks(points_ax, X[rows], marker="o", ms=3.5, mew=0, color=theme.ink)
        draw_centers(points_ax, step.centers)
        points_ax.set(xlabel="x", ylabel="y", title="Bold points have to be measured")

        curve_ax.plot(range(1, len(steps) + 1), percents, lw=2, color=theme.color(0))
        curve_ax.plot(iteration, percents[iteration - 1], "o", ms=10, color=theme.ink)
        curve_ax.set(xlim=(0, len(steps) + 1), ylim=(0, 105))
        curve_ax.set(xlabel="iteration", ylabel="points to measure (%)")
        return (
            f"Iteration {iteration}: {len(rows):,} of {len(X):,} points had to be measured, "
            f"and {step.n_changed:,} got a new cluster."
        )

    controls = {"iteration": slider("Iteration", 1, len(steps), len(steps) // 2)}
    return Live(draw, controls, panels=2, height=440)
