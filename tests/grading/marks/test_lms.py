"""Filling in the sheets that Canvas and Moodle export."""

import io
import zipfile
from dataclasses import replace

import nbformat
import pytest

from kmeans_teacher.grading.handins.roster import Student
from kmeans_teacher.grading.marks.lms import GradeSheet

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (71),Small (72),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"A, Student",101,0042,login_a,S1,4.50,,90.00
"B, Student",102,0043,login_b,S1,,EX,
"C, Student",103,0044,login_c,S1,,,
"D, Student",104,0045,login_d,S1,,,
"E, Student",105,0046,login_e,S1,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Online text","Last modified (grade)","Feedback comments"
"Participant 11","Élève A",a@example.org,"Submitted - 2 hours late",,100.00,Yes,-,=1+1,-,
"Participant 12","Élève A",b@example.org,"Submitted for grading",70.00,100.00,Yes,-,,-,"- good"
"Participant 13","Student C",c@example.org,"No submission",,100.00,Yes,-,,-,
"""


@pytest.fixture
def sheet(tmp_path):
    return tmp_path / "export.csv"


@pytest.fixture
def read(sheet, small):
    return lambda column: GradeSheet(
        sheet, column, replace(small.assignment, name="hw1"), sheet.parent
    )


def test_a_canvas_export_is_filled_in_and_nothing_else_changes(quick, answered, mark_all, sheet):
    sheet.write_text(CANVAS)
    for name in "astudent_101_1", "bstudent_102_2", "zstudent_999_9":
        quick.hand_in(f"{name}_small.ipynb", answered(why=None))
    quick.hand_in("cstudent_103_3_small.ipynb", "damaged")
    mark_all()
    quick.hand_in("dstudent_104_4_small.ipynb", answered())
    said = quick.grade("--sheet", sheet)
    upload = quick.out / "upload.csv"
    assert upload.read_text(encoding="utf-8") == CANVAS.replace("4.50,,", "4.50,10,")
    for reason in "keeps the EX", "(unreadable): cstudent", "(to mark): dstudent", "999 has no row":
        assert reason in said

    upload.write_text(edited := CANVAS.replace("4.50,,", "4.50,11,"))
    assert "has been edited" in quick.grade("--sheet", sheet, status=1)
    assert upload.read_text() == edited


def test_a_moodle_worksheet_is_filled_in_by_participant(quick, answered, mark_all, sheet):
    sheet.write_text(MOODLE, encoding="utf-8-sig")
    for folder in "Élève A_11", "Élève A_12", "Group 1_13":
        quick.hand_in(f"{folder}_assignsubmission_file/small.ipynb", answered(why=None))
    assert "upload the grades before the feedback zip" in mark_all("--sheet", sheet)
    rows = quick.rows("upload.csv")
    assert [row["Grade"] for row in rows] == ["50", "70.00", ""]
    assert rows[0]["Online text"] == "'=1+1"
    assert [rows[1]["Last modified (grade)"], rows[1]["Feedback comments"]] == ["-", "- good"]
    assert quick.column("status")["Élève A_11"] == "graded (late)"


def test_plain_files_are_matched_by_login_and_never_twice(quick, answered, mark_all, sheet):
    sheet.write_text(CANVAS.replace(", ", " ").replace(",", ";").replace(".", ","))
    for name in "LOGIN_A", "0044", "login_d", "104":
        quick.hand_in(f"{name}.ipynb", answered(why=None))
    mark_all("--sheet", sheet)
    assert [row["Small (72)"] for row in quick.rows("upload.csv")[2:]] == [
        "10",
        "EX",
        "10",
        "",
        "",
    ]


def test_a_sheet_rearranged_in_a_spreadsheet_still_matches(sheet, read):
    text = "Marks\n\nID;Section;Student;Small (72)\n;;Points Possible;2,05E+01\n101.0;S1;A;\n"
    sheet.write_text(text)
    exported = read(None)
    assert exported.maximum == 20.5
    assert exported.rows_of("a_101", "Canvas") == {1}


def test_the_column_is_asked_for_when_it_is_not_clear(sheet, read):
    sheet.write_text(CANVAS)
    with pytest.raises(ValueError, match=r"--column NAME.*'Quiz \(71\)', 'Small \(72\)'"):
        read(None)
    assert read("quiz").maximum == 5
    sheet.write_text("A,B,C,D,E,Bewertung,F,G\nTeilnehmer/in1,Ann,,7,Abgegeben,,100,Ja\n")
    with pytest.raises(ValueError, match="--column NAME"):
        read(None)
    assert read("Bewertung").maximum == 100


@pytest.mark.parametrize(
    ("text", "said"),
    [("name,mark\na,1\n", "is not a Canvas"), (MOODLE.replace("100.00", "Pass"), "in points")],
)
def test_a_sheet_that_cannot_take_scores_is_refused(sheet, read, text, said):
    sheet.write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=said):
        read(None)


def test_a_sheet_in_an_old_code_page_keeps_its_letters(quick, answered, mark_all, sheet):
    text = CANVAS.replace("A, Student", "Dvořák, Šťastná").replace("\n", "\r\n")
    sheet.write_bytes(text.encode("cp1250"))
    quick.hand_in("astudent_101_1_small.ipynb", answered(why=None))
    assert "not in UTF-8" in mark_all("--sheet", sheet)
    assert (quick.out / "upload.csv").read_bytes().decode("cp1250") == text.replace(
        "4.50,,", "4.50,10,"
    )


def test_a_moodle_draft_is_held_until_its_score_is_typed(quick, answered, mark_all, sheet):
    sheet.write_text(MOODLE.replace("No submission", "Draft (not submitted)"), encoding="utf-8")
    quick.hand_in("Student C_13_assignsubmission_file/small.ipynb", answered(why=None))
    assert "Moodle says: Draft (not submitted)." in mark_all("--sheet", sheet)
    quick.grade()
    assert [quick.rows()[0]["status"], quick.rows("upload.csv")[2]["Grade"]] == ["to review", ""]
    quick.edit("grades.csv", 0, score="5")
    quick.grade("--sheet", sheet)
    assert quick.rows("upload.csv")[2]["Grade"] == "50"


def test_a_status_typed_over_graded_keeps_the_score_out(quick, answered, sheet):
    sheet.write_text(CANVAS)
    quick.hand_in("login_a.ipynb", answered(why=None))
    quick.grade()
    quick.edit("grades.csv", 0, status="Excused")
    assert "Not filled in (excused): login_a." in quick.grade("--sheet", sheet)


def test_canvas_gets_finished_feedback_back_in_the_type_of_each_upload(quick, answered, mark_all):
    quick.hand_in("astudent_101_9001_small.ipynb", answered(why=None))
    with zipfile.ZipFile(quick.source / "cstudent_LATE_103_9003_work.zip", "w") as archive:
        archive.writestr("small.ipynb", answered(why=None))
    mark_all()
    quick.hand_in("bstudent_102_9002_small.ipynb", answered())
    quick.grade()
    with zipfile.ZipFile(quick.out / "feedback-canvas.zip") as archive:
        # Canvas takes the first two numbers in a name for the user and for their upload.
        numbers = [[p for p in name.split("_") if p.isdigit()][:2] for name in archive.namelist()]
        assert numbers == [["101", "9001"], ["103", "9003"]]
        notebook, zipped = map(archive.read, archive.namelist())
    nbformat.validate(notebook := nbformat.reads(notebook.decode(), 4))
    assert "Score: 5 of 10" in notebook.cells[0].outputs[0].data["text/html"]
    assert b"Score: 5 of 10" in zipfile.ZipFile(io.BytesIO(zipped)).read("feedback.html")


def test_moodle_gets_finished_feedback_back_by_participant(quick, answered, mark_all):
    quick.hand_in("Élève_A_11_assignsubmission_file/small.ipynb", answered(why=None))
    mark_all()
    with zipfile.ZipFile(quick.out / "feedback-moodle.zip") as archive:
        (name,) = archive.namelist()
        assert name.split("_", 4) == ["Élève A", "11", "assignsubmission", "file", "feedback.html"]
        assert b"Score: 5 of 10" in archive.read(name)


# Moodle's words for the first heading, a participant, a submission, and a draft.
LANGUAGES = [
    ("ID", "Teilnehmer/in", "Zur Bewertung abgegeben", "Entwurf (nicht abgegeben)"),
    ("Identificador", "Participante", "Enviado para calificar", "Borrador (no enviado) - 2 horas"),
    ("Identifiant", "Participant ", "Remis pour évaluation", "Brouillon (non remis)"),
    ("識別碼", "參與者", "已繳交", "草稿\uff08尚未繳交\uff09"),
    ("Định danh", "Người tham gia", "Đã nộp", "Bản nháp (chưa nộp)"),
]


@pytest.mark.parametrize(("heading", "participant", "submitted", "draft"), LANGUAGES)
def test_a_moodle_worksheet_in_any_language_needs_no_option(
    quick, answered, mark_all, sheet, heading, participant, submitted, draft
):
    people = [("Ann", submitted), ("Bob", draft), ("Cy", submitted), ("Di", submitted)]
    lines = [f"{heading},Nom,Courriel,Estado,Gruppe,Note,Höchstnote,Änderbar,Datum,Zuletzt"]
    lines += [
        f'{participant}{n},{name},u{n}@example.org,{status},G1,,"15,00",Ja,-,-'
        for n, (name, status) in enumerate(people, 11)
    ]
    sheet.write_text("\n".join(lines), encoding="utf-8-sig")
    for name in "Ann_11_assignsubmission_file/a", "Bob_12_assignsubmission_file/a", "u13", "Di_14":
        quick.hand_in(f"{name}.ipynb", answered(why=None))
    assert f"To review: Bob_12. Moodle says: {draft}." in mark_all("--sheet", sheet)
    rows = quick.rows("upload.csv")
    assert [row["Note"] for row in rows] == ["7.5", "", "7.5", "7.5"]
    assert rows[0][heading] == f"{participant}11"


def test_a_number_in_a_plain_name_finds_a_row_only_with_the_name(sheet, read):
    sheet.write_text(CANVAS)
    exported = read("small")
    assert [exported.rows_of(name) for name in ("astudent_101", "essay_101")] == [{2}, set()]


def test_an_assignment_worth_nothing_cannot_fill_in_a_sheet(quick, write_master, sheet, tmp_path):
    points = [(f"points: {number}", "points: 0") for number in (2, 3, 5)]
    quick.master = write_master(tmp_path / "new", *points)
    sheet.write_text(CANVAS)
    assert "small is worth 0 points" in quick.grade("--sheet", sheet, status=1)


def test_an_emailed_notebook_is_in_the_canvas_zip_or_its_student_is_named(
    quick, answered, mark_all
):
    quick.hand_in("astudent_101_1_small.ipynb", "damaged")
    quick.hand_in("bstudent_102_2_notes.pdf", "%PDF")
    quick.grade()
    (quick.source / "astudent_101_1_small.ipynb").unlink()
    for name in "astudent_101", "bstudent_102", "cstudent_103":
        quick.hand_in(f"{name}.ipynb", answered(why=None))
    assert "attach it to: bstudent_102, cstudent_103. Send them" in mark_all()
    with zipfile.ZipFile(quick.out / "feedback-canvas.zip") as archive:
        assert archive.namelist() == ["astudent_101_1_small.ipynb"]


def test_notebooks_under_a_canvas_name_are_held_unless_the_sheet_has_that_name_and_number(
    quick, answered, standing, sheet, tmp_path
):
    sheet.write_text(CANVAS)
    for number, best_k in (1, 1), (2, 97531):
        quick.source = tmp_path / f"download {number}"
        for name in "astudent_101", "hw_102":
            quick.hand_in(f"{name}_{number}_small.ipynb", answered(best_k=best_k))
        said = quick.grade()
    assert f"hw_102_1_small.ipynb in {tmp_path / 'download 1'}, hw_102_2_small.ipynb in" in said
    assert standing() == dict.fromkeys(["astudent_101", "hw_102"], ("to review", ""))
    for options in ["--sheet", sheet], []:
        assert "astudent_101: Passed over astudent_101_1_small.ipynb" in quick.grade(*options)
        assert standing() == {"astudent_101": ("to mark", "5"), "hw_102": ("to review", "")}


@pytest.mark.parametrize("path", ["astudent_101/final.ipynb", "late/astudent_101.ipynb"])
def test_the_sheet_says_whose_a_late_zip_is(quick, answered, sheet, tmp_path, path):
    sheet.write_text(CANVAS)
    quick.source = tmp_path / f"{path.partition('/')[0]}.zip"
    with zipfile.ZipFile(quick.source, "w") as archive:
        archive.writestr(path if "late" in path else "final.ipynb", answered())
    for options in ["--sheet", sheet], []:
        quick.grade(*options)
        assert quick.column("status") == {"astudent_101": "to mark"}


def test_a_draft_is_found_in_a_translated_worksheet_that_has_no_names(sheet, read):
    row = "Teilnehmer/in7,Entwurf (nicht abgegeben),,100,Ja,-"
    sheet.write_text(f"ID,Stand,Bewertung,Bestwertung,Offen,Datum\n{row}\n")
    read(None).look_up(student := Student("Teilnehmerin_7", "Moodle"))
    assert student.doubt == "Moodle says: Entwurf (nicht abgegeben)."
