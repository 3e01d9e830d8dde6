"""The code that reproduces what is on screen."""

from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython

from ...kmeans import KMeans
from .run import OwnCode


def recipe(model: KMeans, data: str, scaler: Any, own_code: OwnCode, index: int) -> str:
    """Return code that sets `step` to this step of the run on the expression `data`.

    >>> print(recipe(KMeans(2, random_state=5), "X", None, {}, 3))
    from kmeans_lab import KMeans
    step = list(KMeans(n_clusters=2, random_state=5).steps(X))[3]
    """
    imports = ["KMeans", *(["datasets"] if data.startswith("datasets.") else [])]
    if scaler is not None:
        imports.insert(1, type(scaler).__name__)
        data = f"{type(scaler).__name__}().fit_transform({data})"
    defaults = KMeans().get_params() | {"n_clusters": None}
    settings = ", ".join(
        f"{name}={_source(value)}"
        for name, value in model.get_params().items()
        if _source(value) != _source(defaults[name])
    )
    arguments = ", ".join([data, *(f"{name}={_source(f)}" for name, f in own_code.items())])
    return (
        f"from kmeans_lab import {', '.join(imports)}\n"
        f"step = list(KMeans({settings}).steps({arguments}))[{index}]"
    )


def variable_holding(value: object) -> str | None:
    """Return the name that the notebook has for this very object, if it has one."""
    variables = list(getattr(get_ipython(), "user_ns", {}).items())
    return next((name for name, held in variables if held is value and name[0] != "_"), None)


def this_cells_output() -> str:
    """Return an expression for the value of the running cell, for a widget given no name."""
    shell = get_ipython()
    return f"Out[{shell.displayhook.prompt_count}]" if shell else "widget"


def _source(value: Any) -> str:
    if callable(value):
        return variable_holding(value) or getattr(value, "__name__", repr(value))
    return repr(value.tolist() if isinstance(value, np.ndarray) else value).replace("'", '"')
