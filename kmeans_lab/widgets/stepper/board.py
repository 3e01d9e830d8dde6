"""The playground's points, as they were given and as the user has edited them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...metrics import get_metric
from ...plots.regions import snap
from ..views import Points


@dataclass(frozen=True, eq=False)
class Board:
    """Points in the data's own units. An edit makes a new board, so that it can be undone."""

    original: Points
    points: Points
    kept: np.ndarray  # The original row of each of the first points. Any after those were added.

    @classmethod
    def of(cls, data: Any) -> Self:
        """Return the board for an array, a DataFrame or a Dataset."""
        points = Points(data)
        return cls(points, points, np.arange(len(points.X)))

    @property
    def is_edited(self) -> bool:
        return self.points is not self.original

    def with_point(self, row: int, place: np.ndarray) -> Self:
        """Return the board with the point in this row at a place. Past the last row, it is new."""
        X = self.points.X
        return replace(self, points=self.points.replaced(np.vstack([X[:row], place, X[row + 1 :]])))

    def without(self, erased: np.ndarray) -> Self:
        """Return the board without the points for which `erased` is True."""
        points = self.points.replaced(self.points.X[~erased])
        return replace(self, points=points, kept=self.kept[~erased[: len(self.kept)]])


def tidy(places: np.ndarray, X: np.ndarray, metric: Any = "euclidean") -> np.ndarray:
    """Round places to a thousandth of the data's range, so that they are short in code.

    Hamming distance knows only the values that occur, so there they go to the nearest of those.

    >>> tidy(np.array([[1.23456, 123.456]]), np.array([[0, 0], [5, 500]])).tolist()
    [[1.235, 123.5]]
    """
    columns, categorical = [], get_metric(metric).categorical
    for place, values in zip(places.T, X.T, strict=True):
        decimals = 3 - int(np.floor(np.log10(np.ptp(values) or 1)))
        columns.append(snap(place, values) if categorical else place.round(decimals))
    return np.column_stack(columns)
