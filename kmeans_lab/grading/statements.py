"""Cut a notebook's code into statements, so that a broken one takes no other down with it."""

import ast
import re
from dataclasses import dataclass

DISPLAY_ONLY = {"check", "display", "plots", "plt", "widgets"}  # Calling these changes no answer.
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
STATEMENT_START = re.compile(r"^(?!(?:else|elif|except|finally)\b)(?=[\w@])", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    """A statement of code cell number `cell`, or the error that kept it from being read."""

    cell: int
    code: ast.stmt | Exception


def split_cells(cells: list[str]) -> list[Statement]:
    """Return the statements in order, less the calls that only check or draw."""
    statements = [
        Statement(number, code)
        for number, source in enumerate(cells, start=1)
        for code in parse(source)
    ]
    _mute_displays([s.code for s in statements if isinstance(s.code, ast.stmt)])
    return statements


def parse(source: str) -> list[ast.stmt | Exception]:
    """Return the statements of one cell, with an error in place of each that cannot be read."""
    try:
        return [*ast.parse(source).body]
    except (SyntaxError, ValueError, RecursionError):
        from IPython.core.inputtransformer2 import TransformerManager  # Slow, and seldom needed.

        source = TransformerManager().transform_cell(source)  # %magics and !commands
    whole = _parse_or_error(source)
    if not any(isinstance(code, Exception) for code in whole):
        return whole
    pieces = [""]
    for piece in STATEMENT_START.split(source):
        if pieces[-1].startswith("@") and "\ndef " not in pieces[-1]:
            pieces[-1] += piece  # A decorator belongs to what follows it.
        else:
            pieces.append(piece)
    return [code for piece in pieces for code in _parse_or_error(piece)]


def _parse_or_error(source: str) -> list[ast.stmt | Exception]:
    try:
        return [*ast.parse(source, "cell").body]
    except SyntaxError as error:
        return [SyntaxError(f"{error.msg}, in `{(error.text or '').strip()}`")]
    except (ValueError, RecursionError) as error:
        return [error]


def _mute_displays(codes: list[ast.stmt]) -> None:
    """Importing matplotlib would take longer than all the rest of grading a notebook."""
    nodes = _walk(codes)
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    for node in nodes:
        if isinstance(node, ast.Expr) and _callee(node.value) in DISPLAY_ONLY - own:
            node.value = ast.copy_location(ast.Constant(None), node.value)
    unused = DISPLAY_ONLY - {node.id for node in _walk(codes) if isinstance(node, ast.Name)}
    for code in codes:
        if isinstance(code, ast.Import | ast.ImportFrom):
            code.names = [name for name in code.names if (name.asname or name.name) not in unused]


def _walk(codes: list[ast.stmt]) -> list[ast.AST]:
    return [node for code in codes for node in ast.walk(code)]


def _callee(node: ast.expr) -> str | None:
    """Return the name that a call starts with: `plots` for plots.clusters(X).show()."""
    while isinstance(node, ast.Call | ast.Attribute):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else None
