"""The inputs that the engine is timed on."""

from collections.abc import Iterator

import numpy as np

from kmeans_lab import StandardScaler, datasets
from kmeans_lab.arrays import Array

Rng = np.random.Generator

# (points, features, K): the sizes are about evenly spaced on a log scale.
SIZES = [
    (1_500, 2, 5),
    (4_000, 8, 12),
    (10_000, 2, 30),
    (20_000, 16, 4),
    (30_000, 32, 100),
    (50_000, 64, 10),
    (100_000, 2, 100),
    (200_000, 8, 25),
    (500_000, 16, 6),
    (1_000_000, 2, 2),
    (1_000_000, 3, 10),
]


def blobs(n: int, d: int, k: int, rng: Rng) -> Array:
    """K round clusters, near enough to each other that some overlap."""
    centers = rng.normal(size=(k, d)) * 3 * k ** (1 / d) / d**0.25
    return centers[rng.integers(k, size=n)] + rng.normal(size=(n, d))


def fit_cases(rng: Rng) -> Iterator[tuple[str, Array, int]]:
    """A name, data and K for each Euclidean fit."""
    yield "iris", datasets.iris().X, 3
    yield "penguins", StandardScaler().fit_transform(datasets.penguins().X), 3
    yield "circles", datasets.circles().X, 4
    yield "digits", datasets.digits().X, 10
    yield "photo", datasets.photo().X, 16
    yield "uniform", rng.random((20_000, 10)), 20
    for n, d, k in SIZES:
        yield "blobs", blobs(n, d, k, rng), k


def shared_start(X: Array, k: int, rng: Rng) -> Array:
    """K random points, nudged so that whole-number data has no ties to break differently."""
    points = rng.permutation(np.unique(X[rng.integers(len(X), size=5 * k)], axis=0))[:k]
    return points + 1e-3 * X[:1000].std() * rng.normal(size=points.shape)


def gaussian_set(kind: str, k: int, rng: Rng) -> tuple[Array, Array]:
    """Points in k Gaussian clusters of deviation 1, and the true centers."""
    if kind == "grid":
        side = int(np.ceil(k**0.5))
        centers = 6.0 * np.indices((side, side)).reshape(2, -1).T[:k]
    else:
        gap = {"scattered": 6, "overlapping": 3.5, "unbalanced": 8}[kind]
        centers = np.zeros((1, 2))
        while len(centers) < k:
            new = rng.random(2) * gap * 1.6 * k**0.5
            if np.linalg.norm(centers - new, axis=1).min() > gap:
                centers = np.vstack([centers, new])
    sizes = rng.choice([50, 500], k, p=[0.7, 0.3]) if kind == "unbalanced" else np.full(k, 150)
    points = centers.repeat(sizes, axis=0)
    return rng.permutation(points + rng.normal(size=points.shape)), centers
