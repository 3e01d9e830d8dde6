"""Cut arrays into pieces, and lay them out, so that NumPy is quick on them."""

from functools import lru_cache
from typing import Literal

import numpy as np

from ..encoding import Array

BLOCK_CELLS = 2**16  # Half a megabyte of numbers, which a processor keeps in its cache.


def blocks(n_rows: int, cells_per_row: int) -> list[slice]:
    """Cut `n_rows` rows into slices that are small enough to work on in the cache."""
    return slices(0, n_rows, BLOCK_CELLS // cells_per_row or 1)


@lru_cache(maxsize=32)
def table_blocks(n_rows: int, cells_per_row: int) -> list[slice]:
    """Blocks of rows that become the columns of a table, which takes up to a megabyte in float32.

    Their size is an odd multiple of 16. At a power of two, the table's rows would compete for one
    place in the cache, and a matrix product would take three times as long.
    """
    return slices(0, n_rows, max(200_000 // (cells_per_row + 8) // 32, 16) * 32 + 16)


def slices(start: int, stop: int, size: int) -> list[slice]:
    """Cut the rows from `start` to `stop` into slices of at most this size."""
    if 0 < stop - start <= size:
        return [slice(start, stop)]
    return [slice(first, min(first + size, stop)) for first in range(start, stop, size)]


def layout(X: Array) -> Literal["C", "F"]:
    """The memory order in which arithmetic on the rows of X is quickest.

    NumPy is fast along a long run of adjacent numbers, so narrow tables go column by column.
    """
    return "F" if X.shape[-1] * X.itemsize < 256 else "C"


def arranged(X: Array) -> Array:
    """X in that order. A formula's intermediate results follow the order of its arguments."""
    return np.asarray(X, order=layout(X))


def take_rows(X: Array, rows: slice | Array) -> Array:
    """X[rows], but several times faster for an array of row numbers."""
    if isinstance(rows, slice):
        return X[rows]
    return X.take(rows, axis=0) if X.flags.c_contiguous else X.T.take(rows, axis=1).T


def products(factors: Array, X: Array) -> Array:
    """`factors @ X.T`. For a few long factors, OpenBLAS with AVX-512 is up to three times as quick
    on tiles of at most 1,200 products, which it multiplies without copying them first."""
    size = min(1200, 10**6 // X.shape[1]) // len(factors) // 4 * 4
    if X.shape[1] < 32 or not 48 <= size < len(X) or not X.flags.c_contiguous:
        return factors @ X.T
    table, n_whole = np.empty((len(factors), len(X)), X.dtype), len(X) - len(X) % size
    tiles = table[:, :n_whole].reshape(len(table), -1, size).swapaxes(0, 1)
    np.matmul(factors, X[:n_whole].reshape(-1, size, X.shape[1]).mT, out=tiles)
    np.matmul(factors, X[n_whole:].T, out=table[:, n_whole:])
    return table
