"""Keep a cluster's color from one clustering to the next.

k-means numbers its clusters in no useful order. Colored by number, two runs that found the
very same clusters would look different.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from .style import N_COLORS


def are_names(labels: ArrayLike) -> bool:
    """Return whether these labels name classes, such as species, rather than number clusters."""
    return np.asarray(labels).dtype.kind not in "iu"


def group_numbers(labels: ArrayLike, n_clusters: int = 0) -> np.ndarray:
    """Return the labels as numbers of colors. The label -1, for a point in no cluster, stays.

    Labels below 8, or below `n_clusters`, already are such numbers. Others are numbered in order.

    >>> group_numbers([2, 0, 2]), group_numbers([16, -1, 8]), group_numbers(["bee", "ant"])
    (array([2, 0, 2]), array([ 1, -1,  0]), array([1, 0]))
    """
    labels = np.asarray(labels)
    if labels.dtype.kind not in "iuf":
        return np.unique(labels.astype(str), return_inverse=True)[1]
    if np.isin(labels, np.arange(-1, max(n_clusters, N_COLORS))).all():
        return labels.astype(np.intp)
    return np.where(labels == -1, -1, np.unique(labels[labels != -1]).searchsorted(labels))


def match_colors(labels: ArrayLike, earlier: ArrayLike, n_clusters: int = 0) -> np.ndarray:
    """Return a color number for each cluster, to agree as far as possible with an earlier picture.

    Parameters
    ----------
    labels : array of shape (n,)
        Each point's cluster now.
    earlier : array of shape (n,)
        Each point's color number in the earlier picture, or its class.
    n_clusters : int, optional
        Needed only if the last clusters may be empty.

    Examples
    --------
    >>> match_colors([1, 1, 0, 0, 2], earlier=[0, 0, 1, 1, 1])
    array([1, 0, 2])
    """
    return _pair_up(_shared_points(group_numbers(labels, n_clusters), earlier, n_clusters))


class ColorKeeper:
    """Colors each clustering of the same points to agree with the one before it.

    If the points' `classes` are given, the cluster that holds most of a class has its color.

    >>> keep = ColorKeeper()
    >>> keep([0, 0, 1, 1]), keep([1, 1, 0, 0])
    (array([0, 1]), array([1, 0]))
    """

    def __init__(self, classes: ArrayLike | None = None) -> None:
        self._classes = None if classes is None else group_numbers(classes)
        self._earlier = np.empty(0, dtype=np.intp)

    def __call__(self, labels: ArrayLike, n_clusters: int = 0) -> np.ndarray:
        """Return a color number for each cluster, and remember it for next time."""
        labels = group_numbers(labels, n_clusters)
        earlier = self._earlier if len(self._earlier) == len(labels) else labels
        shared = _shared_points(labels, earlier, n_clusters)
        if self._classes is not None:  # The earlier picture then only breaks ties.
            shared += len(labels) * _shared_points(labels, self._classes, n_clusters)
        colors = _pair_up(shared)
        self.remember(np.append(colors, -1)[labels])  # The label -1 has no color.
        return colors

    def remember(self, point_colors: np.ndarray) -> None:
        """Take these color numbers, one for each point, as the picture to agree with."""
        self._earlier = point_colors


def _shared_points(labels: np.ndarray, earlier: ArrayLike, n_clusters: int) -> np.ndarray:
    """Return how many points of each cluster had each color."""
    before = group_numbers(earlier) if are_names(earlier) else np.asarray(earlier, np.intp)
    n_clusters = max(n_clusters, labels.max(initial=-1) + 1)
    # Number 8 looks like number 0, so it is on offer only when there are over eight clusters.
    n_colors = N_COLORS * max(1, math.ceil(n_clusters / N_COLORS))
    pairs = (labels * n_colors + before % n_colors)[(labels >= 0) & (before >= 0)]
    return np.bincount(pairs, minlength=n_clusters * n_colors).reshape(n_clusters, n_colors)


def _pair_up(shared: np.ndarray) -> np.ndarray:
    """Give each cluster a color of its own. The pair that shares the most points goes first."""
    colors = np.empty(len(shared), dtype=np.intp)
    for _ in range(len(shared)):
        cluster, color = np.unravel_index(shared.argmax(), shared.shape)
        colors[cluster] = color
        shared[cluster, :] = shared[:, color] = -1
    return colors
