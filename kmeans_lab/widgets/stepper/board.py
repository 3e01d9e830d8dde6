"""What the user can change by hand: the points, and where the centers start."""

from typing import Any

import numpy as np

from ...plots.regions import snap
from ..views import Points


class Board:
    """The points, in the data's own units, and the centers, as k-means sees them."""

    def __init__(self, data: Any, source: str | None = None) -> None:
        self.points = Points(data)
        self.original = self.points.X
        self.source = source  # Code that gives the data, if it is one of the shapes.
        self.placed: np.ndarray | None = None  # The first centers, if placed by hand.
        self.colors = np.empty(0, dtype=int)
        self._held = 0
        self._rng = np.random.default_rng(0)

    @property
    def is_untouched(self) -> bool:
        """Whether the points are exactly the data that was given."""
        return self.points.X is self.original and not self.points.left_out

    def with_center(self, centers: np.ndarray, place: np.ndarray) -> np.ndarray:
        """Return the centers with one more, which takes the first color that is free."""
        colors = self.colors[: len(centers)]
        self.colors = np.append(colors, min(set(range(len(colors) + 1)) - set(colors)))
        return np.vstack([centers, place])

    def without_center(self, centers: np.ndarray, index: int) -> np.ndarray:
        """Return the centers without this one; the rest keep their colors."""
        self.colors = np.delete(self.colors, index)
        return np.delete(centers, index, axis=0)

    def add_point(self, place: np.ndarray) -> None:
        """Add one point."""
        self.points.replace(np.vstack([self.points.X, place]))

    def scatter(self, place: np.ndarray, brush: np.ndarray) -> np.ndarray:
        """Return a random place under the brush, whose radius along each axis is `brush`."""
        return self._rng.normal(place, brush / 1.5)

    def erase(self, place: np.ndarray, brush: np.ndarray, keep: int) -> None:
        """Remove the points under the brush, unless fewer than `keep` would be left."""
        others = self.points.X[self._distances(place, brush) > 1]
        if keep <= len(others) < len(self.points.X):
            self.points.replace(others)

    def pick_up(self, place: np.ndarray, brush: np.ndarray) -> None:
        """Take hold of the nearest point."""
        self._held = int(self._distances(place, brush).argmin())

    def carry(self, place: np.ndarray) -> None:
        """Move the point that was picked up."""
        X = self.points.X.copy()
        X[min(self._held, len(X) - 1)] = place
        self.points.replace(X)

    def _distances(self, place: np.ndarray, brush: np.ndarray) -> np.ndarray:
        return np.linalg.norm((self.points.X - place) / brush, axis=1)


def tidy(places: np.ndarray, X: np.ndarray, metric: Any) -> np.ndarray:
    """Round places to a thousandth of the data's range, so that they are short in code.

    Hamming distance knows only the values that occur, so there they go to the nearest of those.

    >>> tidy(np.array([[1.23456, 123.456]]), np.array([[0, 0], [5, 500]]), "euclidean").tolist()
    [[1.235, 123.5]]
    """
    columns = []
    for place, values in zip(places.T, X.T, strict=True):
        decimals = 3 - int(np.floor(np.log10(np.ptp(values) or 1)))
        columns.append(snap(place, values) if metric == "hamming" else place.round(decimals))
    return np.column_stack(columns)
