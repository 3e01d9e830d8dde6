"""Find the row that names the columns."""

from collections.abc import Sequence
from itertools import islice, pairwise, zip_longest

from .errors import AmbiguousTable
from .layout import Layout, filled
from .values import MISSING, is_number, is_word, most

NO_HEADER = 0


def find_header(layout: Layout) -> int:
    """Return the number of the row with the column names, or 0 if there is none."""
    start, top = layout.first_row(), islice(layout.sample.items(), 50)
    wide = {n: row for n, row in top if n >= start and layout.is_wide(row)} or layout.sample
    options = _words_above_numbers(layout, wide) or _rows_unlike_the_rest(layout, wide)
    if len(options) > 1:
        shown = {n: ", ".join(filter(None, wide[n]))[:50] for n in options if n}
        choices = {f"row {n}: {shown[n]}" if n else "no names": n for n in options}
        raise AmbiguousTable("It is unclear which row names the columns.", "header_row", choices)
    return options[0]


def _words_above_numbers(layout: Layout, wide: dict[int, list[str]]) -> list[int]:
    """Return the likeliest headers among the rows that have words where the rest have numbers."""
    data = next((n for n, row in wide.items() if not layout.is_wordy(row)), max(wide) + 1)
    after_gap = [n for n in wide if n - 1 not in layout.sample]
    wordy = [n for n in wide if layout.is_wordy(wide[n]) and (n < data or n in after_gap)]
    # Names all differ, which group labels and units seldom do. A gap ends a title.
    rank = {n: (len(set(wide[n]) - {""}), sum(gap <= n for gap in after_gap)) for n in wordy}
    best = [n for n in wordy if rank[n] == max(rank.values())]
    if best and best[0] > data:  # What is above it looks like data, so do not skip that unasked.
        return [max((n for n in wordy if n < data), default=NO_HEADER), best[0]]
    return [*best, NO_HEADER] if best and not layout.fits(wide[best[0]]) else best


def _rows_unlike_the_rest(layout: Layout, wide: dict[int, list[str]]) -> list[int]:
    """Return the possible headers when the names are numbers, or the data is all words."""
    full = [n for n, row in wide.items() if filled(row) >= layout.filled - (row[0] == "")]
    top, *below = list(wide) if layout.numeric else full or list(wide)
    verdict = _has_names(layout, top)
    if verdict is None:
        return [top, NO_HEADER]
    if verdict and not layout.numeric and len(below) > 1 and _has_names(layout, below[0]):
        return [top, below[0]]
    return [top if verdict else NO_HEADER]


def _has_names(layout: Layout, n: int) -> bool | None:
    """Return whether row n, which could pass for data, is the header; None if it is unclear."""
    row = layout.sample[n]
    below = [other for m, other in layout.sample.items() if m > n and layout.is_wide(other)]
    recurs, novel = [], False  # Names are not found again below; categories are.
    for j, (cell, column) in enumerate(zip(row, zip_longest(*below, fillvalue=""), strict=False)):
        if j not in layout.numeric and cell not in MISSING:
            rest = [other for other in column if other not in MISSING]
            recurs.append(cell in rest)
            novel |= cell not in rest and 0 < len(set(rest)) <= len(rest) / 2
    stands_out = novel and not any(recurs) and len(set(row) - {""}) == filled(row)
    if not layout.numeric:
        if stands_out or not below:
            return True
        return False if most(recurs) and not novel else None

    cells, usual = layout.measures(row), [layout.measures(other) for other in below[:30]]
    if _are_years(cells) and not most(map(_are_years, usual)):
        return True if _go_in_steps(cells) else None
    only_series = _go_in_steps(cells) and not any(map(_go_in_steps, usual))
    return None if stands_out or only_series or any(map(is_word, cells)) else False


def _whole_numbers(cells: Sequence[str]) -> list[int]:
    """Return the numbers among the cells, provided that they are all whole."""
    numbers = list(filter(is_number, cells))
    return list(map(int, numbers)) if all(c.isdecimal() and len(c) < 9 for c in numbers) else []


def _are_years(cells: Sequence[str]) -> bool:
    return {1800 <= number <= 2100 for number in _whole_numbers(cells)} == {True}


def _go_in_steps(cells: Sequence[str]) -> bool:
    steps = [b - a for a, b in pairwise(_whole_numbers(cells))]
    return steps == [1] or (len(steps) > 1 and len(set(steps)) == 1 and steps[0] != 0)
