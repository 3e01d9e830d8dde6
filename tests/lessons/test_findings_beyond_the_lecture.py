"""What the prose of lessons 06 and 07 says is true of their own experiments."""

from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import cdist

from kmeans_lab import KMeans, datasets, silhouette_samples, silhouette_score
from kmeans_lab import adjusted_rand_score as agreement
from kmeans_lab.lloyd import assign
from kmeans_lab.nearest import Margins, recheck_history
from kmeans_lab.plots.plane import principal_plane


def peak(curve):
    return max(curve, key=curve.get)


def bends(inertia):
    """For each K, how many times steeper the curve is before it than after it."""
    return {k: (inertia[k - 1] - inertia[k]) / (inertia[k] - inertia[k + 1]) for k in range(2, 8)}


def choices(measures):
    """The K that the elbow, the silhouette and the stability each choose."""
    curves = bends(measures["inertia"]), measures["mean silhouette"], measures["stability"]
    return [peak(curve) for curve in curves]


class TestCost:
    def test_hardly_any_point_changes_after_the_first_few_iterations(self, lesson):
        changed = list(lesson("06").changed.values())
        assert changed[0] == 5000 and len(changed) > 20
        assert max(changed[5:]) < 0.03 * 5000

    def test_the_count_is_the_product_of_the_four_factors(self, lesson):
        run = lesson("06")
        millions = np.prod(list(run.job.values())) / 1e6
        assert len(run.counts) == 4
        for curve in run.counts.values():
            assert list(curve.values()) == approx(millions * np.array([1, 2, 4, 8]))

    def test_clear_groups_need_far_fewer_iterations(self, lesson):
        iterations = lesson("06").iterations
        assert iterations["blobs"] <= 4 and iterations["uniform"] >= 20

    def test_margins_skip_most_points_and_change_nothing(self, lesson):
        run = lesson("06")
        assert run.measured < 0.25
        assert np.array_equal(run.fast.labels_, run.plain.labels)

    def test_the_library_uses_margins_on_the_large_job_and_not_on_the_small(self, lesson):
        run, model = lesson("06"), KMeans(6, random_state=0)
        with patch("kmeans_lab.engine.runs.Margins", wraps=Margins) as margins:
            model.fit(run.X)
            margins.assert_not_called()
            model.fit(run.many)
            margins.assert_called_once()

    def test_a_point_is_measured_when_the_two_largest_moves_have_used_up_its_margin(self, lesson):
        run = lesson("06")
        assignments = [step for step in run.steps if step.phase == "assign"]
        history, margins = recheck_history(run.X, run.start.centers), np.zeros(len(run.X))
        for (before, now), rows in zip(pairwise(assignments), history[1:], strict=True):
            margins -= np.sort(np.linalg.norm(now.centers - before.centers, axis=1))[-2:].sum()
            assert set(np.flatnonzero(margins < -1e-4)) <= set(rows)
            assert len(rows) == len(run.X) or margins[rows].max() < 0.02  # It allows for rounding.
            nearest, second = np.sort(cdist(run.X[rows], now.centers))[:, :2].T
            margins[rows] = second - nearest
            margins[now.labels != before.labels] = 0

    def test_a_function_that_breaks_the_triangle_inequality_gets_the_plain_answer(self):
        def cubed(a, b):
            return abs(a - b).sum() ** 3

        X = datasets.uniform(60).X
        model = KMeans(3, metric=cubed, random_state=0).fit(X)
        assert np.array_equal(model.labels_, assign(X, model.cluster_centers_, cubed))

    def test_the_questions_about_a_larger_job(self, lesson):
        count, X = lesson("06").plain_kmeans, np.random.default_rng(0).random((1000, 3))
        assert count(X, 6, 2) == 30 * count(X[:100], 2, 2)
        assert 1000 * count(X, 16, 50) == 2_400_000_000


class TestChoosingK:
    def test_all_three_measures_find_the_four_blobs(self, lesson):
        assert choices(lesson("07").on_blobs) == [4, 4, 4]

    def test_inertia_falls_with_every_k(self, lesson):
        run = lesson("07")
        for measures in [run.on_blobs, run.on_strays, run.on_penguins, run.on_noise]:
            assert all(a > b for a, b in pairwise(measures["inertia"].values()))

    def test_the_silhouette_by_hand_matches_the_library(self, lesson):
        run = lesson("07")
        by_hand = (run.b - run.a) / max(run.a, run.b)
        assert by_hand == approx(silhouette_samples(run.blobs, run.labels)[0])

    def test_outliers_make_the_silhouette_merge_two_real_groups(self, lesson):
        run, groups = lesson("07"), datasets.outliers().y
        assert choices(run.on_strays) == [3, 2, 3]
        assert agreement(groups == 2, run.fit(run.strays, 2).labels_) == 1
        assert agreement(groups, run.fit(run.strays, 3).labels_) == 1

    def test_beside_the_outliers_a_is_small_compared_with_b(self, lesson):
        run = lesson("07")
        labels, distances = run.fit(run.strays, 2).labels_, cdist(run.strays, run.strays)
        crowd = labels == np.bincount(labels).argmax()
        a, b = (distances[crowd][:, others].mean(axis=1) for others in (crowd, ~crowd))
        assert (a < b / 3).all()

    def test_the_question_by_hand_and_a_single_cluster(self):
        assert silhouette_samples([[0], [2], [8]], [0, 0, 1])[0] == 0.75
        with pytest.raises(ValueError, match="cluster"):
            silhouette_score([[0], [2], [8]], [0, 0, 0])

    def test_the_same_wine_clusters_score_higher_with_fewer_features(self, lesson):
        wine = lesson("07").wine
        labels = lesson("07").fit(wine, 3).labels_
        assert silhouette_score(wine, labels) < 0.3
        assert silhouette_score(principal_plane(wine)(wine), labels) > 0.5

    def test_all_three_measures_split_gentoos_from_the_other_penguins(self, lesson):
        run = lesson("07")
        assert choices(run.on_penguins) == [2, 2, 2]
        assert agreement(run.penguins.y == "Gentoo", run.fit(run.birds, 2).labels_) == 1

    def test_noise_has_a_gentle_bend_a_flat_silhouette_and_stable_quarters(self, lesson):
        run = lesson("07")
        assert max(bends(run.on_noise["inertia"]).values()) < 4
        assert max(bends(run.on_blobs["inertia"]).values()) > 20
        assert list(run.on_noise["mean silhouette"].values()) == approx([0.4] * 7, abs=0.05)
        assert peak(run.on_noise["stability"]) == 4 and run.on_noise["stability"][4] > 0.65

    def test_only_real_groups_beat_their_reference_data(self, lesson):
        real, by_chance = lesson("07").real, lesson("07").by_chance
        assert real["blobs"] > 1.5 * max(by_chance["blobs"])
        assert 0.3 > real["wine"] > 1.5 * max(by_chance["wine"])
        assert real["no clusters"] < max(by_chance["no clusters"])

    def test_one_slanted_cloud_also_beats_an_evenly_filled_box(self, lesson):
        best_silhouette, rng = lesson("07").best_silhouette, np.random.default_rng(0)
        cloud = rng.normal(size=(300, 2)) @ [[3, 3], [-0.3, 0.3]]
        box = rng.uniform(cloud.min(axis=0), cloud.max(axis=0), cloud.shape)
        assert best_silhouette(cloud) > best_silhouette(box) + 0.05
