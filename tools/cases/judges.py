"""The judges of the bundled tasks that have several right answers. None works an answer out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kmeans_lab.homework.cases import matches


def _indices(got: Any, expected: Any, lowest: int = 0) -> np.ndarray:
    """Return `got` as an array, or raise a ValueError unless it holds row numbers."""
    if np.shape(got) != np.shape(expected):
        raise ValueError
    got = np.asarray(np.asarray(got).tolist())  # An array of objects may hold integers too.
    if got.dtype.kind not in "iu" or got.min() < lowest:
        raise ValueError
    return got


def _as_far(here: np.ndarray, there: Any, start: np.ndarray) -> bool:
    gaps = [np.square(np.asarray(end, dtype=float) - start).sum(axis=1) for end in (here, there)]
    return np.allclose(gaps[0], gaps[1], rtol=1e-9, atol=0)


def nearest_labels(got: Any, expected: Any, X: np.ndarray, centers: np.ndarray) -> bool:
    return _as_far(centers[_indices(got, expected)], centers[expected], X)


def nearest_colors(got: Any, expected: Any, pixels: np.ndarray, palette: np.ndarray) -> bool:
    return nearest_labels(got, expected, pixels, palette)


def labels_within(got: Any, expected: Any, X: np.ndarray, centers: np.ndarray) -> bool:
    got, is_in = _indices(got, expected, lowest=-1), np.array(expected) >= 0
    return np.array_equal(got >= 0, is_in) and _as_far(centers[got], centers[expected], X)


def nearest_members(
    got: Any, expected: Any, X: np.ndarray, labels: np.ndarray, centers: Any
) -> bool:
    got = _indices(got, expected)
    return np.array_equal(labels[got], labels[expected]) and _as_far(X[got], X[expected], centers)


def _in_spreads(points: Any, X: np.ndarray) -> np.ndarray:
    """Return points in the data's own measure, so that rounding means the same in any units."""
    return (np.asarray(points, dtype=float) - X[0]) / np.maximum(np.ptp(X, axis=0), 1e-12) / 100


def same_centers(got: Any, expected: Any, X: np.ndarray) -> bool:
    """The same centers, however they are numbered."""
    if np.shape(got) != np.shape(expected):
        return False
    gaps = abs(_in_spreads(got, X)[:, None] - _in_spreads(expected, X)).max(axis=2)
    return bool(gaps.min(axis=0).max() < 1e-6 and gaps.min(axis=1).max() < 1e-6)


def same_clustering(got: Any, expected: Any, X: np.ndarray) -> bool:
    labels, centers = got
    own = np.asarray(centers)[_indices(labels, expected[0])]
    own_expected = np.array(expected[1])[expected[0]]
    is_served = matches(_in_spreads(own, X), _in_spreads(own_expected, X))
    return is_served and same_centers(centers, expected[1], X)


def good_center(got: Any, expected: Any, X: np.ndarray, is_category: Any = False) -> bool:
    """As low a total, feature by feature."""
    totals = [
        np.where(is_category, center != X, abs(center - X)).sum(axis=0)
        for center in (np.asarray(got, dtype=float), np.asarray(expected))
    ]
    return np.shape(got) == np.shape(expected) and np.allclose(
        totals[0], totals[1], rtol=1e-7, atol=1e-6
    )


def same_polar(got: Any, expected: Any, X: np.ndarray) -> bool:
    """An angle may run from -π to π, or from 0 to 2π."""
    radii, angles = np.asarray(got, dtype=float).T
    right_radii, right_angles = np.transpose(expected)
    is_turned = np.cos(angles - right_angles) < 1 - 1e-10
    return matches(radii, right_radii) and np.isfinite(angles).all() and not is_turned.any()


JUDGES: dict[str, Callable[..., Any]] = {
    "assign": nearest_labels,
    "nearest_color": nearest_colors,
    "assign_within": labels_within,
    "typical_members": nearest_members,
    "kmeans": same_clustering,
    "settle": same_centers,
    "cluster_profiles": same_centers,
    "manhattan_center": good_center,
    "mixed_center": good_center,
    "to_polar": same_polar,
}
