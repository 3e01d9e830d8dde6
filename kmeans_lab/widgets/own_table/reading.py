"""A file as it was read, and what each of its columns is good for."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from ...datasets.tables import AmbiguousTable, read
from ...datasets.tables.decisions import Decisions
from ...datasets.tables.notation import is_word
from ...datasets.tables.rows import Text
from ..views import MOST_DISCRETE_VALUES

DATE = re.compile(r"(1[89]|20)\d\d((0[1-9]|1[012])([0-3]\d)?)?")  # 2024, 202405 or 20240517.
IDENTIFIER = re.compile(r"[a-z]I[Dd]$|(?i:^id(\b|_)|(\b|_)(id|zip|(zip|post|postal).?code)$)")


class Column:
    """A column, with its cells numbered by value. A missing cell has the code -1."""

    def __init__(self, cells: pd.Series) -> None:
        self.name, self.numeric = str(cells.name), cells.dtype.kind in "iuf"
        self.codes, values = pd.factorize(cells)
        self.values, self.gaps = np.asarray(values), self.codes < 0
        self.discrete = 0 < len(values) <= MOST_DISCRETE_VALUES
        self.role, self.doubt = self._role(self.values, cells.count())

    def _role(self, values: np.ndarray, n: int) -> tuple[str, str]:
        """Return what the column plainly is, and what it may be, if it is not a measurement."""
        if not self.numeric:
            return "an identifier" if len(values) == n > 4 else "", ""
        if len(values) < 2 or np.isinf(values).any() or (values != values.round()).any():
            return "", ""
        if all(DATE.fullmatch(f"{value:.0f}") for value in values):
            return "a year or a date", ""
        counts_rows = len(values) > max(4, 0.9 * n, np.ptp(values) / 1.1)
        if counts_rows or IDENTIFIER.search(self.name):
            return "an identifier", ""
        is_long = len(f"{values.min():.0f}") == len(f"{values.max():.0f}") > 4
        if is_long or (len(values) == n > 9 and (np.diff(values) > 0).all()):
            return "", "an identifier"
        return "", "a class label" if len(values) <= min(10, n / 4) else ""

    def objection(self, categories: bool) -> str:
        """Return why the column is best left out, as numbers or as categories, or else ""."""
        if len(self.values) + (categories and self.gaps.any()) < 2:
            return "has only one value" if len(self.values) else "is empty"
        if not (self.numeric or categories):
            return f"holds text, such as “{next(filter(is_word, self.values), self.values[0]):.20}”"
        if categories and not self.discrete:
            return f"has {len(self.values):,} values, too many to compare"
        return self.role and f"looks like {self.role}"


@dataclass(frozen=True, eq=False)
class Reading:
    """A file's table, indexed by the file's row numbers, or else the `question` that it raises."""

    path: Path
    decisions: Decisions
    question: AmbiguousTable | None = None
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    rows: Text | list[list] = field(default_factory=list)
    columns: dict[str, Column] = field(default_factory=dict)

    @classmethod
    def of(cls, path: Path, options: dict[str, Any]) -> Self:
        try:
            table, rows = read(path, decisions := Decisions(options))
        except AmbiguousTable as question:
            return cls(path, decisions, question)
        return cls(path, decisions, None, table, rows, {n: Column(table[n]) for n in table})

    def objections(self, categories: bool) -> dict[str, str]:
        """Return why each column starts unchecked, or else "". Gaps may cost half of the rows."""
        reasons = {name: column.objection(categories) for name, column in self.columns.items()}
        lost = np.zeros(len(self.table), bool)
        for column in sorted(self.columns.values(), key=lambda c: np.count_nonzero(c.gaps)):
            if not (categories or reasons[column.name]):
                if (lost | column.gaps).mean() > 0.5:
                    reasons[column.name] = "has gaps that would leave out most rows"
                else:
                    lost |= column.gaps
        return reasons
