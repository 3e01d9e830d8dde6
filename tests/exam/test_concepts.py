"""The multiple-choice questions cannot be guessed, and what they claim is so."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from bs4 import BeautifulSoup
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

from kmeans_lab import KMeans, StandardScaler, adjusted_rand_score, datasets
from kmeans_lab.exam.concepts import CONCEPTS, concept


def fit(X, k, **settings):
    return KMeans(k, **{"n_init": 50, "random_state": 0} | settings).fit(X)


def agreement(X, y, **settings):
    return adjusted_rand_score(y, fit(X, len(set(y)), **settings).labels_)


def standardized(X):
    return StandardScaler().fit_transform(X)


def says(name, *phrases):
    return all(phrase in str(CONCEPTS[name]) for phrase in phrases)


def test_each_has_one_right_choice_and_three_wrong_ones_with_their_own_reasons():
    assert len(CONCEPTS) == 13
    for name, entry in CONCEPTS.items():
        asked = concept(name, Random(0))
        assert dict([asked.choices[asked.answer]]) == entry["right"]
        assert len({why for _, why in asked.choices.values()}) == len(asked.choices) == 4


def test_neither_place_nor_length_gives_the_right_choice_away():
    places = Counter(concept("labels", Random(seed)).answer for seed in range(400))
    assert sorted(places) == list("ABCD") and min(places.values()) > 75
    ranks = Counter(
        sum(len(wrong) < len(right) for wrong in entry["wrong"])
        for entry in CONCEPTS.values()
        for right in entry["right"]
    )
    assert sorted(ranks.values()) == [3, 3, 3, 4]


def test_a_notebook_shows_nothing_of_the_answer_until_it_is_unfolded():
    asked = concept("labels", Random(0))
    page = BeautifulSoup(asked._repr_html_(), "html.parser")
    assert (
        page.details.extract().strong.text == f"✓ {asked.answer}. {asked.choices[asked.answer][0]}"
    )
    lines = [f"{letter}. {words}" for letter, (words, _) in asked.choices.items()]
    assert [tag.text for tag in page.div.find_all()] == [asked.question, *lines]
    with pytest.raises(ValueError, match="no question 'label'"):
        concept("label", Random(0))


def test_centers_convergence_and_seeds():
    assert fit([[0], [0], [9]], 1).cluster_centers_.item() == 3
    corners = [[0, 0], [0, 2], [6, 0], [6, 2]]
    stuck = KMeans(2, init=[[3, 0], [3, 2]]).fit(corners)
    again = KMeans(2, init=stuck.cluster_centers_, max_iter=10_000).fit(corners)
    assert (stuck.inertia_, again.inertia_, fit(corners, 2).inertia_) == (36, 36, 4)
    assert says("convergence", "6 by 2", "inertia 36", "best is 4")
    assert sorted(np.bincount(fit([[0], [1], [2], [99]], 2).labels_)) == [1, 3]


def test_only_the_distance_from_the_middle_separates_the_disc_from_the_ring():
    X, y = (circles := datasets.circles()).X, circles.y
    assert agreement(np.linalg.norm(X - X.mean(axis=0), axis=1, keepdims=True), y) == 1
    assert max(agreement(X, y), agreement(standardized(X), y)) < 0.3
    assert sum(len(X[y == j]) * X[y == j].var(axis=0).sum() for j in (0, 1)) > fit(X, 2).inertia_


def test_inertia_depends_on_the_units_and_on_k():
    X = datasets.blobs(12).X
    assert fit(X / 10, 3).inertia_ == pytest.approx(fit(X, 3).inertia_ / 100)
    assert fit(X, 2).inertia_ > fit(X, 3).inertia_ > fit(X, 12).inertia_ == pytest.approx(0)


def test_euclidean_does_a_little_better_than_hamming_on_binary_digits():
    ink, y = (digits := datasets.digits()).X > 7, digits.y
    gain = agreement(ink, y, n_init=10) - agreement(ink, y, n_init=10, metric="hamming")
    assert 0 < gain < 0.15


def test_standardizing_harms_iris():
    X, y = (iris := datasets.iris()).X, iris.y
    assert says("standardizing", f"{agreement(X, y):.2f} to {agreement(standardized(X), y):.2f}")


def test_an_even_square_gives_four_similar_clusters():
    assert np.ptp(np.bincount(fit(datasets.uniform(1000).X, 4).labels_)) < 60


def test_the_silhouette_prefers_two_clusters_for_three_species():
    X, y = standardized((penguins := datasets.penguins()).X), penguins.y
    assert max(range(2, 7), key=lambda k: silhouette_score(X, fit(X, k).labels_)) == 2
    assert agreement(X, y) > 0.75


def test_dbscan_wins_on_the_ring_and_loses_on_overlapping_groups_at_any_radius():
    def best(data):
        found = (DBSCAN(radius).fit_predict(data.X) for radius in np.arange(0.1, 2, 0.1))
        return max(adjusted_rand_score(data.y, labels) for labels in found)

    overlapping = datasets.overlapping()
    assert best(datasets.circles()) == 1
    assert best(overlapping) < agreement(overlapping.X, overlapping.y)


def test_noise_features_hide_groups_and_pca_can_keep_the_noise():
    rng, wine = np.random.default_rng(0), datasets.wine()
    noisy = np.column_stack([wine.X, rng.normal(size=(len(wine.X), 300))])
    assert agreement(standardized(noisy), wine.y) < agreement(standardized(wine.X), wine.y) - 0.15
    y = np.arange(200) % 2
    X = np.column_stack([y, rng.normal(0, 3, (200, 2))])
    assert agreement(PCA(2).fit_transform(X), y) < 0.05
