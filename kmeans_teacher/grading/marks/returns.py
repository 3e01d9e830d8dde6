"""Pack the finished feedback into the zip that Canvas or Moodle hands back to students."""

from pathlib import Path

import nbformat

from kmeans_teacher.course.files import write_file, zipped
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.marks.gradebook import Grade
from kmeans_teacher.grading.marks.reports import render


def write_returns(assignment: Assignment, grades: list[Grade], out: Path) -> dict[str, list[str]]:
    """Write a zip for each LMS that the class came from, and return the students in each."""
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
    name = grade.student.rpartition("_")[0].replace("_", " ").lstrip(".~ ")
    path = f"{name}_{grade.result.student.lms_id}_assignsubmission_file_feedback.html"
    return path, render("feedback.html", assignment=assignment, grade=grade).encode()


def _for_canvas(assignment: Assignment, grade: Grade) -> tuple[str, bytes] | None:
    """Canvas gives the file the name of the student's upload, so it must be of that type."""
    name = grade.result.student.canvas_file
    if not name or grade.result.student.lms_id.startswith("anon"):
        return None
    if name.lower().endswith(".zip"):
        page = render("feedback.html", assignment=assignment, grade=grade)
        return name, zipped({"feedback.html": page.encode()})
    shown = {"text/html": render("marks.html", assignment=assignment, grade=grade)}
    cell = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", shown)])
    cell.update(source="# Your feedback", metadata={"jupyter": {"source_hidden": True}})
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    return name, nbformat.writes(notebook).encode()
