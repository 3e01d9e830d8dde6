"""The grade command from end to end, and marks that people enter."""

import json
import signal
import subprocess
import sys

import pytest

from kmeans_teacher.grading.authoring.master import read_master


def test_a_class_gets_grades_feedback_and_a_summary(course, answered, small, visible):
    course.hand_in("a.ipynb", answered())
    for student in "bc":
        course.hand_in(f"{student}.ipynb", answered(body="return (a != b).mean()", why=None))
    course.hand_in("d.ipynb", "{")
    course.hand_in("e.ipynb", small.student_notebook)
    course.hand_in("f_LATE_6_60_small.ipynb", answered(why=None))
    course.hand_in("g.pdf", "%PDF")
    said = course.grade()
    assert f"Students found in {course.source}: 7. Notebooks found: 6." in said
    assert "1 no notebook, 5 to mark, 1 unreadable." in said
    assert "Not graded: d, unreadable. d.ipynb: It is empty, damaged" in said
    lines = (course.out / "grades.csv").read_text(encoding="utf-8-sig").splitlines()
    assert [line.removesuffix(",r1") for line in lines] == [
        "student,status,score,max_score,hamming,best_k,why,row revision",
        "a,to mark,5,10,2,3,",
        "b,to mark,3,10,0,3,",
        "c,to mark,3,10,0,3,",
        "d,unreadable,,10,,,",
        "e,to mark,0,10,0,0,",
        "f_6,to mark (late),5,10,2,3,",
        "g,no notebook,,10,,,",
    ]
    assert "This is a fraction, not a count" in visible(course.feedback("b"))
    assert "✗ Count the features that differ (0 of 2)" in visible(course.feedback("b"))
    assert "86420" not in course.feedback("b")
    assert "Not started" in visible(course.feedback("e"))
    assert "97531" not in course.feedback("e")
    assert "only so many clusterings" not in course.feedback("e")
    assert "Not graded: unreadable" in visible(course.feedback("d"))
    summary = visible((course.out / "summary.html").read_text(encoding="utf-8"))
    assert "Median score: 3 of 10, from 0 to 5." in summary
    assert "apart from spacing and commentsb, cQuestions" in summary.replace(
        " Questions", "Questions"
    )
    assert "Count the features that differ0.8 of 2 2 of 5" in summary
    assert "2Count the features that differthis is a fraction," in summary


def test_students_text_stays_text(quick, answered):
    text = "=1+1 <script>alert(1)</script> \ud800\0"
    quick.hand_in("=a.ipynb", answered(body=f"raise ValueError({text!r})", why=text))
    quick.grade()
    assert quick.rows()[0]["student"] == "'=a"
    assert quick.rows("written.csv")[0]["answer"].startswith("'=1+1")
    assert "<script>" not in quick.feedback("=a")
    assert quick.feedback("=a").count("&lt;script&gt;") == 3  # Raised, the line, the answer.
    quick.edit("written.csv", 0, mark="4")
    quick.grade()
    assert quick.column("score") == {"'=a": "7"}


@pytest.mark.parametrize(
    ("encoding", "delimiter", "mark"),
    [("utf-8", ",", "4.5"), ("cp1252", ";", "4,5"), ("utf-16", "\t", " 4,50 ")],
)
def test_written_marks_merge_in_however_they_are_saved(
    quick, answered, visible, encoding, delimiter, mark
):
    quick.hand_in("élève.ipynb", answered(why='Two\nlines; "quoted", too.'))
    quick.grade()
    quick.edit("written.csv", 0, encoding, delimiter, mark=mark, comment="Très bien", by="AB")
    for _ in range(2):
        assert "(unchanged)" in quick.grade()
        assert [quick.rows()[0][name] for name in ("status", "score")] == ["graded", "9.5"]
        assert quick.rows("written.csv")[0]["by"] == "AB"
        assert "Comment: Très bien" in visible(quick.feedback("élève"))


def test_marks_in_grades_csv_outlast_resubmissions(quick, answered):
    for student in "007", "b", "c":
        quick.hand_in(f"{student}.ipynb", answered(best_k=1, why=None))
    quick.grade()
    quick.edit("grades.csv", 0, student="7", best_k="1,5")  # As Excel would save it.
    quick.edit("grades.csv", 1, score="9")
    for student in "007", "b", "c":
        quick.hand_in(f"{student}.ipynb", answered(why=None))
    for _ in range(2):
        quick.grade()
        assert quick.column("score") == {"007": "3.5", "b": "9", "c": "5"}
    quick.edit("grades.csv", 0, best_k="")
    (quick.source / "b.ipynb").unlink()
    quick.grade()
    assert quick.column("score") == {"007": "5", "b": "9", "c": "5"}
    assert quick.column("status")["b"] == "not among these submissions"


def test_a_typed_score_waits_for_the_written_marks_and_is_compared_with_them(
    quick, answered, standing, visible
):
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    quick.edit("grades.csv", 0, score="4")
    assert "To check" not in quick.grade()
    assert standing() == {"a": ("to mark", "4")}
    quick.edit("written.csv", 0, mark="3")
    difference = "The score that you typed, 4, stands, but the marks add up to 8."
    assert f"To check: a. {difference}" in quick.grade()
    assert f"a: {difference}" in visible((quick.out / "summary.html").read_text("utf-8"))
    assert standing() == {"a": ("graded", "4")}
    quick.edit("grades.csv", 0, score="")
    assert "To check" not in quick.grade()
    assert standing() == {"a": ("graded", "8")}


def test_a_mark_for_an_answer_that_then_changes_is_kept_and_flagged(quick, answered):
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    quick.edit("written.csv", 0, mark="2")
    quick.hand_in("a.ipynb", answered(why="A better reason."))
    for _ in range(2):
        quick.grade()
        assert quick.column("status") == {"a": "to mark"}
        assert quick.rows("written.csv")[0]["mark"] == "2"
    quick.edit("written.csv", 0, note="")
    quick.grade()
    assert [quick.rows()[0][name] for name in ("status", "score")] == ["graded", "7"]


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ({"mark": "6"}, "row 2, has '6' under mark. It must be a number from 0 to 5"),
        ({"mark": "01. Mai"}, "row 2, has '01. Mai'"),
        ({"mark": "3", "encoding": "cp1252"}, "save as CSV UTF-8"),
    ],
)
def test_a_faulty_sheet_is_explained_and_left_alone(quick, answered, edit, said):
    quick.hand_in("学生.ipynb", answered())
    quick.grade()
    quick.edit("written.csv", 0, **edit)
    before = (quick.out / "written.csv").read_bytes()
    assert said in quick.grade(status=1)
    assert (quick.out / "written.csv").read_bytes() == before


def test_a_mark_split_by_its_comma_is_not_misread(quick, answered):
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    sheet = quick.out / "written.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"Because.,5,", b"Because.,5,1,5"))
    assert "decimal comma" in quick.grade(status=1)


def test_another_assignment_may_not_use_the_same_folder(quick, answered, tmp_path):
    quick.hand_in("a.ipynb", answered())
    quick.grade()
    (tmp_path / "other.ipynb").write_bytes(quick.master.read_bytes())
    quick.master = tmp_path / "other.ipynb"
    assert "holds the grades for small" in quick.grade(status=1)


def test_a_changed_master_grades_again_and_a_faulty_one_not_at_all(
    course, answered, write_master, tmp_path
):
    course.hand_in("a.ipynb", answered())
    course.grade()
    course.master = write_master(tmp_path / "new", ("97531", "4"))
    course.grade()
    assert course.column("best_k") == {"a": "0"}
    course.master = write_master(tmp_path / "new", ("== 731", "== 730"))
    assert "fails its own question hamming" in course.grade(status=1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_an_interrupted_run_carries_on_where_it_stopped(course, answered, tmp_path):
    hold = tmp_path / "hold"
    hold.touch()
    waits = f"import os, time\nwhile os.path.exists({str(hold)!r}): time.sleep(0.05)"
    course.hand_in("a.ipynb", answered(first=waits))
    course.hand_in("b.ipynb", answered())  # It finishes first only if they run side by side.
    command = [sys.executable, "-m", "kmeans_teacher", "homework", "grade", course.master]
    command += [course.source, "--out", course.out, "--no-isolation", "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout.readline().startswith("Students found")
        assert run.stdout.readline().startswith("[1/2] b:")
        run.send_signal(signal.SIGINT)
        assert "carry on" in run.stdout.read()
    hold.unlink()
    said = course.grade()
    assert "b: 5 points from the tests (unchanged)" in said
    assert "a: 5 points from the tests\n" in said


def test_a_missing_package_holds_the_mark_and_is_tried_again(
    course, answered, tmp_path, monkeypatch
):
    course.hand_in(
        "a.ipynb", answered("return counting.count(a != b)", why=None, first="import counting")
    )
    course.hand_in(
        "b.ipynb", answered("return counting.count(a != b)", why=None, first="import counting")
    )
    assert "To review: a. Count the features that differ: Code cell 1 raised" in course.grade()
    assert [course.rows()[0][name] for name in ("status", "score", "hamming")] == [
        "to review",
        "3",
        "",
    ]
    assert "No module named &#39;counting&#39;" in (course.out / "summary.html").read_text("utf-8")
    course.edit("grades.csv", 1, hamming="1")
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages" / "counting.py").write_text("count = sum")
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    course.grade()
    assert [(row["status"], row["score"]) for row in course.rows()] == [
        ("to mark", "5"),
        ("to mark", "4"),
    ]


PLOT = [
    ("raw", "# BEGIN QUESTION\nname: elbow\npoints: 4\nmanual: true"),
    ("markdown", "### 4. Draw the elbow (4 points)"),
    ("raw", "# BEGIN SOLUTION"),
    ("code", "print('the inertias')  # SOLUTION"),
    ("raw", "# END SOLUTION"),
    ("raw", "# END QUESTION"),
]


def test_a_question_marked_by_hand_may_ask_for_a_plot(quick, visible, write_master, tmp_path):
    quick.master = write_master(tmp_path / "new", more=PLOT)
    notebook = json.loads(read_master(quick.master).student_notebook)
    quick.hand_in("blank.ipynb", json.dumps(notebook))
    picture = {"output_type": "display_data", "data": {"image/png": "iVBORw0KGgo="}}
    notebook["cells"][-1] |= {"source": "plt.plot(inertias)", "outputs": [picture]}
    quick.hand_in("drawn.ipynb", json.dumps(notebook))
    quick.grade()
    assert quick.column("elbow") == {"blank": "", "drawn": ""}
    assert quick.rows("written.csv")[-1]["answer"] == "plt.plot(inertias)"
    page = (quick.out / "written.html").read_text("utf-8")
    assert "(4 points) Model answer print('the inertias')" in visible(page)
    assert 'src="data:image/png;base64,iVBORw0KGgo="' in page
