"""Lesson 07: each point's silhouette, for any K."""

from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes

from ... import KMeans, StandardScaler, datasets, silhouette_samples
from ...plots import ColorKeeper
from ...plots.charts import draw_silhouettes
from ..controls import choice, slider
from ..live import Live
from ..views import Points, count

MOST_POINTS = 2000  # Silhouettes measure every pair.


def silhouettes(X: Any = None) -> Live:
    """Return a widget that sets a clustering beside the silhouette of each of its points.

    `X` is an array, a DataFrame or a Dataset; by default there is a menu of four. Of more than
    2,000 rows, a sample of that many is used.

    >>> widget = silhouettes()
    >>> widget.controls["k"].value = 4
    >>> widget.caption
    'With K = 4 the mean silhouette is 0.72, with 0 points below zero.'
    """
    sources = _examples() if X is None else {"": X}
    data = {name: Points(source, MOST_POINTS) for name, source in sources.items()}
    keep_colors = {name: ColorKeeper(points.classes) for name, points in data.items()}
    most = min(min(one.most_clusters(), len(one.X) - 1) for one in data.values())
    if most < 2:
        raise ValueError("Silhouettes need at least 3 points, and not all in one place.")

    def draw(points_ax: Axes, bars_ax: Axes, k: int, name: str = "") -> str:
        X = data[name].X
        model = KMeans(k, n_init=10, random_state=0).fit(X)
        labels, colors = model.labels_, keep_colors[name](model.labels_, k)
        limitation = data[name].scaled().draw(points_ax, model, colors, title=f"K = {k}")
        data[name].mention_sample(points_ax)
        scores = silhouette_samples(X, labels)
        draw_silhouettes(bars_ax, scores, labels, colors)
        bars_ax.set_title(f"Mean {scores.mean():.2f} (dashed)")
        return (
            f"With K = {k} the mean silhouette is {scores.mean():.2f}, with "
            f"{count(int((scores < 0).sum()), 'point')} below zero. {limitation}"
        ).strip()

    controls = {"name": choice("Data", list(data))} if X is None else {}
    controls["k"] = slider("K", 2, 8 if X is None else most, 2)
    return Live(draw, controls, panels=[4, 3])


def _examples() -> dict[str, Any]:
    real = {"penguins, standardized": datasets.penguins(), "wine, standardized": datasets.wine()}
    scaled = {name: replace(d, X=StandardScaler().fit_transform(d.X)) for name, d in real.items()}
    return {"four blobs": datasets.blobs(n_blobs=4), **scaled, "no clusters": datasets.uniform()}
