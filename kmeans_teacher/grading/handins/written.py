"""Find the answers that a person marks in a student's notebook, by the text around them."""

import re
from dataclasses import dataclass, replace

from kmeans_teacher.grading.assignment import Assignment, Question
from kmeans_teacher.grading.notebooks import Cell, printable

MAX_LENGTH = 30_000  # Excel cuts a cell at 32,767 characters.
NOT_IN_PLACE = "(nothing under its question; any other cells of the student's follow)"


@dataclass(frozen=True)
class Written:
    """The student's own cells under a question, and their others, where an answer may be too."""

    cells: list[Cell]
    elsewhere: list[Cell]

    @property
    def text(self) -> str:
        """The answer, as written.csv shows it."""
        texts = [cell.source for cell in self.cells or self.elsewhere]
        texts = texts if self.cells else [NOT_IN_PLACE, *texts]
        return printable("\n\n".join(dict.fromkeys(texts)), MAX_LENGTH)


def written_answers(assignment: Assignment, cells: list[Cell]) -> dict[str, Written]:
    """Return the answer to each question that a person marks."""
    own, answers = _own_parts(assignment, cells), {}
    for question in assignment.written:
        place = _under(question, assignment, cells)
        elsewhere = [cell for number, cell in own.items() if number not in place]
        elsewhere.sort(key=lambda cell: bool(cell.defined & assignment.names))  # Tested code last.
        answers[question.name] = Written([own[n] for n in sorted(place & own.keys())], elsewhere)
    return answers


def own_text(assignment: Assignment, cells: list[Cell]) -> str:
    """Return all that the student wrote, without spacing or comments, to compare with others'."""
    parts = _own_parts(assignment, cells).values()
    texts = [re.sub("#.*", "", c.source) if c.kind == "code" else c.source for c in parts]
    return "".join("".join(texts).split())


def _own_parts(assignment: Assignment, cells: list[Cell]) -> dict[int, Cell]:
    """Return the cells, by number, less all that came with the assignment."""
    given = {cell.source.strip() for cell in assignment.cells}
    prose = {cell.heading: cell for cell in assignment.cells if cell.kind != "code"}
    placeholders = {cell.source for cell in prose.values() if cell.id.startswith("answer")}
    own = {}
    for number, cell in enumerate(cells):
        text = cell.source
        if original := prose.get(cell.heading):  # They may have typed into one of our cells.
            ours = {*original.source.splitlines()} - {""}
            text = "\n".join(line for line in text.splitlines() if line not in ours)
        for placeholder in placeholders:
            text = text.replace(placeholder, "")
        if text.strip() and cell.source.strip() not in given and cell.id != "set-up":
            own[number] = replace(cell, source=text.strip())
    return own


def _under(question: Question, assignment: Assignment, cells: list[Cell]) -> set[int]:
    """Return the numbers of the cells from the question to the next text of the assignment's."""
    place = [cell.id for cell in assignment.cells].index(question.answer_cells[0])
    asking = {cell.heading for cell in assignment.cells[:place][-1:]}
    starts = {n for n, cell in enumerate(cells) if cell.heading in asking}
    starts = starts or {n for n, cell in enumerate(cells) if cell.id == question.answer_cells[0]}
    outside = [c for c in assignment.cells if c.kind == "markdown" and c.id not in question.cells]
    ends = {cell.id if cell.id.startswith("answer") else cell.heading for cell in outside}
    numbers: set[int] = set()
    for number, cell in enumerate(cells):
        if number in starts or (number - 1 in numbers and not ends & {cell.id, cell.heading}):
            numbers.add(number)
    return numbers
