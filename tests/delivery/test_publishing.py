"""A lecturer's repository, and its workflow's steps, against a git address on this machine."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from kmeans_teacher.cli import main
from kmeans_teacher.course import files, folders
from kmeans_teacher.course.outline import read_outline

STARTER = Path(folders.__file__).with_name("starter")
WORKFLOW = ".github/workflows/pages.yml"


def git(*words):
    identity = ["-c", "user.name=tests", "-c", "user.email=tests@example.org"]
    return subprocess.check_output(["git", *identity, *words], text=True).splitlines()


def jobs(folder):
    return yaml.safe_load((folder / WORKFLOW).read_text())["jobs"]


def test_a_new_course_is_the_whole_course_and_is_published_as_ours_is(tmp_path, pytestconfig):
    assert main(["init", str(tmp_path)]) == 0
    outline = read_outline(tmp_path)
    assert (outline.lessons[0], len(outline.lessons), len(outline.homework)) == (
        files.FIRST_LESSON,
        14,
        3,
    )
    assert jobs(tmp_path)["publish"] == jobs(pytestconfig.rootpath)["publish"]


def test_git_takes_only_what_students_get(mine, write):
    write("a [1].ipynb", "# A", "read('data/a.csv')")
    for name in "data/a.csv", "data/marks.csv", "masters/hw.ipynb", "draft.ipynb":
        files.write_file(mine / name, b"1")
    Path("course.toml").write_text('lessons = ["a [1].ipynb", "01.ipynb"]')
    Path(".gitignore").write_text("*.tmp\n!masters/*")
    assert main(["init"]) == main(["copy"]) == main(["init"]) == 0
    Path("later.zip").touch()
    git("init", "-q")
    git("add", ".")
    assert set(git("ls-files")) == {
        *files.read_all(STARTER),
        ".gitignore",
        "a [1].ipynb",
        "data/a.csv",
    }
    assert Path(".gitignore").read_text().startswith("*.tmp\n!masters/*\n")
    assert Path(".gitignore").read_text().count("!/course.toml") == 1


@pytest.mark.skipif(os.name == "nt", reason="The workflow runs on Linux.")
def test_withdrawn_homework_leaves_the_branch_for_colab_and_its_history(mine, tmp_path):
    Path("course.toml").write_text("")
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "The course")
    git("clone", "-q", "--bare", ".", "../origin.git")
    for number, homework in enumerate(['["hw1.ipynb", "hw2.ipynb"]', '["hw1.ipynb"]']):
        Path("course.toml").write_text(f"homework = {homework}")
        runner = tmp_path / f"runner{number}"
        assert main(["export", str(runner), "--repo", "github.com/OWNER/NAME"]) == 0
        git("clone", "-q", "../origin.git", runner / "checkout")
        step = [shutil.which("bash"), "-ec", jobs(STARTER)["publish"]["steps"][-1]["run"]]
        variables = os.environ | {"RUNNER_TEMP": str(runner)}
        subprocess.run(step, cwd=runner / "checkout", env=variables, check=True)
    ever = git("-C", "../origin.git", "log", "--name-only", "--format=", "colab")
    assert [name for name in ever if name.endswith("ipynb") and "/" in name] == [
        "homework/hw1.ipynb"
    ]
    assert {"pyproject.toml", "kmeans_lab/lloyd.py"} < set(ever)
