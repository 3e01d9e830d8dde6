"""A CSV that both the grader and a person write in.

Each row carries a revision. So an edit is whatever differs from the copy that the person had before
them, however old it is, and of two edits to a cell the later one counts.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from kmeans_lab.datasets.spreadsheet import csv_bytes
from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.marks.tables import letters, read_csv, same, tidy, unguard

RECORDS = ".records"  # The folder, beside grades.csv, that lets a later run carry on.
REVISION = "row revision"  # No question can have this name.
Key = tuple[str, ...]
Row = dict[str, str]


@dataclass
class RowHistory:
    """One row of a sheet, which shows `ours` with `typed` over it."""

    ours: Row = field(default_factory=dict)  # The grader's cells.
    written: dict[str, Row] = field(default_factory=dict)  # The row as each revision showed it.
    typed: Row = field(default_factory=dict)  # The person's cells.
    edits: dict[str, Row] = field(default_factory=dict)  # By revision, with the last edited last.

    @property
    def latest(self) -> str:
        return next(reversed(self.written), "")

    def copy(self, revision: str) -> Row:
        """Return a revision with the edits that were made in it."""
        return self.written.get(revision, {}) | self.edits.get(revision, {})


class Sheet:
    """The first `n_keys` columns identify a row, and those in `fixed` belong to the grader."""

    def __init__(self, path: Path, columns: list[str], n_keys: int, fixed: set[str]) -> None:
        self.path, self.columns, self.keys = path, columns, columns[:n_keys]
        self.fixed = {*fixed, *self.keys, REVISION}
        self.record = path.parent / RECORDS / f"{path.stem}.json"
        if path.exists() and not self.record.exists():
            raise ValueError(
                f"{self.record} is missing, so your marks in {path.name} cannot be told from the "
                f"grader's. Put {RECORDS} back, or move {path.name} away and enter them again."
            )
        rows, earlier = _read_record(self.record) if self.record.exists() else ({}, [])
        self.rows: dict[Key, RowHistory] = defaultdict(RowHistory, rows)
        self.own_columns = {*columns, *earlier}
        self.row_numbers: dict[Key, int] = {}
        self.unnamed: list[Row] = []  # Such as an average under the last student.
        self.clashes: list[str] = []  # Earlier edits that the file lacks.
        saved = path.stat().st_mtime if path.exists() else 0
        for workbook in map(path.with_suffix, [".xlsx", ".ods", ".xls", ".numbers"]):
            if workbook.exists() and workbook.stat().st_mtime > saved:
                raise ValueError(
                    f"{workbook} is newer than {path.name}, which is where marks are read "
                    f"from. Save it as CSV UTF-8 under that name, or move it away."
                )
        if path.exists():
            self._read()

    def _read(self) -> None:
        needed = {*self.keys, "mark" if "mark" in self.columns else "score"}
        what = f"a sheet with the columns {', '.join(sorted(needed))}"
        headings, rows, _ = read_csv(self.path, lambda row, below: needed <= {*row}, what)
        header, known = self._headings(headings), {_loosely(key): key for key in self.rows}
        found: dict[Key, Row] = {}
        for number, cells in rows.items():
            row = dict(zip(header, map(unguard, cells), strict=True))
            key = tuple(tidy(row[column]) for column in self.keys)
            key = key if key in self.rows else known.get(_loosely(key), key)
            if not any(key) and not tidy(row.get(REVISION, "")):
                self.unnamed.append(row)
            elif key in found and any(key):
                raise ValueError(f"{self.path} has two rows for {', '.join(key)}. Delete one.")
            elif cells != headings:
                found[key], self.row_numbers[key] = row, number
        lost = self.rows.keys() - found.keys()
        for key, row in found.items():
            revision = tidy(row.get(REVISION, "")).casefold()
            if key not in self.rows and (revision or (lost and REVISION not in row)):
                raise ValueError(
                    f"{self.where(key)} names {', '.join(key)!r}, which is not what the grader "
                    "wrote there. Put the name back, and save as CSV UTF-8."
                )
            self._take_edits(key, revision, {c: row[c] for c in row if c not in self.fixed})

    def _headings(self, found: list[str]) -> list[str]:
        """Return the headings as we spell them, so that Best K is best_k."""
        earlier = {column for history in self.rows.values() for column in history.ours}
        theirs = [column for history in self.rows.values() for column in history.typed]
        spelling = {letters(column): column for column in [*theirs, *self.own_columns, REVISION]}
        header = [h if h in self.own_columns else spelling.get(letters(h), h) for h in found]
        if twice := [name for name in header if header.count(name) > 1]:
            raise ValueError(f"{self.path} has two columns called {twice[0]!r}. Rename one.")
        gone, new = earlier - {*header}, ({*header} & {*self.columns}) - earlier - self.fixed
        if gone - {*self.columns} and new:
            raise ValueError(
                f"{self.path} has the heading {min(new)} where {min(gone)} was. Put it back and "
                "run this again, or the old automatic marks would count as yours."
            )
        return header

    def _take_edits(self, key: Key, revision: str, row: Row) -> None:
        """Note the cells that are new. A row that has lost its revision may come from any."""
        history = self.rows[key]
        is_known = revision in history.written
        origin = revision if is_known else history.latest
        olds = [history.written[revision]] if is_known else [*history.written.values()]
        for column, cell in row.items():
            ours = history.ours.get(column, "")
            kept = history.typed.get(column, ours)
            as_written = any(same(cell, old.get(column, "")) for old in olds)
            as_read = same(cell, history.copy(origin).get(column, ""))
            if not (as_written or as_read):
                history.edits[origin] = history.edits.pop(origin, {}) | {column: cell}
                history.typed[column] = cell
                if not tidy(cell) or (same(cell, ours) and not same(cell, kept)):
                    del history.typed[column]  # It was cleared, or put back to what we have.
            elif as_written != as_read and not same(cell or ours, kept):  # Taken back, or unseen?
                self.clashes.append(f"{self.where(key)} keeps {kept!r}, not {cell!r}, as {column}")

    def where(self, key: Key) -> str:
        """Return the place of a row, for a message."""
        number = self.row_numbers.get(key)
        return f"{self.path}, row {number}," if number else f"{self.path}, for {key[0]},"

    def write(self, rows: dict[Key, Row], absent: Row) -> None:
        """Write `rows` around what was typed. Rows not among them stay, updated by `absent`."""
        rows = rows | {
            key: history.ours | (absent if history.ours else {})
            for key, history in self.rows.items()
            if key not in rows and (key in self.row_numbers or history.typed)
        }
        lines = []
        for key, ours in rows.items():
            history = self.rows[key]
            history.ours = {column: cell for column, cell in ours.items() if column in self.columns}
            shown, last = history.ours | history.typed, history.latest
            if not shown == history.written.get(last) == history.copy(last):
                history.written[f"r{len(history.written) + 1}"] = shown
            named = dict(zip(self.keys, key, strict=True))
            lines.append(named | shown | {REVISION: history.latest})
        lines += self.unnamed
        filled = [column for line in lines for column, cell in line.items() if tidy(cell)]
        header = [*dict.fromkeys([*self.columns, *(c for c in filled if c != REVISION), REVISION])]
        saved = [(key, vars(history)) for key, history in self.rows.items() if history.written]
        record = {"format": 3, "columns": sorted(self.own_columns), "rows": saved}
        write_file(self.record, json.dumps(record).encode())  # First, to know every revision.
        write_file(self.path, csv_bytes([header, *([row.get(c) for c in header] for row in lines)]))


def _read_record(path: Path) -> tuple[dict[Key, RowHistory], list[str]]:
    """Return the rows, and every column that the grader has ever filled in."""
    saved, rows = json.loads(path.read_bytes()), {}
    if isinstance(saved, dict):
        for _, row in saved["rows"]:
            row.pop("read", None)  # Format 2 has this in place of the edits.
        return {tuple(key): RowHistory(**row) for key, row in saved["rows"]}, saved["columns"]
    for key, cells in saved:  # Format 1 has the grader's cells, twice if it was interrupted.
        first, last = ({column: both[n] for column, both in cells.items()} for n in (0, -1))
        rows[tuple(key)] = RowHistory(last, {"r1": first, "r2": last})
    return rows, [c for row in rows.values() for c, cell in row.ours.items() if cell.strip()]


def _loosely(key: Key) -> Key:
    """Spreadsheets drop leading zeros, and may keep or drop the apostrophe that marks text."""
    return tuple(tidy(part).replace("'", "").lstrip("0") for part in key)
