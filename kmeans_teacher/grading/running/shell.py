"""IPython as a kernel runs it, except that an error ends only its own statement."""

import ast
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from kmeans_lab.homework.watch import name_of

STATEMENT_START = re.compile(r"^(?!(?:else|elif|except|finally)\b)(?=[\w@%!])", re.MULTILINE)
# Surrounds each statement. Its value, on entry, is whether to run it.
Around = Callable[[ast.stmt], AbstractContextManager[bool]]


class Shell(InteractiveShell):
    """Runs cells. `problems` gains the name and text of each error, and each command left out."""

    around: Around
    problems: list[tuple[str, str]]

    def run_notebook_cell(self, source: str) -> None:
        """Run a cell. If it cannot be read as a whole, run each statement that can."""
        if self.run_cell(source, store_history=True).error_before_exec:
            pieces = [""]
            for piece in STATEMENT_START.split(source):
                if pieces[-1].startswith("@") and "\ndef " not in pieces[-1]:
                    pieces[-1] += piece  # A decorator belongs to what follows it.
                else:
                    pieces.append(piece)
            for piece in pieces:
                self.run_cell(piece)

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: Any = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        for node in nodelist:
            with self.around(node) as is_wanted:
                if is_wanted:
                    shown = interactivity if node is nodelist[-1] else "none"
                    await super().run_ast_nodes([node], cell_name, shown, compiler, result)
        return False

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **more: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if isinstance(error, SyntaxError):
            self.problems.append(
                (name_of(error), f"{error.msg}, in `{(error.text or '').strip()}`")
            )
        elif error is not None:
            self.problems.append((name_of(error), str(error)[:300]))

    def showsyntaxerror(self, *args: Any, **more: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def _format_exception_for_storage(self, *args: Any, **more: Any) -> dict[str, Any]:
        return {}  # Nobody reads it, and a colored traceback takes a tenth of a second.

    def system(self, command: str) -> None:
        """Leave `!command` and `%pip` out. With no isolation, they would act on the lecturer's."""
        self.problems.append(("command", command[:100]))

    def getoutput(self, cmd: str, split: Any = True, depth: Any = 0) -> list[str]:
        self.system(cmd)
        return []

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """Draw inline, whichever windows or widgets the student's own computer has."""
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window whose events would need a loop."""

    def ask_exit(self) -> None:
        """`exit()` must not keep the cells below it from being graded."""


class _Unseen(DisplayFormatter):
    """Figures and widgets are made as usual, but there is nobody to turn them into pixels for."""

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> tuple[Any, Any]:
        return {}, {}


def start_shell(around: Around) -> Shell:
    """Return the process's one shell."""
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.around, shell.problems, shell.display_formatter = around, [], _Unseen(parent=shell)
    return shell
