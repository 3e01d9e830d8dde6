"""The program that runs a student's code. It is handed inputs, and never sees a test or a score."""

import ast
import base64
import builtins
import contextlib
import importlib.util
import json
import os
import random
import site
import sys
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import IO, Any

import numpy as np

import kmeans_lab
from kmeans_lab import homework
from kmeans_lab.homework.checker import task_name
from kmeans_lab.homework.watch import Answer, borrowing, name_of
from kmeans_teacher.grading.limits import confine
from kmeans_teacher.grading.running.history import END, History, Place, is_blank
from kmeans_teacher.grading.running.shell import start_shell
from kmeans_teacher.grading.running.wire import pack, unpack


class Worker:
    """Runs a notebook as far as it is told to `go`. The other requests are its public methods."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.requests, self.replies, self.own_process = requests, replies, os.getpid()
        self.shell, homework.check = start_shell(self._around), self._check
        self.names: dict[str, Any] = self.shell.user_ns
        self.variant: dict[str, Any] = {}  # The function that is being checked under another name.
        self.problems: list[tuple[int, str, str]] = []  # Each with its cell.
        self.borrowings: list[tuple[Place, str]] = []  # A statement, and what it called.
        self.written: set[str] = set()  # The names that the student's own statements set.
        self.target: Place = ()
        self.cell = self.statement = self.checks = self.era = 0

    def _send(self, message: Any) -> None:
        if os.getpid() != self.own_process:  # A forked copy must not answer as well.
            os._exit(0)
        self.replies.write(json.dumps(message).encode() + b"\n")
        self.replies.flush()

    def _arrive(self, place: Place) -> None:
        """If the grader is waiting for this place, answer its requests until it says to go on."""
        if self.target and place >= self.target:
            self._send({})
        while place >= self.target:
            method, *arguments = json.loads(self.requests.readline() or os._exit(0))
            if method == "go":
                self.target = tuple(arguments)
                return
            try:
                self._send({"value": getattr(self, method)(*arguments)})
            except BaseException as error:
                self._send({"error": name_of(error), "text": str(error)[:300]})

    def load(self, limits: list, files: dict[str, str], notebook: list, assignment: list) -> None:
        confine(*limits)
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))
        (self.cells, self.skipped), (given, wanted, self.variables) = notebook, assignment
        self.histories = [History(self.names, names, self.variables) for names in wanted]
        self.given = {ast.dump(node) for source in given for node in self.shell.parse(source)}

    def run(self) -> None:
        self._arrive(())
        for source in self.cells:
            self.cell, self.statement, self.shell.problems = self.cell + 1, 0, []
            self._send({"at": (self.cell, 0)})
            if [self.cell, 0] not in self.skipped:
                self.shell.run_notebook_cell(source)
            self.problems += [(self.cell, *problem) for problem in self.shell.problems[:10]]
        self._arrive(END)

    @contextlib.contextmanager
    def _around(self, statement: ast.stmt) -> Iterator[bool]:
        self.statement, self.checks = self.statement + 1, 0
        at, is_given = (self.cell, self.statement), ast.dump(statement) in self.given
        self._arrive((*at, 0))
        self._send({"at": at})
        self.is_harmless = _is_harmless(statement, is_given, self.names)
        if not self.is_harmless:
            for history in self.histories:
                history.before_change((*at, 0), self.era)
            self.era += 1
        if not is_given:
            self.written |= {getattr(statement, "name", ""), *_names(statement, ast.Store)}
        calls_theirs = any(callable(self.names.get(n)) for n in _names(statement) & self.written)
        is_watched = self.variables and (calls_theirs or not is_given)
        threading.settrace(tracer := self._note_borrowing if is_watched else None)
        sys.settrace(tracer)
        only_shows = is_given and ast.unparse(statement).startswith(("plots.", "widgets."))
        yield [*at] not in self.skipped and not only_shows  # Nobody is there to see it.
        sys.settrace(None)
        if any(kind == "MemoryError" for kind, _ in self.shell.problems):
            self._send({"error": "MemoryError"})
        for history in self.histories:
            history.look((*at, self.checks + 1))

    def _note_borrowing(self, frame: FrameType, *_: object) -> None:
        if called := borrowing(frame):
            self.borrowings.append(((self.cell, self.statement), called))
            sys.settrace(None)

    def _check(self, function: Any, task: Any = None, **options: Any) -> None:
        """Stand in for `check`. The tests can be run right here instead."""
        if callable(function) and not is_blank(function):
            self.checks += 1
            place = self.cell, self.statement, self.checks
            for history in self.histories:
                history.at_check(place, self.era, function, task)
            self.variant = {task_name(function, task): function}
            self._arrive(place)
            self.variant, self.era = {}, self.era + (not self.is_harmless)

    def look_back(self) -> Any:
        """Return each question's moments, the statements that used the library, and the errors."""
        return [past.finish(self.era) for past in self.histories], self.borrowings, self.problems

    def get(self, name: str) -> Any:
        """Return "missing", "function" or {"value": the value}."""
        if name not in (names := self.names | self.variant):
            return "missing"
        if (value := names[name]) is ...:
            raise NotImplementedError
        return "function" if callable(value) else {"value": pack(value)}

    def call(self, name: str, packed: Any, lines: int, helper: str) -> Any:
        """Return what happened in a call of a function."""
        (arguments, keywords), answer = unpack(packed), Answer((self.names | self.variant)[name])
        # `display` and `get_ipython` are in the trap, and `check` too lets no warning be an error.
        with self.shell.builtin_trap, warnings.catch_warnings(action="ignore"):
            call = answer.call(arguments, keywords, lines, None, helper)
        if call.error == "MemoryError":
            raise MemoryError
        return pack(vars(call))


def _is_harmless(statement: ast.stmt, is_given: bool, names: dict[str, Any]) -> bool:
    """Return whether this is a plain `def` or the lecturer's own code, and sets only new names."""
    if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:
        return statement.name not in names and not hasattr(builtins, statement.name)
    is_new = not _names(statement, (ast.Store, ast.Del)) & names.keys()
    return is_given and is_new and isinstance(statement, ast.Expr | ast.Assign | ast.If)


def _names(statement: ast.stmt, use: Any = ast.Load) -> set[str]:
    return {n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _import_on_first_use(name: str) -> None:
    """Importing matplotlib is a third of the work, and most notebooks then draw nothing here."""
    spec: Any = importlib.util.find_spec(f"kmeans_lab.{name}")
    module = vars(kmeans_lab)[name] = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    importlib.util.LazyLoader(spec.loader).exec_module(module)


if __name__ == "__main__":
    for name in "plots", "widgets":
        _import_on_first_use(name)
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        for stream in range(3):  # What the student prints goes nowhere, and input() gets nothing.
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        random.seed(0)  # Code that ignores its seed should still earn the same marks every time.
        np.random.seed(0)  # noqa: NPY002
        site.sethelper()
        sys.path.insert(sys.path.index(os.path.dirname(os.__file__)) + 1, "")  # As in a kernel.
        Worker(requests, replies).run()
