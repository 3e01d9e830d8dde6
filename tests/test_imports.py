"""Imports run one way, as docs/layout.md says."""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path

import kmeans_lab

PACKAGE = Path(kmeans_lab.__file__).parent
MAY_IMPORT = {
    "algorithm": set(),
    "datasets": {"algorithm"},
    "tracing": set(),
    "plots": {"algorithm"},
    "exam": set(),
    "widgets": {"algorithm", "datasets", "plots", "exam", "tracing"},
    "homework": {"algorithm", "datasets", "tracing"},
}


def layer(module):
    """A module's layer is its top folder, however deep within it the module lies."""
    name = [*module.split("."), ""][1]
    return name if name in MAY_IMPORT else "algorithm"


def imports():
    """Each module of the package, with each name that it imports."""
    for file in PACKAGE.rglob("*.py"):
        parts = file.relative_to(PACKAGE.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                base = ""
                if isinstance(node, ast.ImportFrom):
                    base = "." * node.level + (node.module or "")
                    base = resolve_name(base, ".".join(parts[:-1])) + "."
                yield from ((".".join(parts), base + alias.name) for alias in node.names)


def test_each_layer_imports_only_those_below_it():
    inner = [(module, name) for module, name in imports() if name.startswith("kmeans_lab.")]
    assert ("kmeans_lab.kmeans", "kmeans_lab.lloyd.Step") in inner
    assert [(m, n) for m, n in inner if layer(n) not in {layer(m), *MAY_IMPORT[layer(m)]}] == []


def test_what_a_student_imports_never_imports_what_a_lecturer_runs():
    assert [(m, n) for m, n in imports() if n.startswith("kmeans_teacher")] == []


def test_checking_input_calls_nothing_else_in_the_package():
    """`check` counts a call into the algorithm as borrowing, but not one into `encoding`."""
    used = {name for module, name in imports() if module.startswith("kmeans_lab.encoding")}
    assert {name.split(".")[1] for name in used if name.startswith("kmeans_lab.")} == {"encoding"}


def test_the_algorithm_needs_only_numpy():
    used = {(m, name.split(".")[0]) for m, name in imports() if layer(m) == "algorithm"}
    assert {
        (m, n) for m, n in used if n not in {"kmeans_lab", "numpy", *sys.stdlib_module_names}
    } == {
        ("kmeans_lab.engine.estimator", "sklearn"),  # In a method that only scikit-learn calls.
        ("kmeans_lab.encoding.frames", "narwhals"),  # These two, for another library's table.
        ("kmeans_lab.encoding.frames", "pandas"),
    }
