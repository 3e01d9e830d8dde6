"""What holds for every metric on every input, checked step by step against brute force."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kmeans_lab import KMeans
from kmeans_lab.engine import runs
from kmeans_lab.metrics import METRICS
from kmeans_lab.nearest import recheck_history
from kmeans_lab.seeding import SEEDINGS

pytestmark = pytest.mark.filterwarnings("error", "ignore:Found only")


def squared(a, b):
    """Breaks the triangle inequality."""
    return float(((a - b) ** 2).sum())


ALL_METRICS = [*METRICS, squared]
KINDS = ["plain", "tied", "far", "two far groups", "cities", "outlier", "tiny", "huge"]


def check_run(brute, model, X):
    original = X.copy()
    metric = model.metric
    steps = list(model.steps(X))
    for step in steps[1:]:
        costs = brute.costs(metric, X, step.centers)
        own = costs[np.arange(len(X)), step.labels]
        assert step.inertia == pytest.approx(own.sum(), rel=1e-9, abs=1e-12 * (metric == "cosine"))
        if step.phase == "update":
            for j in np.unique(step.labels):
                assert brute.is_center(metric, X[step.labels == j], step.centers[j])
        elif metric == "cosine":  # Unit rows computed two ways differ in their last digit.
            assert (own <= costs.min(axis=1) + 1e-14).all()
        else:
            assert (step.labels == costs.argmin(axis=1)).all()
    for before, after in itertools.pairwise(steps[1:]):
        assert after.inertia <= before.inertia * (1 + 1e-6) + 1e-25 * (metric == "cosine")
    model.fit(X)
    assert model.converged_
    assert (model.labels_ == steps[-1].labels).all()
    assert (model.cluster_centers_ == steps[-1].centers).all()
    assert (model.predict(X) == model.labels_).all()
    assert (original == X).all()


@pytest.mark.parametrize("metric", ALL_METRICS)
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    X=arrays(
        float,
        st.tuples(st.integers(5, 14), st.integers(1, 3)),
        elements=st.sampled_from([-3, -1, 0.1, 0.3, 0.7, 1, 2, 4, 1e6]),
    ),
    k=st.integers(1, 5),
    init=st.sampled_from(["k-means++", "random", "farthest"]),
    refine=st.booleans(),
    seed=st.integers(0, 99),
)
def test_small_tied_inputs(brute, metric, X, k, init, refine, seed):
    check_run(brute, KMeans(k, metric=metric, init=init, refine=refine, random_state=seed), X)


@pytest.fixture(params=[True, False], ids=["margins", "no margins"])
def either_way(request, monkeypatch):
    """The engine chooses by size whether to keep margins. Its answer may not depend on that."""
    monkeypatch.setattr(runs, "needs_margins", lambda job, n_clusters: request.param)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("metric", "n", "d", "k"),
    [("euclidean", 12_000, 2, 17), ("euclidean", 4000, 40, 16), ("manhattan", 2000, 3, 7)],
)
def test_the_fast_path_equals_brute_force(brute, sample, kind, metric, n, d, k):
    X = sample(kind, n, d, seed=1)
    model = KMeans(k, metric=metric, init="random", random_state=0)
    steps = list(model.steps(X))
    for step in [*steps[1:9], *steps[9::15], *steps[-2:]]:
        if step.phase == "assign":
            costs = brute.costs(metric, X, step.centers)
            assert (step.labels == costs.argmin(axis=1)).all()
        else:
            for j in np.unique(step.labels):
                assert brute.is_center(metric, X[step.labels == j], step.centers[j])
    assert model.fit(X).converged_
    assert (model.predict(X) == model.labels_).all()


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(
    ("metric", "kind", "n", "d"),
    [
        ("cosine", "plain", 10_000, 12),
        ("cosine", "tied", 20_000, 3),
        ("hamming", "tied", 3000, 9),
        ("euclidean", "plain", 701, 750),
    ],
)
def test_the_fast_path_equals_brute_force_at_every_step(brute, sample, metric, kind, n, d):
    X = sample(kind, n, d, seed=2)
    check_run(brute, KMeans(12, metric=metric, random_state=0), X)


def test_margins_skip_most_points_late_in_a_run(sample):
    X = sample("plain", 5000, 2, seed=0)
    history = recheck_history(X, X[:6])
    assert len(history[0]) == 5000
    assert len(history[-1]) < 250


@pytest.mark.parametrize("metric", ALL_METRICS)
@pytest.mark.parametrize("kind", ["plain", "tied"])
@pytest.mark.parametrize("seed", range(3))
def test_weights_equal_repeated_rows(sample, metric, kind, seed):
    X = sample(kind, 30 if callable(metric) else 4000 if seed else 40, 3, seed)
    weights = np.random.default_rng(seed).integers(0, 4, len(X))
    start = X[weights > 0][:4] + (0 if metric in ("hamming", squared) else [0.01, 0.023, 0.047])
    weighted = KMeans(4, metric=metric, init=start).fit(X, sample_weight=weights)
    repeated = KMeans(4, metric=metric, init=start).fit(X.repeat(weights, axis=0))
    assert (weighted.labels_.repeat(weights) == repeated.labels_).all()
    assert np.allclose(weighted.cluster_centers_, repeated.cluster_centers_)
    assert weighted.inertia_ == pytest.approx(repeated.inertia_)
    assert weighted.n_iter_ == repeated.n_iter_
    assert (weighted.predict(X) == weighted.labels_).all()


@pytest.mark.parametrize("metric", ALL_METRICS)
@pytest.mark.parametrize("init", SEEDINGS)
def test_a_seed_repeats_its_result_and_other_seeds_differ(sample, metric, init):
    X = sample("tied", 40, 4, seed=0)
    if init == "uniform" and metric in ("hamming", squared):
        with pytest.raises(ValueError, match="uniform"):
            KMeans(5, metric=metric, init=init).fit(X)
        return
    fits = [KMeans(5, metric=metric, init=init, random_state=s).fit(X) for s in (7, 7, 8, 9)]
    assert (fits[0].cluster_centers_ == fits[1].cluster_centers_).all()
    assert any((fits[0].labels_ != run.labels_).any() for run in fits[2:])
