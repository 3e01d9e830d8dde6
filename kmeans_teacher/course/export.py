"""The course as linked web pages, with or without a way to run it.

Each page is one file with no script, since an LMS may block scripts and outside addresses.
"""

import copy
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from pygments.formatters import HtmlFormatter

from kmeans_teacher.course import colab, files, links, lite, text
from kmeans_teacher.course.contents import Course, render
from kmeans_teacher.course.pages import body_of, page_of


def website(
    course: Course, repository: links.Repository | None, live: bool, pyodide: Path | None
) -> dict[str, bytes]:
    """Return a page for each notebook, a front page, and all that they link to."""
    bodies = {page_of(name): _body(course, name) for name in course.notebooks}
    if "index.html" in {*bodies, *course.data()}:
        raise ValueError("index.html is the front page. Give your own `index` another name.")
    site = course.data() | {name: course.copy_of(name) for name in course.outline.homework}
    _refuse_dead_links(bodies, {*site, *bodies, "index.html"})
    shared = {"course": course, "bodies": bodies, "live": live, "repository": repository}
    shared |= {"page_of": page_of, "code": HtmlFormatter()}
    site |= {page_of(n): render("lesson.html", name=n, **shared).encode() for n in course.notebooks}
    site["index.html"] = render("index.html", **shared).encode()
    if repository:
        site |= {f"colab/{n}": file for n, file in colab.branch_of(course, repository).items()}
    if live:
        site |= {f"live/{n}": content for n, content in lite.build(course, pyodide).items()}
        site[".nojekyll"] = b""
    return site


def _body(course: Course, name: str) -> BeautifulSoup:
    notebook = copy.deepcopy(course.notebooks[name])
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if code and not any(cell.outputs for cell in code):  # as the homework is saved
        # With no registered kernel to choose from, Jupyter starts this very Python.
        kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        folder = (course.folder / name).parent if name in course.own else files.source()
        client = NotebookClient(notebook, kernel, allow_errors=True)
        client.execute(cwd=folder, cleanup_kc=True, stderr=subprocess.DEVNULL)
        for error in (out for cell in code for out in cell.outputs if "ename" in out):
            print(f"{name} was run, and its page shows {error.ename}: {error.evalue}")
    for cell in code:
        if name in course.outline.homework and re.search(r"(?m)^check\(", cell.source):
            cell.outputs = []  # A diagnosis would give the answer away.
    hidden = [{"slide_type": "notes"}, {"slide_type": "skip"}] if name == "presenter.ipynb" else []
    return body_of([c for c in notebook.cells if c.metadata.get("slideshow") not in hidden])


def _refuse_dead_links(bodies: dict[str, BeautifulSoup], present: set[str]) -> None:
    def is_dead(page: str, address: str) -> bool:
        if (path := text.path_of(address)) is None:
            return False
        target, place = text.beside(page, path), unquote(urlsplit(address).fragment)
        if target in bodies and place not in ("", "top"):
            return not any(bodies[target].find(True, {key: place}) for key in ("id", "name"))
        return target not in present

    dead = [f"\n  {p}: {a}" for p in bodies for a in text.addresses(bodies[p]) if is_dead(p, a)]
    if dead:
        raise ValueError(f"Nothing was exported, because these links lead nowhere:{''.join(dead)}")
