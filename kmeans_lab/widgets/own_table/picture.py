"""Draw a clustering of a table, and the curves that help to choose K."""

import base64
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager, get_font

from ...plots import clusters, curves
from ...plots.marks import sample_rows
from ...scalers import SCALERS
from ...scores import silhouette_score
from ..live import Notice
from ..views import MOST_DISCRETE_VALUES, Scaled
from .clustering import Clustering
from .inputs import short_names

MOST_ROWS = 2000  # To score, or to draw by their categories.


def draw(ax: Axes, result: Clustering, colors: Sequence[int], across: int, up: int) -> str:
    """Draw the rows as k-means saw them, and return what the picture cannot show."""
    if result.plan.categories:
        shown = sample_rows(len(result.rows), MOST_ROWS)
        codes = np.column_stack([pd.factorize(cells)[0] for cells in result.X[shown, :40].T])
        one_hot = np.hstack([codes == code for code in range(MOST_DISCRETE_VALUES + 1)])
        points = np.random.default_rng(0).normal(one_hot[:, one_hot.any(axis=0)], 0.05)
        clusters(points, result.model.labels_[shown], ax=ax, colors=colors)
        return f"The plot has {len(points):,} rows, with equal ones drawn a little apart."
    names, key = short_names(result.features), ""
    across, up = (0, 1) if len(names) <= 2 else (across, up)
    for i, axis in (across, ax.xaxis), (up, ax.yaxis):
        if i in range(len(names)) and (family := font_for(names[i])):
            axis.label.set_fontfamily([*matplotlib.rcParams["font.family"], family])
        elif i in range(len(names)):  # The browser has more fonts.
            key, names[i] = f"{key} Feature {i + 1} is {names[i]}.", f"feature {i + 1}"
    n_scaled = len(result.plan.numbers) if result.plan.scaler in SCALERS else 0
    names[:n_scaled] = [f"{name} (scaled)" for name in names[:n_scaled]]
    return Scaled(result.X.astype(float), names).draw(ax, result.model, colors, across, up) + key


@lru_cache(maxsize=256)
def font_for(text: str) -> str | None:
    """Return a font family on this computer in which matplotlib can write the text, if any."""
    if re.search("[\u0590-\u08ff]", text) and matplotlib.__version_info__ < (3, 11):
        return None  # It would write Hebrew or Arabic from left to right.
    fonts = sorted(fontManager.ttflist, key=lambda f: (f.name != "DejaVu Sans", f.name))
    for font in (font for font in fonts if "Last Resort" not in font.name):
        if all(get_font(font.fname).get_char_index(ord(char)) for char in text):
            return font.name
    return None


def compare_k(result: Clustering) -> str:
    """Return a picture of the inertia and the mean silhouette for each K, and how to read it."""
    plan, rows = result.plan, result.rows[sample_rows(len(result.rows), MOST_ROWS)]
    sample = replace(plan.reading, table=plan.reading.table.take(rows))
    fits = [Clustering(replace(plan, reading=sample, k=k)) for k in range(1, min(11, len(rows)))]
    models = {f.plan.k: f.model for f in fits if len(set(f.model.labels_)) == f.plan.k}
    if len(models) < 2:
        raise Notice("To compare values of K, the table needs at least 3 rows that differ.")
    X, inertias = fits[0].X, {k: model.inertia_ for k, model in models.items()}
    means = {k: silhouette_score(X, m.labels_, metric=m.metric) for k, m in models.items() if k > 1}
    scores: dict = {"inertia": inertias, "mean silhouette": means}
    best = max(means, key=means.__getitem__)
    curves(scores, across="K").savefig(file := io.BytesIO(), format="svg")
    alt = ", ".join(f"{s} {y:.3g} at K = {k}" for s in scores for k, y in scores[s].items())
    return (
        f'<img class="kl-chart" alt="{alt}" src="data:image/svg+xml;base64,'
        f'{base64.b64encode(file.getvalue()).decode()}"><p>On {len(X):,} rows, the mean silhouette '
        f"is highest at K = {best}, where it is {means[best]:.2f}. Below 0.25, there may be no "
        "clear clusters. The elbow is the K after which inertia falls only slowly.</p>"
    )
