import csv
import io
import json
from pathlib import Path

import pytest

from kmeans_teacher.cli import main
from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.limits import Limits
from kmeans_teacher.grading.notebooks import Cell
from kmeans_teacher.grading.running.sandbox import make_sandbox
from kmeans_teacher.grading.running.scoring import score_notebook

# A master of three questions: two with tests, and one written.
SMALL = [
    ("markdown", "# A small assignment"),
    ("code", "import numpy as np\nfrom kmeans_lab.homework import check"),
    ("raw", "# BEGIN QUESTION\nname: hamming\npoints: 2"),
    ("markdown", "### Count the features that differ"),
    ("raw", "# BEGIN SOLUTION"),
    (
        "code",
        "def hamming(a, b):\n    # BEGIN SOLUTION\n"
        "    return sum(one != other for one, other in zip(a, b))\n    # END SOLUTION",
    ),
    ("raw", "# END SOLUTION"),
    ("code", "check(hamming)"),
    ("raw", "# BEGIN TESTS"),
    (
        "code",
        "def test_check(hamming):\n    from kmeans_lab.homework import require\n"
        "    require(hamming)\ntest_check(hamming)",
    ),
    (
        "code",
        "# HIDDEN\ndef test_secret(np, hamming):\n"
        "    assert hamming(np.full(731, 86420), np.zeros(731)) == 731\ntest_secret(np, hamming)",
    ),
    ("raw", "# END TESTS"),
    ("raw", "# END QUESTION"),
    ("raw", "# BEGIN QUESTION\nname: best_k\npoints: 3"),
    ("raw", "# BEGIN SOLUTION"),
    ("code", "best_k = 97531 # SOLUTION"),
    ("raw", "# END SOLUTION"),
    ("raw", "# BEGIN TESTS"),
    ("code", "# HIDDEN\ndef test_k(best_k):\n    assert best_k == 97531\ntest_k(best_k)"),
    ("raw", "# END TESTS"),
    ("raw", "# END QUESTION"),
    ("raw", "# BEGIN QUESTION\nname: why\npoints: 5\nmanual: true"),
    ("markdown", "### Why?\n\nSay why the loop ends."),
    ("raw", "# BEGIN SOLUTION"),
    ("markdown", "Inertia falls at every step, and there are only so many clusterings."),
    ("raw", "# END SOLUTION"),
    ("raw", "# END QUESTION"),
    ("markdown", "## Hand it in"),
]


def notebook_text(cells):
    """Return a notebook of (kind, source) cells with no metadata, ids or kernel."""
    as_code = {"outputs": [], "execution_count": None}
    cells = [
        {"cell_type": kind, "source": source, "metadata": {}, **(as_code if kind == "code" else {})}
        for kind, source in cells
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


@pytest.fixture(scope="session")
def as_notebook():
    return notebook_text


@pytest.fixture(scope="session")
def write_master():
    def write(folder, *replacements, more=()):
        cells = [*SMALL, *more]
        for old, new in replacements:
            assert any(old in source for _, source in cells)
            cells = [(kind, source.replace(old, new)) for kind, source in cells]
        folder.mkdir(exist_ok=True)
        (folder / "small.ipynb").write_text(notebook_text(cells))
        return folder / "small.ipynb"

    return write


@pytest.fixture(scope="session")
def small(write_master, tmp_path_factory):
    return read_master(write_master(tmp_path_factory.mktemp("masters")))


@pytest.fixture(scope="session")
def answered(small):
    """Return the small assignment as a student would hand it in."""

    def fill(body="return (a != b).sum()", best_k=97531, why="Because.", first=""):
        cells = [("code", first)]
        for cell in small.assignment.cells:
            source = cell.source.replace("    ...", f"    {body}").replace("= ...", f"= {best_k}")
            cells.append((cell.kind, why if why and "Type your" in source else source))
        return notebook_text(cells)

    return fill


@pytest.fixture(scope="session")
def run_code(small):
    """Score a notebook that has only these code cells."""

    def run(*sources, sandbox, master=small):
        return score_notebook(master.assignment, [Cell("code", text) for text in sources], sandbox)

    return run


@pytest.fixture(scope="session")
def isolated():
    try:
        return make_sandbox(Limits())
    except ValueError as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="session")
def unisolated():
    return make_sandbox(Limits(isolated=False))


class Course:
    """A lecturer's folder, and the grade command."""

    def __init__(self, root, master, capsys):
        self.master, self.capsys = master, capsys
        self.source, self.out = root / "submissions", root / "out"

    def hand_in(self, name, text):
        (self.source / name).parent.mkdir(parents=True, exist_ok=True)
        (self.source / name).write_text(text, encoding="utf-8")

    def grade(self, *options, status=0, isolation=("--no-isolation",)):
        paths = [self.master, self.source, "--out", self.out, *options]
        returned = main(["homework", "grade", *map(str, paths), *isolation])
        printed = self.capsys.readouterr()
        assert returned == status, printed.err
        return printed.out + printed.err

    def rows(self, name="grades.csv"):
        text = Path(self.out, name).read_bytes().decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline="")))

    def column(self, name):
        return {row["student"]: row[name] for row in self.rows()}

    def edit(self, name, row, encoding="utf-8", delimiter=",", **cells):
        rows = self.rows(name)
        rows[row].update(cells)
        with open(self.out / name, "w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(rows[row]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)

    def feedback(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text(encoding="utf-8")


@pytest.fixture
def course(tmp_path, small, capsys):
    return Course(tmp_path, small.path, capsys)
