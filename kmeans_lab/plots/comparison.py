"""Clusterings side by side: several of the same points, or one method on several shapes."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..encoding import as_numbers
from ..kmeans import KMeans
from ..lloyd import Step
from ..metrics import get_metric
from ..scores import adjusted_rand_score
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
    **options: Any,
) -> Figure:
    """Draw one panel for each result, with colors that agree from each panel to the next.

    Parameters
    ----------
    X : array of shape (n, d)
    results : mapping of titles to results
        A result is a fitted model, a `Step`, an array of labels, or None for gray points.
        Labels that are names, such as species, get a legend, and decide every panel's colors.
    alt, columns, height
        As for `figure`.
    **options
        As for `clusters`.

    Examples
    --------
    >>> X = [[0, 0], [0, 1], [5, 5], [6, 5]]
    >>> results = {"Species": ["ant", "ant", "bee", "bee"], "k-means": KMeans(2).fit(X)}
    >>> [ax.get_title() for ax in compare(X, results, alt="k-means finds the species").axes]
    ['Species', 'k-means']
    """
    fig, axes = figure(len(results), alt=alt, columns=columns, height=height)
    _pack(fig, height, min(columns or len(axes), len(axes)))
    unpacked = [_unpack(result) for result in results.values()]
    places = [c for _, c, m in unpacked if c is not None and not get_metric(m).directional]
    options.setdefault("include", np.vstack([as_numbers(X), *places]))
    labelings = [labels for labels, _, _ in unpacked if labels is not None]
    keep_colors = ColorKeeper(next(filter(are_names, labelings), None))
    for ax, title, (labels, centers, metric) in zip(axes, results, unpacked, strict=True):
        look = {"metric": metric, "title": title, **options}
        if labels is not None:
            look.setdefault("colors", keep_colors(labels, 0 if centers is None else len(centers)))
        if centers is None:
            look["regions"] = False
        clusters(X, labels, centers, ax=ax, **look)
        if labels is not None and are_names(labels):  # Each class's marks bear its number.
            names = dict(zip(group_numbers(labels), labels, strict=True))
            marks, numbers = ax.get_legend_handles_labels()
            add_legend(ax, marks, [str(names[int(number)]) for number in numbers])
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


def trials(
    shapes: Mapping[str, Any],
    method: Callable[[np.ndarray, int], ArrayLike],
    *,
    alt: str = "One clustering method on several shapes",
) -> Figure:
    """Draw what `method(X, k)` makes of each `Dataset`, with its agreement with the true groups.

    `k` is the shape's number of groups. The method returns each point's label, or -1 for noise.

    >>> from kmeans_lab import KMeans, datasets
    >>> fig = trials({"blobs": datasets.blobs()}, lambda X, k: KMeans(k, n_init=5).fit_predict(X))
    >>> fig.axes[0].get_title()
    'blobs: 1.00'
    """
    fig, axes = figure(len(shapes), alt=alt, height=270)
    for ax, (name, shape) in zip(axes, shapes.items(), strict=True):
        if shape.y is None:
            raise ValueError(f"The shape {name!r} has no true groups to compare the clusters with.")
        labels = method(shape.X, len(np.unique(shape.y)))
        colors = ColorKeeper(shape.y)(labels)
        title = f"{name}: {adjusted_rand_score(shape.y, labels):z.2f}"
        clusters(shape.X, labels, ax=ax, colors=colors, names=shape.feature_names, title=title)
    return fig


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
    labels = None if result is None else np.asarray(getattr(result, "labels_", result))
    return labels, None, "euclidean"
