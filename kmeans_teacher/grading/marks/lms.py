"""Fill in a Canvas gradebook export or a Moodle grading worksheet, ready to upload."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from kmeans_lab.datasets.spreadsheet import as_text
from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.handins.roster import Student
from kmeans_teacher.grading.marks.sheets import RECORDS
from kmeans_teacher.grading.marks.tables import letters, read_csv, tidy, to_number, to_text

WHAT = "a Canvas gradebook export or a Moodle grading worksheet"
CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")  # Its title, then its id.
PARTICIPANT = re.compile(r"\D+ ?(\d+)")  # "Participant 123", in the language of the site.
LOGINS = {"id", "sis user id", "sis login id", "id number", "email address", "username"}


class GradeSheet:
    """An exported sheet. Only the empty cells of one column are ever filled in."""

    def __init__(self, path: Path, column: str | None, assignment_name: str) -> None:
        self.path = path
        table = read_csv(path, lambda row, below: _is_canvas(row) or _is_moodle(row, below), WHAT)
        self.header, self.rows = table.header, list(table.rows.values())
        self.names = [name.casefold() for name in self.header]
        self.lms = "Canvas" if _is_canvas(self.names) else "Moodle"
        self.column = self._find_column(column, assignment_name)
        self.maximum = self._find_maximum()
        # The letters of an old code page cannot be told for sure, so its bytes go back unchanged.
        is_unicode = table.encoding.startswith(("utf", "ascii"))
        self.encoding = "utf-8" if is_unicode else table.encoding
        self.found: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, row in enumerate(self.rows):
            for key in set(self._keys(row)):
                self.found[key].append(number)

    def _find_column(self, wanted: str | None, assignment_name: str) -> int:
        titles = dict(enumerate(self.header[:-1]))  # A maximum follows Moodle's grade.
        if self.lms == "Canvas":
            matches = enumerate(map(CANVAS_ASSIGNMENT.fullmatch, self.header))
            titles = {index: match[1] for index, match in matches if match}
            if len(titles) == 1 and not wanted:
                return next(iter(titles))
        name = letters(wanted or (assignment_name if self.lms == "Canvas" else "Grade"))
        found = [i for i, title in titles.items() if name in map(letters, [title, self.header[i]])]
        if len(found) != 1:
            choices = ", ".join(repr(self.header[index]) for index in titles) or "none"
            raise ValueError(
                f"Say which column of {self.path} takes the scores, with --column NAME. "
                f"The choices are: {choices}."
            )
        return found[0]

    def _find_maximum(self) -> float:
        if self.lms == "Canvas":
            rows = [row for row in self.rows if "Points Possible" in map(tidy, row)]
            if not rows:
                raise ValueError(f"{self.path} has no Points Possible row. Export it again.")
            cell = rows[0][self.column]
        else:
            cell = self.rows[0][self._index("maximum grade", otherwise=self.column + 1)]
        if not (maximum := to_number(cell)):
            raise ValueError(
                f"{self.path} has {cell!r} as the maximum for {self.header[self.column]}. "
                "Set the assignment to be graded in points, and export the sheet again."
            )
        return maximum

    def _index(self, name: str, otherwise: int) -> int:
        """Moodle translates its headings, but keeps their order."""
        return self.names.index(name) if name in self.names else otherwise

    def _keys(self, row: list[str]) -> Iterator[tuple[str, str]]:
        """Yield each way to know this row's student: the LMS's number, and any login."""
        if self.lms == "Canvas":
            yield self.lms, tidy(row[self.names.index("id")]).removesuffix(".0")
        elif found := PARTICIPANT.fullmatch(tidy(row[self._index("identifier", otherwise=0)])):
            yield self.lms, found[1]
        for name, cell in zip(self.names, row, strict=True):
            if name in LOGINS:
                login = tidy(cell).casefold()
                yield from (("", login), ("", login.split("@")[0]))

    def row_of(self, student: Student) -> int | None:
        """Return the number of the one row that belongs to this student, if there is just one."""
        is_ours = student.lms == self.lms
        rows = self.found.get(
            (self.lms, student.lms_id) if is_ours else ("", student.name.casefold()), []
        )
        if is_ours and self.lms == "Moodle":
            # A group's folder has the group's number, which may be some other person's too.
            name = _outline(student.name.rpartition("_")[0])
            rows = [n for n in rows if any(name in _outline(cell) for cell in self.rows[n])]
        return rows[0] if len(rows) == 1 else None

    def status_of(self, student: Student) -> str:
        """Return what Moodle says of the submission. Canvas says it in the file's name instead."""
        row = self.row_of(student) if "status" in self.names else None
        return "" if row is None else self.rows[row][self.names.index("status")]

    def fill(self, shares: list[tuple[Student, float | str]], upload: Path) -> list[str]:
        """Write each share of the maximum, or leave it out for the status given in its place.

        Returns a sentence on each student who was left out.
        """
        record = upload.parent / RECORDS / upload.name
        if upload.exists() and not (record.exists() and record.read_bytes() == upload.read_bytes()):
            raise ValueError(
                f"{upload} has been edited, so it was left alone. Enter those changes in "
                "grades.csv instead, move it away, and run this again."
            )
        numbers = [self.row_of(student) for student, _ in shares]
        claims = Counter(
            n for n, (_, share) in zip(numbers, shares, strict=True) if share != "no notebook"
        )
        left_out = []
        for (student, share), number in zip(shares, numbers, strict=True):
            if isinstance(share, str):
                left_out.append(f"{student.name}: {share}")
            elif number is None or claims[number] > 1:
                left_out.append(f"{student.name} has no row of their own in {self.path.name}")
            else:
                row, score = self.rows[number], to_text(round(share * self.maximum, 2))
                if (there := tidy(row[self.column])) in ("", "-"):
                    row[self.column] = score
                elif to_number(there) != float(score):
                    left_out.append(f"{student.name} keeps the {there} in {self.lms}, not {score}")
        text = io.StringIO()
        csv.writer(text).writerows([self.header, *map(self._defuse, self.rows)])
        # Moodle drops a byte order mark, which Excel needs. Canvas takes it for part of a heading.
        mark = "\ufeff" * (self.lms == "Moodle" and self.encoding == "utf-8")
        for path in upload, record:
            write_file(path, (mark + text.getvalue()).encode(self.encoding))
        return left_out

    def _defuse(self, row: list[str]) -> list[object]:
        """Keep students' text as text. What the system reads back, it must get back unchanged."""
        end = self.names.index("id") if self.lms == "Canvas" else len(row) - 1
        return [cell if cell == "-" else as_text(cell) for cell in row[:end]] + [*row[end:]]


def is_late(student: Student) -> bool:
    """Return whether an English Moodle worksheet has said so."""
    return bool(re.search(r"\blate\b", student.sheet_status))


def is_draft(student: Student) -> bool:
    """Return whether an English Moodle worksheet has said so."""
    return "Draft (not submitted)" in student.sheet_status


def _is_canvas(names: list[str]) -> bool:
    return {"id", "section"} <= {*names} and bool({"student", "lastname"} & {*names})


def _is_moodle(names: list[str], below: list[str]) -> bool:
    if below and {"identifier", "grade"} <= {*names}:
        return True
    names, below = [name for name in names if name], [cell for cell in below if cell]
    is_participant = below and PARTICIPANT.fullmatch(below[0]) and " " in below[0]
    return len(names) >= 6 and bool(is_participant) and not PARTICIPANT.fullmatch(names[0])


def _outline(name: str) -> str:
    """Return a name with 0 for each letter that depends on how its file's bytes were read."""
    return letters(re.sub(r"[^\0-\x7f]", "0", tidy(name)))
