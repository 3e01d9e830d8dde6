"""Made-up points in the plane. Some shapes suit k-means, and most are here to defeat it.

Every function takes `n_samples` and `random_state`, and gives the same points each time unless
you change the seed or pass `random_state=None`. `y` is the group that each point was drawn from.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..encoding import as_count
from .dataset import Dataset

Seed = int | np.random.Generator | None


def blobs(n_samples: int = 300, random_state: Seed = 0, *, n_blobs: int = 3) -> Dataset:
    """Return round, separate clusters of equal size, set out evenly around a circle.

    >>> np.bincount(blobs(100, n_blobs=4).y)
    array([25, 25, 25, 25])
    """
    as_count(n_blobs, "n_blobs")
    y = _groups(n_samples, [1] * n_blobs)
    centers = max(4.5, 1.2 * n_blobs) * _on_circle(2 * np.pi * y / n_blobs + 0.3)
    X = np.random.default_rng(random_state).normal(centers, 1)
    return _plane(X, y, "Round, separate clusters of equal size: what k-means does best.")


def circles(n_samples: int = 600, random_state: Seed = 0) -> Dataset:
    """Return the lecture's circles, of radius 0.5 and 5, plus noise uniform on [0, 1).

    >>> circles().X.shape
    (600, 2)
    """
    y = _groups(n_samples, [1, 1])
    X = np.array([[0.5], [5]])[y] * _on_circle(2 * np.pi * _along(y))
    X += np.random.default_rng(random_state).random(X.shape)
    return _plane(X, y, "A small disc inside a wide ring.")


def moons(n_samples: int = 300, random_state: Seed = 0) -> Dataset:
    """Return two half circles that hook into each other."""
    y = _groups(n_samples, [1, 1])
    arcs = np.array([[0, 0], [4, 2]])[y] + 4 * _on_circle(np.pi * (_along(y) + y))
    X = np.random.default_rng(random_state).normal(arcs, 0.28)
    return _plane(X, y, "Two crescents that no straight line can separate.")


def stretched(n_samples: int = 300, random_state: Seed = 0) -> Dataset:
    """Return three long, thin clusters that lie side by side on a slant."""
    y = _groups(n_samples, [1, 1, 1])
    centers = np.array([[0, -2.5], [0, 0], [0, 2.5]])
    level = np.random.default_rng(random_state).normal(centers[y], [3.5, 0.3])
    X = level @ _on_circle([0.5, 0.5 + np.pi / 2])
    return _plane(X, y, "Three clusters that are much longer than the gaps between them.")


def unequal(n_samples: int = 300, random_state: Seed = 0) -> Dataset:
    """Return one large, wide cluster beside two small, tight ones."""
    y = _groups(n_samples, [8, 1, 1])
    centers, spreads = np.array([[0, 0], [7.5, 1.5], [7.5, -1.5]]), np.array([[2], [0.35], [0.35]])
    X = np.random.default_rng(random_state).normal(centers[y], spreads[y])
    return _plane(X, y, "One large, wide cluster and two small, tight ones.")


def overlapping(n_samples: int = 300, random_state: Seed = 0) -> Dataset:
    """Return three round clusters whose edges run into each other."""
    y = _groups(n_samples, [1, 1, 1])
    X = np.random.default_rng(random_state).normal(1.4 * _on_circle(2 * np.pi * y / 3 + 0.3), 1)
    return _plane(X, y, "Three round clusters that overlap.")


def outliers(n_samples: int = 300, random_state: Seed = 0) -> Dataset:
    """Return two round clusters, and 3% of the points strewn far to one side (`y` is 2)."""
    y = _groups(n_samples, [48.5, 48.5, 3])
    centers, spreads = np.array([[0, 3], [0, -3], [30, 0]]), np.array([[1], [1], [4]])
    X = np.random.default_rng(random_state).normal(centers[y], spreads[y])
    return _plane(X, y, "Two round clusters and a few points far from both.")


def grid(n_samples: int = 480, random_state: Seed = 0) -> Dataset:
    """Return 16 round clusters, four by four."""
    y = _groups(n_samples, [1] * 16)
    X = np.random.default_rng(random_state).normal(3 * np.column_stack(np.divmod(y, 4)), 0.4)
    return _plane(X, y, "Sixteen clear clusters: easy to see, but hard to seed with one each.")


def smiley(n_samples: int = 500, random_state: Seed = 0) -> Dataset:
    """Return a face: two eyes, a mouth and an outline."""
    y = _groups(n_samples, [1, 1, 2, 6])
    along = _along(y)
    centers = np.array([[-2, 2], [2, 2], [0, 0], [0, 0]])
    radii = np.array([[0.3], [0.3], [3.4], [6]])
    angles = np.pi * np.where(y == 2, 1.15 + 0.7 * along, 2 * along)
    X = np.random.default_rng(random_state).normal(centers[y] + radii[y] * _on_circle(angles), 0.2)
    return _plane(X, y, "A face, whose four parts anyone can see except k-means.")


def uniform(n_samples: int = 300, random_state: Seed = 0) -> Dataset:
    """Return points spread evenly over a square. There are no groups, so `y` is None."""
    as_count(n_samples, "n_samples")
    X = np.random.default_rng(random_state).uniform(0, 10, (n_samples, 2))
    return _plane(X, None, "Points spread evenly over a square, with no clusters at all.")


# The playground offers every shape that is listed here.
_ALL = blobs, circles, moons, stretched, unequal, overlapping, outliers, grid, smiley, uniform
SHAPES: dict[str, Callable[..., Dataset]] = {shape.__name__: shape for shape in _ALL}


def _groups(n_samples: int, shares: list[float]) -> np.ndarray:
    """Return `n_samples` group numbers in order, each group as common as its share."""
    as_count(n_samples, "n_samples")
    ends = np.round(np.cumsum(shares) / sum(shares) * n_samples).astype(int)
    return np.repeat(np.arange(len(shares)), np.diff(ends, prepend=0))


def _along(y: np.ndarray) -> np.ndarray:
    """Return how far each point is through its own group, in even steps on [0, 1)."""
    return (np.arange(len(y)) - np.searchsorted(y, y)) / np.bincount(y)[y]


def _on_circle(angles: ArrayLike) -> np.ndarray:
    """Return the points of the unit circle at these angles."""
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _plane(X: np.ndarray, y: np.ndarray | None, description: str) -> Dataset:
    return Dataset(X, y, ["x", "y"], description)
