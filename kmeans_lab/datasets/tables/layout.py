"""Find the table among a file's rows: its title, its header, and the rows that do not belong."""

import re
import unicodedata
from collections import Counter
from itertools import islice, pairwise, takewhile, zip_longest
from statistics import median_high, mode

import numpy as np

from .errors import AmbiguousTable
from .rows import SAMPLE, Rows
from .values import MISSING, is_number, is_word, most, spelled

TOTAL = re.compile(r"(grand )?(totals?|sum|average|mean|summe|gesamt|totaal):?", re.IGNORECASE)


class Layout:
    """What a usual row looks like, judged from the first rows of the file."""

    def __init__(self, rows: Rows) -> None:
        self.sample = {n: [*map(spelled, rows[n])] for n in islice(rows, SAMPLE)}
        self.body = list(self.sample.values())[len(self.sample) // 3 :]  # Below any title.
        self.body = self.body[len(self.sample) == 2 :]
        self.width = mode(map(len, self.body))
        self.filled = median_high(map(_filled, self.body))
        self.numeric = [
            j
            for j, cells in enumerate(zip_longest(*self.body[:30], fillvalue=""))
            if most(is_number(cell) for cell in cells if is_number(cell) or is_word(cell))
        ]

    def measures(self, row: list[str]) -> list[str]:
        """Return the row's cells in the columns that hold numbers."""
        return [spelled(row[j]) for j in self.numeric if j < len(row)]

    def is_wide(self, row: list[str]) -> bool:
        return _filled(row) > self.filled / 2 or (row[0] == "" and _filled(row) == self.filled - 1)

    def is_wordy(self, row: list[str]) -> bool:
        """Return whether the row has words where the others have numbers, and no number there."""
        cells = self.measures(row)
        return not any(map(is_number, cells)) and any(map(is_word, cells))

    def first_row(self) -> int:
        """Return the first row of a table that has no header."""
        for n, row in self.sample.items():
            above_gap = n + 1 not in self.sample and not self.is_wide(row)
            if not above_gap and (_filled(row) > 1 or self.filled == 1 or is_number(row[0])):
                return n
        return min(self.sample)

    def header_row(self) -> int:
        """Return the row with the column names, or 0 if there is none."""
        wide = {n: row for n, row in islice(self.sample.items(), 50) if self.is_wide(row)}
        wide = wide or self.sample
        first = next((n for n, row in wide.items() if not self.is_wordy(row)), np.inf)
        after_gap = [n for n in wide if n - 1 not in self.sample]
        named = [n for n in wide if self.is_wordy(wide[n]) and (n < first or n in after_gap)]
        if not named:
            full = [n for n in wide if _filled(wide[n]) >= self.filled - (wide[n][0] == "")]
            top = min(wide if self.numeric else full or wide)
            verdict = self.has_names(top)
            options = [top] * (verdict is not False) + [0] * (verdict is not True)
        else:
            # Names all differ, which group labels and units seldom do. A gap ends a title.
            rank = {
                n: (len(set(wide[n]) - {""}), max(m for m in [0, *after_gap] if m <= n))
                for n in named
            }
            options = [n for n in named if rank[n] == max(rank.values())]
            if options[0] > first:
                options = [*(n for n in named if n < first), options[0]][-2:]
                options += [0] * (len(options) == 1)
            elif not self.fits(wide[options[0]]):
                options.append(0)
        if len(options) > 1:
            shown = {n: ", ".join(filter(None, self.sample[n]))[:50] for n in options if n}
            choices = {f"row {n}: {shown[n]}" if n else "no names": n for n in options}
            raise AmbiguousTable(
                "It is unclear which row names the columns.", "header_row", choices
            )
        return options[0]

    def has_names(self, n: int) -> bool | None:
        """Return whether row n, which could pass for data, is the header; None if it is unclear."""
        row = self.sample[n]
        below = [other for m, other in self.sample.items() if m > n and self.is_wide(other)]
        columns = enumerate(zip(row, zip_longest(*below, fillvalue=""), strict=False))
        texts = [(cell, rest) for j, (cell, rest) in columns if j not in self.numeric]
        texts = [(cell, rest) for cell, rest in texts if cell not in MISSING]
        recurs = [cell in rest for cell, rest in texts]
        novel = any(cell not in rest and len(set(rest)) <= len(rest) / 2 for cell, rest in texts)
        if not self.numeric:
            if not below or (not any(recurs) and novel):
                return True
            return False if most(recurs) and not novel else None
        series, years = self.series(row)
        usual = [self.series(other) for other in below[:30]]
        if years and not most(years for _, years in usual):
            return True if series else None
        if series and not any(series for series, _ in usual):
            return None
        return (
            None if any(map(is_word, self.measures(row))) or (novel and not any(recurs)) else False
        )

    def series(self, row: list[str]) -> tuple[bool, bool]:
        """Return whether the row's numbers go in even steps, and whether they are all years."""
        cells = list(filter(is_number, self.measures(row)))
        if not cells or not all(cell.isdecimal() and len(cell) < 9 for cell in cells):
            return False, False
        steps = {int(b) - int(a) for a, b in pairwise(cells)}
        even = len(steps) == 1 and steps != {0} and (len(cells) > 2 or steps == {1})
        return even, all(1800 <= int(cell) <= 2100 for cell in cells)

    def fits(self, header: list[str]) -> bool:
        """Return whether the header has one cell for each column."""
        too_few = len(header) < max(map(_extent, self.body)) and len(header) != self.width
        return self.labels_rows(header) or not (too_few or _extent(header) > self.width)

    def labels_rows(self, header: list[str]) -> bool:
        """Return whether the first column holds row labels with no name above, as R writes them."""
        labels = [row[0] for row in self.body]
        counted = all(a.isdecimal() and b == str(int(a) + 1) for a, b in pairwise(labels))
        distinct = counted or (len(set(labels)) == len(labels) and 0 not in self.numeric)
        return distinct and len(header) + 1 == self.width == max(map(_extent, self.body))

    def odd_rows(self, rows: Rows, header: list[str]) -> dict[int, str]:
        """Return what is odd about each row that may not be data."""
        shortest, longest = _extent(header) or self.width, max(self.width, len(header))
        odd = {
            n: f"has {len(row)} cells instead of {longest}"
            for n, row in rows.items()
            if len(row) < shortest or (len(row) > longest and _extent(row) > longest)
        }
        odd |= {n: "repeats the header" for n, row in rows.items() if row == header}
        top = min(rows)
        if len(self.numeric) > 1 and self.is_wordy(rows[top]):
            odd.setdefault(top, "has words where the other rows have numbers")
        for n in islice(reversed(rows), 20):
            cells = [cell for cell in map(spelled, rows[n]) if cell]
            if self.numeric and TOTAL.fullmatch(cells[0]):
                odd[n] = f"is labeled {cells[0]!r}"
            elif len(cells) == 1 < self.filled and is_word(cells[0]):
                odd[n] = f"holds only {cells[0][:40]!r}"
            else:
                break
        return odd


def find_columns(
    rows: Rows, header_row: int | None, odd_rows: str | None, notes: list[str]
) -> dict[str, np.ndarray]:
    """Return each column's cells by name. Columns with neither name nor values are left out."""
    if not rows:
        raise ValueError("The file is empty.")
    if header_row and header_row not in rows:
        raise ValueError(f"header_row is {header_row!r}, but the file has nothing in that row.")
    layout = Layout(rows)
    header_row = layout.header_row() if header_row is None else header_row
    start = header_row or layout.first_row()
    if above := list(takewhile(lambda n: n < start, rows)):
        notes.append(f"Skipped what is above row {start}.")
    for n in above:
        del rows[n]
    header = rows.pop(header_row, [])
    if not header:
        notes.append("The file has no column names, so the columns are numbered.")
    elif layout.labels_rows(header):
        header = ["", *header]

    odd = layout.odd_rows(rows, header) if rows else {}
    causes = " ".join(f"Row {n} {odd[n]}." for n in sorted(odd)[:3])
    causes += f" In all, {len(odd):,} rows are odd." * (len(odd) > 3)
    if odd and odd_rows is None:
        raise AmbiguousTable(causes, "odd_rows", {"leave out": "drop", "keep as data": "keep"})
    if odd and odd_rows == "drop":
        notes.append(f"Left out as odd: {causes}")
        rows = {n: row for n, row in rows.items() if n not in odd}
    if not rows:
        raise ValueError("The file has no rows of data.")

    width = max(len(header), *map(len, rows.values()))
    padded = [
        row if len(row) == width else row + [""] * (width - len(row)) for row in rows.values()
    ]
    columns: dict[str, np.ndarray] = {}
    copies: Counter[str] = Counter()
    for name, cells in zip_longest(map(spelled, header), np.array(padded, object).T, fillvalue=""):
        if name or any(map(spelled, cells)):
            name = unique = unicodedata.normalize("NFC", name) or f"column {len(columns) + 1}"
            while unique in columns:
                copies[name] += 1
                unique = f"{name} ({copies[name] + 1})"
            columns[unique] = np.asarray(cells)
    return columns


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _extent(row: list[str]) -> int:
    """Return the length of the row without the empty cells at its end."""
    return next((j for j in range(len(row), 0, -1) if spelled(row[j - 1])), 0)
