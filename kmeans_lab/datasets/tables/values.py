"""Turn each column into numbers or text, and ask about what could be read in two ways."""

import re
from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from .decisions import Decisions, listed
from .notation import MISSING, OTHER, Numbers, spelled

UNCLEAR = re.compile(r"(?<![\d.,])([1-9]\d?\d?([.,])\d\d\d)(?![\d.,eE])")
LISTS = {*"123456789", *map(",".join, combinations("123456789", 2))}
NINES = re.compile(r"(?:-?9+(?:\.9+)? (?:-?9+[78]? )*)?")  # 99, with any 98 and 97 next to it.


def missing_marks(decisions: Decisions, name: str) -> set[str]:
    """Return the cells that are known to mean "no value" in a column."""
    given = decisions.given.get("missing") or []
    more = given.get(name, []) if isinstance(given, Mapping) else given
    return MISSING | set(map(spelled, more))


def typed_table(
    cells: dict[str, pd.Series], numbers: dict[str, Numbers], decisions: Decisions
) -> pd.DataFrame:
    """Return the table, with `numbers` in place of the `cells` wherever no text is left."""
    given = decisions.given.get("missing")
    if isinstance(given, Mapping) and (unknown := [name for name in given if name not in cells]):
        raise ValueError(f"The table has no column {unknown[0]!r} for the missing marks.")
    flags = sorted(set().union(*(column.flags for column in numbers.values())))
    doubt = f"Some numbers are followed by {' or '.join(map(repr, flags))}."
    decisions.settle("flags", {"ignore that": flags, "keep as text": []}, doubt)
    numbers = {name: column for name, column in numbers.items() if not column.flags}
    mark = _settle_decimal(numbers, decisions)
    _settle_missing(numbers, mark, decisions)
    table = {}
    for name in cells:
        marks, column = missing_marks(decisions, name), numbers.get(name)
        if not column or column.words or (mark == "." and _are_lists(column, decisions)):
            table[name] = _as_text(cells[name], marks)
            continue
        values = column.values[mark]
        for unwanted in pd.to_numeric([m.replace(",", ".") for m in marks - MISSING], "coerce"):
            values = np.where(values == unwanted, np.nan, values)
        whole = (values == values.round()).all() and (np.abs(values) < 2**53).all()
        table[name] = values.astype(np.int64) if whole else values
    return pd.DataFrame(table)


def _settle_decimal(numbers: dict[str, Numbers], decisions: Decisions) -> str:
    """Return the decimal mark for the columns that do not prove their own."""
    proven = set().union(*(column.marks for column in numbers.values()))
    found = {name: UNCLEAR.search(n.lines) for name, n in numbers.items() if len(n.marks) != 1}
    unclear = {repr(name): match for name, match in found.items() if match}
    ways, doubt, sep = {"as in the file": max(proven or ".")}, "", decisions.made.get("sep")
    if lists := [repr(name) for name in numbers if _are_lists(numbers[name], decisions)]:
        doubt = f"Each cell of {listed(lists)} could be one number or a list."
        ways = {"a number": ",", "a list": "."}
    elif unclear:
        cell, mark = next(iter(unclear.values())).groups()
        readings = {cell.replace(",", "."): mark, cell.replace(mark, ""): OTHER[mark]}
        doubt = f"In {listed(unclear)}, a number like {cell!r} could mean {' or '.join(readings)}."
        ways = ways if all(_follows(match, proven, sep) for match in unclear.values()) else readings
    mark = decisions.settle("decimal", ways, doubt)
    if doubt:
        decisions.notes[f"{doubt} The decimal mark was taken to be {mark!r}."] = "decimal"
    return mark


def _follows(unclear: re.Match[str], proven: set[str], sep: str | None) -> bool:
    """Return whether the other columns' decimal mark settles a number such as 1.234."""
    digits = max(map(len, re.findall(r"(?m)^-?(\d+)$", unclear.string)), default=0)  # As in 980.
    if proven == {mark := unclear[2]}:  # With semicolons, 126.329 people may be at latitude 48.40.
        return digits not in (2, 3) and (mark, sep) != (".", ";")
    return proven == {OTHER[mark]} and (digits > 0 or mark == sep)


def _are_lists(column: Numbers, decisions: Decisions) -> bool:
    """Return whether cells such as "1,3" could be the boxes that someone checked in a survey."""
    is_quoted = decisions.made.get("sep") == "," and "," in column.marks
    return is_quoted and LISTS.issuperset(column.lines.split())


def _settle_missing(numbers: dict[str, Numbers], mark: str, decisions: Decisions) -> None:
    """Ask about words among numbers, and far values. Each counts only in its own column."""
    words = {name: column.words for name, column in numbers.items() if column.words}
    found = {name: n.words + _far_values(n.values[mark]) for name, n in numbers.items()}
    found = {name: cells for name, cells in found.items() if cells}
    marks = dict.fromkeys(cell for cells in found.values() for cell in cells)
    places = (f"{m!r} in {listed([repr(n) for n in found if m in found[n]])}" for m in marks)
    ways = {"treat as missing": found, "treat only the words as missing": words or found}
    doubt = f"Among ordinary numbers, the file has {'; '.join(places)}."
    decisions.settle("missing", ways | {"keep as written": []} if found else {"": []}, doubt)


@np.errstate(over="ignore")
def _far_values(values: np.ndarray) -> list[str]:
    """Return the values at either end of a column that may stand for "no value"."""
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    found: list[str] = []
    for ordered, n in (distinct, counts), (distinct[::-1], counts[::-1]):
        nines = len(NINES.findall("".join(f"{spelled(v)} " for v in ordered[:3]))[0].split())
        far, rest = np.split(ordered, [nines or 1])
        if len(rest) >= (2 if nines and abs(far[0]) > 90 else 5):
            is_far = (gap := abs(rest[0] - far[-1])) > 3 * (span := abs(rest[-1] - rest[0]))
            is_code = (nines and gap > 0.6 * span) or (far[0] < 0 <= rest.min() and gap > 1)
            if sum([is_far, is_code, n[: len(far)].sum() > 1]) >= 2:  # Far, a usual code, repeated.
                found += map(spelled, far)
    return found


def _as_text(cells: pd.Series, marks: set[str]) -> pd.Index:
    codes, distinct = pd.factorize(cells)
    texts = distinct.map(spelled).astype(str) if distinct.dtype == object else distinct.str.strip()
    others = set(texts[:300].tolist()) - marks
    if "+" in others:
        marks = marks - {"-"}
    if len(others) > 2 and all(re.fullmatch("[A-Z]{2}", text) for text in others):
        marks = marks - {"NA"}  # Among other such codes, it is Namibia or North America.
    texts = texts.where(~texts.isin(marks))
    return pd.Index(cells, texts.dtype) if texts.equals(distinct) else texts.take(codes)
