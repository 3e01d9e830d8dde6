"""What a picture of one step adds to a clustering: trails, changes, pseudocode and inertia."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from .marks import draw_lines, draw_marks, draw_points, point_size
from .style import FONT_SIZE, theme_of

PSEUDOCODE = {
    "start": "place K centers",
    "repeat": "repeat:",
    "assign": "   assign points to nearest center",
    "stop": "   if no point changed: stop",
    "update": "   move centers to the {center}",
}
SMALLEST_CODE = 8.5
ROUND_LIMITS = MaxNLocator(1, steps=[1, 1.5, 2, 3, 5, 10])  # So that an axis seldom has to change.
PHASE_MARKERS = {"assign": "o", "update": "X"}  # Points move in one, and crosses in the other.


def draw_trails(ax: Axes, places: np.ndarray, colors: np.ndarray) -> None:
    """Draw the way that each center has come. `places` has shape (n_steps, K, 2)."""
    theme = theme_of(ax)
    for trail, number in zip(places.swapaxes(0, 1), colors, strict=True):
        stops = {"marker": "o", "ms": 5.5, "mfc": theme.color(number), "mew": 1.1}
        draw_marks(ax, trail, linestyle="-", lw=1.5, color=theme.ink, zorder=3, **stops)


def draw_earlier_rays(ax: Axes, tips: np.ndarray, colors: np.ndarray) -> None:
    """Draw the trail of a ray: a dotted line in each direction that it has pointed."""
    for trail, number in zip(tips.swapaxes(0, 1), colors, strict=True):
        draw_lines(ax, (0, 0), trail, linestyle=":", lw=1.5, color=theme_of(ax).color(number))


def outline_points(
    ax: Axes, points: np.ndarray, labels: np.ndarray, colors: np.ndarray, among: int
) -> None:
    """Make these points stand out among the rest, by drawing them larger and with an outline."""
    size = 1.3 * point_size(ax, among) + 1.5
    draw_points(ax, points, labels, colors, ms=size, mec=theme_of(ax).ink, mew=size / 8, zorder=2.5)


def box_centers(ax: Axes, places: np.ndarray) -> None:
    """Put a box around each of these centers."""
    ink = theme_of(ax).ink
    draw_marks(ax, places, marker="s", ms=27, mfc="none", mec=ink, mew=1.8, zorder=5)


def ring_points(ax: Axes, points: np.ndarray, among: int) -> None:
    """Mark these points as wrong, with a ring around each."""
    size = 1.2 * point_size(ax, among) + 4
    ring = {"marker": "o", "ms": size, "mfc": "none", "mew": size / 8, "zorder": 2.5}
    draw_marks(ax, points, mec=theme_of(ax).alarm, **ring)


def point_out_centers(ax: Axes, places: np.ndarray, right: np.ndarray) -> None:
    """Mark centers as wrong, with a dashed line from each to a ring where it belongs."""
    alarm = theme_of(ax).alarm
    draw_lines(ax, places, right, linestyle="--", lw=2, color=alarm, zorder=3.5)
    draw_marks(ax, right, marker="o", ms=20, mfc="none", mec=alarm, mew=3, zorder=6)


def draw_pseudocode(ax: Axes, running: str, center: str = "mean") -> None:
    """Write out the algorithm, with the line that is `running` lit."""
    theme = theme_of(ax)
    ax.set_axis_off()
    ax.set(xlim=(0, 1), ylim=(len(PSEUDOCODE) + 0.2, 0))
    lines = {name: line.format(center=center) for name, line in PSEUDOCODE.items()}
    points_across = 72 * ax.bbox.width / ax.figure.dpi
    size = min(FONT_SIZE + 1, round(points_across / max(map(len, lines.values())) / 0.55, 1))
    if size < SMALLEST_CODE:  # As on a phone. One legible line says more than five tiny ones.
        line = textwrap.fill(lines[running].strip(), max(8, int(points_across / FONT_SIZE / 0.62)))
        ax.add_artist(Rectangle((0, 0), 1, len(lines), color=theme.tint(1, 0.3), lw=0))
        ax.text(0.06, len(lines) / 2, line, va="center", color=theme.ink, fontsize=FONT_SIZE)
        return
    for row, (name, line) in enumerate(lines.items()):
        if name == running:
            ax.add_artist(Rectangle((0, row), 1, 1, color=theme.tint(1, 0.3), lw=0))
            ax.add_artist(Rectangle((0, row), 0.015, 1, color=theme.color(1), lw=0))
        ax.text(0.04, row + 0.5, line, va="center_baseline", color=theme.ink, fontsize=size)


def draw_inertia(
    ax: Axes, phases: Sequence[str], inertias: Sequence[float], n_steps: int, first: float
) -> None:
    """Draw the inertia after steps 1, 2, and so on, with room for `n_steps` from the `first`."""
    theme = theme_of(ax)
    curve = np.column_stack([np.arange(1, len(inertias) + 1), inertias])
    right = ROUND_LIMITS.tick_values(0, max(n_steps, 10))[-1]
    top = ROUND_LIMITS.tick_values(0, 1.05 * max([first, *inertias]) or 1)[-1]
    ax.set(xlim=(0, right), ylim=(0, top), xlabel="step", ylabel="inertia")
    ax.locator_params(nbins=3)
    draw_marks(ax, curve, linestyle="-", lw=2, color=theme.muted)
    size = 8 if n_steps <= 20 else 5 if n_steps <= 50 else 0
    for phase, shape in PHASE_MARKERS.items():
        stops = curve[[one == phase for one in phases]]
        draw_marks(ax, stops, marker=shape, ms=size, mew=0, color=theme.ink, clip_on=False)
    lit = {"mfc": "none", "mec": theme.color(1), "mew": 2.5, "clip_on": False}
    draw_marks(ax, curve[-1:], marker="o", ms=14, **lit)
