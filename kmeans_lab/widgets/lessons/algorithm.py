"""Lesson 01: why the update step takes the mean."""

import numpy as np
from matplotlib.axes import Axes

from ...plots.marks import draw_centers, draw_marks, draw_points
from ...plots.style import theme_of
from ..controls import choice, slider
from ..live import Live

POWERS = {"squared distances": 2, "plain distances": 1}
FARTHEST = 20


def best_center(cost: str = "squared distances") -> Live:
    """Return a widget for finding by hand the center that costs five points on a line the least.

    `cost` is what to add up at first: "squared distances" or "plain distances".

    >>> widget = best_center()
    >>> widget.controls["center"].value = 5
    >>> widget.caption
    'With the center at 5, the squared distances add up to 130. No center does better.'
    """
    if cost not in POWERS:
        raise ValueError(f"cost must be {' or '.join(map(repr, POWERS))}, but it is {cost!r}.")
    places = np.linspace(0, FARTHEST, 10 * FARTHEST + 1)

    def draw(line_ax: Axes, cost_ax: Axes, center: float, last: int, cost: str) -> str:
        theme, points = theme_of(line_ax), np.array([1, 2, 3, 4, last])
        rows = np.arange(1, len(points) + 1)
        for point, row in zip(points, rows, strict=True):
            reach = np.array([(point, row), (center, row)])
            draw_marks(line_ax, reach, linestyle="-", color=theme.muted)
        draw_marks(line_ax, np.array([(center, 0), (center, 5)]), linestyle=":", color=theme.ink)
        draw_points(line_ax, np.column_stack([points, rows]), np.zeros(len(points), int))
        draw_centers(line_ax, np.array([(center, 0)]))
        line_ax.set(xlim=(-1, FARTHEST + 1), ylim=(-0.6, 5.6), yticks=[], xlabel="position")
        line_ax.set_title(f"Points at 1, 2, 3, 4 and {last}")

        totals = (abs(points - places[:, np.newaxis]) ** POWERS[cost]).sum(axis=1)
        total = (abs(points - center) ** POWERS[cost]).sum()
        cost_ax.plot(places, totals, color=theme.color(0), lw=2)
        draw_centers(cost_ax, np.array([(center, total)]))
        cost_ax.set(xlim=(-1, FARTHEST + 1), ylim=(0, 1.05 * totals.max()))
        cost_ax.set(xlabel="position of the center", ylabel=f"sum of {cost}")
        cost_ax.set_title(f"Cost {total:g}")

        verdict = "No" if np.isclose(total, totals.min()) else "Another"
        return (
            f"With the center at {center:g}, the {cost} add up to {total:g}. "
            f"{verdict} center does better."
        )

    controls = {
        "center": slider("Center", 0, FARTHEST, 10, step=0.5),
        "last": slider("Last point", 5, FARTHEST, 15, step=5),  # The mean is then a whole number.
        "cost": choice("Add up", list(POWERS), cost),
    }
    return Live(draw, controls, panels=2, height=300)
