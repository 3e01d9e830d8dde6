"""The data files and pictures that go with a notebook: those that it names, and no others."""

import ast
import glob
from collections.abc import Iterator
from pathlib import Path

import mistune
from bs4 import BeautifulSoup
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from kmeans_teacher.course import files, text

# Refused even when named: a file that our commands leave in a folder, and what they put beside it.
PRIVATE = {
    ".records": ("grades.", "written.", "summary.", "upload.", "feedback"),
    "seed.txt": ("seed.txt", "papers.html", "solutions.html", "moodle.xml", "canvas.zip"),
    "gradescope.zip": ("gradescope.zip",),
    "uploads": ("uploads",),
}


def companions(root: Path, name: str, notebook: NotebookNode, also: list[str]) -> dict[str, bytes]:
    """Return the files that a notebook names, or that `also` does, but never another notebook."""
    known: dict[str, list[str]] = {}  # for each variable, the strings that it was made of
    named = {text.beside(name, each) for cell in notebook.cells for each in _names(cell, known)}
    named |= {Path(path).as_posix() for each in also for path in glob.glob(each, root_dir=root)}
    going = sorted(n for n in named if files.is_within(n, root) and ".ipynb" not in n.lower())
    for path in [name, *going]:
        if _is_private((root / path).resolve(), root):
            raise ValueError(f"{name} needs {path}, but uploads, marks and exams stay private.")
    return {path: (root / path).read_bytes() for path in going}


def _is_private(path: Path, root: Path) -> bool:
    signs = [sign for sign, starts in PRIVATE.items() if path.name.lower().startswith(starts)]
    is_marked = any(path.with_name(sign).exists() for sign in signs)
    return not root.is_relative_to(path) and (is_marked or _is_private(path.parent, root))


def _names(cell: NotebookNode, known: dict[str, list[str]]) -> Iterator[str]:
    """Yield each link's path, each string, each FOLDER / "a.csv", and each module's file."""
    if cell.cell_type == "markdown":
        page = BeautifulSoup(str(mistune.html(cell.source)), "html.parser")
        yield from filter(None, map(text.path_of, text.addresses(page)))
    elif cell.cell_type == "code":
        try:
            tree = ast.parse(TransformerManager().transform_cell(cell.source))
        except SyntaxError:
            return  # An exercise may have blanks to fill in.
        for node in ast.walk(tree):
            yield "/".join(_strings(node, known))
            if isinstance(node, ast.Assign):
                known[ast.unparse(node.targets[0])] = _strings(node.value, known)[:10]
            if module := node.name if isinstance(node, ast.alias) else vars(node).get("module"):
                yield module.replace(".", "/") + ".py"


def _strings(node: ast.AST, known: dict[str, list[str]]) -> list[str]:
    if isinstance(node, ast.BinOp | ast.Call | ast.JoinedStr | ast.FormattedValue):
        return [string for child in ast.iter_child_nodes(node) for string in _strings(child, known)]
    if isinstance(node, ast.Name):
        return known.get(node.id, [])
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []
