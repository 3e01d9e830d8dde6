import numpy as np
import pytest

from kmeans_lab import KMeans, datasets, edit_distance
from kmeans_lab.seeding import kmeans_plus_plus


def start(X, k, init, seed, **settings):
    return next(KMeans(k, init=init, random_state=seed, **settings).steps(X)).centers


@pytest.mark.parametrize("init", ["k-means++", "random", "farthest"])
@pytest.mark.parametrize("copies", [1, 3000])
def test_seeds_are_distinct_data_points(init, copies):
    values = [0.1, 0.2, 0.7, 1e6, 1e6 + 0.1]
    for seed in range(10):
        assert sorted(start(np.repeat(values, copies), 5, init, seed).ravel()) == values


def test_uniform_fills_the_bounding_box():
    centers = start(np.tile([[0, 10], [1, 30]], (200, 1)), 400, "uniform", 0)
    assert np.allclose(centers.min(axis=0), [0, 10], atol=0.3)
    assert np.allclose(centers.max(axis=0), [1, 30], atol=0.3)
    assert abs(np.corrcoef(centers.T)[0, 1]) < 0.2


def test_farthest_takes_the_worst_served_point_each_time():
    runs = {tuple(start([0, 4, 9, 20], 3, "farthest", seed).ravel()) for seed in range(40)}
    assert runs == {(0, 20, 9), (4, 20, 9), (9, 20, 0), (20, 0, 9)}


@pytest.mark.parametrize(("metric", "share"), [("euclidean", 9 / 10), ("manhattan", 3 / 4)])
def test_kmeans_plus_plus_draws_by_the_metrics_own_cost(metric, share):
    # After 0, the far point wins unless both candidates are the near one.
    starts = [
        start([0, 1, -3], 2, "k-means++", seed, metric=metric).ravel() for seed in range(1500)
    ]
    took_far = [second == -3 for first, second in starts if first == 0]
    assert np.mean(took_far) == pytest.approx(1 - (1 - share) ** 2, abs=0.025)


def test_more_starts_never_do_worse_and_auto_follows_scikit_learn():
    X = datasets.SHAPES["grid"](400).X
    inertia = {
        n: KMeans(16, init="random", n_init=n, random_state=0).fit(X).inertia_
        for n in (1, 10, "auto")
    }
    assert inertia["auto"] == inertia[10] < inertia[1]


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState])
def test_numpy_generators_are_valid_seeds(make):
    X = datasets.iris().X
    assert (start(X, 5, "random", make(1)) == start(X, 5, "random", make(1))).all()
    assert (start(X, 5, "random", make(1)) != start(X, 5, "random", make(2))).any()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_refine_gives_each_blob_one_center(metric):
    data = datasets.SHAPES["grid"](1600)
    truth = np.array([data.X[data.y == j].mean(axis=0) for j in range(16)])

    def blobs_found(refine, seed):
        model = KMeans(16, metric=metric, init="random", refine=refine, random_state=seed)
        return len(set(model.fit(data.X).predict(truth)))

    assert [blobs_found(True, seed) for seed in range(8)] == [16] * 8
    assert sum(blobs_found(False, seed) < 16 for seed in range(8)) >= 4


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "hamming", edit_distance])
def test_refine_is_never_worse_and_sometimes_better(metric):
    X = datasets.words().X if callable(metric) else datasets.digits().X[:300] > 7
    gains = []
    for seed in range(5):
        model = KMeans(6, metric=metric, init="random", random_state=seed)
        gains.append(model.fit(X).inertia_ - model.set_params(refine=True).fit(X).inertia_)
        assert (model.predict(X) == model.labels_).all()
    assert min(gains) >= 0 < max(gains)


@pytest.mark.parametrize(("weights", "share"), [(None, 9 / 10), ([1, 9, 1], 1 / 2)])
def test_with_one_candidate_the_chances_are_the_textbooks(weights, share):
    rng = np.random.default_rng(0)
    starts = [
        kmeans_plus_plus([[0], [1], [-3]], 2, rng, weights=weights, n_candidates=1).ravel()
        for _ in range(4000)
    ]
    took_far = [second == -3 for first, second in starts if first == 0]
    assert np.mean(took_far) == pytest.approx(share, abs=0.05)
