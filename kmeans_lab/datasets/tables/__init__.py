"""Read a table as people really save it, and ask instead of guessing when it is ambiguous.

`rows` splits the file, `header` finds the names, `grid` holds the cells below them, `odd_rows`
finds what is not data, and `values` turns each column into numbers or text.
"""

from collections.abc import Mapping, Sequence
from itertools import count, islice, zip_longest
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from ...encoding.checks import as_file_name
from .decisions import LIMITS, AmbiguousTable, Decisions
from .grid import as_grid, numbered, regular_grid
from .header import Layout, find_header
from .notation import Numbers, as_numbers, proven_marks, spelled
from .odd_rows import misfits, settle_odd_rows, totals
from .rows import Text, open_rows
from .values import missing_marks, typed_table

__all__ = ["AmbiguousTable", "read_table"]


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    header_row: int | Sequence[int] | None = None,
    odd_rows: Literal["drop", "keep"] | Sequence[int] | None = None,
    decimal: Literal[".", ","] | None = None,
    missing: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    flags: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Return the table in a text file, such as CSV, or in a workbook, of up to 50 MB.

    Start with the path alone. If the file is ambiguous, `AmbiguousTable` names the argument
    that settles it. `table.attrs["notes"]` lists whatever was skipped or assumed.

    Parameters
    ----------
    sheet, encoding, sep : str
        The worksheet's name; a codec, such as "cp1250"; the separator, " " for any white space.
    header_row : int or list of int
        The row or rows with the column names, counting from 1; 0 if there is none.
    odd_rows : "drop", "keep" or list of int
        What to do with units, totals, footnotes and rows of the wrong length, or which to drop.
    decimal : "." or ","
        The decimal mark, in columns whose own numbers leave it open.
    missing : list of str, or such lists by column name
        More cells that mean "no value", such as ["unknown", "-999"]; [] for no more.
    flags : list of str
        What to ignore beside a number, such as ["e", "mm"] for "21.4 e" and "12 mm".

    Examples
    --------
    >>> from kmeans_lab.datasets import FOLDER
    >>> read_table(FOLDER / "penguins.csv").shape
    (344, 8)
    """
    given = {name: value for name, value in locals().items() if name != "path"}
    return read(path, Decisions(given))[0].reset_index(drop=True)


def read(path: str | Path, decisions: Decisions) -> tuple[pd.DataFrame, Text | list[list]]:
    """Return the table, with the file's row numbers as its index, and all of the file's rows."""
    with open(Path(as_file_name(path)).expanduser(), "rb") as file:
        rows = open_rows(file.read(int(LIMITS["bytes"]) + 1), decisions)
    first = np.min(decisions.given.get("header_row") or 0)
    from_header = (item for item in numbered(rows) if item[0] >= first)
    if not (top := dict(islice(from_header, 200))):  # The rest are checked against these.
        raise ValueError(f"The file has nothing in row {first}." if first else "The file is empty.")
    header, start = find_header(layout := Layout(top), decisions)
    if (first := np.min(decisions.made["header_row"]) or start) > next(numbered(rows))[0]:
        decisions.notes[f"Skipped what is above row {first}."] = "header_row"
    decimal = decisions.given.get("decimal") or ""
    quick = regular_grid(rows, start, layout, decimal) if isinstance(rows, Text) else None
    grid, lengths = as_grid(rows, start) if quick is None else (quick, {})
    cells, numbers = _columns(grid, header, layout, decisions)
    odd = misfits(grid, lengths, header, layout)
    if dropped := settle_odd_rows(odd | totals(grid.index, numbers, odd), grid.index, decisions):
        cells, numbers = _columns(grid := grid.drop(dropped), header, layout, decisions)
    table = typed_table(cells, numbers, decisions)
    table.index, table.attrs["notes"] = grid.index, list(decisions.notes)
    return table, rows


def _columns(
    grid: pd.DataFrame, header: list[str], layout: Layout, decisions: Decisions
) -> tuple[dict[str, pd.Series], dict[str, Numbers]]:
    """Return the cells and the numbers of each column that has a name or a value, by name."""
    if grid.empty:
        raise ValueError("The file has no rows of data.")
    columns: dict[str, pd.Series] = {}
    numbers, flags = {}, decisions.given.get("flags") or []
    for j, name in zip_longest(range(max(grid.shape[1], len(header))), header, fillvalue=""):
        cells = grid[j] if j in grid else pd.Series("", grid.index)
        if name or any(map(spelled, cells)):
            name = name or f"column {len(columns) + 1}"
            names = (f"{name} ({n})" if n > 1 else name for n in count(1))
            columns[name := next(name for name in names if name not in columns)] = cells
            if cells.dtype.kind in "if":  # Read by pandas, and written like the first rows.
                values, top = dict.fromkeys(".,", cells.to_numpy(float)), layout.lines(cells.name)
                numbers[name] = Numbers(values, top, proven_marks(top), [], set())
            elif found := as_numbers(cells, missing_marks(decisions, name), flags):
                numbers[name] = found
    return columns, numbers
