"""The ways that people write a number, or the lack of one."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

MISSING = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "?", ".", "..", "..."}
MISSING |= {"-", "--", "\N{EN DASH}", "\N{EM DASH}", "\N{HORIZONTAL ELLIPSIS}"}
MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"}
# These can be real categories, so they count only among numbers, in upper or lower case.
MISSING_NUMBER = {"na", "n.a.", "n/a", "nan", "null", "none", "missing", ":"}

SIGN = (  # Percent, and the usual currencies.
    "(?:%|[A-Z]{0,2}[$£¥\u20a0-\u20bf]|EUR|USD|GBP|CHF|JPY|CNY|INR|BRL|CAD|AUD|NZD|SEK|NOK|DKK|PLN"
    r"|CZK|HUF|RON|TRY|RUB|UAH|MXN|ZAR|KRW|IDR|SGD|HKD|AED|(?:kr|Fr|Rs|Rp)\.?|zł|Kč|Ft|TL|円|元|원)"
)
# Letters that run into the digits are a name, such as Fr1 or TL2, and not an amount.
BESIDE = re.compile(rf"(?m)^([(+-]?){SIGN}(?!\B\d)[^\S\n]*(?=.)|(?<=\S)[^\S\n]*{SIGN}(?=\)?$)")
GROUPS = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}'\N{RIGHT SINGLE QUOTATION MARK}"
OTHER = {".": ",", ",": "."}
NUMBER = {  # By decimal mark. The other mark may group the digits, in threes or the Indian way.
    mark: rf"[+-]?(?:(?:(?:\d++|[1-9]\d?\d?(?:(?:,\d\d)*[{other}{GROUPS}]\d\d\d)+)"
    rf"(?:[{mark}]\d*+)?|[{mark}]\d++)(?:[eE][+-]?\d++)?|(?i:inf|infinity))"
    for mark, other in OTHER.items()
}
EITHER = re.compile("|".join(NUMBER.values()))
FLAG = r"[*†‡]+|[(\[]?[^\W\d]{1,3}[)\]]?|\[\d+\]"
FLAGGED = re.compile(rf"(.*[\d:])(?: |(?=[*†‡(\[])|(?<=[.,]\d))({FLAG})")
MONTH = r"(?:0?\d|1[012])\.(?:19|20)\d\d|(?:19|20)\d\d\.(?:0\d|1[012])"
# As a number, each of these would lose something: 02134, +4420794600, a card's number, 10.2020.
CODE = re.compile(rf"\n(?:0\d+|\+\d{{9,}}|\d{{16,}})\n|\A(?:\n(?:{MONTH})){{3,}}+\n\Z")


class Numbers(NamedTuple):
    """A column that is mostly numbers. Its other cells are NaN."""

    values: dict[str, np.ndarray]  # By decimal mark.
    lines: str  # Its different numbers, as they are written.
    marks: set[str]  # The decimal marks that they prove.
    words: list[str]
    flags: set[str]  # What follows some of its numbers, as in "21.4 e".


def spelled(cell: object) -> str:
    """Return a cell as a tidy CSV file would have it."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip())
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell).total_seconds()), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell).upper() if isinstance(cell, bool) else str(cell).removesuffix(".0")


def flag_of(cell: str) -> str | None:
    """Return the flag that follows a number, "" if it has none, or None if this is no number."""
    if EITHER.fullmatch(cell) or EITHER.fullmatch(_bare(cell)):
        return ""
    found = FLAGGED.fullmatch(cell)
    return found[2] if found and (found[1] == ":" or flag_of(found[1]) == "") else None


def is_number(cell: str) -> bool:
    return flag_of(cell) is not None


def is_word(cell: str) -> bool:
    return not (cell in MISSING or cell.lower() in MISSING_NUMBER or is_number(cell))


def as_numbers(cells: pd.Series, missing: set[str], flags: Sequence[str]) -> Numbers | None:
    """Return a column's numbers, without the `flags`, or None if it holds text or codes."""
    top = [*map(spelled, cells.iloc[:100].tolist())]
    if not flags and sum(map(is_word, top)) > 90:
        return None
    codes, distinct = pd.factorize(cells)
    values = np.array([cell if type(cell) is float else np.nan for cell in distinct.tolist()])
    texts = {i: cell.strip() for i, cell in enumerate(distinct.tolist()) if type(cell) is str}
    if flag := "|".join(map(re.escape, sorted(flags, key=len, reverse=True))):
        bare = {i: re.sub(rf"^({flag}) | ?({flag})$", "", text) for i, text in texts.items()}
        texts |= {i: text for i, text in bare.items() if text and not is_word(text)}
    texts = {i: t for i, t in texts.items() if t not in missing and t.lower() not in MISSING_NUMBER}
    odd = {i: texts.pop(i) for i in [*texts] if flag_of(texts[i]) != ""}
    words = {i: text for i, text in odd.items() if not is_number(text)}
    lines, count = "\n".join(texts.values()), np.bincount(codes)
    n_numbers = count[list(texts)].sum() + count[~np.isnan(values)].sum()
    most_words = 10 if count[list(words)].sum() < n_numbers else 2 if len(values) > 12 else 0
    if len(words) > most_words or (odd and not n_numbers):
        return None
    if CODE.search(f"\n{lines}\n") or len(set(re.findall(SIGN, lines))) > 1:
        return None
    marks, ways = proven_marks(lines := _bare(lines)), {}
    for mark in OTHER:
        values[list(texts)] = _floats(lines, mark, marks)
        ways[mark] = values[codes]
    found = {*filter(None, map(flag_of, odd.values()))}
    return Numbers(ways, lines, marks, [*words.values()], found)


def proven_marks(lines: str) -> set[str]:
    """Return the decimal marks without which some line would not be a number."""
    return {m for m in OTHER if re.search(rf"(?m)^(?!{NUMBER[OTHER[m]]}$){NUMBER[m]}$", lines)}


def _floats(lines: str, mark: str, proven: set[str]) -> list[float]:
    """Return the numbers. `mark` counts only where they leave the decimal mark open."""
    if len(proven) > 1:
        return [_floats(line, mark, proven_marks(line))[0] for line in lines.split("\n")]
    mark = min(proven or mark)
    return list(map(float, lines.translate(str.maketrans(mark, ".", OTHER[mark] + GROUPS)).split()))


def _bare(lines: str) -> str:
    """Return numbers without currency and percent signs, and with the keyboard's minus sign."""
    lines = lines.replace("\N{MINUS SIGN}", "-").replace("\N{ARABIC DECIMAL SEPARATOR}", ".")
    if re.search(SIGN, lines):
        lines = re.sub("(?m)^- +", "-", BESIDE.sub(r"\1", money := lines))
        lines = lines if "%" in money else re.sub("(?m)^-$", "0", lines)  # As in accounts.
    return re.sub(r"(?m)^\((\d.*)\)$", r"-\1", lines) if "(" in lines else lines
