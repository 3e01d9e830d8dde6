"""What a file's rows usually look like, so that titles and names can be told from data."""

from collections.abc import Sequence
from itertools import islice, pairwise, zip_longest
from statistics import median_high, mode

from .rows import SAMPLE, Rows
from .values import is_number, is_word, spelled


class Layout:
    """What a usual row looks like, judged from the first rows of the file."""

    def __init__(self, rows: Rows) -> None:
        self.sample = {n: [*map(spelled, rows[n])] for n in islice(rows, SAMPLE)}
        upper = min(len(self.sample) - 1, (len(self.sample) + 1) // 2)
        self.body = list(self.sample.values())[upper:]  # Below any title and header.
        self.width = mode(map(len, reversed(self.sample.values())))
        self.filled = median_high(map(filled, self.body))
        self.numeric = [
            j
            for j, cells in enumerate(zip_longest(*self.body[:30], fillvalue=""))
            if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
        ]

    def measures(self, row: Sequence[str]) -> list[str]:
        """Return the row's cells in the columns that hold numbers."""
        return [spelled(row[j]) for j in self.numeric if j < len(row)]

    def is_wide(self, row: Sequence[str]) -> bool:
        """Return whether enough cells are filled for the row to be part of the table."""
        return filled(row) > self.filled / 2 or (row[0] == "" and filled(row) == self.filled - 1)

    def is_wordy(self, row: Sequence[str]) -> bool:
        """Return whether the row has words where the others have numbers, and no number there."""
        cells = self.measures(row)
        return not any(map(is_number, cells)) and any(map(is_word, cells))

    def is_title(self, row: Sequence[str]) -> bool:
        """Return whether the row has only some words at its left, which no other row repeats."""
        used = [j for j, cells in enumerate(zip_longest(*self.body, fillvalue="")) if any(cells)]
        first = next(j for j, cell in enumerate(row) if cell)
        alone = filled(row) == 1 < len(used) and first <= used[0] and is_word(row[first])
        return alone and sum(row[first] in other for other in self.sample.values()) == 1

    def first_row(self) -> int:
        """Return the first row of a table that has no header."""
        for n, row in self.sample.items():
            above_gap = n + 1 not in self.sample and not self.is_wide(row)
            if not above_gap and not self.is_title(row):
                return n
        return min(self.sample)

    def fits(self, header: Sequence[str]) -> bool:
        """Return whether the header has one cell for each column."""
        too_few = len(header) < max(map(extent, self.body)) and len(header) != self.width
        return self.labels_rows(header) or not (too_few or extent(header) > self.width)

    def labels_rows(self, header: Sequence[str]) -> bool:
        """Return whether the first column holds row labels with no name above, as R writes them."""
        labels = [row[0] for row in self.body]
        counted = all(a.isdecimal() and b == str(int(a) + 1) for a, b in pairwise(labels))
        distinct = counted or (len(set(labels)) == len(labels) and 0 not in self.numeric)
        return distinct and len(header) + 1 == self.width == max(map(extent, self.body))


def filled(row: Sequence[str]) -> int:
    """Return how many of the row's cells are not empty."""
    return len(row) - row.count("")


def extent(row: Sequence[str]) -> int:
    """Return the length of the row without the empty cells at its end."""
    return next((j for j in range(len(row), 0, -1) if spelled(row[j - 1])), 0)
