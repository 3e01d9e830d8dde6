"""What lesson 08 says is true of its experiments."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.linear_model import RidgeClassifier

from kmeans_lab import KMeans, widgets


def test_inertia_is_the_error_in_color(lesson):
    eight = lesson("08")
    assert eight.model.inertia_ == pytest.approx(((eight.pixels - eight.repainted) ** 2).sum())


def test_the_sizes_in_bytes(lesson):
    size = lesson("08").size_in_bytes
    assert size(60_000, 16) / 180_000 == pytest.approx(1 / 6, abs=0.001)
    assert size(60_000, 16) - size(60_000, 12) == 12
    assert size(1_000_000, 32) == 625_000 + 96


def test_one_color_is_the_mean_and_sixteen_are_close(lesson):
    widget = widgets.compress_photo()
    widget.controls["k"].value = 1
    assert np.allclose(widget.palette[0], lesson("08").pixels.mean(axis=0), atol=2)
    widget.controls["k"].value = 16
    assert np.abs(widget.compressed - widget.original.astype(float)).mean() < 7  # Out of 255.


def test_a_rare_color_waits_for_a_large_k(lesson):
    pixels = lesson("08").pixels[::10].copy()
    pixels[:6] = green = (0, 200, 0)
    misses = [KMeans(k, random_state=0).fit(pixels).transform([green]).min() for k in (4, 64)]
    assert misses[0] > 100 > 1 > misses[1]


def test_jpeg_is_smaller_than_sixteen_colors(lesson):
    eight, file = lesson("08"), io.BytesIO()
    Image.fromarray(eight.pixels.reshape(eight.shape).astype(np.uint8)).save(file, "JPEG")
    assert file.tell() < eight.size_in_bytes(60_000, 16)


def test_the_mistakes_that_keep_coming_back(lesson):
    digits = lesson("08").digits
    runs = [KMeans(10, random_state=seed).fit(digits.X).labels_ for seed in range(31)]
    counts = np.array([pd.crosstab(digits.y, labels) for labels in runs])  # Run, digit, cluster.
    together = counts.max(axis=2) / counts.sum(axis=2)

    def share_a_cluster(one, other):
        return (np.minimum(counts[:, one], counts[:, other]) >= 20).any(axis=1)

    assert (together[:, 0] > 0.95).mean() > 0.85
    assert (together[:, 1] < 0.7).mean() > 0.6
    assert share_a_cluster(1, 8).mean() > 0.6
    assert np.any([share_a_cluster(9, other) for other in (3, 5, 8)], axis=0).mean() > 0.6


def test_twenty_clusters_name_about_nine_digits_in_ten(lesson):
    eight = lesson("08")
    for seed in range(3):
        labels = KMeans(20, random_state=seed).fit(eight.digits.X).labels_
        right = sum(np.bincount(eight.digits.y[labels == j]).max() for j in range(20))
        assert right / len(labels) == pytest.approx(0.9, abs=0.04)


def test_the_best_ten_clusters_name_most_digits_rightly(lesson):
    eight = lesson("08")
    assert np.mean(eight.guesses == eight.digits.y) > 0.75 and len(set(eight.names)) >= 8


def test_most_centers_look_like_a_digit_and_an_image_alone_always_gets_its_name(lesson):
    eight = lesson("08")
    means = np.array([eight.digits.X[eight.digits.y == name].mean(axis=0) for name in eight.names])
    likeness = np.corrcoef(eight.sorter.cluster_centers_, means).diagonal(10)
    assert (likeness > 0.95).sum() >= 8
    assert len(np.unique(eight.digits.X, axis=0)) == 1797


def test_distances_to_enough_centers_are_better_features_than_pixels(lesson):
    eight = lesson("08")
    assert sorted([*eight.train, *eight.test]) == list(range(1797))
    assert round(eight.on_pixels) == 6
    assert eight.on_distances[10] > 2 * eight.on_pixels and eight.on_distances[80] < 2


def test_the_distances_win_on_other_splits_too(lesson):
    digits = lesson("08").digits
    for seed in range(1, 4):
        train, test = np.split(np.random.default_rng(seed).permutation(1797), [1200])
        distances = KMeans(80, random_state=seed).fit(digits.X[train]).transform(digits.X)
        by_pixels, by_distances = (
            RidgeClassifier().fit(X[train], digits.y[train]).score(X[test], digits.y[test])
            for X in (digits.X, distances)
        )
        assert by_distances > by_pixels + 0.02
