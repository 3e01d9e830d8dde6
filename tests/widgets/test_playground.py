import numpy as np
import pytest
from pytest import approx

from kmeans_lab import datasets, widgets

LINE = np.array([[0.0, 0], [2, 0], [10, 0]])


def reproduce(widget, **variables):
    """Run the code that the widget shows, and check that it gives the step on screen."""
    variables["widget"] = widget
    exec(widget.code, variables)
    theirs, ours = variables["step"], widget.step
    assert (theirs.phase, theirs.iteration) == (ours.phase, ours.iteration)
    assert np.array_equal(theirs.centers, ours.centers)
    assert np.array_equal(theirs.labels, ours.labels)


def lit_line(user):
    ax = user.widget.axes[1]
    return ax.texts[int(ax.patches[0].get_y())].get_text().strip()


def marks(user, **style):
    lines = user.widget.axes[0].lines
    return [m for m in lines if all(getattr(m, f"get_{k}")() == v for k, v in style.items())]


def center_colors(user):
    return [mark.get_color() for mark in marks(user, zorder=5, marker="X")]


@pytest.mark.parametrize("X", [None, datasets.iris()], ids=["shapes", "iris"])
def test_every_control_works(drive, X):
    user = drive(widgets.playground(X)).set("Step", 3)
    user.every_control(idle=["Click to", "Back"], mixes=25)


def test_a_run_worked_by_hand_is_told_step_by_step(drive):
    user = drive(widgets.playground(LINE, init=LINE[:2]))
    assert lit_line(user) == "place K centers"
    told = [(user.click("Next").caption, lit_line(user).split()[0]) for _ in range(5)]
    assert told == [
        ("Each point joined its nearest center; inertia is 64.", "assign"),
        ("Each center moved to the mean of its points; inertia fell from 64 to 32.", "move"),
        ("1 point changed cluster; inertia fell from 32 to 20.", "assign"),
        ("Each center moved to the mean of its points; inertia fell from 20 to 2.", "move"),
        ("No point changed cluster, so k-means stops, after 2 updates; inertia is 2.", "if"),
    ]
    assert user.widget.axes[2].lines[0].get_ydata().tolist() == [64, 32, 20, 2, 2]
    assert marks(user, zorder=3)[1].get_xdata().tolist() == [2, 6, 10]  # The second trail.
    assert user.click("Next").widget.step is user.widget.steps[5]


def test_the_points_that_just_changed_are_outlined(drive):
    user = drive(widgets.playground(LINE, init=LINE[:2])).set("Step", 3)
    assert [mark.get_xydata().tolist() for mark in marks(user, zorder=2.5)] == [[[2, 0]]]
    assert not marks(user.click("Next"), zorder=2.5)


def test_going_back_gives_the_very_same_picture(drive):
    user = drive(widgets.playground()).set("Step", 2)
    before = user.pixels
    assert np.array_equal(user.set("Step", 7).set("Step", 3).click("Back").pixels, before)


def test_an_emptied_cluster_is_explained(drive):
    user = drive(widgets.playground(LINE, init=[[1, 0], [30, 0]]))
    assert "The boxed center has no points" in user.click("Next").caption
    assert "had no points, so it jumped" in user.click("Next").caption
    assert marks(user, marker="s", zorder=5)[0].get_xydata().tolist() == [[10, 0]]
    assert "boxed" not in user.click("Next").caption


def test_dragging_a_center_starts_again_from_there(drive):
    user = drive(widgets.playground()).set("Step", 4)
    before, colors = user.widget.step.centers, center_colors(user)
    user.gesture("move", (1.23456, -2), index=1)
    assert user.widget.step.centers[1].tolist() == [1.23, -2]
    assert user.widget.step.centers[[0, 2]] == approx(before[[0, 2]], abs=0.01)
    assert (user["Start"].value, user["Step"].value) == ("by hand", 1)
    assert center_colors(user) == colors
    reproduce(user.widget)
    assert user.set("Seed", 1)["Start"].value == "uniform"


def test_centers_are_placed_and_removed_by_hand(drive):
    user = drive(widgets.playground()).set("Start", "by hand")
    assert user.widget.step is None and "Click to place" in user.caption
    for place in [(0, 0), (1, 1), (2, 2), (3, 3)]:
        user.gesture("press", place)
    colors = center_colors(user)
    assert user["K"].value == len(set(colors)) == 4
    user.gesture("remove", index=1)
    assert user.widget.step.centers.tolist() == [[0, 0], [2, 2], [3, 3]]
    assert center_colors(user) == [colors[0], *colors[2:]]
    reproduce(user.click("Next").widget)


def test_placed_centers_stay_with_the_data_under_a_new_scaler(drive):
    X = [[0, 0], [10, 100], [5, 20]]
    user = drive(widgets.playground(X, init=[[2, 50], [10, 0]])).set("Scaler", "min-max")
    assert user.widget.step.centers.tolist() == [[0.2, 0.5], [1, 0]]


@pytest.mark.parametrize(("scaler", "unit"), [("none", 1), ("min-max", 0.1)])
def test_points_are_added_moved_and_erased(drive, scaler, unit):
    X = np.array([[0.0, 0], [10, 10], [4, 6], [6, 4]])
    user = drive(widgets.playground(X, n_clusters=2)).set("Scaler", scaler)
    user.set("Click to", "add points").gesture("press", (2 * unit, 3 * unit))
    user.set("Click to", "move a point").gesture("press", (4 * unit, 6 * unit))
    user.gesture("sweep", (1 * unit, 9 * unit))
    user.set("Click to", "erase points").gesture("press", (6.1 * unit, 4 * unit))
    assert user.widget.X.tolist() == [[0, 0], [10, 10], [1, 9], [2, 3]]
    assert X[2].tolist() == [4, 6]
    reproduce(user.click("Next").widget)


def test_no_run_of_gestures_and_settings_gives_an_error(drive):
    rng = np.random.default_rng(0)
    user = drive(widgets.playground(rng.integers(0, 4, (12, 2)) + 1)).screen(width=400)
    for _ in range(80):
        menu = user[rng.choice(["Metric", "Scaler", "Start", "Click to"])]
        menu.index = int(rng.integers(len(menu.options)))
        user.check()
        if shown := user.live.picture.frame["handles"]:
            kind = rng.choice(["press", "press", "sweep", "move", "remove"])
            user.gesture(kind, rng.uniform(*np.transpose(shown["limits"])), int(rng.integers(3)))
        if not user.click("Next").problem and user.widget.step:
            reproduce(user.widget)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_the_code_reproduces_the_screen(drive, metric):
    user = drive(widgets.playground()).set("Data", "moons").set("Metric", metric)
    user.set("Scaler", "standard").set("Start", "farthest").set("K", 5).set("Step", 3)
    assert "datasets.moons().X" in user.widget.code
    reproduce(user.widget)


def test_a_function_can_be_the_metric(drive):
    def chebyshev(a, b):
        return abs(a - b).max()

    user = drive(widgets.playground(datasets.blobs(40), metric=chebyshev)).set("Step", 2)
    assert "medoid" in user.caption and user.widget.axes[0].collections
    reproduce(user.widget, chebyshev=chebyshev)


def test_hamming_is_for_discrete_data_and_keeps_centers_on_its_values(drive):
    assert "hamming" not in dict(drive(widgets.playground())["Metric"].options)
    user = drive(widgets.playground([[0, 0], [0, 1], [1, 2], [2, 2]])).set("Metric", "hamming")
    assert "uniform" not in dict(user["Start"].options).values()
    assert user.gesture("move", (1.8, 0.3), index=0).widget.step.centers[0].tolist() == [2, 0]


def test_with_more_features_the_caption_says_why_nothing_can_be_dragged(drive):
    user = drive(widgets.playground(datasets.iris())).set("Across", 2)
    assert "No regions or dragging: k-means uses all 4 features" in user.caption
    assert user.live.picture.frame["handles"] is None and not user.widget.axes[0].collections
    assert user.widget.axes[0].get_xlabel() == datasets.iris().feature_names[2]


def test_a_finished_run_stays_finished_and_keeps_its_colors_under_a_new_seed(drive):
    user = drive(widgets.playground(init="k-means++"))
    user.set("Step", user["Step"].max)
    colorings = set()
    for seed in range(5):
        assert "k-means stops" in user.set("Seed", seed).caption
        colorings.add(tuple(np.array(center_colors(user))[user.widget.step.labels]))
    assert len(colorings) == 1


def test_the_students_own_functions_drive_it(drive):
    def lazy_update(X, labels, centers):
        return centers + 1

    user = drive(widgets.playground(LINE, init=[[1, 0], [10, 0]], update=lazy_update))
    assert user.set("Step", 2).widget.step.centers.tolist() == [[2, 1], [11, 1]]
    assert "inertia rose from 2 to 8" in user.caption
    reproduce(user.widget, lazy_update=lazy_update)


def test_their_error_is_shown_with_its_line_and_the_steps_before_it_still_play(drive):
    def my_update(X, labels, centers):
        return centers[7]

    user = drive(widgets.playground(update=my_update)).click("Next")
    assert user.problem.startswith("Step 2 failed. In my_update, line ")
    assert "return centers[7]" in user.problem and "IndexError" in user.problem
    assert user.widget.step.phase == "assign"


def test_a_wrong_result_and_a_run_that_never_settles_are_explained(drive):
    assert "returned nothing" in drive(widgets.playground(assign=lambda X, centers: None)).problem
    user = drive(widgets.playground(update=lambda X, labels, centers: centers[::-1]))
    assert "cut off" in user.set("Step", user["Step"].max).caption


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_clusters": 0}, "n_clusters must be"),
        ({"X": LINE, "n_clusters": 4}, "more than the 3 row"),
        ({"metric": "taxi"}, "Unknown metric"),
        ({"init": "lucky"}, "Unknown init"),
        ({"init": 3}, "init"),
        ({"init": None, "assign": [0, 1]}, "without calling it"),
        ({"random_state": None}, "whole number"),
    ],
)
def test_bad_settings_are_refused_in_the_cell(settings, message):
    with pytest.raises(ValueError, match=message):
        widgets.playground(**settings)


@pytest.mark.parametrize("X", [[[1, 2]], [[1, 2], [3, 5]]])
def test_fewer_than_three_points_start_with_a_center_each(drive, X):
    assert len(drive(widgets.playground(X)).widget.step.centers) == len(X)
