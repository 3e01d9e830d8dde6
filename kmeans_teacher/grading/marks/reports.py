"""What people read: feedback for each student, the answers to mark, and a summary."""

import hashlib
import re
import statistics
from collections import Counter
from functools import partial
from pathlib import Path

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.marks.gradebook import Grade
from kmeans_teacher.grading.marks.markup import markdown, with_tags
from kmeans_teacher.grading.marks.tables import to_text
from kmeans_teacher.grading.notebooks import Cell, printable
from kmeans_teacher.templating import templates_beside

TEMPLATES = templates_beside(__file__)
TEMPLATES.filters.update(
    number=to_text,
    median=statistics.median,
    printable=printable,
    markdown=markdown,
    with_code=partial(with_tags, "code", r"`([^`]+)`"),
    # The page wraps an array to its own width, between rows.
    in_rows=lambda text: with_tags("span", r"(\[[^][]{1,30}\])", re.sub(r",\n +", ", ", text)),
)


def render(template: str, **facts: object) -> str:
    """Return a page, or a text for the terminal."""
    return TEMPLATES.get_template(template).render(facts).strip()


def write_reports(
    assignment: Assignment, model_answers: dict[str, list[Cell]], grades: list[Grade], out: Path
) -> dict[str, object]:
    """Write feedback/, summary.html and written.html, and return the facts that they rest on."""
    names, pages = Counter(grade.student.casefold() for grade in grades), {}
    for grade in grades:
        pages[grade.student] = _file_name(grade.student, names[grade.student.casefold()] > 1)
        page = render("feedback.html", assignment=assignment, grade=grade)
        write_file(out / "feedback" / pages[grade.student], page.encode())
    titles = {question.name: question.title for question in assignment.questions}
    marks = [(titles[name], mark) for g in grades for name, mark in g.result.marks.items()]
    mistakes = Counter((title, fault.name) for title, mark in marks for fault in mark.faults)
    facts = {"assignment": assignment, "grades": grades, "mistakes": mistakes, "out": out}
    for name in ["summary.html", "written.html"] if assignment.written else ["summary.html"]:
        page = render(name, **facts, pages=pages, model_answers=model_answers)
        write_file(out / name, page.encode())
    return facts


def _file_name(student: str, is_shared: bool) -> str:
    """Return a name that any file system takes, and that no other student has."""
    name = re.sub(r'[<>:"/\\|?*]', "_", student).encode()[:150].decode(errors="ignore")
    if is_shared or name != student:
        name += "-" + hashlib.sha256(student.encode()).hexdigest()[:8]
    return f"{name}.html"
