"""`explore`: k-means on any data, with a control for each of its settings."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .. import KMeans
from ..plots import ColorKeeper
from .controls import choice, seed_slider, slider
from .live import Live
from .views import Points, axis_menus, count, fit_quietly, number, scaler_menu


class explore(Live):
    """A widget that clusters X, with controls for K, the seed, the metric and the scaler.

    Parameters
    ----------
    X : array of shape (n_samples, n_features), DataFrame or Dataset
        Of more than 20,000 rows, a sample of that many is clustered and drawn.

    Attributes
    ----------
    model : KMeans
        The fitted model on screen.
    scaler : scaler or None
        The fitted scaler whose output the model was given.

    Examples
    --------
    >>> widget = explore([[0, 0], [0, 2], [9, 0], [9, 2]])
    >>> widget.controls["k"].value = 2
    >>> sorted(widget.model.cluster_centers_.tolist())
    [[0.0, 1.0], [9.0, 1.0]]
    """

    model: KMeans
    scaler: Any

    def __init__(self, X: Any) -> None:
        self._points = points = Points(X)
        self._keep_colors = ColorKeeper(points.classes)
        most = points.most_clusters()
        controls = {
            "k": slider("K", 1, most, min(3, most)),
            "seed": seed_slider(),
            "metric": choice("Metric", points.metrics()),
            "scaler": scaler_menu(),
            **axis_menus(points.names),
        }
        super().__init__(self._show, controls, height=440)

    @property
    def labels(self) -> np.ndarray:
        """The cluster of every row of the data, whether or not it was in the sample."""
        X = self._points.everything
        return self.model.predict(X if self.scaler is None else self.scaler.transform(X))

    def _show(
        self, ax: Axes, k: int, seed: int, metric: str, scaler: str, across: int = 0, up: int = 1
    ) -> str:
        points = self._points
        data = points.scaled(scaler).suited_to(metric)
        self.scaler = data.scaler
        self.model = model = fit_quietly(KMeans(k, metric=metric, random_state=seed), data.X)
        limitation = data.draw(ax, model, self._keep_colors(model.labels_, k), across, up)
        points.mention_sample(ax)
        sizes = sorted(np.bincount(model.labels_, minlength=k), reverse=True)
        clustered = count(len(points.everything), "point")
        if points.left_out:
            clustered = f"A sample of {len(points.X):,} of the {clustered}"
        return (
            f"{clustered} in {count(k, 'cluster')} ({', '.join(map(str, sizes))}). "
            f"Inertia {number(model.inertia_)} after {count(model.n_iter_, 'iteration')}. "
            f"{limitation}"
        ).strip()
