"""Keep a cluster's color from one clustering to the next.

k-means numbers its clusters in no useful order. Colored by number, two runs that found the
very same clusters would look different.
"""

import numpy as np
from numpy.typing import ArrayLike

COMPARED_POINTS = 20_000


def match_colors(labels: ArrayLike, earlier: ArrayLike, n_clusters: int = 0) -> np.ndarray:
    """Return a color number for each cluster, to agree as far as possible with an earlier picture.

    Parameters
    ----------
    labels : array of shape (n,)
        Each point's cluster now.
    earlier : array of shape (n,)
        Each point's color number in the earlier picture.
    n_clusters : int, optional
        Needed only if the last clusters may be empty.

    Examples
    --------
    >>> match_colors([1, 1, 0, 0, 2], earlier=[0, 0, 1, 1, 1])
    array([1, 0, 2])
    """
    labels, earlier = np.asarray(labels), np.asarray(earlier)
    n_clusters = max(n_clusters, labels.max() + 1)
    n_colors = max(n_clusters, earlier.max() + 1)
    stride = max(1, len(labels) // COMPARED_POINTS)
    pairs = labels[::stride].astype(np.intp) * n_colors + earlier[::stride]
    shared = np.bincount(pairs, minlength=n_clusters * n_colors).reshape(n_clusters, n_colors)

    colors = np.empty(n_clusters, dtype=np.intp)
    for _ in range(n_clusters):  # The pair that shares the most points goes first.
        cluster, color = np.unravel_index(shared.argmax(), shared.shape)
        colors[cluster] = color
        shared[cluster, :] = shared[:, color] = -1
    return colors


class ColorKeeper:
    """Colors each clustering of the same points to agree with the one before it.

    >>> keep = ColorKeeper()
    >>> keep([0, 0, 1, 1])
    array([0, 1])
    >>> keep([1, 1, 0, 0])
    array([1, 0])
    """

    def __init__(self) -> None:
        self._earlier = np.empty(0, dtype=np.intp)

    def __call__(self, labels: ArrayLike, n_clusters: int = 0) -> np.ndarray:
        """Return a color number for each cluster, and remember it for next time."""
        labels = np.asarray(labels)
        earlier = self._earlier if len(self._earlier) == len(labels) else labels
        colors = match_colors(labels, earlier, n_clusters)
        self.remember(colors[labels])
        return colors

    def remember(self, point_colors: np.ndarray) -> None:
        """Take these color numbers, one for each point, as the picture to agree with."""
        self._earlier = point_colors
