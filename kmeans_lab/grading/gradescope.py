"""Build the Gradescope autograder, and be it: the same tests and rules as `homework grade`."""

import base64
import contextlib
import io
import json
import os
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Any

from otter.generate import main as otter_generate

from kmeans_lab.grading.assignment import Assignment
from kmeans_lab.grading.limits import Limits
from kmeans_lab.grading.results import Result, grade_submission
from kmeans_lab.grading.sandbox import PACKAGE, make_sandbox
from kmeans_lab.grading.submissions import Submission, list_files

NOBODY = 65534
LEFT_OUT = {"masters", "notebooks", "__pycache__", ".ipynb_checkpoints"}
# Otter's own entry point would run the tests inside the student's kernel.
ENTRY_POINT = """\
import sys
from pathlib import Path

source = Path(__file__).resolve().parent
sys.path.insert(0, str(source / "files"))

from kmeans_lab.grading.gradescope import run

run(source.parent)
"""
MORE_SETUP = """
# Students' code runs as nobody, who has to reach the Python that was installed above.
chmod o+x /root
"""


def build_zip(assignment: Assignment) -> bytes:
    """Return Otter's autograder zip, with a copy of this package inside and no solutions."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        files = _otter_files(assignment)
        files["setup.sh"] += MORE_SETUP.encode()
        files["run_otter.py"] = ENTRY_POINT.encode()
        files["assignment.json"] = assignment.to_json().encode()
        for name, data in assignment.files.items():
            files[f"files/{name}"] = base64.b64decode(data)
        for path in PACKAGE.rglob("*"):
            relative = path.relative_to(PACKAGE.parent)
            if path.is_file() and path.suffix != ".ipynb" and not LEFT_OUT & {*relative.parts}:
                files[f"files/{relative.as_posix()}"] = path.read_bytes()
        for name, file in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, file, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _otter_files(assignment: Assignment) -> dict[str, bytes]:
    needed = [line for line in metadata.requires("kmeans-lab") or [] if "extra ==" not in line]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("tests").mkdir()
        for question in assignment.questions:
            if question.tests:
                Path("tests", f"{question.name}.py").write_text(question.tests, encoding="utf-8")
        Path("requirements.txt").write_text("\n".join([*needed, "psutil"]), encoding="utf-8")
        otter_generate(output_path="otter.zip")
        with zipfile.ZipFile("otter.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}


def run(root: Path) -> None:
    """Grade root/submission, and write root/results/results.json."""
    source = root / "source"
    assignment = Assignment.from_json((source / "assignment.json").read_text(encoding="utf-8"))
    is_root = os.geteuid() == 0
    for private in source / "tests", source / "assignment.json", root / "results":
        private.chmod(0o700)
    sandbox = make_sandbox(Limits(isolated=False, user=NOBODY if is_root else None))
    submission = Submission("student", list_files(root / "submission"))
    report = _report(assignment, grade_submission(assignment, submission, sandbox))
    (root / "results" / "results.json").write_text(json.dumps(report), encoding="utf-8")


def _report(assignment: Assignment, result: Result) -> dict[str, Any]:
    """Show what `check` would at once, and the scores only when the grades are published."""
    if result.failure:  # Gradescope has no empty score.
        text = f"NOT GRADED ({result.failure}). {' '.join(result.notes)} Please submit again."
        return {"score": 0, "output": text, "output_format": "text"}
    points = {question.name: question.points for question in assignment.questions}
    seen_at_once, tests = [f"Graded {result.file}.", *result.notes], []
    for name, mark in result.marks.items():
        seen_at_once += [f"{name}: {what}.\n{how}" for what, how in mark.mistakes.items()]
        found = mark.mistakes | mark.hidden_mistakes
        tests.append(
            {
                "name": name,
                "score": mark.score,
                "max_score": points[name],
                "output": "\n\n".join(f"{what}.\n{how}" for what, how in found.items()),
                "output_format": "text",
                "visibility": "after_published",
            }
        )
    return {"output": "\n\n".join(seen_at_once), "output_format": "text", "tests": tests}
