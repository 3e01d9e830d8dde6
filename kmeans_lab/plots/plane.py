"""Lay data with any number of features on the two axes of a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .marks import sample_rows


@dataclass(frozen=True)
class Plane:
    """A flat view of the data. Call it on points of shape (n, d) to get them as (n, 2)."""

    origin: np.ndarray
    directions: np.ndarray
    names: tuple[str, str]

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return (X - self.origin) @ self.directions


def feature_plane(names: Sequence[str], across: int = 0, up: int = 1) -> Plane:
    """Return the view that plots two of the features. A lone feature lies along a line.

    >>> feature_plane(["a", "b", "c"], across=2, up=0)(np.array([[1.0, 2.0, 3.0]]))
    array([[3., 1.]])
    """
    features = np.arange(len(names))[:, np.newaxis]
    directions = (features == [across, up]).astype(float)
    return Plane(np.zeros(len(names)), directions, (names[across], [*names, ""][up]))


def principal_plane(X: np.ndarray) -> Plane:
    """Return the view in which the data is most spread out: its first two principal components."""
    sample = X[sample_rows(len(X), 2000)]
    origin = sample.mean(axis=0)
    centered = (sample - origin) / (abs(sample - origin).max() or 1)
    if len(sample) >= X.shape[1]:
        directions = np.linalg.eigh(centered.T @ centered).eigenvectors[:, :-3:-1]
    else:  # With more features than points, the points' own products are the smaller problem.
        weights = np.linalg.eigh(centered @ centered.T).eigenvectors[:, [-1, -2 % len(sample)]]
        directions = np.linalg.qr(centered.T @ weights).Q
    # An eigenvector's sign is arbitrary; fix it, so that the picture never flips.
    directions = directions * np.sign(directions[abs(directions).argmax(axis=0), [0, 1]])
    return Plane(origin, directions, ("principal component 1", "principal component 2"))


def plane_for(X: np.ndarray, names: Sequence[str] | None = None) -> Plane:
    """Return the features themselves if there are at most two, and otherwise a projection."""
    if X.shape[1] > 2:
        return principal_plane(X)
    return feature_plane(feature_names(X.shape[1]) if names is None else list(names))


def feature_names(n_features: int) -> list[str]:
    """Return names for features that came without any."""
    return ["x", "y"] if n_features == 2 else [f"feature {number}" for number in range(n_features)]
