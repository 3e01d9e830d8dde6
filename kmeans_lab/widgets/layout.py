"""Where a widget's panels go, in a window of any size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from matplotlib.transforms import Bbox

from ..plots.images import STILL_RATIO

MAX_WIDTH = 1100
NARROWEST_PANEL = 210
NARROWEST_STACK = 225
SHORTEST_PANEL = 190
ROOMY_PANEL = 190  # In a panel with a shorter side than this, the type gets smaller,
SMALLEST_TYPE = 0.75  # down to this share of its size.


@dataclass(frozen=True)
class Screen:
    """The room for a picture, in CSS pixels. The defaults suit the still saved in a notebook."""

    width: int = 900
    height: int = 10_000
    ratio: float = STILL_RATIO  # The device's pixels to each CSS pixel.
    dark: bool = False
    zoom: float = 0  # While presenting, how many times the page enlarges the widget.
    asks: bool = False  # Whether a script is there to ask for a sharp frame after a light one.
    motion: bool = False  # Whether its user wants things to glide.


@dataclass(frozen=True)
class Arrangement:
    """The panels' relative widths and their arrangement, as `Live` describes them."""

    weights: Sequence[float]
    height: int
    stacked: bool = False

    def fit(self, screen: Screen) -> tuple[list[Bbox], float]:
        """Return each panel's cell, from the bottom left corner, and the scale of the type."""
        room = screen.height
        height = room if screen.zoom else min(room, self.height)
        widest = MAX_WIDTH if len(self.weights) > 1 else round(1.7 * max(height, self.height))
        width = min(screen.width, widest)
        cells = (self._stack if self.stacked else self._grid)(width, height, room)
        shortest = min(cells[0].size if self.stacked else [min(cell.size) for cell in cells])
        is_cramped = self.stacked and cells[0].width == width
        scale = min(shortest / ROOMY_PANEL, width / 400 if is_cramped else 1)
        return cells, float(np.clip(round(scale, 2), SMALLEST_TYPE, 1))

    def _stack(self, width: int, height: int, room: int) -> list[Bbox]:
        """Put the later panels in a column beside the first, or failing that in a row below it."""
        side = max(NARROWEST_STACK, round(width * self.weights[1] / sum(self.weights[:2])))
        if width >= 2.2 * side:
            floors = np.linspace(height, 0, len(self.weights))
            return [Bbox.from_bounds(0, 0, width - side, height)] + [
                Bbox.from_extents(width - side, floor, width, ceiling)
                for ceiling, floor in pairwise(floors)
            ]
        height = min(room, round(1.4 * width))
        low = min(round(0.36 * height), 140)
        walls = width * np.cumsum([0, *self.weights[1:]]) / sum(self.weights[1:])
        return [Bbox.from_extents(0, low, width, height)] + [
            Bbox.from_extents(left, 0, right, low) for left, right in pairwise(walls)
        ]

    def _grid(self, width: int, height: int, room: int) -> list[Bbox]:
        """Wrap the panels into rows while they are too narrow, unless that leaves them smaller."""
        columns = len(self.weights)
        tried = [self._rows(width, height, room, columns)]
        while columns > 1 and min(cell.width for cell in tried[-1]) < NARROWEST_PANEL:
            columns = math.ceil(columns / 2)
            tried.append(self._rows(width, height, room, columns))
        return max(tried, key=lambda cells: min(min(cell.size) for cell in cells))

    def _rows(self, width: int, height: int, room: int, columns: int) -> list[Bbox]:
        cells, top = [], 0.0
        for start in range(0, len(self.weights), columns):
            row = np.array(self.weights[start : start + columns])
            widths = width * row / row.sum() * len(row) / columns
            # A lesser panel that was pushed to a row of its own need not be as tall.
            tall = min(height * row.max() / max(self.weights), 1.3 * widths.max())
            tall = round(max(tall, min(height, SHORTEST_PANEL)))
            top -= tall
            for right, cell_width in zip(widths.cumsum(), widths, strict=True):
                cells.append(Bbox.from_bounds(right - cell_width, top, cell_width, tall))
        squeeze = (1, min(1, room / -top))
        return [Bbox(cell.translated(0, -top).get_points() * squeeze) for cell in cells]
