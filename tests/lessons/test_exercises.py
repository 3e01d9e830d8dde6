import re
from inspect import getsource

import nbformat
import numpy as np
import pytest

from kmeans_lab import exam, lloyd, metrics, scalers, seeding, widgets
from kmeans_lab.homework import require

EXERCISES = {
    "01": "assign",
    "02": "inertia",
    "03": "to_polar",
    "04": "manhattan",
    "05": "standardize",
    "10": "count_neighbors",
    "11": "one_hot",
}


def solution(run, name):
    (code,) = re.findall(r"<summary>Solution</summary>\s*```python(.*?)```", run.prose, re.DOTALL)
    variables = {"np": run.np}
    exec(code, variables)
    return variables[name]


@pytest.mark.parametrize(("number", "name"), EXERCISES.items())
def test_the_stub_is_not_started_and_the_folded_solution_passes(lesson, number, name):
    assert f"{name}: not started" in lesson(number).printed
    require(solution(lesson(number), name))


def test_the_first_solution_drives_the_playground(lesson):
    run = lesson("01")
    ours = widgets.playground(assign=solution(run, "assign"), update=run.update, random_state=6)
    assert not ours.problem
    assert np.array_equal(ours.steps[-1].labels, run.steps[-1].labels)


def test_with_argmax_the_playground_marks_the_first_assignment(lesson):
    def assign(X, centers):
        return ((X[:, np.newaxis] - centers) ** 2).sum(axis=2).argmax(axis=1)

    widget = widgets.playground(assign=assign, update=lesson("01").update, random_state=6)
    widget.controls["index"].value = 1
    assert "in red" in widget.caption


def test_the_source_of_k_means_plus_plus_is_shown_with_the_names_that_the_lesson_explains(lesson):
    source = getsource(seeding.kmeans_plus_plus)
    assert source in lesson("02").printed
    for name in ["nearest", "draw", "weights", "n_candidates"]:
        assert name in source and f"`{name}" in lesson("02").prose


@pytest.mark.parametrize(
    ("number", "shown", "folded"),
    [
        ("01", lloyd.lloyd, lloyd.assign),
        ("04", metrics.cosine, metrics.manhattan),
        ("05", scalers.min_max, scalers.standardize),
    ],
)
def test_the_librarys_source_is_shown_and_the_exercises_answer_is_folded(
    lesson, number, shown, folded
):
    assert getsource(shown) in lesson(number).printed
    assert getsource(folded) not in lesson(number).printed
    assert f"```python\n{getsource(folded)}```\n\n</details>" in lesson(number).prose


def test_every_kind_of_practice_ends_one_lesson(lesson_paths):
    offered = []
    for path in lesson_paths:
        source = nbformat.read(path, as_version=4).cells[-2].source
        offered += re.findall(r'"(\w+)"', source) if "widgets.practice(" in source else []
    assert sorted(kind for kind in offered if kind in exam.KINDS) == sorted(exam.KINDS)
