"""Find out whose files are whose, in a folder or in a download from an LMS.

An LMS's names say whose a file is. Elsewhere the first folder or file name that tells the files
apart is taken for a student's, and the roster holds any such name that has several notebooks.
"""

import contextlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from kmeans_teacher.grading.handins.files import File, list_files
from kmeans_teacher.grading.limits import Ungradable

# lastfirst_LATE_USER_ATTACHMENT_file.ipynb. With anonymous grading, there is no name.
CANVAS = re.compile(
    r"(?:(?!LATE_|anon_)(?P<name>.+?)_)?(?P<late>LATE_)?(?P<id>\d+|anon_[A-Za-z0-9]+)"
    r"_(?:(?P<upload>\d+)_.+|text\.html|link\.html)"
)
# Full Name_PARTICIPANT_assignsubmission_file, as a folder or as the start of a file's name.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
# Title_login_attempt_2027-01-02-10-00-00_file.ipynb, beside a receipt that ends in .txt instead.
BLACKBOARD = re.compile(
    r"(?P<start>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_.+)"
)
# USER-ASSIGNMENT - First Last - Jan 2, 2027 1005 AM, as a folder or as the start of a file's name.
BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>[^-]*\d{4}.*?)(?: - .*)?")
NUMBERED = re.compile(r"(?P<name>.+)_(?P<id>\d+)")  # As grades.csv names a student from an LMS.


@dataclass
class Submission:
    """All that came under one student's name. `lms` and `lms_id` say how an LMS knows them."""

    student: str
    files: list[File]
    lms: str = ""
    lms_id: str = ""
    is_one_person: bool = True  # Whether that is certain.


def find_submissions(
    source: Path, title: str, ignored: Iterable[Path], known: set[str]
) -> list[Submission]:
    """Return the submissions in a folder, a zip or a single file. `title` names the assignment."""
    if not (files := list_files(source, ignored)):
        raise ValueError(f"There are no submissions in {source}.")
    shared = os.path.commonprefix([file.path.parts[:-1] for file in files])  # noqa: RUF071
    holders = [source.resolve().name if source.is_dir() else source.stem, *shared]
    files = [replace(f, path=PurePosixPath(*f.path.parts[len(shared) :])) for f in files]
    if any(BRIGHTSPACE.fullmatch(file.path.parts[0]) for file in files):
        files = [file for file in files if str(file.path) != "index.html"]
    is_canvas, logins = _is_canvas(files), _blackboard_logins(files)
    owners = [_by_lms(file, holders, is_canvas, logins) for file in files]
    only = "" if any(owners) else _only_student(holders, files, title, known)
    found: dict[str, Submission] = {}
    for file, owner in sorted(zip(files, owners, strict=True), key=lambda pair: not pair[1]):
        owner = owner or Submission(only or plain_name(file.path), [file], is_one_person=False)
        name = " ".join(owner.student.split()) or repr(file.path.parts[0])
        found.setdefault(name, replace(owner, student=name, files=[])).files.extend(owner.files)
    canvas = [owner for owner in found.values() if owner.lms == "Canvas"]
    names = {owner.student.removesuffix(f"_{owner.lms_id}") for owner in canvas}
    for owner in canvas:
        newest = max(file.time for file in owner.files)  # A download has only the last attempt.
        owner.files = [replace(file, time=newest) for file in owner.files]
        owner.is_one_person = len(names) > 1  # Or it is a class, named as in hw_2027_01_ann.ipynb.
    return [*found.values()]


def plain_name(path: PurePosixPath) -> str:
    """Return the student's name as a plain folder gives it: login.ipynb, or login/hw1.ipynb."""
    top = path.parts[0]
    return top if len(path.parts) > 1 else re.sub(r"(?i)\.ipynb.*|\.\w+$", "", top)


def _only_student(holders: list[str], files: list[File], title: str, known: set[str]) -> str:
    """Return the folder or zip around all these files that bears a student's name, if one does."""
    names = [plain_name(file.path) for file in files if file.is_notebook or file.is_zip]
    has_title = any(f"{title}_".startswith(f"{name}_") for name in names)  # That names nobody.
    for holder in holders:
        if holder in known or (has_title and NUMBERED.fullmatch(holder)):
            return holder
    return holders[-1] if len(names) == 1 and (has_title or len(holders) > 1) else ""


def _by_lms(
    file: File, holders: list[str], is_canvas: bool, logins: dict[str, str]
) -> Submission | None:
    top, parts = file.path.parts[0], [*holders, *file.path.parts]
    if name := next(filter(None, map(MOODLE.fullmatch, parts)), None):
        return Submission(f"{name['name']}_{name['id']}", [file], "Moodle", name["id"])
    if name := next(filter(None, map(BRIGHTSPACE.fullmatch, parts)), None):
        file = replace(file, time=_brightspace_time(name["time"]))
        return Submission(f"{name['name']}_{name['id']}", [file], "Brightspace", name["id"])
    if name := BLACKBOARD.fullmatch(top):
        file, login = replace(file, time=int(name["time"].replace("-", ""))), logins[name["start"]]
        return Submission(login, [] if name["receipt"] else [file], "Blackboard", login)
    if is_canvas and (name := CANVAS.fullmatch(top)):
        file = replace(file, time=int(name["upload"] or 0), late=bool(name["late"]))
        student = "_".join(filter(None, [name["name"], name["id"]]))
        return Submission(student, [file], "Canvas", name["id"])
    return None


def _blackboard_logins(files: list[File]) -> dict[str, str]:
    """Return the login in each Title_login. Either may hold underscores, so ask the receipts."""
    names = {file: name for file in files if (name := BLACKBOARD.fullmatch(file.path.parts[0]))}
    starts = sorted({name["start"] for name in names.values()})
    cut = os.path.commonprefix(starts).rfind("_") + 1  # noqa: RUF071 (these are not paths)
    logins = {start: start[cut:] for start in starts}
    for file, name in names.items():
        with contextlib.suppress(Ungradable):
            first_line = file.read().partition(b"\n")[0] if name["receipt"] else b""
            for place in (found.end() for found in re.finditer("_", name["start"])):
                if f"({name['start'][place:]})".encode() in first_line:  # Name: First Last (login)
                    logins[name["start"]] = name["start"][place:]
    return logins


def _brightspace_time(text: str) -> int:
    """Return "Jan 2, 2027 905 AM" as a number that sorts, or 0 if it is in another language."""
    text = re.sub(r"(\d{1,2}):?(\d\d)\s*([AP]M)$", r"\1:\2 \3", text.replace(",", "").upper())
    for form in "%b %d %Y %I:%M %p", "%B %d %Y %I:%M %p", "%d %B %Y %I:%M %p", "%d %B %Y %H%M":
        with contextlib.suppress(ValueError):
            return int(f"{datetime.strptime(text, form):%Y%m%d%H%M}")
    return 0


def _is_canvas(files: list[File]) -> bool:
    """Names such as hw1_2027_01_a.ipynb fit Canvas's pattern too, but repeat their numbers."""
    tops = {file.path.parts[0] for file in files}
    found = list(filter(None, map(CANVAS.fullmatch, tops)))
    ids = {match["id"] for match in found}
    return (
        bool(found)
        and len({(match["id"], match["upload"]) for match in found}) == len(found)
        and len({(match["id"], match["name"]) for match in found}) == len(ids)
    )
