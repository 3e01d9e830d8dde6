"""A student's notebook, running in a worker that can be taken to any place in it."""

from dataclasses import dataclass, field
from typing import Any

from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.limits import Ungradable
from kmeans_teacher.grading.notebooks import code_of, printable
from kmeans_teacher.grading.running.history import END, Moment, Place
from kmeans_teacher.grading.running.process import Process, Stopped
from kmeans_teacher.grading.running.sandbox import Sandbox

# Errors that the student's own computer may not have raised. Here, `input` meets an EOFError.
MACHINE_ERRORS = {"ImportError", "ModuleNotFoundError", "FileNotFoundError", "PermissionError"}
MACHINE_ERRORS |= {"OSError", "URLError", "TimeoutError", "ConnectionError", "EOFError"}


@dataclass
class Session:
    """To go back, or on after a stop, it runs the notebook again without what is `skipped`."""

    assignment: Assignment
    cells: list[str]
    sandbox: Sandbox
    skipped: list[Place] = field(default_factory=list)
    notes: dict[str, bool] = field(default_factory=dict)  # And may the machine be to blame?
    borrowings: dict[Place, str] = field(default_factory=dict)  # What statements called.
    process: Process | None = None
    place: Place = ()

    def start(self) -> list[list[Moment]]:
        """Run the whole notebook, and return the moments of each question that has tests."""
        try:
            moments, borrowings, problems = self._run_through()
            self.borrowings = {_place(at): str(called) for at, called in borrowings}
            for cell, kind, text in problems:
                what = f" raised {kind}: {text}" if kind else f": `{text}` was not run."
                note = printable(f"Code cell {cell}{what}", 400)
                self.notes[note] = not kind or kind in MACHINE_ERRORS
            return [
                [Moment(_place(at), _place(made), bool(counts)) for at, made, counts in moments[n]]
                or [Moment(END, END, True)]
                for n in range(len(self.assignment.tested))
            ]
        except (Exception, Stopped):
            raise Ungradable("unreadable", "Its code left Python unable to run tests.") from None

    def _run_through(self) -> Any:
        while True:
            try:
                return self.ask(END, "look_back")
            except Stopped as stopped:
                if not self.process or (at := self.process.statement) in self.skipped:
                    raise
                self.skipped.append(at)
                self.notes[f"Code cell {at[0]} was stopped: {stopped}."] = True

    @property
    def machine_notes(self) -> list[str]:
        return [note for note, may_be_the_machine in self.notes.items() if may_be_the_machine]

    def ask(self, place: Place, *request: Any) -> Any:
        """Return the worker's answer to a request that is made at this place in the notebook."""
        if not self.process or self.process.is_closed or place < self.place:
            self.close()
            task, lost = self.assignment, self.process.lost if self.process else 0
            asked = code_of(task.cells), [task.names_in(q) for q in task.tested], task.variables
            self.process = Process(
                self.sandbox, lost, task.files, (self.cells, self.skipped), asked
            )
            self.place = ()
        if place != self.place:
            self.process.ask("go", *place)
            self.place = place
        return self.process.ask(*request)

    def close(self) -> None:
        """End the worker."""
        if self.process:
            self.process.close()


def _place(numbers: list[int]) -> Place:
    return int(numbers[0]), *map(int, numbers[1:])
