"""Several clusterings of the same points, side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..kmeans import KMeans
from ..lloyd import Step
from .clustering import clusters
from .colors import ColorKeeper, are_names, group_numbers
from .figures import figure
from .marks import add_legend
from .style import DPI


def compare(
    X: ArrayLike,
    results: Mapping[str, Any],
    *,
    alt: str = "Clusterings of the same points, side by side",
    columns: int | None = None,
    height: int = 330,
    names: Sequence[str] | None = None,
    **options: Any,
) -> Figure:
    """Draw one panel for each result, with colors that agree from each panel to the next.

    Parameters
    ----------
    X : array of shape (n, d)
    results : mapping of titles to results
        A result is a fitted `KMeans`, a `Step`, an array of labels, or None for gray points.
        Labels that are names, such as species, get a legend, and decide every panel's colors.
    alt, columns, height
        As for `figure`.
    names, **options
        As for `clusters`.

    Examples
    --------
    >>> X = [[0, 0], [0, 1], [5, 5], [6, 5]]
    >>> results = {"Species": ["ant", "ant", "bee", "bee"], "k-means": KMeans(2).fit(X)}
    >>> [ax.get_title() for ax in compare(X, results, alt="k-means finds the species").axes]
    ['Species', 'k-means']
    """
    fig, axes = figure(len(results), alt=alt, columns=columns, height=height)
    _pack(fig, height, columns or len(axes))
    unpacked = [_unpack(result) for result in results.values()]
    in_view = np.vstack([X, *(centers for _, centers, _ in unpacked if centers is not None)])
    options = {"names": names, "include": in_view, **options}
    labelings = [labels for labels, _, _ in unpacked if labels is not None]
    keep_colors = ColorKeeper(next(filter(are_names, labelings), None))
    for ax, title, (labels, centers, metric) in zip(axes, results, unpacked, strict=True):
        look = {"metric": metric, "title": title, **options}
        if labels is not None:
            n_clusters = 0 if centers is None else len(centers)
            look.setdefault("colors", keep_colors(group_numbers(labels), n_clusters))
        if centers is None:
            look["regions"] = False
        clusters(X, labels, centers, ax=ax, **look)
        if labels is not None and are_names(labels):
            _name_classes(ax, labels)
    return fig


def four_panels(X: ArrayLike, random_state: int | None = 0) -> Figure:
    """Return four separate runs, with K = 2, 2, 3 and 4.

    >>> from kmeans_lab import datasets
    >>> [ax.get_title() for ax in four_panels(datasets.circles().X).axes]
    ['K = 2', 'K = 2, another run', 'K = 3', 'K = 4']
    """
    rng = np.random.default_rng(random_state)
    runs = {  # Only the first two panels are about luck.
        title: KMeans(k, n_init=1 if k == 2 else 10, random_state=rng).fit(X)
        for title, k in {"K = 2": 2, "K = 2, another run": 2, "K = 3": 3, "K = 4": 4}.items()
    }
    alt = "Four runs of k-means on the same points, with K = 2, 2, 3 and 4; crosses mark centers"
    return compare(X, runs, alt=alt, height=270)


def _pack(fig: Figure, row_height: int, columns: int) -> None:
    """Fix the panels' places now, so that `clusters` can choose limits that fill them.

    Each has room for its own numbers, because a narrow page shows the panels one under another.
    """
    width, height = fig.get_size_inches() * DPI
    fig.set_layout_engine(None)
    margins = {"left": 62 / width, "right": 1 - 8 / width, "bottom": 48 / height}
    gaps = {"wspace": 70 / max(width / columns - 70, 1), "hspace": 78 / max(row_height - 78, 1)}
    fig.subplots_adjust(**margins, top=1 - 30 / height, **gaps)


def _unpack(result: Any) -> tuple[np.ndarray | None, np.ndarray | None, Any]:
    """Return a result's labels, centers and metric."""
    if isinstance(result, KMeans):
        return result.labels_, result.cluster_centers_, result.metric
    if isinstance(result, Step):
        return result.labels, result.centers, "euclidean"
    return None if result is None else np.asarray(result), None, "euclidean"


def _name_classes(ax: Axes, labels: np.ndarray) -> None:
    """Add a legend for the points, which `draw_points` labeled with their class numbers."""
    marks, numbers = ax.get_legend_handles_labels()
    names = [str(labels[group_numbers(labels) == int(number)][0]) for number in numbers]
    add_legend(ax, marks, names)
