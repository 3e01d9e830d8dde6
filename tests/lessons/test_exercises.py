import re

import numpy as np
import pytest

from kmeans_lab import widgets
from kmeans_lab.homework import require

EXERCISES = {
    "01": "assign",
    "02": "inertia",
    "03": "to_polar",
    "04": "manhattan",
    "05": "standardize",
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
