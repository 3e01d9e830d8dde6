"""Exchange text with spreadsheets: accents stay intact, and no cell runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable

ENCODINGS = ["utf_8", "utf_16", "cp1252"]

# Where a formula could begin: at the start of a cell, or after a semicolon, which is where Excel
# splits a line in much of Europe.
FORMULA_START = re.compile(r"(?:^|(?<=;))(?=\s*[=+\-@])")
SIGNED_NUMBER = re.compile(r"[+-][\d.,]+([eE][+-]?\d+)?")


def decode(data: bytes) -> str:
    """Return the text of a file saved as UTF-8, UTF-16 or Windows-1252.

    >>> decode("Muñoz;voilà".encode("cp1252"))
    'Muñoz;voilà'
    """
    return decode_and_name(data)[0]


def decode_and_name(data: bytes) -> tuple[str, str]:
    """Return the text of a file, and which of `ENCODINGS` it was read as."""
    from charset_normalizer import from_bytes

    # Take the first encoding that fits. Left to judge which looks best, the library garbles
    # short files, even valid UTF-8.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=float("inf"))
    if not matches:
        raise UnicodeError("The file is not text in UTF-8, UTF-16 or Windows-1252.")
    first = min(matches, key=lambda match: ENCODINGS.index(match.encoding))
    return str(first), first.encoding


def as_text(cell: object) -> object:
    """Return the cell, with an apostrophe before any text that a spreadsheet would run.

    >>> as_text("=1+1"), as_text("-3.5"), as_text(-3.5), as_text("Zoë")
    ("'=1+1", '-3.5', -3.5, 'Zoë')
    """
    if isinstance(cell, str) and FORMULA_START.search(cell) and not SIGNED_NUMBER.fullmatch(cell):
        return FORMULA_START.sub("'", cell)
    return cell


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Return the rows, header included, as a CSV file. None becomes an empty cell.

    >>> csv_bytes([["name", "score"], ["@home", -1]]).decode("utf-8-sig").split()
    ['name,score', "'@home,-1"]
    """
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs this mark to recognize UTF-8.
