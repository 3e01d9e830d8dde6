"""Lesson 05: one feature's units take over the distance."""

import numpy as np
from matplotlib.axes import Axes

from ...kmeans import KMeans
from ...plots.charts import draw_shares, percent
from ...plots.clustering import clusters
from ...scalers import SCALERS
from ...scores import adjusted_rand_score
from ..controls import slider
from ..live import Live
from ..views import scaler_menu

MOST_STRETCH = 8


def stretch() -> Live:
    """Return a widget that stretches the one feature of two that says nothing about the groups.

    >>> widget = stretch()
    >>> widget.controls["factor"].value = 8
    >>> widget.caption
    'x has 83% of the squared distance. Agreement with the upper and lower groups is 0.01.'
    """
    groups = np.arange(300) % 2
    points = np.random.default_rng(5).normal(np.array([(0, 3.4), (0, -3.4)])[groups], (1, 0.7))

    def draw(points_ax: Axes, share_ax: Axes, factor: float, scaler: str) -> str:
        X, names, in_view = points * (factor, 1), ["x", "y"], points * (MOST_STRETCH, 1)
        if scaler in SCALERS:
            X = in_view = SCALERS[scaler]().fit_transform(X)
            names = ["x (scaled)", "y (scaled)"]
        model = KMeans(2, n_init=10, random_state=0).fit(X)
        # The upper cluster keeps the first color, or the left one once the cut has turned.
        across, up = model.cluster_centers_[0] - model.cluster_centers_[1]
        clusters(
            X,
            model.labels_,
            model.cluster_centers_,
            ax=points_ax,
            regions=True,
            colors=[0, 1] if up > across else [1, 0],
            names=names,
            include=in_view,
            title=f"x multiplied by {factor:g}" + (", then scaled" if scaler in SCALERS else ""),
        )
        shares = X.var(axis=0) / X.var(axis=0).sum()
        draw_shares(share_ax, shares, ["x", "y"])
        agreement = adjusted_rand_score(groups, model.labels_)
        return (
            f"x has {percent(shares[0])} of the squared distance. "
            f"Agreement with the upper and lower groups is {agreement:z.2f}."
        )

    controls = {
        "factor": slider("Stretch x", 1, MOST_STRETCH, 1, step=0.5),
        "scaler": scaler_menu(),
    }
    return Live(draw, controls, panels=[5, 2], height=340)
