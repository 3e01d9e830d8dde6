"""Put a file's rows in a grid: a DataFrame of cells, with the rows' numbers as its index."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from .decisions import LIMITS, refuse_past_limits
from .header import Layout
from .notation import CODE, MISSING, proven_marks
from .rows import Text

WORD = re.compile(r"(?im)^(?!true|false|inf|nan)[^\W\d]")


def numbered(rows: Iterable[list]) -> Iterator[tuple[int, tuple]]:
    """Yield each row that holds something, with its number."""
    count = width = 0
    for number, row in enumerate(rows, 1):
        if row and (type(row[0]) is float or row[0].strip() or "".join(map(str, row)).strip()):
            if len(row) > width or count % 100 == 1:
                width = max(width, len(row))
                refuse_past_limits(columns=width, rows=count, cells=width * count)
            count += 1
            yield number, tuple(row)  # Lists would keep the garbage collector busy.


def as_grid(rows: Iterable[list], start: int) -> tuple[pd.DataFrame, dict[int, int]]:
    """Return the cells from row `start` on, and the rows' lengths."""
    kept = {n: row for n, row in numbered(rows) if n >= start}
    width = max(map(len, kept.values()), default=0)
    padded = [row + ("",) * (width - len(row)) for row in kept.values()]
    return pd.DataFrame(padded, list(kept), dtype=object), {n: len(kept[n]) for n in kept}


def regular_grid(text: Text, start: int, layout: Layout, decimal: str) -> pd.DataFrame | None:
    """Return the same cells sooner, if all rows are equally long: pandas reads plain numbers."""
    chars = np.frombuffer(data := b"\n%b\n" % text.data.rstrip(b"\r\n"), np.uint8)
    if (starts := _cell_starts(chars, text, start, layout.width)) is None:
        return None
    (file := io.BytesIO(data)).seek(starts[0])
    tops = {j: layout.lines(j) for j in range(layout.width)}
    marks = {decimal} if decimal else proven_marks("\n".join(tops[j] for j in layout.numeric))
    mark = max(marks - {text.sep}, default="")
    plain = {j for j, top in tops.items() if re.fullmatch(rf"[-+\de{mark}\n]+", top)}
    coded, has_spaces = _beginnings(chars, starts, layout.width)
    plain -= coded | {j for j in plain if CODE.search(f"\n{tops[j]}\n")}
    # Left to guess, pandas is quicker with words, but would make more of true, false and digits.
    as_text = {j: str for j in {*tops} - plain if not WORD.search(tops[j])}
    how = text.dialect | {"skipinitialspace": has_spaces, "decimal": mark or "."}
    how |= {"na_values": dict.fromkeys(plain, MISSING), "keep_default_na": False}
    grid = pd.read_csv(file, names=list(tops), dtype=as_text, low_memory=False, **how)
    for j in plain:
        if (values := grid[j].to_numpy()).dtype.kind not in "if" or (abs(values) >= 1e15).any():
            return None
        is_open = values.dtype.kind == "f" and not (mark and (mark in tops[j] or text.sep == ","))
        if is_open and (values > np.floor(values)).any():
            return None  # Its first rows are whole, so the mark may be grouping thousands.
    is_blank = grid[grid[[*plain][-1:]].isna().all(axis=1)].isin(["", np.nan]).all(axis=1)
    is_whole = grid.size == len(starts) and not is_blank.any()
    is_composed = unicodedata.is_normalized("NFC", data.decode())  # As `spelled` would leave it.
    return grid.set_axis(grid.index + start) if is_whole and is_composed else None


def _cell_starts(chars: np.ndarray, text: Text, start: int, width: int) -> np.ndarray | None:
    """Return the place of each cell from row `start` on, or None if the rows differ in length."""
    is_end = (chars == ord(text.sep)) | (chars == ord("\n"))
    if b'"' in text.data and text.dialect["quoting"] == csv.QUOTE_MINIMAL:
        is_end &= ~np.logical_xor.accumulate(chars == ord('"'))
    if not 500 < np.count_nonzero(is_end) < 2 * LIMITS["cells"] or not text.sep.isascii():
        return None  # With too many, their places alone would fill the memory.
    ends = np.flatnonzero(is_end)
    row_ends = np.flatnonzero(chars.take(ends) == ord("\n"))[start - 1 :]
    if len(row_ends) < 2 or (np.diff(row_ends) != width).any():
        return None
    starts = np.add(ends, 1, out=ends)[row_ends[0] : -1]
    refuse_past_limits(rows=len(row_ends) - 1, cells=len(starts))
    has_runs = text.sep == " " and (chars[starts] <= ord(" ")).any()  # A run counts as one space.
    return None if has_runs else starts


def _beginnings(chars: np.ndarray, starts: np.ndarray, width: int) -> tuple[set[int], bool]:
    """Return the columns with a cell such as 02134 or +4420, and whether any begins with " "."""
    cells = np.flatnonzero(chars.take(starts) <= ord("0"))
    is_spaced = (first := chars[starts[cells]]) == ord(" ")
    places = starts[cells] + (is_spaced | (first == ord('"')))
    first, second = chars[places], chars[1:].take(places, mode="clip")
    is_code = (first == ord("+")) | (first == ord("0")) & (second - ord("0") < 10)
    return set(np.unique(cells[is_code] % width).tolist()), bool(is_spaced.any())
