from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from kmeans_teacher.course import files
from kmeans_teacher.course.outline import read_outline


@pytest.fixture(scope="session")
def ours():
    """The project's own notebooks, and none that a lecturer has added to a clone."""
    return read_outline(Path(files.__file__).with_name("starter"))


@pytest.fixture
def write():
    """Write a notebook of one Markdown cell, and perhaps a code cell that has been run."""

    def write(path, text, code=""):
        cells = [new_markdown_cell(text, id="text")]
        if code:
            cells.append(new_code_cell(code, id="code", outputs=[new_output("stream", text="ran")]))
        files.write_file(Path(path), nbformat.writes(new_notebook(cells=cells)).encode())

    return write


@pytest.fixture
def mine(tmp_path, monkeypatch, write):
    """Work in a lecturer's folder, beside a package of three lessons and two assignments."""
    package = tmp_path / "package"
    the_map = (
        "Lessons 01 to 02 are good.\n\n| Lesson | Question |\n|---|---|\n| [1](01.ipynb) | A |"
    )
    write(package / files.FIRST_LESSON, f"# Start\n\n{the_map}\n\nBye.\n\n**Next:** [1](01.ipynb)")
    write(package / "01.ipynb", "# One\n\n**About 5 minutes.**\n\n**Next:** [2](02.ipynb) Rest.")
    write(
        package / "02.ipynb", "# Two\n\nSee [one](01.ipynb#One).\n\nThat is the end of the course."
    )
    for name in "hw1", "hw2":
        write(package / f"homework/{name}.ipynb", f"# {name}\n\nAfter [two](../02.ipynb).")
    monkeypatch.setattr(files, "source", lambda: package)
    (tmp_path / "mine").mkdir()
    monkeypatch.chdir(tmp_path / "mine")
    return tmp_path / "mine"
