"""Inputs that trip up k-means libraries, each with its answer worked by hand."""

import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from kmeans_lab import ConvergenceWarning, KMeans, silhouette_score

pytestmark = pytest.mark.filterwarnings("error")
COPIES = pytest.mark.parametrize("copies", [1, 20_000])  # Many copies take the fast path.


def centers(model):
    return sorted(model.cluster_centers_.ravel().tolist())


@COPIES
@pytest.mark.parametrize("offset", [1.7e9, 1.7e15])
def test_far_from_the_origin(copies, offset):
    X = np.tile([0, 1, 2, 10, 11, 12], copies) + offset
    model = KMeans(2, random_state=0).fit(X)
    assert model.inertia_ == -model.score(X) == 4 * copies
    assert (model.predict(X) == model.labels_).all()
    assert sorted(model.transform(X)[0]) == [1, 11]


def test_float32_coordinates():
    X = np.random.default_rng(0).normal([40.75, -73.98], 0.03, (2000, 2)).astype(np.float32)
    model = KMeans(8, random_state=0).fit(X)
    assert (model.predict(X) == model.labels_).all()
    assert model.predict([[40.75, -73.98]]).shape == (1,)


@COPIES
@pytest.mark.parametrize("huge", [1e12, 1e100])
@pytest.mark.parametrize("passes_through", [False, True])
def test_one_huge_value(copies, huge, passes_through):
    X = [*np.tile([0, 1, 2, 10, 11, 12], copies), huge]
    model = KMeans(3, init=[1, 11, -huge if passes_through else huge]).fit(X)
    assert model.inertia_ == 4 * copies
    assert centers(model) == [1, 11, huge]


def test_one_huge_weight_passing_through_a_cluster():
    X = np.append(np.tile([0.1, 0.3, 20.1, 20.3], 10_000), 11.0)
    weights = np.append(np.ones(40_000), 1e20)
    model = KMeans(3, init=[0, 20, 99]).fit(X, sample_weight=weights)
    assert centers(model) == pytest.approx([0.2, 11, 20.2], rel=1e-12)


def test_a_start_too_far_out_for_float32():
    model = KMeans(2, init=[0, 1e30]).fit(np.tile([0, 1, 10, 11], 5000))
    assert centers(model) == [0.5, 10.5]


def test_an_outlier_does_not_stop_the_run_early():
    assert KMeans(3, init=[0, 1, 99999]).fit([*range(100), 99999]).inertia_ == 20825


def test_out_of_iterations():
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        model = KMeans(2, init=[0, 1], max_iter=1).fit([0, 1, 2, 3, 4, 5, 6, 20])
    assert centers(model) == [0, 41 / 7]
    assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1, 1, 1]
    assert (model.n_iter_, model.converged_) == (1, False)


@COPIES
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "hamming"])
@pytest.mark.parametrize("init", ["k-means++", "random", "farthest"])
@pytest.mark.parametrize("values", [(3, 8), (0.1, 0.7)])
def test_too_few_distinct_points(copies, metric, init, values):
    with pytest.warns(ConvergenceWarning, match="just 2 distinct"):
        model = KMeans(3, metric=metric, init=init, random_state=0).fit(
            np.repeat(values, 3 * copies)
        )
    assert (model.inertia_, model.n_iter_) == (0, 1)
    assert set(centers(model)) == set(values)


def test_too_few_distinct_directions():
    X = np.arange(1, 30)[:, None] * 0.1 * np.array([[1, 3], [5, 1]])[np.arange(29) % 2]
    for seed in range(10):
        with pytest.warns(ConvergenceWarning, match="just 2 distinct"):
            KMeans(3, metric="cosine", random_state=seed).fit(X)


@COPIES
def test_points_that_differ_in_the_last_digit(copies):
    X = np.repeat([0.3, 0.1 + 0.2, 1.0, 2.0, 3.0], 7 * copies)
    model = KMeans(5, random_state=0).fit(X)
    assert model.converged_
    assert model.inertia_ < 1e-20


@COPIES
def test_an_empty_cluster_moves_to_the_worst_served_point(copies):
    X = np.tile([0, 1, 10, 11, 20, 21], copies)
    model = KMeans(3, init=[0, 10, 500])
    assert model.fit(X).inertia_ == 1.5 * copies
    update = list(model.steps(X))[2]
    assert update.relocated == (2,)
    assert update.centers.ravel().tolist() == [0.5, 15.5, 10]


def test_two_empty_clusters_take_distinct_points():
    update = list(KMeans(3, init=[0, 100, 200]).steps([0, 0, 0, 0, 9, 9]))[2]
    assert update.centers.ravel().tolist() == [3, 9, 0]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", lambda a, b: abs(a - b)])
def test_small_integers_do_not_wrap(metric):
    X = np.array([10, 20, 30, 230, 240, 250], np.uint8)
    assert centers(KMeans(2, metric=metric, random_state=0).fit(X)) == [20, 240]


def test_cosine_center():
    model = KMeans(1, metric="cosine").fit([[100, 0], [0, 1]])
    assert centers(model) == pytest.approx([0.5**0.5] * 2)
    assert model.inertia_ == pytest.approx(2 - 2**0.5)


def test_cosine_rows_that_cancel_keep_a_unit_center():
    model = KMeans(1, metric="cosine", init=[[0, 5]]).fit([[1, 0], [-2, 0]])
    assert model.cluster_centers_.tolist() == [[0, 1]]


def test_cosine_of_a_vanishingly_short_row():
    model = KMeans(2, metric="cosine", init=[[1, 0], [0, 1]]).fit([[3, 0], [0, 1e-200]])
    assert model.inertia_ == 0


def test_manhattan_center():
    model = KMeans(1, metric="manhattan").fit([0, 1, 2, 3, 100])
    assert (centers(model), model.inertia_) == ([2], 102)


def test_a_weighted_median_at_exactly_half_is_the_midpoint():
    model = KMeans(1, metric="manhattan").fit([0, 1, 5], sample_weight=[0.1, 0.2, 0.3])
    assert centers(model) == [3]


@pytest.mark.parametrize("init", ["k-means++", "random", "farthest", "uniform"])
def test_weights(init):
    X, weights = np.array([0.0, 2, 10, 12, 900]), np.array([1.0, 3, 1, 1, 0])
    model = KMeans(2, init=init, n_init=5, random_state=0).fit(X, sample_weight=weights)
    assert (centers(model), model.inertia_) == ([1.5, 11], 5)
    assert model.labels_[4] == model.labels_[3]
    assert model.score(X, sample_weight=weights) == -5
    assert (X.tolist(), weights.tolist()) == ([0, 2, 10, 12, 900], [1, 3, 1, 1, 0])
    assert (list(model.steps(X, weights))[-1].labels == model.labels_).all()


def test_columns_are_matched_by_name():
    table = pd.DataFrame({"a": [0, 1, 50, 51], "b": [90, 91, 0, 1]})
    model = KMeans(2, random_state=0).fit(table)
    assert (model.predict(table[["b", "a"]]) == model.labels_).all()
    with pytest.raises(ValueError, match="no column 'b'"):
        model.predict(table[["a"]])


def test_a_sparse_matrix_gives_the_dense_answer():
    X = sparse.csr_matrix(np.random.default_rng(0).poisson(0.5, (60, 40)))
    fits = [KMeans(3, metric="cosine", random_state=0).fit(data) for data in (X, X.toarray())]
    assert (fits[0].cluster_centers_ == fits[1].cluster_centers_).all()
    with pytest.raises(ValueError, match="limit is 50,000,000 cells"):
        KMeans(3).fit(sparse.csr_matrix((100_000, 100_000)))


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "hamming"])
def test_memory_is_a_small_multiple_of_the_data(metric):
    X = np.random.default_rng(0).integers(1, 200, (60_000, 3)).astype(float)
    model = KMeans(64, metric=metric, max_iter=3, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        peak = peak_bytes(lambda: model.fit(X).predict(X))
    assert peak < 8 * X.nbytes  # A table of n x K distances would be 21 times X.


def test_the_silhouette_needs_no_table_of_all_pairs():
    X = np.random.default_rng(0).random((12_000, 3))
    peak = peak_bytes(lambda: silhouette_score(X, np.arange(12_000) % 64))
    assert peak < 35 * X.nbytes  # A total for each point and cluster is 21 times X.


def test_the_silhouette_of_many_clusters_needs_no_table_of_them_either():
    X = np.random.default_rng(0).random((6000, 3))
    assert peak_bytes(lambda: silhouette_score(X, np.arange(6000) % 2800)) < 20 * X.nbytes


@pytest.mark.parametrize("unit", [1e-19, 1e-20, 1e-23])
def test_tiny_values_beside_a_placeholder(unit):
    """The squares of these values are too small for the fast path's estimates."""
    X = np.random.default_rng(0).normal(size=(9000, 1)) * unit
    X[-1] = -1
    model = KMeans(30, init=X[-30:]).fit(X)
    nearest = ((X - model.cluster_centers_.T) ** 2).argmin(axis=1)
    assert (model.labels_ == nearest).all()
    assert (model.predict(X) == nearest).all()


def test_records_with_named_fields():
    X = np.genfromtxt(["x,y", "0,1", "2,5"], delimiter=",", names=True)
    assert KMeans(1).fit(X).cluster_centers_.tolist() == [[1, 3]]
