"""Lesson 05: one feature's units take over the distance."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ... import KMeans, adjusted_rand_score
from ...plots import ColorKeeper, match_colors
from ...plots.charts import draw_shares, percent
from ...plots.style import shorten
from ...scalers import SCALERS
from ..controls import choice, notches, slider
from ..live import Live
from ..views import MOST_AXIS_CHOICES, Points, scaler_menu

MOST_STRETCH = 8
FACTORS = (0.001, 0.01, 0.1, 0.2, 0.5, 1, 2, 5, 10, 100, 1000)  # For data in any units.
MOST_POINTS = 5000
MOST_BARS = 5


def stretch(X: Any = None) -> Live:
    """Return a widget that stretches one feature, as a change of units would.

    By default that is the one feature of two that says nothing about the groups. Given `X`, an
    array, a DataFrame or a Dataset, you choose the feature and K, and the clusters are compared
    with those in the data's own units. Of more than 5,000 rows, a sample of that many is used.

    >>> widget = stretch()
    >>> widget.controls["factor"].value = 8
    >>> widget.caption
    'x has 83% of the squared distance. Agreement with the upper and lower groups is 0.01.'
    """
    groups = np.arange(300) % 2
    example = np.random.default_rng(5).normal(np.array([(0, 3.4), (0, -3.4)])[groups], (1, 0.7))
    points = Points(example if X is None else X, MOST_POINTS)
    if points.X.shape[1] < 2 or points.most_clusters() < 2:
        raise ValueError("Stretching needs at least 2 features, and 2 points that differ.")
    keep_colors = ColorKeeper(points.classes)
    standard = "the upper and lower groups" if X is None else "the clusters in the original units"

    def draw(
        points_ax: Axes, share_ax: Axes, factor: float, scaler: str, feature: int = 0, k: int = 2
    ) -> str:
        names, stretched = points.names, points.X.copy()
        stretched[:, feature] *= factor
        data = points.replaced(stretched).scaled(scaler)
        model = KMeans(k, n_init=10, random_state=0)
        before = groups if X is None else model.fit_predict(points.X)
        model.fit(data.X)
        colors = match_colors(model.labels_, keep_colors(before)[before], k)
        if X is None:  # The upper cluster keeps its color, or the left one once the cut has turned.
            across, up = model.cluster_centers_[0] - model.cluster_centers_[1]
            colors = np.array([0, 1] if up > across else [1, 0])
        shares = data.X.var(axis=0) / data.X.var(axis=0).sum()
        others = [int(i) for i in np.argsort(-points.X.var(axis=0)) if i != feature]
        view = sorted([feature, others[0]])
        title = f"{shorten(names[feature], 20)} multiplied by {factor:g}"
        if scaler in SCALERS:
            title += ", then scaled"
        holds_still = X is None and scaler not in SCALERS
        include = points.X * (MOST_STRETCH, 1) if holds_still else data.X
        limitation = data.draw(points_ax, model, colors, *view, include=include, title=title)
        points.mention_sample(points_ax)
        bars = sorted([feature, *others][:MOST_BARS])
        draw_shares(share_ax, shares[bars], [shorten(names[i], 12) for i in bars])
        agreement = adjusted_rand_score(before, model.labels_)
        return (
            f"{shorten(names[feature])} has {percent(shares[feature])} of the squared distance. "
            f"Agreement with {standard} is {agreement:z.2f}. {limitation}"
        ).strip()

    controls = {"scaler": scaler_menu()}
    if X is None:
        factor = slider("Stretch x", 1, MOST_STRETCH, 1, step=0.5)
    else:
        most = points.most_clusters()
        factor = notches("Stretch", FACTORS, 1)
        features = zip(points.names, range(MOST_AXIS_CHOICES), strict=False)
        controls |= {
            "feature": choice("Feature", features),
            "k": slider("K", 2, most, min(3, most)),
        }
    return Live(draw, {"factor": factor, **controls}, panels=[2, 1], height=340)
