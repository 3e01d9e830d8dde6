import os
import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

WIDGET_AND_STILL = """
import ipywidgets
display(ipywidgets.IntSlider(description="K"))
display({"image/png": "aGk=", "text/plain": "Three clusters"}, raw=True)
"""


def run(*arguments):
    env = os.environ | {"PYTEST_ADDOPTS": ""}  # it could make the inner pytest run this file again
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=env)


def test_a_refreshed_notebook_keeps_its_picture_and_passes_nbval(tmp_path, pytestconfig):
    tool, path = pytestconfig.rootpath / "tools/refresh.py", tmp_path / "lesson.ipynb"
    cell = new_code_cell(WIDGET_AND_STILL, metadata={"tags": ["figure"]})
    nbformat.write(new_notebook(cells=[cell]), path)
    assert run(tool, path).returncode == 0
    first = path.read_bytes()

    notebook = nbformat.read(path, as_version=4)
    widget, still = notebook.cells[0].outputs
    assert list(widget.data) == ["text/plain"]
    assert still.data == {"image/png": "aGk=", "text/plain": "Three clusters"}
    assert notebook.cells[0].metadata == {"tags": ["figure"]}
    assert "widgets" not in notebook.metadata
    assert "1 passed" in run("-m", "pytest", "--nbval", path).stdout

    assert run(tool, path).returncode == 0
    assert path.read_bytes() == first


def test_a_notebook_that_raises_is_left_as_it_was(tmp_path, pytestconfig):
    path = tmp_path / "lesson.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path)
    before = path.read_bytes()
    result = run(pytestconfig.rootpath / "tools/refresh.py", path)
    assert result.returncode == 1
    assert "ZeroDivisionError" in result.stderr
    assert path.read_bytes() == before
