"""Each function in the six lecture files is right by itself, and the engine agrees with it."""

import ast
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial import distance

from kmeans_lab import KMeans, MinMaxScaler, StandardScaler, adjusted_rand_score, metrics, scalers
from kmeans_lab.engine.shortcuts import tuned
from kmeans_lab.lloyd import assign, lloyd, relocate, update
from kmeans_lab.metrics import METRICS
from kmeans_lab.seeding import SEEDINGS

pytestmark = pytest.mark.filterwarnings("error")
FORMS = pytest.mark.parametrize(
    "form", [np.ndarray.tolist, np.float64, np.float32, np.uint8, np.asfortranarray]
)
PIXELS = np.random.default_rng(0).integers(1, 256, (21, 4))
PIXELS[::2, 0] = 7


@FORMS
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (metrics.euclidean, distance.euclidean),
        (metrics.squared_euclidean, distance.sqeuclidean),
        (metrics.manhattan, distance.cityblock),
        (metrics.cosine, distance.cosine),
        (metrics.hamming, lambda a, b: distance.hamming(a, b) * len(a)),
    ],
)
def test_a_distance_takes_points_or_tables(form, ours, theirs):
    expected = distance.cdist(PIXELS, PIXELS[:3], theirs)
    assert ours(form(PIXELS[4]), form(PIXELS[2])) == pytest.approx(expected[4, 2])
    assert ours(form(PIXELS), b=form(PIXELS[1])) == pytest.approx(expected[:, 1])
    assert ours(form(PIXELS[:, None]), form(PIXELS[:3])) == pytest.approx(expected)


def test_cosine_ignores_length_and_refuses_the_origin():
    assert metrics.cosine(np.array([1, 0]), np.array([5, 0])) == 0
    assert metrics.cosine([[0, 2], [-3, 0]], [5, 0]).tolist() == [1, 2]
    assert (metrics.cosine(PIXELS, PIXELS * 0.1) >= 0).all()
    with pytest.raises(ValueError, match="Row 1 is all zeros"):
        metrics.cosine([[1, 0], [0, 0]], [5, 0])


@FORMS
def test_each_center(form):
    unit = PIXELS / np.linalg.norm(PIXELS, axis=1, keepdims=True)
    direction = unit.sum(axis=0) / np.linalg.norm(unit.sum(axis=0))
    assert metrics.mean(form(PIXELS)) == pytest.approx(PIXELS.mean(axis=0))
    assert metrics.median(form(PIXELS[1:])) == pytest.approx(np.median(PIXELS[1:], axis=0))
    assert metrics.mean_direction(form(PIXELS)) == pytest.approx(direction)
    assert metrics.mode(form(PIXELS)) == pytest.approx(stats.mode(PIXELS).mode)


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("seed", range(4))
def test_a_centers_weights_equal_repeated_rows(name, seed):
    center, weights = METRICS[name].best_center, np.random.default_rng(seed).integers(0, 4, 21)
    assert center(PIXELS, weights.tolist()) == pytest.approx(center(PIXELS.repeat(weights, axis=0)))


def test_categories_need_not_be_numbers():
    pets = [["cat", "small"], ["dog", "small"], ["dog", "large"]]
    assert metrics.hamming(pets, pets[0]).tolist() == [0, 1, 2]
    assert metrics.mode(pets).tolist() == ["dog", "small"]


def test_a_flat_list_has_one_number_as_its_center():
    for center, expected in (metrics.mean, 3.5), (metrics.median, 2), (metrics.mode, 2):
        assert center([1, 2, 2, 9]) == center([1, 2, 9], weights=[1, 2, 1]) == expected


def test_a_dataframe_is_a_table_too():
    table = pd.DataFrame(PIXELS, columns=list("abcd"))
    labels = assign(table, table[:3], "hamming")
    assert (labels == assign(PIXELS, PIXELS[:3], "hamming")).all()
    assert (update(table, labels, table[:3]) == update(PIXELS, labels, PIXELS[:3])).all()


def test_directions_that_cancel_keep_their_center():
    assert metrics.mean_direction([[1, 0], [-2, 0]], current=[0, 5]).tolist() == [0, 1]


@pytest.mark.parametrize("name", METRICS)
def test_the_engines_shortcuts_equal_the_formulas(sample, name):
    plain, quick = METRICS[name], tuned(name)
    X, weights = sample("tied", 300, 5, seed=0), np.random.default_rng(0).random(300)
    data = quick.encode(X, X[:4])
    assert quick.costs(data.X, data.centers) == pytest.approx(plain.costs(X, X[:4]), abs=1e-14)
    assert quick.lowest_costs(data.X, data.centers) == pytest.approx(plain.lowest_costs(X, X[:4]))
    center = data.decode(quick.best_center(data.X, weights, data.X[0])[None])[0]
    assert center == pytest.approx(plain.best_center(X, weights, X[0]))


@pytest.mark.parametrize("name", METRICS)
def test_the_plain_loop_is_the_run_that_kmeans_makes(sample, name):
    X = sample("tied" if name == "hamming" else "plain", 400, 5, seed=3)
    start = X[[0, 1, 2, 2]]  # The last cluster is empty at first.
    halves = {"assign": partial(assign, metric=name), "update": partial(update, metric=name)}
    model = KMeans(4, metric=name, init=start)
    runs = model.steps(X), model.steps(X, **halves), lloyd(X, start, **halves)
    for quick, *plain in list(zip(*runs, strict=True))[2:]:
        for step in plain:
            assert (step.labels == quick.labels).all()
            assert METRICS[name].cost(step.centers, quick.centers).max() < 1e-14


@FORMS
def test_the_two_halves_by_hand(form):
    X, centers = form(np.array([[0], [3], [200], [251]])), form(np.array([[1], [250], [100]]))
    assert assign(X, centers).tolist() == [0, 0, 1, 1]
    assert assign(X, centers, lambda a, b: -(-abs(float(a[0]) - b[0]) // 500)).tolist() == [0] * 4
    assert update(X, [0, 0, 1, 1], centers).tolist() == [[1.5], [225.5], [200]]
    assert update(X, [0, 0, 0, 1], centers[:2], "manhattan").tolist() == [[3], [251]]
    assert update(X, [0, 0, 1, 1], centers[:2], weights=[2, 1, 1, 0]).tolist() == [[1], [200]]
    assert relocate(X, centers, empty=[1, 2]).tolist() == [[1], [251], [200]]
    *_, last = lloyd(X, centers[:2], assign, update)
    assert last.centers.tolist() == [[1.5], [225.5]]
    assert np.array_equal(centers, [[1], [250], [100]])


def test_the_librarys_halves_fit_steps_as_they_are():
    *_, last = KMeans(2, init=[0, 2]).steps([0, 2, 10], assign=assign, update=update)
    assert (last.centers.tolist(), last.inertia) == ([[1], [10]], 2)


@pytest.mark.parametrize("metric", [metrics.cosine, METRICS["cosine"]])
def test_cosine_itself_as_the_metric_clusters_by_angle(metric):
    rng = np.random.default_rng(0)
    ray = np.arange(40) % 2
    angles = ray * 0.5 + rng.normal(0, 0.03, 40)
    X = rng.uniform(1, 100, (40, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    assert adjusted_rand_score(ray, KMeans(2, metric=metric, random_state=0).fit_predict(X)) == 1
    assert adjusted_rand_score(ray, KMeans(2, random_state=0).fit_predict(X)) < 0.5


@FORMS
@pytest.mark.parametrize("name", SEEDINGS)
def test_a_seeding_by_itself_gives_the_start_that_kmeans_takes(form, name):
    centers = SEEDINGS[name](form(PIXELS), 5, np.random.default_rng(3))
    for init in name, SEEDINGS[name]:
        assert (next(KMeans(5, init=init, random_state=3).steps(PIXELS)).centers == centers).all()


def test_a_seeding_is_added_with_one_entry(monkeypatch):
    monkeypatch.setitem(SEEDINGS, "last", lambda X, n_clusters, rng: X[-n_clusters:])
    votes = [["y", "y"], ["y", "n"], ["n", "?"]]
    model = KMeans(2, metric="hamming", init="last", n_init=2)
    assert next(model.steps(votes)).centers.tolist() == votes[1:]


@FORMS
def test_the_scalers_formulas(form):
    X = form(np.array([[10, 7], [20, 7], [50, 7]]))
    assert scalers.min_max(X, [10, 7], [50, 7]).tolist() == [[0, 0], [0.25, 0], [1, 0]]
    assert scalers.standardize(X, mean=[30, 7], std=[10, 0]).tolist() == [[-2, 0], [-1, 0], [2, 0]]


@pytest.mark.parametrize(
    ("estimator", "functions"),
    [
        (KMeans(3, n_init=4), {"lloyd.lloyd", "metrics.squared_euclidean", "seeding.draw"}),
        (KMeans(3), {"seeding.kmeans_plus_plus"}),
        (KMeans(3, metric="manhattan"), {"lloyd.assign", "lloyd.update", "metrics.median"}),
        (MinMaxScaler(), {"scalers.min_max"}),
        (StandardScaler(), {"scalers.standardize"}),
    ],
)
def test_the_lecture_is_the_code_that_runs(estimator, functions):
    called = set()

    def note(frame, event, argument):
        called.add(f"{frame.f_globals['__name__'].split('.')[-1]}.{frame.f_code.co_name}")

    sys.setprofile(note)
    try:
        estimator.fit_transform(PIXELS)
    finally:
        sys.setprofile(None)
    assert functions <= called


def imported_by(name):
    """The names in a module's import statements, including those inside its functions."""
    tree = ast.parse(Path(metrics.__file__).with_name(f"{name}.py").read_text("utf-8"))
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for path in [getattr(node, "module", None) or "", *(a.name for a in node.names)]:
                found.update(path.split("."))
    return found


@pytest.mark.parametrize("name", ["lloyd", "metrics", "seeding", "medoids"])
def test_the_plain_files_import_nothing_from_the_engine(name):
    uses_the_engine = {"engine", "kmeans", "nearest", "scalers", "scores", "kmeans_lab"}
    assert "engine" in imported_by("kmeans")
    assert not imported_by(name) & uses_the_engine


@pytest.mark.parametrize("name", ["lloyd", "metrics", "seeding", "kmeans", "scalers", "scores"])
def test_types_say_what_things_are(name):
    assert "Any" not in imported_by(name)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "hamming"])
@pytest.mark.parametrize("name", ["k-means++", "random", "farthest"])
def test_a_seeding_takes_the_metric_and_weights_that_kmeans_gives_it(name, metric):
    weights = np.random.default_rng(0).random(len(PIXELS)) ** 3
    centers = SEEDINGS[name](PIXELS, 5, np.random.default_rng(3), metric, weights)
    start = next(KMeans(5, metric=metric, init=name, random_state=3).steps(PIXELS, weights))
    assert (start.centers == centers).all()
