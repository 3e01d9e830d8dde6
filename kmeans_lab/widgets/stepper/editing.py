"""What clicks and drags on the playground's picture do."""

from collections.abc import Callable

import ipywidgets
import numpy as np
from matplotlib.axes import Axes

from ..handles import Handles
from ..views import MOST_CLUSTERS
from .board import tidy
from .scene import Scene

BRUSH = 0.05  # Its radius, as a share of the picture's height.


class Editor:
    """Changes the board. Each change starts a new run, from centers placed by hand."""

    scene: Scene

    def __init__(self, tool: ipywidgets.Dropdown, on_change: Callable[[], None]) -> None:
        self.handles = Handles(self._move, self._remove, self._press, self._sweep)
        self._tool, self._on_change = tool, on_change

    def show(self, ax: Axes, scene: Scene, centers: np.ndarray) -> None:
        """Put handles on the centers, which are at these places in the picture."""
        self.scene, self._centers = scene, centers
        radius = BRUSH * ax.bbox.height * np.divide(ax.viewLim.size, ax.bbox.size)
        self._brush = np.ptp(scene.data.unscale(np.array([0 * radius, radius])), axis=0)
        self.handles.show(ax, centers, click=self._tool.value)

    def _move(self, index: int, place: np.ndarray) -> None:
        if index < len(self._centers):
            centers = self._centers.copy()
            centers[index] = place
            self._start_from(centers)

    def _remove(self, index: int) -> None:
        if index < len(self._centers):
            self._start_from(self.scene.board.without_center(self._centers, index))

    def _press(self, place: np.ndarray) -> None:
        board = self.scene.board
        if self._tool.value != "add a center":
            self._edit_points(place, first=True)
        elif len(self._centers) < min(MOST_CLUSTERS, len(board.points.X)):
            self._start_from(board.with_center(self._centers, place))

    def _sweep(self, place: np.ndarray) -> None:
        if self._tool.value != "add a center":
            self._edit_points(place, first=False)

    def _edit_points(self, place: np.ndarray, first: bool) -> None:
        board, place = self.scene.board, self.scene.data.unscale(place[np.newaxis])[0]
        match self._tool.value:
            case "add points":
                board.add_point(
                    self._allowed(place if first else board.scatter(place, self._brush))
                )
            case "move a point":
                if first:
                    board.pick_up(place, self._brush)
                board.carry(self._allowed(place))
            case "erase points":
                board.erase(place, self._brush, keep=max(1, len(self._centers)))
        # A seeded start would jump about with every new point, so the centers stay as they are.
        self._start_from(self._centers)

    def _allowed(self, place: np.ndarray) -> np.ndarray:
        return tidy(place[np.newaxis], self.scene.board.original, self.scene.metric)[0]

    def _start_from(self, centers: np.ndarray) -> None:
        self._centers = self.scene.board.placed = tidy(
            centers, self.scene.data.X, self.scene.metric
        )
        self._on_change()
