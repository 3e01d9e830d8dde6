"""Every student met so far, with a copy of each notebook that they handed in.

So a late file can be graded into the class's folder: what came from another source still stands.
"""

import hashlib
import io
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.handins.files import File, list_zip
from kmeans_teacher.grading.handins.owners import Submission, plain_name
from kmeans_teacher.grading.limits import Ungradable
from kmeans_teacher.grading.notebooks import Cell, read_cells

MAX_NOTEBOOKS = 20


@dataclass(frozen=True)
class Notebook:
    """A notebook for this assignment. `upload` is the download's name for the file that held it."""

    name: str
    upload: str
    digest: str
    time: int
    late: bool


@dataclass
class HandIn:
    """What one source held for a student. Each file left out has a status and a reason."""

    source: str
    lms: str
    notebooks: list[Notebook]
    faults: list[tuple[str, str]]


@dataclass
class Student:
    """A student, with what they handed in, from the oldest to the newest."""

    name: str
    lms: str = ""
    lms_id: str = ""
    hand_ins: list[HandIn] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)  # Those of their files, taken singly.
    sheet_status: str = ""  # What Moodle's worksheet last said.


class Roster:
    """The students, kept in the folder `records`."""

    def __init__(self, assignment: Assignment, records: Path) -> None:
        self.assignment, self.records = assignment, records
        self.students: dict[str, Student] = {}
        path = records / "students.json"
        for fields in json.loads(path.read_bytes()) if path.exists() else []:
            for hand_in in fields["hand_ins"]:
                hand_in["notebooks"] = [Notebook(**notebook) for notebook in hand_in["notebooks"]]
            fields["hand_ins"] = [HandIn(**hand_in) for hand_in in fields["hand_ins"]]
            self.students[fields["name"]] = Student(**fields)

    def take_in(self, source: Path, submissions: list[Submission]) -> list[Student]:
        """Put these in place of what `source` held before, and return the whole class."""
        place, arrived = str(source.resolve()), {}
        for submission in submissions:
            student = self.students.setdefault(submission.student, Student(submission.student))
            if submission.lms:
                student.lms, student.lms_id = submission.lms, submission.lms_id
            names = {*student.other_names, *(plain_name(file.path) for file in submission.files)}
            student.other_names = sorted(names - {student.name})
            arrived[student.name] = HandIn(place, submission.lms, *self._read(submission.files))
        for name, student in self.students.items():
            new, old = arrived.get(name), student.hand_ins
            # What has been seen before keeps its age, under whatever name it comes again.
            twins = [n for n, h in enumerate(old) if new and _digests(h) == _digests(new)]
            kept = [(n, h) for n, h in enumerate(old) if h.source != place]
            kept += [(twins[0] if twins else len(old), new)] if new else []
            student.hand_ins = [hand_in for _, hand_in in sorted(kept, key=lambda pair: pair[0])]
        present = [student for student in self.students.values() if student.hand_ins]
        return sorted(present, key=lambda student: student.name.casefold())

    def save(self) -> None:
        content = json.dumps([asdict(student) for student in self.students.values()])
        write_file(self.records / "students.json", content.encode())

    def cells(self, notebook: Notebook) -> list[Cell]:
        """Return the cells of a notebook that was taken in."""
        return read_cells(self._path(notebook.digest).read_bytes())

    def _path(self, digest: str) -> Path:
        return self.records / "notebooks" / f"{digest}.ipynb"

    def _read(self, files: list[File]) -> tuple[list[Notebook], list[tuple[str, str]]]:
        notebooks: list[Notebook] = []
        faults: list[tuple[str, str]] = []
        for number, (upload, file) in enumerate(_candidates(files, faults)):
            if number == MAX_NOTEBOOKS:
                return [], [("several notebooks", f"There are more than {number} notebooks.")]
            try:
                if not _is_for(self.assignment, read_cells(content := file.read())):
                    raise Ungradable(
                        "wrong notebook", f"It does not look like {self.assignment.name}."
                    )
            except Ungradable as fault:
                if ".ipynb" in file.path.name.lower():
                    faults.append((fault.status, f"{file.path.name}: {fault}"))
                continue
            digest = hashlib.sha256(content).hexdigest()[:32]
            if not self._path(digest).exists():
                write_file(self._path(digest), content)
            notebooks.append(
                Notebook(file.path.name, str(upload.path), digest, file.time, file.late)
            )
        if not (notebooks or faults):
            names = ", ".join(file.path.name for file in files[:5]) or "nothing"
            faults.append(("no notebook", f"No .ipynb file is in: {names}."))
        return notebooks, faults


def _digests(hand_in: HandIn) -> set[str]:
    return {notebook.digest for notebook in hand_in.notebooks} or {r for _, r in hand_in.faults}


def _candidates(files: list[File], faults: list[tuple[str, str]]) -> Iterator[tuple[File, File]]:
    """Yield each upload with each file in it that may be a notebook, even a renamed one."""
    for file in files:
        inside = [file]
        if file.path.suffix.lower() == ".zip":
            try:
                found = list_zip(io.BytesIO(file.read()))
                inside = [replace(f, time=file.time, late=file.late) for f in found]
            except Ungradable as fault:
                faults.append((fault.status, f"{file.path.name}: {fault}"))
            except Exception:
                faults.append(("unreadable", f"{file.path.name}: The zip is damaged."))
        for candidate in inside:
            name = candidate.path.name.lower()
            if ".ipynb" in name or candidate.path.suffix.lower() in ("", ".json", ".txt"):
                yield file, candidate


def _is_for(assignment: Assignment, cells: list[Cell]) -> bool:
    """Go by the text and the functions, since the name and the metadata can be anything."""
    given, prose = _prose(assignment.cells), _prose(cells)
    if len(given & prose) > len(given) / 2:
        return True
    names = assignment.names
    answered = len({name for cell in cells if cell.kind == "code" for name in cell.defined} & names)
    is_another_text = len(prose) >= 5 and not given & prose  # A lesson also defines `assign`.
    return answered > (len(names) / 2 if is_another_text else 0)


def _prose(cells: list[Cell]) -> set[str]:
    return {cell.source.strip() for cell in cells if cell.kind == "markdown"}
