"""One lasting figure that repaints only what changed.

Most of the time that matplotlib spends on a small plot goes on ticks and their labels, and
these seldom change from frame to frame. So each panel keeps a picture of its empty axes, and
paints it afresh only when the limits, ticks or labels are different.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator
from matplotlib.transforms import Bbox

from ..plots.images import STILL_RATIO
from ..plots.marks import reuse_marks
from ..plots.style import DARK, DPI, FONT_SIZE, LIGHT, Theme, dress
from .layout import Layout
from .lettering import StampingCanvas

MARGINS = (62, 46, 14, 30)  # Left, bottom, right and top of a panel, in CSS pixels.
BARE_MARGINS = (6, 6, 6, 30)


@dataclass(frozen=True)
class Screen:
    """Where a picture will be seen. The defaults suit the still picture saved in a notebook."""

    width: int = 900
    ratio: float = STILL_RATIO
    dark: bool = False


class Stage:
    """A figure whose panels are laid out, in as many rows as it takes, to fit a screen."""

    def __init__(self, screen: Screen, layout: Layout) -> None:
        self.screen = screen
        cells = layout.cells(screen.width)
        size = np.array(Bbox.union(cells).size)
        theme = DARK if screen.dark else LIGHT
        pixels = np.round(size * screen.ratio) + 0.01  # matplotlib rounds sizes down.
        dpi = DPI * screen.ratio
        figure = Figure(tuple(pixels / dpi), dpi=dpi, facecolor=theme.paper)
        figure.set_layout_engine("none")
        self.canvas = StampingCanvas(figure)
        self.canvas.draw()
        self.panels = [
            Panel(self.canvas, Bbox(np.round(cell.get_points() * screen.ratio)), theme)
            for cell in cells
        ]
        self.axes = [panel.ax for panel in self.panels]

    def clear(self) -> None:
        """Take the last frame's data off every panel."""
        for panel in self.panels:
            panel.clear()

    def paint_backgrounds(self) -> bool:
        """Paint the empty axes, and return whether any had to move to fit its labels."""
        moved = [panel.paint_background() for panel in self.panels]
        return any(moved)

    def paint_data(self) -> None:
        """Paint what was drawn on the panels since they were cleared."""
        for panel in self.panels:
            panel.paint_data()


class Panel:
    """An Axes in its own cell of the canvas, with a saved picture of its background."""

    def __init__(self, canvas: FigureCanvasAgg, cell: Bbox, theme: Theme) -> None:
        self.canvas, self.cell, self.theme = canvas, cell, theme
        self.ratio = canvas.figure.dpi / DPI
        self.ax: Axes = canvas.figure.add_axes((0, 0, 1, 1))
        dress(self.ax, theme)
        reuse_marks(self.ax)
        self._furniture = set(self.ax.get_children())
        self._titles = [child for child in self.ax.get_children() if isinstance(child, Text)]
        self._colors = cycler(color=theme.colors)
        self._painted: object = None
        self._background: Any = None
        self._set_margins(np.array(MARGINS))

    def clear(self) -> None:
        """Remove the data and titles. `Axes.clear` would also rebuild the ticks, slowly."""
        for artist in self._data():
            artist.remove()
        for title in self._titles:
            title.set_text("")
        self.ax.containers.clear()
        self.ax.relim()
        self.ax.set_autoscale_on(True)
        self.ax.set_prop_cycle(self._colors)

    def paint_background(self) -> bool:
        """Paint the empty axes, and return whether they had to move to fit their labels."""
        self.ax.apply_aspect()
        looks = self._looks()
        if looks == self._painted:
            self.canvas.restore_region(self._background)
            return False
        self._paint_axes()
        margins = self._margins_needed()
        if moved := not np.array_equal(margins, self._margins):
            self._set_margins(margins)
            self.ax.apply_aspect()
            self._paint_axes()
            looks = self._looks()
        self._painted, self._background = looks, self.canvas.copy_from_bbox(self.cell)
        return moved

    def paint_data(self) -> None:
        """Paint the data and titles, with text kept plain and black turned to the theme's ink."""
        titles = [title for title in self._titles if title.get_text()]
        spines = list(self.ax.spines.values()) if self.ax.axison else []
        artists = sorted([*self._data(), *spines, *titles], key=Artist.get_zorder)
        for text in (text for artist in artists for text in artist.findobj(Text)):
            text.set_parse_math(False)
            if to_rgb(text.get_color()) == (0, 0, 0):
                text.set_color(self.theme.ink)
        if legend := self.ax.get_legend():
            legend.get_frame().set(facecolor=self.theme.paper, edgecolor="none")
        room = 2 * min(abs(self.cell.intervalx - self.ax.bbox.intervalx.mean()))
        for title in titles:
            self._shrink(title, FONT_SIZE + 1, room)
        for artist in artists:
            self.ax.draw_artist(artist)

    def _data(self) -> list[Artist]:
        return [child for child in self.ax.get_children() if child not in self._furniture]

    def _axes_shown(self) -> list[Axis]:
        axes = (self.ax.xaxis, self.ax.yaxis)
        return [axis for axis in axes if self.ax.axison and axis.get_visible()]

    def _looks(self) -> object:
        """Return everything that the background depends on."""
        looks: list[object] = [self.ax.bbox.bounds, self.ax.viewLim.bounds]
        for axis in self._axes_shown():
            looks += [axis.get_scale(), axis.get_label_text()]
            if type(axis.get_major_locator()) is not AutoLocator:  # Those follow from the limits.
                ticks = list(axis.get_majorticklocs())
                looks += [ticks, axis.get_major_formatter().format_ticks(ticks)]
        return looks

    def _paint_axes(self) -> None:
        pixels = np.asarray(self.canvas.buffer_rgba()).view(np.uint32)[::-1]
        left, bottom, right, top = map(int, self.cell.extents)
        paper = bytes.fromhex(self.theme.paper[1:] + "ff")
        pixels[bottom:top, left:right] = np.frombuffer(paper, np.uint32)
        for axis in self._axes_shown():
            if axis.get_scale() == "linear":  # A log axis writes its powers in math mode.
                for tick in axis.get_major_ticks():
                    tick.label1.set_parse_math(False)
            axis.label.set_parse_math(False)
            length = self.ax.bbox.width if axis is self.ax.xaxis else self.ax.bbox.height
            self._shrink(axis.label, FONT_SIZE, length + 20 * self.ratio)
            self.ax.draw_artist(axis)

    def _shrink(self, text: Text, size: float, room: float) -> None:
        """Set the text in the given size, or smaller if that is what fits in `room` pixels."""
        text.set_fontsize(size)
        length = max(text.get_window_extent().size)
        if length > room:
            text.set_fontsize(math.floor(1.9 * size * room / length) / 2)

    def _margins_needed(self) -> np.ndarray:
        """Return margins that hold the labels. They never narrow again, or the plot would shake."""
        if not self._axes_shown():
            return np.array(BARE_MARGINS)
        # Even an empty axis label is placed just beyond the tick labels.
        left = self.ax.bbox.x0 - self.ax.yaxis.label.get_window_extent().x0
        bottom = self.ax.bbox.y0 - self.ax.xaxis.label.get_window_extent().y0
        needed = np.ceil(np.array([left, bottom, 0, 0]) / self.ratio) + 2
        most = np.tile(self.cell.size, 2) // (2 * self.ratio)
        return np.maximum(self._margins, np.minimum(needed, most))

    def _set_margins(self, margins: np.ndarray) -> None:
        self._margins = margins
        inner = Bbox.from_extents(*(self.cell.extents + self.ratio * margins * (1, 1, -1, -1)))
        self.ax.set_position(inner.transformed(self.canvas.figure.transFigure.inverted()))
