"""Array helpers that know nothing about k-means."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

BLOCK_CELLS = 2**16  # Half a megabyte of numbers, which a processor keeps in its cache.


def blocks(n_rows: int, cells_per_row: int) -> list[slice]:
    """Cut `n_rows` rows into slices that are small enough to work on in the cache.

    >>> blocks(5, cells_per_row=BLOCK_CELLS // 3)
    [slice(0, 3, None), slice(3, 6, None)]
    """
    size = max(1, BLOCK_CELLS // cells_per_row)
    return [slice(start, start + size) for start in range(0, n_rows, size)]


def layout(X: Array) -> Any:
    """The memory order in which arithmetic on the rows of X is quickest.

    NumPy is fast along a long run of adjacent numbers, so narrow tables go column by column.
    """
    return "F" if X.shape[-1] < 32 else "C"


def squared_lengths(X: Array) -> Array:
    """The squared length of each row."""
    return np.einsum("ij,ij->i", X, X)


def groups(labels: Array, n_groups: int) -> list[Array]:
    """The row numbers that carry each label.

    >>> groups(np.array([1, 0, 1]), 2)
    [array([1]), array([0, 2])]
    """
    order = labels.argsort(kind="stable")
    ends = np.bincount(labels, minlength=n_groups).cumsum().tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]
