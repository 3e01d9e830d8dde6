"""Lesson 04: what a metric does to the regions, and to the pull of outliers."""

import numpy as np
from matplotlib.axes import Axes

from ... import KMeans, adjusted_rand_score
from ...datasets import uniform
from ...metrics import METRICS
from ...plots import clusters, draw_lines, draw_marks, match_colors, theme_of
from ..controls import slider
from ..handles import Handles
from ..live import Live

FARTHEST_OUTLIER = 30
MOST_OUTLIERS = 12
CENTERS = {"euclidean": "mean", "manhattan": "median"}


def metric_regions() -> Live:
    """Return a widget that shows the regions of the same centers under three metrics.

    The centers can be dragged in the first panel.

    >>> widget = metric_regions()
    >>> [ax.get_title() for ax in widget.axes]
    ['Euclidean', 'Manhattan', 'Cosine']
    """
    X = uniform(200).X - 5
    centers = np.array([(1.0, 1.5), (4.0, -0.5), (-2.5, -3.0), (-3.5, 3.0), (1.5, -4.0)])

    def move(index: int, place: np.ndarray) -> None:
        centers[index] = place.clip(-5, 5) if place.any() else (0.01, 0)  # Cosine needs an angle.

    def draw(*axes: Axes, k: int) -> str:
        labels = {}
        for ax, metric in zip(axes, ["euclidean", "manhattan", "cosine"], strict=True):
            labels[metric] = METRICS[metric].distances(X, centers[:k]).argmin(axis=1)
            clusters(X, labels[metric], centers[:k], ax=ax, metric=metric, regions=True, include=X)
            ax.set_title(metric.capitalize())
            theme = theme_of(ax)
            draw_lines(ax, -99 * np.eye(2), 99 * np.eye(2), linestyle=":", lw=1, color=theme.ink)
            draw_marks(ax, [(0, 0)], marker="o", ms=9, color=theme.ink, mec=theme.paper, zorder=3)
        handles.show(axes[0], centers[:k])
        differ = {metric: (labels[metric] != labels["euclidean"]).sum() for metric in labels}
        return (
            f"Compared with Euclidean distance, Manhattan changes the label of "
            f"{differ['manhattan']} of the {len(X)} points, and cosine distance "
            f"changes {differ['cosine']}."
        )

    handles = Handles(move=move)
    controls = {"k": slider("K", 2, len(centers), 3)}
    return Live(draw, controls, panels=3, height=350, handles=handles)


def outliers() -> Live:
    """Return a widget that moves a few points away from two groups, under two metrics.

    >>> widget = outliers()
    >>> widget.controls["distance"].value = 18
    >>> widget.caption.split(". ")[1]
    'Euclidean keeps the groups apart: its mean is at x = 5.0'
    """
    rng = np.random.default_rng(0)
    groups = np.arange(40) % 2
    crowd = rng.normal(np.array([(0, 7), (0, -7)])[groups], 1)
    strays = rng.normal((0, 7), 1, size=(MOST_OUTLIERS, 2))
    edge = [(FARTHEST_OUTLIER + 2, 0)]

    def draw(*axes: Axes, distance: int, n_outliers: int) -> str:
        X = np.vstack([crowd, strays[:n_outliers] + np.array([distance, 0])])
        caption = f"{n_outliers} outliers are moved {distance} to the right of the upper group."
        for ax, (metric, center) in zip(axes, CENTERS.items(), strict=True):
            model = KMeans(2, metric=metric, n_init=10, random_state=0).fit(X)
            centers, found = model.cluster_centers_, model.labels_[: len(crowd)]
            colors, title = match_colors(found, groups, 2), f"{metric.capitalize()}, with {center}s"
            clusters(X, model.labels_, centers, ax=ax, colors=colors, include=edge, title=title)
            # A line from the middle of the upper group shows how far its center was pulled.
            draw_lines(ax, (0, 7), centers[found[0]], lw=3, color=theme_of(ax).ink, zorder=3)
            ax.axvline(0, linestyle=":", color=theme_of(ax).muted, zorder=0)
            apart = adjusted_rand_score(groups, found) > 0.5
            moved = f"keeps the groups apart: its {center} is at x = {centers[found[0], 0]:z.1f}"
            verdict = moved if apart else "merges the groups"
            caption += f" {metric.capitalize()} {verdict}."
        return caption

    controls = {
        "distance": slider("Distance", 0, FARTHEST_OUTLIER, 20, step=2),
        "n_outliers": slider("Outliers", 2, MOST_OUTLIERS, 8, step=2),
    }
    return Live(draw, controls, panels=2, height=360)
