"""Starts that go through the loop together end exactly as each would alone."""

import tracemalloc

import numpy as np
import pytest

from kmeans_lab import KMeans
from kmeans_lab.engine.job import Job
from kmeans_lab.engine.progress import Progress
from kmeans_lab.engine.starts import place_starts
from kmeans_lab.metrics import METRICS, manhattan

pytestmark = pytest.mark.filterwarnings("error", "ignore::kmeans_lab.ConvergenceWarning")


def check_together(X, weights=None, n_init=6, **settings):
    together = KMeans(n_init=n_init, random_state=0, **settings).fit(X, sample_weight=weights)
    rng = np.random.default_rng(0)
    alone = [
        KMeans(random_state=rng, **settings).fit(X, sample_weight=weights) for _ in range(n_init)
    ]
    best = min(alone, key=lambda model: model.inertia_)
    assert (together.labels_ == best.labels_).all()
    assert (together.cluster_centers_ == best.cluster_centers_).all()
    for name in "inertia_", "n_iter_", "converged_":
        assert getattr(together, name) == getattr(best, name)


@pytest.mark.parametrize("kind", ["plain", "tied", "far", "cities", "outlier", "tiny"])
@pytest.mark.parametrize(("n", "d", "k"), [(30, 1, 1), (150, 4, 6), (400, 2, 25), (900, 90, 6)])
@pytest.mark.parametrize("init", ["k-means++", "random", "uniform", "farthest"])
def test_on_every_kind_of_data(sample, kind, n, d, k, init):
    check_together(sample(kind, n, d, seed=0), n_clusters=k, init=init)


@pytest.mark.parametrize(
    "settings",
    [{"tol": 1e-2}, {"max_iter": 1}, {"max_iter": 4}, {"metric": "cosine"}, {"metric": "hamming"}],
)
@pytest.mark.parametrize("d", [3, 20])
@pytest.mark.parametrize("weighted", [False, True])
def test_with_every_setting(sample, settings, d, weighted):
    weights = np.random.default_rng(0).integers(0, 4, 500) / 3 if weighted else None
    check_together(sample("plain", 500, d, seed=1).round(1), weights, n_clusters=7, **settings)


@pytest.mark.parametrize("metric", [*METRICS, manhattan])
@pytest.mark.parametrize("init", ["k-means++", "random", "farthest"])
@pytest.mark.parametrize("weights", [None, np.arange(24) % 4])
@pytest.mark.parametrize(("k", "n_init"), [(1, 2), (3, 3), (8, 4)])  # Axes of equal length too.
def test_every_start_is_placed_as_it_would_be_alone(metric, init, weights, k, n_init):
    X = np.random.default_rng(0).integers(1, 4, (24, 3)) / 10
    model = KMeans(k, metric=metric, random_state=0)
    together, alone = (Job(model, X, weights, Progress("test")) for _ in range(2))
    for start in place_starts(together, init, n_init):
        assert (
            together.decode(start).tolist() == alone.decode(*place_starts(alone, init, 1)).tolist()
        )
    assert together.rng.random() == alone.rng.random()


def test_with_too_few_distinct_points():
    check_together(np.repeat([0.1, 0.7, 0.3], 50), n_clusters=5, init="uniform")


def test_many_starts_go_a_few_at_a_time(sample):
    X = sample("plain", 2000, 2, seed=0)
    tracemalloc.start()
    try:
        check_together(X, n_init=200, n_clusters=16, max_iter=3)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 15e6  # All at once, one table of costs would take 51 MB.
