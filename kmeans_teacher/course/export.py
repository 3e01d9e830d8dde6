"""The course as linked web pages, with or without a way to run it.

Each page is one file with no script, since an LMS may block scripts and outside addresses:
pictures are embedded, and formulas become MathML.
"""

import copy
import posixpath
import subprocess
from html import escape
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from pygments.formatters import HtmlFormatter

from kmeans_teacher.course import copies, links, lite
from kmeans_teacher.course.files import FIRST_LESSON
from kmeans_teacher.course.pages import body_of

PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<nav>{navigation}</nav>
<main>{body}</main>
</body>
</html>
"""
STILL = "These pages show still pictures. To move the sliders, open the notebooks."
LIVE = (
    "Read each page here, or press <b>Run in your browser</b> to move its sliders and change its "
    "code. There is nothing to install, and your work stays in your browser."
)


def website(
    contents: dict[str, bytes],
    folder: Path,
    repository: links.Repository | None = None,
    live: bool = False,
    pyodide: Path | None = None,
) -> dict[str, bytes]:
    """Return a page for each of the notebooks of `folder`, an index, and all that they link to."""
    notebooks = {name: copies.read(name, content, folder) for name, content in contents.items()}
    site, lists = {}, {"Lessons": "", "Homework": ""}
    if live:
        app = lite.build(
            {name: copies.for_the_browser(n) for name, n in notebooks.items()}, pyodide
        )
        site = {f"live/{name}": content for name, content in app.items()} | {".nojekyll": b""}
    for name, notebook in notebooks.items():
        page, up = name.removesuffix(".ipynb") + ".html", "../" * name.count("/")
        body = body_of(_with_outputs(notebook, (folder / name).parent))
        title = body.h1.get_text() if body.h1 else name
        navigation = _link(f"{up}index.html", "Contents") + _buttons(name, up, repository, live)
        if is_homework := name.startswith("homework/"):
            site[name] = contents[name]
            navigation += _link(quote(posixpath.basename(name)), "Notebook", " download")
        if repository:
            site[f"colab/{name}"] = copies.for_colab(notebook, repository)
        site[page] = _page(title, navigation, str(body))
        lists["Homework" if is_homework else "Lessons"] += f"<li>{_link(quote(page), title)}</li>"
    index = "".join(f"<h2>{part}</h2><ul>{items}</ul>" for part, items in lists.items() if items)
    first = FIRST_LESSON if FIRST_LESSON in notebooks else next(iter(notebooks))
    index = f"<h1>k-means</h1><p>{LIVE if live else STILL}</p>{index}"
    return site | {"index.html": _page("k-means", _buttons(first, "", repository, live), index)}


def _with_outputs(notebook: nbformat.NotebookNode, folder: Path) -> nbformat.NotebookNode:
    """Run a notebook that was saved with no output, as the homework is, to get its pictures."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if not code or any(cell.outputs for cell in code):
        return notebook
    # With no registered kernel to choose from, Jupyter starts this very Python.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(copy.deepcopy(notebook), kernel, allow_errors=True)
    return client.execute(cwd=folder, cleanup_kc=True, stderr=subprocess.DEVNULL)


def _buttons(name: str, up: str, repository: links.Repository | None, live: bool) -> str:
    button, buttons = ' class="button"', ""
    if live:
        buttons += _link(
            f"{up}live/lab/index.html?path={quote(name)}", "Run in your browser", button
        )
    if repository and (on_colab := links.colab_link(repository, name)):
        buttons += _link(on_colab, "Colab", button)
    elif repository:  # Colab opens links only to GitHub, but takes any notebook as an upload.
        buttons += _link(f"{up}colab/{quote(name)}", "Download for Colab", f"{button} download")
    if repository:
        buttons += _link(links.binder_link(repository, name), "Binder", button)
    return buttons


def _page(title: str, navigation: str, body: str) -> bytes:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    style += HtmlFormatter().get_style_defs(".highlight")
    return PAGE.format(title=escape(title), style=style, navigation=navigation, body=body).encode()


def _link(address: str, text: str, attributes: str = "") -> str:
    return f'<a href="{escape(address)}"{attributes}>{escape(text)}</a>'
