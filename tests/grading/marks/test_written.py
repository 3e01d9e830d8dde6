"""Where the written answers are, and what the pages show of them and of mistakes."""

import json
import re
import zipfile

import pytest
from bs4 import BeautifulSoup

from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import MASTERS
from kmeans_teacher.grading.handins.written import NOT_IN_PLACE, written_answers
from kmeans_teacher.grading.marks.markup import markdown
from kmeans_teacher.grading.notebooks import Cell

QUESTION = "### Why?\n\nSay why the loop ends."
PLACEHOLDER = "_Type your answer here, replacing this text._"
ELSEWHERE = f"{NOT_IN_PLACE}\n\n"


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        ([QUESTION, "One.", "Two."], "One.\n\nTwo."),
        ([QUESTION, PLACEHOLDER, "Below."], "Below."),
        ([QUESTION, f"{PLACEHOLDER} After."], "After."),
        ([QUESTION, f"{PLACEHOLDER}\nNext line."], "Next line."),
        ([f"{QUESTION}\nInside.", PLACEHOLDER], "Inside."),
        ([QUESTION, PLACEHOLDER], NOT_IN_PLACE),
        ([QUESTION], NOT_IN_PLACE),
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


def test_two_answers_in_one_cell_are_shown_for_both_questions():
    assignment = read_master(MASTERS / "hw3_investigation.ipynb").assignment
    first = [cell.id for cell in assignment.cells].index(assignment.written[0].answer_cells[0])
    cells = [*assignment.cells]
    cells[first] = Cell("markdown", "7: Proline. 8: No.")
    texts = [answer.text for answer in written_answers(assignment, cells).values()]
    assert texts == ["7: Proline. 8: No.", f"{ELSEWHERE}7: Proline. 8: No."]


@pytest.mark.parametrize(
    "code",
    ["x = 1 # since inertia falls", "print(f'since inertia falls {1}')", "y = 'inertia falls'"],
)
def test_an_empty_place_is_to_mark_with_the_rest_in_reach(quick, answered, standing, visible, code):
    quick.hand_in("a.ipynb", answered(why=None, first=code))
    quick.grade()
    assert standing() == {"a": ("to mark", "5")}
    assert code in quick.rows("written.csv")[0]["answer"]
    assert code in visible((quick.out / "written.html").read_text("utf-8"))


def test_a_0_for_an_empty_place_is_looked_at_again_when_other_cells_change(
    quick, answered, mark_all, standing
):
    quick.hand_in("a.ipynb", answered(why=None))
    mark_all()
    quick.hand_in("a.ipynb", answered(why=None, first="x = 1 # since inertia falls"))
    quick.grade()
    assert standing() == {"a": ("to mark", "5")}


def test_the_marker_sees_the_question_the_model_answer_and_the_answer(quick, answered, visible):
    quick.hand_in("a.ipynb", answered(why="It **falls**, and $J \\ge 0$.\n\n- one\n- two"))
    quick.grade()
    page = (quick.out / "written.html").read_text("utf-8")
    assert (
        "Why? Say why the loop ends. Model answer Inertia falls at every step, and there are only "
        "so many clusterings. a: not marked yet It falls, and J≥0. one two"
    ) in visible(page)
    assert "It falls, and J≥0." in visible(quick.feedback("a"))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("a <img src=x onerror=alert(1)> b", "a <img src=x onerror=alert(1)> b"),
        ("if k<n and n>3", "if k<n and n>3"),
        ("[here](javascript:alert(1))", "here"),
        ("![plot](attachment:gone.png) ![<b>](https://example.org/a.png)", "[picture: plot]"),
        ("$\\text{<script>}$", "<script>"),
        ("$\\frac{<b>$ and $\\unknown{<b>}$", "\\unknown{<b>}"),
        ("$\\href{javascript:alert(1)}{x}$", "x"),
        ("$x_1 * y_1 * z$", "x1*y1*z"),
        ("```mermaid\n<b>\n```\n```nolanguage\n<b>\n```", "<b>"),
        ("| k | J |\n|---|---|\n| 2 | 7 |", "k J 2 7"),
        ("<!-- unseen", "<!-- unseen"),
    ],
)
def test_markdown_is_rendered_and_nothing_in_it_can_run(visible, capsys, text, shown):
    html = markdown(text)
    assert shown in visible(html)
    assert not BeautifulSoup(html, "html.parser").select("script, img, b, [href^=javascript]")
    assert capsys.readouterr().err == ""


def test_no_tag_shows_in_the_feedback_or_in_either_zip(quick, as_notebook, visible):
    quick.master = MASTERS / "hw1_build_kmeans.ipynb"
    wrong = as_notebook([("code", "def assign(X, centers):\n    return [0] * len(X)")])
    quick.hand_in("a_101_1_hw1.ipynb", wrong)
    quick.hand_in("B_11_assignsubmission_file/hw1.ipynb", wrong)
    quick.grade()
    with zipfile.ZipFile(quick.out / "feedback-canvas.zip") as archive:
        cell = json.loads(archive.read("a_101_1_hw1.ipynb"))["cells"][0]
    with zipfile.ZipFile(quick.out / "feedback-moodle.zip") as archive:
        moodle = archive.read(archive.namelist()[0]).decode()
    for html in quick.feedback("a_101"), "".join(cell["outputs"][0]["data"]["text/html"]), moodle:
        assert re.search(r"X = \[\[[\d., ]+\], \[", visible(html))
        assert not re.search(r"</?(span|code)|&\w+;|`", visible(html))
