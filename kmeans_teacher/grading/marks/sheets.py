"""A CSV that both the grader and a person write in. What the person wrote always stays.

Each row carries a revision, and the record has every revision as it was written. So a person's
edit is whatever differs from the revision that they had before them, however old their copy is.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from kmeans_lab.datasets.spreadsheet import csv_bytes
from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.marks.tables import letters, read_csv, tidy, to_number, unguard

RECORDS = ".records"  # The folder, beside grades.csv, that lets a later run carry on.
REVISION = "row revision"  # No question can have this name.
Key = tuple[str, ...]
Row = dict[str, str]


@dataclass
class Entry:
    """All that is known of one row."""

    ours: Row = field(default_factory=dict)  # The grader's cells, at the last run.
    typed: Row = field(default_factory=dict)  # A person's, which take their place.
    written: dict[str, Row] = field(default_factory=dict)  # By revision, the row as it was written,
    read: dict[str, Row] = field(default_factory=dict)  # and as it last came back, if edited.

    @property
    def latest(self) -> Row:
        return next(reversed(self.written.values()), {})


class Sheet:
    """The first `n_keys` columns identify a row, and those in `fixed` belong to the grader."""

    def __init__(self, path: Path, columns: list[str], n_keys: int, fixed: set[str]) -> None:
        self.path, self.columns, self.keys = path, columns, columns[:n_keys]
        self.fixed = fixed | {*self.keys}
        self.record = path.parent / RECORDS / f"{path.stem}.json"
        self.entries: dict[Key, Entry] = {}
        self.rows: dict[Key, Row] = {}  # As they stand in the file now,
        self.bases: dict[Key, Row] = {}  # and as they stood when the person opened it.
        self.row_numbers: dict[Key, int] = {}
        self.unnamed: list[Row] = []  # Such as an average under the last student.
        self.is_stale = False
        self.own_columns = {*columns}  # Every column that the grader has ever filled in.
        self._require_no_newer_workbook()
        if self.record.exists():
            self._load(json.loads(self.record.read_bytes()))
        elif path.exists():
            raise ValueError(
                f"{self.record} is missing, so your marks in {path.name} cannot be told from the "
                f"grader's. Put {RECORDS} back, or move {path.name} away and enter them again."
            )
        if path.exists():
            self._read()

    def _load(self, saved: Any) -> None:
        if isinstance(saved, dict):
            self.entries = {tuple(key): Entry(**fields) for key, fields in saved["rows"]}
            self.own_columns.update(saved["columns"])
            return
        # Format 1 lists the grader's cells alone, with two values each after an interrupted write.
        for key, cells in saved:
            first, last = ({column: values[n] for column, values in cells.items()} for n in (0, -1))
            self.entries[tuple(key)] = Entry(last, {}, {"r1": first, "r2": last})
            self.own_columns.update(column for column, cell in last.items() if tidy(cell))

    def _require_no_newer_workbook(self) -> None:
        saved = self.path.stat().st_mtime if self.path.exists() else 0
        for workbook in map(self.path.with_suffix, [".xlsx", ".ods", ".xls", ".numbers"]):
            if workbook.exists() and workbook.stat().st_mtime > saved:
                raise ValueError(
                    f"{workbook} is newer than {self.path.name}, which is where marks are read "
                    f"from. Save it as CSV UTF-8 under that name, or move it away."
                )

    def _read(self) -> None:
        needed = {*self.keys, "mark" if "mark" in self.columns else "score"}
        what = f"a sheet with the columns {', '.join(sorted(needed))}"
        table = read_csv(self.path, lambda row, below: needed <= {*row}, what)
        earlier = {column for entry in self.entries.values() for column in entry.ours}
        seen = [column for entry in self.entries.values() for column in entry.latest]
        spelling = {letters(column): column for column in [*seen, *self.own_columns, REVISION]}
        header = [h if h in self.own_columns else spelling.get(letters(h), h) for h in table.header]
        if twice := [name for name in header if header.count(name) > 1]:
            raise ValueError(f"{self.path} has two columns called {twice[0]!r}. Rename one.")
        gone, new = earlier - {*header}, ({*header} & {*self.columns}) - earlier - self.fixed
        if gone - {*self.columns} and new:
            raise ValueError(
                f"{self.path} has the heading {min(new)} where {min(gone)} was. Put it back and "
                "run this again, or the old automatic marks would count as yours."
            )
        known = {_loosely(key): key for key in self.entries}
        for number, cells in table.rows.items():
            row = dict(zip(header, map(unguard, cells), strict=True))
            key = tuple(tidy(row[column]) for column in self.keys)
            key = key if key in self.entries else known.get(_loosely(key), key)
            if not any(key) and not tidy(row.get(REVISION, "")):
                self.unnamed.append(row)
            elif key in self.rows:
                raise ValueError(f"{self.path} has two rows for {', '.join(key)}. Delete one.")
            elif cells != table.header:
                self.rows[key], self.row_numbers[key] = row, number
        lost = [key for key in self.entries if key not in self.rows]
        for key, row in self.rows.items():
            if key not in self.entries and (
                tidy(row.get(REVISION, "")) or (lost and REVISION not in row)
            ):
                raise ValueError(
                    f"{self.where(key)} names {', '.join(key)!r}, which is not what the grader "
                    "wrote there. Put the name back, and save as CSV UTF-8."
                )
            self._merge(key, row, tidy(row.pop(REVISION, "")).casefold())

    def _merge(self, key: Key, row: Row, revision: str) -> None:
        entry = self.entries.setdefault(key, Entry())
        base = self.bases[key] = entry.written.get(revision, entry.latest)
        self.is_stale |= base is not entry.latest and bool(base)
        edits = {
            column: cell
            for column, cell in row.items()
            if column not in self.fixed and not _same(cell, base.get(column, ""))
        }
        for column, cell in edits.items():
            olds = [old.get(column, "") for old in entry.written.values()]
            if revision not in entry.written and any(_same(cell, old) for old in olds):
                raise ValueError(
                    f"{self.where(key)} has {cell!r} under {column}, as it had before the last "
                    f"run, and no {REVISION} to tell whether you typed that. Move this copy away, "
                    "run the command again, and make your changes in the new one."
                )
            if not _same(cell, entry.read.get(revision, base).get(column, "")):
                entry.typed[column] = cell
        entry.typed = {column: cell for column, cell in entry.typed.items() if tidy(cell)}
        if edits and revision in entry.written:
            entry.read[revision] = row

    def where(self, key: Key) -> str:
        """Return the place of a row, for a message."""
        number = self.row_numbers.get(key)
        return f"{self.path}, row {number}," if number else f"{self.path}, for {key[0]},"

    def entry(self, key: Key) -> Entry:
        """Return what is known of a row, which may be nothing."""
        return self.entries.get(key) or Entry()

    def write(self, rows: dict[Key, Row], absent: Row) -> None:
        """Write `rows` around what was typed. Rows not among them stay, updated by `absent`."""
        rows = rows | {
            key: entry.ours | (absent if entry.ours else {})
            for key, entry in self.entries.items()
            if key not in rows and (key in self.rows or entry.typed)
        }
        lines = []
        for key, ours in rows.items():
            entry = self.entries.setdefault(key, Entry())
            entry.ours = {column: cell for column, cell in ours.items() if column in self.columns}
            if (shown := entry.ours | entry.typed) != entry.latest or not entry.written:
                entry.written[f"r{len(entry.written) + 1}"] = shown
            named = dict(zip(self.keys, key, strict=True))
            lines.append(named | shown | {REVISION: next(reversed(entry.written))})
        lines += self.unnamed
        filled = [column for line in lines for column, cell in line.items() if tidy(cell)]
        header = [*dict.fromkeys([*self.columns, *(c for c in filled if c != REVISION), REVISION])]

        # The record comes first: it must know every revision that the sheet may hold.
        before = self.record.read_bytes() if self.record.exists() else b"[]"
        saved = [(key, asdict(entry)) for key, entry in self.entries.items()]
        record = {"format": 2, "columns": sorted(self.own_columns), "rows": saved}
        write_file(self.record, json.dumps(record).encode())
        try:
            write_file(
                self.path, csv_bytes([header, *([row.get(c) for c in header] for row in lines)])
            )
        except OSError:
            write_file(self.record, before)
            raise


def _same(cell: str, value: str) -> bool:
    if to_number(cell) is not None:
        return to_number(cell) == to_number(value)
    return tidy(cell) == tidy(unguard(value))


def _loosely(key: Key) -> Key:
    """Spreadsheets drop leading zeros, and may keep or drop the apostrophe that marks text."""
    return tuple(part.replace("'", "").lstrip("0") for part in key)
