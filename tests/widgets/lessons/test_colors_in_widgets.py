"""The colors that a student sees, read from the points as they are drawn."""

from collections import Counter

import numpy as np
import pytest

from kmeans_lab import KMeans, StandardScaler, datasets, plots, widgets
from kmeans_lab.plots.style import LIGHT

PENGUINS = datasets.penguins()
GENTOO = PENGUINS.y == "Gentoo"
GREEN = LIGHT.color(2)


def color_of_each_point(ax):
    marks, _ = ax.get_legend_handles_labels()
    return {tuple(point): mark.get_color() for mark in marks for point in mark.get_xydata()}


def color_of_the_rightmost(ax, n=100):
    """In each picture that is tested, nearly all the points on the right are Gentoos."""
    colors = color_of_each_point(ax)
    return Counter(colors[point] for point in sorted(colors)[-n:]).most_common(1)[0][0]


@pytest.mark.parametrize(
    "make",
    [widgets.two_runs, lambda: widgets.explore(datasets.grid())],
    ids=["two_runs", "explore"],
)
def test_coming_down_from_sixteen_clusters_leaves_each_a_color_of_its_own(drive, make):
    user = drive(make())
    for k in [16, 12, 8, 5, 3]:
        for ax in user.set("K", k).live.axes:
            assert k > 8 or len(set(color_of_each_point(ax).values())) == k


def test_the_clusters_of_each_shape_have_the_colors_of_its_true_groups(drive):
    user = drive(widgets.shapes()).set("K", 8).set("Seed", 3)
    for shape in ["moons", "stretched", "unequal", "overlapping", "blobs", "circles"]:
        k = user.set("Shape", shape)["K"].value
        true, found = map(color_of_each_point, user.set("K", 1).set("K", k).live.axes)
        pairs = Counter((true[point], found[point]) for point in true)
        (of_group, of_cluster), _ = pairs.most_common(1)[0]
        assert of_group == of_cluster
        assert set(true.values()) == set(found.values())
        assert shape != "blobs" or true == found


@pytest.mark.parametrize("species_first", [True, False])
def test_gentoos_are_green_in_every_panel_beside_the_species(species_first):
    scaled = StandardScaler().fit_transform(PENGUINS.X)
    results = {k: KMeans(k, n_init=5, random_state=k).fit_predict(scaled) for k in [1, 2, 3]}
    results = {"y": PENGUINS.y} | results if species_first else results | {"y": PENGUINS.y}
    fig = plots.compare(PENGUINS.X[:, [2, 0]], {str(k): labels for k, labels in results.items()})
    assert {color_of_the_rightmost(ax) for ax in fig.axes if ax.get_title() != "1"} == {GREEN}


def test_gentoos_are_green_in_widgets_too(drive):
    bars = drive(widgets.silhouettes()).set("Data", "penguins, standardized")
    explorer = drive(widgets.explore(PENGUINS)).set("Scaler", "standard")
    for user, k in (bars, 2), (bars, 3), (explorer, 2):
        colors = color_of_each_point(user.set("K", 5).set("K", k).live.axes[0])
        assert Counter(colors.values())[GREEN] == GENTOO.sum()


@pytest.mark.parametrize(
    "fig",
    [
        lambda: plots.compare(np.eye(2), dict.fromkeys("abcd"), columns=2),
        lambda: plots.curves({"a": {1: 1, 2: 3}, "b": {1: 2, 2: 3}}, up="time"),
        lambda: plots.shares({"a": [0.5, 0.5], "b": [1, 0]}, ["mass", "age"]),
        lambda: plots.four_panels(datasets.blobs(30).X),
    ],
)
def test_every_panel_has_its_own_numbers_so_that_a_narrow_page_can_wrap_them(fig):
    for ax in fig().axes:
        assert ax.get_xticklabels() and ax.get_yticklabels()
