"""A master written with `@question`, through `release` and the grader."""

import base64
import contextlib
import io
import json
import pickle
import re
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest

from kmeans_teacher.cli import main
from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import STARTER
from kmeans_teacher.grading.authoring.release import release
from kmeans_teacher.grading.notebooks import Cell, code_of, read_cells
from kmeans_teacher.grading.running.scoring import score_notebook

DOCS = (Path(__file__).parents[2] / "docs" / "homework.md").read_text(encoding="utf-8")
SETUP = """%matplotlib inline
import numpy as np
from kmeans_teacher import question, written
def count(values): return len(values)"""
HELPER = "def secret_helper(values):\n    return [value**2 for value in values]\n"
# `inertia` is also the name of a bundled task, and one of its altered versions is 2 ** 10**12.
INERTIA = f"""
from math import fsum
OFFSET = 24680
{HELPER}
draw = lambda rng: {{"values": (10**12 * rng.integers(99, size=3)).tolist()}}

@question(points=2, inputs=draw, given=[count])
def inertia(values, extra=0):
    return {{"total": fsum(secret_helper(values)), "count": (count(values) + OFFSET + extra, "n")}}
"""
SPREAD = """
@question(points=1, inputs=lambda rng: {"x": rng.normal(size=5)})
def spread(x):
    \"""Return the range.\"""
    return np.ptp(x)
"""
BOX = """
@__import__("dataclasses").dataclass
class Box:
    x: list
    def width(self): return np.ptp(self.x)
"""
RIGHT = """
import numpy as np
def diameter(X): return max(np.hypot.reduce(abs(a - b)) for a in X for b in X)
def inertia(v): return {"count": [24680 + len(v), "n"], "total": sum(n * n for n in v)}
"""


def cells_in_docs():
    kinds = {"python": "code", "markdown": "markdown"}
    return [
        (kinds[k], text) for k, text in re.findall(r"```(python|markdown)\n(.*?)\n```", DOCS, re.S)
    ]


@pytest.fixture(scope="module")
def released(as_notebook, tmp_path_factory):
    """The manual's questions and one more: the folder, what was printed, and the assignment."""
    out = tmp_path_factory.mktemp("own")
    (out / "own.ipynb").write_text(
        as_notebook([("code", SETUP), *cells_in_docs(), ("code", INERTIA)])
    )
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(["homework", "release", str(out / "own.ipynb"), "--out", str(out)]) == 0
    with zipfile.ZipFile(out / "gradescope.zip") as archive:
        return out, printed.getvalue(), pickle.loads(archive.read("assignment.pickle"))


def test_students_get_results_in_a_folded_cell_and_no_code(released):
    text = (released[0] / "student" / "own.ipynb").read_text()
    (folded,) = [c for c in json.loads(text)["cells"] if "jupyter" in c["metadata"]]
    text += zlib.decompress(base64.b64decode(folded["source"][-1].split('"')[1])).decode()
    assert '"expected"' in text
    for secret in "linalg", "secret_helper", "fsum", "OFFSET", "kmeans_teacher", "rng.", "decide":
        assert secret not in text


def test_the_students_notebook_checks_answers_without_the_lecturers_package(released):
    code = code_of(read_cells((released[0] / "student" / "own.ipynb").read_bytes()))
    wrong = "def diameter(X): return ((X[:, None] - X) ** 2).sum(axis=2).max()\ncheck(diameter)"
    blocked = "import sys; sys.modules['kmeans_teacher'] = None"
    script = "\n".join([blocked, *code[1:], RIGHT, "check(diameter); check(inertia)", wrong])
    run = subprocess.run([sys.executable, "-Xutf8"], input=script.encode(), capture_output=True)
    verdicts = re.findall(r"^[○✓✗].*\.", run.stdout.decode(), re.MULTILINE)
    assert verdicts[0] == "○ diameter: not started."
    assert verdicts[-3:] == [
        "✓ diameter: all checks passed.",
        "✓ inertia: all checks passed.",
        "✗ diameter: the distance is squared.",
    ]


def test_a_right_answer_earns_the_points_and_a_table_of_the_public_cases_nothing(
    released, unisolated
):
    assignment = released[2]
    table = """
from kmeans_lab.homework.tasks import find_task
TABLE = {case.inputs["X"].tobytes(): case.expected for case in find_task("diameter").cases}
def diameter(X): return TABLE.get(X.tobytes(), 1)
"""
    cells = [cell for cell in assignment.cells if "load_cases" in cell.source]
    marks = score_notebook(assignment, [*cells, Cell("code", RIGHT)], unisolated).marks
    assert (marks["diameter"].score, marks["inertia"].score) == (3, 2)
    mark = score_notebook(assignment, [*cells, Cell("code", table)], unisolated).marks["diameter"]
    assert (mark.score, [fault.hidden for fault in mark.faults]) == (0, [True])


def test_release_shows_the_altered_solutions_that_pass(released):
    assert re.search(
        r"diameter: the tests reject 12 of 13 .*\n.*norm\(X - X\[:, None\]", released[1]
    )
    assert "+ OFFSET - extra" in released[1]
    assert "2 ** value" not in released[1]


def test_release_names_the_functions_that_students_get_whole(released):
    assert "Students get the whole code of: count.\n" in released[1]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ([HELPER, INERTIA.replace(HELPER, "")], "repeats code of inertia .*`def secret_helper"),
        (
            [BOX, SPREAD.replace("np.ptp(x)", "Box(x).width()")],
            "repeats code of spread .*def width",
        ),
        ([SPREAD, "# def spread(x):\n#     return np.ptp(x)"], "repeats code of spread"),
        ([SPREAD, SPREAD], "two questions have the same name"),
        ([INERTIA.replace("+ extra", "// 0")], "cell 2.*The solution raises ZeroDivisionError"),
    ],
)
def test_a_faulty_master_releases_nothing(as_notebook, tmp_path, cells, said):
    (tmp_path / "m.ipynb").write_text(as_notebook([("code", c) for c in [SETUP, *cells]]))
    with pytest.raises(ValueError, match=said):
        release(tmp_path / "m.ipynb", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_starter_has_each_kind_of_question_and_no_raw_cell(unisolated):
    master = read_master(STARTER)
    marks = score_notebook(master.assignment, master.solved, unisolated).marks
    assert [mark.score for mark in marks.values()] == [3, 2, 1]
    assert master.model_answers["outliers"][0].source.startswith("Two points decide it")
    assert "raw" not in {cell.kind for cell in read_cells(STARTER.read_bytes())}
