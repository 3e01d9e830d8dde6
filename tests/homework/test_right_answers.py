"""check, and the hidden tests too, accept a right solution in any style."""

import math
import random
import statistics
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from kmeans_lab import KMeans, StandardScaler
from kmeans_lab.homework import require
from kmeans_lab.homework.tasks import NAMES
from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import MASTERS


def squared(X, centers):
    return ((X[:, None] - centers) ** 2).sum(axis=2)


def assign_by_loops(X, centers):
    labels = np.zeros(len(X), dtype=np.uint8)
    for i, x in enumerate(X):
        best = math.inf
        for j, center in enumerate(centers):
            if math.dist(x, center) <= best:  # A tie goes to the last center.
                labels[i], best = j, math.dist(x, center)
    return labels


def assign_with_random_ties(X, centers):
    return [random.choice(np.flatnonzero(row == row.min())) for row in squared(X, centers)]


def update(X, labels, centers):
    return np.array(
        [X[labels == j].mean(axis=0) if j in labels else c for j, c in enumerate(centers)]
    )


def update_by_sums(X, labels, centers):
    sums, counts = np.zeros(centers.shape), np.bincount(labels, minlength=len(centers))[:, None]
    np.add.at(sums, labels, X)
    return np.where(counts, sums / counts, centers)


def first_centers_by_global_seed(X, k, seed):
    random.seed(seed)
    return random.sample(X.tolist(), k)


def kmeans_by_count(X, centers):
    for _ in range(300):
        labels = assign_by_loops(X, centers).astype(int)
        centers = update(X, labels, centers)
    return labels, centers


def kmeans_by_recursion(X, centers):
    labels = squared(X, centers).argmin(axis=1)
    moved = update(X, labels, centers)
    return [list(labels), moved] if (moved == centers).all() else kmeans_by_recursion(X, moved)


def kmeans_renumbered(X, centers):
    return kmeans_by_recursion(X, centers[::-1])


def count_updates(X, centers, tol):
    moved = update(X, squared(X, centers).argmin(axis=1), centers)
    is_last = (np.linalg.norm(moved - centers, axis=1) <= tol).all()
    return 1 if is_last else 1 + count_updates(X, moved, tol)


def weighted_update(X, labels, centers, weights):
    shares = (labels == np.arange(len(centers))[:, None]) * weights
    return [s @ X / s.sum() if s.any() else c for s, c in zip(shares, centers, strict=True)]


def by_column(scale):
    return lambda X: np.transpose([scale(column) for column in X.T])


def polar(angle):
    return lambda X: np.column_stack([np.hypot(*X.T), angle(*X.T)])


def profiles(X, k):
    labels = KMeans(k, n_init=20).fit_predict(StandardScaler().fit_transform(X))
    return pd.DataFrame(X).groupby(labels).mean().to_numpy()[::-1]


RIGHT = {
    "distance": [
        math.dist,
        lambda a, b: np.linalg.norm(a.astype(np.float32) - b),
        lambda a, b: sum((float(p) - float(q)) ** 2 for p, q in zip(a, b, strict=True)) ** 0.5,
    ],
    "assign": [
        lambda X, centers: squared(X, centers).argmin(axis=1),
        lambda X, centers: np.argsort(squared(centers, X), axis=0)[0],
        lambda X, centers: ((centers**2).sum(axis=1) - 2 * X @ centers.T).argmin(axis=1),
        lambda X, centers: pd.DataFrame(squared(X, centers)).idxmin(axis=1),
        assign_by_loops,
        assign_with_random_ties,
    ],
    "update": [update, update_by_sums],
    "first_centers": [
        lambda X, k, seed: np.random.default_rng(seed).choice(X, k, replace=False),
        lambda X, k, seed: np.random.RandomState(seed).permutation(X)[:k],
        first_centers_by_global_seed,
    ],
    "kmeans": [kmeans_by_count, kmeans_by_recursion, kmeans_renumbered],
    "inertia": [
        lambda X, labels, centers: ((X - centers[labels]) ** 2).sum(),
        lambda X, labels, centers: np.linalg.norm(X - centers[labels]) ** 2,
        lambda X, labels, centers: sum(squared(X, centers)[i, j] for i, j in enumerate(labels)),
    ],
    "assign_within": [
        lambda X, c, r: np.where(squared(X, c).min(1) > r * r, -1, squared(X, c).argmin(1))
    ],
    "weighted_update": [weighted_update],
    "count_updates": [count_updates],
    "manhattan": [
        lambda a, b: np.abs(a * 1.0 - b).sum(),
        lambda a, b: float((np.maximum(a, b) - np.minimum(a, b)).sum()),
    ],
    "cosine_distance": [
        lambda a, b: 1 - a @ b / (math.hypot(*a) * math.hypot(*b) + 1e-9),
    ],
    "hamming": [
        lambda a, b: np.count_nonzero(a != b),
        lambda a, b: len(a) - float((a == b).sum()),
    ],
    "manhattan_center": [
        lambda X: np.median(X, axis=0),
        lambda X: np.sort(X, axis=0)[len(X) // 2],
        lambda X: tuple(statistics.median_low(column) for column in X.T),
    ],
    "mixed_distance": [lambda a, b, kinds, r: np.where(kinds, a != b, abs(a - b) / r).sum()],
    "mixed_center": [
        lambda X, kinds: np.where(kinds, pd.DataFrame(X).mode().max(), np.median(X, axis=0))
    ],
    "min_max": [
        by_column(lambda c: (c - min(c)) / (np.ptp(c) or 1)),
        lambda X: np.nan_to_num((X - X.min(axis=0)) / np.ptp(X, axis=0)),
    ],
    "standardize": [
        by_column(lambda c: (c - c.mean()) / (statistics.pstdev(c.tolist()) or 1)),
        lambda X: (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-8),
        lambda X: pd.DataFrame(X).apply(lambda c: (c - c.mean()) / c.std(ddof=0)).fillna(0),
    ],
    "standardize_like": [lambda new, old: (new - old.mean(0)) / (old.std(0) + (old.std(0) == 0))],
    "robust_scale": [by_column(lambda c: (d := c - np.median(c)) / (np.median(abs(d)) or 1))],
    "to_polar": [
        polar(lambda x, y: np.arctan2(y, x)),
        polar(lambda x, y: np.arctan2(y, x) % (2 * np.pi)),
        polar(lambda x, y: np.angle(x + 1j * y)),
    ],
    "count_neighbors": [
        lambda X, r: (np.sqrt(squared(X, X)) <= r).sum(axis=0),
        lambda X, r: np.count_nonzero(squared(X, X) <= r**2, axis=1),
        lambda X, r: [sum(math.dist(a, b) <= r for b in X) for a in X],
    ],
    "one_hot": [
        lambda labels, k: np.eye(k)[labels],
        lambda labels, k: labels[:, None] == np.arange(k),
        lambda labels, k: [[int(label == j) for j in range(k)] for label in labels],
        lambda labels, k: pd.get_dummies(pd.Categorical(labels, range(k))),
    ],
    "purity": [
        lambda labels, classes: pd.crosstab(labels, classes).max(axis=1).sum() / len(labels),
        lambda a, b: sum(max(Counter(b[a == j]).values()) for j in set(a)) / len(a),
    ],
    "explained": [
        lambda X, y: pd.DataFrame(X).groupby(y).transform("mean").var() / X.var(0, ddof=1)
    ],
    "cluster_profiles": [profiles],
    "nearest_color": [lambda pixels, palette: squared(pixels.astype(int), palette).argmin(axis=1)],
    "settle": [lambda X, centers: kmeans_renumbered(X, centers)[1]],
    "typical_members": [
        lambda X, y, c: np.where(y[:, None] == range(len(c)), squared(X, c), np.inf).argmin(axis=0)
    ],
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("task", NAMES)
def test_every_style_of_right_solution_passes(task):
    for solution in RIGHT[task]:
        require(solution, task)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("path", sorted(MASTERS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_style_earns_full_marks(path):
    for question in read_master(path).assignment.questions:
        for solution in RIGHT[question.name] if question.tests else []:
            for test in question.tests:
                exec(test.source, names := {})
                function = [*names.values()][-1]
                function(*({"np": np, question.name: solution}[name] for name in test.parameters))
