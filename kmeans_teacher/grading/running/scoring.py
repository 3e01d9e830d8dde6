"""Score one notebook. The tests run here, and reach the student's code only through a Session."""

import re
import threading
from contextlib import closing
from dataclasses import dataclass, field

from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.notebooks import Cell, code_of, printable
from kmeans_teacher.grading.running.attempt import Attempt, Fault
from kmeans_teacher.grading.running.history import END
from kmeans_teacher.grading.running.sandbox import Sandbox
from kmeans_teacher.grading.running.session import Session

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
    borrowed: bool = False  # Whether it lost marks by using the library.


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
    """Return the mark for each question that has tests."""
    setting = assignment, code_of(cells), sandbox, interrupted or threading.Event()
    with closing(Session(*setting)) as session:
        attempts = [
            [Attempt(question, session, moment) for moment in moments]
            for question, moments in zip(assignment.tested, session.start(), strict=True)
        ]
        # All that students get to read is made before any hidden input passes through their code.
        _try(attempts, session, hidden=False, explain=True)
        _try(attempts, session, hidden=True, explain=explain_hidden)
    with closing(Session(*setting, [*session.skipped, *session.borrowings])) as without_library:
        marks = {tried[0].question.name: _mark(tried, cells, without_library) for tried in attempts}
    return Run(marks, [*session.notes][:10], session.machine_notes[:10])


def _try(attempts: list[list[Attempt]], session: Session, hidden: bool, explain: bool) -> None:
    """Test each answer at its last moment, and at the others only if it fails there."""
    for part in slice(-1, None), slice(-1):
        chosen = [(one.moment.place, one, tried) for tried in attempts for one in tried[part]]
        # Going back costs another run of the notebook, so the places that lie ahead come first.
        for _, attempt, tried in sorted(chosen, key=lambda c: (c[0] < session.place, c[0])):
            if not any(other.moment.counts and other.has_passed(hidden) for other in tried):
                attempt.run(hidden, explain)


def _mark(tried: list[Attempt], cells: list[Cell], without_library: Session) -> Mark:
    """The last version counts. If it loses marks and anything says otherwise, they are held."""
    last = max(tried, key=lambda a: (a.moment.counts, a.score, len(a.passed)))
    mark = Mark(last.score, last.faults, last.is_started, borrowed=last.has_borrowed)
    question, session, assignment = last.question, last.session, last.session.assignment
    names, given = {*assignment.names_in(question)}, {cell.source for cell in assignment.cells}
    doubts = [_disagreement(other, last) for other in tried[::-1] if other.score > last.score]
    doubts += [attempt.doubt for attempt in tried]

    kinds = {cell.kind for cell in cells if cell.source not in given and cell.defined & names}
    if not last.is_started and kinds - {"code"}:
        mark.faults, mark.is_started = [NOT_CODE], True
        doubts.append("The answer is in a cell that is not a Code cell.")
    if not last.is_plain or (kinds and not last.is_started):
        doubts += session.machine_notes
    if (last.fails_check or not last.is_plain) and ticked(cells) & names:
        doubts.append("Its saved check shows a ✓, but it fails when run from the top.")
    if last.score < question.points:
        mark.doubt = next(filter(None, doubts), "")

    used = [(at[0], name) for at, name in session.borrowings.items() if at < last.moment.place]
    if used and last.score and names & {*assignment.variables} and not question.may_use_library:
        again = Attempt(question, without_library, last.moment)
        again.run(hidden=True, explain=False)
        if again.score < last.score:
            calls = ", ".join(dict.fromkeys(f"{name} in code cell {cell}" for cell, name in used))
            mark.score, mark.borrowed = again.score, True
            mark.doubt = (
                f"Its value would earn {last.score:g}, but not without the statements that call "
                f"{printable(calls, 300)}. See whether the student worked it out, or the library."
            )
    return mark


def _disagreement(better: Attempt, last: Attempt) -> str:
    ours, theirs, earns = last.moment, better.moment, f"earns {better.score:g}"
    if ours.version == theirs.version:
        a, b = (f"code cell {m.place[0]}" if m.place < END else "the end" for m in (theirs, ours))
        return f"It {earns} at {a}, but less at {b}. See what changes it in between."
    other = f"The version in code cell {theirs.version[0]} {earns}"
    return f"{other}, and the one in code cell {ours.version[0]} less. See which is the answer."


def ticked(cells: list[Cell]) -> set[str]:
    """Return the names that a saved `check` passed."""
    return {name for cell in cells for name in re.findall(r"^✓ (\w+):", cell.output, re.MULTILINE)}
