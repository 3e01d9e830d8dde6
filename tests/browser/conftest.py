"""One JupyterLab and one Chromium for each file of tests, and a notebook for each."""

from contextlib import contextmanager
from itertools import count

import lab_driver
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notebooks")


@pytest.fixture(scope="module")
def lab(folder):
    if not lab_driver.find_chromium():
        pytest.skip("No Chromium on the PATH. Install one, or name it in KMEANS_LAB_CHROMIUM.")
    with lab_driver.jupyterlab(folder) as server, lab_driver.chromium() as browser:
        yield browser, server


@pytest.fixture(scope="module")
def notebook_of(lab, folder):
    """`with notebook_of(*cells) as notebook` has run the cells, and fails on a script error."""
    numbers = count()

    @contextmanager
    def run(*cells, **window):
        name = lab_driver.write_notebook(folder / f"{next(numbers)}.ipynb", *cells)
        with lab_driver.open_notebook(*lab, name, **window) as notebook:
            errors = []
            notebook.page.on("pageerror", lambda error: errors.append(error.stack))
            notebook.path = folder / name
            notebook.run_all()
            yield notebook
            assert not [error for error in errors if "blob:" in error]  # Where our script lives.

    return run
