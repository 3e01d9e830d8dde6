"""Lesson 11: features that hold only noise drown the ones that tell the groups apart."""

import numpy as np
from matplotlib.axes import Axes

from ... import KMeans, StandardScaler, adjusted_rand_score
from ...datasets import blobs, wine
from ...plots import clusters, match_colors
from ...plots.plane import principal_plane
from ...plots.style import FONT_SIZE, theme_of
from ..controls import choice, notches, seed_slider, toggle
from ..live import Live
from ..views import count

AMOUNTS = (0, 10, 30, 100, 300, 1000)
BINS = np.linspace(0, 2.2, 56)


def noise_features(n_noise: int = 0) -> Live:
    """Return a widget that adds features of pure noise to standardized data, and clusters it.

    `n_noise` is how many to add at first: 0, 10, 30, 100, 300 or 1000.

    >>> noise_features().caption
    'k-means gets 13 real features and 0 noise features. Agreement with the classes is 0.90.'
    """
    if n_noise not in AMOUNTS:
        raise ValueError(f"n_noise must be one of {AMOUNTS}, but it is {n_noise!r}.")
    data_sets = {"wine": wine(), "blobs": blobs()}

    def draw(points_ax: Axes, pairs_ax: Axes, noise: int, pca: bool, data: str, seed: int) -> str:
        controls["seed"].disabled = not noise
        real = StandardScaler().fit_transform(data_sets[data].X)
        classes = np.unique(np.asarray(data_sets[data].y), return_inverse=True)[1]
        # Drawn a feature at a time, so that more noise keeps the noise that was there.
        X = np.hstack([real, np.random.default_rng(seed).normal(size=(noise, len(real))).T])
        given = f"{count(real.shape[1], 'real feature')} and {noise:,} noise features"
        if pca:
            X, given = principal_plane(X)(X), f"2 principal components of {given}"
        labels = KMeans(3, n_init=10, random_state=0).fit_predict(X)
        colors = match_colors(labels, classes)
        clusters(real, labels, ax=points_ax, colors=colors, title="Clusters, on the real features")
        _draw_pairs(pairs_ax, X, classes)
        agreement = adjusted_rand_score(classes, labels)
        return f"k-means gets {given}. Agreement with the classes is {agreement:z.2f}."

    controls = {
        "noise": notches("Noise features", AMOUNTS, n_noise),
        "pca": toggle("PCA first"),
        "data": choice("Data", list(data_sets)),
        "seed": seed_slider(),
    }
    return Live(draw, controls, panels=2, height=340)


def _draw_pairs(ax: Axes, X: np.ndarray, classes: np.ndarray) -> None:
    """Draw how far apart two points tend to be, within a class and between classes."""
    products, (first, second) = X @ X.T, np.triu_indices(len(X), 1)
    squares = products[first, first] + products[second, second] - 2 * products[first, second]
    distances, same = np.sqrt(squares.clip(0)), classes[first] == classes[second]
    ink, middles = theme_of(ax).ink, (BINS[1:] + BINS[:-1]) / 2
    for pairs, style in (same, "-"), (~same, "--"):
        shares = np.histogram(distances[pairs] / distances.mean(), BINS)[0] / pairs.sum()
        ax.plot(middles, shares, style, lw=2, color=ink)
    key, top = "Solid: same class\nDashed: different classes", ax.dataLim.ymax
    ax.text(0.05, 1.3 * top, key, va="top", color=ink, fontsize=FONT_SIZE)
    ax.set(xlim=(0, BINS[-1]), ylim=(0, 1.35 * top), yticks=[], title="Distances between points")
    ax.set(xlabel="distance, with the average as 1", ylabel="share of pairs")
