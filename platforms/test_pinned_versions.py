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

from kmeans_teacher.course import copies, files, lite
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
    """Colab's Python after the set-up cell has installed a clone of this project."""
    python, folder = cache / "colab" / "bin" / "python", tmp_path_factory.mktemp("colab")
    subprocess.run([python, "-m", "pip", "uninstall", "-qy", "kmeans-lab", "python-calamine"])
    before, clone = packages(python), folder / "course"
    for name in "kmeans_lab", "kmeans_teacher", "notebooks", "tools":
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, clone)
    git = ["git", "-C", clone, "-c", "user.name=tests", "-c", "user.email=tests@example.org"]
    for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "The course"]:
        subprocess.run([*git, *command], check=True)

    first = copies.read("", NOTEBOOKS[files.FIRST_LESSON], ROOT)
    copy = copies.for_colab(first, Repository("file://", str(clone).lstrip("/"), None))
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(cache / "colab-wheels")}
    run(nbformat.reads(copy.decode(), 4), python, folder, PYTHONPATH="", **offline)  # No restart.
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
    for name, content in map(lite.wheel, lite.WHEELS):
        (folder / name).write_bytes(content)
        shutil.unpack_archive(folder / name, folder / "unpacked", "zip")
    return folder / "unpacked"


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_on_pyodides_versions_with_just_what_its_first_cell_loads(
    cache, site_wheels, tmp_path, name
):
    copy = copies.for_the_browser(copies.read(name, NOTEBOOKS[name], files.source()))
    notebook = nbformat.reads(copy.decode(), 4)
    (setup,) = [cell for cell in notebook.cells if "%pip" in cell.source]
    loaded = set(setup.source.replace("-", "_").splitlines()[-1].split())
    setup.source = ""
    notebook.cells += map(nbformat.v4.new_code_cell, [MOVE_CONTROLS, PRINT_PACKAGES])
    run(
        notebook,
        cache / "pyodide-versions" / "bin" / "python",
        tmp_path,
        PYTHONPATH=str(site_wheels),
    )

    imported = set(notebook.cells[-1].outputs[0].text.split())
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    if not re.search(
        r"\bsklearn\b", code
    ):  # Pyodide loads that itself, and it uses pandas if it can.
        assert imported & {"pandas", "python_calamine", "chardet", "scipy", "narwhals"} <= loaded
        assert ("pandas" in loaded) == ("pandas" in imported)
