"""Score one notebook. The tests run here, and reach the student's code only through a Session."""

import re
from contextlib import closing
from dataclasses import dataclass, field, replace

from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.notebooks import Cell, code_of, printable
from kmeans_teacher.grading.running.attempt import Attempt, Mark
from kmeans_teacher.grading.running.history import END
from kmeans_teacher.grading.running.sandbox import Sandbox
from kmeans_teacher.grading.running.session import Session

NOT_CODE = "`{}` is in a Markdown or Raw cell. To run it, choose Code in the notebook's toolbar."


@dataclass
class Run:
    """The marks, what went wrong in the cells, and which of that the machine may have caused."""

    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    machine_notes: list[str] = field(default_factory=list)

    @property
    def is_final(self) -> bool:
        """Whether another run, on any machine, would say the same."""
        return not self.machine_notes and not any(mark.doubt for mark in self.marks.values())


def score_notebook(
    assignment: Assignment, cells: list[Cell], sandbox: Sandbox, explain_hidden: bool = False
) -> Run:
    """Return the mark for each question that has tests."""
    prose = [cell.source for cell in cells if cell.kind != "code"]
    notes = {NOT_CODE.format(name): True for name in _written_in(prose, assignment)}
    with closing(Session(assignment, code_of(cells), sandbox, notes=notes)) as session:
        attempts = [
            [Attempt(question, session, moment) for moment in moments]
            for question, moments in zip(assignment.tested, session.start(), strict=True)
        ]
        # All that students get to read is made before any hidden input passes through their code.
        _try(attempts, session, hidden=False, explain=True)
        _try(attempts, session, hidden=True, explain=explain_hidden)
    skipped = [*session.skipped, *session.borrowings]
    with closing(Session(assignment, session.cells, sandbox, skipped)) as without_library:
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
    last = max(tried, key=lambda a: (a.moment.counts, a.mark.score, len(a.passed)))
    mark, question, session = replace(last.mark), last.question, last.session
    names, variables = {*session.assignment.names_in(question)}, {*session.assignment.variables}
    doubts = [_disagreement(other, last) for other in tried[::-1] if other.mark.score > mark.score]
    doubts += [attempt.mark.doubt for attempt in tried]
    doubts += [note for name in sorted(names) if (note := NOT_CODE.format(name)) in session.notes]
    below = session.cells[last.moment.version[0] if mark.is_started else 0 :]
    if not last.is_plain or names.intersection(_written_in(below, session.assignment)):
        doubts += session.machine_notes
    if not (last.has_passed(hidden=False) and last.is_plain) and ticked(cells) & names:
        doubts.append("Its saved check shows a ✓, but it fails when run from the top.")
    mark.doubt = next(filter(None, doubts), "") if mark.score < question.points else ""

    used = [(at[0], name) for at, name in session.borrowings.items() if at < last.moment.place]
    if used and mark.score and names & variables and not question.may_use_library:
        again = Attempt(question, without_library, last.moment)
        again.run(hidden=True, explain=False)
        if again.mark.score < mark.score:
            calls = ", ".join(dict.fromkeys(f"{name} in code cell {cell}" for cell, name in used))
            mark.doubt = (
                f"Its value would earn {mark.score:g}, but not without the statements that call "
                f"{printable(calls, 300)}. See whether the student worked it out, or the library."
            )
            mark.score, mark.borrowed = again.mark.score, True
    return mark


def _written_in(sources: list[str], assignment: Assignment) -> list[str]:
    """Return the answers that the student's own text here could give, if it ran."""
    text = "\n".join({*sources} - {cell.source for cell in assignment.cells})
    function = r"(def|^from .* import.*) {0}\b|^{0} *= *(lambda|[\w.]+\()|import \*$|^%run"
    forms = {n: r"^{} *=" if n in assignment.variables else function for n in assignment.names}
    return sorted(n for n, form in forms.items() if re.search(form.format(n), text, re.MULTILINE))


def _disagreement(better: Attempt, last: Attempt) -> str:
    ours, theirs, earns = last.moment, better.moment, f"earns {better.mark.score:g}"
    if ours.version == theirs.version:
        a, b = (f"code cell {m.place[0]}" if m.place < END else "the end" for m in (theirs, ours))
        return f"It {earns} at {a}, but less at {b}. See what changes it in between."
    other = f"The version in code cell {theirs.version[0]} {earns}"
    return f"{other}, and the one in code cell {ours.version[0]} less. See which is the answer."


def ticked(cells: list[Cell]) -> set[str]:
    """Return the names that a saved `check` passed."""
    return {name for cell in cells for name in re.findall(r"^✓ (\w+):", cell.output, re.MULTILINE)}
