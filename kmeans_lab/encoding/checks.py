"""Checks on what users pass in. Each error says what is wrong, where, and what to do."""

import math
from numbers import Integral, Number, Real
from os import PathLike, fspath
from typing import Any

import numpy as np

from .arrays import Array, Rng, Seed, Weights, sum_of_squares
from .frames import as_pandas

MAX_SPARSE_CELLS = 50_000_000  # 400 MB once the zeros are filled in.
LARGEST = 1e140  # Sums of squares of anything larger could overflow.


def as_table(X: Any, name: str = "X") -> Array:
    """X as a 2-D array of whatever it holds. A flat list is one column."""
    X = as_pandas(X, name)
    if hasattr(X, "toarray"):
        if math.prod(X.shape) > MAX_SPARSE_CELLS:
            raise ValueError(
                f"{name} is a sparse matrix of shape {X.shape}, and the limit is "
                f"{MAX_SPARSE_CELLS:,} cells, zeros included. Keep fewer rows or columns."
            )
        X = X.toarray()
    try:
        table = np.asarray(X)
    except ValueError:
        raise ValueError(
            f"The rows of {name} have different lengths. Give every row the same number of values."
        ) from None
    if table.dtype.names:  # Records, as from np.genfromtxt(names=True).
        table = np.array(table.tolist(), dtype=object)
    if table.dtype.kind in "US" and not isinstance(X, np.ndarray):
        table = np.asarray(X, dtype=object)  # NumPy has turned numbers and NaN into text too.
    if table.ndim == 0:
        hint = "Pass its .X." if hasattr(X, "X") else "Pass an array, a list or a DataFrame."
        raise ValueError(f"{name} must be a table of points, not a {type(X).__name__}. {hint}")
    if table.ndim > 2:
        raise ValueError(
            f"{name} has shape {table.shape}, but needs one row per point and one column per "
            f"feature. For the pixels of a picture, use {name}.reshape(-1, {table.shape[-1]})."
        )
    if table.size == 0:
        raise ValueError(f"{name} is empty: its shape is {table.shape}. Pass at least one value.")
    table = table.reshape(len(table), -1)
    if type(X) is not np.ndarray and hasattr(X, "recordmask"):  # A masked array.
        refuse(X, np.reshape(X.mask | np.zeros(X.shape, bool), table.shape), name)
    return table


def as_numbers(X: Any, name: str = "X") -> Array:
    """X as a 2-D array of finite float64 numbers. It may share memory with X.

    >>> as_numbers([[1, 2], [3, None]])
    Traceback (most recent call last):
    ValueError: X has a missing value in row 1, column 1. Drop that row or fill it in.
    """
    X = as_pandas(X, name)
    table = np.ascontiguousarray(as_reals(X, name), dtype=np.float64)
    if not sum_of_squares(table) < LARGEST**2:  # One quick pass; NaN and infinity fail it too.
        refuse(X, np.isnan(table), name)
        refuse(X, np.isinf(table), name, "an infinite value")
        refuse(X, abs(table) > LARGEST, name, f"a value beyond {LARGEST:g}", "Use larger units.")
    return table


def as_reals(X: Any, name: str = "X") -> Array:
    """X as a 2-D array of numbers, in its own precision and layout. They may not be finite."""
    X = as_pandas(X, name)
    X = X.to_frame() if hasattr(X, "to_frame") else X  # A Series is checked as a column is.
    table = as_table(X, name)
    if table.dtype.kind not in "biuf":
        refuse(X, missing_cells(table), name)
        table = table if table.dtype.kind in "OUS" else table[:1].astype(str)
        for column, values in enumerate(table.T):
            if not all(map(is_number_type, set(map(type, values)))):
                row = next(i for i, value in enumerate(values) if not is_number_type(type(value)))
                raise ValueError(
                    f"{name} has {str(values[row])!r} in {place(X, row, column)}, which is text, "
                    "a date or a category, not a real number. Leave that column out or convert "
                    "it to numbers. To cluster categories, use metric='hamming'."
                )
    for column, dtype in enumerate(X.dtypes if hasattr(X, "columns") else ()):
        if str(dtype) == "category":
            raise ValueError(
                f"Column {list(X.columns)[column]!r} of {name} holds categories, not amounts. "
                "Leave it out, or use metric='hamming'."
            )
    return table if table.dtype.kind in "biuf" else table.astype(np.float64)


def is_number_type(kind: type) -> bool:
    """Whether values of this type are real numbers."""
    return issubclass(kind, Number | np.bool_) and not issubclass(kind, complex)


def missing_cells(table: Array) -> Array:
    """Where a table holds None, NaN, or one of pandas's marks for a missing value."""
    try:
        return (table != table) | (table.dtype == object and np.equal(table, np.array(None)))
    except (TypeError, ValueError):  # For pandas.NA or an array in a cell, != is not yes or no.
        return missing_items(table)


def missing_items(table: Array) -> Array:
    """`missing_cells` one cell at a time, which is slower but works on objects of any kind."""
    marks = ("NoneType", "NAType", "NaTType")
    found = [v != v if isinstance(v, Real) else type(v).__name__ in marks for v in table.flat]
    return np.reshape(found, table.shape)


def refuse(
    X: Any,
    bad: Array,
    name: str,
    what: str = "a missing value",
    advice: str = "Drop that row or fill it in.",
) -> None:
    """Raise an error that names the first of the `bad` cells, if there are any."""
    if bad.any():
        row, column = divmod(int(bad.argmax()), bad.shape[1])
        raise ValueError(f"{name} has {what} in {place(X, row, column)}. {advice}")


def place(X: Any, row: int, column: int) -> str:
    """A cell's address, with the column's name if it has one. Rows count from 0."""
    X = X.to_frame() if hasattr(X, "to_frame") else X
    return f"row {row}, column {list(X.columns)[column] if hasattr(X, 'columns') else column!r}"


def as_weights(sample_weight: Any, n_samples: int) -> Weights:
    """One weight per row, or None if there are none."""
    if sample_weight is None:
        return None
    if isinstance(sample_weight, Real):
        sample_weight = np.full(n_samples, sample_weight)
    weights = as_numbers(sample_weight, "sample_weight")
    if weights.shape != (n_samples, 1):
        raise ValueError(
            f"sample_weight has shape {np.shape(sample_weight)}, but X has {n_samples} rows. "
            "Give one weight per row."
        )
    refuse(None, weights < 0, "sample_weight", "a negative weight", "Weights must be 0 or more.")
    if not weights.any():
        raise ValueError("sample_weight is zero for every row. Give some row a positive weight.")
    return weights[:, 0]


def as_count(value: Any, name: str) -> int:
    """A whole number of at least 1."""
    if isinstance(value, bool) or not isinstance(value, int | Integral) or value < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more, but it is {value!r}.")
    return int(value)


def as_generator(random_state: Seed) -> Rng:
    """A source of random numbers, from a seed, a NumPy generator of either kind, or None."""
    if random_state is None:  # As in scikit-learn, `np.random.seed` then makes the run repeat.
        random_state = np.random.randint(2**31 - 1)  # noqa: NPY002
    elif isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise ValueError(
            "random_state must be None, a whole number from 0 up, or a NumPy Generator, "
            f"but it is {random_state!r}."
        ) from None


def as_file_name(path: str | PathLike[str]) -> str:
    """A file's name, and not data that was given in its place."""
    if not isinstance(path, str | PathLike):
        raise ValueError(
            f"Pass the name of a file, in quotes, instead of this {type(path).__name__}. "
            "If your data is only in a variable, save it to a file first."
        )
    return fspath(path)


def returned(result: object, name: str, dtype: type | None = None) -> Array:
    """What a student's function returned, as a new array."""
    if result is None or result is ...:
        raise ValueError(f"{name} returned nothing. End it with a return statement.")
    try:
        return np.array(result, dtype)
    except ValueError:
        raise ValueError(
            f"{name} returned parts of different shapes, but should return one array."
        ) from None
