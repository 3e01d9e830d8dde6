"""What is remembered of a sheet between runs: each row as written, and what was typed."""

import json
from dataclasses import dataclass, field
from pathlib import Path

RECORDS = ".records"  # The folder, beside grades.csv, that lets a later run carry on.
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


def read_record(path: Path) -> tuple[dict[Key, RowHistory], list[str]]:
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
