import runpy
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from kmeans_lab import datasets, widgets
from kmeans_lab.widgets.stepper import saving

LINE = np.array([[0.0, 0], [2, 0], [10, 0]])


def reproduce(widget, **variables):
    """Run the code that the widget shows, and check that it gives the step on screen."""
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
    user.every_control(idle=["Click to", "Back", "Undo"], mixes=25)


def test_a_run_worked_by_hand_is_told_step_by_step(drive):
    user = drive(widgets.playground(LINE, init=LINE[:2]))
    assert lit_line(user) == "place K centers"
    told = [(user.click("Next").caption, lit_line(user).split()[0]) for _ in range(5)]
    assert told == [
        ("Each point joined its nearest center; inertia is 64.", "assign"),
        ("Each center is now at the mean of its points; inertia fell from 64 to 32.", "move"),
        ("1 point changed cluster; inertia fell from 32 to 20.", "assign"),
        ("Each center is now at the mean of its points; inertia fell from 20 to 2.", "move"),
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


def test_a_drag_that_adds_a_center_erases_no_point(drive):
    user = drive(widgets.playground(LINE, n_clusters=1))
    user.gesture("press", LINE[0]).gesture("sweep", LINE[1])
    assert user["K"].value == 2 and np.array_equal(user.widget.X, LINE)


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


def test_gentoo_is_green_and_the_points_can_still_be_edited(drive):
    penguins = datasets.penguins()
    user = drive(
        widgets.playground(replace(penguins, X=penguins.X[:, :2], feature_names=["a", "b"]))
    )
    last = user.widget.steps[-1]
    gentoo = np.bincount(last.labels[penguins.y == "Gentoo"]).argmax()
    assert user.widget._scene.colors[gentoo] == 2
    user.set("Click to", "add points").gesture("press", (40, 15)).set("Start", "k-means++")
    assert len(user.widget.X) == len(penguins.X) + 1


def test_back_pauses_play_by_both_of_its_names(drive):
    user = drive(widgets.playground())
    play = user.widget._panel.play
    play.set_state({"playing": True})
    user.click("Back")
    assert play.get_state()["playing"] is play._playing is False


def test_a_finished_run_stays_finished_and_keeps_its_colors_under_a_new_seed(drive):
    user = drive(widgets.playground(init="k-means++"))
    user.set("Step", user["Step"].max)
    colorings = set()
    for seed in range(5):
        assert "k-means stops" in user.set("Seed", seed).caption
        colorings.add(tuple(np.array(center_colors(user))[user.widget.step.labels]))
    assert len(colorings) == 1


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


def first_centers(user):
    return user.widget.steps[0].centers.tolist()


def test_placed_centers_survive_k_and_seed(drive):
    placed = [[-3, 3], [0, -4], [4, 1]]
    user = drive(widgets.playground(init=placed))
    colors = center_colors(user)
    assert first_centers(user.set("Seed", 1)) == placed and "Seed does not" in user.caption
    assert first_centers(user.set("K", 2)) == placed[:2]
    more = first_centers(user.set("K", 5))
    assert more[:3] == placed and center_colors(user)[:3] == colors
    reseeded = first_centers(user.set("Seed", 2))
    assert reseeded[:3] == placed and reseeded[3:] != more[3:]
    reproduce(user.widget)


def test_edited_points_survive_k_and_seed_and_hold_the_start_still_until_then(drive):
    user = drive(widgets.playground()).set("Click to", "add points")
    start = first_centers(user)
    edited = user.gesture("press", (-9, -6)).widget.X
    assert first_centers(user) == start
    assert first_centers(user.set("Seed", 3)) != start
    assert np.array_equal(user.set("K", 4).set("Metric", "manhattan").widget.X, edited)


@pytest.mark.parametrize(("label", "value"), [("Data", "moons"), ("Start", "farthest")])
def test_what_a_menu_wipes_out_comes_back_with_one_press(drive, label, value):
    user = drive(widgets.playground()).gesture("move", (1, 1), index=0)
    user.set("Click to", "add points").gesture("press", (-9, -6))
    code, pixels = user.widget.code, user.pixels
    assert user.set(label, value).widget.code != code
    assert user.click("Undo").widget.code == code and np.array_equal(user.pixels, pixels)


def test_undo_takes_back_a_whole_drag_at_a_time(drive):
    user = drive(widgets.playground())
    codes = []
    for stroke in (0.1, 0.2):
        codes.append(user.widget.code)
        for x in range(4):
            user.gesture("move", (x, 10 * stroke), index=0, stroke=stroke)
    assert [user.click("Undo").widget.code for _ in codes] == codes[::-1]
    assert user["Undo"].disabled and user["Start"].value == "uniform"


@pytest.mark.parametrize("name", [None, "table"])
def test_the_code_for_edited_points_runs_with_no_widget(drive, monkeypatch, name):
    table = pd.DataFrame({"a": [0, 10, 4, 6, 8], "b": [0, 10, 6, 4, 1]})
    variables = {name: table} if name else {}
    monkeypatch.setattr(saving, "get_ipython", lambda: SimpleNamespace(user_ns=variables))
    user = drive(widgets.playground(table, n_clusters=2)).set("Step", 2)
    reproduce(user.widget, **variables)
    user.set("Click to", "add points").gesture("press", (2, 3)).gesture("press", (9, 5))
    user.set("Click to", "erase points").gesture("press", (4, 6)).gesture("press", (2, 3))
    user.set("Click to", "move a point").gesture("press", (6, 4)).gesture("sweep", (1, 9))
    assert user.widget.X.tolist() == [[0, 0], [10, 10], [1, 9], [8, 1], [9, 5]]
    assert ("np.array(table" in user.widget.code) == bool(name)
    reproduce(user.widget, **variables)


def test_code_that_is_too_long_to_show_can_be_saved(drive, tmp_path):
    user = drive(widgets.playground(datasets.blobs(2000).X)).set("Step", 3)
    assert "too long to show" in user.widget.children[0].children[-1].value
    user.widget.save(tmp_path / "step.py")
    assert np.array_equal(
        runpy.run_path(tmp_path / "step.py")["step"].labels, user.widget.step.labels
    )


def crosses(user):
    return np.concatenate([mark.get_xydata() for mark in marks(user, zorder=5, marker="X")])


def test_centers_glide_through_an_update_and_the_regions_follow(drive):
    user = drive(widgets.playground([*LINE, [5, 4]], init=LINE[:2]))
    user.screen(asks=True, motion=True).click("Next")
    assert user.frame["progress"] == 1  # An assignment moves no center.
    before, after = (step.centers for step in user.widget.steps[1:3])
    assert "now at the mean" in user.click("Next").caption and user.frame["progress"] == 0
    assert crosses(user) == approx(before)
    assert crosses(user.ask(progress=0.5)) == approx((before + after) / 2)
    corners = user.widget.axes[0].collections[0].get_paths()[0].vertices
    leads = np.diff(np.linalg.norm(corners[:, np.newaxis] - crosses(user), axis=2))
    assert leads.min() == approx(0, abs=0.01)
    assert crosses(user.ask(progress=1)) == approx(after)
    assert crosses(user.click("Back").ask(progress=0.5)) == approx((before + after) / 2)


def test_nothing_glides_with_reduced_motion_or_on_a_jump(drive):
    user = drive(widgets.playground()).screen(asks=True, motion=False)
    assert user.set("Step", 1).click("Next").frame["progress"] == 1
    assert user.screen(asks=True, motion=True).set("Step", 4).frame["progress"] == 1


def test_a_press_during_a_glide_is_answered_at_once_and_ends_the_glide(drive):
    user = drive(widgets.playground()).screen(asks=True, motion=True).set("Step", 1).click("Next")
    late = {"screen": user.frame["screen"], "change": user.frame["change"], "progress": 0.3}
    frame = user.click("Next").frame
    assert "changed cluster" in frame["caption"] and frame["progress"] == 1
    user.live.answer(late | {"sharp": False, "leads": True, "id": 1})
    assert user.frame is frame
