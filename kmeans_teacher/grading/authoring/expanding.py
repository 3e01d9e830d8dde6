"""Write a master's `question` and `written` as Otter's cells, so that all are graded alike."""

import ast
import base64
import json
import re
import zlib
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from kmeans_lab.homework.stored import to_json
from kmeans_teacher.questions.writing import Draft

# Students get `check` with its cases, or else it could take a question for one of the course's.
IMPORTS = re.compile(
    r"^(from kmeans_teacher import [\w, ]+|import kmeans_teacher\b.*"
    r"|from kmeans_lab.homework import check) *(#.*)?$\n?",
    re.MULTILINE,
)
SETUP = """\
# @title Run this cell first. It holds the cases that `check` tries.
import numpy as np

from kmeans_lab.homework import check, load_cases

load_cases("{}")"""
TEST = """\
def test_{kind}({name}):
    from kmeans_lab.homework import require as _require, stored as _stored
    _require({name}, _stored.unpack_tasks("{packed}")["{name}"])"""
HIDDEN = "hidden: true\nfailure_message: it passes the cases in the notebook, but not all others"


def parse_cell(source: str) -> ast.Module:
    """Return a Code cell's statements, with its magics as calls."""
    return ast.parse(TransformerManager().transform_cell(source))


def expand(cells: list[Any], drafts: dict[int, Draft]) -> list[Any]:
    """Return the cells, with Otter's in place of those whose numbers have a question."""
    new: list[Any] = []
    packed = _pack([draft.public for draft in drafts.values() if draft.stub])
    for number, cell in enumerate(cells, start=1):
        if not (draft := drafts.get(number)):
            cell.source = IMPORTS.sub("", cell.source).strip() if "outputs" in cell else cell.source
            new.append(cell)
            continue
        text = [new.pop()] if new and new[-1].cell_type == "markdown" else []
        settings = {"name": draft.name, "points": draft.points, "manual": not draft.stub}
        if draft.stub:  # All or nothing, so that a table of the public cases earns nothing.
            settings |= {"all_or_nothing": True, "may_use_library": draft.public["may_use_library"]}
            parts = _programming(draft, cell.source, packed)
        else:
            parts = _block("SOLUTION", new_markdown_cell(draft.answer))
        new += _block("QUESTION", *text, *parts, settings=json.dumps(settings))
    first = next(n for n, c in enumerate(new) if re.search(r"(?i)#\s+BEGIN\s+QUESTION", c.source))
    new.insert(first, new_code_cell(SETUP.format(packed), metadata={"cellView": "form"}))  # Folded.
    return new


def _programming(draft: Draft, source: str, packed: str) -> list[Any]:
    """All the code in the question's cell is its solution, so students get none of it."""
    tree = parse_cell(IMPORTS.sub("", source))
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == draft.name:
            del node.decorator_list[:1]
    solution = f"{draft.stub}\n# BEGIN SOLUTION NO PROMPT\n{ast.unparse(tree)}\n# END SOLUTION"
    public = TEST.format(kind="public", name=draft.name, packed=packed)
    hidden = TEST.format(kind="hidden", name=draft.name, packed=_pack([draft.hidden]))
    hidden = f'""" # BEGIN TEST CONFIG\n{HIDDEN}\n""" # END TEST CONFIG\n{hidden}'
    tests = _block("TESTS", new_code_cell(public), new_code_cell(hidden))
    check = new_code_cell(f"check({draft.name})")
    return [*_block("SOLUTION", new_code_cell(solution)), check, *tests]


def _block(kind: str, *cells: Any, settings: str = "") -> list[Any]:
    return [new_raw_cell(f"# BEGIN {kind}\n{settings}"), *cells, new_raw_cell(f"# END {kind}")]


def _pack(tasks: list[dict[str, Any]]) -> str:
    return base64.b64encode(zlib.compress(f"[{','.join(map(to_json, tasks))}]".encode())).decode()
