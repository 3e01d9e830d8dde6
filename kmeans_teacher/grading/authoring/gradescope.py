"""Build the Gradescope autograder, and be it: the same tests and rules as `homework grade`."""

import base64
import json
import os
import pickle
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

from kmeans_teacher.course.files import zipped
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.handins.files import list_files
from kmeans_teacher.grading.handins.results import Result, grade_student
from kmeans_teacher.grading.handins.roster import Roster
from kmeans_teacher.grading.limits import Limits
from kmeans_teacher.grading.running.sandbox import INSTALL, PACKAGES, make_sandbox

NOBODY = 65534
MEGABYTES = 600  # Gradescope's default container has 768, and the grader needs some itself.
LEFT_OUT = {"masters", "notebooks", "__pycache__", ".ipynb_checkpoints"}
# Otter's own entry point would run the tests inside the student's kernel.
ENTRY_POINT = """\
import sys
from pathlib import Path

source = Path(__file__).resolve().parent
sys.path.insert(0, str(source / "files"))

from kmeans_teacher.grading.authoring.gradescope import run

run(source.parent)
"""
MORE_SETUP = """
# Students' code runs as nobody, who has to reach the Python that was installed above.
chmod o+x /root
"""


def own_requirements() -> list[str]:
    """Return what the package needs, to be a student's library and to grade. No one opens Lab."""
    needed = [r for r in metadata.requires("kmeans-lab") or [] if "extra ==" not in r]
    return ["psutil", *(r for r in needed if not r.startswith("jupyterlab"))]


def build_zip(assignment: Assignment, otter_files: dict[str, bytes]) -> bytes:
    """Return Otter's autograder zip, with a copy of both packages inside and no solutions."""
    files = otter_files | {
        "setup.sh": otter_files["setup.sh"] + MORE_SETUP.encode(),
        "run_otter.py": ENTRY_POINT.encode(),
        "assignment.pickle": pickle.dumps(assignment),  # Only the copy below ever reads it.
    }
    for name, data in assignment.files.items():
        files[f"files/{name}"] = base64.b64decode(data)
    for path in (path for package in PACKAGES for path in package.rglob("*")):
        relative = path.relative_to(INSTALL)
        if path.is_file() and path.suffix != ".ipynb" and not LEFT_OUT & {*relative.parts}:
            files[f"files/{relative.as_posix()}"] = path.read_bytes()
    return zipped(dict(sorted(files.items())), mode=0o100755)


def run(root: Path) -> None:
    """Grade root/submission, and write root/results/results.json."""
    assignment = pickle.loads((root / "source" / "assignment.pickle").read_bytes())
    # The metadata holds the results of the student's earlier tries, hidden tests included.
    for name in "source/tests", "source/assignment.pickle", "results", "submission_metadata.json":
        if (root / name).exists():
            (root / name).chmod(0o700)
    user = NOBODY if os.geteuid() == 0 else None
    sandbox = make_sandbox(Limits(megabytes=MEGABYTES, isolated=False, user=user))
    with tempfile.TemporaryDirectory() as records:
        roster = Roster(assignment, Path(records))
        (student,) = roster.take_in(root, {"student": list_files(root / "submission")})
        report = _report(assignment, grade_student(student, roster, sandbox))
    (root / "results" / "results.json").write_text(json.dumps(report), encoding="utf-8")


def _report(assignment: Assignment, result: Result) -> dict[str, Any]:
    """Show what `check` would at once, and the scores only when the grades are published."""
    if result.failure:  # Gradescope has no empty score.
        text = f"NOT GRADED ({result.failure}). {' '.join(result.notes)} Please submit again."
        return {"score": 0, "output": text, "output_format": "text"}
    seen_at_once, tests = [f"Graded {result.notebook.name}.", *result.notes], []
    for question in assignment.tested:
        mark = result.marks[question.name]
        seen_at_once += [f"{question.title}: {fault}" for fault in mark.faults if not fault.hidden]
        doubt = [f"TO REVIEW: {mark.doubt}"] if mark.doubt else []
        tests.append(
            {
                "name": question.title,
                "score": mark.score,
                "max_score": question.points,
                "output": "\n\n".join([*doubt, *map(str, mark.faults)]),
                "output_format": "text",
                "visibility": "after_published",
            }
        )
    return {"output": "\n\n".join(seen_at_once), "output_format": "text", "tests": tests}
