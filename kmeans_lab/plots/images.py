"""Pixels into a figure, and a figure's pixels out as a small file."""

import base64
import html
import io
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from numpy.typing import ArrayLike
from PIL import Image

FLAT_COLORS = 48
STILL_RATIO = 1.5  # Sharp enough for a dense screen, small enough to commit.

# Two rules for JupyterLab. In a dark theme a chart turns dark too. And a widget from an earlier
# session, of which only an error message is left, gives way to the still picture after it.
STILL_STYLE = """
[data-jp-theme-light=false] .kl-chart {filter: invert(0.933) hue-rotate(180deg)}
.jp-OutputArea-child:has(+ * .kl-still) > .jp-OutputArea-output:not(:has(*)) {display: none}
"""


@dataclass(frozen=True)
class Snapshot:
    """An encoded picture, with the size in CSS pixels at which to show it."""

    data: bytes
    mime: str
    width: float
    height: float

    def display(self, description: str, caption: str, classes: str = "") -> None:
        """Show the picture as a notebook output that needs no kernel.

        Jupyter gives an image output no alt text, so the picture goes as HTML as well.
        """
        from IPython.display import display

        file = io.BytesIO(self.data)
        if self.mime == "image/png":  # A frame is compressed in haste, but this one will be kept.
            classes += " kl-chart"
            image, file = Image.open(file), io.BytesIO()
            image.save(file, "PNG")
        data = base64.b64encode(file.getvalue()).decode()
        tag = (
            f'<img class="{classes.strip()}" alt="{html.escape(description)}" '
            f'width="{round(self.width)}" src="data:{self.mime};base64,{data}">'
            f"<style>{STILL_STYLE}</style>"
        )
        details = {"width": round(self.width), "alt": description}
        bundle = {self.mime: data, "text/html": tag, "text/plain": caption}
        display(bundle, metadata={self.mime: details}, raw=True)


def snapshot(canvas: FigureCanvasAgg, size: ArrayLike, photo: bool = False) -> Snapshot:
    """Encode what is on the canvas: a photo as JPEG, and anything else as a palette PNG."""
    pixels = canvas.buffer_rgba()
    height, width = np.shape(pixels)[:2]
    file = io.BytesIO()
    if photo:
        image = Image.frombuffer("RGBX", (width, height), pixels, "raw", "RGBX", 0, 1)
        image.save(file, "JPEG", quality=85)
    else:
        image = Image.frombytes("RGB", (width, height), pixels, "raw", "RGBX")
        _with_palette(image).save(file, "PNG", compress_level=1)
    mime = "image/jpeg" if photo else "image/png"
    return Snapshot(file.getvalue(), mime, *np.asarray(size).tolist())


def _with_palette(image: Image.Image) -> Image.Image:
    """Return the image in 256 colors, which is several times smaller and quicker to compress."""
    sample = image.resize((image.width // 4 + 1, image.height // 4 + 1), Image.Resampling.NEAREST)
    codes = np.frombuffer(sample.tobytes("raw", "RGBX"), np.uint32)
    colors, counts = np.unique(codes, return_counts=True)
    commonest = colors[np.argsort(-counts, kind="stable")].view(np.uint8).reshape(-1, 4)[:, :3]
    # Flat areas keep their exact colors. Of the rarer ones, on the edges, near twins merge.
    flat, rest = commonest[:FLAT_COLORS], commonest[FLAT_COLORS:]
    palette = np.vstack([flat, rest[_first_of_each(rest // 24)]])
    # Pillow drops a pixel's two lowest bits before it looks for the nearest color.
    palette = palette[_first_of_each(palette // 4)][:256]
    swatch = Image.new("P", (1, 1))
    swatch.putpalette((palette // 4 * 4).tobytes())
    indexed = image.quantize(palette=swatch, dither=Image.Dither.NONE)
    indexed.putpalette(palette.tobytes())
    return indexed


def _first_of_each(colors: np.ndarray) -> np.ndarray:
    """Return, in order, the places where each color first occurs."""
    return np.sort(np.unique(colors @ [1 << 16, 1 << 8, 1], return_index=True)[1])


class _Pixels(Artist):
    """An image that fills its Axes, resized by Pillow in a fraction of `imshow`'s time."""

    def __init__(self, image: Image.Image) -> None:
        super().__init__()
        self.image = image

    def draw(self, renderer: RendererBase) -> None:
        assert self.axes is not None
        left, bottom = map(round, self.axes.bbox.min)
        finer = renderer.get_image_magnification()  # Over 1 in SVG and PDF.
        width, height = (max(1, round(finer * side)) for side in self.axes.bbox.size)
        shrinking = width < self.image.width
        resample = Image.Resampling.BOX if shrinking else Image.Resampling.NEAREST
        resized = self.image.resize((width, height), resample).convert("RGBA")
        renderer.draw_image(renderer.new_gc(), left, bottom, np.asarray(resized)[::-1].copy())


def draw_image(ax: Axes, pixels: np.ndarray) -> Artist:
    """Fill the Axes with `pixels`: uint8 of shape (h, w) for gray, or (h, w, 3) for color."""
    height, width = pixels.shape[:2]
    ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
    ax.set_axis_off()
    return ax.add_artist(_Pixels(Image.fromarray(pixels)))
