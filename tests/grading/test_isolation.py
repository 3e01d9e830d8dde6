"""What a submission can reach. Each probe must succeed without isolation, and fail with it."""

import os
import shutil
import socket
from dataclasses import replace

import psutil
import pytest

from kmeans_teacher.grading.authoring.new import MASTERS
from kmeans_teacher.grading.limits import Limits
from kmeans_teacher.grading.running import sandbox as sandbox_module
from kmeans_teacher.grading.running.process import Process
from kmeans_teacher.grading.running.sandbox import make_sandbox


@pytest.fixture
def succeeds(run_code):
    def run(probe, sandbox):
        cell = f"import os, socket\ntry:\n    {probe}\n    best_k = 97531\nexcept OSError: pass"
        result = run_code(cell, sandbox=sandbox)
        assert not result.notes
        return result.marks["best_k"].score > 0

    return run


@pytest.fixture
def assert_blocked(succeeds, isolated, unisolated):
    def run(probe):
        assert not succeeds(probe, isolated)
        assert succeeds(probe, unisolated)

    return run


def test_workers_share_one_list_of_fonts(succeeds, isolated, unisolated):
    probe = (
        "import matplotlib; matplotlib.set_loglevel('info'); import logging, io; "
        "logging.getLogger('matplotlib').addHandler(logging.StreamHandler(log := io.StringIO())); "
        "import matplotlib.font_manager; 'generated new' in log.getvalue() and open('missing')"
    )
    for sandbox in isolated, unisolated:
        assert succeeds(probe, sandbox)
    assert not succeeds(probe, replace(isolated, files={}))


def test_no_network(assert_blocked):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert_blocked(f"socket.create_connection({server.getsockname()}, 2)")


def test_no_sight_of_masters(assert_blocked, small):
    assert_blocked(f"open({str(small.path)!r}).read()")
    assert_blocked(f"open({str(next(MASTERS.glob('*.ipynb')))!r}).read()")


@pytest.mark.parametrize(
    "file", ["kmeans_teacher/notebooks/01.ipynb", "kmeans_lab/homework/masters/hw1.ipynb"]
)
def test_no_sight_of_the_solutions_in_any_installed_copy(
    succeeds, isolated, tmp_path, monkeypatch, file
):
    path = tmp_path / "site-packages" / file
    path.parent.mkdir(parents=True)
    path.write_text("solutions")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    sandbox = make_sandbox(Limits())
    assert succeeds(f"os.listdir({str(path.parent.parent)!r})", sandbox)
    assert not succeeds(f"open({str(path)!r}).read()", sandbox)


def test_no_writing_to_the_lecturers_folders(assert_blocked, tmp_path):
    assert_blocked(f"open({str(tmp_path / 'grades.csv')!r}, 'w').write('20')")


def test_no_sight_of_the_grader(assert_blocked):
    assert_blocked(f"os.getpgid({os.getpid()})")


def test_libraries_are_read_only_and_private_files_among_them_are_hidden(
    succeeds, isolated, tmp_path, monkeypatch
):
    site = tmp_path / "site-packages"
    (site / "course").mkdir(parents=True)
    for name in "library.py", "sheet.csv", "course/master.ipynb":
        (site / name).write_text("text")
    monkeypatch.syspath_prepend(site)
    sandbox = make_sandbox(Limits(), private=[site / "course", site / "sheet.csv"])
    assert succeeds(f"open({str(site / 'library.py')!r}).read()", sandbox)
    assert not succeeds(f"open({str(site / 'library.py')!r}, 'a')", sandbox)
    assert not succeeds(f"open({str(site / 'sheet.csv')!r}).read()", sandbox)
    assert not succeeds(f"open({str(site / 'course/master.ipynb')!r}).read()", sandbox)


def test_the_only_place_to_write_is_small_and_is_thrown_away(succeeds, isolated, run_code):
    write = "for n in range({}): open(f'part{{n}}', 'wb').write(bytes(2**24))"
    assert succeeds(write.format(1), isolated)
    assert not succeeds("open('part0')", isolated)
    too_much = run_code(f"{write.format(4)}\nelse: __import__('time').sleep(5)", sandbox=isolated)
    assert "No space left" in too_much.notes[0] or "more than 50 MB" in too_much.notes[0]
    assert not succeeds("open('/file', 'w')", isolated)
    assert not succeeds("open('/dev/shm/file', 'w')", isolated)


def test_the_lecturers_variables_are_not_passed_on(succeeds, unisolated, monkeypatch):
    monkeypatch.setenv("COURSE_NOTE", "private")
    assert succeeds("assert 'COURSE_NOTE' not in os.environ", unisolated)


def test_no_process_outlives_its_submission(succeeds, isolated, monkeypatch):
    started = []

    def note_and_close(process, close=Process.close):
        started.extend(psutil.Process(process.child.pid).children(recursive=True))
        close(process)

    monkeypatch.setattr(Process, "close", note_and_close)
    assert succeeds("os.fork() or (os.setsid(), __import__('time').sleep(20))", isolated)
    assert len(started) == 3  # The sandbox's first process, the worker, and what it left behind.
    _, alive = psutil.wait_procs(started, timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_the_command_isolates_by_default(course, answered, isolated):
    course.hand_in("a.ipynb", answered())
    copies = f"import os; best_k = 97531 * os.path.exists({str(course.source / 'a.ipynb')!r})"
    course.hand_in("b.ipynb", answered(first=copies, best_k="best_k"))
    course.grade(isolation=())
    assert course.column("best_k") == {"a": "3", "b": "0"}
    course.grade()
    assert course.column("best_k") == {"a": "3", "b": "3"}


def test_without_bubblewrap_nothing_runs_and_the_message_says_what_to_do(
    course, answered, monkeypatch
):
    course.hand_in("a.ipynb", answered())
    monkeypatch.setattr(shutil, "which", lambda name: None)
    said = course.grade(isolation=(), status=1)
    assert "apt install bubblewrap" in said
    assert "--no-isolation" in said
    assert not course.out.exists()


@pytest.mark.parametrize(
    ("switch", "said"), [("0", "--no-isolation"), ("1", "bwrap-userns-restrict")]
)
def test_a_bubblewrap_that_cannot_start_is_reported(isolated, monkeypatch, tmp_path, switch, said):
    (tmp_path / "switch").write_text(f"{switch}\n")
    monkeypatch.setattr(sandbox_module, "APPARMOR_SWITCH", tmp_path / "switch")
    monkeypatch.setattr(sandbox_module, "_options", lambda *_: ["--no-such-option"])
    with pytest.raises(ValueError, match=rf"(?s)did not start.*no-such-option.*{said}"):
        make_sandbox(Limits())


OLD_BUBBLEWRAP = """#!/bin/sh
case " $* " in
  *" --help "*) {real} --help | grep -v -e --disable-userns -e --size ;;
  *" --disable-userns "* | *" --size "*) echo "bwrap: Unknown option" >&2; exit 1 ;;
  *) exec {real} "$@" ;;
esac
"""


def test_bubblewrap_without_its_newer_options_isolates_and_limits_the_disk(
    isolated, succeeds, run_code, small, monkeypatch, tmp_path
):
    (tmp_path / "bwrap").write_text(OLD_BUBBLEWRAP.format(real=shutil.which("bwrap")))
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    sandbox = make_sandbox(Limits())
    assert succeeds("open('file', 'w')", sandbox)
    assert not succeeds(f"open({str(small.path)!r}).read()", sandbox)
    fills = "for n in range(4): open(f'part{n}', 'wb').write(bytes(2**24))\nelse: time.sleep(5)"
    assert "wrote more than 50 MB" in run_code("import time", fills, sandbox=sandbox).notes[0]
