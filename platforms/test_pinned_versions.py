"""Every notebook, on the libraries that Colab and Pyodide have."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from kmeans_teacher.course import files, lite
from kmeans_teacher.course.colab import branch_of
from kmeans_teacher.course.contents import gather
from kmeans_teacher.course.links import Repository

ROOT = Path(__file__).parents[1]
NOTEBOOKS = files.notebooks()
PRINT_PACKAGES = "import sys; print(*{name.split('.')[0] for name in sys.modules})"
# Works every control once, and fails if a widget reports an error.
MOVE_CONTROLS = """
import gc
from kmeans_lab.widgets.live import Live

for live in [thing for thing in gc.get_objects() if issubclass(type(thing), Live)]:
    live.turn(1)
    assert live.error is None, live.problem
    assert live.picture.frame["data"]
"""


def run(notebook, python, folder, **variables):
    (folder / "kernels" / "pinned").mkdir(parents=True, exist_ok=True)
    spec = {"argv": [str(python), "-m", "ipykernel", "-f", "{connection_file}"], "env": variables}
    (folder / "kernels" / "pinned" / "kernel.json").write_text(json.dumps(spec))
    specs = KernelSpecManager(kernel_dirs=[str(folder / "kernels")])
    kernel = AsyncKernelManager(kernel_name="pinned", kernel_spec_manager=specs)
    return NotebookClient(notebook, kernel).execute(cwd=folder, cleanup_kc=True)


def packages(python):
    frozen = subprocess.check_output([python, "-m", "pip", "freeze"], text=True)
    return set(frozen.splitlines())


@pytest.fixture(scope="module")
def colab(cache, tmp_path_factory):
    """Colab's Python after a lecturer's lesson has installed the package, and read its data."""
    python, folder = cache / "colab" / "bin" / "python", tmp_path_factory.mktemp("colab")
    subprocess.run([python, "-m", "pip", "uninstall", "-qy", "kmeans-lab", "python-calamine"])
    before, course, branch = packages(python), folder / "course", folder / "branch"
    code = "from kmeans_lab import datasets\nassert datasets.read_table('a.csv').shape == (2, 2)"
    lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    contents = {"course.toml": b'lessons = ["a.ipynb"]', "a.csv": b"x,y\n1,5\n4,2\n"}
    files.put(contents | {"a.ipynb": nbformat.writes(lesson).encode()}, course)
    repository = Repository("file://", str(branch).lstrip("/"), None)
    files.put(branch_of(gather(course), repository), branch)
    git = ["git", "-C", branch, "-c", "user.name=tests", "-c", "user.email=tests@example.org"]
    for command in ["init", "-qb", "colab"], ["add", "."], ["commit", "-qm", "The course"]:
        subprocess.run([*git, *command], check=True)

    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(cache / "colab-wheels")}
    run(
        nbformat.read(branch / "a.ipynb", 4), python, folder, PYTHONPATH="", **offline
    )  # No restart.
    assert before < packages(python)
    assert len(packages(python) - before) == 2
    return python


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_on_colabs_versions(colab, tmp_path, name):
    notebook = nbformat.reads(NOTEBOOKS[name].decode(), 4)
    notebook.cells.append(nbformat.v4.new_code_cell(MOVE_CONTROLS))
    run(notebook, colab, tmp_path, PYTHONPATH="")


@pytest.fixture(scope="module")
def site_wheels(tmp_path_factory):
    """The wheels that the site serves, unpacked."""
    folder = tmp_path_factory.mktemp("wheels")
    for name, content in map(lite.wheel, [*lite.PRELOADED, "chardet"]):
        (folder / name).write_bytes(content)
        shutil.unpack_archive(folder / name, folder / "unpacked", "zip")
    return folder / "unpacked"


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_on_pyodides_versions_with_just_what_its_first_cell_loads(
    cache, site_wheels, tmp_path, name
):
    notebook = nbformat.reads(NOTEBOOKS[name].decode(), 4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    set_up = lite.FOR_TABLES if re.search(lite.READS_TABLES, code) else ""
    loaded = set(set_up.replace("-", "_").split())
    notebook.cells += map(nbformat.v4.new_code_cell, [MOVE_CONTROLS, PRINT_PACKAGES])
    run(
        notebook,
        cache / "pyodide-versions" / "bin" / "python",
        tmp_path,
        PYTHONPATH=str(site_wheels),
    )

    imported = set(notebook.cells[-1].outputs[0].text.split())
    assert "pytz" not in imported
    if not re.search(
        r"\bsklearn\b", code
    ):  # Pyodide loads that itself, and it uses pandas if it can.
        assert imported & {"pandas", "python_calamine", "chardet", "scipy", "narwhals"} <= loaded
        assert ("pandas" in loaded) == ("pandas" in imported)
