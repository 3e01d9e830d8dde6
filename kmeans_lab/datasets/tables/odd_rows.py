"""Find the rows that may not be data: units, totals, footnotes, and rows of the wrong length."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from .decisions import Decisions, listed
from .header import Layout, filled
from .notation import Numbers, is_word, spelled

TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|average|mean):?$")  # It may be of other rows.


def settle_odd_rows(odd: dict[int, str], index: pd.Index, decisions: Decisions) -> list[int]:
    """Return the rows to leave out. `odd` has a cause for each row that is in doubt."""
    causes = " ".join(f"Row {n} {odd[n]}." for n in sorted(odd)[:3])
    causes += f" Also odd: {listed(sorted(odd)[3:], 'row')}." if len(odd) > 3 else ""
    ways = {"leave out": "drop", "keep as data": "keep"} if odd else {"": "keep"}
    answer = decisions.settle("odd_rows", ways, causes)
    wanted = odd if answer == "drop" else [] if answer == "keep" else answer
    decisions.made["odd_rows"] = dropped = sorted({n for n in wanted if n in index})
    if dropped:
        decisions.notes[f"Left out as odd: {listed(dropped, 'row')}."] = "odd_rows"
    return dropped


def misfits(grid: pd.DataFrame, lengths: dict, header: list[str], layout: Layout) -> dict[int, str]:
    """Return what is odd about each row that is written unlike the others."""

    def row(n: int) -> list[str]:
        return ["" if pd.isna(cell) else spelled(cell) for cell in grid.loc[n]]

    def is_remark(n: int) -> bool:
        alone = filled(row(n)) == 1 < layout.filled and is_word(max(row(n)))
        is_unit = len(layout.numeric) > 1 and layout.is_wordy(row(n))
        return is_unit or (alone and (not header or n > grid.index[len(grid) // 2]))

    ends = [n for end in (grid.index[:20], grid.index[::-1]) for n in takewhile(is_remark, end)]
    odd = {n: f"has no numbers, only words such as {max(row(n), key=len)[:40]!r}" for n in ends}
    labels = {n: next(filter(None, row(n)), "") for n in [grid.index[0], *grid.index[-3:]]}
    odd |= {n: f"is labeled {label!r}" for n, label in labels.items() if TOTAL.match(label)}
    width = max(layout.width, len(header))
    named = np.flatnonzero(header).max() + 1 if any(header) else width
    for n, length in lengths.items():
        if length < named or (length > width and any(row(n)[width:])):
            odd.setdefault(n, f"has {length} cells instead of {width}")
    again = grid.index[grid[named - 1] == header[named - 1]] if header and named - 1 in grid else []
    return odd | {n: "repeats the header" for n in again if row(n)[:named] == header[:named]}


@np.errstate(all="ignore")  # Some programs write 1e308 for "no value".
def totals(index: pd.Index, numbers: dict[str, Numbers], odd: dict[int, str]) -> dict[int, str]:
    """Return the rows that hold the sums or the means of the others, or of groups of them."""
    # If 1.234 is in doubt, sums come out right as thousands either way.
    X = np.array([n.values["," if "." in n.lines else "."] for n in numbers.values()])
    if len(index) - len(odd) < 4 or not numbers or np.isinf(X).any():
        return {}
    if odd:
        X, index = X[:, ~index.isin(odd)], index[~index.isin(odd)]
    groups = _subtotals(X) or [len(index) - 1 - i for i in _subtotals(X[:, ::-1])]
    overall = index.delete(groups)[_summaries(np.delete(X, groups, axis=1) if groups else X)]
    return dict.fromkeys([*index[groups], *overall], "sums up other rows")


def _summaries(X: np.ndarray) -> slice:
    """Return where a row of sums or means is. At the end, more summaries may follow it."""
    Z, is_there, n = np.where(np.isnan(X), 0, X), ~np.isnan(X), X.shape[1]
    total, count = Z.sum(axis=1), np.count_nonzero(is_there, axis=1)
    for i in [*(end := range(max(3, n - 6, n // 2), n)), *set(abs(Z).argmax(axis=1).tolist())]:
        own = slice(i, n if i in end else i + 1)
        row, sums = Z[:, i], total - Z[:, own].sum(axis=1)
        given = (row != 0) & ((parts := count - is_there[:, own].sum(axis=1)) > 1)
        is_sum = given & np.isclose(row, sums, 0.05 if i in end and i > 9 else 0.003, 0)
        if is_sum.any():  # It must be of more than one part, and not the 3 after 0, 1 and 2.
            is_sum &= abs(row) > 1.1 * abs(np.delete(Z, own, axis=1)).max(axis=1)
            is_sum &= row != Z[:, i - 1] + 1
        spreads = np.minimum(Z[:, : min(i, 999) or 1].std(axis=1), abs(row) / 2) - 1e-9 * abs(row)
        n_means = np.count_nonzero(given & (abs(row - sums / parts) < 0.03 * spreads))
        has_means = i in end and n_means > max(1, 0.7 * given.sum())
        if has_means or 2 * is_sum.sum() >= given.sum() > 0:
            return own
    return slice(0)


def _subtotals(X: np.ndarray) -> list[int]:
    """Return the rows that each end a group with its sums, if such groups make up the table."""
    found = [-1]
    while (group := np.nan_to_num(X[:, found[-1] + 1 :][:, :1000])).shape[1] > 1:
        is_sum = np.isclose(group[:, 1:], group.cumsum(axis=1)[:, :-1], 0.001) & (group[:, 1:] != 0)
        if not (ends := np.flatnonzero(is_sum.mean(axis=0) > 0.5)).size:
            break
        found.append(found[-1] + 2 + ends[0])
    is_whole = found[-1] >= max(X.shape[1] - 3, 2 * len(found) - 2)  # Not only pairs of twins.
    return found[1:] if len(found) > 2 and is_whole else []
