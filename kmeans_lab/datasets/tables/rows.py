"""Split a text file or a workbook into rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from statistics import mode

from ..spreadsheet import decode
from .decisions import AmbiguousTable, Decisions, listed, refuse_past_limits
from .notation import is_number
from .workbook import sheet_rows

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
CODE_PAGES = {"Western European": "cp1252", "Central European": "cp1250", "Baltic": "cp1257"}
CODE_PAGES |= {"Turkish": "cp1254", "Cyrillic": "cp1251", "Greek": "cp1253", "Arabic": "cp1256"}
CODE_PAGES |= {"Hebrew": "cp1255", "Thai": "cp874", "Japanese": "cp932", "Korean": "cp949"}
CODE_PAGES |= {"Chinese": "gb18030", "Big5": "cp950", "Macintosh": "mac_roman", "MS-DOS": "cp850"}
MARKUP = r'(?i)\s*(<(!doctype|!--|\?xml|(html|head|meta|body|table|div)\b)|[\[{]\s*[\[{"])'
WRAPPED = r'((?=([^,;\t\n]*+[,;\t]){2})"([^"\n]++|"")*+"\s*){2,}+'  # Each row is in one cell.


class Text:
    """A file's text. Looping over it gives its rows."""

    def __init__(self, text: str, sep: str) -> None:
        quoting = csv.QUOTE_NONE if _has_stray_quotes(text, sep) else csv.QUOTE_MINIMAL
        self.data, self.sep = text.encode(), sep
        self.dialect: dict = {"delimiter": sep, "quoting": quoting, "skipinitialspace": True}

    def __iter__(self) -> Iterator[list[str]]:
        return (row for row, _ in self.split(self.lines()))

    def lines(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline="")

    def split(self, lines: Iterable[str]) -> Iterator[tuple[list[str], int]]:
        """Yield each row, and how many lines it takes up."""
        if self.sep == " ":  # NumPy's savetxt puts # before the names.
            lines = (line.replace("\t", " ").removeprefix("# ").strip() + "\n" for line in lines)
        rows, start = csv.reader(lines, strict=True, **self.dialect), 1
        try:
            for row in rows:
                yield row, rows.line_num + 1 - start
                start = rows.line_num + 1
        except csv.Error as error:
            raise ValueError(f"Check the quotation marks on line {start}: {error}.") from error


def open_rows(data: bytes, decisions: Decisions) -> Text | list[list]:
    """Return a file's rows. Its content, not its name, says what kind of file it is."""
    refuse_past_limits(bytes=len(data))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # .xlsx or .ods, and .xls.
        return sheet_rows(data, decisions)
    encoding = decisions.given.get("encoding")
    try:
        text, encoding = (data.decode(encoding), encoding) if encoding else decode(data)
    except (UnicodeError, LookupError) as error:
        if not encoding and b"\0" not in data:
            raise AmbiguousTable("Which encoding is it in?", "encoding", CODE_PAGES) from error
        raise ValueError(f"The file is not {encoding or 'a workbook or'} text.") from error
    if re.match(MARKUP, text := text.removeprefix("\ufeff")):
        raise ValueError("The file is a web page, XML or JSON. Get the table as a CSV file.")
    if not decisions.given.get("sep") and re.fullmatch(WRAPPED, text):
        raise ValueError("Each row is one quoted cell. Split it with Text to Columns, and save it.")
    if not decisions.settle("encoding", {"": encoding}).lower().startswith("utf"):
        cells = dict.fromkeys(re.split(r'[\d.,;\t|"\r\n]+', text[:500_000]))
        seen = listed([repr(cell.strip()[:40]) for cell in cells if not cell.isascii()][:6])
        decisions.notes[f"Read as {encoding}: {seen}. If wrong, set the encoding."] = "encoding"
    return Text(text, decisions.settle("sep", *_separators(text[:500_000])))


def _has_stray_quotes(text: str, sep: str) -> bool:
    """Return whether quotation marks are ditto marks, inches and such, and enclose no cells."""
    end = re.escape(sep)
    enclosing = rf'(?:[^"]*+(?:"(?!{end})[^"\n]*+")++(?![^{end}\r\n]))*+[^"]*+'
    if '"' not in text or re.fullmatch(enclosing, text):
        return False
    usual = mode(line.count(sep) for line in text.splitlines() if line)
    return {line.count(sep) for line in text.splitlines() if '"' in line} == {usual or None}


def _separators(text: str) -> tuple[dict[str, str], str]:
    """Return the separators that leave the most rows equally long, and any doubt about them."""
    text, fits = "".join(islice(io.StringIO(text, newline=""), 200)), {}
    samples: dict[str, list[list[str]]] = {sep: [] for sep in SEPARATORS}
    for sep, rows in samples.items():
        with suppress(ValueError):
            rows.extend(filter(any, Text(text, sep)))
        if rows and (width := mode(map(len, reversed(rows)))) > 1:
            even = [row for row in rows if len(row) == width]
            # A wrong separator leaves the right one inside cells. Spaces belong there.
            words = [cell for cell in even[-1] if not is_number(cell.strip())]
            strays = set("".join(words)) & {*"\t;|,"} - {sep}
            is_numbers = width - len(words) > 2
            fits[sep] = len(even) / (1 + 0.4 * len(strays) + ("\t" in strays)) + is_numbers / 2
    best = [sep for sep in fits if fits[sep] == max(fits.values())] or [";"]
    if best[0] in ", " and len((rows := samples[best[0]])[0]) == 1:
        joined = best[0].join(rows[1])  # One column could hold 1,5 or Al Li.
        if is_number(joined) or (best == [" "] and not any(map(is_number, rows[-1]))):
            doubt = f"{rows[0][0]!r} is either a title or the name of the only column."
            return {"a title": best[0], "one column": ";"}, doubt
    choices = {SEPARATORS[sep]: sep for sep in best if sep != " " or len(best) == 1}
    return choices, f"Either {' or '.join(choices)} separate the cells."
