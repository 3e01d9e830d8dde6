"""Cut the table out of a file's rows, leaving the titles and asking about rows that are odd."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile, zip_longest

import numpy as np

from .errors import AmbiguousTable
from .header import find_header
from .layout import Layout, extent
from .rows import Rows
from .values import is_word, spelled

TOTAL = re.compile(r"(grand )?(totals?|sum|average|mean|summe|gesamt|totaal):?", re.IGNORECASE)


def find_columns(
    rows: Rows, header_row: int | None, odd_rows: str | None, notes: list[str]
) -> dict[str, np.ndarray]:
    """Return each column's cells by name. Columns with neither name nor values are left out."""
    if not rows:
        raise ValueError("The file is empty.")
    if header_row and header_row not in rows:
        raise ValueError(f"header_row is {header_row!r}, but the file has nothing in that row.")
    layout = Layout(rows)
    header_row = find_header(layout) if header_row is None else header_row
    start = header_row or layout.first_row()
    if not header_row and len(rows.get(start - 1, ())) == layout.width:
        start -= 1  # Either a title or a row with many gaps, so it will be asked about.
    if above := list(takewhile(lambda n: n < start, rows)):
        notes.append(f"Skipped what is above row {start}.")
    for n in above:
        del rows[n]
    header = rows.pop(header_row, ())
    if not header:
        notes.append("The file has no column names, so the columns are numbered.")
    elif layout.labels_rows(header):
        header = ("", *header)

    odd = _odd_rows(layout, rows, header) if rows else {}
    causes = " ".join(f"Row {n} {odd[n]}." for n in sorted(odd)[:3])
    causes += f" In all, {len(odd):,} rows are odd." * (len(odd) > 3)
    if odd and odd_rows is None:
        raise AmbiguousTable(causes, "odd_rows", {"leave out": "drop", "keep as data": "keep"})
    if odd and odd_rows == "drop":
        notes.append(f"Left out as odd: {causes}")
        rows = {n: row for n, row in rows.items() if n not in odd}
    if not rows:
        raise ValueError("The file has no rows of data.")
    return _by_name(header, rows)


def _by_name(header: Sequence[str], rows: Rows) -> dict[str, np.ndarray]:
    """Return the columns, each with a name that no other has."""
    width = max(len(header), *map(len, rows.values()))
    padded = [
        row if len(row) == width else row + ("",) * (width - len(row)) for row in rows.values()
    ]
    columns: dict[str, np.ndarray] = {}
    copies: Counter[str] = Counter()
    for name, cells in zip_longest(map(spelled, header), np.array(padded, object).T, fillvalue=""):
        if name or any(map(spelled, cells)):
            name = unique = unicodedata.normalize("NFC", name) or f"column {len(columns) + 1}"
            while unique in columns:
                copies[name] += 1
                unique = f"{name} ({copies[name] + 1})"
            columns[unique] = np.asarray(cells)
    return columns


def _odd_rows(layout: Layout, rows: Rows, header: Sequence[str]) -> dict[int, str]:
    """Return what is odd about each row that may not be data."""
    shortest, longest = extent(header) or layout.width, max(layout.width, len(header))
    odd = {
        n: f"has {len(row)} cells instead of {longest}"
        for n, row in rows.items()
        if len(row) < shortest or (len(row) > longest and extent(row) > longest)
    }
    odd |= {n: "repeats the header" for n, row in rows.items() if row == header}
    top = min(rows)
    if not header and layout.is_title(layout.sample[top]):
        odd[top] = "could be a title"
    if len(layout.numeric) > 1 and layout.is_wordy(rows[top]):
        odd.setdefault(top, "has words where the other rows have numbers")
    for n in islice(reversed(rows), 20):
        cells = [cell for cell in map(spelled, rows[n]) if cell]
        if layout.numeric and TOTAL.fullmatch(cells[0]):
            odd[n] = f"is labeled {cells[0]!r}"
        elif len(cells) == 1 < layout.filled and is_word(cells[0]):
            odd[n] = f"holds only {cells[0][:40]!r}"
        else:
            break
    return odd
