"""The playground on a student's own functions: it says what they did, and marks what is wrong."""

import sys

import numpy as np
import pytest

from kmeans_lab import datasets, widgets
from kmeans_lab.plots.style import LIGHT
from kmeans_lab.widgets.stepper import own_code

LINE = np.array([[0.0, 0], [2, 0], [10, 0]])


def squares(X, centers):
    return ((X[:, np.newaxis] - centers) ** 2).sum(axis=2)


def assign(X, centers):
    return squares(X, centers).argmin(axis=1)


def update(X, labels, centers):
    return [X[labels == j].mean(axis=0) if j in labels else c for j, c in enumerate(centers)]


def ringed(user):
    rings = [m for m in user.widget.axes[0].lines if m.get_marker() == "o"]
    return [xy for m in rings if m.get_mec() == LIGHT.alarm for xy in m.get_xydata().tolist()]


def captions(user):
    return [user.set("Step", step).caption for step in range(user["Step"].max + 1)]


def test_the_students_own_functions_drive_it(drive):
    def lazy_update(X, labels, centers):
        return centers + 1

    user = drive(widgets.playground(LINE, init=[[1, 0], [10, 0]], update=lazy_update))
    assert user.set("Step", 2).widget.step.centers.tolist() == [[2, 1], [11, 1]]
    assert "inertia rose from 2 to 8" in user.caption
    variables = {"lazy_update": lazy_update}
    exec(user.widget.code, variables)
    assert variables["step"].centers.tolist() == [[2, 1], [11, 1]]


def test_their_error_is_shown_with_its_line_and_the_steps_before_it_still_play(drive):
    def my_update(X, labels, centers):
        return centers[7]

    user = drive(widgets.playground(update=my_update)).click("Next")
    assert user.problem.startswith("Step 2 failed. In my_update, line ")
    assert "return centers[7]" in user.problem and "IndexError" in user.problem
    assert user.widget.step.phase == "assign"


def test_no_caption_sends_the_student_on_to_a_step_that_failed(drive):
    (caption,) = captions(drive(widgets.playground(assign=lambda X, centers: 1 / 0)))
    assert caption.endswith("There is no next step, because your code failed in it.")
    first, last = captions(drive(widgets.playground(update=lambda *_: 1 / 0)))
    assert "Press Next" in first and last.endswith("your code failed in the next step.")


def test_it_says_why_euclidean_functions_are_right_under_cosine(drive):
    user = drive(widgets.playground(assign=assign, update=update))
    assert "right step every time" in user.caption and "length 1" not in user.caption
    assert "scaled to length 1" in user.set("Metric", "cosine").caption


def test_a_wrong_result_and_a_run_that_never_settles_are_explained(drive):
    assert "returned nothing" in drive(widgets.playground(assign=lambda X, centers: None)).problem
    user = drive(widgets.playground(update=lambda X, labels, centers: centers[::-1]))
    assert "cut off" in user.set("Step", user["Step"].max).caption


def test_an_assign_that_takes_the_farthest_is_told_so(drive):
    user = drive(widgets.playground(assign=lambda X, centers: squares(X, centers).argmax(axis=1)))
    assert "first differs from the right step at step 1" in user.caption
    assert "gave 300 of 300 points, ringed in red, a center that is not the nearest" in (
        user.click("Next").caption
    )
    assert not [caption for caption in captions(user) if "joined its nearest" in caption]


def test_only_the_points_that_differ_are_ringed(drive):
    user = drive(widgets.playground(LINE, init=LINE[[0, 2]], assign=lambda X, centers: [0, 1, 1]))
    assert "gave 1 of 3 points" in user.click("Next").caption and ringed(user) == [[2, 0]]
    assert ringed(user.click("Next")) == []  # The library's update is right for those labels.


def test_an_update_that_does_nothing_is_told_so_and_shown_where_the_centers_belong(drive):
    user = drive(widgets.playground(LINE, init=LINE[:1], update=lambda X, labels, c: c))
    assert user.set("Step", 2).caption == (
        "Your update moved no center, and missed the 1 mean ringed in red; inertia stayed at 104."
    )
    assert ringed(user) == [[4, 0]]
    assert "k-means stops" in user.click("Next").caption and "at step 2" in user.caption


def test_euclidean_functions_under_manhattan_are_named_for_what_they_are(drive):
    X = [[0, 0], [0, 0], [9, 0]]
    user = drive(widgets.playground(X, init=[[0, 0]], assign=assign, update=update))
    assert user.set("Metric", "manhattan").set("Step", 2).caption == (
        "Your update missed the 1 median ringed in red; "
        "inertia rose from 9 to 12. That step is right for euclidean, but the metric is manhattan."
    )
    user = drive(widgets.playground(assign=assign, metric="manhattan")).click("Next")
    assert "right for euclidean" in user.caption and ringed(user)


@pytest.mark.parametrize("metric", ["hamming", lambda a, b: abs(a - b).sum()])
def test_a_center_that_must_be_on_the_datas_values_is_reviewed_too(drive, metric):
    X = [[5, 7], [5, 7], [5, 7], [9, 2]]
    user = drive(widgets.playground(X, init=[[9, 2]], metric=metric, update=lambda X, _, c: c))
    assert "moved no center" in user.set("Step", 2).caption and ringed(user) == [[5, 7]]


def last_of_a_tie(X, centers):
    return len(centers) - 1 - squares(X, centers)[:, ::-1].argmin(axis=1)


def lower_median(X, labels, centers):
    groups = [X[labels == j] for j in range(len(centers))]
    return [np.quantile(group, 0.5, axis=0, method="lower") for group in groups]


GRID = np.argwhere(np.ones((6, 6))) + 1


@pytest.mark.parametrize(
    ("X", "options"),
    [
        (None, {"assign": assign, "update": update, "random_state": 4}),  # A cluster empties.
        (None, {"assign": assign, "update": update, "metric": "cosine"}),
        (None, {"update": lambda *args: np.float32(update(*args))}),
        (GRID, {"assign": last_of_a_tie, "init": [[2, 3], [4, 3]]}),
        (GRID, {"update": lower_median, "metric": "manhattan", "init": "farthest"}),
        (datasets.iris().X + 1e9, {"assign": assign, "update": update}),
        (LINE / 7, {"assign": assign, "update": lambda *a: np.multiply(update(*a), 3) / 3}),
    ],
)
def test_no_right_answer_is_called_wrong(drive, X, options):
    told = captions(drive(widgets.playground(X, **options)))
    assert "right step every time" in told[0] and "right step every time" in told[-1]
    assert not [caption for caption in told if " red" in caption]


def test_an_empty_center_is_not_said_to_jump_as_the_librarys_would(drive):
    user = drive(widgets.playground(LINE, init=[[1, 0], [30, 0]], update=update))
    assert user.set("Step", 2).caption.startswith("Each unboxed center is now at the mean")
    assert "has no points" in user.caption and "jumped" not in user.caption


def spin(X, centers):
    while True:
        pass


def spin_in_a_helper(X, centers):
    return [spin(X, centers) for _ in X]


@pytest.mark.parametrize("endless", [spin, spin_in_a_helper])
def test_an_endless_loop_is_a_sentence_with_its_line(drive, monkeypatch, endless):
    monkeypatch.setattr(own_code, "SECONDS_FOR_OWN_CODE", 0.05)
    debugger = sys.gettrace()
    user = drive(widgets.playground(assign=endless)).set("K", 4)
    assert user.problem.startswith("Step 1 failed. In spin") and "never ends" in user.problem
    assert sys.gettrace() is debugger


def test_a_function_that_exits_does_not_take_the_widget_with_it(drive):
    assert "SystemExit" in drive(widgets.playground(update=lambda *_: sys.exit())).problem


def test_a_cosine_center_can_glide_through_the_origin(drive):
    user = drive(widgets.playground(metric="cosine", update=lambda X, labels, centers: -centers))
    user.screen(asks=True, motion=True).set("Step", 1).click("Next")
    assert user.ask(progress=0.5).widget.axes[0].collections
