"""Decision regions: the part of the plane that is nearest to each center, under any metric."""

from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path

from ..metrics import get_metric
from .marks import IN_ORDER, Colors
from .style import theme_of

GRID = 96
GRID_FOR_FUNCTIONS = 40  # A user's function is called once for each grid point and center.


def draw_regions(
    ax: Axes,
    centers: np.ndarray,
    metric: Any = "euclidean",
    colors: Colors = IN_ORDER,
    X: np.ndarray | None = None,
) -> None:
    """Shade each center's region, out to the present limits of the Axes.

    Under Hamming distance only the values that occur in `X` mean anything, so every place
    takes the color of the nearest combination of them.
    """
    theme, measure = theme_of(ax), get_metric(metric)
    size = GRID_FOR_FUNCTIONS if callable(metric) else GRID
    xs, ys = np.linspace(*ax.get_xlim(), size), np.linspace(*ax.get_ylim(), size)
    places = [xs, ys]
    if measure.categorical and X is not None:
        places = [snap(xs, X[:, 0]), snap(ys, X[:, 1])]
    grid = np.stack(np.meshgrid(*places), axis=-1).reshape(-1, 2)
    if measure.directional:
        grid[~grid.any(axis=1)] = 1  # The origin has no direction.

    outlines, tints, mesh = [], [], np.meshgrid(xs, ys)
    for cluster, lead in enumerate(_leads(measure.distances(grid, centers))):
        contours = contour_generator(*mesh, lead.reshape(size, size), fill_type="ChunkCombinedCode")
        (corners,), (codes,) = contours.filled(0, np.inf)  # type: ignore[misc]
        if corners is not None:
            outlines.append(Path(corners, codes))
            tints.append(theme.tint(colors[cluster]))
    style: dict[str, Any] = {"edgecolors": theme.border, "linewidths": 1.5, "zorder": 0}
    ax.add_collection(PathCollection(outlines, facecolors=tints, **style), autolim=False)


def _leads(distances: np.ndarray) -> np.ndarray:
    """Return, for each center, how much nearer it is than any other: positive in its region.

    The border is where the lead crosses zero, which falls smoothly between the grid points.
    """
    by_center = np.array(distances.T, dtype=float, order="C")
    if len(by_center) == 1:
        return np.ones_like(by_center)
    # A tie goes to the lowest-numbered center, and Manhattan ties can cover whole areas.
    handicap = 1e-12 * (by_center.max() or 1)
    by_center += handicap * np.arange(len(by_center))[:, np.newaxis]
    nearest = by_center.min(axis=0)
    is_nearest = by_center == nearest
    second = np.where(is_nearest, np.inf, by_center).min(axis=0)
    return np.where(is_nearest, second, nearest) - by_center


def snap(places: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the nearest of the values to each place."""
    values = np.unique(values)
    return values[np.searchsorted((values[:-1] + values[1:]) / 2, places)]
