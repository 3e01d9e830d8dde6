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
from .colors import ColorKeeper
from .figures import figure
from .style import DPI, FONT_SIZE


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
        Labels that are names, such as species, get a legend.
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
    keep_colors = ColorKeeper()
    for ax, title, (labels, centers, metric) in zip(axes, results, unpacked, strict=True):
        classes, colors = np.empty(0), None
        if labels is not None:
            if labels.dtype.kind not in "iu":
                classes, labels = np.unique(labels.astype(str), return_inverse=True)
            colors = keep_colors(labels, 0 if centers is None else len(centers))
        look = {"colors": colors, "metric": metric, "title": title, **options}
        if centers is None:
            look["regions"] = False
        clusters(X, labels, centers, ax=ax, **look)
        if len(classes):
            _name_classes(ax, classes)
        ax.label_outer()
    return fig


def _pack(fig: Figure, row_height: int, columns: int) -> None:
    """Fix the panels' places now, so that `clusters` can choose limits that fill them."""
    width, height = fig.get_size_inches() * DPI
    fig.set_layout_engine(None)
    margins = {"left": 64 / width, "right": 1 - 8 / width, "bottom": 48 / height}
    gaps = {"wspace": 16 * columns / width, "hspace": 44 / row_height}
    fig.subplots_adjust(**margins, top=1 - 30 / height, **gaps)


def _unpack(result: Any) -> tuple[np.ndarray | None, np.ndarray | None, Any]:
    """Return a result's labels, centers and metric."""
    if isinstance(result, KMeans):
        return result.labels_, result.cluster_centers_, result.metric
    if isinstance(result, Step):
        return result.labels, result.centers, "euclidean"
    return None if result is None else np.asarray(result), None, "euclidean"


def _name_classes(ax: Axes, classes: np.ndarray) -> None:
    """Add a legend for the points, which `draw_points` labeled with their class numbers."""
    marks, numbers = ax.get_legend_handles_labels()
    names = [classes[int(number)] for number in numbers]
    legend = ax.legend(
        marks, names, fontsize=FONT_SIZE - 1, markerscale=1.4, handletextpad=0.1, labelspacing=0.2
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
