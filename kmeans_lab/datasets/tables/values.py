"""Decide what cells mean: a number, a word, or no value."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from .errors import AmbiguousTable

MISSING = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "?", ".", "..", "..."}
MISSING |= {"-", "--", "\N{EN DASH}", "\N{EM DASH}"}
MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"}
# These can be real categories, so they count only among numbers, in upper or lower case.
MISSING_NUMBER = {"na", "n.a.", "n/a", "nan", "null", "none", "missing", ":"}
SENTINELS = (-99, -999, -9999, -99999)

SIGNS = "$€£¥%"
GROUPS = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}'\N{RIGHT SINGLE QUOTATION MARK}"
OTHER = {".": ",", ",": "."}
NUMBER = {  # By decimal mark. The other mark may stand between groups of three digits.
    mark: re.compile(
        rf"[+-]?(?:(?:(?:\d+|[1-9]\d?\d?(?:[{other}{GROUPS}]\d\d\d)+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:e[+-]?\d+)?|inf|infinity)",
        re.IGNORECASE,
    )
    for mark, other in OTHER.items()
}
CODE = re.compile(r"\n(?:0\d+|\d{16,})\n")  # As a number, it would lose digits.


def most(votes: Iterable[bool]) -> bool:
    """Return whether more than half of the votes are true."""
    return sum(1 if vote else -1 for vote in votes) > 0


def spelled(cell: object) -> str:
    """Return a cell as a tidy CSV file would have it."""
    if isinstance(cell, str):
        return cell.strip()
    return str(cell).upper() if isinstance(cell, bool) else str(cell).removesuffix(".0")


def is_number(cell: str) -> bool:
    """Return whether the cell is a number with either decimal mark."""
    bare = _bare(cell)
    return bool(NUMBER["."].fullmatch(bare) or NUMBER[","].fullmatch(bare))


def is_word(cell: str) -> bool:
    """Return whether the cell is neither a number nor a mark for a missing one."""
    return not (cell in MISSING or cell.lower() in MISSING_NUMBER or is_number(cell))


def typed_columns(
    columns: dict[str, np.ndarray],
    decimal: str | None,
    missing: Sequence[str] | None,
    sep: str | None,
) -> dict[str, np.ndarray]:
    """Return each column as numbers if all its cells are numbers or missing, or else as text."""
    marks = MISSING | set(map(spelled, missing or []))
    doubts: dict[str, str] = {}  # A cell that may mean "no value" -> the column where it was seen.
    readings = {
        name: _plain_readings(cells, marks) or _readings(name, cells, marks, doubts)
        for name, cells in columns.items()
    }
    proven = {mark for ways in readings.values() if len(ways) == 1 for mark in ways}
    numeric_marks = [float(mark) for mark in marks if re.fullmatch(r"-?\d+\.?\d*", mark)]
    table = {}
    for name, ways in readings.items():
        mark = decimal or _decimal_mark(name, columns[name], ways, proven, sep)
        if mark not in ways:
            table[name] = _as_text(columns[name], marks)
            continue
        values = np.where(np.isin(ways[mark], numeric_marks), np.nan, ways[mark])
        low = np.fmin.reduce(values)
        if low in SENTINELS and not (values[values != low] < low / 3).any():
            doubts[spelled(low)] = name
        whole = (np.abs(values) < 2**53).all() and (values == values.round()).all()
        table[name] = values.astype(np.int64) if whole else values
    if doubts and missing is None:
        seen = [f"column {name!r} also has {cell!r}" for cell, name in doubts.items()]
        cause = f"Among its ordinary numbers, {', and '.join(seen[:3])}."
        choices = {"treat as missing": list(doubts), "keep as written": []}
        raise AmbiguousTable(cause, "missing", choices)
    return table


def _bare(text: str) -> str:
    """Return text without currency and percent signs, and with the keyboard's minus sign."""
    for sign in SIGNS:
        if sign in text:
            text = re.sub(rf"(?m)^([+-]?)[{sign}]\s?(?=.)|(?<=\d)[^\S\n]?[{sign}]$", r"\1", text)
    return text.replace("\N{MINUS SIGN}", "-")


def _plain_readings(cells: np.ndarray, marks: set[str]) -> dict[str, np.ndarray]:
    """Return what `_readings` would, but sooner, if the numbers need no tidying."""
    filled = ["nan" if cell in marks else cell for cell in cells.tolist()]
    try:
        lines = "\n".join(filled)
    except TypeError:  # A workbook's numbers are floats already.
        plain = all(type(cell) is float or cell == "nan" for cell in filled)
        return dict.fromkeys(OTHER, np.array(filled, dtype=float)) if plain else {}
    rest = lines.replace("nan", "").translate(str.maketrans("", "", "0123456789+-eE\n"))
    fits = [mark for mark in OTHER if OTHER[mark] not in rest]
    if not fits or rest.strip(".,") or CODE.search(f"\n{lines}\n"):
        return {}
    if rest and all(NUMBER[OTHER[fits[0]]].fullmatch(cell) for cell in filled if cell != "nan"):
        return {}  # Every mark could be grouping thousands.
    try:
        numbers = np.loadtxt([lines.replace(",", ".").replace("\n", ";")], delimiter=";", ndmin=1)
    except ValueError:
        return {}
    return dict.fromkeys(fits, numbers) if len(numbers) == len(cells) else {}


def _readings(
    name: str, cells: np.ndarray, marks: set[str], doubts: dict[str, str]
) -> dict[str, np.ndarray]:
    """Return the column's numbers under each decimal mark that fits; {} if it holds text."""
    codes, distinct = pd.factorize(cells)
    numbers = np.array([cell if type(cell) is float else np.nan for cell in distinct])
    texts = {
        i: text
        for i, cell in enumerate(distinct)
        if type(cell) is str and (text := cell.strip()) not in marks
        if text.lower() not in MISSING_NUMBER
    }
    lines = "\n".join(texts.values())
    if CODE.search(f"\n{lines}\n") or sum(sign in lines for sign in SIGNS) > 1:
        return {}
    ways = {}
    bare = _bare(lines).split("\n") if texts else []
    for mark, pattern in NUMBER.items():
        if len(bare) == len(texts) and all(map(pattern.fullmatch, bare)):
            plain = "\n".join(bare).translate(str.maketrans(mark, ".", OTHER[mark] + GROUPS))
            numbers[list(texts)] = list(map(float, plain.split()))
            ways[mark] = numbers[codes]
    if not ways:
        doubts.update(dict.fromkeys(_stray_words(name, texts, np.bincount(codes), numbers), name))
    return ways


def _stray_words(
    name: str, texts: dict[int, str], counts: np.ndarray, numbers: np.ndarray
) -> list[str]:
    """Return the words in a column that is otherwise numbers, unless there are many kinds."""
    words = list(islice((i for i, text in texts.items() if not is_number(text)), 11))
    if not words:
        raise ValueError(f"Column {name!r} mixes decimal points and commas. Make them the same.")
    filled = counts[list(texts)].sum() + counts[~np.isnan(numbers)].sum()
    return (
        [texts[i] for i in words] if len(words) <= 10 and counts[words].sum() < filled / 2 else []
    )


def _decimal_mark(
    name: str, cells: np.ndarray, ways: dict[str, np.ndarray], proven: set[str], sep: str | None
) -> str:
    """Return the column's decimal mark, given the marks that other columns prove to be in use."""
    if list(ways) == [","] and sep == ",":
        cell = next(cell for cell in cells if "," in cell or "." in cell)
        cause = f"{cell!r} in column {name!r} could be one number or a list."
        raise AmbiguousTable(cause, "decimal", {"a number": ",", "a list": "."})
    if len(ways) < 2 or len(proven) == 1:
        return next(iter(proven if len(ways) == 2 else ways), ".")
    differ = np.flatnonzero((ways["."] != ways[","]) & ~np.isnan(ways["."]))
    cell = cells[differ[0]].strip() if differ.size else ""
    if not cell or ("." in cell and not proven and sep in (",", " ")):
        return "."
    choices = {spelled(values[differ[0]]): mark for mark, values in ways.items()}
    cause = f"{cell!r} in column {name!r} could mean {' or '.join(choices)}."
    raise AmbiguousTable(cause, "decimal", choices)


def _as_text(cells: np.ndarray, marks: set[str]) -> np.ndarray:
    codes, distinct = pd.factorize(cells)
    texts = [unicodedata.normalize("NFC", spelled(cell)) for cell in distinct]
    others = set(texts) - marks
    if "+" in others:
        marks = marks - {"-"}
    if len(others) > 2 and all(re.fullmatch("[A-Z]{2}", text) for text in others):
        marks = marks - {"NA"}  # Among other such codes, it is Namibia or North America.
    return np.array([np.nan if text in marks else text for text in texts], dtype=object)[codes]
