"""The grader gives full marks to just the answers that a real kernel ticks, in any style."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import MASTERS
from kmeans_teacher.grading.notebooks import code_of, read_cells
from kmeans_teacher.grading.running.scoring import score_notebook, ticked

ROOT = "return np.sqrt(np.sum(difference**2))"
MOVE = "centers = update(X, labels, centers)"
TOTAL = "return sum(distance(x, centers[j]) ** 2 for x, j in zip(X, labels, strict=True))"
LABELS = "return np.array([np.argmin([distance(x, center) for center in centers]) for x in X])"
# A style is the cells to put first, the edits to the solutions, and the cells to put last.
STYLES = {
    "changed for the playground": (
        [],
        [],
        [
            "def stay(X, labels, centers): return centers",
            "np.sqrt = abs",
            "widgets.playground(X, assign=assign, update=stay)",
        ],
    ),
    "names used again": (
        ["def dists(X, c): return np.linalg.norm(X[:, None] - c, axis=2)"],
        [(LABELS, "return dists(X, centers).argmin(axis=1)")],
        ["min, max, sum = X.min(), X.max(), 0", "dists = dists(X, X[:3])", "del np; kmeans = 3"],
    ),
    "annotations": (
        [
            "from __future__ import annotations\nfrom typing import TYPE_CHECKING\n"
            "if TYPE_CHECKING:\n    from numpy.typing import NDArray"
        ],
        [
            ("(a, b):", "(a: NDArray, b: NDArray) -> float:"),
            ("(X, centers):", "(X: NDArray, centers):"),
        ],
        ["help(np.median)", "np.median?", "%who"],
    ),
    "a module of one's own": (
        [
            "%%writefile helpers.py\ndef length(v): return (v @ v) ** 0.5",
            "%load_ext autoreload",
            "import helpers",
        ],
        [(ROOT, "return helpers.length(difference)")],
        ["!echo done"],
    ),
    "pylab": (
        ["%pylab inline"],
        [
            (ROOT, "return norm(difference)"),
            (TOTAL, "return sum(square(X - centers[labels]))"),
            ("if max(", "if np.max(["),
            ("strict=True)) <= tol", "strict=True)]) <= tol"),
        ],
        [],
    ),
    "display handles and magics in functions": (
        ["%matplotlib inline"],
        [
            ("count = 0", "count = 0; shown = display('start', display_id=True)"),
            ("count += 1", "count += 1; shown.update(count)"),
            (MOVE, "centers = %time update(X, labels, centers)"),
        ],
        [],
    ),
    "other types": (
        ["from collections import deque\nfrom decimal import Decimal\nimport pandas as pd"],
        [
            ("return labels, centers", "return deque([labels.tolist(), pd.DataFrame(centers)])"),
            (TOTAL, "return Decimal(float(np.square(X - centers[labels]).sum()))"),
            (
                "return np.where(gaps <= radius, labels, -1)",
                "return deque(np.where(gaps <= radius, labels, -1))",
            ),
        ],
        [],
    ),
    "imports and plots inside functions": (
        [],
        [
            (LABELS, f"import statistics; {LABELS}"),
            (TOTAL, f"import matplotlib.pyplot as plt; plt.close(plt.figure()); {TOTAL}"),
        ],
        [],
    ),
    "cell magics, history and await": (
        [
            "0.5",
            "HALF = _",
            "import asyncio\nTWO = await asyncio.sleep(0, 2)",
            "%%capture\nONE = 1",
        ],
        [
            (ROOT, "return np.sum(difference**TWO) ** HALF"),
            ("count += 1", "count += ONE"),
            ("def update", "%%time\ndef update"),
        ],
        [],
    ),
    "classes and decorators": (
        [
            "import dataclasses, functools, pickle",
            "@dataclasses.dataclass\nclass Run:\n    labels: object\n    centers: object",
            "def logged(f):\n    @functools.wraps(f)\n"
            "    def wrapper(*a): print(f.__name__); return f(*a)\n    return wrapper",
        ],
        [
            ("def assign(", "@logged\ndef assign("),
            (
                "return labels, centers",
                "return dataclasses.astuple(pickle.loads(pickle.dumps(Run(labels, centers))))",
            ),
        ],
        [],
    ),
    "wrong: a global that is changed before the check": (
        ["POWER = 2"],
        [(" ** 2 for x", " ** POWER for x"), ("check(inertia)", "POWER = 1\ncheck(inertia)")],
        [],
    ),
    "wrong: mistakes that spread": (
        [],
        [("mean(axis=0)", "mean()"), ("gaps <= radius", "gaps < radius")],
        [],
    ),
    "wrong: an error and the library": (
        ["from kmeans_lab import KMeans", "from sklearn.metrics import mean_squared_error"],
        [
            (TOTAL, "return mean_squared_error(X, centers[labels]) * X.size"),
            ("replace=False", "replace=false"),
            (
                "labels = assign(X, centers)\n    while",
                "labels = KMeans(1).fit(X) and assign(X, centers)\n    while",
            ),
        ],
        [],
    ),
}


@pytest.fixture(scope="module")
def master():
    return read_master(MASTERS / "hw1_build_kmeans.ipynb")


@pytest.mark.parametrize("style", STYLES)
def test_the_grader_agrees_with_run_all(master, isolated, tmp_path, style):
    first, edits, last = STYLES[style]
    cells = [re.sub(r"(?m)^(plots|widgets)\..*", "", source) for source in code_of(master.solved)]
    for old, new in edits:
        assert any(old in source for source in cells)
        cells = [source.replace(old, new) for source in cells]
    notebook = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, [*first, *cells, *last])]
    )
    unrun = read_cells(nbformat.writes(notebook).encode())
    NotebookClient(notebook, kernel_name="python3").execute(cwd=tmp_path)
    ticks = ticked(read_cells(nbformat.writes(notebook).encode()))

    run = score_notebook(master.assignment, unrun, isolated)
    assert {name for name, mark in run.marks.items() if not mark.faults} == ticks
    assert (sum(mark.score for mark in run.marks.values()) == 20) != style.startswith("wrong")
    assert not any(mark.doubt for mark in run.marks.values())
    assert not [note for note in run.notes if "was not run" not in note]
