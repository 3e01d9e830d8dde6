"""Charts of what the lessons measure: curves, shares, spreads, silhouettes and rows of images."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle
from numpy.typing import ArrayLike

from .figures import figure
from .marks import Colors, add_legend, draw_lines
from .style import FONT_SIZE, marker, theme_of

MOST_TICKS = 10
TILES_WIDTH, TITLE_HEIGHT = 800, 40


def curves(
    results: Mapping[str, Mapping[float, float]],
    *,
    alt: str = "Line charts",
    across: str = "",
    up: str = "",
    doubling: bool = False,
    together: bool = False,
) -> Figure:
    """Draw one panel for each `{x: y}` curve, with zero on the vertical axis.

    Parameters
    ----------
    results : mapping of names to curves
    alt : str
        What the figure shows, for a screen reader.
    across, up : str
        Name the axis that the panels have in common. Each curve's name labels its other axis.
    doubling : bool
        Space the horizontal axis so that each doubling is an equal step.
    together : bool
        Draw all the curves in one panel, and name them in a legend.

    Examples
    --------
    >>> (ax,) = curves({"inertia": {1: 90, 2: 20, 3: 15}}, across="K", alt="An elbow").axes
    >>> ax.get_xlabel(), ax.get_ylabel()
    ('K', 'inertia')
    """
    fig, axes = figure(1 if together else len(results), alt=alt, height=280)
    fig.set_layout_engine("constrained", wspace=0.06)
    panels = {"": list(results.values())} if together else {n: [c] for n, c in results.items()}
    for ax, (name, drawn) in zip(axes, panels.items(), strict=True):
        for number, curve in enumerate(drawn):
            look: dict[str, Any] = {"marker": marker(number), "color": theme_of(ax).color(number)}
            ax.plot(list(curve), list(curve.values()), clip_on=False, **look)
        places = sorted({x for curve in drawn for x in curve})
        if doubling:
            ax.set_xscale("log")
            ax.minorticks_off()
        if doubling or (len(places) <= MOST_TICKS and all(np.diff(places) == 1)):
            ax.set_xticks(places, [f"{x:,g}" for x in places])
        else:
            ax.locator_params("x", nbins=3)
        ax.set_xlabel(across or name, parse_math=False)
        ax.set_ylabel(up or name, parse_math=False)
        heights = [y for curve in (results.values() if up else drawn) for y in curve.values()]
        ax.set_ylim(1.08 * min(0, *heights), 1.08 * max(0, *heights) or 1)
    if together:
        add_legend(axes[0], axes[0].lines, list(results))
    return fig


def shares(
    results: Mapping[str, ArrayLike], names: Sequence[str], *, alt: str = "Bar charts"
) -> Figure:
    """Draw one panel of bars for each result: every feature's share of the squared distance.

    >>> fig = shares({"raw": [0.9, 0.1]}, ["mass", "length"], alt="Mass dominates")
    """
    width, height = 240 + 270 * len(results), 110 + 30 * len(names)
    fig, axes = figure(len(results), alt=alt, width=width, height=height)
    for ax, (title, values) in zip(axes, results.items(), strict=True):
        draw_shares(ax, values, names)
        ax.set_title(title, parse_math=False)
    return fig


def draw_shares(ax: Axes, values: ArrayLike, names: Sequence[str]) -> None:
    """Draw a bar, with its percentage, for each feature's share of the squared distance."""
    theme = theme_of(ax)
    for row, share in enumerate(np.asarray(values)):
        ax.add_artist(Rectangle((0, row - 0.3), share, 0.6, color=theme.tint(0, 0.45), lw=0))
        ax.text(0.03, row, percent(share), va="center", color=theme.ink, fontsize=FONT_SIZE)
    ax.set(xlim=(0, 1.08), ylim=(len(names) - 0.5, -0.5), xlabel="share of squared distance")
    ax.set_xticks([0, 0.5, 1], ["0", "50%", "100%"])
    ax.set_yticks(range(len(names)), names, parse_math=False)


def percent(share: float) -> str:
    """Return a share as a percentage that is never rounded to all or nothing.

    >>> percent(0.25), percent(0.9997), percent(0.00001), percent(1)
    ('25%', 'over 99%', 'under 1%', '100%')
    """
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def spreads(
    results: Mapping[str, ArrayLike],
    *,
    across: str = "",
    alt: str = "Rows of dots",
    ax: Axes | None = None,
) -> Figure | Axes:
    """Draw a row of dots for each list of values, fanned out so that equal values all show.

    >>> fig = spreads({"one start": [140, 280, 140]}, across="inertia", alt="Three runs")
    """
    panel = ax or figure(alt=alt, width=580, height=70 + 48 * len(results))[1][0]
    for row, values in enumerate(map(np.asarray, results.values())):
        heights = row + np.linspace(-0.3, 0.3, len(values))
        panel.plot(values, heights, "o", color=theme_of(panel).color(0), ms=5, mew=0, alpha=0.7)
        panel.axhline(row + 0.5, color=theme_of(panel).muted, lw=0.4)
    panel.set_yticks(range(len(results)), list(results), fontsize=FONT_SIZE, parse_math=False)
    panel.set(xlim=(min(0, panel.get_xlim()[0]), None), ylim=(len(results) - 0.5, -0.5))
    panel.set_xlabel(across, parse_math=False)
    return ax or cast(Figure, panel.figure)


def draw_silhouettes(ax: Axes, scores: np.ndarray, labels: np.ndarray, colors: Colors) -> None:
    """Draw each point's silhouette as a thin bar, best first in its cluster, and their mean."""
    theme, gap, top = theme_of(ax), 0.02, 0.0
    room = (1 - gap * (len(colors) + 1)) / len(scores)  # For each bar; the panel's height is 1.
    for cluster in np.argsort(colors):
        lengths = np.sort(scores[labels == cluster])[::-1]
        edges = top + gap + room * np.arange(len(lengths) + 1)
        outline = np.column_stack([np.pad(lengths.repeat(2), 1), edges.repeat(2)])
        ax.add_artist(Polygon(outline, color=theme.color(colors[cluster]), lw=0))
        top = edges[-1]
    draw_lines(ax, (scores.mean(), 0), (scores.mean(), 1), linestyle="--", color=theme.ink)
    ax.set(xlim=(-0.3 if scores.min() > -0.3 else -1, 1), ylim=(1, 0), yticks=[])
    ax.set(xlabel="silhouette", ylabel="points, by cluster")


def tiles(
    rows: Mapping[str, ArrayLike], shape: tuple[int, int], *, alt: str = "Rows of small images"
) -> Figure:
    """Draw each array of shape (m, pixels) as a titled row of m images; larger values are darker.

    >>> fig = tiles({"Centers": [[0, 1, 1, 0], [1, 1, 0, 0]]}, (2, 2), alt="Two tiny images")
    >>> fig.axes[0].images[0].get_array().tolist()
    [[0.0, 1.0, None, 1.0, 1.0], [1.0, 0.0, None, 0.0, 0.0]]
    """
    images = [np.asarray(row, dtype=float).reshape(-1, *shape) for row in rows.values()]
    gap = [(0, 0), (0, 0), (0, 1)]  # A transparent column between neighbors.
    strips = [np.hstack([*np.pad(row, gap, constant_values=np.nan)])[:, :-1] for row in images]
    height = round(TILES_WIDTH * shape[0] / max(strip.shape[1] for strip in strips)) + TITLE_HEIGHT
    fig, axes = figure(len(rows), alt=alt, columns=1, width=TILES_WIDTH, height=height)
    for ax, title, strip in zip(axes, rows, strips, strict=True):
        # Blank pixels are pale gray, so that each image stands out from the gaps around it.
        ax.imshow(strip, cmap="gray_r", vmin=-0.08 * np.nanmax(strip), interpolation="nearest")
        ax.set_title(title, loc="left", parse_math=False)
        ax.set_axis_off()
    return fig
