"""The three assignments that come with the course."""

import re
from pathlib import Path

import pytest

from kmeans_teacher.cli import main
from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import MASTERS
from kmeans_teacher.grading.authoring.proofreading import find_leaks
from kmeans_teacher.grading.notebooks import Cell, code_of
from kmeans_teacher.grading.running.scoring import score_notebook

NAMES = ["hw1_build_kmeans", "hw2_metrics_and_scalers", "hw3_investigation"]
STUDENT_VERSIONS = Path(__file__).parents[2] / "notebooks" / "homework"
# The nearest that a lesson or the package's source comes to each variation.
PASTED = """
def assign_within(X, centers, radius): return assign(X, centers)
def weighted_update(X, labels, centers, weights): return update(X, labels, centers)
def count_updates(X, centers, tol):
    for count in range(1, 1000):
        old, centers = centers, update(X, assign(X, centers), centers)
        if np.array_equal(old, centers): return count
def standardize_like(new, train): return standardize(new)
def robust_scale(X): return standardize(X)
def mixed_distance(a, b, is_category, ranges): return manhattan(a, b)
def mixed_center(X, is_category): return manhattan_center(X)
"""


@pytest.fixture(scope="module", params=NAMES)
def master(request):
    return read_master(MASTERS / f"{request.param}.ipynb")


def scores(master, cells, sandbox):
    run = score_notebook(master.assignment, cells, sandbox)
    assert not run.notes
    assert run.is_final
    return {name: mark.score for name, mark in run.marks.items()}


def test_the_students_version_is_current(master):
    committed = (STUDENT_VERSIONS / master.path.name).read_text(encoding="utf-8")
    assert committed == master.student_notebook, "Run python tools/homework.py"
    assert not find_leaks(master)
    assert "otter" not in committed.lower()


def test_the_first_cell_says_how_to_keep_work_on_binder(master):
    assert re.search(r"Binder.*thrown away.*Download", master.assignment.cells[0].source, re.S)


def test_the_master_earns_full_marks(master, isolated):
    full = {q.name: q.points for q in master.assignment.questions if q.tests}
    assert scores(master, master.solved, isolated) == full
    assert master.assignment.points == 20


def test_the_untouched_version_earns_nothing(master, isolated):
    assert set(scores(master, master.assignment.cells, isolated).values()) == {0}


@pytest.mark.parametrize(("name", "points"), [(NAMES[0], 7), (NAMES[1], 6)])
def test_pasting_the_standard_versions_earns_under_half(name, points, unisolated):
    master = read_master(MASTERS / f"{name}.ipynb")
    pasted = Cell("code", PASTED)
    cells = [cell for cell in master.solved if not cell.defined & pasted.defined - {"X"}]
    cells = [cell for cell in cells if not re.search(r"check\(|robust_scale\(", cell.source)]
    assert sum(scores(master, [*cells, pasted], unisolated).values()) == points


def test_new_copies_the_masters_and_keeps_an_edited_one(tmp_path):
    assert main(["homework", "new", str(tmp_path)]) == 0
    copies = sorted((tmp_path / "masters").iterdir())
    assert [copy.stem for copy in copies] == [*NAMES, "starter"]
    copies[0].write_text("edited")
    assert main(["homework", "new", str(tmp_path)]) == 0
    assert copies[0].read_text() == "edited"


def test_an_endless_loop_is_final_though_its_helper_gets_the_blame(unisolated):
    master = read_master(MASTERS / "hw1_build_kmeans.ipynb")
    wrong = """
def distance(a, b): return np.sum((a - b) ** 2)
def count_updates(X, centers, tol):
    distance(X[0], X[0])
    while True: tol = -1
"""
    cells = [Cell("code", source) for source in [code_of(master.solved)[0], wrong]]
    run = score_notebook(master.assignment, cells, unisolated)
    mark = run.marks["count_updates"]
    assert [fault.name for fault in mark.faults] == ["it calls distance, which is not right yet"]
    assert (mark.score, run.is_final) == (0, True)


def test_a_loop_that_is_endless_in_one_corner_earns_the_tests_that_it_passes(unisolated):
    master = read_master(MASTERS / "hw1_build_kmeans.ipynb")
    forgets_empty_clusters = """
def count_updates(X, centers, tol):
    for count in range(1, 10**9):
        old, labels = centers, assign(X, centers)
        if len({*labels}) < len(centers):
            while True: pass
        centers = update(X, labels, centers)
        if np.linalg.norm(centers - old, axis=1).max() <= tol: return count
"""
    cells = [cell for cell in master.solved if "count_updates" not in cell.source]
    run = score_notebook(
        master.assignment, [*cells, Cell("code", forgets_empty_clusters)], unisolated
    )
    assert (run.marks["count_updates"].score, run.is_final) == (4, True)
