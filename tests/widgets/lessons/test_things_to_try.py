"""Each lesson's "Try" steps, followed in its widget, show what its explanation says."""

import re
from itertools import pairwise

import numpy as np
import pytest

from kmeans_lab import KMeans, adjusted_rand_score, datasets, widgets

LESSON_WIDGETS = [  # Lesson 10's two need its functions, and have a file of their own.
    widgets.place_centers,
    widgets.best_center,
    widgets.two_runs,
    widgets.shapes,
    widgets.polar,
    widgets.metric_regions,
    widgets.outliers,
    widgets.stretch,
    widgets.rechecks,
    widgets.silhouettes,
    widgets.noise_features,
]


def numbers(text):
    return [float(found.replace(",", "")) for found in re.findall(r"-?\d[\d,]*(?:\.\d+)?", text)]


def agreement(user):
    return 1 if "same clusters" in user.caption else numbers(user.caption)[-1]


def crosses(ax):
    """Where the centers are drawn."""
    return np.unique(
        [xy for m in ax.lines if m.get_marker() == "X" for xy in m.get_xydata()], axis=0
    )


@pytest.mark.parametrize("make", LESSON_WIDGETS, ids=lambda make: make.__name__)
def test_every_control_works_and_so_does_a_narrow_dark_screen(drive, make):
    user = drive(make()).every_control(mixes=4)
    assert user.screen(width=360, ratio=2, dark=True).pixels.shape[1] == 720


def test_six_clusters_are_found_in_three_groups_and_change_with_the_seed(drive):
    user = drive(widgets.explore(datasets.blobs())).set("K", 6)
    first = user.widget.labels
    assert len(set(first)) == 6
    assert adjusted_rand_score(first, user.set("Seed", 1).widget.labels) < 1


def test_centers_dragged_to_the_middles_of_the_groups_bring_the_inertia_below_620(drive):
    user, blobs = drive(widgets.place_centers()), datasets.blobs()
    assert numbers(user.caption)[0] > 4000 and "Try to get near" in user.caption
    places = [blobs.X[blobs.y == j].mean(axis=0) + 0.15 for j in range(3)]
    for j, place in enumerate(places):
        user.gesture("move", place, index=j)
    inertia, *_, lowest = numbers(user.caption)
    assert inertia == round(((blobs.X[:, None] - places) ** 2).sum(axis=2).min(axis=1).sum())
    assert lowest == 592 < inertia < 620 and "within 5%" in user.caption


def test_moving_each_center_to_its_middle_again_and_again_lowers_the_inertia(drive):
    user, X = drive(widgets.place_centers()).set("Data", "overlapping"), datasets.overlapping().X
    inertias = []
    for step in list(KMeans(3, init=crosses(user.live.axes[0])).steps(X))[:11:2]:
        for j, place in enumerate(step.centers):
            user.gesture("move", place, index=j)
        inertias.append(numbers(user.caption)[0])
    assert (np.diff(inertias) < 0).all() and "within 5%" in user.caption


def test_a_center_cannot_be_lost_outside_the_picture(drive):
    user = drive(widgets.place_centers()).gesture("move", (500, -500), index=0)
    ax = user.set("Data", "overlapping").live.axes[0]
    assert all(ax.viewLim.contains(*center) for center in crosses(ax))


def test_playground_seed_2_gets_stuck_and_seed_4_empties_a_cluster(drive):
    user, groups = drive(widgets.playground(init="uniform", random_state=6)), datasets.blobs().y
    assert adjusted_rand_score(groups, user.widget.steps[-1].labels) == 1
    last = user.set("Seed", 2).widget.steps[-1].labels
    assert sorted(len(set(last[groups == j])) for j in range(3))[-1] == 2
    assert np.bincount(last).max() >= 195
    assert any(step.relocated for step in user.set("Seed", 4).widget.steps)


@pytest.mark.parametrize(
    ("cost", "last", "best"),
    [("squared distances", 15, 5), ("squared distances", 20, 6), ("plain distances", 20, 3)],
)
def test_the_best_center_is_the_mean_or_the_median(drive, cost, last, best):
    user = drive(widgets.best_center(cost)).set("Last point", last)
    verdicts = ["No center" in user.set("Center", best + off).caption for off in (-0.5, 0, 0.5)]
    assert verdicts == [False, True, False]


def test_best_center_refuses_an_unknown_cost():
    with pytest.raises(ValueError, match=r"'plain distances', but it is 'cubes'"):
        widgets.best_center("cubes")


def test_two_runs_differ_with_spare_centers_or_one_iteration(drive):
    user = drive(widgets.two_runs()).set("Data", "blobs").set("K", 3).set("Seed", 5)
    assert agreement(user) == 1
    assert agreement(user.set("K", 8)) < 0.9
    assert agreement(user.set("K", 3).set("Iterations", 1)) < 1


def test_how_often_neighboring_seeds_agree():
    def share(data, k, **settings):
        runs = (KMeans(k, init="uniform", random_state=s, **settings) for s in range(32))
        labels = [list(run.steps(data.X))[-1].labels for run in runs]
        return np.mean([adjusted_rand_score(a, b) == 1 for a, b in pairwise(labels)])

    blobs = datasets.blobs()
    assert share(datasets.grid(), 16) == share(blobs, 8) == 0
    assert share(blobs, 3) > 0.6 and share(blobs, 3, max_iter=1) < 0.3


@pytest.mark.parametrize("remedy", [{"Refine": True}, {"Start": "k-means++", "Tries": 10}])
def test_a_remedy_makes_two_runs_agree_on_the_grid(drive, remedy):
    user = drive(widgets.two_runs())
    assert agreement(user) < 0.9
    for label, value in remedy.items():
        user.set(label, value)
    assert agreement(user) == 1


@pytest.mark.parametrize(("shape", "k"), [("moons", 2), ("stretched", 3), ("unequal", 3)])
def test_choosing_a_shape_sets_k_and_k_means_misses_its_groups(drive, shape, k):
    user = drive(widgets.shapes()).set("K", 7).set("Shape", shape)
    assert user["K"].value == k
    assert max(agreement(user.set("Seed", seed)) for seed in range(5)) < 0.6


def test_overlapping_groups_get_good_centers_but_many_wrong_labels(drive):
    user, data = drive(widgets.shapes()).set("Shape", "overlapping"), datasets.overlapping()
    means = np.array([data.X[data.y == j].mean(axis=0) for j in range(3)])
    gaps = np.linalg.norm(means[:, np.newaxis] - crosses(user.live.axes[1]), axis=2).min(axis=1)
    assert gaps.max() < 0.5 and agreement(user) < 0.6


def test_polar_coordinates_rescue_the_circles_only_from_near_their_middle(drive):
    user = drive(widgets.polar())
    assert agreement(user) == 1 and "from (0.5, 0.5)" in user.caption
    assert "joins the disc" in user.set("Pole, x", -2).caption and agreement(user) < 0.5
    assert "splits the disc" in user.set("Pole, x", 1.5).caption
    for marks in user.live.axes[0].get_legend_handles_labels()[0]:
        radii, angles = marks.get_xydata().T
        assert 140 < (radii < 2.5).sum() < 160  # Half of the disc,
        assert abs(angles[radii < 2.5].mean()) > 2.5  # near π or near -π.


def test_sliding_a_center_along_its_ray_changes_every_panel_but_cosine(drive):
    user = drive(widgets.metric_regions())

    def sizes():
        return [
            [len(m.get_xdata()) for m in ax.get_legend_handles_labels()[0]] for ax in user.live.axes
        ]

    before = sizes()
    user.gesture("move", (3, 4.5), index=0)
    assert [a == b for a, b in zip(before, sizes(), strict=True)] == [False, False, True]


@pytest.mark.parametrize("place", [(1, 1.5), (2, -4), (-3, 1)])
def test_a_manhattan_border_is_horizontal_vertical_or_diagonal(drive, place):
    user = drive(widgets.metric_regions()).set("K", 2).gesture("move", place, index=0)
    steps = np.diff(user.live.axes[1].collections[0].get_paths()[0].vertices, axis=0)
    eighths = np.arctan2(*steps.T) / (np.pi / 4)
    assert np.mean(abs(eighths - eighths.round()) < 0.01) > 0.95  # The rest are at the corners.


def test_a_center_can_be_dragged_across_the_origin(drive):
    user = drive(widgets.metric_regions())
    assert user.gesture("move", (0, 0), index=0).caption
    assert [-1, 2] in crosses(user.gesture("move", (-1, 2), index=0).live.axes[0]).tolist()


def test_outliers_drag_the_mean_then_take_a_center_and_manhattan_holds_out_longer(drive):
    user = drive(widgets.outliers())
    assert re.search("Euclidean merges.*Manhattan keeps", user.caption)
    user.set("Distance", 18)
    mean, median = (crosses(ax)[:, 0].max() / np.ptp(ax.get_xlim()) for ax in user.live.axes)
    assert mean > 0.12 > 0.03 > median  # As shares of the panel's width.
    assert re.search("Euclidean merges.*Manhattan keeps", user.set("Distance", 30).caption)
    captions = {n: user.set("Outliers", n).caption for n in range(2, 13, 2)}
    for metric, enough in {"Euclidean": 4, "Manhattan": 10}.items():
        assert min(n for n in captions if f"{metric} merges" in captions[n]) == enough


def test_the_border_turns_at_a_share_of_about_60_percent_and_a_scaler_prevents_it(drive):
    user = drive(widgets.stretch())
    share, score = numbers(user.set("Stretch x", 4).caption)
    assert 50 < share <= 60 and score > 0.95
    share, score = numbers(user.set("Stretch x", 4.5).caption)
    assert share == 60 and score < 0.1
    for scaler in ["min-max", "standard"]:
        stretched = user.set("Scaler", scaler).set("Stretch x", 8).caption
        assert agreement(user) > 0.95 and user.set("Stretch x", 1).caption == stretched


def test_late_in_a_run_few_points_are_measured_and_most_lie_near_a_border(drive):
    user = drive(widgets.rechecks())
    assert numbers(user.set("Iteration", 2).caption)[1] == 5000
    ax = user.set("Iteration", 20).live.axes[0]
    skipped, bold = (marks.get_xydata() for marks in ax.lines[:2])

    def margins(points):
        distances = np.sort(np.linalg.norm(points[:, np.newaxis] - crosses(ax), axis=2))
        return distances[:, 1] - distances[:, 0]

    assert len(bold) == numbers(user.caption)[1] < 500
    assert np.median(margins(bold)) < np.median(margins(skipped)) / 4
    assert np.mean(margins(bold) < 0.4) > 0.5 > 0.15 > np.mean(margins(skipped) < 0.4)
    assert margins(bold).max() > 1.5


@pytest.mark.parametrize(
    ("data", "best"), [("four blobs", 4), ("penguins, standardized", 2), ("wine, standardized", 3)]
)
def test_the_silhouette_peaks_where_the_lesson_says(drive, data, best):
    user = drive(widgets.silhouettes()).set("Data", data)
    assert max(range(2, 7), key=lambda k: mean_bar(user.set("K", k))) == best


@pytest.mark.parametrize(("k", "n_short"), [(3, 1), (4, 0), (5, 2)])
def test_merged_and_split_clusters_have_short_bars(drive, k, n_short):
    bars = drive(widgets.silhouettes()).set("K", k).live.axes[1].patches
    assert len(bars) == k
    assert sum(np.median(cluster.get_xy()[:, 0]) < 0.55 for cluster in bars) == n_short


def mean_bar(user):
    """Where the dashed line stands."""
    return user.live.axes[1].lines[0].get_xdata()[0]
