"""Find the written answers in a student's notebook, by the text around them."""

from itertools import pairwise

from kmeans_lab.grading.assignment import Assignment
from kmeans_lab.grading.notebooks import Cell, printable

MAX_LENGTH = 30_000  # Excel cuts a cell at 32,767 characters.
BLANK = "(left blank)"
NOT_FOUND = "(not found: open the notebook)"


def written_answers(assignment: Assignment, cells: list[Cell]) -> dict[str, str]:
    """Return the answer to each written question, or BLANK, or NOT_FOUND."""
    ids = [cell.id for cell in assignment.cells]
    return {
        question.name: _answer(assignment.cells, ids.index(question.answer_cell), cells)
        for question in assignment.written
    }


def _answer(template: list[Cell], place: int, cells: list[Cell]) -> str:
    """Return what stands between the question and the next text that came with the assignment."""
    question, placeholder = template[place - 1], template[place]
    starts = [n for n, cell in enumerate(cells) if _heading(cell) == _heading(question)]
    starts = starts or [n for n, cell in enumerate(cells) if cell.id == placeholder.id]
    given = [cell for cell in template if cell.kind == "markdown" and "answer" not in cell.id]
    ends = {_heading(cell) for cell in given}
    other_answers = {cell.id for cell in template if "answer" in cell.id} - {placeholder.id}
    given_code = {cell.source for cell in template if cell.kind == "code"}
    given_lines = {*question.source.splitlines(), *placeholder.source.splitlines()} - {""}

    parts = []
    for start in starts:
        for number, cell in enumerate(cells[start:]):
            if number and (_heading(cell) in ends or cell.id in other_answers):
                break
            if cell.source not in given_code:
                lines = [line for line in cell.source.splitlines() if line not in given_lines]
                parts.append("\n".join(lines).replace(placeholder.source, "").strip())
    answer = printable("\n\n".join(dict.fromkeys(filter(None, parts))), MAX_LENGTH)
    return answer or (BLANK if _is_untouched(question, placeholder, cells) else NOT_FOUND)


def _heading(cell: Cell) -> str:
    return cell.source.strip().partition("\n")[0].strip()


def _is_untouched(question: Cell, placeholder: Cell, cells: list[Cell]) -> bool:
    """Only an answer cell that is still in its place shows that the answer is nowhere else."""
    return any(
        _heading(before) == _heading(question) and cell.source.strip() in ("", placeholder.source)
        for before, cell in pairwise(cells)
    )
