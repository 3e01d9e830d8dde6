"""Find the names of the columns, by how the first rows differ from those below them."""

import re
from itertools import accumulate, pairwise, zip_longest
from statistics import median_high, mode

from .decisions import Decisions
from .notation import MISSING, flag_of, is_number, is_word, spelled


class Layout:
    """What a usual row looks like, judged from the first `rows`, which are by number."""

    def __init__(self, rows: dict[int, tuple]) -> None:
        self.rows = {n: [*map(spelled, row)] for n, row in rows.items()}
        self.body = list(self.rows.values())[min(len(rows) - 1, (len(rows) + 1) // 2) :]
        self.width = mode(map(len, reversed(self.rows.values())))
        self.filled = median_high(map(filled, self.body))
        columns = enumerate(zip_longest(*self.body[:30], fillvalue=""))
        counts = {j: (sum(map(is_number, c)), sum(map(is_word, c))) for j, c in columns}
        self.numeric = [j for j, (numbers, words) in counts.items() if numbers >= max(1, words)]

    def lines(self, j: int) -> str:
        """Return the values in one column, a line for each."""
        return "\n".join(row[j] for row in self.body if j < len(row) and row[j] not in MISSING)

    def measures(self, row: list[str]) -> list[str]:
        """Return what the row has in the columns that hold numbers."""
        return [row[j] for j in self.numeric if j < len(row) and row[j]]

    def is_wordy(self, row: list[str]) -> bool:
        return not any(map(is_number, cells := self.measures(row))) and any(map(is_word, cells))


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def find_header(layout: Layout, decisions: Decisions) -> tuple[list[str], int]:
    """Return the names, if the file has any, and the number of the row where the data starts."""
    rows, likely = layout.rows, _likely_headers(layout)
    ways: dict = {f"row {n}: {', '.join(rows[n])[:50]}" if n else "no names": n for n in likely}
    for n in (likely[0] - 1, likely[0]) if likely[0] else list(rows)[:1]:
        if _names_groups(layout, rows.get(n, []), rows.get(n + 1, [])):
            ways = {f"rows {n} and {n + 1}": [n, n + 1]}
    if not (chosen := decisions.settle("header_row", ways, "Which row names the columns?")):
        decisions.notes["The file has no column names, so the columns are numbered."] = "header_row"
        return [], next(n for n, row in rows.items() if len(row) == layout.width)
    numbers = chosen if isinstance(chosen, list | tuple) else [chosen]
    if absent := set(numbers) - set(rows):
        raise ValueError(f"The file has nothing in row {min(absent)}.")
    spans: list = [accumulate(rows[n], lambda left, cell: cell or left) for n in numbers[:-1]]
    names = [" ".join(filter(None, parts)) for parts in zip_longest(*spans, rows[numbers[-1]])]
    has_labels = len({row[0] for row in layout.body if row[-1]}) > len(layout.body) / 2
    is_short = has_labels and len(names) + 1 == layout.width  # R gives its row labels no name.
    return ["", *names] if is_short else names, max(numbers) + 1


def _likely_headers(layout: Layout) -> list[int]:
    """Return the rows that could be the header, the likeliest first. 0 stands for none."""
    top = dict(list(layout.rows.items())[:50])
    wide = {n: row for n, row in top.items() if 2 * filled(row) + (not row[0]) > layout.filled}
    data = next((n for n, row in wide.items() if not layout.is_wordy(row)), max(top) + 1)
    if wordy := [n for n in wide if layout.is_wordy(wide[n])]:
        fit = [n for n in wordy if filled(top[n]) <= layout.width <= len(top[n]) + 1]
        rank = {n: len(set(layout.measures(top[n]))) for n in fit or wordy}
        best = [n for n in rank if rank[n] == max(rank.values())]  # Group labels would repeat.
        if best[0] > data:  # What is above it looks like data, so do not skip that unasked.
            return [best[0], max((n for n in wordy if n < data), default=data), 0]
        best = [n for n in best if n < data and filled(top[n]) >= filled(top[best[0]])]
        return best if fit else [*best, 0]
    least = 0 if layout.numeric else layout.filled  # Among words, only its gaps betray a title.
    first, *rest = [n for n in wide if filled(top[n]) + (not top[n][0]) >= least] or top
    verdict = _has_names(layout, top[first], [top[n] for n in rest]) if rest else not layout.numeric
    if verdict is None and (top[first][0] or not all(top[n][0] for n in rest)):
        return [first, 0]  # It has no empty corner above row labels, as pandas and R write.
    return [0 if verdict is False else first]


def _has_names(layout: Layout, row: list[str], below: list[list[str]]) -> bool | None:
    """Return whether a row that could pass for data is the header; None if it is unclear."""
    columns = enumerate(zip(row, zip_longest(*below, *layout.body[50:]), strict=False))
    texts = [pair for j, pair in columns if j not in layout.numeric and pair[0] not in MISSING]
    recurs = [cell in column for cell, column in texts]  # Categories do; names do not.
    stands_out = not any(recurs) and any(2 * len(set(c)) <= len(c) for _, c in texts)
    if not layout.numeric:
        return stands_out or (False if 2 * sum(recurs) > len(recurs) else None)
    own, *usual = (_patterns(layout.measures(other)) for other in [row, *below])
    rare = {pattern for pattern in own if sum(pattern in other for other in usual) < len(usual) / 9}
    if "years" in rare and "in order" in own:
        return True
    return None if rare or stands_out or any(map(is_word, layout.measures(row))) else False


def _patterns(cells: list[str]) -> set[str]:
    """Return what some cells have in common with names, such as years, doses or wavelengths."""
    values = [float(c.replace(",", ".")) for c in cells if re.fullmatch(r"-?\d+([.,]\d+)?", c)]
    steps, whole = {b - a for a, b in pairwise(values)}, not any(value % 1 for value in values)
    patterns = {
        "years": values and all(value in range(1800, 2101) for value in values),
        "in order": steps and (min(steps) > 0 or max(steps) < 0) and (whole or len(values) > 3),
        "evenly spaced": (len(steps) == 1 < len(set(values)) - 1) or values == [0, 1],
        "whole": whole and len(set(values)) > 2,
        "with units": any(map(flag_of, cells)),
    }
    return {name for name, holds in patterns.items() if holds}


def _names_groups(layout: Layout, upper: list[str], lower: list[str]) -> bool:
    """Return whether one row names groups of columns, and the next names those in each group."""
    groups, parts = set(layout.measures(upper)), layout.measures(lower)
    if not layout.is_wordy(upper) or len(groups) >= len(parts) or len(set(parts)) < 2:
        return False
    are_names = layout.is_wordy(lower) or "years" in _patterns(parts)
    return bool(upper[0] and not lower[0]) or (are_names and len(set(parts)) < len(parts))
