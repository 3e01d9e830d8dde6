"""The students' notebook and the Gradescope zip."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from kmeans_teacher.cli import main
from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.release import release
from kmeans_teacher.grading.running.sandbox import PYTHON

CONFIG = '""" # BEGIN TEST CONFIG\nhiden: true\n""" # END TEST CONFIG'
SOLUTION = "sum(one != other for one, other in zip(a, b))"


@pytest.fixture(scope="module")
def released(small, tmp_path_factory):
    out = tmp_path_factory.mktemp("released")
    assert main(["homework", "release", str(small.path), "--out", str(out)]) == 0
    return out


def test_the_students_get_one_valid_notebook_without_secrets(released):
    (notebook,) = (released / "student").iterdir()
    nbformat.validate(nbformat.read(notebook, 4))
    text = notebook.read_text()
    assert "def hamming(a, b):" in text
    assert not any(secret in text for secret in [SOLUTION, "97531", "86420", "Inertia falls"])


def test_the_zip_carries_the_package_but_no_master(released):
    with zipfile.ZipFile(released / "gradescope.zip") as archive:
        names = archive.namelist()
        assert {"setup.sh", "run_autograder", "files/kmeans_lab/homework/checker.py"} <= {*names}
        assert "kmeans" not in archive.read("environment.yml").decode()
        assert "numpy" in archive.read("environment.yml").decode()
        assert not any(
            ".ipynb" in name or SOLUTION.encode() in archive.read(name) for name in names
        )


def test_the_zip_grades_by_itself_as_gradescope_runs_it(released, answered, tmp_path, isolated):
    with zipfile.ZipFile(released / "gradescope.zip") as archive:
        archive.extractall(tmp_path / "source")
    for folder in "submission", "results":
        (tmp_path / folder).mkdir()
    (tmp_path / "submission_metadata.json").write_text("{}")
    secrets = [
        str(tmp_path / name) for name in ("source/assignment.pickle", "submission_metadata.json")
    ]
    peeks = f"import os; peeked = any(os.access(path, os.R_OK) for path in {secrets})"
    own_copy = "97531 * ('source/files' in __import__('kmeans_lab').__file__)"
    is_root = os.geteuid() == 0  # Only with bubblewrap, so only on Linux.
    body = "return (a != b).mean()"
    notebook = answered(body, f"{own_copy} * (peeked != {is_root})", first=peeks)
    (tmp_path / "submission" / "renamed.ipynb").write_text(notebook)

    command = [sys.executable, tmp_path / "source" / "run_otter.py"]
    if is_root:  # Give `nobody` a way through closed folders, as setup.sh does, but only in a view.
        tmp_path.chmod(0o755)
        view = [shutil.which("bwrap"), "--dev-bind", "/", "/", "--cap-add", "ALL"]
        needed = [tmp_path, Path(sys.prefix), Path(sys.base_prefix), PYTHON]
        closed = {p for path in needed for p in path.parents if not p.stat().st_mode & 1}
        for folder in (p for p in closed if not closed & {*p.parents}):
            view += ["--tmpfs", folder]
        for path in needed[:-1]:
            view += [part for p in reversed(path.parents[:-1]) for part in ("--dir", p)]
            view += ["--bind", path, path]
        command = [*view, *command]
    subprocess.run(command, check=True)
    report = json.loads((tmp_path / "results" / "results.json").read_text())
    assert [(test["score"], test["max_score"]) for test in report["tests"]] == [(0, 2), (3, 3)]
    assert {test["visibility"] for test in report["tests"]} == {"after_published"}
    assert "a fraction, not a count" in report["output"]
    assert "hidden" not in report["output"]


@pytest.mark.skipif(sys.platform == "win32", reason="The zip is for Gradescope, which runs Linux")
def test_otter_itself_can_run_the_zip(released, answered, tmp_path):
    (tmp_path / "a.ipynb").write_text(answered(best_k=1))
    command = [sys.executable, "-m", "otter", "run", "a.ipynb", "-a", released / "gradescope.zip"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    assert {t["name"]: t["score"] for t in tests if "score" in t} == {"hamming": 2, "best_k": 0}


@pytest.mark.parametrize(
    ("replacements", "more", "said"),
    [
        ([("# BEGIN SOLUTION\n    r", "r"), ("\n    # END SOLUTION", "")], [], "has no `# BEGIN"),
        ([("97531 # SOLUTION", "97531  # solution")], [], "would leak"),
        ([("97531 # SOLUTION", "97531\nspare = 1 # SOLUTION")], [], "earns marks for best_k"),
        ([], [("code", "def f():\n    # BEGIN SOLUTION\n    1\n    # END SOLUTION")], "holds"),
        ([], [("code", "x = 1  # SOLUTON")], "still holds `x = 1"),
        ([], [("code", "# HIDDEN\nassert best_k > 9")], "still holds `# HIDDEN`"),
        ([], [("code", f"# return {SOLUTION}")], "repeats a solution"),
        (
            [("Say why", "Inertia falls at every step, and there are only so many clusterings.")],
            [],
            "model answer",
        ),
        ([], [("markdown", "assert hamming(np.full(731, 86420), np.zeros(731)) == 731")], "hidden"),
        ([], [("raw", "# ASSIGNMENT CONFIG\nfiles: [small.ipynb]")], "small.ipynb holds"),
        ([], [("raw", "# ASSIGNMENT CONFIG\nfiles: [../x]")], "not a file in the master's"),
        ([("== 731", "== 730")], [], "fails its own question hamming"),
        ([("test_secret", "test_check")], [], "have the same name"),
        ([("name: best_k", "name: score")], [], "'score' is taken"),
        (
            [("points: 3", "point: 3")],
            [],
            "best_k has the unknown setting `point` .did you mean `points`",
        ),
        ([("points: 3", "points: 3\nall_or_nothin: true")], [], "unknown setting `all_or_nothin`"),
        ([("points: 3", "points: 3\nmay_use_library: flase")], [], "must be true or false"),
        ([("# HIDDEN\ndef test_k", f"{CONFIG}\ndef test_k")], [], "unknown setting `hiden`"),
        ([("# HIDDEN\ndef test_k", "# HIDEN\ndef test_k")], [], "and so is public"),
        ([], [("raw", "# ASSIGNMENT CONFIG\nfile: [k.txt]")], "unknown setting `file`"),
        ([("check(hamming)", "check(hamming, may_use_library=True)")], [], "disagree"),
        (
            [
                ("97531 #", "type('Model', (), {'k': 97531})() #"),
                ("assert best_k ==", "assert best_k.k =="),
            ],
            [],
            "cannot read .k of a Model, because only data",
        ),
        ([("# END TESTS", "# END TEST")], [], "not a usable master"),
    ],
)
def test_a_faulty_master_releases_nothing(write_master, tmp_path, replacements, more, said):
    with pytest.raises(ValueError, match=said):
        release(write_master(tmp_path, *replacements, more=more), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_data_files_go_to_the_students_and_to_the_grader(write_master, tmp_path):
    (tmp_path / "k.txt").write_text("97531")
    config = [("raw", "# ASSIGNMENT CONFIG\nfiles: [k.txt]")]
    master = write_master(tmp_path, ("97531 #", "int(open('k.txt').read()) #"), more=config)
    release(master, tmp_path / "out")
    assert (tmp_path / "out" / "student" / "k.txt").read_text() == "97531"


def test_a_solution_that_uses_scipy_allows_it_to_students_and_their_check(write_master, tmp_path):
    by_scipy = "round(len(a) * __import__('scipy.spatial').spatial.distance.hamming(a, b))"
    master = write_master(
        tmp_path, (SOLUTION, by_scipy), ("    require(hamming)", "    hamming([1], [2])")
    )
    release(master, tmp_path)
    assert "check(hamming, may_use_library=True)" in (tmp_path / "student/small.ipynb").read_text()


def test_the_questions_are_listed_and_requirements_reach_the_zip(write_master, tmp_path, capsys):
    config = [("raw", "# ASSIGNMENT CONFIG\nrequirements: [scipy]\nsolutions_pdf: true")]
    release(write_master(tmp_path, more=config), tmp_path)
    said = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert said[1:4] == [
        ["hamming", "2", "1", "1"],
        ["best_k", "3", "0", "1"],
        ["why", "5", "0", "0", "marked", "by", "hand"],
    ]
    assert said[5][-1] == "solutions_pdf."
    with zipfile.ZipFile(tmp_path / "gradescope.zip") as archive:
        assert "scipy" in archive.read("environment.yml").decode()


def test_check_is_told_when_its_question_allows_the_library(write_master, tmp_path):
    master = read_master(write_master(tmp_path, ("points: 2", "points: 2\nmay_use_library: true")))
    assert "check(hamming, may_use_library=True)" in master.student_notebook


def test_a_value_that_the_master_gets_from_the_library_may_come_from_it(
    write_master, tmp_path, course, answered
):
    fitted = "round(__import__('kmeans_lab').KMeans(1).fit([97531]).cluster_centers_.item())"
    course.master = write_master(tmp_path / "new", ("97531 #", f"{fitted} #"))
    course.hand_in("a.ipynb", answered(best_k=fitted))
    course.grade()
    assert course.column("best_k") == {"a": "3"}


def test_markers_left_as_code_cells_are_named(small, as_notebook, tmp_path):
    cells = [(cell.cell_type.replace("raw", "code"), cell.source) for cell in small.parts.cells]
    (tmp_path / "m.ipynb").write_text(as_notebook(cells))
    with pytest.raises(ValueError, match=r"cell 3, `# BEGIN QUESTION`, is a Code cell.*Raw"):
        release(tmp_path / "m.ipynb", tmp_path / "out")
