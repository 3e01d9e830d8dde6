"""A brute-force k-means, written apart from the package, and data of every awkward kind."""

import numpy as np
import pytest


class BruteForce:
    @staticmethod
    def prepare(metric, X):
        X = np.asarray(X, float)
        return X / np.linalg.norm(X, axis=1, keepdims=True) if metric == "cosine" else X

    @classmethod
    def costs(cls, metric, X, centers):
        if callable(metric):
            return np.array([[metric(x, c) for c in centers] for x in X])
        difference = cls.prepare(metric, X)[:, None] - centers
        if metric == "hamming":
            return (difference != 0).sum(axis=2)
        if metric == "manhattan":
            return abs(difference).sum(axis=2)
        return (difference**2).sum(axis=2) / (2 if metric == "cosine" else 1)

    @classmethod
    def is_center(cls, metric, members, center):
        if callable(metric):
            totals = cls.costs(metric, members, members).sum(axis=0)
            total = cls.costs(metric, members, [center]).sum()
            return (members == center).all(axis=1).any() and total <= totals.min() * (1 + 1e-9)
        members = cls.prepare(metric, members)
        if metric == "hamming":
            tallies = [np.unique_counts(column) for column in members.T]
            expected = [values[counts == counts.max()].min() for values, counts in tallies]
        elif metric == "manhattan":
            expected = np.median(members, axis=0)
        else:
            expected = members[0] + (members - members[0]).mean(axis=0)
        if metric == "cosine":
            if np.linalg.norm(expected) < 1e-9:
                return np.isclose(np.linalg.norm(center), 1)
            expected = expected / np.linalg.norm(expected)
        return np.allclose(center, expected, rtol=1e-13, atol=1e-8 * np.ptp(members))


@pytest.fixture(scope="session")
def brute():
    return BruteForce


@pytest.fixture(scope="session")
def sample():
    def make(kind, n, d, seed):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(6, d))[rng.integers(6, size=n)] * 3 + rng.normal(size=(n, d))
        if kind == "tied":
            X = rng.integers(1, 5, size=(n, d)).astype(float)
        elif kind == "far":
            X += 1.7e12
        elif kind == "two far groups":
            X[::2] += 1e13
        elif kind == "cities":
            X += 1e4 * rng.integers(2, size=(n, 1))
        elif kind == "outlier":
            X[n // 2] = 1e12
        elif kind == "tiny":
            X *= 1e-30
        elif kind == "huge":
            X *= 1e30
        return X

    return make
