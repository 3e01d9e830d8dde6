"""Grade one student, and keep what is final so that a second run need not work it out again."""

import hashlib
import json
import threading
from dataclasses import asdict, dataclass, field
from functools import cache

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.handins.choosing import Candidate, choose
from kmeans_teacher.grading.handins.roster import Roster, Student
from kmeans_teacher.grading.handins.written import Written, own_text, written_answers
from kmeans_teacher.grading.limits import Ungradable
from kmeans_teacher.grading.notebooks import Cell, printable
from kmeans_teacher.grading.running.attempt import Fault
from kmeans_teacher.grading.running.sandbox import PACKAGES, Sandbox
from kmeans_teacher.grading.running.scoring import Mark, Run, score_notebook, ticked

_writing = threading.Lock()


@dataclass
class Result:
    """What became of a student's work. What could not be graded has a `failure` and no marks."""

    student: Student
    file: str = ""
    late: bool = False
    failure: str = ""
    doubt: str = ""  # About which notebook counts.
    marks: dict[str, Mark] = field(default_factory=dict)
    answers: dict[str, Written] = field(default_factory=dict)
    own_text: str = ""
    notes: list[str] = field(default_factory=list)
    machine_notes: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    reused: bool = False


def grade_student(
    student: Student, roster: Roster, sandbox: Sandbox, interrupted: threading.Event | None = None
) -> Result:
    """Run each of the student's notebooks, and return the result of the one that counts."""
    found = [(age, h, n) for age, h in enumerate(student.hand_ins) for n in h.notebooks]
    faults = [fault for hand_in in student.hand_ins[::-1] for fault in hand_in.faults]
    says_late = "late" in student.sheet_status.split()
    result = Result(student, late=says_late or any(notebook.late for _, _, notebook in found))
    try:
        if not found:
            raise Ungradable(*faults[0])
        candidates: dict[str, Candidate] = {}
        for age, hand_in, notebook in found:
            cells = roster.cells(notebook)
            run, reused = _run(cells, roster, sandbox, interrupted)
            answers = written_answers(roster.assignment, cells)
            candidate = Candidate(notebook, age, bool(hand_in.lms), run, answers, reused)
            candidates[f"{notebook.digest} {age}"] = candidate
        chosen, doubt = choose([*candidates.values()])
        result.doubt = student.doubt or doubt
    except Ungradable as fault:
        result.failure, result.notes = fault.status, [printable(fault, 3000)]
        return result
    result.file, result.late = chosen.notebook.name, says_late or chosen.notebook.late
    result.marks, result.answers = chosen.run.marks, chosen.answers
    result.own_text = own_text(roster.assignment, roster.cells(chosen.notebook))
    result.notes, result.machine_notes = chosen.run.notes, chosen.run.machine_notes
    result.reused = chosen.reused
    others = [c for c in candidates.values() if c.notebook.digest != chosen.notebook.digest]
    reasons = [
        f"{c.notebook.name}: It is older, or adds nothing ({c.points:g} points)." for c in others
    ]
    reasons += [reason for _, reason in faults]
    result.passed_over = [f"Passed over {reason}" for reason in dict.fromkeys(reasons)]
    return result


def _run(
    cells: list[Cell], roster: Roster, sandbox: Sandbox, interrupted: threading.Event | None
) -> tuple[Run, bool]:
    """Return the run, and whether it was on record because nothing behind it has changed."""
    notebook = [[(cell.kind, cell.source) for cell in cells], sorted(ticked(cells))]
    key = json.dumps([notebook, roster.assignment.to_json(), repr(sandbox.limits), _version()])
    record = roster.records / "runs" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
    if record.exists():
        fields = json.loads(record.read_bytes())
        for mark in fields["marks"].values():
            mark["faults"] = [Fault(**fault) for fault in mark["faults"]]
        return Run(**fields | {"marks": {q: Mark(**m) for q, m in fields["marks"].items()}}), True
    run = score_notebook(roster.assignment, cells, sandbox, interrupted)
    if run.is_final:
        with _writing:  # Two students may hand in the same notebook.
            write_file(record, json.dumps(asdict(run)).encode())
    return run, False


@cache
def _version() -> str:
    """A change to the package may change the marks."""
    files = sorted(f for p in PACKAGES for f in p.rglob("*") if f.suffix in (".py", ".json"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
