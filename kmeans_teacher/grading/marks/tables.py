"""Read a CSV that has been through a spreadsheet, keeping every cell as the text that it is."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from kmeans_lab.datasets.spreadsheet import decode
from kmeans_teacher.grading.limits import MAX_FILE_BYTES

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?")
GROUPED_NUMBER = re.compile(r"(\d{1,3}([.,\s])\d{3})(?!\2)[.,](\d+)")  # 1,000.00 or 1.000,00
Rows = dict[int, list[str]]  # Of the same length, by their row number in a spreadsheet.


def read_csv(
    path: Path, is_header: Callable[[list[str], list[str]], bool], what: str
) -> tuple[list[str], Rows, str]:
    """Return the row for which `is_header(row, next_row)`, the rows below it, and the encoding."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path} is over {MAX_FILE_BYTES // 2**20} MB, too large for {what}.")
    try:
        text, encoding = decode(path.read_bytes())
        for delimiter in ",;\t":
            reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
            rows = ((number, row) for number, row in enumerate(reader, 1) if "".join(row).strip())
            top = list(islice(rows, 20))  # A title may stand above the header.
            names = [[tidy(cell).casefold() for cell in row] for _, row in top] + [[]]
            for index, (_, row) in enumerate(top):
                if is_header(names[index], names[index + 1]):
                    return *_named_columns(path, row, dict([*top[index + 1 :], *rows])), encoding
    except (UnicodeError, csv.Error):
        raise ValueError(f"{path} cannot be read as CSV. Save it as CSV UTF-8.") from None
    raise ValueError(f"{path} is not {what}, or its header has been changed.")


def _named_columns(path: Path, header: list[str], rows: Rows) -> tuple[list[str], Rows]:
    named = [index for index, name in enumerate(header) if name.strip()]
    for number, row in rows.items():
        stray = [cell for index, cell in enumerate(row) if index not in named and cell.strip()]
        if stray or len(row) > len(header):
            raise ValueError(
                f"{path}, row {number}, has a cell under no heading. Give its column a heading "
                'or, if a decimal comma split a mark, write it as 1.5 or "1,5".'
            )
        row += [""] * (len(header) - len(row))
    rows = {number: [row[index] for index in named] for number, row in rows.items()}
    return [tidy(header[index]) for index in named], rows


def tidy(cell: str) -> str:
    """Return the text without stray spaces or invisible marks, and with its accents in one form."""
    return " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", cell)).split())


def letters(text: str) -> str:
    """Return the letters and digits alone, in lower case, to compare names as people type them."""
    return re.sub(r"[\W_]+", "", tidy(text).casefold())


def unguard(cell: str) -> str:
    """Return the text without the apostrophes that kept a spreadsheet from running it.

    >>> unguard("'-1 for units;' -1 for Ann's axes")
    "-1 for units; -1 for Ann's axes"
    """
    return re.sub(r"(^\s*|;)'(?=\s*[=+\-@])", r"\1", cell)


def to_number(cell: str) -> float | None:
    """Return the number in a cell, or None. Marks are small, so a lone comma is a decimal one.

    >>> to_number("1,5"), to_number(" 1.5"), to_number("1.000,5"), to_number("1/2")
    (1.5, 1.5, 1000.5, None)
    """
    cell = unicodedata.normalize("NFKC", tidy(cell)).removeprefix("'")
    if grouped := GROUPED_NUMBER.fullmatch(cell):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3]}")
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def to_text(number: float | None) -> str:
    """Return a mark as it is written in a cell."""
    return "" if number is None else f"{round(number, 4):.10g}"


def same(cell: str, value: str) -> bool:
    """Return whether a cell says what `value` does, however a spreadsheet has spelled it."""
    if to_number(cell) is not None:
        return to_number(cell) == to_number(value)
    return tidy(cell) == tidy(unguard(value))
