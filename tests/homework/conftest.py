import ast
import re

import numpy as np
import pytest

from kmeans_lab import KMeans, StandardScaler
from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import MASTERS
from kmeans_teacher.grading.notebooks import read_cells


@pytest.fixture(scope="session")
def masters():
    return [read_master(path) for path in sorted(MASTERS.glob("*.ipynb"))]


@pytest.fixture(scope="session")
def definitions():
    """The source of each master solution, by the name of its task."""
    cells = [cell for path in MASTERS.glob("*.ipynb") for cell in read_cells(path.read_bytes())]
    sources = [cell.source for cell in cells if cell.kind == "code" and "SOLUTION" in cell.source]
    nodes = [
        ast.parse(re.sub(r'(?s)""" # BEGIN PROMPT.*END PROMPT', "", s)).body[0] for s in sources
    ]
    return {node.name: ast.unparse(node) for node in nodes}


@pytest.fixture(scope="session")
def solutions(definitions):
    """Return a fresh namespace with the master solutions in it."""

    def define():
        names = {"np": np, "KMeans": KMeans, "StandardScaler": StandardScaler}
        exec("\n".join(definitions.values()), names)
        return names

    return define
