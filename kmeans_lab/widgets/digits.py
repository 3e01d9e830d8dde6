"""Lesson 08: the centers of clustered digits are images, and the true digits can judge them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from .. import KMeans, datasets
from ..plots import draw_image, theme_of
from ..plots.charts import percent
from .controls import seed_slider, slider
from .live import Live

CELL = 9  # An image of 8 by 8 pixels, and a gap.
FEWEST_WRITTEN = 20


def digit_centers() -> Live:
    """Return a widget that shows each cluster's center above the true digits that it holds.

    >>> widget = digit_centers()
    >>> widget.controls["k"].value = 1
    >>> widget.caption.split(". ")[0]
    'Naming each cluster after its most common digit gets 10% of the images right'
    """
    digits = datasets.digits()
    X, y = digits.X, np.asarray(digits.y)
    averages = np.array([X[y == digit].mean(axis=0) for digit in range(10)])

    def draw(ax: Axes, k: int, seed: int) -> str:
        model = KMeans(k, random_state=seed).fit(X)
        counts = np.bincount(y * k + model.labels_, minlength=10 * k).reshape(10, k)
        order = np.lexsort([-counts.max(axis=0), counts.argmax(axis=0)])
        _draw_table(ax, counts[:, order], model.cluster_centers_[order], averages)
        ax.set_title("Centers across, true digits down")
        right = percent(counts.max(axis=0).sum() / len(X))
        unnamed = " or ".join(map(str, np.setdiff1d(range(10), counts.argmax(axis=0))))
        remark = f"No cluster is named {unnamed}." if unnamed else "Every digit has a cluster."
        naming = "Naming each cluster after its most common digit"
        return f"{naming} gets {right} of the images right. {remark}"

    return Live(draw, {"k": slider("K", 1, 20, 10), "seed": seed_slider()}, height=520)


def _draw_table(ax: Axes, counts: np.ndarray, across: np.ndarray, down: np.ndarray) -> None:
    """Draw the counts as shaded squares, with images as the headings of columns and rows."""
    theme = theme_of(ax)
    paper, ink, shade = (np.array(to_rgb(c)) for c in (theme.paper, theme.ink, theme.color(0)))
    strength = 0.05 + 0.95 * counts / counts.sum(axis=1).max()
    cells = np.tile(paper, (len(down) + 1, len(across) + 2, CELL, CELL, 1))
    cells[0, 2:, :8, :8] += across.reshape(-1, 8, 8, 1) / 16 * (ink - paper)
    cells[1:, 1, :8, :8] += down.reshape(-1, 8, 8, 1) / 16 * (ink - paper)
    cells[1:, 2:, :8, :8] += strength.reshape(*counts.shape, 1, 1, 1) * (shade - paper)
    pixels = cells.swapaxes(1, 2).reshape(len(cells) * CELL, -1, 3)
    draw_image(ax, np.round(255 * pixels).astype(np.uint8))

    ax.apply_aspect()
    size = min(11, 0.42 * 72 * ax.bbox.height / ax.figure.dpi / len(cells))
    for digit in range(len(down)):
        ax.text(6, CELL * (digit + 1) + 4.2, str(digit), ha="center", va="center", size=1.2 * size)
    for digit, cluster in np.argwhere(counts >= FEWEST_WRITTEN):
        color = "white" if strength[digit, cluster] > 0.67 else theme.ink
        x, y = CELL * (cluster + 2) + 4, CELL * (digit + 1) + 4.2
        ax.text(x, y, str(counts[digit, cluster]), ha="center", va="center", color=color, size=size)
