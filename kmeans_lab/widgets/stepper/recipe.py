"""The code that reproduces what is on screen, in any later session and without the widget."""

from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython

from ... import KMeans
from ...datasets import SHAPES
from .scene import Scene
from .setup import Board


def recipe(scene: Scene, index: int, data: str | None) -> str:
    """Return code that sets `step` to this step. `data` is code that gives the unedited points."""
    board, model, scaler = scene.setup.board, scene.model, scene.setup.data.scaler
    if model is None:
        return "# There are no centers yet."
    imports = ["KMeans", *(["datasets"] if scene.setup.shape else [])]
    lines = []
    if data is None or board.is_edited:
        lines = _edits(board, data) if data else [f"points = np.array({_source(board.points.X)})"]
        lines, data = ["import numpy as np", *lines], "points"
    if scaler is not None:
        imports.insert(1, type(scaler).__name__)
        data = f"{type(scaler).__name__}().fit_transform({data})"
    defaults = KMeans().get_params() | {"n_clusters": None}
    settings = ", ".join(
        f"{name}={_source(value)}"
        for name, value in model.get_params().items()
        if _source(value) != _source(defaults[name])
    )
    arguments = ", ".join([data, *(f"{name}={_source(f)}" for name, f in scene.own_code.items())])
    lines.insert(bool(lines), f"from kmeans_lab import {', '.join(imports)}")
    return "\n".join([*lines, f"step = list(KMeans({settings}).steps({arguments}))[{index}]"])


def data_code(scene: Scene, given: Any) -> str | None:
    """Return code that gives the unedited points, if they are a shape or a notebook's variable."""
    if scene.setup.shape:
        return f"datasets.{SHAPES[scene.setup.shape].__name__}().X"
    name = None if scene.setup.board.points.left_out else _variable_holding(given)
    return f"{name}.X" if name and hasattr(given, "feature_names") else name


def _edits(board: Board, data: str) -> list[str]:
    """Return the lines that erase, move and add points as the user did."""
    original = board.original.X
    kept, added = np.split(board.points.X, [len(board.kept)])
    erased = np.setdiff1d(np.arange(len(original)), board.kept)
    moved = np.flatnonzero((kept != original[board.kept]).any(axis=1))
    lines = [f"points = np.array({data}, dtype=float)"]
    if len(erased):
        lines.append(f"points = np.delete(points, {_source(erased)}, axis=0)")
    if len(moved):
        lines.append(f"points[{_source(moved)}] = {_source(kept[moved])}")
    if len(added):
        lines.append(f"points = np.vstack([points, {_source(added)}])")
    return lines


def _variable_holding(value: object) -> str | None:
    variables = list(getattr(get_ipython(), "user_ns", {}).items())
    return next((name for name, held in variables if held is value and name[0] != "_"), None)


def _source(value: Any) -> str:
    if callable(value):
        return _variable_holding(value) or getattr(value, "__name__", repr(value))
    return repr(value.tolist() if isinstance(value, np.ndarray) else value).replace("'", '"')
