"""course.toml: the title, the order, the map, the links, and upgrades."""

import hashlib
import json
import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from kmeans_teacher.cli import main
from kmeans_teacher.course import files
from kmeans_teacher.course.contents import gather

START = files.FIRST_LESSON


def choose(*lessons, **settings):
    settings["lessons"] = lessons
    Path("course.toml").write_text("\n".join(f"{k} = {json.dumps(v)}" for k, v in settings.items()))


def text(path):
    return "\n\n".join(cell.source for cell in nbformat.read(path, 4).cells)


def listing(folder, pattern="*.ipynb"):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob(pattern))


def test_every_copy_follows_the_title_and_the_order(mine, write):
    write("my bikes.ipynb", "# Bikes | cars\n\nAbout 7 minutes.")
    choose(
        START, "02.ipynb", "my bikes.ipynb", "01.ipynb", title="A <b> *c*", homework=["hw2.ipynb"]
    )
    assert main(["copy", "../student"]) == 0
    assert main(["export", "../site", "--repo", "github.com/OWNER/NAME"]) == 0

    for folder in mine / "../student", mine / "../site/colab":
        assert listing(folder) == [
            START,
            "01.ipynb",
            "02.ipynb",
            "homework/hw2.ipynb",
            "my bikes.ipynb",
        ]
        assert "**Next:** [Two](02.ipynb)" in text(folder / START)
        assert "**Next:** [Bikes \\| cars](my%20bikes.ipynb)" in text(folder / "02.ipynb")
        assert "**Next:** [One](01.ipynb)" in text(folder / "my bikes.ipynb")
        assert "That is the end of the course. Rest." in text(folder / "01.ipynb")
    front, first = (
        BeautifulSoup((mine / "../site" / name).read_bytes(), "html.parser")
        for name in ("index.html", "00_start_here.html")
    )
    assert front.h1.get_text() == first.main.strong.get_text() == "A <b> *c*"
    assert [h.get_text() for h in front.select("h3")] == [
        "Start",
        "Two",
        "Bikes | cars",
        "One",
        "hw2",
    ]
    assert [td.get_text() for td in first.select("td")] == [
        "Two",
        "",
        "Bikes | cars",
        "7",
        "One",
        "5",
    ]
    assert "are good" not in first.get_text()
    assert "Bye." in first.get_text()


def test_our_own_map_and_next_links_are_all_rewritten(tmp_path, monkeypatch, ours):
    monkeypatch.chdir(tmp_path)
    order = [START, *reversed(ours.in_turn[2:])]
    choose(*order, homework=[])
    course = gather(tmp_path)
    prose = {name: "\n".join(cell.source for cell in course.prose(name)) for name in order}
    for name, after in zip(order, [*([n] for n in order[1:]), []], strict=True):
        assert re.findall(r"Next:\*\* \[.*?\]\((.*?)\)", prose[name]) == after
        assert ("end of the course" in prose[name]) == (not after)
    assert re.findall(r"(?m)^\| \[.*\]\((.*)\) \| \d+ \|$", prose[START]) == order[1:]
    assert not re.search(r"Lessons \d|There are also|Question \|", prose[START])
    assert "Save a copy in Drive" in prose[START]


@pytest.mark.parametrize(
    "link", ["[one](01.ipynb)", '[one](<./01.ipynb#One> "A title")', '<a href="01.ipynb">one</a>']
)
def test_a_link_to_a_lesson_that_is_left_out_is_plain_text_and_listed(mine, write, capsys, link):
    write("a.ipynb", f"See {link}, not `{link}`, and [my draft](drafts/b.ipynb).")
    write("drafts/b.ipynb", "# Not yet")
    choose("a.ipynb", homework=[])
    assert main(["copy", "../student"]) == 0
    assert text("../student/a.ipynb") == f"See one, not `{link}`, and my draft."
    said = capsys.readouterr().out
    assert 'a.ipynb: "one" is now plain text' in said
    assert 'a.ipynb: "my draft" is now plain text' in said


@pytest.mark.parametrize("address", ["03.ipynb", "gone.csv", "01.ipynb#Two", "#Gone", "../out.csv"])
def test_any_other_dead_link_stops_the_export_and_is_named(mine, write, capsys, address):
    write("a.ipynb", f"# A\n\n[dead]({address}) [fine](01.ipynb#One) [far](https://example.org/a)")
    Path("../out.csv").touch()
    choose("a.ipynb", "01.ipynb")
    assert main(["export", "site"]) == 1
    assert capsys.readouterr().err.splitlines()[1:] == [
        f"  a.html: {address.replace('ipynb', 'html')}"
    ]
    assert not Path("site").exists()


def test_without_course_toml_deleted_lessons_leave_no_dead_link(mine):
    main(["copy", "."])
    Path("01.ipynb").unlink()
    assert main(["export", "site", "--from", "."]) == 0
    assert not [page for page in Path("site").glob("*.html") if "01.html" in page.read_text()]


def test_what_is_dropped_goes_and_stays_away_but_work_is_kept(mine, write, monkeypatch):
    choose(START, "01.ipynb", "02.ipynb")
    commands = ["copy"], ["copy", "../student"], ["export", "../site", "--repo", "github.com/A/B"]
    assert [main(command) for command in commands] == [0, 0, 0]
    write("../student/homework/hw1.ipynb", "My answers")
    choose("02.ipynb", homework=[])
    assert [main(command) for command in commands] == [0, 0, 0]
    monkeypatch.chdir(mine.parent / "student")
    assert main(["copy"]) == 0
    assert listing(mine) == ["02.ipynb"]
    assert listing(".") == ["02.ipynb", "homework/hw1.ipynb"]
    assert listing("../site") + listing("../site", "*.html") == [
        "colab/02.ipynb",
        "02.html",
        "index.html",
    ]


def test_a_notebook_saved_by_colab_stays_valid_with_the_cells_that_we_add(mine):
    cell = {"cell_type": "markdown", "source": "# A", "metadata": {"id": "x"}}
    old = {"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": [cell]}
    Path("a.ipynb").write_text(json.dumps(old))
    choose("a.ipynb", "01.ipynb")
    copy = json.loads(gather(mine).copy_of("a.ipynb", "set_up()"))
    assert [cell["id"] for cell in copy["cells"]] == ["cell-0", "next-lesson", "set-up"]
    nbformat.validate(copy)


def test_a_students_folder_outlives_the_lecturers(mine, write, monkeypatch):
    write("a.ipynb", "# Mine")
    choose("a.ipynb", homework=[])
    main(["copy", "../student"])
    monkeypatch.chdir(mine.parent)
    mine.rename("moved")
    assert main(["copy", "student"]) == 0
    assert listing("student") == ["a.ipynb"]


def test_lessons_that_were_only_run_follow_an_upgrade_and_edited_ones_stay(mine, write):
    choose(START, "01.ipynb", "02.ipynb")
    main(["copy"])
    notebook = nbformat.read("01.ipynb", 4)
    notebook.metadata.language_info = {"name": "python", "version": "3.12"}
    nbformat.write(notebook, "01.ipynb")
    write("02.ipynb", "# My two")
    for name in START, "01.ipynb", "02.ipynb":
        write(files.source() / name, "# Upgraded")
    assert main(["copy"]) == main(["copy", "../student"]) == 0
    titles = [text(f"../student/{name}").split("\n")[0] for name in (START, "01.ipynb", "02.ipynb")]
    assert titles == ["# Upgraded", "# Upgraded", "# My two"]
    assert (text(START).split("\n")[0], text("02.ipynb")) == ("# Upgraded", "# My two")


def test_a_folder_from_an_earlier_release_can_be_made_a_course(mine, write):
    write("01.ipynb", "# As released")
    write("02.ipynb", "# Edited")
    digest = hashlib.sha256(Path("01.ipynb").read_bytes()).hexdigest()
    Path(files.RECORD).write_text(json.dumps({"01.ipynb": digest, "02.ipynb": digest}))
    choose("01.ipynb", "02.ipynb")
    course = gather(mine)
    assert [course.title(name) for name in ("01.ipynb", "02.ipynb")] == ["One", "Edited"]


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('lessons = ["03.ipynb"]', "03.ipynb is not a notebook of this folder"),
        ('lessons = ["../package/01.ipynb"]', "01.ipynb is not a notebook of this folder"),
        ('lessons = ["01.ipynb", "./01.ipynb"]', "listed twice"),
        ('lesson = ["01.ipynb"]', "lesson is unknown"),
        ('lessons = "01.ipynb"', "lessons has the wrong form"),
        ("title = 2027", "title has the wrong form"),
        ("title = k-means", "line 1"),
        ("lessons = []\nhomework = []", "has no notebooks"),
    ],
)
def test_a_mistake_in_course_toml_is_named(mine, capsys, toml, cause):
    Path("course.toml").write_text(toml, "utf-8-sig", newline="\r\n")
    assert main(["copy", "../student"]) == 1
    assert cause in capsys.readouterr().err


def test_a_name_that_the_live_site_could_not_open_is_refused(mine, write, capsys):
    write("Lab #1.ipynb", "# Lab")
    choose("Lab #1.ipynb")
    assert main(["export", "../site", "--live"]) == 1
    assert "Rename Lab #1.ipynb" in capsys.readouterr().err


def test_a_course_folder_is_never_the_site_nor_anothers_copy(mine, capsys):
    choose("01.ipynb")
    assert main(["export", "."]) == main(["copy", ".", "--from", "../package"]) == 1
    assert listing(mine, "*") == ["course.toml"]


def test_the_links_open_the_courses_own_first_lesson(mine, capsys):
    choose("02.ipynb", "01.ipynb")
    assert main(["link", "github.com/OWNER/NAME"]) == 0
    assert capsys.readouterr().out.count("02.ipynb") == 3
