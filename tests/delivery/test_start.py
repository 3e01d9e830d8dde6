import subprocess
import sys
from importlib.metadata import version
from urllib.parse import urlsplit

import pytest
import urllib3
from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp

from kmeans_teacher.cli import main
from kmeans_teacher.course.files import FIRST_LESSON


def get(url):
    return urllib3.request("GET", url, retries=urllib3.Retry(10, backoff_factor=0.1), timeout=60)


def test_the_command_serves_the_first_lesson_on_loopback_behind_a_token(tmp_path):
    command = [sys.executable, "-m", "kmeans_teacher", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            words = (word for line in server.stderr for word in line.split())
            url = urlsplit(next(w for w in words if w.startswith("http") and "token=" in w))
            assert url.hostname in ("localhost", "127.0.0.1")
            assert url.path == f"/lab/tree/{FIRST_LESSON}"
            lesson = f"http://{url.netloc}/api/contents/{FIRST_LESSON}"
            assert get(f"{lesson}?{url.query}").json()["type"] == "notebook"
            assert get(lesson).status == 403
        finally:
            server.terminate()
            server.communicate()
    assert (tmp_path / "kmeans-course" / FIRST_LESSON).exists()


@pytest.fixture
def started(mine, monkeypatch):
    """The command line of each JupyterLab that would have started."""
    started = []
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    monkeypatch.setattr(LabApp, "launch_instance", started.append)
    return started


def test_a_lecturers_course_opens_at_its_own_first_lesson_even_if_broken(mine, started, capsys):
    (mine / "course.toml").write_text('lessons = ["02.ipynb"]')
    assert main(["start", "../week1", "--port", "8900", "--from", "."]) == 0
    assert started[0][0] == str(mine.parent / "week1")
    assert started[0][-1] == "--LabApp.default_url=/lab/tree/02.ipynb"

    (mine / "course.toml").write_text('lessons = ["unwritten.ipynb"]')
    assert main([]) == 0
    assert started[1][0] == str(mine)
    assert "unwritten.ipynb" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("--port 2027", "kmeans-course"),
        ("week1 --port 2027", "week1"),
        ("--port 2027 --no-browser week1", "week1"),
        ("--port 2027 --notebook-dir=week1", "week1"),
        ("2027 --port 2027 --no-browser", "2027"),
        ("--port 2027 2027 --no-browser", "2027"),
        ("--port 2027 --no-browser 2027", "2027"),
        ("build --allow-root --port=2027", "build"),
        ("--port=2027 ~/week1", "week1"),
    ],
)
def test_the_folder_is_told_from_jupyterlabs_options(mine, started, monkeypatch, line, folder):
    for home in "HOME", "USERPROFILE":
        monkeypatch.setenv(home, str(mine))
    assert main(["start", *line.split()]) == 0
    server = ServerApp()
    server.parse_command_line(started[0])
    assert (server.root_dir, server.port, server.allow_root) == (str(mine / folder), 2027, True)
    assert (mine / folder / FIRST_LESSON).exists()


def test_a_folder_name_that_the_shell_split_is_refused(started, capsys):
    assert main(["start", "my", "course"]) == 1
    assert "in quotes" in capsys.readouterr().err


def test_a_students_commands_do_not_import_grading(tmp_path):
    script = """
import sys
from importlib.metadata import version
from kmeans_teacher.cli import main
assert main(["copy"]) == main(["export", "site"]) == 0
assert not {"kmeans_teacher.grading", "otter"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_version_is_the_packages_and_not_jupyterlabs():
    command = [sys.executable, "-m", "kmeans_teacher", "--version"]
    assert subprocess.check_output(command, text=True).strip() == version("kmeans-lab")
