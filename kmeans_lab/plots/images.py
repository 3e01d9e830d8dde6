"""Pixels into a figure, and a figure's pixels out as a small file."""

import base64
import io
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from .style import DPI

FLAT_COLORS = 48
STILL_RATIO = 1.5  # Sharp enough for a dense screen, small enough to commit.


@dataclass(frozen=True)
class Snapshot:
    """An encoded picture, with the size in CSS pixels at which to show it."""

    data: bytes
    mime: str
    width: float
    height: float

    def display(self, description: str, caption: str) -> None:
        """Show the picture as a notebook output that needs no kernel."""
        from IPython.display import display

        bundle = {self.mime: base64.b64encode(self.data).decode(), "text/plain": caption}
        details = {"width": round(self.width), "alt": description}
        display(bundle, metadata={self.mime: details}, raw=True)


def snapshot(canvas: FigureCanvasAgg, photo: bool = False) -> Snapshot:
    """Encode what is on the canvas: a photo as JPEG, and anything else as a palette PNG."""
    pixels = canvas.buffer_rgba()
    height, width = np.shape(pixels)[:2]
    image = Image.frombytes("RGB", (width, height), pixels, "raw", "RGBX")
    file = io.BytesIO()
    if photo:
        image.save(file, "JPEG", quality=88)
    else:
        _with_palette(image).save(file, "PNG", compress_level=1)
    ratio = canvas.figure.dpi / DPI
    mime = "image/jpeg" if photo else "image/png"
    return Snapshot(file.getvalue(), mime, width / ratio, height / ratio)


def _with_palette(image: Image.Image) -> Image.Image:
    """Return the image in 256 colors, which is several times smaller and quicker to compress."""
    sample = image.resize((image.width // 4 + 1, image.height // 4 + 1), Image.Resampling.NEAREST)
    codes = np.frombuffer(sample.tobytes("raw", "RGBX"), np.uint32)
    colors, counts = np.unique(codes, return_counts=True)
    commonest_first = (
        colors[np.argsort(-counts, kind="stable")].view(np.uint8).reshape(-1, 4)[:, :3]
    )
    # Flat areas keep their exact colors. Of the rarer ones, on the edges, near twins merge.
    flat, rest = commonest_first[:FLAT_COLORS], commonest_first[FLAT_COLORS:]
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
        left, bottom, width, height = (max(1, round(side)) for side in self.axes.bbox.bounds)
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
