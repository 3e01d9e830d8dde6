"""A student's notebook, running in a worker, as the tests see it: functions and values by name."""

import builtins
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kmeans_lab.homework.watch import Answer, Call
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.limits import Ungradable
from kmeans_teacher.grading.notebooks import code_of, printable
from kmeans_teacher.grading.running.history import END, Moment, Place
from kmeans_teacher.grading.running.process import Process, Stopped
from kmeans_teacher.grading.running.sandbox import Sandbox
from kmeans_teacher.grading.running.wire import pack, unpack

# Errors that the student's own computer may not have raised.
MACHINE_ERRORS = {"ImportError", "ModuleNotFoundError", "FileNotFoundError", "PermissionError"}
MACHINE_ERRORS |= {"OSError", "URLError", "TimeoutError"}


@dataclass
class Session:
    """Takes a worker to any place in the notebook.

    To go back, or on after a stop, it runs the notebook again without the statements in `skipped`.
    """

    assignment: Assignment
    cells: list[str]
    sandbox: Sandbox
    interrupted: threading.Event
    skipped: list[Place] = field(default_factory=list)
    notes: dict[str, bool] = field(default_factory=dict)  # And may the machine be to blame?
    borrowings: dict[Place, str] = field(default_factory=dict)  # What statements called.
    process: Process | None = None
    place: Place = (0, 0)
    spent: float = 0  # By workers that were stopped.

    def start(self) -> list[list[Moment]]:
        """Run the whole notebook, and return the moments of each question that has tests."""
        try:
            while self.process is None and self.skipped.count(self.place) < 2:
                try:
                    self._go(END)
                except Stopped as stopped:
                    self.skipped.append(self.place)
                    self.notes[f"Code cell {self.place[0]} was stopped: {stopped}."] = True
            moments, borrowings, problems = self._ask("look_back")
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

    @property
    def machine_notes(self) -> list[str]:
        return [note for note, may_be_the_machine in self.notes.items() if may_be_the_machine]

    def _go(self, place: Place) -> None:
        task = self.assignment
        if self.process is None or place < self.place:
            self.close()
            self.process = Process(self.sandbox, task.files, self.interrupted)
            wanted = [task.names_in(question) for question in task.tested]
            self._ask("load", self.cells, self.skipped, code_of(task.cells), wanted, task.variables)
        self._ask("go", *place)
        self.place = place

    def ask(self, place: Place, method: str, *arguments: Any) -> Any:
        """Return the worker's answer to a request that is made at this place in the notebook."""
        if self.process is None or place != self.place:
            self._go(place)
        return self._ask(method, *arguments)

    def _ask(self, *request: Any) -> Any:
        """Return the worker's answer, or raise what it raised."""
        assert self.process
        try:
            reply = self.process.ask(self.sandbox.limits.seconds, request, self.spent)
        except Stopped:
            self.spent, self.place = self.spent + self.process.spent, self.process.place
            self.process = None
            raise
        if "error" in reply:
            raise rebuild_error(reply["error"], reply.get("text"))
        return reply.get("value")

    def close(self) -> None:
        """End the worker."""
        if self.process:
            self.process.close()


def _place(numbers: list[int]) -> Place:
    return int(numbers[0]), *map(int, numbers[1:])


class StandIn(Answer):
    """A function in the worker, to be called like any other. `calls` gains what each call did."""

    def __init__(self, ask: Callable, name: str, may_use_library: bool, calls: list[Call]) -> None:
        self.ask, self.calls = ask, calls
        self.__name__, self.may_use_library = name, may_use_library

    def helper(self, name: str) -> Answer:
        return StandIn(self.ask, name, self.may_use_library, self.calls)

    def call(
        self,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any] | None = None,
        max_lines: int | None = None,
        seconds: float | None = None,  # The grader's own limit holds instead.
        array_from: str = "",
    ) -> Call:
        reply = self.ask("call", self.__name__, pack((arguments, keywords)), max_lines, array_from)
        call = Call(**unpack(reply))
        self.calls.append(Call(error=str(call.error), message=call.message, borrowed=call.borrowed))
        return call

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        call = self.call(arguments, keywords)
        if call.error:
            raise rebuild_error(call.error, f"{call.message} ({call.line})".removesuffix(" ()"))
        for argument, after in zip([*arguments, *keywords.values()], call.arguments, strict=True):
            if isinstance(argument, np.ndarray | list) and pack(argument) != pack(after):
                argument[:] = after  # So that a test can notice a changed input.
        return call.result


def rebuild_error(name: Any, text: Any) -> Exception:
    """Return an error of this name, which `except ValueError` in a test catches if it is one."""
    name, text = printable(name, 50), printable(text, 500)
    known = getattr(builtins, name, None)
    is_plain = isinstance(known, type) and issubclass(known, Exception)
    base: Any = known if is_plain and not name.startswith(("Unicode", "Exception")) else Exception
    return type(name, (base,), {"__str__": lambda self: text})()
