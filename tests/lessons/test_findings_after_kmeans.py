"""What the prose of lessons 10 and 11 says is true of their own experiments and widgets."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import cdist, pdist
from scipy.stats import multivariate_normal

from kmeans_lab import adjusted_rand_score as agreement
from kmeans_lab import datasets, widgets


def caption(widget, **values):
    for name, value in values.items():
        widget.controls[name].value = value
    assert widget.error is None
    return widget.caption


def score(widget, **values):
    return float(caption(widget, **values).split()[-1].rstrip("."))


class TestSoftKMeans:
    def test_doubt_shrinks_with_stiffness_and_the_softest_centers_merge(self, lesson):
        widget = widgets.softness(lesson("10").soft_kmeans)
        captions = [caption(widget, stiffness=value) for value in (0.1, 0.5, 2, 1000)]
        in_doubt = [int(re.search(r"(\d+) of the 300", text)[1]) for text in captions]
        assert 300 == in_doubt[0] > in_doubt[1] > in_doubt[2] > in_doubt[3] == 0
        assert ["merged" in text for text in captions] == [True, False, False, False]

    def test_the_softest_centers_are_the_mean_of_the_data(self, lesson):
        run = lesson("10")
        weights, centers = run.soft_kmeans(run.X, run.start, 0.1)
        assert np.allclose(centers, run.X.mean(axis=0)) and np.allclose(weights, 1 / 3)

    def test_the_hardest_is_scikit_learns_k_means(self, lesson):
        run = lesson("10")
        assert "same labels as k-means: True" in run.printed
        assert run.weights.max(axis=1).min() > 0.99
        assert run.centers == approx(run.hard.cluster_centers_, abs=1e-3)

    def test_weights_are_the_probabilities_under_bell_curves(self, lesson):
        run, sigma = lesson("10"), 1.7
        bells = np.array([multivariate_normal(c, sigma**2).pdf(run.X) for c in run.start])
        weights = run.soft_assign(run.X, run.start, 1 / (2 * sigma**2))
        assert weights == approx((bells / bells.sum(axis=0)).T)

    def test_no_iteration_lowers_the_likelihood(self, lesson):
        run = lesson("10")
        centers, likelihoods = run.X[:3], []
        for _ in range(20):
            bells = [multivariate_normal(center, 1).pdf(run.X) for center in centers]
            likelihoods.append(np.log(np.mean(bells, axis=0)).sum())
            weights = run.soft_assign(run.X, centers, 0.5)
            centers = np.array([np.average(run.X, axis=0, weights=w) for w in weights.T])
        assert (np.diff(likelihoods) > 0).all()

    def test_the_points_in_doubt_lie_along_the_borders(self, lesson):
        run = lesson("10")
        weights, centers = run.soft_kmeans(run.X, run.start, 2)
        nearest, second, _ = np.sort(cdist(run.X, centers)).T
        in_doubt = weights.max(axis=1) < 0.9
        assert (second - nearest)[in_doubt].mean() < (second - nearest)[~in_doubt].mean() / 4

    def test_only_the_soft_weights_are_honest(self, lesson):
        soft, hard = np.int_(re.findall(r"(\d+)% sure, (\d+)% right", lesson("10").printed))
        assert np.ptp([*soft, hard[1]]) <= 3 and hard[0] == 100

    def test_the_question_by_hand(self, lesson):
        weights = lesson("10").soft_assign(np.zeros((1, 1)), np.sqrt([[1], [3]]), 0.5)
        assert weights.round(2).tolist() == [[0.73, 0.27]]
        assert (
            "{:.3f}$ and $e^{{-1.5}} = {:.3f}".format(*np.exp([-0.5, -1.5])) in lesson("10").prose
        )


class TestOtherMethods:
    @pytest.mark.parametrize(
        ("method", "found"),
        [
            ("kmeans", []),
            ("mixture", ["stretched", "unequal"]),
            ("ward", []),
            ("single", ["circles", "moons"]),
        ],
    )
    def test_each_finds_its_own_shapes_and_fails_on_the_rest(self, lesson, method, found):
        run = lesson("10")
        for name, shape in run.shapes.items():
            result = agreement(shape.y, getattr(run, method)(shape.X, len(set(shape.y))))
            assert result > 0.97 if name in found else result < 0.6

    @pytest.mark.parametrize("name", ["stretched", "unequal"])
    def test_single_linkage_spends_its_clusters_on_strays(self, lesson, name):
        run = lesson("10")
        assert np.bincount(run.single(run.shapes[name].X, 3)).max() >= 295

    def test_each_ellipse_is_two_standard_deviations_from_its_center(self, lesson):
        run = lesson("10")
        model, ellipses = run.fit_mixture(run.shapes["stretched"].X, 3), run.mixtures.axes[2].lines
        for line, mean, spread in zip(ellipses[-3:], model.means_, model.covariances_, strict=True):
            reach = cdist(line.get_xydata(), [mean], "mahalanobis", VI=np.linalg.inv(spread))
            assert reach.ravel() == approx([2] * 100)

    def test_a_mixture_misses_the_circles_only_because_of_its_start(self, lesson):
        run = lesson("10")
        X, y = run.X_circles, run.shapes["circles"].y
        assert agreement(y, run.nested.predict(X)) > 0.99
        assert run.nested.score(X) > run.fit_mixture(X, 2).score(X) + 0.5
        assert run.GaussianMixture().init_params == "kmeans"

    def test_a_mixture_leaves_the_moons_even_if_it_starts_on_them(self, lesson):
        moons = datasets.moons()
        groups = [moons.X[moons.y == j] for j in (0, 1)]
        start = {
            "means_init": [group.mean(axis=0) for group in groups],
            "precisions_init": [np.linalg.inv(np.cov(group.T)) for group in groups],
        }
        model = lesson("10").GaussianMixture(2, random_state=0, **start)
        assert agreement(moons.y, model.fit_predict(moons.X)) < 0.6

    def test_units_matter_less_to_a_mixture(self, lesson):
        run, blobs = lesson("10"), datasets.blobs()
        X = blobs.X * (10, 1)
        assert agreement(blobs.y, run.mixture(X, 3)) > 0.95
        for labels in run.kmeans(X, 3), run.ward(X, 3), run.dbscan(X, 1):
            assert agreement(blobs.y, labels) < 0.8

    def test_the_four_linkages_measure_as_the_table_says(self, lesson):
        run = lesson("10")
        one, other = run.few[:3], run.few[3:6]
        both, distances = np.vstack([one, other]), cdist(one, other)
        rise = both.var(axis=0).sum() * 6 - (one.var(axis=0) + other.var(axis=0)).sum() * 3
        heights = {"single": distances.min(), "complete": distances.max()}
        heights |= {"average": distances.mean(), "ward": np.sqrt(2 * rise)}
        assert {name: run.linkage(both, name)[-1, 2] for name in heights} == approx(heights)

    @pytest.mark.parametrize("linkage", ["complete", "average"])
    def test_the_other_linkages_miss_the_circles_and_the_moons(self, lesson, linkage):
        model = lesson("10").AgglomerativeClustering(2, linkage=linkage)
        for shape in datasets.circles(), datasets.moons():
            assert agreement(shape.y, model.fit_predict(shape.X)) < 0.7

    def test_a_ring_that_is_nearly_all_noise_still_scores_089(self, lesson):
        circles, dbscan = datasets.circles(), lesson("10").dbscan
        assert np.mean(dbscan(circles.X, 0.2)[circles.y == 1] == -1) > 0.9
        assert score(widgets.neighborhoods(dbscan), shape="circles", radius=0.2) == 0.89

    def test_the_dendrogram_has_three_branches(self, lesson):
        run = lesson("10")
        branches = fcluster(run.linkage(run.few, "single"), 3, "maxclust")
        assert agreement(branches, np.arange(9) // 3) == 1

    def test_dbscan_needs_the_right_radius(self, lesson):
        widget = widgets.neighborhoods(lesson("10").dbscan)
        assert score(widget, radius=0.4) < 0.3
        assert "finds 1 cluster " in caption(widget, radius=1.4)
        for shape in "moons", "circles":
            assert [score(widget, shape=shape, radius=r) for r in (0.8, 1, 1.2)] == [1, 1, 1]

    def test_no_radius_suits_both_stretched_and_unequal_and_none_suits_overlapping(self, lesson):
        def scores(shape):
            data, dbscan = datasets.SHAPES[shape](), lesson("10").dbscan
            return np.array([agreement(data.y, dbscan(data.X, r / 5)) for r in range(1, 11)])

        stretched, unequal = scores("stretched"), scores("unequal")
        assert min(stretched[3], unequal[7]) > 0.8 > np.minimum(stretched, unequal).max()
        data = datasets.overlapping()
        assert scores("overlapping").max() < 0.1
        assert agreement(data.y, lesson("10").kmeans(data.X, 3)) > 0.45

    def test_one_pass_of_mini_batches_comes_within_5_percent(self, lesson):
        run = lesson("10")
        assert run.full.n_iter_ > 10
        assert len(run.pixels) == 60_000
        assert 0 < run.excess[60_000] < min(5, run.excess[2000])


class TestManyFeatures:
    def test_noise_drowns_the_wines(self):
        widget = widgets.noise_features()
        at_30, at_100, at_300, at_1000 = (score(widget, noise=n) for n in (30, 100, 300, 1000))
        assert at_30 > 0.8 > at_100 > 0.5 > at_300 > 0.1 > at_1000

    def test_noise_makes_wines_of_one_class_as_far_apart_as_the_others(self, lesson):
        run = lesson("11")
        same = pdist(run.wine.y[:, np.newaxis]) == 0
        clean, noisy = (pdist(run.with_noise(run.real, n)) for n in (0, 1000))
        assert clean[same].mean() < 0.7 * clean[~same].mean()
        assert noisy[same].mean() > 0.99 * noisy[~same].mean()

    def test_the_first_component_of_the_wines_follows_their_classes(self, lesson):
        run = lesson("11")
        assert abs(np.corrcoef(run.reduce(run.real)[:, 0], run.wine.y)[0, 1]) > 0.85

    def test_distances_become_alike(self, lesson):
        ratios = list(lesson("11").ratios.values())
        assert ratios == sorted(ratios) and ratios[0] < 0.1 and ratios[-1] > 0.9

    def test_the_mean_grows_with_d_and_the_deviation_with_its_root(self):
        rng = np.random.default_rng(0)
        few, many = (pdist(rng.normal(size=(200, d)), "sqeuclidean") for d in (10, 1000))
        assert many.mean() / few.mean() == approx(100, rel=0.1)
        assert many.std() / few.std() == approx(10, rel=0.1)

    def test_the_shares_of_standardized_and_of_one_hot_features(self, lesson):
        run, rng = lesson("11"), np.random.default_rng(0)
        assert run.real.shape == (178, 13)
        X = run.with_noise(run.real[:, :5], 95)
        variances = run.StandardScaler().fit_transform(X).var(axis=0)
        assert variances[:5].sum() / variances.sum() == approx(0.05)
        assert set(pdist(run.columns, "sqeuclidean")) == {2}
        hot = np.eye(50)[rng.integers(50, size=1000)]
        assert hot.var(axis=0).sum() < 1
        assert run.StandardScaler().fit_transform(hot).var(axis=0).sum() == approx(50)

    def test_the_real_features_of_the_blobs_do_not_vary_together(self):
        assert abs(np.corrcoef(datasets.blobs().X.T)[0, 1]) < 0.1

    def test_the_first_component_stands_out_until_chance_catches_up(self, lesson):
        few, many = lesson("11").variances.values()
        assert few[0] > 3 * few[-1] and few[0] < many[0] < 1.2 * many[-1]

    def test_pca_costs_little_at_first_and_then_wins_back_a_part(self, lesson):
        run = lesson("11")
        gains = [run.reduced[n] - run.plain[n] for n in run.plain]
        assert max(map(abs, gains[:3])) < 0.05 and min(gains[3:]) > 0.1
        assert max(run.reduced.values()) < run.agreement(run.real, run.wine.y) == approx(0.9, 0.01)

    @pytest.mark.parametrize("seed", range(3))
    def test_pca_helps_the_wines_and_loses_the_blobs(self, seed):
        widget = widgets.noise_features(300)
        assert score(widget, seed=seed) + 0.1 < score(widget, pca=True)
        assert score(widget, data="blobs", noise=10) < 0.5 < 0.9 < score(widget, pca=False)

    def test_an_amount_that_the_slider_lacks_is_refused(self):
        with pytest.raises(ValueError, match=r"300, 1000\), but it is 50"):
            widgets.noise_features(50)

    def test_only_plain_one_hot_does_no_harm(self, lesson):
        rows = re.findall(r"(\S+) +(\d+)% +(0\.\d+)", lesson("11").printed)
        results = {name: (int(share), float(result)) for name, share, result in rows}
        assert results["one-hot"][0] < 20 and results["one-hot"][1] == 0.79
        assert results["standardized"][0] == 50
        assert max(results["numbered"][1], results["standardized"][1]) < 0.6

    def test_neighboring_pixels_have_ink_together(self):
        X = datasets.digits().X
        images = (X - X.mean(axis=0)).reshape(-1, 8, 8)
        assert np.corrcoef(images[:, :-1].ravel(), images[:, 1:].ravel())[0, 1] > 0.4

    def test_ten_components_hold_three_quarters_of_the_digits(self, lesson):
        pca = lesson("11").PCA(10, svd_solver="full").fit(datasets.digits().X)
        assert pca.explained_variance_ratio_.sum() == approx(0.75, abs=0.02)
