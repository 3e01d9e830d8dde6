"""IPython as a kernel runs it, except that an error ends only its own statement."""

import ast
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from kmeans_lab.homework.watch import name_of

UNINDENTED = re.compile(r"(?m)^(?=[^\s#])(?!(?:else|elif|except|finally)\b)")
PACKAGE_COMMAND = re.compile(r"\b(pip3?|conda|mamba)\b")
# Surrounds each statement. Its value, on entry, is whether to run it.
Around = Callable[[ast.stmt], AbstractContextManager[bool]]


class Shell(InteractiveShell):
    """Runs cells. `problems` gains each error's name and text. A command left out has no name."""

    around: Around
    problems: list[tuple[str, str]]

    def run_notebook_cell(self, source: str) -> None:
        """Run a cell. If it cannot be read as a whole, run each statement that can."""
        if self.run_cell(source, store_history=True).error_before_exec:
            pieces = UNINDENTED.split(source)
            while pieces:  # A string or a bracket may reach over several.
                ends = (n for n in range(1, len(pieces) + 1) if self.parse("".join(pieces[:n])))
                self.run_cell("".join(pieces[: (end := next(ends, 1))]))
                del pieces[:end]

    def parse(self, source: str) -> list[ast.stmt]:
        """Return the statements, or none if there is a syntax error."""
        with suppress(SyntaxError, ValueError):
            return ast.parse(self.transform_cell(source)).body
        return []

    async def run_ast_nodes(  # type: ignore[override]
        self, nodelist: list[ast.stmt], cell_name: str, interactivity: Any = "none", **more: Any
    ) -> bool:
        for node in nodelist:
            with self.around(node) as is_wanted:
                if is_wanted:
                    shown = interactivity if node is nodelist[-1] else "none"
                    await super().run_ast_nodes([node], cell_name, shown, **more)
        return False

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **more: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if type(error) is Exception:  # As `%run` wraps the lack of its file.
            error = error.__cause__ or error
        said = str(error)
        if isinstance(error, SyntaxError):
            said = f"{error.msg}, in `{(error.text or '').strip()}`"
        if error is not None:
            self.problems.append((name_of(error), said[:300]))

    showsyntaxerror = showindentationerror = showtraceback  # type: ignore[assignment]

    def _format_exception_for_storage(self, *args: Any, **more: Any) -> dict[str, Any]:
        return {}  # Nobody reads it, and a colored traceback takes a tenth of a second.

    def system(self, cmd: str, split: Any = True, depth: Any = 0) -> list[str]:
        """Leave `!command` and `%pip` out. With no isolation, they would act on the lecturer's."""
        if not PACKAGE_COMMAND.search(cmd):  # A missing package shows when it is imported.
            self.problems.append(("", cmd[:100]))
        return []

    getoutput = system

    def enable_matplotlib(self, gui: Any = None) -> Any:
        """Draw inline, whichever windows or widgets the student's own computer has."""
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window whose events would need a loop."""

    def ask_exit(self) -> None:
        """`exit()` must not keep the cells below it from being graded."""


def start_shell(around: Around) -> Shell:
    """Return the process's one shell."""
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.around, shell.problems = around, []
    # Figures and widgets are made as usual, but there is nobody to turn them into pixels for.
    shell.display_formatter.format = lambda *_, **__: ({}, {})  # type: ignore[union-attr, method-assign]
    return shell
