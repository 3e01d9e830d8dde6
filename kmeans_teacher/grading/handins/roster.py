"""Every student met so far, with a copy of each notebook that they handed in.

So a late file can be graded into the class's folder: what came from another source still stands.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.handins.files import File
from kmeans_teacher.grading.handins.owners import plain_name
from kmeans_teacher.grading.limits import Ungradable
from kmeans_teacher.grading.notebooks import Cell, read_cells

MAX_NOTEBOOKS = 20
RENAMED = ("", ".json", ".txt")  # How a notebook's name may end after a download.
UNMISTAKABLE = ("Moodle", "Blackboard", "Brightspace")  # hw_2027_01_ann.ipynb passes for Canvas's.
SEVERAL, UNREAD = "several notebooks", ("unreadable", "too large")
DRAFT = re.compile(r"[^-]+[)\uff09]( -|$)")  # Moodle's "Draft (not submitted)", in any language.


@dataclass(frozen=True)
class Notebook:
    """A notebook for this assignment. `upload` is its path among the submissions."""

    name: str = ""
    upload: str = ""
    digest: str = ""
    time: int = 0
    late: bool = False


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
    hand_ins: list[HandIn] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)  # Rows that their files may have had.
    is_in_sheet: bool = False  # Whether an LMS's sheet has had this name with this number.
    sheet_status: str = ""  # What Moodle's worksheet last said.
    canvas_file: str = ""  # The upload under whose name Canvas takes their feedback.

    @property
    def doubt(self) -> str:
        """Why the notebook that was graded may not be the one to grade."""
        found = [(hand_in.source, n) for hand_in in self.hand_ins for n in hand_in.notebooks]
        n_files = len({(notebook.name, notebook.digest) for _, notebook in found})
        has_several = n_files > 1 or any(len(hand_in.notebooks) > 1 for hand_in in self.hand_ins)
        if has_several and not (self.lms in UNMISTAKABLE or self.is_in_sheet):
            places = ", ".join(f"{notebook.upload} in {source}" for source, notebook in found)
            advice = "Pass --sheet to find out" if self.lms else "If so, give each their own name"
            return f"These may be several students': {places}. {advice}."
        for hand_in, (status, reason) in ((h, fault) for h in self.hand_ins for fault in h.faults):
            if status == SEVERAL or (hand_in is self.hand_ins[-1] and status in UNREAD):
                return f"Not all that they handed in could be graded. {reason}"
        return f"Moodle says: {self.sheet_status}." if DRAFT.match(self.sheet_status) else ""


class Roster:
    """The students, kept in the folder `records`."""

    def __init__(self, assignment: Assignment, records: Path) -> None:
        self.assignment, self.records = assignment, records
        self.students: dict[str, Student] = {}
        self.n_found = 0  # The notebooks taken in, whether or not they can be graded.
        title, path = records / "assignment.txt", records / "students.json"
        if title.exists() and (other := title.read_text(encoding="utf-8")) != assignment.name:
            raise ValueError(f"{records.parent} holds the grades for {other}. Use another --out.")
        for fields in json.loads(path.read_bytes()) if path.exists() else []:
            for hand_in in fields["hand_ins"]:
                hand_in["notebooks"] = [Notebook(**notebook) for notebook in hand_in["notebooks"]]
            hand_ins = fields["hand_ins"] = [HandIn(**hand_in) for hand_in in fields["hand_ins"]]
            if fields.pop("lms_id", ""):  # Format 2.
                uploads = [n.upload for h in hand_ins if h.lms == "Canvas" for n in h.notebooks]
                fields["canvas_file"] = uploads[-1].partition("/")[0] if uploads else ""
            self.students[fields["name"]] = Student(**fields)

    def knows(self, name: str, source: Path) -> bool:
        """Return whether something other than `source` has shown this to be one student's name."""
        student = self.students.get(name, Student(name))
        others = [h for h in student.hand_ins if h.source != str(source.resolve())]
        is_alone = any(len(h.notebooks) < 2 and SEVERAL not in dict(h.faults) for h in others)
        return is_alone or student.is_in_sheet or any(h.lms for h in others)

    def take_in(self, source: Path, submissions: dict[str, list[File]]) -> list[Student]:
        """Put these in place of what `source` held before, and return the whole class."""
        place, arrived = str(source.resolve()), {}
        before = {d: s.name for s in self.students.values() for h in s.hand_ins for d in h.content}
        for name, files in submissions.items():
            new = arrived[name] = self._read(place, files)
            names = {plain_name(file.path) for file in files}
            if name not in self.students:  # Their file may have been renamed.
                names |= {before[digest] for digest in new.content & before.keys()}
            student = self.students.setdefault(name, Student(name))
            student.other_names = sorted({*student.other_names, *names} - {name})
            student.lms = new.lms or student.lms
            for file in files:
                if file.lms == "Canvas" and (file.is_notebook or file.is_zip):
                    student.canvas_file = file.path.parts[0]
            # What has been seen before keeps its age, under whatever name it comes again.
            ages = [age for age, old in enumerate(student.hand_ins) if old.content == new.content]
            student.hand_ins.insert(min(ages, default=len(student.hand_ins)), new)
        for name, student in self.students.items():
            kept = arrived.get(name)
            student.hand_ins = [h for h in student.hand_ins if h.source != place or h is kept]
        present = [student for student in self.students.values() if student.hand_ins]
        return sorted(present, key=lambda student: student.name.casefold())

    def save(self) -> None:
        content = json.dumps([asdict(student) for student in self.students.values()])
        write_file(self.records / "students.json", content.encode())
        write_file(self.records / "assignment.txt", self.assignment.name.encode())

    def cells(self, notebook: Notebook) -> list[Cell]:
        """Return the cells of a notebook that was taken in."""
        return read_cells((self.records / "notebooks" / f"{notebook.digest}.ipynb").read_bytes())

    def _read(self, place: str, uploads: list[File]) -> HandIn:
        hand_in = HandIn(place, max((file.lms for file in uploads), default=""), [], [])
        files = [inner for file in uploads for inner in file.unzipped()]
        named = [file for file in files if file.is_notebook or file.is_zip]
        renamed = [f for f in files if f.path.suffix.lower() in RENAMED and not f.is_notebook]
        self.n_found += len(named)
        if len(named) > MAX_NOTEBOOKS:
            paths = ", ".join(str(file.path) for file in named)
            reason = f"Grade these {len(named)} as a class of their own, or leave fewer: {paths}."
            return replace(hand_in, faults=[(SEVERAL, reason)])
        for file in (named + renamed)[:MAX_NOTEBOOKS]:
            try:
                hand_in.notebooks.append(self._keep(file))
            except Ungradable as fault:
                if file in named:
                    hand_in.faults.append((fault.status, f"{file.path}: {fault}"))
        if not hand_in.content:
            names = ", ".join(file.path.name for file in uploads[:5]) or "nothing"
            hand_in.faults.append(("no notebook", f"{names}: There is no .ipynb file."))
        return hand_in

    def _keep(self, file: File) -> Notebook:
        """Store a notebook for this assignment, or raise Ungradable."""
        content = file.read()
        if file.is_zip:
            raise Ungradable("unreadable", "The zip is damaged, empty, or inside another.")
        if not _is_for(self.assignment, read_cells(content)):
            raise Ungradable("wrong notebook", f"It does not look like {self.assignment.name}.")
        digest = hashlib.sha256(content).hexdigest()[:32]
        if not (path := self.records / "notebooks" / f"{digest}.ipynb").exists():
            write_file(path, content)
        return Notebook(file.path.name, str(file.path), digest, file.time, file.late)


def _is_for(assignment: Assignment, cells: list[Cell]) -> bool:
    """Go by the text and the functions, since the name and the metadata can be anything."""
    given = {cell.source.strip() for cell in assignment.cells if cell.kind == "markdown"}
    prose = {cell.source.strip() for cell in cells if cell.kind == "markdown"}
    answered = assignment.names & {name for c in cells if c.kind == "code" for name in c.defined}
    is_another_text = len(prose) >= 5 and not given & prose  # A lesson also defines `assign`.
    enough = len(assignment.names) / 2 if is_another_text else 0
    return len(given & prose) > len(given) / 2 or len(answered) > enough
