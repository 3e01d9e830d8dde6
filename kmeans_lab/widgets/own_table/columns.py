"""Which columns of a table are worth clustering on, and why the others are not."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...datasets.tables.values import is_number
from ...plots.style import shorten
from ..views import MOST_DISCRETE_VALUES

IDENTIFIERS = {"id", "uuid", "key", "code", "zip", "zipcode", "postcode", "phone", "isbn", "fips"}
ROW_NAMES = {"index", "row", "no", "nr", "number", "#"}
LABELS = {"class", "label", "target", "cluster", "group", "year"}


@dataclass(frozen=True)
class Column:
    """A column, with its cells numbered by value. A missing cell has the code -1."""

    name: str
    numeric: bool
    codes: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, cells: pd.Series) -> "Column":
        codes, values = pd.factorize(cells)
        return cls(str(cells.name), cells.dtype.kind in "iuf", codes, np.asarray(values))

    @property
    def discrete(self) -> bool:
        """Whether there are few enough values to treat each as a category."""
        return 0 < len(self.values) <= MOST_DISCRETE_VALUES

    def obstacle(self, categories: bool) -> str:
        """Return why the column cannot be used as numbers or as categories, or else ""."""
        if not len(self.values):
            return "is empty"
        if self.numeric or categories:
            return ""
        word = next((value for value in self.values if not is_number(value)), self.values[0])
        return f"holds text, such as “{shorten(word, 20)}”"

    def objection(self, categories: bool) -> str:
        """Return why the column is best left out, or else ""."""
        words = re.findall(r"[a-z]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", self.name).lower())
        present = int(np.count_nonzero(self.codes >= 0))
        if obstacle := self.obstacle(categories):
            return obstacle
        if len(self.values) == 1 and not (categories and present < len(self.codes)):
            return "has only one value"
        if self._identifies(words, present):
            return "looks like an identifier"
        if len(words) == 1 and words[0] in LABELS:
            return "looks like a label, not a measurement"
        if categories and not self.discrete:
            return f"has {len(self.values):,} different values, too many for categories"
        if not categories and present < len(self.codes) / 2:
            return "is missing in most rows"
        return ""

    def _identifies(self, words: list[str], present: int) -> bool:
        """Return whether the name or the values suggest that the column only names its rows."""
        if self.numeric and (self.values != self.values.round()).any():
            return False
        if IDENTIFIERS & {*words[:1], *words[-1:]} or (len(words) == 1 and words[0] in ROW_NAMES):
            return True
        if len(self.values) < max(present, 5):
            return False
        if not self.numeric:
            return True
        low, high = float(self.values.min()), float(self.values.max())
        counts_rows = high - low < 1.2 * present
        return counts_rows or (
            low >= 1e6 and len(f"{low:.0f}") == len(f"{high:.0f}") and high < 1.1 * low
        )
