"""Whose file is whose, which one counts, and where the written answers are."""

import io
import json
import zipfile

import pytest

from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import MASTERS
from kmeans_teacher.grading.handins import files as files_module
from kmeans_teacher.grading.handins.owners import find_submissions
from kmeans_teacher.grading.handins.results import grade_student
from kmeans_teacher.grading.handins.roster import Roster
from kmeans_teacher.grading.handins.written import BLANK, ELSEWHERE, NOT_FOUND, written_answers
from kmeans_teacher.grading.notebooks import Cell


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    """One folder for all the tests, so that each notebook runs once."""
    return tmp_path_factory.mktemp("records")


@pytest.fixture(params=["zip", "folder"])
def chosen(request, tmp_path, small, records, unisolated):
    """Return, for each student, the name of the file to grade or the reason that there is none."""

    def choose(files):
        source = tmp_path / "download.zip"
        source.write_bytes(zipped(files))
        if request.param == "folder":
            with zipfile.ZipFile(source) as archive:
                archive.extractall(source := tmp_path / "download")
        roster = Roster(small.assignment, records)
        students = roster.take_in(source, find_submissions(source, "small"))
        results = [grade_student(student, roster, unisolated) for student in students]
        return {
            r.student.name: r.failure or r.file + " late" * r.late + " held" * bool(r.doubt)
            for r in results
        }

    return choose


def test_a_canvas_download(chosen, answered):
    assert chosen(
        {
            "student01_101_900_small.ipynb": answered(best_k=1),
            "student01_LATE_101_1000_small-1.ipynb": answered(),
            "e\u0301le\u0300ve_b_102_902_my_2_3_work.ipynb": answered(),
            "élève_b_102_903_notes.pdf": "%PDF",
            "LATE_anon_a1B2c_904_small.ipynb": answered(),
            "student04_104_text.html": "<p>",
        }
    ) == {
        "student01_101": "student01_LATE_101_1000_small-1.ipynb late",
        "élève_b_102": "élève_b_102_902_my_2_3_work.ipynb",
        "anon_a1B2c": "LATE_anon_a1B2c_904_small.ipynb late",
        "student04_104": "no notebook",
    }


def test_a_moodle_download_with_folders_or_without(chosen, answered):
    assert chosen(
        {
            "Élève A_11_assignsubmission_file/Untitled.ipynb": answered(),
            "Élève A_11_assignsubmission_onlinetext/onlinetext.html": "<p>",
            "Élève A_12_assignsubmission_file_/small.ipynb": answered(best_k=1),
            "Élève A_12_assignsubmission_file_/small (1).ipynb": answered(),
            "Student C_13_assignsubmission_file_small.ipynb": answered(),
        }
    ) == {
        "Élève A_11": "Untitled.ipynb",
        "Élève A_12": "small (1).ipynb",
        "Student C_13": "Student C_13_assignsubmission_file_small.ipynb",
    }


def test_a_plain_folder_inside_another(chosen, answered, small, as_notebook):
    files = {
        "a.b.ipynb": answered(),
        "renamed.ipynb.txt": answered(),
        "zipped.zip": zipped({"work/small.ipynb": answered(), "__MACOSX/._small.ipynb": "?"}),
        "folder/blank.ipynb": small.student_notebook,
        "folder/mine.IPYNB": answered(),
        "folder/.ipynb_checkpoints/mine-checkpoint.ipynb": answered(best_k=1),
        "two/first.ipynb": answered(body="return 0"),
        "two/second.ipynb": answered(best_k=1),
        "cut.ipynb": answered()[:200],
        "empty.ipynb": "",
        "list.ipynb": "[1]",
        "deep.ipynb": "[" * 10**5,
        "broken.zip": "PK",
        "other.ipynb": as_notebook([("code", "def purity(): pass")]),
        "printed.pdf": "%PDF",
        "bare.ipynb": as_notebook([("code", "best_k = 1")]),
        "lesson.ipynb": as_notebook([("code", "best_k = 1"), *(("markdown", n) for n in "12345")]),
        "long.ipynb": as_notebook([("code", "best_k = 1")] * 2001),
        ".DS_Store": "",
    }
    assert chosen({f"class/{name}": text for name, text in files.items()}) == {
        "a.b": "a.b.ipynb",
        "renamed": "renamed.ipynb.txt",
        "zipped": "small.ipynb",
        "folder": "mine.IPYNB",
        "two": "several notebooks",
        **dict.fromkeys(["cut", "empty", "list", "deep", "broken"], "unreadable"),
        "other": "wrong notebook",
        "printed": "no notebook",
        "bare": "bare.ipynb",
        "lesson": "wrong notebook",
        "long": "too large",
    }


def test_a_blackboard_download(chosen, answered):
    start = "HW_1_{}_attempt_2027-01-0{}-10-00-00"
    assert chosen(
        {
            start.format("s_ann", 2) + ".txt": "Name: Student A (s_ann)\nAssignment: HW_1",
            start.format("s_ann", 2) + "_a.ipynb": answered(),
            start.format("s_ann", 3) + "_b.ipynb": answered(best_k=1),
            start.format("s_bo", 2) + ".txt": "Name: Student B (s_bo)",
        }
    ) == {"s_ann": start.format("s_ann", 3) + "_b.ipynb", "s_bo": "no notebook"}


def test_a_brightspace_download(chosen, answered):
    assert chosen(
        {
            "index.html": "<p>",
            "12345-67890 - Student A - Jan 2, 2027 1005 AM/new.ipynb": answered(best_k=1),
            "12345-67890 - Student A - Jan 2, 2027 115 AM/night.ipynb": answered(),
            "12345-67890 - Student A - Dec 30, 2026 1155 PM/old.ipynb": answered(),
            "222-67890 - Student A-B - Jan 1, 2027 900 PM/done.ipynb": answered(),
            "222-67890 - Student A-B - Jan 2, 2027 900 PM/begun.ipynb": answered(best_k="..."),
            "333-67890 - Student C - 2 janv. 2027 0900 - small.ipynb": answered(),
        }
    ) == {
        "Student A_12345": "new.ipynb",
        "Student A-B_222": "begun.ipynb held",
        "Student C_333": "333-67890 - Student C - 2 janv. 2027 0900 - small.ipynb",
    }


def test_the_choice_follows_the_work_and_not_the_names(chosen, answered, as_notebook):
    early = answered(best_k=1, why=None)
    assert chosen(
        {
            "a/small.ipynb": answered(),
            "a/small-Copy1.ipynb": early,
            "bstudent_102_1_small.ipynb": answered(),
            "bstudent_102_2_Untitled.ipynb": as_notebook([("code", "best_k = 1")]),
            "c.ipynb": early,
            "c (1).ipynb": answered(),
            "d/small.ipynb": answered(why="One reason."),
            "d/small (1).ipynb": answered(why="Another."),
            "small.ipynb": answered(),
            "small (1).ipynb": early,
        }
    ) == {
        "a": "small.ipynb",
        "bstudent_102": "bstudent_102_1_small.ipynb",
        "c": "c (1).ipynb",
        "d": "several notebooks",
        "small": "small.ipynb",
        "small (1)": "small (1).ipynb",
    }


def test_names_that_only_look_like_canvas_stay_apart(chosen, answered):
    names = ["hw_2027_01_a", "hw_2027_01_b"]
    assert list(chosen({f"{name}.ipynb": answered() for name in names})) == names


def test_a_file_over_the_limit_is_not_read(chosen, answered, monkeypatch):
    monkeypatch.setattr(files_module, "MAX_FILE_BYTES", 100)
    assert chosen({"a.ipynb": answered()}) == {"a": "too large"}


def test_a_name_in_utf8_without_the_flag_keeps_its_accents(tmp_path):
    content = zipped({"XXl_1_2_a.ipynb": "{}"}).replace(b"XX", "é".encode())
    (tmp_path / "a.zip").write_bytes(content)
    assert find_submissions(tmp_path / "a.zip", "small")[0].student == "él_1"


def test_a_link_to_the_master_is_not_followed(tmp_path, small):
    (tmp_path / "a.ipynb").symlink_to(small.path)
    (student,) = Roster(small.assignment, tmp_path / ".r").take_in(
        tmp_path, find_submissions(tmp_path, "small")
    )
    assert "it is a link" in student.hand_ins[0].faults[0][1]


def test_a_foreign_kernel_changes_nothing(chosen, answered):
    notebook = json.loads(answered())
    notebook["metadata"] = {"kernelspec": {"name": "conda-env-course-py"}, "otter": 7}
    assert chosen({"a.ipynb": "\ufeff" + json.dumps(notebook)}) == {"a": "a.ipynb"}


QUESTION, PLACEHOLDER = (
    "### Why?\n\nSay why the loop ends.",
    "_Type your answer here, replacing this text._",
)


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        ([QUESTION, "One.", "Two."], "One.\n\nTwo."),
        ([QUESTION, PLACEHOLDER, "Below."], "Below."),
        ([QUESTION, f"{PLACEHOLDER} After."], "After."),
        ([f"{QUESTION}\nInside.", PLACEHOLDER], "Inside."),
        ([QUESTION, PLACEHOLDER], BLANK),
        ([QUESTION], NOT_FOUND),
        (["Somewhere."], f"{ELSEWHERE}Somewhere."),
        (["Above.", QUESTION, PLACEHOLDER], f"{ELSEWHERE}Above."),
        ([QUESTION, "Here.", "## Hand it in", "Thanks."], "Here."),
        ([QUESTION, PLACEHOLDER, "## Hand it in", "At the end."], f"{ELSEWHERE}At the end."),
        ([QUESTION, PLACEHOLDER, "## Hand it in\nIn here."], f"{ELSEWHERE}In here."),
    ],
)
def test_a_written_answer_is_found_without_any_metadata(small, texts, answer):
    cells = [Cell("markdown", text) for text in [*texts, "## Hand it in"]]
    assert written_answers(small.assignment, cells)["why"].text == answer


@pytest.mark.parametrize(
    ("code", "is_shown"),
    [
        ("# It ends because inertia falls.", True),
        ("It ends because inertia falls.", True),
        ("print('It ends because the inertia always falls.')", True),
        ("x = np.ones(3)", False),
        ("# Run this first.\n%pip install -q kmeans-lab", False),
    ],
)
def test_prose_in_a_code_cell_at_the_end_is_shown(small, code, is_shown):
    answer = written_answers(small.assignment, [*small.assignment.cells, Cell("code", code)])["why"]
    assert answer.text == (ELSEWHERE + code if is_shown else BLANK)


def test_an_answer_above_its_question_is_not_lost_in_the_answer_before():
    assignment = read_master(MASTERS / "hw3_investigation.ipynb").assignment
    first = [cell.id for cell in assignment.cells].index(assignment.written[0].answer_cells[0])
    cells = [*assignment.cells]
    cells[first] = Cell("markdown", "The first.")
    assert written_answers(assignment, cells)["choosing_by_purity"].text == BLANK
    cells.insert(first + 1, Cell("markdown", "The second."))
    assert (
        written_answers(assignment, cells)["choosing_by_purity"].text == f"{ELSEWHERE}The second."
    )
