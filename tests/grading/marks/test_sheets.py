"""The sheets lose nothing and invent nothing, whatever is done with them between two runs."""

import random
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from kmeans_teacher.grading.marks.sheets import Sheet
from kmeans_teacher.grading.marks.tables import unguard


@pytest.fixture
def reopened(course):
    """Return a function that puts back both sheets as they are now, as saving an open copy does."""

    def keep():
        copies = {path: path.read_bytes() for path in course.out.glob("*.csv")}
        return lambda name: (course.out / name).write_bytes(copies[course.out / name])

    return keep


def test_of_a_stale_copy_only_the_changed_cell_counts(quick, answered, reopened, standing):
    for student in "abc":
        quick.hand_in(f"{student}.ipynb", answered(best_k=1))
    quick.grade()
    save_open_copy = reopened()
    quick.hand_in("a.ipynb", answered())
    quick.edit("written.csv", 1, mark="4")
    assert "a, best_k from 0 to 3" in quick.grade()
    for mark, score in ("2", "4"), ("2.5", "4.5"), ("2", "4"):
        save_open_copy("grades.csv")
        quick.edit("grades.csv", 2, best_k=mark)
        quick.grade()
        assert standing() == {"a": ("to mark", "5"), "b": ("graded", "6"), "c": ("to mark", score)}


def test_two_markers_may_each_save_their_own_copy(quick, answered, reopened, standing):
    for student in "ab":
        quick.hand_in(f"{student}.ipynb", answered())
    quick.grade()
    save_open_copy = reopened()
    quick.edit("written.csv", 0, mark="1")
    quick.grade()
    save_open_copy("written.csv")
    quick.edit("written.csv", 1, mark="2")
    assert "row 2, keeps '1', not '', as mark" in quick.grade(status=1)
    quick.grade()
    assert standing() == {"a": ("graded", "6"), "b": ("graded", "7")}


def test_an_edit_taken_back_in_the_open_copy_stops_the_run_and_in_a_new_one_counts(
    quick, answered, reopened, standing, visible
):
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    save_open_copy = reopened()
    quick.edit("grades.csv", 0, best_k="0")
    quick.edit("written.csv", 0, mark="5", comment="Copied?")
    quick.grade()
    for _ in range(2):
        save_open_copy("grades.csv")
        save_open_copy("written.csv")
        quick.edit("written.csv", 0, mark="5")
        said = quick.grade(status=1)
        assert "keeps '0', not '3', as best_k" in said
        assert "keeps 'Copied?', not '', as comment" in said
    quick.edit("grades.csv", 0, best_k="3")
    quick.edit("written.csv", 0, comment="")
    quick.grade()
    assert standing() == {"a": ("graded", "10")}
    assert "Copied" not in quick.feedback("a")
    assert "by hand" not in visible(quick.feedback("a"))


@pytest.mark.parametrize("seed", range(40))
def test_the_latest_edit_counts_or_is_named_whichever_copies_are_saved(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "grades.csv"
    ours, typed = {"a": "1", "b": "1"}, {}

    def run():
        sheet = Sheet(path, ["student", "score"], 1, set())
        sheet.write({(name,): {"score": score} for name, score in ours.items()}, {})
        return sheet.clashes

    def open_it():
        return [line.split(",") for line in path.read_text("utf-8-sig").splitlines()]

    run()
    copies = [open_it(), open_it()]
    for _ in range(15):
        if rng.random() < 0.4:
            copies[rng.randrange(2)] = open_it()
        copy, number = rng.choice(copies), rng.choice([1, 2])
        name, old, _ = copy[number]
        copy[number][1] = new = rng.choice([cell for cell in ["", "1", "2", "3"] if cell != old])
        path.write_text("\n".join(map(",".join, copy)))
        before = {name: typed.get(name, score) for name, score in ours.items()}
        clashes = run()
        shown = {name: score for name, score, _ in open_it()[1:]}
        is_named = any(f"row {number + 1}," in clash for clash in clashes)
        assert shown[name] == (before[name] if is_named else new or "1")
        typed[name] = shown[name]
        other = next(other for other in ours if other != name)
        assert shown[other] in (before[other], copy[3 - number][1] or "1")
        typed[other] = shown[other]


def test_a_stale_copy_without_its_revisions_is_refused(quick, answered, standing):
    quick.hand_in("a.ipynb", answered(best_k=1))
    quick.grade()
    sheet = quick.out / "grades.csv"
    stale = sheet.read_text("utf-8").replace(",r1", "").replace(",row revision", "")
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    sheet.write_text(stale, "utf-8")
    assert "keeps '3', not '0', as best_k" in quick.grade(status=1)
    assert standing() == {"a": ("to mark", "5")}


def test_marks_typed_before_a_file_was_renamed_hold_its_new_row(quick, answered, standing):
    quick.hand_in("hw.ipynb", answered())
    quick.grade()
    quick.edit("written.csv", 0, mark="4")
    (quick.source / "hw.ipynb").rename(quick.source / "ann.ipynb")
    said = quick.grade()
    assert "To review: ann. written.csv has a mark typed for why in the row 'hw'" in said
    assert "No longer among the submissions: hw." in said
    quick.edit("written.csv", 0, mark="4")
    quick.edit("written.csv", 1, mark="")
    quick.grade()
    assert standing()["ann"] == ("graded", "9")


def test_a_mark_for_a_renamed_question_is_kept_and_held(
    quick, answered, standing, write_master, tmp_path
):
    for student in "ab":
        quick.hand_in(f"{student}.ipynb", answered(best_k=1, why=None))
    quick.grade()
    quick.edit("grades.csv", 0, best_k="2")
    quick.master = write_master(tmp_path / "new", ("name: best_k", "name: choice"))
    for _ in range(2):
        assert "typed for best_k, which is no longer a question" in quick.grade()
        assert standing() == {"a": ("to review", "2"), "b": ("to mark", "2")}
        assert quick.column("best_k") == {"a": "2", "b": ""}
    quick.edit("grades.csv", 0, best_k="", choice="2")
    quick.grade()
    assert standing() == {"a": ("to mark", "4"), "b": ("to mark", "2")}
    assert "best_k" not in quick.rows()[0]


@pytest.mark.parametrize("score", ["155", "-1", "nan", "1e400", "7/10"])
def test_an_impossible_score_is_refused(quick, answered, score):
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    quick.edit("grades.csv", 0, score=score)
    assert f"{score!r} under score. It must be a number from 0 to 10" in quick.grade(status=1)


def test_a_sheet_without_its_records_is_refused(quick, answered):
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    shutil.rmtree(quick.out / ".records")
    assert "cannot be told from the grader's" in quick.grade(status=1)


def test_a_comment_reaches_the_student_as_typed(quick, answered, visible):
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    quick.edit("written.csv", 0, mark="3", comment="-1 for no numbers; -1 for units")
    for _ in range(3):
        quick.grade()
        assert "Comment: -1 for no numbers; -1 for units" in visible(quick.feedback("a"))


@pytest.mark.parametrize("in_the_download", ["notes.pdf", "small.ipynb"])
def test_a_late_file_and_the_class_both_stand(quick, answered, standing, tmp_path, in_the_download):
    quick.hand_in("astudent_101_assignsubmission_file/small.ipynb", answered(why=None))
    quick.hand_in(
        f"bstudent_102_assignsubmission_file/{in_the_download}", answered(best_k=1, why=None)
    )
    quick.grade()
    (tmp_path / "bstudent_102.ipynb").write_text(answered(why=None))
    download = quick.source
    for source in (
        tmp_path / "bstudent_102.ipynb",
        download,
        shutil.copytree(download, tmp_path / "again"),
    ):
        quick.source = source
        quick.grade()
        assert standing() == {
            "astudent_101": ("to mark", "5"),
            "bstudent_102": ("to mark", "5"),
        }
        assert "2 to mark" in (quick.out / "summary.html").read_text("utf-8")


def test_a_download_that_earns_less_than_an_emailed_file_is_held(
    quick, answered, standing, tmp_path
):
    quick.hand_in("astudent_101_assignsubmission_file/a.ipynb", answered(best_k=1, why=None))
    (tmp_path / "astudent_101.ipynb").write_text(answered(why=None))
    for source in tmp_path / "astudent_101.ipynb", quick.source:
        quick.source = source
        said = quick.grade()
    assert "astudent_101.ipynb earns more: 5 points to 2" in said
    assert standing() == {"astudent_101": ("to review", "")}


@pytest.mark.parametrize("options", ["44,34,76", "59,34,76"])
def test_the_sheets_come_back_whole_from_libreoffice(quick, answered, tmp_path, options):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed.")
    for student in "007", "Dvořák", "=b":
        quick.hand_in(f"{student}.ipynb", answered(why='=1+1; "two"\nlines'))
    quick.grade()
    quick.edit("written.csv", 0, mark="4.50", comment="-1 für die Einheiten; +1 für Mühe")
    quick.edit("grades.csv", 2, best_k="1")
    quick.grade()
    before = quick.rows(), quick.feedback("007")

    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    sheets = [quick.out / "grades.csv", quick.out / "written.csv"]
    to_workbook = ["--infilter=CSV:44,34,76", "--convert-to", "ods", "--outdir", tmp_path, *sheets]
    to_csv = ["--convert-to", f"csv:Text - txt - csv (StarCalc):{options}", "--outdir", quick.out]
    for arguments in to_workbook, [*to_csv, tmp_path / "grades.ods", tmp_path / "written.ods"]:
        subprocess.run([*office, *arguments], check=True, capture_output=True)
    assert sheets[0].read_text("utf-8").splitlines()[1].startswith("7")  # It has been through.
    quick.grade()
    assert (quick.rows(), quick.feedback("007")) == before


def unpack(name, folder):
    with zipfile.ZipFile(Path(__file__).parents[1] / name) as archive:
        archive.extractall(folder)


def test_what_the_first_release_wrote_still_opens_whole(quick, tmp_path, standing, visible):
    """format1.zip holds a master, submissions and a graded folder, all from commit 0727710."""
    unpack("format1.zip", tmp_path)
    quick.master = tmp_path / "masters" / "hw3_investigation.ipynb"
    said = quick.grade()
    assert said.count("Changed since") == 1
    assert "Changed since the last run: c, settle from 2 to 0." in said
    quick.grade()
    assert standing() == {
        "a": ("graded", "19.5"),
        "b": ("to mark", "14.5"),
        "c": ("to mark", "13"),
        "d (1)": ("to mark", "14"),
    }
    assert quick.column("remark")["b"] == "Seen in office hours"
    assert "Comment: -0.5 for no numbers; -0 for units✓" in visible(quick.feedback("a"))
    assert "Comment: Très bien" in visible(quick.feedback("a"))


@pytest.mark.parametrize("has_moved", [False, True])
def test_what_the_second_release_wrote_still_opens_whole(quick, tmp_path, standing, has_moved):
    """format2.zip was graded four times by commit a2eda71, in a folder that it calls /course."""
    unpack("format2.zip", tmp_path)
    if not has_moved:
        roster = quick.out / ".records" / "students.json"
        roster.write_text(roster.read_text().replace("/course", tmp_path.as_posix()))
    quick.master = tmp_path / "masters" / "small.ipynb"
    typed = {r["student"]: (r["mark"], r["comment"], r["note"]) for r in quick.rows("written.csv")}
    for _ in range(2):
        quick.grade()
        assert standing() == {
            "a_101": ("graded", "9.5"),
            "b": ("graded", "3.5"),  # A 0 was typed for an empty answer.
            "c": ("graded" if has_moved else "not among these submissions", "8"),
            "c (1)": ("to mark" if has_moved else "to review", "5"),  # It was taken for c's file.
            "d": ("graded", "5"),
            "e": ("to mark", "6"),  # The answer has changed since it was marked.
            "f": ("graded", "7"),
            "g": ("to mark", "5"),  # That release gave an empty answer 0 by itself.
            "h": ("excused", "2"),
            "i": ("graded", "8"),
        }
        now = {
            r["student"]: (r["mark"], r["comment"], r["note"]) for r in quick.rows("written.csv")
        }
        assert [*map(unguard, now["a_101"])] == [*map(unguard, typed["a_101"])]
        assert all(now[name] == typed[name] for name in "bcdefghi")
        assert quick.column("remark")["b"] == "Seen in office hours"


def test_headings_retyped_in_words_still_count_and_graded_cannot_be_typed(
    quick, answered, standing
):
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    quick.edit("grades.csv", 0, best_k="\uff12", status="Graded")
    sheet = quick.out / "grades.csv"
    sheet.write_text(sheet.read_text("utf-8").replace("best_k", "Best K"), "utf-8")
    quick.grade()
    assert standing() == {"a": ("to mark", "4")}


def test_an_invisible_mark_in_a_name_does_not_stop_the_second_run(quick, answered, mark_all):
    quick.hand_in("a\u200bb.ipynb", answered())
    assert "1 graded." in mark_all()
