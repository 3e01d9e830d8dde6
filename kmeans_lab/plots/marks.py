"""The marks that make up a picture of a clustering: its frame, points and centers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from .style import FONT_SIZE, N_COLORS, marker, theme_of

MAX_POINTS = 20_000  # More only paint over each other.

Colors = Sequence[int] | np.ndarray  # A color number for each cluster.
IN_ORDER = range(2**31 - 1)  # Each cluster has the color of its own number.


def sample_rows(n: int, limit: int = MAX_POINTS) -> np.ndarray | slice:
    """Return an index that picks at most `limit` of `n` rows, the same ones every time."""
    if n <= limit:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(n, limit, replace=False))


def frame(ax: Axes, *point_sets: np.ndarray, equal: bool = True) -> None:
    """Set the limits to hold all the points; if `equal`, a unit is as long across as up."""
    columns = [np.concatenate([points[:, i] for points in point_sets]) for i in (0, 1)]
    low, high = np.array([(column.min(), column.max()) for column in columns]).T
    middle, reach = low / 2 + high / 2, 1.12 * (high / 2 - low / 2)
    reach[reach == 0] = reach.max() or 1
    reach = np.maximum(reach, 1e-12 * abs(middle))
    if equal:  # Widen the shorter side, so that the picture still fills its panel.
        box = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size)
        reach = box * (reach / box).max()
    ax.set_xlim(middle[0] - reach[0], middle[0] + reach[0])
    ax.set_ylim(middle[1] - reach[1], middle[1] + reach[1])
    ax.set_aspect("equal" if equal else "auto")


def draw_marks(ax: Axes, points: ArrayLike, **style: Any) -> Artist:
    """Draw one marker at each of the points, leaving the limits alone.

    A line with its line switched off is several times quicker than `scatter`, because
    matplotlib draws the marker once and stamps it.
    """
    return ax.add_artist(Line2D(*np.transpose(points), **{"linestyle": "none", **style}))


def point_size(ax: Axes, n: int) -> float:
    """Return a marker size at which `n` points on this Axes can still be told apart."""
    inches = min(ax.bbox.size) / ax.figure.dpi
    return float(np.clip(round(13 * inches**0.5 / max(n, 1) ** 0.25, 1), 2.2, 8))


def draw_points(
    ax: Axes, X: np.ndarray, labels: np.ndarray | None, colors: Colors = IN_ORDER, **style: Any
) -> None:
    """Draw each cluster in its own color and shape, and points labeled -1 as hollow gray dots.

    Without labels, every point is gray.
    """
    theme, rows = theme_of(ax), sample_rows(len(X))
    shown = X[rows]
    if len(shown) < len(X):
        note_sample(ax, len(shown), len(X))
    style = {"ms": point_size(ax, len(shown)), "mew": 0} | style
    if labels is None:
        draw_marks(ax, shown, marker="o", color=theme.muted, **style)
        return
    labels = labels[rows]
    if (labels == -1).any():
        draw_marks(ax, shown[labels == -1], marker="o", ms=style["ms"], mfc="none", c=theme.muted)
    for cluster in np.flatnonzero(np.bincount(labels[labels >= 0])).tolist():
        look = {"marker": marker(colors[cluster]), "color": theme.color(colors[cluster])}
        draw_marks(ax, shown.compress(labels == cluster, axis=0), label=cluster, **look, **style)


def draw_centers(ax: Axes, centers: np.ndarray, colors: Colors = IN_ORDER) -> None:
    """Draw each center as a large cross: in its cluster's color, or in ink if there are many."""
    theme = theme_of(ax)
    inches = min(ax.bbox.size) / ax.figure.dpi
    size = float(np.clip(round(8.5 * inches**0.5 * min(1, 7 / (len(centers) or 1)) ** 0.5), 10, 17))
    draw_marks(ax, centers, marker="X", ms=size, mew=size / 4, color=theme.paper, zorder=4)
    if len(centers) > N_COLORS:  # Small crosses are lost among points of their color.
        draw_marks(ax, centers, marker="X", ms=size, mew=0, color=theme.ink, zorder=5)
        return
    style = {"marker": "X", "ms": size, "mew": size / 12, "mec": theme.ink, "zorder": 5}
    for center, number in zip(centers, colors, strict=False):
        draw_marks(ax, [center], color=theme.color(number), **style)


def ray_tips(ax: Axes, centers: np.ndarray) -> np.ndarray:
    """Return where each center's ray from the origin is about to leave the picture."""
    limits = np.sort([ax.get_xlim(), ax.get_ylim()])
    walls = np.where(centers > 0, limits[:, 1], limits[:, 0])
    lengths = np.divide(walls, centers, out=np.full(centers.shape, np.inf), where=centers != 0)
    return 0.88 * np.nan_to_num(lengths.min(axis=1, keepdims=True), posinf=0) * centers


def draw_lines(ax: Axes, starts: ArrayLike, ends: ArrayLike, **style: Any) -> None:
    """Draw a line from each start to its end. One place may stand for all the starts or ends."""
    breaks = np.full((1, 2), np.nan)
    path = np.hstack(np.broadcast_arrays(starts, ends, breaks)).reshape(-1, 2)[:-1]
    draw_marks(ax, path, **{"linestyle": "-", **style})


def add_legend(ax: Axes, marks: Sequence[Artist], names: Sequence[str]) -> None:
    """Name the marks in a legend, in which no name is read as math."""
    legend = ax.legend(marks, names, fontsize=FONT_SIZE - 1, handletextpad=0.4, labelspacing=0.2)
    for text in legend.get_texts():
        text.set_parse_math(False)


def note_sample(ax: Axes, shown: int, total: int) -> None:
    """Say in a corner of the picture that it shows only some of the points."""
    theme = theme_of(ax)
    note = ax.text(0.99, 0.015, f"a sample: {shown:,} of {total:,} points", transform=ax.transAxes)
    note.set(ha="right", va="bottom", color=theme.ink, fontsize=FONT_SIZE - 1, zorder=6)
    note.set_bbox({"facecolor": theme.paper, "edgecolor": "none", "pad": 2})
