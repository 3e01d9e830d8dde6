"""Points that are small images, such as the digits, drawn as images."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .figures import figure

WIDTH = 800
TITLE_HEIGHT = 40


def tiles(
    rows: Mapping[str, ArrayLike], shape: tuple[int, int], *, alt: str = "Rows of small images"
) -> Figure:
    """Draw each array of shape (m, pixels) as a titled row of m images; larger values are darker.

    >>> fig = tiles({"Centers": [[0, 1, 1, 0], [1, 1, 0, 0]]}, (2, 2), alt="Two tiny images")
    >>> fig.axes[0].images[0].get_array().tolist()
    [[0.0, 1.0, None, 1.0, 1.0], [1.0, 0.0, None, 0.0, 0.0]]
    """
    strips = [_strip(np.asarray(row, dtype=float).reshape(-1, *shape)) for row in rows.values()]
    height = round(WIDTH * shape[0] / max(strip.shape[1] for strip in strips)) + TITLE_HEIGHT
    fig, axes = figure(len(rows), alt=alt, columns=1, width=WIDTH, height=height)
    for ax, title, strip in zip(axes, rows, strips, strict=True):
        # Blank pixels are pale gray, so that each image stands out from the gaps around it.
        ax.imshow(strip, cmap="gray_r", vmin=-0.08 * np.nanmax(strip), interpolation="nearest")
        ax.set_title(title, loc="left", parse_math=False)
        ax.set_axis_off()
    return fig


def _strip(images: np.ndarray) -> np.ndarray:
    """Return the images in one row, with a transparent column between neighbors."""
    spaced = np.pad(images, [(0, 0), (0, 0), (0, 1)], constant_values=np.nan)
    return np.hstack(list(spaced))[:, :-1]
