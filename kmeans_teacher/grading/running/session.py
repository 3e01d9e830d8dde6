"""A student's notebook, running in a worker, as the tests see it: functions and values by name."""

import builtins
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from kmeans_lab.homework.watch import Answer, Call
from kmeans_teacher.grading.assignment import Assignment, Question
from kmeans_teacher.grading.limits import Ungradable
from kmeans_teacher.grading.notebooks import code_of, printable
from kmeans_teacher.grading.running.process import OutOfTime, Process, Stopped
from kmeans_teacher.grading.running.sandbox import Sandbox
from kmeans_teacher.grading.running.wire import pack, unpack

MAX_PROBLEMS = 10
# Errors that the student's own computer may not have raised.
MACHINE_ERRORS = {"ImportError", "ModuleNotFoundError", "FileNotFoundError", "PermissionError"}
MACHINE_ERRORS |= {"OSError", "URLError", "TimeoutError"}
PACKAGE_COMMAND = re.compile(r"\b(pip3?|conda|mamba)\b")


class Session:
    """Runs the notebook on first use, and again, without what was to blame, after each stop."""

    def __init__(
        self,
        assignment: Assignment,
        cells: list[str],
        sandbox: Sandbox,
        interrupted: threading.Event,
    ) -> None:
        self.assignment, self.cells = assignment, cells
        self.sandbox, self.interrupted = sandbox, interrupted
        self.process: Process | None = None
        self.spent = 0.0  # By earlier workers.
        self.problems: dict[str, bool] = {}  # A sentence, and whether the machine may be to blame.
        self.fatal: dict[int, list[int]] = defaultdict(
            list
        )  # By cell, the statements to leave out.
        self.reached = self.place = (0, 0)  # A cell and a statement: the farthest, and the current.
        self.patience = sandbox.limits.seconds
        self.moments: dict[str, int] = {}

    def start(self) -> None:
        """Make sure that a worker has run the notebook."""
        wanted = {q.name: self.assignment.names_in(q) for q in self.assignment.tested}
        given = code_of(self.assignment.cells) if self.assignment.variables else None
        while self.process is None:
            self.process = Process(self.sandbox, self.interrupted)
            try:
                self._ask("load", self.sandbox.files | self.assignment.files, wanted, given)
                if all(self._run(number, cell) for number, cell in enumerate(self.cells, start=1)):
                    self.moments = {name: int(n) for name, n in self._ask("finish").items()}
            except (Exception, Stopped):
                reason = "Its code left Python unable to run the tests."
                raise Ungradable("unreadable", reason) from None

    def _run(self, cell: int, source: str) -> bool:
        """Run a cell, and return whether the worker survived it."""
        self.place = cell, 0
        if 0 in self.fatal[cell]:
            return True
        try:
            problems = self._ask("run", source, self.fatal[cell], on_step=partial(self._step, cell))
        except Stopped as stopped:
            statement = self.place[1]
            self.fatal[cell].append(0 if statement in self.fatal[cell] else statement)
            self.problems[f"Code cell {cell} was stopped: {stopped}."] = True
            if isinstance(stopped, OutOfTime):  # One endless function is often called many times.
                self.patience = max(self.patience / 2, self.sandbox.limits.seconds / 4)
            return False
        for kind, text in problems[:MAX_PROBLEMS]:
            if kind != "command":
                problem = f"Code cell {cell} raised {printable(kind, 50)}: {printable(text, 300)}"
                self.problems[problem] = kind in MACHINE_ERRORS
            elif not PACKAGE_COMMAND.search(text):  # A missing package shows when it is imported.
                self.problems[f"Code cell {cell}: `{printable(text, 100)}` was not run."] = True
        return True

    def _step(self, cell: int, statement: int) -> float:
        """Note where the worker is, and return the seconds that it may spend there."""
        self._require_time_left()
        self.place, is_new = (cell, int(statement)), (cell, int(statement)) >= self.reached
        self.reached = max(self.reached, self.place)
        return self.patience if is_new else self.sandbox.limits.seconds

    def ask(self, method: str, question: Question, moment: int, *arguments: Any) -> Any:
        """Return the worker's answer about a question, as its answer stood at one moment."""
        self.start()
        return self._ask(method, question.name, moment, *arguments)

    def _ask(
        self, method: str, *arguments: Any, on_step: Callable[[Any], float] | None = None
    ) -> Any:
        """Return the worker's answer, or raise what it raised."""
        assert self.process
        self._require_time_left()
        try:
            reply = self.process.ask(
                self.sandbox.limits.seconds, method, *arguments, on_step=on_step
            )
        except Stopped:
            self.spent, self.process = self.spent + self.process.spent, None
            raise
        if "error" in reply:
            raise rebuild_error(reply["error"], reply.get("text"))
        return reply.get("value")

    def _require_time_left(self) -> None:
        total = self.sandbox.limits.total_seconds
        if self.process and self.spent + self.process.spent > total:
            raise Ungradable("too slow", f"It ran for more than {total:g} seconds in all.")

    def close(self) -> None:
        """End the worker."""
        if self.process:
            self.process.close()


class StandIn(Answer):
    """A function in the worker, to be called like any other. `calls` gains what each call did."""

    def __init__(
        self, ask: Callable[..., Any], name: str, may_use_library: bool, calls: list[Call]
    ) -> None:
        self.ask, self.__name__, self.may_use_library, self.calls = (
            ask,
            name,
            may_use_library,
            calls,
        )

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
