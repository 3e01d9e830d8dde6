"""Write what people read: feedback, as pages and as an LMS's zip, and the lecturer's pages."""

import hashlib
import re
import statistics
from collections import Counter
from functools import partial
from pathlib import Path

import nbformat

from kmeans_teacher.course.files import write_file, zipped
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
        write_file(out / "feedback" / pages[grade.student], _feedback(assignment, grade))
    titles = {question.name: question.title for question in assignment.questions}
    marks = [(titles[name], mark) for g in grades for name, mark in g.result.marks.items()]
    mistakes = Counter((title, fault.name) for title, mark in marks for fault in mark.faults)
    facts = {"assignment": assignment, "grades": grades, "mistakes": mistakes, "out": out}
    for name in ["summary.html", "written.html"] if assignment.written else ["summary.html"]:
        page = render(name, **facts, pages=pages, model_answers=model_answers)
        write_file(out / name, page.encode())
    return facts


def write_returns(assignment: Assignment, grades: list[Grade], out: Path) -> dict[str, list[str]]:
    """Zip the final feedback for each LMS that the class came from, and return who is in each."""
    packed = {}
    for lms, pack in ("Canvas", _for_canvas), ("Moodle", _for_moodle):
        if theirs := [grade for grade in grades if grade.result.student.lms == lms]:
            finished = [grade for grade in theirs if grade.status == "graded"]
            files = {g.student: file for g in finished if (file := pack(assignment, g))}
            write_file(out / f"feedback-{lms.lower()}.zip", zipped(dict(files.values())))
            packed[lms] = [*files]
    return packed


def _for_moodle(assignment: Assignment, grade: Grade) -> tuple[str, bytes] | None:
    """Moodle splits the name at its underscores, and takes the second part for the participant."""
    name, _, number = grade.student.rpartition("_")
    name = name.replace("_", " ").lstrip(".~ ")
    return f"{name}_{number}_assignsubmission_file_feedback.html", _feedback(assignment, grade)


def _for_canvas(assignment: Assignment, grade: Grade) -> tuple[str, bytes] | None:
    """Canvas gives the file the name of the student's upload, so it must be of that type."""
    if not (name := grade.result.student.canvas_file) or grade.student.startswith("anon_"):
        return None
    if name.lower().endswith(".zip"):
        return name, zipped({"feedback.html": _feedback(assignment, grade)})
    shown = {"text/html": render("marks.html", assignment=assignment, grade=grade)}
    cell = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", shown)])
    cell.update(source="# Your feedback", metadata={"jupyter": {"source_hidden": True}})
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    return name, nbformat.writes(notebook).encode()


def _feedback(assignment: Assignment, grade: Grade) -> bytes:
    return render("feedback.html", assignment=assignment, grade=grade).encode()


def _file_name(student: str, is_shared: bool) -> str:
    """Return a name that any file system takes, and that no other student has."""
    name = re.sub(r'[<>:"/\\|?*]', "_", student).encode()[:150].decode(errors="ignore")
    if is_shared or name != student:
        name += "-" + hashlib.sha256(student.encode()).hexdigest()[:8]
    return f"{name}.html"
