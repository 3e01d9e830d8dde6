"""Names for the kinds of things that users pass in, and the few sums that checking them takes."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Array = np.ndarray[Any, Any]
Data: TypeAlias = ArrayLike | Iterable[object]  # An array, a list, a sparse matrix or a table.
Weights = Array | None  # One for each point, or None if all points count alike.
# These are in quotes because loading np.random takes longer than loading this package.
Rng: TypeAlias = "np.random.Generator"
Seed: TypeAlias = "int | np.random.Generator | np.random.RandomState | None"


def on_floats(formula: Callable[..., Array]) -> Callable[..., Array]:
    """Give a formula arrays of floats. Lists have no `-`, and in a picture's uint8, 1 - 2 = 255."""

    @wraps(formula)
    def convert_first(*values: Any, **named: Any) -> Array:
        for name, v in named.items():
            named[name] = v if v is None else np.asarray(v, float)
        return formula(*[v if v is None else np.asarray(v, float) for v in values], **named)

    return convert_first


def squared_lengths(X: Array) -> Array:
    """The squared length of each row."""
    rows_are_long = X.shape[1] >= 32 and X.strides[1] == X.itemsize
    return np.vecdot(X, X) if rows_are_long else np.einsum("ij,ij->i", X, X)


def sum_of_squares(X: Array) -> float:
    """All the cells squared and added up."""
    cells, size = X.ravel("K"), 8192  # A longer dot product wakes threads, which can take longer.
    n_whole = len(cells) - len(cells) % size
    total = float(np.vdot(cells[n_whole:], cells[n_whole:]))
    if n_whole:
        with np.errstate(all="ignore"):
            total += float(squared_lengths(cells[:n_whole].reshape(-1, size)).sum())
    return total
