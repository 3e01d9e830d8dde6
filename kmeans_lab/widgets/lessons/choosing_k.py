"""Lesson 07: each point's silhouette, for any K."""

from matplotlib.axes import Axes

from ... import datasets
from ...kmeans import KMeans
from ...plots.charts import draw_silhouettes
from ...plots.clustering import clusters
from ...plots.colors import ColorKeeper
from ...scalers import StandardScaler
from ...scores import silhouette_samples
from ..controls import choice, slider
from ..live import Live
from ..views import count, why_no_regions


def silhouettes() -> Live:
    """Return a widget that sets a clustering beside the silhouette of each of its points.

    >>> widget = silhouettes()
    >>> widget.controls["k"].value = 4
    >>> widget.caption
    'With K = 4 the mean silhouette is 0.72, with 0 points below zero.'
    """
    data = {
        "four blobs": datasets.blobs(n_blobs=4).X,
        "penguins, standardized": StandardScaler().fit_transform(datasets.penguins().X),
        "wine, standardized": StandardScaler().fit_transform(datasets.wine().X),
        "no clusters": datasets.uniform().X,
    }
    keep_colors = {name: ColorKeeper() for name in data}

    def draw(points_ax: Axes, bars_ax: Axes, name: str, k: int) -> str:
        X = data[name]
        is_flat = X.shape[1] == 2
        model = KMeans(k, n_init=10, random_state=0).fit(X)
        labels, colors = model.labels_, keep_colors[name](model.labels_, k)
        clusters(
            X,
            labels,
            model.cluster_centers_,
            ax=points_ax,
            regions=is_flat,
            colors=colors,
            names=["x", "y"] if is_flat else None,
            title=f"K = {k}",
        )
        scores = silhouette_samples(X, labels)
        draw_silhouettes(bars_ax, scores, labels, colors)
        bars_ax.set_title(f"Mean {scores.mean():.2f} (dashed)")
        return (
            f"With K = {k} the mean silhouette is {scores.mean():.2f}, with "
            f"{count(int((scores < 0).sum()), 'point')} below zero. {why_no_regions(X.shape[1])}"
        ).strip()

    controls = {"name": choice("Data", list(data)), "k": slider("K", 2, 8, 2)}
    return Live(draw, controls, panels=[4, 3])
