"""The user's own file, with each row's cluster added and nothing else changed."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, tee

import numpy as np

from ...datasets.tables.decisions import listed
from ...datasets.tables.rows import Text
from .clustering import Clustering

# After any mark where a spreadsheet may split a line: a formula, or a sign before a call or a link.
RUNS = r"""(?s)(?<![^{}\t\r\n])(?=[ "]*(?:=.|[+@-].*(?:[^\W\d]{}|[|\[]|!\S|'#)))"""
MAY_RUN = re.compile(r"[=(|\[!#]")


def with_clusters(result: Clustering) -> tuple[str, bytes, str]:
    """Return the name and the content of the file to save, and what to tell its owner."""
    reading, labels, note = result.plan.reading, result.table[result.new_column], ""
    if not isinstance(text := reading.rows, Text):
        cells = ([f"{c:.15g}" if type(c) is float else c for c in row] for row in reading.rows)
        text = Text("".join(_joined(row, ",") + "\r\n" for row in cells), ",")
        note = "The download is a CSV file of the sheet's values. Formats and formulas are lost. "
    added = dict(zip(reading.table.index, labels.astype("string").fillna(""), strict=True))
    if header := int(np.max(reading.decisions.made["header_row"])):
        added[header] = result.new_column
    records, lengths, guards = map(list, zip(*_records(text), strict=True))
    width = max(lengths[n - 1] for n in added)
    has_trailing_sep = records[max(added) - 1].rstrip("\r\n").endswith(text.sep)
    if header and lengths[header - 1] < width and not has_trailing_sep:
        lengths[header - 1] += 1  # R gives its row labels no name, and the names must not shift.
    for i, length in enumerate(lengths):
        if i + 1 in added or length == width:
            new_cells = [""] * (width - length) + [added.get(i + 1, "")]
            records[i] = _extended(records[i], new_cells, text.sep)
    if guarded := [n for n, is_guarded in enumerate(guards, 1) if is_guarded]:
        note += f"In {listed(guarded, 'row')}, text that a spreadsheet could run has an apostrophe."
    suffix = reading.path.suffix if reading.path.suffix.lower() in (".tsv", ".txt") else ".csv"
    data = "".join(records).encode(reading.decisions.made.get("encoding", "utf-8-sig"))
    return f"{reading.path.stem} with clusters{suffix}", data, note


def _extended(record: str, cells: list[str], sep: str) -> str:
    """Return a row with more cells before its line end."""
    line = record.rstrip("\r\n")
    if sep == " ":  # White space cannot hold an empty cell.
        sep = "\t" if "\t" in line else " "
        cells = [f'"{cell}"' if " " in cell else cell or "NA" for cell in cells]
    return sep.join([line, *cells]) + record[len(line) :]


def _records(text: Text) -> Iterator[tuple[str, int, bool]]:
    """Yield each row as it is written, its number of cells, and whether a cell needed the guard."""
    is_quoted, (lines, written) = text.dialect["quoting"] != csv.QUOTE_NONE, tee(text.lines())
    call = "" if text.sep in "| " else r"\d*\s*\("  # Spreadsheets join cells across these two.
    runs = re.compile(RUNS.format(",;".replace(text.sep, ""), call))
    for row, n_lines in text.split(lines):
        record = "".join(islice(written, n_lines))
        if (guarded := [runs.sub("'", c) for c in row] if MAY_RUN.search(record) else row) != row:
            line = _joined(guarded, text.sep) if is_quoted else text.sep.join(guarded)
            record = line + record[len(record.rstrip("\r\n")) :]
        yield record, len(row), guarded != row


def _joined(cells: list[str], sep: str) -> str:
    csv.writer(line := io.StringIO(), delimiter=sep).writerow(cells)
    return line.getvalue().removesuffix("\r\n")
