"""The playground: k-means one step at a time."""

from numbers import Integral
from typing import Any

import numpy as np

from ... import KMeans
from ...datasets import SHAPES
from ...encoding import as_numbers
from ...lloyd import Assign, Update
from ...metrics import get_metric
from ..views import MOST_CLUSTERS
from .setup import BY_HAND, Board, Setup
from .widget import Playground


def playground(
    X: Any = None,
    *,
    n_clusters: int | None = None,
    init: Any = None,
    metric: Any = "euclidean",
    random_state: int = 12,
    assign: Assign | None = None,
    update: Update | None = None,
) -> Playground:
    """Return a widget that steps through k-means, with centers and points that can be dragged.

    Parameters
    ----------
    X : array of shape (n_samples, n_features), DataFrame or Dataset, optional
        By default there is a menu of shapes. Of more than 20,000 rows, a sample is used.
    n_clusters, init, metric, random_state
        Where the controls start; see `KMeans`. By default three centers start at random
        locations, or at random points under a metric that allows nothing between the points.
    assign, update : functions, optional
        Your own `assign(X, centers)` and `update(X, labels, centers)`, to run in place of ours.
        Each of their steps is compared with the right one, and what differs is marked in red.

    Returns
    -------
    Playground
        Its `X`, `step`, `steps` and `code` are the data, the step on screen, the whole run,
        and the Python that reproduces the step.

    Examples
    --------
    >>> widget = playground([[0, 0], [2, 0], [10, 0]], init=[[0, 0], [2, 0]])
    >>> widget.controls["index"].value = 3
    >>> widget.caption
    '1 point changed cluster; inertia fell from 32 to 20.'
    >>> widget.step.labels
    array([0, 0, 1])
    """
    own_code = {name: f for name, f in [("assign", assign), ("update", update)] if f is not None}
    for name, function in own_code.items():
        if not callable(function):
            raise ValueError(
                f"Pass the function itself, as in {name}=my_{name}, without calling it."
            )
    if not isinstance(random_state, Integral):
        raise ValueError(f"random_state must be a whole number here, but it is {random_state!r}.")
    if init is None:
        init = "uniform" if get_metric(metric).continuous else "random"
    shape = next(iter(SHAPES)) if X is None else ""
    board = Board.of(SHAPES[shape]() if shape else X)
    if n_clusters is None:
        n_clusters = len(init) if np.ndim(init) > 0 else board.points.most_clusters(3)
    # This refuses bad settings, in the library's words.
    KMeans(n_clusters, metric=metric, init=init, random_state=random_state).steps(board.points.X)
    init, placed = (init, None) if isinstance(init, str) else (BY_HAND, as_numbers(init).copy())
    k, seed = int(n_clusters), int(random_state)
    setup = Setup(board, metric, init, k, seed, shape, max(k, MOST_CLUSTERS), placed=placed)
    return Playground(X, setup, own_code)
