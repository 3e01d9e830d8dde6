"""Exchange text with spreadsheets: accents stay intact, and no cell runs as a formula."""

import codecs
import contextlib
import csv
import io
import json
import re
from collections.abc import Iterable

# A formula could begin a cell, or follow a semicolon, where Excel splits lines in much of Europe.
FORMULA_START = re.compile(r"(?:^|(?<=;))(?=\s*[=+\-@])")
SIGNED_NUMBER = re.compile(r"\s*([+-][$£€]?[\d.,\s]+([eE][+-]?\d+|[%€])?|[+-]+)\s*")


def decode(data: bytes) -> tuple[str, str]:
    """Return the text in some bytes and its likeliest encoding, or raise a `UnicodeError`.

    >>> decode("Muñoz;voilà".encode("cp1252"))
    ('Muñoz;voilà', 'cp1252')
    """
    with contextlib.suppress(UnicodeError):  # JSON's test tells the forms of Unicode apart.
        return data.decode(form := json.detect_encoding(data)), form
    import chardet

    # Digits, separators and repeated categories would swamp chardet.
    words = b" ".join(dict.fromkeys(re.split(rb"[\t-?]+", data)))
    era = getattr(chardet, "EncodingEra", None)  # Colab has chardet 5, which takes no options.
    options = {"max_bytes": len(words) + 1, "encoding_era": era.MODERN_WEB} if era else {}
    guess = chardet.detect(words, **options)  # Without a fair guess, UTF-8 raises the error.
    name = codecs.lookup((guess["confidence"] > 0.025 and guess["encoding"]) or "utf-8").name
    if name not in ("cp1250", "cp1254", "cp1257") and not re.search(rb"[\x80-\xff]{3}|\0", words):
        name = "cp1252"  # Other alphabets come in whole words, so these are accents and signs.
    return data.decode(name), name


def as_text(cell: object) -> object:
    """Return the cell, with an apostrophe before any text that a spreadsheet would run.

    >>> as_text("=1+1"), as_text("-3.5"), as_text(-3.5), as_text("Zoë")
    ("'=1+1", '-3.5', -3.5, 'Zoë')
    """
    is_words = isinstance(cell, str) and not SIGNED_NUMBER.fullmatch(cell)
    return FORMULA_START.sub("'", str(cell)) if is_words else cell


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Return the rows, header included, as a CSV file. None becomes an empty cell.

    >>> csv_bytes([["name", "score"], ["@home", -1]]).decode("utf-8-sig").split()
    ['name,score', "'@home,-1"]
    """
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs this mark to recognize UTF-8.
