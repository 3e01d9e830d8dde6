"""Where a widget's panels go, on a screen of any width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from matplotlib.transforms import Bbox

MAX_WIDTH = 1100
NARROWEST_PANEL = 210
NARROWEST_STACK = 270
SHORTEST_PANEL = 190


@dataclass(frozen=True)
class Layout:
    """The panels' relative widths and their arrangement, as `Live` describes them."""

    weights: Sequence[float]
    columns: int
    height: int
    stacked: bool = False

    def cells(self, width: int) -> list[Bbox]:
        """Return each panel's cell in CSS pixels, measured from the bottom left corner."""
        width = min(width, MAX_WIDTH if len(self.weights) > 1 else round(1.7 * self.height))
        if self.stacked:
            side = round(width * self.weights[1] / sum(self.weights[:2]))
            return self._stack(width, side) if side >= NARROWEST_STACK else self._rows(width, 1)
        columns = self.columns
        while columns > 1 and self._narrowest(width, columns) < NARROWEST_PANEL:
            columns = math.ceil(columns / 2)
        return self._rows(width, columns)

    def _narrowest(self, width: int, columns: int) -> float:
        return width * min(self.weights) / sum(self.weights[:columns])

    def _stack(self, width: int, side: int) -> list[Bbox]:
        floors = np.linspace(self.height, 0, len(self.weights))
        return [Bbox.from_bounds(0, 0, width - side, self.height)] + [
            Bbox.from_extents(width - side, floor, width, ceiling)
            for ceiling, floor in pairwise(floors)
        ]

    def _rows(self, width: int, columns: int) -> list[Bbox]:
        cells, top = [], 0
        for start in range(0, len(self.weights), columns):
            row = np.array(self.weights[start : start + columns])
            widths = width * row / row.sum() * len(row) / columns
            # A lesser panel that was pushed to a row of its own need not be as tall.
            height = min(self.height * row.max() / max(self.weights), 1.1 * widths.max())
            height = round(max(height, min(self.height, SHORTEST_PANEL)))
            top -= height
            for right, cell_width in zip(widths.cumsum(), widths, strict=True):
                cells.append(Bbox.from_bounds(right - cell_width, top, cell_width, height))
        return [cell.translated(0, -top) for cell in cells]
