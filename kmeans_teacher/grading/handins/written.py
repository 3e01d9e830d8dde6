"""Find the answers that a person marks in a student's notebook, by the text around them."""

import ast
import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from kmeans_teacher.grading.assignment import Assignment, Question
from kmeans_teacher.grading.notebooks import Cell, printable

MAX_LENGTH = 30_000  # Excel cuts a cell at 32,767 characters.
BLANK = "(left blank)"
NOT_FOUND = "(not found: open the notebook)"
SET_UP = re.compile(r"(#.*\n)*[%!]pip install .*")  # As the browser's and Colab's copies have.
ELSEWHERE = "(not under its question; the notebook has this elsewhere)\n\n"


@dataclass(frozen=True)
class Written:
    """An answer as text, and the cells that it came from, with their saved outputs."""

    text: str
    cells: list[Cell] = field(default_factory=list)
    elsewhere: list[Cell] = field(default_factory=list)  # Prose that may belong to it as well.

    @property
    def is_in_place(self) -> bool:
        return bool(self.cells) and not self.text.startswith(ELSEWHERE)


def written_answers(assignment: Assignment, cells: list[Cell]) -> dict[str, Written]:
    """Return each answer. It is BLANK only if the student wrote nothing that could be it."""
    own = _own_parts(assignment, cells)
    places = {
        q.name: [n for n in _under(q, assignment, cells) if n in own] for q in assignment.written
    }
    answers = {}
    for question in assignment.written:
        wants_code = any(
            c.kind == "code" and c.id in question.answer_cells for c in assignment.cells
        )
        others = [
            (n, cell) for n, cell in own.items() if _could_answer(cell, assignment, wants_code)
        ]
        if found := [own[number] for number in places[question.name]]:
            taken = {number for numbers in places.values() for number in numbers}
            answers[question.name] = Written(
                _join(found), found, [c for n, c in others if n not in taken]
            )
            continue
        # An answer typed above its question lies after the first cell of the answer before.
        taken = {numbers[0] for numbers in places.values() if numbers}
        if stray := [cell for number, cell in others if number not in taken]:
            answers[question.name] = Written(ELSEWHERE + _join(stray), stray)
        else:
            is_blank = _is_untouched(question, assignment, cells)
            answers[question.name] = Written(BLANK if is_blank else NOT_FOUND)
    return answers


def own_text(assignment: Assignment, cells: list[Cell]) -> str:
    """Return all that the student wrote, without spacing or comments, to compare with others'."""
    parts = _own_parts(assignment, cells).values()
    texts = [re.sub("#.*", "", c.source) if c.kind == "code" else c.source for c in parts]
    return "".join("".join(texts).split())


def _own_parts(assignment: Assignment, cells: list[Cell]) -> dict[int, Cell]:
    """Return the cells, by number, less all that came with the assignment."""
    given = {cell.source.strip() for cell in assignment.cells}
    prose = [cell for cell in assignment.cells if cell.kind != "code"]
    given_lines = {line for cell in prose for line in cell.source.splitlines()} - {""}
    placeholders = [cell.source for cell in prose if cell.id.startswith("answer")]
    own = {}
    for number, cell in enumerate(cells):
        is_given = cell.source.strip() in given or SET_UP.fullmatch(cell.source.strip())
        text = "" if is_given else cell.source
        text = "\n".join(line for line in text.splitlines() if line not in given_lines)
        for placeholder in placeholders:
            text = text.replace(placeholder, "")
        if text.strip():
            own[number] = replace(cell, source=text.strip())
    return own


def _anchor(question: Question, assignment: Assignment) -> tuple[Cell, Cell]:
    """Return the cell that asks, and the one in which to answer."""
    pairs = pairwise([Cell("markdown", "\0"), *assignment.cells])
    return next(pair for pair in pairs if pair[1].id == question.answer_cells[0])


def _under(question: Question, assignment: Assignment, cells: list[Cell]) -> list[int]:
    """Return the numbers of the cells from the question to the next text of the assignment's."""
    asking, placeholder = _anchor(question, assignment)
    starts = [n for n, cell in enumerate(cells) if cell.heading == asking.heading]
    starts = starts or [n for n, cell in enumerate(cells) if cell.id == placeholder.id]
    outside = [c for c in assignment.cells if c.kind == "markdown" and c.id not in question.cells]
    ends = {cell.heading for cell in outside if not cell.id.startswith("answer")}
    other_answers = {cell.id for cell in outside if cell.id.startswith("answer")}
    numbers = []
    for start in starts:
        for number, cell in enumerate(cells[start:], start):
            if number > start and (cell.heading in ends or cell.id in other_answers):
                break
            numbers.append(number)
    return [*dict.fromkeys(numbers)]


def _could_answer(cell: Cell, assignment: Assignment, wants_code: bool) -> bool:
    """Prose may be typed into a Code cell too, as comments, as a string, or as it is."""
    if cell.kind != "code":
        return True
    if cell.defined & assignment.names:
        return False
    try:
        nodes = [getattr(node, "value", None) for node in ast.parse(cell.source).body]
    except (SyntaxError, ValueError, RecursionError):
        return True
    texts = [
        a for n in nodes for a in ([n, *getattr(n, "args", [])]) if isinstance(a, ast.Constant)
    ]
    return wants_code or not nodes or any(str(text.value).count(" ") >= 5 for text in texts)


def _join(cells: list[Cell]) -> str:
    return printable("\n\n".join(dict.fromkeys(cell.source for cell in cells)), MAX_LENGTH)


def _is_untouched(question: Question, assignment: Assignment, cells: list[Cell]) -> bool:
    """Only an answer cell that is still in its place shows that the answer is nowhere else."""
    asking, placeholder = _anchor(question, assignment)
    return any(
        before.heading == asking.heading and cell.source.strip() in ("", placeholder.source.strip())
        for before, cell in pairwise(cells)
    )
