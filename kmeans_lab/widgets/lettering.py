"""A canvas that draws each piece of text once, and stamps it from then on.

Letters are the dearest thing in a frame, and nearly all of them were in the frame before.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from PIL import Image


class StampingCanvas(FigureCanvasAgg):
    """An Agg canvas for a figure that is drawn many times, at the dpi that it has now."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        width, height = map(round, figure.bbox.size)
        self.renderer = _StampingRenderer(width, height, figure.dpi)

    def get_renderer(self) -> RendererAgg:
        return self.renderer


class _StampingRenderer(RendererAgg):
    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath or angle not in (0, 90):
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        color = (*gc.get_rgb()[:3], gc.get_alpha())
        pixels, right, down = _stamp(s, prop.copy(), color, angle, self.dpi)
        gc.set_alpha(1)  # The stamp is already as faint as it should be.
        self.draw_image(gc, round(x) + right, self.height - round(y) - down, pixels)


@lru_cache(maxsize=256)
def _stamp(
    text: str, font: FontProperties, color: Any, angle: float, dpi: float
) -> tuple[np.ndarray, int, int]:
    """Return the text's pixels, and how far their bottom left corner is from where it starts."""
    em = round(font.get_size_in_points() * dpi / 72)
    length = min(em * (len(text) + 4), 4000)
    width, height = (length, 4 * em) if angle == 0 else (4 * em, length)
    x, y = 2 * em, height - 2 * em
    scratch = RendererAgg(width, height, dpi)
    gc = scratch.new_gc()
    gc.set_foreground(color)
    scratch.draw_text(gc, x, y, text, font, angle)
    pixels = np.asarray(scratch.buffer_rgba())
    left, top, right, bottom = Image.fromarray(pixels).getbbox() or (0, 0, 1, 1)
    return pixels[top:bottom, left:right][::-1].copy(), left - x, bottom - y
