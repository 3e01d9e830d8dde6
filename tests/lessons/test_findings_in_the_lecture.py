"""What the prose of lessons 00 to 05 says is true of their own experiments."""

import re
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from kmeans_lab import KMeans, MinMaxScaler, StandardScaler, datasets, edit_distance, plots, seeding
from kmeans_lab import adjusted_rand_score as agreement


class TestStartHere:
    def test_most_penguins_cluster_by_species_but_adelies_and_chinstraps_mix(self, lesson):
        run = lesson("00")
        kinds = [run.penguins.y == name for name in ["Adelie", "Chinstrap", "Gentoo"]]
        table = np.array([np.bincount(run.model.labels_[kind], minlength=3) for kind in kinds])
        adelie, chinstrap, gentoo = table.argmax(axis=1)
        assert len({adelie, chinstrap, gentoo}) == 3
        assert table.max(axis=1).sum() > 0.8 * len(run.X)
        assert table[0, chinstrap] + table[1, adelie] > 30
        assert run.model.predict([[220, 48]]) == [gentoo]

    def test_the_count_of_penguins_and_the_shapes_of_the_results(self, lesson):
        assert lesson("00").X.shape == (342, 2)
        model = KMeans(4, random_state=0).fit(np.random.default_rng(0).random((1000, 5)))
        assert (model.labels_.shape, model.cluster_centers_.shape) == ((1000,), (4, 5))

    def test_scaling_is_the_cure_that_it_promises(self, lesson):
        run = lesson("00")
        scaled = KMeans(3, n_init=10, random_state=0).fit(StandardScaler().fit_transform(run.X))
        before, after = (agreement(run.penguins.y, m.labels_) for m in [run.model, scaled])
        assert run.X[:, 0].std() > 2 * run.X[:, 1].std()
        assert after > before + 0.2


class TestTheAlgorithm:
    def test_the_first_picture_ends_with_a_center_in_each_blob(self, lesson):
        steps = lesson("01").steps
        assert [step.phase for step in steps[:3]] == ["start", "assign", "update"]
        assert agreement(datasets.blobs().y, steps[1].labels) < 0.9
        assert agreement(datasets.blobs().y, steps[-1].labels) == 1

    def test_the_plain_loop_agrees_with_the_library_unless_a_cluster_empties(self, lesson):
        run = lesson("01")
        assert "Same labels:  True\nSame centers: True" in run.printed
        for seed in range(10):
            steps = list(KMeans(3, init="uniform", random_state=seed).steps(run.X))
            if not any(step.relocated for step in steps):
                labels, centers = run.kmeans(run.X, steps[0].centers)
                assert np.array_equal(labels, steps[-1].labels)
                assert centers == approx(steps[-1].centers)

    def test_inertia_never_rises(self, lesson):
        run = lesson("01")
        values = list(run.inertias.values())
        assert all(later <= earlier for earlier, later in pairwise(values))
        assert values[0] > values[-1] == approx(run.model.inertia_)

    def test_an_update_lowers_the_inertia_exactly_when_it_moves_a_center(self, lesson):
        for seed in range(10):
            steps = list(KMeans(3, init="random", random_state=seed).steps(lesson("01").X))
            for before, after in zip(steps[1::2], steps[2::2], strict=False):
                moved = not np.allclose(before.centers, after.centers)
                assert after.phase == "update" and (after.inertia < before.inertia) == moved

    def test_any_center_costs_what_the_mean_does_plus_n_times_its_squared_distance(self, lesson):
        X, c = lesson("01").X, np.array([3.0, -7.0])
        m = X.mean(axis=0)
        assert ((X - c) ** 2).sum() == approx(((X - m) ** 2).sum() + len(X) * ((m - c) ** 2).sum())

    def test_an_empty_center_stays_in_our_loop_and_goes_to_the_farthest_point_in_the_library(
        self, lesson
    ):
        X, start = np.array([[0.0], [1], [8]]), np.array([[0.0], [100]])
        _, assigned, updated, *_ = KMeans(2, init=start).steps(X)
        assert lesson("01").update(X, assigned.labels, start).tolist() == [[3], [100]]
        assert updated.centers.tolist() == [[3], [8]]

    def test_the_rectangle_has_a_local_optimum_nine_times_the_best(self, lesson):
        run = lesson("01")
        assert run.stuck.converged_
        assert (run.good.inertia_, run.stuck.inertia_) == (4, 36)
        centers = np.vstack([run.good.cluster_centers_, run.stuck.cluster_centers_])
        assert cdist(centers, run.corners).min() > 0

    def test_the_question_worked_by_hand(self, lesson):
        labels, centers = lesson("01").kmeans(np.array([[0], [2], [10]]), np.array([[0], [2]]))
        assert (labels.tolist(), centers.tolist()) == ([0, 0, 1], [[1], [10]])
        steps = list(KMeans(2, init=[[0], [2]]).steps([[0], [2], [10]]))
        assert steps[2].centers.tolist() == [[0], [6]] and steps[-1].inertia == 2


class TestRandomness:
    def test_each_opening_run_converges_splits_a_group_and_merges_others(self, lesson):
        runs, groups = lesson("02").runs, datasets.grid().y
        assert len({round(run.inertia_) for run in runs}) == 3
        for run in runs:
            table = np.zeros((16, 16), int)
            np.add.at(table, (groups, run.labels_), 1)
            assert run.converged_
            assert np.bincount(table.argmax(axis=0)).max() > 1  # A group has two centers,
            assert np.bincount(table.argmax(axis=1)).max() > 1  # and a center has two groups.

    def test_more_points_make_runs_differ_less(self, lesson):
        curve = lesson("02").claims["points"]
        assert curve[6400] <= curve[400] <= curve[100] > curve[6400]

    def test_heavy_blur_makes_runs_differ_more(self, lesson):
        curve = lesson("02").claims["blur"]
        assert min(curve[4], curve[8]) > 3 * max(curve[1], curve[2])

    def test_fewer_iterations_make_runs_differ_more(self, lesson):
        assert all(a > b for a, b in pairwise(lesson("02").claims["iterations allowed"].values()))

    def test_runs_differ_least_at_the_true_number_of_clusters_and_most_at_two(self, lesson):
        curve = lesson("02").claims["K"]
        assert 3 * curve[4] < curve[8] < curve[16] < curve[2]

    def test_the_remedies_rank_as_the_lesson_says(self, lesson):
        run = lesson("02")
        count = run.successes
        assert round(run.best) == 141
        assert max(count["random points"], count["random locations"]) < count["basic k-means++"]
        assert count["basic k-means++"] < count["random locations, best of 10"]
        assert 2 * count["random locations, best of 10"] < count["greedy k-means++"] < 50
        assert count["greedy k-means++, best of 10"] == count["random locations, refined"] == 50

    def test_the_lowest_inertia_has_one_center_in_each_group(self, lesson):
        run, groups = lesson("02"), datasets.grid().y
        model = KMeans(16, n_init=10, random_state=0).fit(run.X)
        assert model.inertia_ == approx(run.best) and agreement(groups, model.labels_) > 0.99

    def test_more_iterations_do_not_change_the_opening_runs(self, lesson):
        for seed, run in enumerate(lesson("02").runs):
            longer = KMeans(16, init="uniform", max_iter=100_000, random_state=seed)
            assert longer.fit(lesson("02").X).inertia_ == run.inertia_

    def test_agreement_is_1_under_other_numbers_and_about_0_by_chance(self):
        assert agreement([0, 0, 1, 1, 2], [2, 2, 0, 0, 1]) == 1
        assert abs(agreement(*np.random.default_rng(0).integers(4, size=(2, 1000)))) < 0.01


class TestKMeansPlusPlus:
    def test_the_chances_worked_by_hand(self, lesson):
        chances = lesson("02").chances(np.array([[0], [1], [3]]), np.array([[0]]))
        assert chances == approx([0, 0.1, 0.9])

    def test_the_lessons_start_and_the_librarys_with_one_candidate_draw_alike(self, lesson):
        X, rng = np.array([[0.0], [1], [3]]), np.random.default_rng(0)
        library = partial(seeding.kmeans_plus_plus, X, 2, rng, n_candidates=1)
        for start in library, partial(lesson("02").basic_start, X, 2, rng):
            draws = np.array([start().ravel() for _ in range(900)])
            assert np.mean(draws[:, 0] == 0) == approx(1 / 3, abs=0.05)
            assert np.mean(draws[draws[:, 0] == 0, 1] == 3) == approx(0.9, abs=0.05)

    def test_the_picture_shows_small_chances_and_then_an_unlucky_draw(self, lesson):
        run, groups = lesson("02"), datasets.blobs(100, n_blobs=4).y
        drawn = groups[cdist(run.start, run.blobs).argmin(axis=1)]
        assert len(set(drawn[:3])) == len(set(drawn)) == 3
        for n, ax in enumerate(run.axes, start=1):
            areas = ax.collections[0].get_sizes()
            assert areas / areas.sum() == approx(run.chances(run.blobs, run.start[:n]))
            assert all(areas[groups == group].sum() < 0.1 * areas.sum() for group in drawn[:n])

    def test_most_basic_starts_miss_a_group_of_the_grid_and_fewer_greedy_ones_do(self, lesson):
        run, groups = lesson("02"), datasets.grid().y

        def misses(centers):
            return len(set(groups[cdist(centers, run.X).argmin(axis=1)])) < 16

        rng = np.random.default_rng(0)
        assert np.mean([misses(run.basic_start(run.X, 16, rng)) for _ in range(30)]) > 0.6
        assert np.mean([misses(seeding.kmeans_plus_plus(run.X, 16, rng)) for _ in range(30)]) < 0.5


class TestClusterShape:
    @staticmethod
    def assert_the_lectures_story(labelings, groups):
        discs = [set(labels[groups == 0]) for labels in labelings]
        rings = [set(labels[groups == 1]) for labels in labelings]
        assert [len(disc) for disc in discs] == [1, 1, 1, 1]
        assert [len(ring) for ring in rings] == [2, 2, 3, 3]
        assert [a <= b for a, b in zip(discs, rings, strict=True)] == [True, True, True, False]
        assert agreement(labelings[0][groups == 1], labelings[1][groups == 1]) < 0.5

    def test_the_disc_stands_alone_only_at_four(self, lesson):
        run = lesson("03")
        self.assert_the_lectures_story([m.labels_ for m in run.runs.values()], run.circles.y)
        assert run.runs["K = 4"].inertia_ < run.runs["K = 2"].inertia_ / 2

    def test_four_panels_tells_the_same_story(self, lesson):
        run, labelings = lesson("03"), []
        for ax in plots.four_panels(run.X, random_state=4).axes:
            marks, _ = ax.get_legend_handles_labels()
            labelings.append(np.argmax([np.isin(run.X[:, 0], m.get_xdata()) for m in marks], 0))
        self.assert_the_lectures_story(labelings, run.circles.y)

    @pytest.mark.parametrize("shape", ["circles", "moons", "stretched", "unequal"])
    def test_the_wrong_answer_has_the_lower_inertia(self, lesson, shape):
        (row,) = [line for line in lesson("03").printed.splitlines() if line.startswith(shape)]
        true_groups, found = map(float, row.split()[1:])
        assert found < 0.8 * true_groups

    def test_the_radius_separates_the_disc_from_the_ring(self, lesson):
        run = lesson("03")
        assert agreement(run.circles.y, run.by_radius.labels_) == 1
        assert run.middle == approx([0.5, 0.5], abs=0.03)
        assert run.radius.ravel() == approx(np.hypot(*(run.X - 0.5).T), abs=0.03)

    def test_the_disc_is_in_the_first_color_of_every_plain_panel(self, lesson):
        run = lesson("03")
        for ax in run.axes:
            assert np.isin(run.X[run.circles.y == 0], ax.collections[0].get_offsets()).all()

    def test_the_true_groups_share_a_center_and_an_assignment_halves_both(self, lesson):
        X, y = lesson("03").X, lesson("03").circles.y
        means = np.array([X[y == group].mean(axis=0) for group in (0, 1)])
        labels = cdist(X, means).argmin(axis=1)
        assert np.ptp(means, axis=0).max() < 0.05
        assert [labels[y == group].mean() for group in (0, 1)] == approx([0.5, 0.5], abs=0.05)

    @pytest.mark.parametrize("shape", ["circles", "moons", "stretched", "unequal", "overlapping"])
    def test_no_seed_on_the_slider_finds_the_true_groups(self, shape):
        data = datasets.SHAPES[shape]()
        runs = [KMeans(len(set(data.y)), random_state=s).fit_predict(data.X) for s in range(31)]
        assert max(agreement(data.y, labels) for labels in runs) < 0.6

    def test_the_ring_is_never_in_one_piece(self, lesson):
        X, is_ring = lesson("03").X, lesson("03").circles.y == 1
        for k in range(2, 9):
            for seed in range(31):
                assert len(set(KMeans(k, random_state=seed).fit_predict(X)[is_ring])) > 1

    @pytest.mark.parametrize(
        ("shape", "separable"), [("circles", False), ("moons", False), ("stretched", True)]
    )
    def test_which_groups_a_straight_line_can_separate(self, shape, separable):
        data, angles = datasets.SHAPES[shape](), np.linspace(0, 2 * np.pi, 720)
        along = data.X @ [np.cos(angles), np.sin(angles)]
        for group in range(data.y.max()):
            gaps = along[data.y > group].min(axis=0) - along[data.y <= group].max(axis=0)
            assert (gaps > 0).any() == separable

    def test_k_means_splits_the_big_group_and_joins_the_small_ones(self):
        data = datasets.unequal()
        labels = KMeans(3, n_init=10, random_state=0).fit_predict(data.X)
        assert len(set(labels[data.y > 0])) == 1
        assert np.sort(np.bincount(labels[data.y == 0]))[-2] > 80


class TestMetricChoice:
    def test_the_distances_worked_by_hand(self, lesson):
        run = lesson("04")
        assert list(run.by_hand.values()) == approx([5, 7, 1 - 16 / (5 * 32**0.5), 2])
        for name, distance in run.by_hand.items():
            assert run.METRICS[name].distances([run.a], [run.b]).item() == approx(distance)

    def test_only_cosine_distance_breaks_the_triangle_inequality(self, lesson):
        corners, metrics = np.array([[1, 0], [1, 1], [0, 1]]), lesson("04").METRICS
        assert metrics["cosine"].distances(corners[:1], corners).round(2).tolist() == [[0, 0.29, 1]]
        X = np.random.default_rng(0).integers(1, 4, (30, 3))
        for name in lesson("04").by_hand:
            d = metrics[name].distances(X, X)
            shortest_detour = (d[:, :, np.newaxis] + d).min(axis=1)
            assert (shortest_detour < d - 1e-9).any() == (name == "cosine")

    def test_the_mean_can_raise_a_total_of_distances(self, lesson):
        assert re.findall(r"Total distance.* (\d+)\n", lesson("04").printed) == ["9", "12"]

    def test_on_a_line_it_is_the_squaring_that_moves_the_center(self, lesson):
        X, metrics = np.array([[1], [2], [3], [4], [1000]]), lesson("04").METRICS
        assert metrics["euclidean"].distances(X, X) == approx(metrics["manhattan"].distances(X, X))
        assert KMeans(1).fit(X).cluster_centers_.item() == 202
        assert KMeans(1, metric="manhattan").fit(X).cluster_centers_.item() == 3

    @pytest.mark.parametrize(("distance", "is_best"), [("cityblock", True), ("euclidean", False)])
    def test_in_the_plane_the_median_is_best_for_manhattan_only(self, distance, is_best):
        X = np.array([[0, 0], [4, 0], [0, 4]])

        def total(center):
            return cdist(X, [center], distance).sum()

        lowest = minimize(total, [1, 2], method="Nelder-Mead").fun
        assert (total(np.median(X, axis=0)) < lowest + 0.01) == is_best

    def test_each_metrics_center_and_inertia_are_as_the_table_says(self, lesson):
        X = np.array([[1, 5], [1, 2], [2, 2], [6, 2], [9, 7]])
        direction = (X / np.linalg.norm(X, axis=1, keepdims=True)).mean(axis=0)
        centers = {"euclidean": [3.8, 3.6], "manhattan": [2, 2], "hamming": [1, 2]}
        for name, center in {**centers, "cosine": direction / np.linalg.norm(direction)}.items():
            model = KMeans(1, metric=name).fit(X)
            distances = lesson("04").METRICS[name].distances(X, [center])
            assert model.cluster_centers_[0] == approx(center)
            assert model.inertia_ == approx((distances ** (2 if name == "euclidean" else 1)).sum())

    def test_a_doubled_speech_is_the_same_only_under_cosine(self, lesson):
        run = lesson("04")
        assert run.speeches.X.shape == (237, 100)
        for name in run.by_hand:
            distance = run.METRICS[name].distances(run.speeches.X[:1], 2 * run.speeches.X[:1])
            assert (distance.item() < 1e-9) == (name == "cosine")
        longer = run.length > 10_000
        counts = run.speeches.X[longer].mean(axis=0), run.speeches.X[~longer].mean(axis=0)
        assert np.mean(counts[0] > counts[1]) > 0.8

    def test_euclidean_splits_speeches_by_length_and_cosine_by_era(self, lesson):
        run = lesson("04")
        long, late = run.length > 10_000, run.year >= 1933
        assert (
            agreement(long, run.euclidean.labels_) > 0.8 > 0.1 > agreement(long, run.cosine.labels_)
        )
        assert (
            agreement(late, run.cosine.labels_) > 0.8 > 0.1 > agreement(late, run.euclidean.labels_)
        )

    def test_hamming_centers_are_black_and_white_but_no_better(self, lesson):
        run = lesson("04")
        assert run.ink.shape == (1797, 64) and run.digits.X.max() == 16
        assert set(run.modes.cluster_centers_.ravel()) == {0, 1}
        assert len(set(run.means.cluster_centers_.ravel())) > 100
        hamming, euclidean = (agreement(run.digits.y, m.labels_) for m in [run.modes, run.means])
        assert 0 < euclidean - hamming < 0.15
        for labels in [run.modes.labels_, run.means.labels_]:
            assert len({np.bincount(run.digits.y[labels == j]).argmax() for j in range(10)}) < 10

    def test_each_medoid_is_the_correct_spelling(self, lesson):
        model = lesson("04").spelling
        assert list(model.cluster_centers_[model.labels_]) == list(datasets.words().y)
        for j, medoid in enumerate(model.cluster_centers_):
            members = lesson("04").words[model.labels_ == j]
            totals = {a: sum(edit_distance(a, b) for b in members) for a in members}
            assert totals[medoid] == min(totals.values())


class TestScaling:
    def test_the_formulas_match_the_scalers(self, lesson):
        printed = lesson("05").printed
        assert printed.count("True") == 3 and "False" not in printed

    def test_a_features_share_of_the_variance_is_its_share_of_the_distance(self, lesson):
        run = lesson("05")
        by_feature = ((run.min_max[:, np.newaxis] - run.min_max) ** 2).mean(axis=(0, 1))
        assert by_feature == approx(2 * run.min_max.var(axis=0))
        assert run.shares(run.min_max) == approx(by_feature / by_feature.sum())

    def test_penguins_often_differ_by_1000_in_mass_and_never_by_10_in_bill_depth(self, lesson):
        _, depth, _, mass = lesson("05").X.T
        assert np.mean(abs(mass - mass[:, np.newaxis]) >= 1000) > 1 / 3 and np.ptp(depth) < 10

    def test_scaled_features_have_about_a_quarter_each(self, lesson):
        run = lesson("05")
        assert run.shares(run.standardized) == approx([0.25] * 4)
        assert run.shares(run.min_max) == approx([0.25] * 4, abs=0.06)

    def test_a_single_start_often_misses_the_lowest_inertia(self, lesson):
        run = lesson("05")
        singles = np.array([KMeans(3, random_state=s).fit(run.X).inertia_ for s in range(30)])
        assert np.mean(singles > 1.000001 * run.models["Raw"].inertia_) > 0.5

    def test_bills_and_not_flippers_separate_adelies_from_chinstraps(self, lesson):
        X, y = lesson("05").X, lesson("05").penguins.y
        adelie, chinstrap = X[y == "Adelie"], X[y == "Chinstrap"]
        bill, _, flipper, _ = (chinstrap.mean(axis=0) - adelie.mean(axis=0)) / adelie.std(axis=0)
        assert bill > 3 > 1 > flipper

    def test_dividing_every_feature_by_1000_changes_only_the_inertia(self, lesson):
        run = lesson("05")
        small, raw = run.cluster(run.X / 1000), run.models["Raw"]
        assert agreement(small.labels_, raw.labels_) == 1
        assert small.inertia_ == approx(raw.inertia_ / 1e6)

    def test_raw_clusters_are_bands_of_mass(self, lesson):
        run = lesson("05")
        assert run.shares(run.X)[3] > 0.99
        by_mass = run.models["Raw"].labels_[run.X[:, 3].argsort()]
        assert np.count_nonzero(np.diff(by_mass)) == 2

    def test_the_penguin_models_have_the_lowest_inertias_that_scikit_learn_finds(self, lesson):
        inertias = [model.inertia_ for model in lesson("05").models.values()]
        assert inertias == approx([29178323.56, 18.641396, 379.392503])

    def test_scaling_helps_penguins_and_wine_but_hurts_iris(self, lesson):
        _, table = lesson("05").printed.split("agreement ")
        assert [line.split() for line in table.splitlines()[1:4]] == [
            ["penguins", "0.32", "0.74", "0.79"],
            ["wine", "0.37", "0.87", "0.90"],
            ["iris", "0.73", "0.72", "0.62"],
        ]

    def test_sepal_width_says_least_about_iris_species_and_petal_length_most(self, lesson):
        run = lesson("05")
        X, y = run.iris.X, run.iris.y
        assert (len(run.wine.X), len(X)) == (178, 150)
        within = np.mean([X[y == name].var(axis=0) for name in set(y)], axis=0) / X.var(axis=0)
        assert (within.argmax(), within.argmin()) == (1, 2)
        assert run.shares(X)[[1, 2]].round(2).tolist() == [0.04, 0.68]

    def test_in_kilograms_the_flippers_dominate(self, lesson):
        run = lesson("05")
        in_kilograms = run.shares(run.X / [1, 1, 1, 1000])
        assert in_kilograms[3] < 0.01 and round(in_kilograms[2], 2) == 0.85

    @pytest.mark.parametrize("row", range(0, 342, 38))
    def test_a_typing_error_harms_the_standardized_clusters_more(self, lesson, row):
        run = lesson("05")
        mistyped, others = run.X.copy(), np.arange(342) != row
        mistyped[row, 3] = 400_000
        min_max = MinMaxScaler().fit_transform(mistyped)
        standardized = StandardScaler().fit_transform(mistyped)
        assert min_max[others, 3].max() < 0.01 and min_max[row, 3] == 1
        assert run.shares(standardized[others])[3] < 0.01 and round(standardized[row, 3]) == 18

        labels = run.cluster(standardized).labels_
        assert labels[row] not in labels[others]
        assert agreement(run.penguins.y, labels) == approx(0.65, abs=0.01)
        assert agreement(run.penguins.y, run.cluster(min_max).labels_) > 0.75
