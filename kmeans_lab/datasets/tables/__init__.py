"""Read a table as people really save it, and ask instead of guessing when it is ambiguous.

`rows` splits the file into cells, `columns` cuts the table out of them (with `layout` and
`header`), and `values` turns each column into numbers or text.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from ..paths import as_path
from .columns import find_columns
from .errors import MAX_BYTES, AmbiguousTable, refuse_past
from .rows import as_unicode, find_separator, text_rows, workbook_rows
from .values import typed_columns

__all__ = ["AmbiguousTable", "read_table"]


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    header_row: int | None = None,
    odd_rows: Literal["drop", "keep"] | None = None,
    decimal: Literal[".", ","] | None = None,
    missing: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Return the table in a CSV, TSV, whitespace-separated or .xlsx file of up to 50 MB.

    Start with the path alone. If the file is ambiguous, `AmbiguousTable` names the argument
    that settles it. `table.attrs["notes"]` lists whatever was skipped or assumed.

    Parameters
    ----------
    sheet : str
        The name of the worksheet that holds the table.
    encoding : str
        For text that is not in UTF-8, UTF-16 or Windows-1252, such as "cp1250".
    sep : str
        The character between cells; " " means any run of spaces and tabs.
    header_row : int
        The row with the column names, counting from 1; 0 if there is none.
    odd_rows : "drop" or "keep"
        What to do with units, totals, footnotes and rows of the wrong length.
    decimal : "." or ","
        The decimal mark. A column that does not fit it stays text.
    missing : list of str
        More cells that mean "no value", such as ["unknown", "-999"]; [] for no more.

    Examples
    --------
    >>> from kmeans_lab.datasets import FOLDER
    >>> read_table(FOLDER / "penguins.csv").shape
    (344, 8)
    """
    if odd_rows not in (None, "drop", "keep"):
        raise ValueError(f'odd_rows must be "drop" or "keep", but it is {odd_rows!r}.')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", but it is {decimal!r}.')
    if sep is not None and len(sep) != 1:
        raise ValueError(f"sep must be one character, but it is {sep!r}.")
    if isinstance(missing, str):
        raise ValueError(f"missing must be a list, such as [{missing!r}].")
    with open(as_path(path).expanduser(), "rb") as file:
        data = file.read(MAX_BYTES + 1)
    refuse_past(MAX_BYTES, len(data), "bytes")

    notes: list[str] = []
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # How .xlsx and old .xls begin.
        rows = workbook_rows(data, sheet, notes)
    else:
        text = as_unicode(data, encoding, notes)
        sep = sep or find_separator(text)
        rows = text_rows(text, sep)
    columns = find_columns(rows, header_row, odd_rows, notes)
    table = pd.DataFrame(typed_columns(columns, decimal, missing, sep))
    table.attrs["notes"] = notes
    return table
