"""Score one notebook. The tests run here, and reach the student's code only through a Session."""

import re
import threading
from contextlib import closing
from dataclasses import dataclass, field

from kmeans_teacher.grading.assignment import Assignment, Question
from kmeans_teacher.grading.notebooks import Cell, code_of, printable
from kmeans_teacher.grading.running.attempt import Attempt, Fault
from kmeans_teacher.grading.running.history import MAX_MOMENTS
from kmeans_teacher.grading.running.sandbox import Sandbox
from kmeans_teacher.grading.running.session import MAX_PROBLEMS, Session

NOT_CODE = Fault(
    "it is in a Markdown or Raw cell, so it never runs",
    "Select that cell, choose Code in the notebook's toolbar, and run it.",
)


@dataclass
class Mark:
    """The score for one question. With a `doubt`, the answer may deserve more."""

    score: float
    faults: list[Fault] = field(default_factory=list)
    is_started: bool = True
    doubt: str = ""


@dataclass
class Run:
    """The marks, what went wrong in the cells, and which of that the machine may have caused."""

    marks: dict[str, Mark]
    notes: list[str]
    machine_notes: list[str]

    @property
    def is_final(self) -> bool:
        """Whether another run, on any machine, would say the same."""
        return not self.machine_notes and not any(mark.doubt for mark in self.marks.values())


def score_notebook(
    assignment: Assignment,
    cells: list[Cell],
    sandbox: Sandbox,
    interrupted: threading.Event | None = None,
    explain_hidden: bool = False,
) -> Run:
    """Return the mark for each question that has tests: that of its best moment in the notebook."""
    interrupted = interrupted or threading.Event()
    with closing(Session(assignment, code_of(cells), sandbox, interrupted)) as session:
        session.start()
        notes = dict(session.problems)
        attempts = {
            q.name: [Attempt(q, session, n) for n in range(_moments(session, q))]
            for q in assignment.tested
        }
        # All that students get to read is made before any hidden input passes through their code.
        for hidden in False, True:
            for versions in attempts.values():
                for attempt in versions:
                    if not any(len(a.passed) == len(a.question.tests) for a in versions):
                        attempt.run(hidden, explain=explain_hidden or not hidden)
    machine = [note for note, may_be_ours in notes.items() if may_be_ours][:MAX_PROBLEMS]
    marks = {
        name: _mark(versions, assignment, cells, machine) for name, versions in attempts.items()
    }
    return Run(marks, [*notes][:MAX_PROBLEMS], machine)


def _moments(session: Session, question: Question) -> int:
    return min(max(session.moments.get(question.name, 1), 1), MAX_MOMENTS)


def _mark(
    versions: list[Attempt], assignment: Assignment, cells: list[Cell], machine: list[str]
) -> Mark:
    best = max(
        versions, key=lambda a: (a.score, len(a.passed) == len(a.question.tests), a.is_started)
    )
    mark, names = Mark(best.score, best.faults, best.is_started), assignment.names_in(best.question)
    if best.score == best.question.points:
        return mark
    doubts = [attempt.doubt for attempt in versions]
    given = {cell.source for cell in assignment.cells}
    prose = [cell for cell in cells if cell.kind != "code" and cell.source not in given]
    if not best.is_started and any(cell.defined.intersection(names) for cell in prose):
        mark.faults, mark.is_started = [NOT_CODE], True
        doubts.append("The answer is in a cell that is not a Code cell.")
    if not best.is_plain:
        doubts += machine[:1]
    if (not best.is_plain or not best.is_started) and ticked(cells).intersection(names):
        doubts.append(
            "Its saved check shows a ✓, but it fails when the notebook is run from the top."
        )
    mark.doubt = printable(next(filter(None, doubts), ""), 500)
    return mark


def ticked(cells: list[Cell]) -> set[str]:
    """Return the names that a saved `check` passed."""
    return {name for cell in cells for name in re.findall(r"^✓ (\w+):", cell.output, re.MULTILINE)}
