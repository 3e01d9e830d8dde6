"""One lasting figure that repaints only what changed.

Most of the time that matplotlib spends on a small plot goes on ticks and their labels, and
these seldom change from frame to frame. So each panel keeps a picture of its empty axes, and
paints it afresh only when the limits, ticks or labels are different.
"""

import io
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator
from matplotlib.transforms import Bbox, TransformedBbox

from ..plots.images import Snapshot, snapshot
from ..plots.style import DARK, DPI, FONT_SIZE, LIGHT, Theme, dress
from .layout import Arrangement, Screen
from .lettering import StampingCanvas

MARGINS = (58, 44, 12, 6)  # Left, bottom, right and top of a panel, in CSS pixels.
BARE_MARGINS = (4, 4, 4, 6)
TITLE_MARGIN = 28
LIGHT_PIXELS = 330_000
SAVED_RATIO = 3


class Stage:
    """A figure whose panels fit a screen. What is drawn on it can be painted at any pixel ratio."""

    def __init__(self, screen: Screen, layout: Arrangement, with_math: bool = False) -> None:
        cells, self._scale = layout.fit(screen)
        self.size = np.round(Bbox.union(cells).size)
        theme = DARK if screen.dark else LIGHT
        self.figure = Figure(tuple(self.size / self._scale / DPI), facecolor=theme.paper)
        self.figure.set_layout_engine("none")
        self._canvases: dict[float, FigureCanvasAgg] = {}  # One for each pixel ratio.
        self.panels = [
            Panel(self.figure, Bbox(cell.get_points() / self.size), theme, with_math)
            for cell in cells
        ]
        self.axes = [panel.ax for panel in self.panels]
        # A frame that another is likely to follow has fewer pixels, if that saves enough.
        light = max(1, screen.zoom, math.sqrt(LIGHT_PIXELS / self.size.prod()))
        self.light_ratio = light if screen.asks and light < 0.8 * screen.ratio else screen.ratio
        self._use(self.light_ratio)

    def compose(self, draw: Callable[..., object], ratio: float) -> None:
        """Empty the panels, have `draw` fill them, and paint them."""
        self._use(ratio)
        for _ in range(3):  # Again, if labels changed the room that the drawing was made for.
            for panel in self.panels:
                panel.clear()
            draw(*self.axes)
            if self.figure.axes != self.axes:
                raise ValueError(
                    "A widget cannot take on more Axes, as a color bar or a twin axis needs. "
                    "Put a color bar inside the panel: cax=ax.inset_axes([0.85, 0.1, 0.03, 0.8])."
                )
            moved = [one.paint_background(self.canvas) and one.make_room() for one in self.panels]
            if not any(moved):
                break
        self.paint(ratio)

    def paint(self, ratio: float) -> None:
        """Paint what was last drawn, with this many pixels to each CSS pixel."""
        self._use(ratio)
        for panel in self.panels:
            panel.paint_background(self.canvas)
            panel.paint_data()

    def snapshot(self, photo: bool = False) -> Snapshot:
        """Return what was last painted."""
        return snapshot(self.canvas, self.size, photo)

    def export(self, kind: str) -> bytes:
        """Return what was last drawn as a file of this kind: "png", "svg" or "pdf"."""
        file = io.BytesIO()
        FigureCanvasAgg(self.figure).print_figure(file, SAVED_RATIO * DPI, "auto", format=kind)
        return file.getvalue()

    def _use(self, ratio: float) -> None:
        self.figure.set_dpi(DPI * ratio * self._scale)
        if ratio not in self._canvases:
            self._canvases[ratio] = StampingCanvas(self.figure)
            self.figure.draw_artist(self.figure.patch)
        self.canvas = self._canvases[ratio]
        self.figure.set_canvas(self.canvas)


class Panel:
    """An Axes in its own cell of the figure, with a saved picture of its background."""

    def __init__(self, figure: Figure, cell: Bbox, theme: Theme, with_math: bool) -> None:
        self.figure, self.theme, self.with_math = figure, theme, with_math
        self.cell = TransformedBbox(cell, figure.transFigure)
        self.ax: Axes = figure.add_axes((0, 0, 1, 1))
        dress(self.ax, theme)
        self._furniture = set(self.ax.get_children())
        self._titles = [child for child in self.ax.get_children() if isinstance(child, Text)]
        self._labels = [*self._titles, self.ax.xaxis.label, self.ax.yaxis.label]
        for text in self._labels:
            text.set_parse_math(with_math)
        self._backgrounds: dict[float, tuple[object, Any]] = {}  # The last one at each dpi.
        self._set_margins(np.array(MARGINS))

    @property
    def ratio(self) -> float:
        return self.figure.dpi / DPI

    def clear(self) -> None:
        """Remove the data and titles. `Axes.clear` would also rebuild the ticks, slowly."""
        self.ax.child_axes.clear()  # An inset that holds a color bar cannot remove itself.
        for artist in self._data():
            artist.remove()
        for title in self._titles:
            title.set_text("")
        self.ax.containers.clear()
        self.ax.relim()
        self.ax.set_autoscale_on(True)
        self.ax.set_prop_cycle(color=self.theme.colors)

    def paint_background(self, canvas: FigureCanvasAgg) -> bool:
        """Paint the empty axes, and return whether they look different from last time."""
        self.ax.apply_aspect()
        looks = self._looks()
        painted, background = self._backgrounds.get(self.ratio, (None, None))
        if looks != painted:
            pixels = Bbox(np.round(self.cell.get_points()))
            paper = Rectangle((pixels.x0, pixels.y0), *pixels.size, color=self.theme.paper, lw=0)
            paper.draw(canvas.get_renderer())
            self._paint_axes()
            self._backgrounds[self.ratio] = looks, canvas.copy_from_bbox(pixels)
        else:
            canvas.restore_region(background)
        return looks != painted

    def make_room(self) -> bool:
        """Move the axes in to fit the labels just painted, and return whether they had to."""
        margins = np.array(BARE_MARGINS)
        if self._axes_shown():
            # Even an empty axis label is placed just beyond the tick labels.
            left = self.ax.bbox.x0 - self.ax.yaxis.label.get_window_extent().x0
            bottom = self.ax.bbox.y0 - self.ax.xaxis.label.get_window_extent().y0
            needed = np.ceil(np.array([left, bottom, 0, 0]) / self.ratio) + 2
            most = np.tile(self.cell.size, 2) // (2 * self.ratio)
            # Margins never narrow again, or the plot would shake.
            margins = np.maximum(self._margins, np.minimum(needed, most))
        if self._has_title() or self.ax.yaxis.get_offset_text().get_text():  # Such as 1e8.
            margins[3] = TITLE_MARGIN
        if moved := not np.array_equal(margins, self._margins):
            self._set_margins(margins)
        return moved

    def paint_data(self) -> None:
        """Paint the data and titles, with black text turned to the theme's ink."""
        titles = [title for title in self._titles if title.get_text()]
        spines = list(self.ax.spines.values()) if self.ax.axison else []
        artists = sorted([*self._data(), *spines, *titles], key=Artist.get_zorder)
        for text in (text for artist in artists for text in artist.findobj(Text)):
            self._read_as_asked(text)
            if to_rgb(text.get_color()) == (0, 0, 0):
                text.set_color(self.theme.ink)
        if legend := self.ax.get_legend():
            legend.get_frame().set(facecolor=self.theme.paper, edgecolor="none")
        room = 2 * min(abs(self.cell.intervalx - self.ax.bbox.intervalx.mean()))
        for title in titles:
            self._shrink(title, FONT_SIZE + 1, room)
        for artist in artists:
            self.ax.draw_artist(artist)

    def _read_as_asked(self, text: Text) -> None:
        """Dollar signs mean math if the widget asks for that, or if a title or axis label does."""
        text.set_parse_math(self.with_math or (text in self._labels and text.get_parse_math()))

    def _has_title(self) -> bool:
        return any(title.get_text() for title in self._titles)

    def _data(self) -> list[Artist]:
        return [child for child in self.ax.get_children() if child not in self._furniture]

    def _axes_shown(self) -> list[Axis]:
        axes = (self.ax.xaxis, self.ax.yaxis)
        return [axis for axis in axes if self.ax.axison and axis.get_visible()]

    def _looks(self) -> object:
        """Return everything that the background and the margins depend on."""
        looks: list[object] = [self.ax.bbox.bounds, self.ax.viewLim.bounds, self._has_title()]
        for axis in self._axes_shown():
            self._read_as_asked(axis.label)
            looks += [axis.get_scale(), axis.get_label_text(), axis.label.get_parse_math()]
            if type(axis.get_major_locator()) is not AutoLocator:  # Those follow from the limits.
                ticks = list(axis.get_majorticklocs())
                looks += [ticks, axis.get_major_formatter().format_ticks(ticks)]
        return looks

    def _paint_axes(self) -> None:
        for axis in self._axes_shown():
            if axis.get_scale() == "linear":  # A log axis writes its powers in math mode.
                for tick in axis.get_major_ticks():
                    self._read_as_asked(tick.label1)
            length = self.ax.bbox.width if axis is self.ax.xaxis else self.ax.bbox.height
            self._shrink(axis.label, FONT_SIZE, length + 20 * self.ratio)
            self.ax.draw_artist(axis)

    def _shrink(self, text: Text, size: float, room: float) -> None:
        """Set the text in the given size, or smaller if that is what fits in `room` pixels."""
        text.set_fontsize(size)
        length = max(text.get_window_extent().size)
        if length > room:
            text.set_fontsize(math.floor(1.9 * size * room / length) / 2)

    def _set_margins(self, margins: np.ndarray) -> None:
        self._margins = margins
        inner = Bbox.from_extents(*(self.cell.extents + self.ratio * margins * (1, 1, -1, -1)))
        self.ax.set_position(inner.transformed(self.figure.transFigure.inverted()))
