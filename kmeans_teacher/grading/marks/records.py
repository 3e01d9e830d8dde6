"""What is remembered of a sheet between runs: each row as it was written, and each edit."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

RECORDS = ".records"  # The folder, beside grades.csv, that lets a later run carry on.
Key = tuple[str, ...]
Row = dict[str, str]


class Edit(NamedTuple):
    """A cell that a person changed, in a copy of the row that bore `revision`."""

    revision: str
    column: str
    cell: str
    overrides: bool  # False if it was cleared, or put back to what the grader has.


@dataclass
class History:
    """One row: the grader's own cells, the row as each revision showed it, and the edits."""

    ours: Row = field(default_factory=dict)
    revisions: dict[str, Row] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)

    @property
    def latest(self) -> str:
        return next(reversed(self.revisions), "")

    @property
    def typed(self) -> Row:
        """The person's cells, which take the grader's place. The last edit of each counts."""
        last = {edit.column: edit for edit in self.edits}
        return {column: edit.cell for column, edit in last.items() if edit.overrides}

    def copy(self, revision: str) -> Row:
        """Return a revision with the edits that were made in it."""
        edited = {edit.column: edit.cell for edit in self.edits if edit.revision == revision}
        return self.revisions.get(revision, {}) | edited


def read_record(path: Path) -> tuple[dict[Key, History], list[str]]:
    """Return the rows, and every column that the grader has ever filled in."""
    saved, rows = json.loads(path.read_bytes()), {}
    if isinstance(saved, list):  # Format 1 has the grader's cells, twice if it was interrupted.
        for key, cells in saved:
            first, last = ({column: both[n] for column, both in cells.items()} for n in (0, -1))
            rows[tuple(key)] = History(last, {"r1": first, "r2": last})
        return rows, [c for row in rows.values() for c, cell in row.ours.items() if cell.strip()]
    for key, row in saved["rows"]:
        if saved["format"] == 2:  # It has only what the edits came to.
            row["revisions"] = row["written"]
            row["edits"] = [([*row["written"]][-1], *cell, True) for cell in row["typed"].items()]
        rows[tuple(key)] = History(row["ours"], row["revisions"], [Edit(*e) for e in row["edits"]])
    return rows, saved["columns"]
