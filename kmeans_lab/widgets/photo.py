"""Lesson 08: a photograph, repainted in the K colors that k-means picks for it."""

import math
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from .. import KMeans
from ..datasets import FOLDER
from ..datasets.photos import MAX_BYTES, read_photo
from ..plots import draw_image, theme_of
from ..plots.marks import sample_rows
from .controls import notches, row, seed_slider
from .live import Live, Notice
from .transfer import Upload, unless_plain
from .views import count, fit_quietly

SAMPLE = 6000  # More pixels than this hardly improve the palette.


class compress_photo(Live):
    """A widget that repaints a photograph in K colors, and says how much space that saves.

    A photo is shrunk to at most 720 pixels a side, and the colors are fitted to 6,000 pixels.

    Attributes
    ----------
    original, compressed : uint8 array of shape (height, width, 3)
    palette : uint8 array of shape (K, 3)

    Examples
    --------
    >>> widget = compress_photo()
    >>> widget.controls["k"].value = 16
    >>> widget.palette.shape, widget.compressed.shape
    ((16, 3), (200, 300, 3))
    """

    compressed: np.ndarray
    palette: np.ndarray

    def __init__(self, path: str | Path = FOLDER / "coffee.png") -> None:
        self._use(read_photo(path))
        self.upload = Upload("Upload a photo", "image/*", MAX_BYTES)
        controls = {"k": notches("K", [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64], 4)}
        controls["seed"] = seed_slider()
        above = [row(*controls.values(), *unless_plain(self.upload))]
        super().__init__(self._show, controls, panels=2, height=400, photo=True, above=above)
        self.upload.on_file = self.callback(self._open_upload)

    def _open_upload(self) -> None:
        try:
            self._use(read_photo(self.upload.take()[1]))
        except ValueError as error:
            raise Notice(str(error)) from error

    def _use(self, photo: np.ndarray) -> None:
        """Find the photo's distinct colors, so that each is assigned to a center only once."""
        self.original, pixels = photo, photo.reshape(-1, 3)
        self._sample = pixels[sample_rows(len(pixels), SAMPLE)]
        _, first, self._color_of_pixel = np.unique(
            pixels @ [65536, 256, 1], return_index=True, return_inverse=True
        )
        self._colors = pixels[first].astype(float)

    def _show(self, left: Axes, right: Axes, k: int, seed: int) -> str:
        model = KMeans(min(k, len(self._sample)), tol=1e-3, random_state=seed)
        centers = fit_quietly(model, self._sample).cluster_centers_.round().astype(np.uint8)
        repainted = centers.take(model.predict(self._colors), axis=0)
        self.compressed = repainted.take(self._color_of_pixel, axis=0).reshape(self.original.shape)
        self.palette = np.unique(centers, axis=0)

        k = len(self.palette)
        _draw(left, self.original, self._sample, f"Original: {count(len(self._colors), 'color')}")
        _draw(right, self.compressed, self.palette, f"Palette of {count(k, 'color')}")
        height, width, _ = self.original.shape
        bits = math.ceil(math.log2(k))
        before, after = self.original.size, math.ceil(height * width * bits / 8) + self.palette.size
        return (
            f"At {width} by {height} pixels, the photo takes {before:,} bytes in full color. "
            f"With the palette and {count(bits, 'bit')} for each pixel, it takes {after:,} bytes, "
            f"which saves {math.floor(100 * (1 - after / before))}%."
        )


def _draw(ax: Axes, photo: np.ndarray, colors: np.ndarray, title: str) -> None:
    """Draw the photo above a strip of the colors, from dark to light."""
    height, width, _ = photo.shape
    colors = colors[np.argsort(colors @ [0.3, 0.59, 0.11])]
    strip = colors[np.arange(width) * len(colors) // width]
    paper = np.round(255 * np.array(to_rgb(theme_of(ax).paper))).astype(np.uint8)
    gap = np.broadcast_to(paper, (height // 40 + 1, width, 3))
    draw_image(ax, np.vstack([photo, gap, np.broadcast_to(strip, (height // 8 + 1, width, 3))]))
    ax.set_title(title)
