from pathlib import Path

import pytest

from kmeans_teacher.cli import main
from kmeans_teacher.course import files


@pytest.fixture
def release(monkeypatch, tmp_path):
    """Pretend that the installed course is the given notebooks, and copy it."""
    monkeypatch.chdir(tmp_path)

    monkeypatch.setattr(files, "source", lambda: tmp_path / "package")

    def copy(**notebooks):
        for name, text in notebooks.items():
            files.write_file(tmp_path / "package" / f"{name}.ipynb", text.encode())
        assert main(["copy"]) == 0
        return tmp_path / "kmeans-course"

    return copy


def test_the_copy_is_the_lessons_and_the_students_homework(tmp_path, pytestconfig, ours):
    assert main(["copy", str(tmp_path / "my cöurse")]) == 0
    source, course = pytestconfig.rootpath / "notebooks", tmp_path / "my cöurse"
    for path in ours.lessons + ours.homework:
        assert (course / path).read_bytes() == (source / path).read_bytes()
        assert b"BEGIN SOLUTION" not in (course / path).read_bytes()


def test_a_students_work_survives_a_restart_without_comment(release, capsys):
    course = release(a="one")
    (course / "a.ipynb").write_text("mine")
    release(a="one")
    assert (course / "a.ipynb").read_text() == "mine"
    assert "Kept" not in capsys.readouterr().out


def test_an_upgrade_renews_only_untouched_files_and_says_how_to_get_the_rest(release, capsys):
    course = release(a="one", b="one")
    (course / "a.ipynb").write_text("mine")
    for _ in range(2):
        release(a="two", b="two", c="two")
        assert [(course / f"{n}.ipynb").read_text() for n in "abc"] == ["mine", "two", "two"]
        said = capsys.readouterr().out
        assert "Kept your own a.ipynb," in said
        assert "rename yours" in said

    (course / "a.ipynb").rename(course / "old.ipynb")
    release(a="two", b="two", c="two")
    assert (course / "a.ipynb").read_text() == "two"
    assert (course / "old.ipynb").read_text() == "mine"
    assert "Kept" not in capsys.readouterr().out


@pytest.mark.parametrize("damage", [Path.unlink, lambda record: record.write_text('{"a.ip')])
def test_without_a_record_nothing_is_overwritten(release, damage):
    course = release(a="one")
    (course / "a.ipynb").write_text("mine")
    damage(course / files.RECORD)
    release(a="two")
    assert (course / "a.ipynb").read_text() == "mine"


def test_starting_inside_the_course_makes_no_second_copy(release, monkeypatch):
    course = release(a="one")
    monkeypatch.chdir(course)
    release(a="one")
    assert not (course / "kmeans-course").exists()


def test_a_file_is_refused_as_the_folder(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert main(["copy", str(tmp_path / "notes")]) == 1
    assert capsys.readouterr().err.endswith("notes is a file. Name a folder instead.\n")


def test_a_file_that_cannot_be_replaced_stays_whole_and_is_named(tmp_path, monkeypatch):
    def refuse(*paths):
        raise PermissionError  # As Windows does while a spreadsheet program has the file open.

    path = tmp_path / "marks" / "grades.csv"
    files.write_file(path, b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(OSError, match=r"grades\.csv cannot be written.*close it"):
        files.write_file(path, b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_an_interrupted_upgrade_does_not_make_lessons_the_students(tmp_path, monkeypatch):
    def write_until_b(path, content, write=files.write_file):
        if path.name == "b":
            raise KeyboardInterrupt
        write(path, content)

    files.put({"a": b"1", "b": b"1"}, tmp_path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(files, "write_file", write_until_b)
        files.put({"a": b"2", "b": b"2"}, tmp_path)
    files.put({"a": b"3", "b": b"3"}, tmp_path)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == b"3"
