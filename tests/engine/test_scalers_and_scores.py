import numpy as np
import pandas as pd
import pytest
from sklearn import metrics, preprocessing

import kmeans_lab
from kmeans_lab import (
    MinMaxScaler,
    StandardScaler,
    adjusted_rand_score,
    edit_distance,
    silhouette_samples,
    silhouette_score,
)
from kmeans_lab.engine import pairs
from kmeans_lab.metrics import METRICS

pytestmark = pytest.mark.filterwarnings("error")
BOTH = pytest.mark.parametrize("scaler", [MinMaxScaler, StandardScaler])


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("MinMaxScaler", {}),
        ("MinMaxScaler", {"feature_range": (-1, 3), "clip": True}),
        ("StandardScaler", {}),
        ("StandardScaler", {"with_mean": False}),
        ("StandardScaler", {"with_std": False}),
    ],
)
@pytest.mark.parametrize("shape", [(50, 3), (30_000, 3), (3000, 40)])
def test_scalers_agree_with_scikit_learn(sample, name, settings, shape):
    X, new = sample("plain", *shape, seed=0), sample("plain", *shape, seed=1)
    ours, theirs = (getattr(m, name)(**settings).fit(X) for m in (kmeans_lab, preprocessing))
    assert np.allclose(ours.transform(new), theirs.transform(new))
    assert np.allclose(ours.inverse_transform(new), theirs.inverse_transform(new))
    for attribute, value in vars(theirs).items():
        if attribute.endswith("_") and value is not None:
            assert np.allclose(getattr(ours, attribute), value)
    assert (sample("plain", *shape, seed=0) == X).all()


def test_standardizing_with_weights_equals_repeating_rows():
    scaler = StandardScaler().fit([1, 5, 100], sample_weight=[3, 1, 0])
    assert (scaler.mean_, scaler.var_) == ([2], [3])


@BOTH
@pytest.mark.parametrize("n", [30, 100_000])
def test_a_constant_column_becomes_zero(scaler, n):
    assert not scaler().fit_transform(np.full(n, 0.1)).any()


@pytest.mark.parametrize("unit", [1.6e-19, 1e-200])
def test_tiny_units_are_not_constant(unit):
    X = np.array([1, 2, 3]) * unit
    assert MinMaxScaler().fit_transform(X).ravel() == pytest.approx([0, 0.5, 1])
    assert StandardScaler().fit_transform(X).ravel() == pytest.approx([-(1.5**0.5), 0, 1.5**0.5])


def test_standardizing_far_from_the_origin():
    assert set(StandardScaler().fit_transform(np.tile([0, 2], 50_000) + 1.7e15).flat) == {-1, 1}


@pytest.mark.parametrize("ends", [(0, 1), (0.1, 0.7)])
def test_the_ends_of_the_range_are_exact(ends):
    scaled = MinMaxScaler(ends).fit_transform(np.random.default_rng(0).normal(size=(20, 500)))
    assert (set(scaled.min(axis=0)), set(scaled.max(axis=0))) == ({ends[0]}, {ends[1]})


@BOTH
def test_scalers_match_columns_by_name(scaler):
    table = pd.DataFrame({"a": [0, 1, 5], "b": [90, 10, 0]})
    fitted = scaler().fit(table)
    assert (fitted.transform(table[["b", "a"]]) == fitted.transform(table)).all()
    scaled = pd.DataFrame(fitted.transform(table), columns=fitted.get_feature_names_out())
    assert np.allclose(fitted.inverse_transform(scaled[["b", "a"]]), table)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("n", "k"), [(12, 7), (1700, 2), (1700, 40)])
@pytest.mark.parametrize("max_totals", [pairs.MAX_TOTALS, 0])
def test_silhouette_agrees_with_scikit_learn(monkeypatch, sample, metric, n, k, max_totals):
    monkeypatch.setattr(pairs, "MAX_TOTALS", max_totals)
    X = sample("tied" if metric == "hamming" else "plain", n, 4, seed=0)
    labels = np.random.default_rng(0).integers(k, size=n)
    expected = metrics.silhouette_samples(X, labels, metric=metric)
    assert np.allclose(silhouette_samples(X, labels, metric=metric), expected)


@pytest.mark.parametrize("offset", [0, 1.7e12])
def test_silhouette_worked_by_hand(offset):
    X = np.array([1e9, 0, 2, 10, 12]) + offset
    scores = silhouette_samples(X, ["far", "a", "a", "b", "b"])
    assert scores == pytest.approx([0, 9 / 11, 7 / 9, 7 / 9, 9 / 11])


def test_silhouette_with_an_outlier_first_in_its_cluster():
    X = np.array([1e12, 0, 1, 2, 10, 11, 12])
    scores = silhouette_samples(X, [0, 0, 0, 0, 1, 1, 1])
    distances = abs(X[:, None] - X)
    expected = metrics.silhouette_samples(distances, [0, 0, 0, 0, 1, 1, 1], metric="precomputed")
    assert scores == pytest.approx(expected, rel=1e-13, abs=1e-13)


def test_silhouette_of_words_and_of_a_sample(sample):
    assert silhouette_score(["aa", "ab", "xx", "xy"], [0, 0, 1, 1], metric=edit_distance) == 0.5
    X = sample("plain", 3000, 2, seed=0)
    labels = X[:, 0] > 0
    estimate = silhouette_score(X, labels, sample_size=800, random_state=0)
    assert 0 < abs(estimate - silhouette_score(X, labels)) < 0.04


@pytest.mark.parametrize(
    ("labels", "message"),
    [([0, 0, 0], "1 cluster"), ([0, 1, 2], "more points than"), ([0, 1], "3 rows but there are 2")],
)
def test_silhouette_errors(labels, message):
    with pytest.raises(ValueError, match=message):
        silhouette_score([0, 1, 5], labels)


def test_a_silhouette_too_large_to_finish_asks_for_a_sample():
    X = np.arange(200_001)
    with pytest.raises(ValueError, match=r"limit is 200,000 points.*sample_size"):
        silhouette_score(X, X > 100_000)
    assert silhouette_score(X, X > 100_000, sample_size=500, random_state=0) > 0.5


@pytest.mark.parametrize(("n", "k"), [(1, 1), (5, 1), (30, 4), (5000, 3000), (200_000, 2)])
def test_adjusted_rand_agrees_with_scikit_learn(n, k):
    rng = np.random.default_rng(0)
    a = rng.integers(k, size=n)
    b = np.where(rng.random(n) < 0.5, a, rng.integers(k, size=n))
    assert adjusted_rand_score(a, b) == pytest.approx(metrics.adjusted_rand_score(a, b))
    with pytest.raises(ValueError, match="same points"):
        adjusted_rand_score(a, [*b, 0])


def test_adjusted_rand_where_counts_have_32_bits(monkeypatch):
    """As in Pyodide. A cluster of 50,000 has more pairs than such an integer can hold."""
    a = np.arange(100_000) % 2
    b = np.concatenate([1 - a[:7], a[7:]])
    expected = metrics.adjusted_rand_score(a, b)
    bincount = np.bincount
    monkeypatch.setattr(np, "bincount", lambda *a, **k: bincount(*a, **k).astype(np.int32))
    assert adjusted_rand_score(a, b) == pytest.approx(expected, rel=1e-12)
