"""A CSV that both the grader and a person write in. What the person wrote always stays."""

import json
from pathlib import Path

from kmeans_lab.datasets.spreadsheet import as_text, csv_bytes
from kmeans_lab.grading.storage import RECORDS, write_file
from kmeans_lab.grading.tables import read_csv, tidy, to_number

Key = tuple[str, ...]
Row = dict[str, str]


class Sheet:
    """Tells a person's cells from the grader's by keeping a record of what the grader wrote.

    The first `n_keys` columns identify a row, and those in `fixed` belong to the grader.
    """

    def __init__(self, path: Path, columns: list[str], n_keys: int, fixed: set[str]) -> None:
        self.path, self.columns, self.keys = path, columns, columns[:n_keys]
        self.fixed = fixed | {*self.keys}
        self.record = path.parent / RECORDS / f"{path.stem}.json"
        saved = json.loads(self.record.read_bytes()) if self.record.exists() else []
        self.ours: dict[Key, dict[str, list[str]]] = {tuple(key): row for key, row in saved}
        self.rows: dict[Key, Row] = {}
        self.row_numbers: dict[Key, int] = {}
        if path.exists():
            self._read()
        workbook = path.with_suffix(".xlsx")
        if workbook.exists() and (
            not path.exists() or workbook.stat().st_mtime > path.stat().st_mtime
        ):
            raise ValueError(
                f"{workbook} is newer than {path.name}, which is where marks are read "
                f"from. Save it as CSV UTF-8 under that name, or move it away."
            )

    def _read(self) -> None:
        needed = {*self.keys, "mark" if "mark" in self.columns else "score"}
        what = f"a sheet with the columns {', '.join(sorted(needed))}"
        table = read_csv(self.path, lambda row, below: needed <= {*row}, what)
        spelling = {column.casefold(): column for column in self.columns}
        header = [spelling.get(name.casefold(), name) for name in table.header]
        if twice := [name for name in header if header.count(name) > 1]:
            raise ValueError(f"{self.path} has two columns called {twice[0]!r}. Rename one.")
        known = {_loosely(key): key for key in self.ours}
        for number, cells in table.rows.items():
            row = dict(zip(header, cells, strict=True))
            key = tuple(tidy(row[column]) for column in self.keys)
            key = key if key in self.ours else known.get(_loosely(key), key)
            if not any(key) or cells == table.header:
                key = (*key, f"row {number}")  # Such as an average under the last student.
            if key in self.rows:
                raise ValueError(f"{self.path} has two rows for {', '.join(key)}. Delete one.")
            self.rows[key], self.row_numbers[key] = row, number
        lost = [key for key in self.ours if key not in self.rows]
        strange = [key for key in self.rows if key not in self.ours and all(key)]
        if lost and strange:
            raise ValueError(
                f"{self.where(strange[0])} names {', '.join(strange[0])}, while the row for "
                f"{', '.join(lost[0])} is gone. Put the name back, and save as CSV UTF-8."
            )

    def where(self, key: Key) -> str:
        """Return the place of a row, for a message."""
        return f"{self.path}, row {self.row_numbers[key]},"

    def entered(self, key: Key) -> Row:
        """Return the cells of a row that a person filled in or changed."""
        ours = self.ours.get(key, {})
        return {
            column: cell
            for column, cell in self.rows.get(key, {}).items()
            if column not in self.fixed and tidy(cell)
            if not any(_same(cell, value) for value in ours.get(column, []))
        }

    def write(self, rows: dict[Key, Row], absent: Row) -> None:
        """Write `rows` around what was entered. Rows not among them stay, updated by `absent`."""
        rows = rows | {
            key: row | (absent if key in self.ours else {})
            for key, row in self.rows.items()
            if key not in rows
        }
        merged, ours = [], {}
        for key, row in rows.items():
            entered = self.entered(key)
            changed = {c: cell for c, cell in entered.items() if not _same(cell, row.get(c, ""))}
            merged.append(dict(zip(self.keys, key, strict=False)) | row | changed)
            if all(key):
                ours[key] = {c: [cell] for c, cell in row.items() if c not in entered}
        extra = [column for key in rows for column in self.entered(key)]
        header = list(dict.fromkeys([*self.columns, *extra]))
        content = csv_bytes([header, *([row.get(c) for c in header] for row in merged)])

        # Until the sheet is safely written, both its old values and its new ones are the grader's.
        either = {
            key: {c: [*old, *ours.get(key, {}).get(c, [])] for c, old in row.items()}
            for key, row in self.ours.items()
        }
        self._save({key: row | either.get(key, {}) for key, row in ours.items()})
        write_file(self.path, content)
        self._save(ours)

    def _save(self, ours: dict[Key, dict[str, list[str]]]) -> None:
        write_file(self.record, json.dumps(list(ours.items())).encode())


def _same(cell: str, value: str) -> bool:
    if to_number(cell) is not None:
        return to_number(cell) == to_number(value)
    return tidy(cell) in (tidy(value), tidy(str(as_text(value))))


def _loosely(key: Key) -> Key:
    """Spreadsheets drop leading zeros, and may keep or drop the apostrophe that marks text."""
    return tuple(part.replace("'", "").lstrip("0") for part in key)
