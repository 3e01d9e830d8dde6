"""Lesson 03: the shapes that defeat k-means, and a change of features that rescues one."""

import numpy as np
from matplotlib.axes import Axes

from ... import KMeans, adjusted_rand_score
from ...datasets import SHAPES, circles
from ...plots import ColorKeeper, clusters, draw_lines, draw_marks, match_colors, theme_of
from ..controls import choice, seed_slider, slider
from ..live import Live
from ..views import Scaled, count, number

MIDDLE = 0.5  # Of the circles, in both x and y.


def shapes() -> Live:
    """Return a widget that sets the true groups of a shape beside the clusters of k-means.

    Choosing a shape sets K to its number of groups.

    >>> widget = shapes()
    >>> widget.controls["shape"].value = "stretched"
    >>> widget.controls["k"].value
    3
    """
    shown, keep_colors = "", ColorKeeper()

    def draw(true_ax: Axes, found_ax: Axes, shape: str, k: int, seed: int) -> str:
        nonlocal shown, keep_colors
        data = SHAPES[shape]()
        assert data.y is not None
        n_groups = int(data.y.max()) + 1
        if shape != shown:
            shown, k = shape, n_groups
            controls["k"].value = k
            keep_colors = ColorKeeper(data.y)
        model = KMeans(k, random_state=seed).fit(data.X)
        clusters(data.X, data.y, ax=true_ax, title=f"The {n_groups} true groups")
        colors = keep_colors(model.labels_, k)
        Scaled(data.X, data.feature_names).draw(found_ax, model, colors, title=f"k-means, K = {k}")
        return (
            f"{data.description} With {count(k, 'cluster')}, inertia is {number(model.inertia_)} "
            f"and agreement with the true groups is "
            f"{adjusted_rand_score(data.y, model.labels_):z.2f}."
        )

    names = ["circles", "moons", "stretched", "unequal", "overlapping", "smiley", "blobs"]
    controls = {"shape": choice("Shape", names), "k": slider("K", 1, 8, 2), "seed": seed_slider()}
    return Live(draw, controls, panels=2)


def polar() -> Live:
    """Return a widget that clusters the circles by radius and angle, measured from a movable pole.

    >>> polar().caption
    'Measured from (0.5, 0.5), the disc and the ring are separated. Agreement is 1.00.'
    """
    data = circles()
    groups = np.asarray(data.y)

    def draw(polar_ax: Axes, plane_ax: Axes, pole: float) -> str:
        x, y = (data.X - (pole, MIDDLE)).T
        features = np.column_stack([np.hypot(x, y), np.arctan2(y, x)])
        model = KMeans(2, n_init=10, random_state=0).fit(features)
        colors = match_colors(model.labels_, groups)
        given = Scaled(features, ["radius", "angle (radians)"])
        corners = [(0, -np.pi), (11.5, np.pi)]
        given.draw(polar_ax, model, colors, include=corners, title="What k-means is given")
        title = "The same clusters, back in x and y"
        clusters(data.X, model.labels_, ax=plane_ax, colors=colors, title=title)
        theme = theme_of(plane_ax)
        edge = (plane_ax.get_xlim()[0], MIDDLE)
        draw_lines(plane_ax, edge, (pole, MIDDLE), linestyle="--", color=theme.ink)
        draw_marks(plane_ax, [(pole, MIDDLE)], marker="*", ms=20, color=theme.ink, mec=theme.paper)
        strayed = colors[model.labels_] != groups
        outcome = f"Measured from ({pole:g}, {MIDDLE}), the disc and the ring are separated"
        if strayed[groups == 0].any():
            outcome = "The angle jumps from π to -π at the dashed line, which splits the disc"
        elif strayed.any():
            outcome = "The near side of the ring has such a small radius that it joins the disc"
        agreement = adjusted_rand_score(groups, model.labels_)
        return f"{outcome}. Agreement is {agreement:z.2f}."

    return Live(draw, {"pole": slider("Pole, x", -5, 5, MIDDLE, step=0.5)}, panels=2)
