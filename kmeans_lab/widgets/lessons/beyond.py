"""Lesson 10: soft k-means and DBSCAN. The notebook supplies each method, and these draw it."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from ... import adjusted_rand_score
from ...datasets import SHAPES, overlapping
from ...plots import clusters, draw_marks, draw_points, match_colors, theme_of
from ..controls import choice, notches, slider
from ..live import Live
from ..views import count

STIFFNESSES = (0.1, 0.3, 0.5, 1, 2, 5, 20, 1000)
SURE = 0.9


def softness(
    soft_kmeans: Callable[[np.ndarray, np.ndarray, float], tuple[np.ndarray, np.ndarray]],
) -> Live:
    """Return a widget that runs soft k-means on three overlapping groups, from soft to hard.

    `soft_kmeans(X, centers, stiffness)` returns the weights, of shape (n, K), and the centers.

    >>> softness(lambda X, centers, stiffness: (np.full((len(X), 3), 1 / 3), centers)).caption
    'At stiffness 1, 300 of the 300 points are in doubt: no cluster has 90% of their weight.'
    """
    X = overlapping().X

    def draw(points_ax: Axes, weights_ax: Axes, stiffness: float) -> str:
        weights, centers = soft_kmeans(X.copy(), X[::100].copy(), stiffness)
        labels = np.where(weights.max(axis=1) >= SURE, weights.argmax(axis=1), -1)
        clusters(X, labels, centers, ax=points_ax, title="Hollow points are in doubt")
        draw_points(weights_ax, np.column_stack([X[:, 0], weights[:, 0]]), labels)
        weights_ax.set(xlim=(-4.5, 4.5), ylim=(-0.05, 1.05), xlabel="x", ylabel="weight")
        weights_ax.set_title("Weight in the right-hand cluster")
        merged = " The three centers have merged." if np.ptp(centers, axis=0).max() < 0.01 else ""
        return (
            f"At stiffness {stiffness:g}, {(labels < 0).sum()} of the {len(X)} points are in "
            f"doubt: no cluster has {SURE:.0%} of their weight.{merged}"
        )

    return Live(draw, {"stiffness": notches("Stiffness", STIFFNESSES, 1)}, panels=2, height=340)


def neighborhoods(dbscan: Callable[[np.ndarray, float], np.ndarray]) -> Live:
    """Return a widget that runs DBSCAN on the shapes that defeat k-means, at any radius.

    `dbscan(X, radius)` returns a label for each point, with -1 for noise.

    >>> neighborhoods(lambda X, radius: np.full(len(X), -1)).caption.split(". ")[0]
    'DBSCAN finds 0 clusters and calls 300 points noise'
    """

    def draw(true_ax: Axes, found_ax: Axes, shape: str, radius: float) -> str:
        data = SHAPES[shape]()
        assert data.y is not None
        labels = np.asarray(dbscan(data.X.copy(), radius))
        clusters(data.X, data.y, ax=true_ax, title="The true groups")
        colors = match_colors(labels, data.y)
        clusters(data.X, labels, ax=found_ax, colors=colors, title=f"DBSCAN, radius {radius:g}")
        angles = np.linspace(0, 2 * np.pi, 60)
        circle = data.X[0] + radius * np.column_stack([np.cos(angles), np.sin(angles)])
        draw_marks(found_ax, circle, linestyle="-", color=theme_of(found_ax).ink)
        return (
            f"DBSCAN finds {count(labels.max() + 1, 'cluster')} and calls "
            f"{count((labels < 0).sum(), 'point')} noise. Counting the noise as one more group, "
            f"agreement is {adjusted_rand_score(data.y, labels):z.2f}."
        )

    controls = {
        "shape": choice("Shape", ["moons", "circles", "stretched", "unequal", "overlapping"]),
        "radius": slider("Radius", 0.2, 2, 0.4, step=0.2),
    }
    return Live(draw, controls, panels=2, height=340)
