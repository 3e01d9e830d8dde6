"""Every student met so far, with a copy of each notebook that they handed in.

So a late file can be graded into the class's folder: what came from another source still stands.
"""

import hashlib
import io
import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.handins.files import File, list_zip
from kmeans_teacher.grading.handins.owners import CANVAS, Submission, plain_name
from kmeans_teacher.grading.limits import Ungradable
from kmeans_teacher.grading.notebooks import Cell, read_cells

MAX_NOTEBOOKS = 20
SEVERAL, UNREAD = "several notebooks", ("unreadable", "too large")
DRAFT = re.compile(r"[^-]+[)\uff09]( -|$)")  # Moodle's "Draft (not submitted)", in any language.


@dataclass(frozen=True)
class Notebook:
    """A notebook for this assignment. `upload` is the path of the file that held it."""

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

    @property
    def content(self) -> set[str]:
        return {notebook.digest for notebook in self.notebooks} or {r for _, r in self.faults}


@dataclass
class Student:
    """A student, with what they handed in, from the oldest to the newest."""

    name: str
    lms: str = ""
    lms_id: str = ""
    hand_ins: list[HandIn] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)  # Rows that their files may have had.
    sheet_status: str = ""  # What Moodle's worksheet last said.
    canvas_file: str = ""  # The upload under whose name Canvas takes their feedback.

    @property
    def doubt(self) -> str:
        """Why the notebook that was graded may not be the one to grade."""
        for hand_in, (status, reason) in ((h, fault) for h in self.hand_ins for fault in h.faults):
            if status == SEVERAL or (hand_in is self.hand_ins[-1] and status in UNREAD):
                return f"Not all that they handed in could be graded. {reason}"
        places = {n.digest: f"{n.upload} in {h.source}" for h in self.hand_ins for n in h.notebooks}
        if len(places) > 1 and not self.lms:
            return f"These differ, and may not be one student's: {', '.join(places.values())}."
        return f"Moodle says: {self.sheet_status}." if DRAFT.match(self.sheet_status) else ""


class Roster:
    """The students, kept in the folder `records`."""

    def __init__(self, assignment: Assignment, records: Path) -> None:
        self.assignment, self.records = assignment, records
        self.students: dict[str, Student] = {}
        self.n_found = 0  # The notebooks taken in, whether or not they can be graded.
        path = records / "students.json"
        for fields in json.loads(path.read_bytes()) if path.exists() else []:
            for hand_in in fields["hand_ins"]:
                hand_in["notebooks"] = [Notebook(**notebook) for notebook in hand_in["notebooks"]]
            hand_ins = [HandIn(**hand_in) for hand_in in fields.pop("hand_ins")]
            uploads = [n.upload for h in hand_ins if h.lms == "Canvas" for n in h.notebooks]
            fields.setdefault("canvas_file", uploads[-1] if uploads else "")  # Not in format 2.
            self.students[fields["name"]] = Student(**fields, hand_ins=hand_ins)

    def known_apart_from(self, source: Path) -> set[str]:
        """Return the names that other sources have shown to be one student's."""
        place = str(source.resolve())
        found = [(s.name, h) for s in self.students.values() for h in s.hand_ins]
        return {name for name, h in found if h.source != place and SEVERAL not in dict(h.faults)}

    def take_in(self, source: Path, submissions: list[Submission]) -> list[Student]:
        """Put these in place of what `source` held before, and return the whole class."""
        place, arrived = str(source.resolve()), {}
        before = {d: s.name for s in self.students.values() for h in s.hand_ins for d in h.content}
        for submission in submissions:
            hand_in = arrived[submission.student] = self._read(place, submission)
            names = {plain_name(file.path) for file in submission.files}
            if submission.student not in self.students:  # Their file may have been renamed.
                names |= {before[digest] for digest in hand_in.content & before.keys()}
            student = self.students.setdefault(submission.student, Student(submission.student))
            student.other_names = sorted({*student.other_names, *names} - {student.name})
            if submission.lms:
                student.lms, student.lms_id = submission.lms, submission.lms_id
            for file in submission.files:
                if CANVAS.fullmatch(file.path.parts[0]) and (file.is_notebook or file.is_zip):
                    student.canvas_file = file.path.parts[0]
        for name, student in self.students.items():
            new, old = arrived.get(name), student.hand_ins
            # What has been seen before keeps its age, under whatever name it comes again.
            twins = [n for n, h in enumerate(old) if new and h.content == new.content]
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
        return read_cells((self.records / "notebooks" / f"{notebook.digest}.ipynb").read_bytes())

    def _read(self, place: str, submission: Submission) -> HandIn:
        notebooks, paths = [], []
        faults: list[tuple[str, str]] = []
        files = sorted(_candidates(submission.files, faults), key=lambda f: not f[1].is_notebook)
        for upload, file in files[:MAX_NOTEBOOKS]:
            try:
                digest = self._keep(file.read())
            except Ungradable as fault:
                if file.is_notebook:
                    faults.append((fault.status, f"{file.path}: {fault}"))
                    self.n_found += 1
                continue
            notebooks.append(Notebook(file.path.name, upload, digest, file.time, file.late))
            paths.append(str(file.path))
        unread = [str(file.path) for _, file in files[MAX_NOTEBOOKS:] if file.is_notebook]
        self.n_found += len(paths := paths + unread)
        if unread or (len(paths) > 1 and not submission.is_one_person):
            reason = (
                "Leave one notebook for each student, or grade these as a class of their own. "
                f"Under this name there are {len(paths)}: {', '.join(paths)}."
            )
            return HandIn(place, submission.lms, [], [(SEVERAL, reason)])
        if not (notebooks or faults):
            names = ", ".join(file.path.name for file in submission.files[:5]) or "nothing"
            faults.append(("no notebook", f"No .ipynb file is in: {names}."))
        return HandIn(place, submission.lms, notebooks, faults)

    def _keep(self, content: bytes) -> str:
        """Store a notebook for this assignment and return its digest, or raise Ungradable."""
        if not _is_for(self.assignment, read_cells(content)):
            raise Ungradable("wrong notebook", f"It does not look like {self.assignment.name}.")
        digest = hashlib.sha256(content).hexdigest()[:32]
        if not (path := self.records / "notebooks" / f"{digest}.ipynb").exists():
            write_file(path, content)
        return digest


def _candidates(files: list[File], faults: list[tuple[str, str]]) -> Iterator[tuple[str, File]]:
    """Yield each upload's path with each file in it that may be a notebook, even a renamed one."""
    for file in files:
        inside = [file]
        if file.is_zip:
            try:
                found = list_zip(io.BytesIO(file.read()))
                inside = [replace(file, path=file.path / f.path, open=f.open) for f in found]
            except Ungradable as fault:
                faults.append((fault.status, f"{file.path}: {fault}"))
            except Exception:
                faults.append(("unreadable", f"{file.path}: The zip is damaged."))
        for one in inside:
            if one.is_zip and one is not file:
                faults.append(("unreadable", f"{one.path}: A zip inside a zip is not opened."))
            elif one.is_notebook or one.path.suffix.lower() in ("", ".json", ".txt"):
                yield str(file.path), one


def _is_for(assignment: Assignment, cells: list[Cell]) -> bool:
    """Go by the text and the functions, since the name and the metadata can be anything."""
    given = {cell.source.strip() for cell in assignment.cells if cell.kind == "markdown"}
    prose = {cell.source.strip() for cell in cells if cell.kind == "markdown"}
    answered = assignment.names & {name for c in cells if c.kind == "code" for name in c.defined}
    is_another_text = len(prose) >= 5 and not given & prose  # A lesson also defines `assign`.
    enough = len(assignment.names) / 2 if is_another_text else 0
    return len(given & prose) > len(given) / 2 or len(answered) > enough
