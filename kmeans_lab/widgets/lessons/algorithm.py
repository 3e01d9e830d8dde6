"""Lesson 01: the problem that k-means solves, and why its update takes the mean."""

import numpy as np
from matplotlib.axes import Axes

from ... import KMeans
from ...datasets import SHAPES
from ...lloyd import assign
from ...plots import clusters, draw_centers, draw_lines, draw_points, theme_of
from ..controls import choice, slider
from ..handles import Handles
from ..live import Live
from ..views import number

POWERS = {"squared distances": 2, "plain distances": 1}
FARTHEST = 20


def place_centers() -> Live:
    """Return a widget for lowering the inertia by hand, by dragging three centers.

    >>> place_centers().caption
    'Your inertia is 4,277. Try to get near the lowest known, 592.'
    """
    centers = np.array([(-2.0, 0.0), (0.0, 2.0), (0.5, -1.5)])
    shapes = {name: SHAPES[name]().X for name in ["blobs", "overlapping", "unequal"]}
    best = {name: KMeans(3, n_init=50, random_state=0).fit(X) for name, X in shapes.items()}

    def draw(ax: Axes, shape: str) -> str:
        X, lowest = shapes[shape], best[shape].inertia_
        centers[:] = centers.clip(X.min(axis=0), X.max(axis=0))  # None may get out of reach.
        labels = assign(X, centers)
        inertia = ((X - centers[labels]) ** 2).sum()
        draw_lines(ax, X, centers[labels], lw=0.4, color=theme_of(ax).muted, zorder=1)
        clusters(X, labels, centers, ax=ax, include=X, title=f"Inertia {number(inertia)}")
        handles.show(ax, centers)
        verdict = "That is within 5% of" if inertia <= 1.05 * lowest else "Try to get near"
        return f"Your inertia is {number(inertia)}. {verdict} the lowest known, {number(lowest)}."

    handles = Handles(move=centers.__setitem__)
    return Live(draw, {"shape": choice("Data", list(shapes))}, handles=handles)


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
        dots = np.column_stack([points, np.arange(1, 6)])  # Each has a row of its own.
        draw_lines(line_ax, dots, dots * (0, 1) + (center, 0), color=theme.muted)
        draw_lines(line_ax, (center, 0), (center, 5), linestyle=":", color=theme.ink)
        draw_points(line_ax, dots, np.zeros(len(dots), int))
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
