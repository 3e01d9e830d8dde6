"""Grade one student. Which notebook counts goes by the work in it, and never by its name."""

import hashlib
import json
import threading
from dataclasses import asdict, dataclass, field
from functools import cache
from operator import attrgetter

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.handins.roster import SEVERAL, Notebook, Roster, Student
from kmeans_teacher.grading.handins.written import Written, own_text, written_answers
from kmeans_teacher.grading.limits import Ungradable
from kmeans_teacher.grading.notebooks import Cell, printable
from kmeans_teacher.grading.running.attempt import Fault, Mark
from kmeans_teacher.grading.running.sandbox import PACKAGES, Sandbox
from kmeans_teacher.grading.running.scoring import Run, score_notebook, ticked

_writing = threading.Lock()


@dataclass(kw_only=True)
class Result(Run):
    """What became of a student's notebook. What could not be graded has only a `failure`."""

    student: Student
    notebook: Notebook = field(default_factory=Notebook)
    age: int = 0  # The number of its hand-in, from the oldest.
    late: bool = False
    failure: str = ""
    doubt: str = ""  # About which notebook counts.
    answers: dict[str, Written] = field(default_factory=dict)
    own_text: str = ""
    passed_over: list[str] = field(default_factory=list)
    reused: bool = False

    @property
    def points(self) -> float:
        return sum(mark.score for mark in self.marks.values())

    @property
    def work(self) -> set[str]:
        """The questions that it has a go at."""
        started = {name for name, mark in self.marks.items() if mark.is_started}
        return started | {name for name, answer in self.answers.items() if answer.cells}


def grade_student(student: Student, roster: Roster, sandbox: Sandbox) -> Result:
    """Run each of the student's notebooks, and return the result of the one that counts."""
    found = [(age, n) for age, hand_in in enumerate(student.hand_ins) for n in hand_in.notebooks]
    faults = [fault for hand_in in student.hand_ins[::-1] for fault in hand_in.faults]
    says_late, results = "late" in student.sheet_status.split(), []
    try:
        if not found:
            raise Ungradable(*faults[0])
        for age, notebook in found:
            run, reused = _run(cells := roster.cells(notebook), roster, sandbox)
            result = Result(**vars(run), student=student, notebook=notebook, age=age, reused=reused)
            result.answers = written_answers(roster.assignment, cells)
            result.own_text = own_text(roster.assignment, cells)
            results.append(result)
        chosen, doubt = _choose(results)
    except Ungradable as fault:
        late, notes = says_late or any(n.late for _, n in found), [printable(fault, 3000)]
        return Result(student=student, late=late, failure=fault.status, notes=notes)
    chosen.late, chosen.doubt = says_late or chosen.notebook.late, student.doubt or doubt
    others = [result for result in results if result.notebook.digest != chosen.notebook.digest]
    why = "{0.notebook.name}: It is older, or adds nothing ({0.points:g} points)."
    reasons = [*map(why.format, others), *(reason for _, reason in faults)]
    chosen.passed_over = [f"Passed over {reason}" for reason in dict.fromkeys(reasons)]
    return chosen


def _run(cells: list[Cell], roster: Roster, sandbox: Sandbox) -> tuple[Run, bool]:
    """Return the run, and whether it was on record because nothing behind it has changed."""
    notebook = [[(cell.kind, cell.source) for cell in cells], sorted(ticked(cells))]
    key = ascii([notebook, roster.assignment, sandbox.limits, _version()])
    record = roster.records / "runs" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
    if record.exists():
        fields = json.loads(record.read_bytes())
        for mark in fields["marks"].values():
            mark["faults"] = [Fault(**fault) for fault in mark["faults"]]
        return Run(**fields | {"marks": {q: Mark(**m) for q, m in fields["marks"].items()}}), True
    run = score_notebook(roster.assignment, cells, sandbox)
    if run.is_final:
        with _writing:  # Two students may hand in the same notebook.
            write_file(record, json.dumps(asdict(run)).encode())
    return run, False


@cache
def _version() -> str:
    """A change to the package may change the marks."""
    files = sorted(f for p in PACKAGES for f in p.rglob("*") if f.suffix in (".py", ".json"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _choose(results: list[Result]) -> tuple[Result, str]:
    """Return the one that counts, with a reason if a person should confirm it."""
    names = ", ".join(result.notebook.upload for result in results)
    results = [result for result in results if result.work] or results
    when = attrgetter("notebook.time" if all(r.notebook.time for r in results) else "age")
    newest = [result for result in results if when(result) == max(map(when, results))]
    if not (best := [one for one in newest if all(_covers(one, other) for other in newest)]):
        raise Ungradable(SEVERAL, f"None of these has all the others' work: {names}.")
    chosen = max(best[::-1], key=lambda result: len(result.work))
    for older in (result for result in results if when(result) < when(chosen)):
        both = f"{chosen.notebook.name} came last, but {older.notebook.name}"
        if older.work - chosen.work:
            return chosen, f"{both} has answers that it lacks, and {older.points:g} points."
        are_from_lms = all(r.student.hand_ins[r.age].lms for r in (older, chosen))
        if older.points > chosen.points and not are_from_lms:
            return chosen, f"{both} earns more: {older.points:g} points to {chosen.points:g}."
    return chosen, ""


def _covers(one: Result, other: Result) -> bool:
    """Return whether grading `one` can cost the student nothing that `other` would have earned."""
    for name, theirs in other.marks.items():
        ours = one.marks[name]
        if ours.score < theirs.score or (theirs.doubt and ours.faults and not ours.doubt):
            return False
    return all(a.text in one.answers[q].text for q, a in other.answers.items() if a.cells)
