"""What clicks and drags on the playground's picture do. Each makes a new setup."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from ..handles import Handles
from ..views import MOST_CLUSTERS
from .scene import Scene
from .setup import BY_HAND, Board, Setup, tidy

TOOLS = "add a center", "add points", "move a point", "erase points"
ADD_CENTER, ADD_POINTS, MOVE_POINT, ERASE = TOOLS
BRUSH = 0.05  # Its radius, as a share of the picture's height.


class Editor:
    """Turns gestures into setups, and hands each to `on_edit`."""

    def __init__(self, on_edit: Callable[[Setup], None]) -> None:
        self.handles = Handles(self._move, self._remove, self._press, self._edit_points)
        self._on_edit = on_edit
        self._rng = np.random.default_rng(0)
        self._held = 0

    def show(self, ax: Axes, scene: Scene, centers: np.ndarray, tool: str) -> None:
        """Put handles on the centers, which are at these places in the picture."""
        self._setup, self._centers, self._tool = scene.setup, centers, tool
        self._colors = tuple(scene.colors.tolist())
        if scene.setup.init != BY_HAND and scene.steps:
            # A seeded start would jump about with every new point, so an edit holds it still.
            start = scene.steps[0].centers
            self._setup = replace(scene.setup, placed=start, colors=self._colors)
        radius = BRUSH * ax.bbox.height * np.divide(ax.viewLim.size, ax.bbox.size)
        self._brush = np.ptp(scene.setup.data.unscale(np.array([0 * radius, radius])), axis=0)
        self.handles.show(ax, centers, click=tool, grab=tool == ADD_CENTER)

    def _move(self, index: int, place: np.ndarray) -> None:
        if index < len(self._centers):
            centers = self._centers.copy()
            centers[index] = place
            self._start_from(centers, self._colors)

    def _remove(self, index: int) -> None:
        if index < len(self._centers):
            colors = self._colors[:index] + self._colors[index + 1 :]
            self._start_from(np.delete(self._centers, index, axis=0), colors)

    def _press(self, place: np.ndarray) -> None:
        k = len(self._centers)
        if self._tool != ADD_CENTER:
            self._edit_points(place, first=True)
        elif k < min(MOST_CLUSTERS, len(self._setup.data.X)):
            self._start_from(np.vstack([self._centers, place]), self._colors)

    def _start_from(self, centers: np.ndarray, colors: tuple[int, ...]) -> None:
        self._setup = self._setup.with_centers(centers, colors)
        self._centers, self._colors = centers, colors
        self._on_edit(self._setup)

    def _edit_points(self, place: np.ndarray, first: bool = False) -> None:
        if board := self._edited_board(self._setup.data.unscale(place[np.newaxis]), first):
            self._setup = replace(self._setup, board=board)
            self._on_edit(self._setup)

    def _edited_board(self, place: np.ndarray, first: bool) -> Board | None:
        board, metric = self._setup.board, self._setup.metric
        if self._tool == ADD_POINTS:
            place = place if first else self._rng.normal(place, self._brush / 1.5)
            return board.with_point(len(board.points.X), tidy(place, board.original.X, metric))
        distances = np.linalg.norm((board.points.X - place) / self._brush, axis=1)
        if self._tool == MOVE_POINT:
            self._held = int(distances.argmin()) if first else min(self._held, len(distances) - 1)
            return board.with_point(self._held, tidy(place, board.original.X, metric))
        erased = distances <= 1
        can_erase = self._tool == ERASE and (~erased).sum() >= max(1, self._setup.k)
        return board.without(erased) if can_erase and erased.any() else None
