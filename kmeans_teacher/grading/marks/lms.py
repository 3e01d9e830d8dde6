"""Fill in a Canvas gradebook export or a Moodle grading worksheet, ready to upload."""

import csv
import io
import re
from collections import Counter, defaultdict
from pathlib import Path

from kmeans_lab.datasets.spreadsheet import as_text
from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.handins.owners import NUMBERED
from kmeans_teacher.grading.handins.roster import DRAFT, Student
from kmeans_teacher.grading.marks.gradebook import Grade
from kmeans_teacher.grading.marks.sheets import RECORDS
from kmeans_teacher.grading.marks.tables import letters, read_csv, tidy, to_number, to_text

WHAT = "a Canvas gradebook export or a Moodle grading worksheet"
CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")  # Its title, then its id.
PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 123", in the language of the site.
LOGINS = {"id", "sis user id", "sis login id", "id number", "email address", "username"}


class GradeSheet:
    """An exported sheet. Only the empty cells of one column are ever filled in."""

    def __init__(self, path: Path, column: str | None, assignment: Assignment, out: Path) -> None:
        self.path, self.points, self.upload = path, assignment.points, out / "upload.csv"
        if not assignment.points:
            raise ValueError(f"{assignment.name} is worth 0 points, so --sheet can take no score.")
        if path.resolve() == self.upload.resolve():
            raise ValueError("--sheet must be the sheet as exported, not the one filled in.")
        self.header, rows, encoding = read_csv(path, _is_header, WHAT)
        self.rows = list(rows.values())
        self.names = [name.casefold() for name in self.header]
        self.lms = "Canvas" if _is_canvas(self.names) else "Moodle"
        self.column = self._find_column(column, assignment.name)
        self.maximum = self._find_maximum()
        # Excel needs UTF-8's mark, and Canvas takes it for part of a heading. The letters of an
        # old code page cannot be told for sure, so its bytes go back unchanged.
        utf8 = "utf-8" if self.lms == "Canvas" else "utf-8-sig"
        self.encoding = utf8 if encoding.startswith(("utf", "ascii")) else encoding
        self.by_number, self.by_login = defaultdict(set), defaultdict(set)
        for number, row in enumerate(self.rows):
            identifier = tidy(row[self._index("id" if self.lms == "Canvas" else "identifier", 0)])
            self.by_number[re.sub(r"^\D+|\.0$", "", identifier)].add(number)
            for index, cell in enumerate(row):
                if self.names[index] in LOGINS or (self.lms == "Moodle" and index < self.column):
                    for login in tidy(cell), tidy(cell).split("@")[0]:
                        self.by_login[login.casefold()].add(number)

    def _find_column(self, wanted: str | None, assignment_name: str) -> int:
        if self.lms == "Canvas":
            matches = enumerate(map(CANVAS_ASSIGNMENT.fullmatch, self.header))
            titles = {index: match[1] for index, match in matches if match}
            name, possible = letters(wanted or assignment_name), [*titles]
        else:  # In every language, the grade stands before a maximum that is the same for all.
            titles, name = dict(enumerate(self.header[:-1])), letters(wanted or "Grade")
            columns = [{to_number(row[index + 1]) for row in self.rows} for index in titles]
            possible = [i for i, values in enumerate(columns) if len(values) == 1 and any(values)]
        found = [i for i, title in titles.items() if name in map(letters, [title, self.header[i]])]
        if len(found := found or ([] if wanted else possible)) != 1:
            choices = ", ".join(repr(self.header[index]) for index in titles) or "none"
            raise ValueError(
                f"Say which column of {self.path} takes the scores, with --column NAME. "
                f"The choices are: {choices}."
            )
        return found[0]

    def _find_maximum(self) -> float:
        if self.lms == "Moodle":
            cell = self.rows[0][self._index("maximum grade", self.column + 1)]
        elif rows := [row for row in self.rows if "Points Possible" in map(tidy, row)]:
            cell = rows[0][self.column]
        else:
            raise ValueError(f"{self.path} has no Points Possible row. Export it again.")
        if not (maximum := to_number(cell)):
            raise ValueError(
                f"{self.path} has {cell!r} as the maximum for {self.header[self.column]}. "
                "Set the assignment to be graded in points, and export the sheet again."
            )
        return maximum

    def _index(self, name: str, otherwise: int) -> int:
        """Moodle translates its headings, but keeps their order."""
        return self.names.index(name) if name in self.names else otherwise

    def rows_of(self, student: str, lms: str = "") -> set[int]:
        """Return the number of this student's row, or of all that could be."""
        rows = self.by_login[student.casefold()]
        if not rows and (parts := NUMBERED.fullmatch(student)):
            # A Moodle group's number, or one in a plain file's name, may be another person's too.
            name, rows = _outline(parts["name"]), self.by_number[parts["id"]]
            if not lms == self.lms == "Canvas":
                rows = {n for n in rows if name in _outline("".join(self.rows[n]))}
        return rows

    def lists(self, name: str) -> bool:
        """Return whether one row has both the name and the number in a name such as ann_101."""
        return bool(NUMBERED.fullmatch(name)) and len(self.rows_of(name)) == 1

    def look_up(self, student: Student) -> None:
        """Note what the sheet says of a student. Canvas has their status in the file's name."""
        student.is_in_sheet |= self.lists(student.name)
        if self.lms == "Moodle" and len(numbers := self.rows_of(student.name)) == 1:
            cells, start = self.rows[min(numbers)], min(2, self.column - 1)  # After any name.
            draft = next(filter(DRAFT.match, cells[start : self.column]), "")  # In any language.
            student.sheet_status = dict(zip(self.names, cells, strict=True)).get("status", draft)

    def fill(self, grades: list[Grade]) -> list[str]:
        """Write upload.csv with the final scores, and return why any of them is left out."""
        upload, record, left_out = self.upload, self.upload.parent / RECORDS / "upload.csv", []
        if upload.exists() and not (record.exists() and record.read_bytes() == upload.read_bytes()):
            raise ValueError(
                f"{upload} has been edited, so it was left alone. Enter those changes in "
                "grades.csv instead, move it away, and run this again."
            )
        rows = {g.student: self.rows_of(g.student, g.result.student.lms) for g in grades}
        claims = Counter(n for g in grades if g.status != "no notebook" for n in rows[g.student])
        for grade in (grade for grade in grades if grade.status == "graded"):
            name, score = grade.student, round((grade.score or 0) / self.points * self.maximum, 2)
            if [claims[number] for number in rows[name]] != [1]:
                left_out.append(f"{name} has no row of their own in {self.path.name}")
            elif tidy(there := (row := self.rows[min(rows[name])])[self.column]) in ("", "-"):
                row[self.column] = to_text(score)  # Moodle reads a decimal point in any language.
            elif to_number(there) != score:
                left_out.append(f"{name} keeps the {there} in {self.lms}, not {score:g}")
        # Students' text stays text. What the system reads back, it must get back unchanged.
        end, text = self.names.index("id") if self.lms == "Canvas" else -1, io.StringIO()
        lines = [[*map(as_text, row[:end]), *row[end:]] for row in self.rows]
        csv.writer(text).writerows([self.header, *lines])
        for path in upload, record:
            write_file(path, text.getvalue().encode(self.encoding))
        return left_out


def _is_canvas(names: list[str]) -> bool:
    return {"id", "section"} <= {*names} and bool({"student", "lastname"} & {*names})


def _is_header(names: list[str], below: list[str]) -> bool:
    """Moodle's may be translated, and is then known by the participant in the row below it."""
    if _is_canvas(names) or (below and {"identifier", "grade"} <= {*names}):
        return True
    names, below = [name for name in names if name], [cell for cell in below if cell]
    is_participant = bool(below and PARTICIPANT.fullmatch(below[0]))
    return len(names) >= 6 and is_participant and not PARTICIPANT.fullmatch(names[0])


def _outline(name: str) -> str:
    """Return a name with 0 for each letter that depends on how its file's bytes were read."""
    return letters(re.sub(r"[^\0-\x7f]", "0", tidy(name)))
