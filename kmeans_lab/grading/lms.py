"""Fill in a Canvas gradebook export or a Moodle grading worksheet, ready to upload."""

import csv
import io
import re
from pathlib import Path

from kmeans_lab.datasets.spreadsheet import as_text
from kmeans_lab.grading.gradebook import Grade
from kmeans_lab.grading.storage import RECORDS, write_file
from kmeans_lab.grading.submissions import Submission
from kmeans_lab.grading.tables import read_csv, tidy, to_number, to_text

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

    def _find_column(self, wanted: str | None, assignment_name: str) -> int:
        titles = dict(enumerate(self.header[:-1]))  # A maximum follows Moodle's grade.
        if self.lms == "Canvas":
            matches = enumerate(map(CANVAS_ASSIGNMENT.fullmatch, self.header))
            titles = {index: match[1] for index, match in matches if match}
            if len(titles) == 1 and not wanted:
                return next(iter(titles))
        name = _letters(wanted or (assignment_name if self.lms == "Canvas" else "Grade"))
        found = [i for i, title in titles.items() if name in map(_letters, [title, self.header[i]])]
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

    def row_of(self, submission: Submission) -> list[str] | None:
        """Return the one row that belongs to this student, if there is just one."""
        rows = [row for row in self.rows if self._belongs(row, submission)]
        return rows[0] if len(rows) == 1 else None

    def _belongs(self, row: list[str], submission: Submission) -> bool:
        if submission.lms == self.lms == "Canvas":
            return tidy(row[self.names.index("id")]).removesuffix(".0") == submission.lms_id
        if submission.lms == self.lms == "Moodle":
            participant = PARTICIPANT.fullmatch(tidy(row[self._index("identifier", otherwise=0)]))
            if not participant or participant[1] != submission.lms_id:
                return False
            # A group's folder has the group's number, which may be some other person's too.
            name = _letters(submission.student.rpartition("_")[0])
            return any(name in _letters(cell) for cell in row)
        logins = {
            tidy(cell).casefold() for n, cell in zip(self.names, row, strict=True) if n in LOGINS
        }
        return submission.student.casefold() in logins | {login.split("@")[0] for login in logins}

    def is_late(self, submission: Submission) -> bool:
        """Return whether Moodle says so. Canvas says it in the file's name instead."""
        row = self.row_of(submission) if "status" in self.names else None
        return bool(row and re.search(r"\blate\b", row[self.names.index("status")]))

    def fill(self, grades: list[Grade], points: float, upload: Path) -> list[str]:
        """Write the filled sheet to `upload`, and return a sentence on each grade left out."""
        record = upload.parent / RECORDS / upload.name
        if upload.exists() and not (record.exists() and record.read_bytes() == upload.read_bytes()):
            raise ValueError(
                f"{upload} has been edited, so it was left alone. Enter those changes in "
                "grades.csv instead, move it away, and run this again."
            )
        rows = [self.row_of(grade.result.submission) for grade in grades]
        left_out = []
        for grade, row in zip(grades, rows, strict=True):
            score = to_text(round((grade.score or 0) * self.maximum / points, 2))
            if row is None or sum(row is other for other in rows) > 1:
                left_out.append(f"{grade.student} has no row of their own in {self.path.name}")
            elif grade.status != "graded":
                left_out.append(f"{grade.student}: {grade.status}")
            elif (there := tidy(row[self.column])) in ("", "-"):
                row[self.column] = score
            elif to_number(there) != float(score):
                left_out.append(f"{grade.student} keeps the {there} in {self.lms}, not {score}")
        text = io.StringIO()
        csv.writer(text).writerows([self.header, *map(self._defuse, self.rows)])
        for path in upload, record:
            write_file(path, text.getvalue().encode("utf-8-sig"))
        return left_out

    def _defuse(self, row: list[str]) -> list[object]:
        """Keep students' text as text. What the system reads back, it must get back unchanged."""
        end = self.names.index("id") if self.lms == "Canvas" else len(row) - 1
        return [cell if cell == "-" else as_text(cell) for cell in row[:end]] + [*row[end:]]


def _is_canvas(names: list[str]) -> bool:
    return {"id", "section"} <= {*names} and bool({"student", "lastname"} & {*names})


def _is_moodle(names: list[str], below: list[str]) -> bool:
    if below and {"identifier", "grade"} <= {*names}:
        return True
    names, below = [name for name in names if name], [cell for cell in below if cell]
    is_participant = below and PARTICIPANT.fullmatch(below[0]) and " " in below[0]
    return len(names) >= 6 and bool(is_participant) and not PARTICIPANT.fullmatch(names[0])


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", tidy(text).casefold())
