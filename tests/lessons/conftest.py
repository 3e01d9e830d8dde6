"""`lesson("02")` runs a notebook's own cells, and returns the variables that they leave.

These tests are about the lessons that are named here. A lecturer's added lesson is free to differ.
"""

import io
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
NAMES = [
    "00_start_here",
    "01_the_algorithm",
    "02_randomness",
    "03_cluster_shape",
    "04_metric_choice",
    "05_scaling",
    "06_cost",
    "07_choosing_k",
    "08_colors_and_digits",
    "09_your_own_data",
    "10_beyond_kmeans",
    "11_many_features",
]
LESSONS = [NOTEBOOKS / f"{name}.ipynb" for name in NAMES]
OTHERS = [NOTEBOOKS / "glossary.ipynb", NOTEBOOKS / "presenter.ipynb"]


def pytest_generate_tests(metafunc):
    """`path` is each lesson in turn, and `any_path` takes in the glossary and the presenter too."""
    for name, paths in {"path": LESSONS, "any_path": LESSONS + OTHERS}.items():
        if name in metafunc.fixturenames:
            metafunc.parametrize(name, paths, ids=lambda path: path.stem)


@pytest.fixture(scope="session")
def lesson_paths():
    return LESSONS


@pytest.fixture(scope="session")
def lesson():
    @cache
    def run(number):
        (path,) = [path for path in LESSONS + OTHERS if path.name.startswith(number)]
        cells, variables = nbformat.read(path, as_version=4).cells, {}
        with redirect_stdout(io.StringIO()) as printed:
            for cell in cells:
                if cell.cell_type == "code":
                    exec(compile(cell.source, f"{path.name}, cell {cell.id}", "exec"), variables)
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        return SimpleNamespace(**variables, printed=printed.getvalue(), prose=prose)

    return run
