"""The program that runs a student's code. It is handed inputs, and never sees a test or a score."""

import ast
import base64
import contextlib
import json
import os
import random
import site
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from kmeans_lab import homework
from kmeans_lab.homework.checker import task_name
from kmeans_lab.homework.watch import Answer, name_of
from kmeans_teacher.grading.limits import MAX_FILE_BYTES
from kmeans_teacher.grading.running.borrowing import following
from kmeans_teacher.grading.running.history import History, Moment
from kmeans_teacher.grading.running.shell import start_shell
from kmeans_teacher.grading.running.wire import pack, unpack


class Notebook:
    """A student's notebook. Each public method answers one kind of request."""

    def __init__(self, send: Callable[[Any], None]) -> None:
        self.send, self.shell = send, start_shell(self._around)
        self.names: dict[str, Any] = self.shell.user_ns
        self.moment: Moment | None = None
        homework.check = self._check

    def confine(self, megabytes: int, seconds: float) -> None:
        """Set the limits that the operating system can enforce by itself."""
        if sys.platform != "win32":
            import resource

            for kind, limit in [
                (resource.RLIMIT_DATA, megabytes * 2**20),
                (resource.RLIMIT_CPU, 2 * int(seconds)),  # In case the grader itself is killed.
                (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
                (resource.RLIMIT_NOFILE, 256),
                (resource.RLIMIT_CORE, 0),
            ]:
                with contextlib.suppress(ValueError, OSError):  # Already lower, or not on macOS.
                    resource.setrlimit(kind, (limit, limit))

    def list_fonts(self) -> dict[str, str]:
        """Have matplotlib list its fonts, and return the file that it writes, for `load`."""
        import matplotlib.font_manager  # noqa: F401

        files = Path().rglob("fontlist-*.json")
        return {str(file): base64.b64encode(file.read_bytes()).decode() for file in files}

    def load(
        self, files: dict[str, str], wanted: dict[str, list[str]], given: list[str] | None
    ) -> None:
        """Get ready. `given` is the code that came with the assignment, if an answer is a value."""
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))
        self.history, self.follows_values = History(self.names, wanted), given is not None
        self.given = set()
        for source in given or []:
            with contextlib.suppress(SyntaxError):
                self.given |= {*map(ast.dump, ast.parse(self.shell.transform_cell(source)).body)}

    def run(self, source: str, skipped: list[int]) -> list[tuple[str, str]]:
        """Run a cell, without the statements of these numbers, and return its problems."""
        self.number, self.skipped, self.shell.problems = 0, skipped, []
        self.shell.run_notebook_cell(source)
        self.history.after_cell()
        return self.shell.problems

    @contextlib.contextmanager
    def _around(self, statement: ast.stmt) -> Iterator[bool]:
        self.number += 1
        self.send({"at": self.number})
        is_followed = self.follows_values and ast.dump(statement) not in self.given
        with (
            following(statement, self.names, self.history.borrowed)
            if is_followed
            else contextlib.nullcontext()
        ):
            yield self.number not in self.skipped
        if any(kind == "MemoryError" for kind, _ in self.shell.problems):
            self.send({"error": "MemoryError"})
        self.history.after_statement()

    def _check(self, function: Any, task: Any = None, **options: Any) -> None:
        """Stand in for `check`. The tests will try this very function, with its surroundings."""
        if callable(function):
            self.history.at_check(task_name(function, task), function)

    def finish(self) -> dict[str, int]:
        """Return how many moments there are to try for each question."""
        self.moments = self.history.finish()
        return {question: len(moments) for question, moments in self.moments.items()}

    def _go_to(self, question: str, number: int) -> Moment:
        if self.moment is not (moment := self.moments[question][number]):
            self.names.clear()
            self.names.update(moment.names)
            self.moment = moment
        return moment

    def get(self, question: str, number: int, name: str) -> Any:
        """Return ["missing"], ["stub"], ["function"] or ["value", the value, what it borrows]."""
        moment = self._go_to(question, number)
        if name not in self.names:
            return ["missing"]
        if (value := self.names[name]) is ...:
            return ["stub"]
        return (
            ["function"] if callable(value) else ["value", pack(value), moment.borrowed.get(name)]
        )

    def call(
        self, question: str, number: int, name: str, packed: Any, lines: int, helper: str
    ) -> Any:
        """Return what happened in a call of a function."""
        self._go_to(question, number)
        arguments, keywords = unpack(packed)
        with self.shell.builtin_trap:  # Where `display` and `get_ipython` are.
            call = Answer(self.names[name]).call(arguments, keywords, lines, None, helper)
        if call.error == "MemoryError":
            raise MemoryError
        return pack(vars(call))


def main() -> None:
    """Answer requests, one line of JSON each, until the grader hangs up."""
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        for stream in range(3):  # What the student prints goes nowhere, and input() gets nothing.
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        random.seed(0)  # Code that ignores its seed should still earn the same marks every time.
        np.random.seed(0)  # noqa: NPY002
        site.sethelper()
        sys.path.insert(sys.path.index(os.path.dirname(os.__file__)) + 1, "")  # As in a kernel.
        own_process = os.getpid()

        def send(message: Any) -> None:
            if os.getpid() != own_process:  # A forked copy must not answer as well.
                os._exit(0)
            replies.write(json.dumps(message).encode() + b"\n")
            replies.flush()

        notebook = Notebook(send)
        for line in requests:
            method, arguments = json.loads(line)
            try:
                send({"value": getattr(notebook, method)(*arguments)})
            except BaseException as error:
                send({"error": name_of(error), "text": str(error)[:300]})


if __name__ == "__main__":
    main()
