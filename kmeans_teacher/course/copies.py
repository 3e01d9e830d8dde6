"""Copies of the notebooks that work away from their folder: on a page, in the browser, on Colab."""

import base64
import copy
import mimetypes
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from nbformat import NotebookNode

from kmeans_teacher.course.links import Repository

# The address in ![text](address) or <img src="address">. Code is matched too, to be left alone.
PICTURE = re.compile(
    r"(?P<code>```.*?```|`[^`]*`)"
    r"|(?P<start>!\[[^\]]*\]\(|<img\b[^>]*?\bsrc=[\"'])(?P<address><[^>]+>|[^)\"']+?)(?=\s+\"|[)\"'])",
    re.DOTALL,
)
# What a notebook needs beyond NumPy, matplotlib and the widgets, by what its code mentions.
EXTRAS = {r"\b(read_table|own_data)\b": ["pandas", "python-calamine", "chardet"]}
IN_THE_BROWSER = """\
# Run this first. It loads the course into this tab, and installs nothing on your computer.
# What you save stays in this browser. File > Download gives you a copy to keep or to hand in.
%pip install -q {}"""
ON_COLAB = """\
# Run this first. It adds the course to Colab, and changes none of Colab's own packages.
# To keep your work, choose File > Save a copy in Drive.
%pip install -q --no-deps python-calamine "git+{}\""""


def read(name: str, content: bytes, folder: Path) -> NotebookNode:
    """Return a notebook with its pasted and linked pictures inside its text."""
    try:
        notebook = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except Exception:
        raise ValueError(f"{folder / name} is not a notebook.") from None
    for cell in notebook.cells:
        if re.search(r"(?m)^\s*# BEGIN (QUESTION|SOLUTION)", cell.source):
            raise ValueError(f"{folder / name} is a master, with solutions. Move it elsewhere.")
        if cell.cell_type == "markdown":
            cell.source = _with_pictures(cell.source, cell.pop("attachments", {}), folder / name)
    return notebook


def _with_pictures(text: str, pasted: dict[str, dict[str, str]], notebook: Path) -> str:
    def embed(found: re.Match[str]) -> str:
        address = urlsplit((found["address"] or "").strip("<> "))
        if found["code"] or address.netloc or address.scheme not in ("", "attachment"):
            return found[0]
        name = unquote(address.path)
        kind, file = mimetypes.guess_type(name)[0] or "", notebook.parent / name
        if address.scheme and name in pasted:
            kind, data = next(iter(pasted[name].items()))
        elif kind.startswith("image/") and file.is_file():
            data = base64.b64encode(file.read_bytes()).decode()
        else:
            raise ValueError(f"{notebook} shows the picture {name}, which is not there.")
        return f"{found['start']}data:{kind};base64,{''.join(data.split())}"

    return PICTURE.sub(embed, text)


def for_the_browser(notebook: NotebookNode) -> bytes:
    """Return the copy for JupyterLite, whose first code cell loads just what this one needs."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    extras = [name for uses, names in EXTRAS.items() if re.search(uses, code) for name in names]
    kernel = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
    return _with_setup(notebook, IN_THE_BROWSER.format(" ".join(["kmeans-lab", *extras])), kernel)


def for_colab(notebook: NotebookNode, repository: Repository) -> bytes:
    """Return the copy for Colab, which has all that the package needs but one small library."""
    address = repository.url + (f"@{repository.branch}" if repository.branch else "")
    if not re.fullmatch(r"[\w:/.@~%+-]+", address):
        raise ValueError(f"{address} has a character that cannot go into a pip command.")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return _with_setup(notebook, ON_COLAB.format(address), kernel)


def _with_setup(notebook: NotebookNode, source: str, kernel: dict[str, str]) -> bytes:
    notebook, setup = copy.deepcopy(notebook), nbformat.v4.new_code_cell(source, id="set-up")
    if notebook.nbformat_minor < 5:
        del setup["id"]
    kinds = [cell.cell_type for cell in notebook.cells]
    notebook.cells.insert(kinds.index("code") if "code" in kinds else len(kinds), setup)
    notebook.metadata.kernelspec = kernel
    return nbformat.writes(notebook).encode()
