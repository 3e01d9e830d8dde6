"""What outlasts the playground: the code that reproduces a step, and a film of the whole run."""

import io
from functools import partial
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from PIL import Image

from ... import KMeans
from ..stage import Stage
from .scene import Scene
from .setup import Board

MOST_STEPS = 120  # Of a longer run, the film shows this many, evenly spread.
MOST_GLIDES = 12  # Later updates move the centers too little to need one.
GLIDE = (0.1, 0.3, 0.5, 0.7, 0.9)
GLIDE_MILLISECONDS, STEP_MILLISECONDS, END_MILLISECONDS = 70, 700, 2500
RATIO = 1.25


def film(scene: Scene, stage: Stage, view: tuple[int, int]) -> bytes:
    """Return every step of the run, with the centers gliding, as the contents of a GIF file."""
    n_steps = len(scene.steps)
    if n_steps == 0:
        raise ValueError("There is no run to save yet. Place some centers.")
    frames, durations = [], []
    for index in np.linspace(0, n_steps - 1, min(n_steps, MOST_STEPS)).round().astype(int):
        glides = scene.steps[index].phase == "update" and index <= 2 * MOST_GLIDES
        hold = STEP_MILLISECONDS if index <= 2 * MOST_GLIDES else STEP_MILLISECONDS // 5
        for share in (*GLIDE, 1) if glides else (1,):
            stage.compose(partial(scene.draw, index, index - 1 + share, view), RATIO)
            frames.append(Image.open(io.BytesIO(stage.snapshot().data)))
            durations.append(hold if share == 1 else GLIDE_MILLISECONDS)
    durations[-1] = END_MILLISECONDS
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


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
        return f"datasets.{scene.setup.shape}().X"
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
