"""Everything that decides a run, as one value that never changes.

The playground's whole state is a `Setup` and a step number. A control or a gesture makes a new
setup from the old one, and Undo goes back to an earlier one.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ... import KMeans
from ...datasets import SHAPES
from ...metrics import get_metric
from ...plots.regions import snap
from ..live import Notice
from ..views import MOST_CLUSTERS, NO_SCALER, Points, Scaled, start_names

BY_HAND = "by hand"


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


@dataclass(frozen=True, eq=False)
class Setup:
    """The points and the settings. Each setting has a control of the same name."""

    board: Board
    metric: Any
    init: str
    k: int
    seed: int
    shape: str = ""
    k_limit: int = MOST_CLUSTERS
    scaler: str = NO_SCALER
    # The first centers, as k-means sees them, if the seed is not to choose them all. There may be
    # more than K, so that turning K down and up again loses none.
    placed: np.ndarray | None = None
    colors: tuple[int, ...] = ()  # Of those centers.

    @property
    def data(self) -> Scaled:
        """The points as k-means sees them."""
        return self.board.points.scaled(self.scaler)

    def most_clusters(self) -> int:
        """Return how far the slider for K can go."""
        n_placed = 0 if self.placed is None else min(len(self.placed), len(self.data.X))
        return max(self.board.points.most_clusters(self.k_limit), n_placed)

    def starts(self) -> dict[str, str]:
        """Return the choices of `init`, by their names in the menu."""
        can_place = self.data.X.shape[1] == 2 or self.init == BY_HAND
        return start_names(self.metric) | ({BY_HAND: BY_HAND} if can_place else {})

    def with_settings(self, **changes: Any) -> Self:
        """Return the setup after some controls have changed. Edits last wherever they can."""
        new = replace(self, **changes)
        if "shape" in changes:
            init = "uniform" if new.init == BY_HAND else new.init
            new = replace(new, board=Board.of(SHAPES[new.shape]()), init=init)
        if new.init != BY_HAND:
            new = replace(new, placed=None, colors=(), k=new.k or 3)
        elif "init" in changes:
            new = replace(new, placed=new.data.X[:0], colors=(), k=0)
        elif "scaler" in changes and self.placed is not None:
            same_places = new.data.scale(self.data.unscale(self.placed))
            new = replace(new, placed=tidy(same_places, new.data.X))
        init = new.init if new.init in new.starts().values() else "k-means++"
        return replace(new, init=init, k=min(new.k, new.most_clusters()))

    def with_centers(self, centers: np.ndarray, colors: tuple[int, ...]) -> Self:
        """Return the setup that starts from these centers, placed by hand."""
        placed = tidy(centers, self.data.X, self.metric)
        return replace(self, init=BY_HAND, k=len(placed), placed=placed, colors=colors)

    def model(self) -> KMeans:
        """Return the model to run."""
        if self.placed is None:
            return KMeans(self.k, metric=self.metric, init=self.init, random_state=self.seed)
        metric, centers = get_metric(self.metric), self.placed[: self.k]
        if metric.categorical:
            centers = tidy(centers, self.data.X, self.metric)
        if metric.directional and not centers.any(axis=1).all():
            raise Notice(
                "A center is at the origin, where it has no direction. Choose another metric or "
                "start."
            )
        if len(centers) < self.k:  # K was turned up, so the seed chooses points for the rest.
            seeded = KMeans(self.k, metric=self.metric, init="random", random_state=self.seed)
            centers = np.vstack([centers, next(seeded.steps(self.data.X)).centers[len(centers) :]])
        return KMeans(self.k, metric=self.metric, init=centers)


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
