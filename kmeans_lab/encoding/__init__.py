"""Check users' data, put it in the form that a metric computes on, and bring centers back out.

A metric's `encode` takes the data and, optionally, centers that must be comparable with it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Data, Rng, Seed, Weights, on_floats, squared_lengths  # noqa: F401
from .checks import LARGEST, as_numbers, as_table, missing_cells, missing_items, refuse
from .checks import as_count as as_count
from .checks import as_generator as as_generator
from .checks import as_weights as as_weights
from .frames import as_pandas


class Encoded(NamedTuple):
    """Data and centers as 2-D arrays, and the way back from encoded rows to users' values."""

    X: Array
    centers: Array  # It has no rows if none were given.
    decode: Callable[[Array], Array] = np.copy


def as_points(X: Data, centers: Data | None) -> Encoded:
    """Rows of numbers."""
    X = as_numbers(X)
    if abs(X[0, 0]) < 1 / LARGEST and 0 < max(X.max(), -X.min()) < 1 / LARGEST:
        raise ValueError(f"Every value in X is below {1 / LARGEST:g}. Use smaller units.")
    return Encoded(X, X[:0] if centers is None else same_width(as_numbers(centers, "init"), X))


def as_directions(X: Data, centers: Data | None) -> Encoded:
    """Rows of numbers, each scaled to length 1."""
    X, centers, _ = as_points(X, centers)
    return Encoded(unit_rows(X), unit_rows(centers, "init") if len(centers) else centers)


def unit_rows(X: Array, name: str = "X") -> Array:
    """X with each row divided by its length."""
    rows = X.reshape(-1, X.shape[-1])
    squares = squared_lengths(rows)
    if squares.min() < 1 / LARGEST:
        largest = np.abs(rows).max(axis=1, keepdims=True)
        if not largest.all():
            raise ValueError(
                f"{name} is all zeros in row {largest.argmin()}, so that row has no direction. "
                "Drop it, or use a metric other than cosine."
            )
        return unit_rows(rows / largest).reshape(X.shape)
    # Rows that are already of length 1 stay exactly as they are, so `predict` repeats `fit`.
    lengths = np.where(abs(squares - 1) < 1e-14, 1, np.sqrt(squares))
    return (rows / lengths[:, None]).reshape(X.shape)


def as_codes(X: Data, centers: Data | None) -> Encoded:
    """Categories, numbered 0, 1, 2, ... within each column, in sorted order."""
    X = as_pandas(X)
    table = as_table(X)
    refuse(X, missing_cells(table), "X", advice="Drop that row, or fill in a word such as 'none'.")
    if table.dtype.kind == "f":
        refuse(X, np.isinf(table), "X", "an infinite value")
    n_samples = len(table)
    if centers is not None:
        centers = same_width(as_table(centers, "init"), table)
        refuse(None, missing_cells(centers), "init")
        alike = {table.dtype.kind, centers.dtype.kind} <= set("biuf")
        alike |= table.dtype.kind == centers.dtype.kind
        table = np.concatenate([table, centers], dtype=None if alike else object)
    values, columns = zip(*map(number_values, table.T), strict=True)
    codes = np.array(columns).T

    def decode(centers: Array) -> Array:
        return np.stack([names[code] for names, code in zip(values, centers.T, strict=True)], 1)

    return Encoded(codes[:n_samples], codes[n_samples:], decode)


def number_values(column: Array) -> tuple[Array, Array]:
    """A column's distinct values in order, and each cell's position among them."""
    if column.dtype == object:
        # Numbers, dates and text cannot be compared with each other, so each kind sorts apart.
        ordered = sorted(set(column), key=lambda v: (isinstance(v, str), hasattr(v, "year"), v))
        position = {value: code for code, value in enumerate(ordered)}
        values = np.fromiter(ordered, object)
        codes = np.fromiter(map(position.__getitem__, column), np.intp)
    elif column.dtype.kind in "biu" and 0 <= column.min() <= column.max() < len(column):
        numbers = column.astype(np.intp, copy=False)  # Small whole numbers can be counted.
        occurs = np.bincount(numbers) > 0
        values = np.flatnonzero(occurs).astype(column.dtype)
        codes = numbers if occurs.all() else (occurs.cumsum() - 1)[numbers]
    else:
        values = np.unique(column)
        codes = values.searchsorted(column)
    return values, codes.astype(np.min_scalar_type(len(values)))


def as_labels(labels: Data, name: str, n_samples: int | None = None) -> Array:
    """Labels of any kind, renumbered 0, 1, 2, ..."""
    table = as_table(labels, name)
    if table.shape[1] != 1:
        raise ValueError(f"{name} has shape {table.shape}, but should be one label per point.")
    if n_samples not in (None, len(table)):
        raise ValueError(f"X has {n_samples} rows but there are {len(table)} labels.")
    refuse(None, missing_cells(table), name)
    return number_values(table[:, 0])[1]


def as_items(X: Data, centers: Data | None) -> Encoded:
    """Anything, as one column of Python objects. The items of a table are its rows."""
    if isinstance(centers, np.ndarray) and centers.ndim == 2:
        same_width(centers, as_table(X))
    items, is_table = item_column(X, "X")

    def decode(centers: Array) -> Array:
        return np.stack(centers[:, 0].tolist()) if is_table else centers[:, 0].copy()

    return Encoded(items, items[:0] if centers is None else item_column(centers, "init")[0], decode)


def item_column(X: Any, name: str) -> tuple[Array, bool]:
    """The items of X in a column, and whether they are the rows of a table."""
    X = as_pandas(X, name)
    try:
        n_dimensions = X.ndim if hasattr(X, "ndim") else np.ndim(X)
        is_table = n_dimensions == 2 and (hasattr(X, "ndim") or np.asarray(X).dtype.kind in "biuf")
    except ValueError:  # Items of different lengths.
        n_dimensions, is_table = 1, False
    if is_table or n_dimensions == 0 or len(X) == 0:
        table = as_table(X, name)
        refuse(X, missing_cells(table), name)
        X = (as_numbers(X, name) if table.dtype.kind in "biuf" else table).view()
        X.flags.writeable = False
    elif hasattr(X, "tolist") and n_dimensions == 1:
        X = X.tolist()
    items = np.fromiter(map(widened, X), object)[:, None]
    refuse(None, missing_items(items), name)
    return items, is_table


def widened(item: Any) -> Any:
    """NumPy's small integers as int64. In a picture's uint8, 10 - 20 would wrap around to 246."""
    is_small = isinstance(item, np.ndarray | np.integer) and item.dtype.kind in "iu"
    return item.astype(np.int64) if is_small and item.itemsize < 8 else item


def same_width(centers: Array, X: Array) -> Array:
    """The centers, if they have as many columns as X."""
    if centers.shape[1] != X.shape[1]:
        raise ValueError(
            f"X has {X.shape[1]} column(s), but the centers have {centers.shape[1]}. They must "
            "match. A flat list counts as one column, so write a single point as [[x, y]]."
        )
    return centers
