"""Pack the finished feedback into the zip that Canvas or Moodle hands back to students."""

import io
import zipfile
from pathlib import Path, PurePosixPath

import nbformat

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.marks.gradebook import Grade
from kmeans_teacher.grading.marks.reports import feedback


def write_returns(assignment: Assignment, grades: list[Grade], out: Path) -> dict[Path, int]:
    """Write a zip for each LMS that the class came from, and return how many students each has."""
    written = {}
    for lms, entry in ("Canvas", _for_canvas), ("Moodle", _for_moodle):
        if theirs := [grade for grade in grades if grade.result.student.lms == lms]:
            finished = [grade for grade in theirs if grade.status == "graded"]
            files = dict(filter(None, (entry(assignment, grade) for grade in finished)))
            write_file(path := out / f"feedback-{lms.lower()}.zip", _zipped(files))
            written[path] = len(files)
    return written


def _for_moodle(assignment: Assignment, grade: Grade) -> tuple[str, bytes]:
    """Moodle splits the name at its underscores, and takes the second part for the participant."""
    student = grade.result.student
    name = student.name.rpartition("_")[0].replace("_", " ").lstrip(".~")
    path = f"{name}_{student.lms_id}_assignsubmission_file_feedback.html"
    return path, feedback(assignment, grade).encode()


def _for_canvas(assignment: Assignment, grade: Grade) -> tuple[str, bytes] | None:
    """Canvas gives the file the name of the student's upload, so it must be of that type."""
    if not grade.result.upload or grade.result.student.lms_id.startswith("anon"):
        return None
    name = PurePosixPath(grade.result.upload).parts[0]
    if name.lower().endswith(".zip"):
        return name, _zipped({"feedback.html": feedback(assignment, grade).encode()})
    cell = nbformat.v4.new_code_cell(
        "# Your feedback", metadata={"jupyter": {"source_hidden": True}}
    )
    shown = {"text/html": feedback(assignment, grade, "marks.html")}
    cell.outputs = [nbformat.v4.new_output("display_data", shown)]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    return name, nbformat.writes(notebook).encode()


def _zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
