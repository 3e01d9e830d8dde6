"""Grade one submission, and keep the result so that a second run need not grade it again."""

import hashlib
import json
import threading
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from kmeans_lab.grading.assignment import Assignment
from kmeans_lab.grading.choosing import choose_notebook
from kmeans_lab.grading.limits import Ungradable
from kmeans_lab.grading.notebooks import code_of, printable
from kmeans_lab.grading.sandbox import PACKAGE, Sandbox
from kmeans_lab.grading.scoring import Mark, score_notebook
from kmeans_lab.grading.storage import write_file
from kmeans_lab.grading.submissions import Submission
from kmeans_lab.grading.written import written_answers


@dataclass
class Result:
    """What became of a submission. One that could not be graded has a `failure` and no marks."""

    submission: Submission
    late: bool
    file: str = ""
    failure: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    reused: bool = False


def grade_submission(
    assignment: Assignment,
    submission: Submission,
    sandbox: Sandbox,
    saved: Path | None = None,
    interrupted: threading.Event | None = None,
) -> Result:
    """Return the result, from the folder `saved` if nothing that it depends on has changed."""
    result = Result(submission, late=any(file.late for file in submission.files))
    try:
        choice = choose_notebook(submission.files, assignment)
        result.file, result.late = choice.file.path.name, choice.file.late
        result.passed_over = choice.passed_over
        result.answers = written_answers(assignment, choice.cells)
        code = code_of(choice.cells)
        key = [submission.student, code, assignment.to_json(), repr(sandbox.limits), _version()]
        record = saved and saved / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()}.json"
        result.reused = bool(record and _load(record, result))
        if not result.reused:
            result.marks, result.notes = score_notebook(assignment, code, sandbox, interrupted)
            if record:
                marks = {name: asdict(mark) for name, mark in result.marks.items()}
                write_file(record, json.dumps([marks, result.notes]).encode())
    except Ungradable as fault:
        result.failure, result.notes = fault.status, [printable(fault, 1000)]
    return result


def _load(record: Path, result: Result) -> bool:
    try:
        marks, result.notes = json.loads(record.read_bytes())
    except (OSError, ValueError):
        return False
    result.marks = {name: Mark(**mark) for name, mark in marks.items()}
    return True


@cache
def _version() -> str:
    """A change to the checker or the grader may change the marks."""
    files = sorted([*PACKAGE.glob("homework/**/*.py"), *PACKAGE.glob("grading/*.py")])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
