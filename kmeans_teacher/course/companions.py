"""The data files and pictures that go with a notebook: those that it names, and no others."""

import ast
import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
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


def companions(root: Path, name: str, words: list[str]) -> dict[str, bytes]:
    """Return the files whose paths from `name` the words spell, but never another notebook."""
    named, found = set[str](), {posixpath.dirname(name) or "."}
    while found:  # A path may come in parts, as in FOLDER / "a.csv".
        named |= found
        folders = [n for n in found if os.path.isdir(root / n) and not n.startswith("..")]
        found = {posixpath.normpath(f"{n}/{word}") for n in folders for word in words} - named
    going = sorted(n for n in named if files.is_within(n, root) and ".ipynb" not in n.lower())
    for path in [name, *going]:
        if _is_private((root / path).resolve(), root):
            raise ValueError(f"{name} needs {path}, but uploads, marks and exams stay private.")
    return {path: (root / path).read_bytes() for path in going}


def _is_private(path: Path, root: Path) -> bool:
    signs = [sign for sign, starts in PRIVATE.items() if path.name.lower().startswith(starts)]
    is_marked = any(path.with_name(sign).exists() for sign in signs)
    return not root.is_relative_to(path) and (is_marked or _is_private(path.parent, root))


def words_in(notebook: NotebookNode) -> Iterator[str]:
    """Yield the path in each link, each string in the code, and each imported module's file."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            page = BeautifulSoup(str(mistune.html(cell.source)), "html.parser")
            yield from filter(None, map(text.path_of, text.addresses(page)))
        elif cell.cell_type == "code":
            with suppress(SyntaxError):  # An exercise may have blanks to fill in.
                for node in ast.walk(ast.parse(TransformerManager().transform_cell(cell.source))):
                    if isinstance(node, ast.Constant) and isinstance(node.value, str):
                        yield node.value
                    elif isinstance(node, ast.alias | ast.ImportFrom):
                        module = node.name if isinstance(node, ast.alias) else node.module
                        yield f"{module}".replace(".", "/") + ".py"
