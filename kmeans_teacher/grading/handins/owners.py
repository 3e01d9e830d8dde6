"""Find out whose files are whose, in a folder or in a download from an LMS."""

import contextlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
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
# What browsers, Jupyter and file managers add to the name of a second copy.
COPY = re.compile(r"(?: ?\(\d{1,3}\)|-Copy\d+| - Copy| copy(?: \d+)?)+$")


@dataclass
class Submission:
    """All that one student handed in. `lms` and `lms_id` say how an LMS knows them."""

    student: str
    files: list[File] = field(default_factory=list)
    lms: str = ""
    lms_id: str = ""


def find_submissions(source: Path, title: str, ignored: Iterable[Path] = ()) -> list[Submission]:
    """Return the submissions in a folder, a zip or a single file. `title` names the assignment."""
    files = _unwrap(list_files(source, ignored))
    is_canvas, logins = _is_canvas(files), _blackboard_logins(files)
    if any(BRIGHTSPACE.fullmatch(file.path.parts[0]) for file in files):
        files = [file for file in files if str(file.path) != "index.html"]
    found: dict[str, Submission] = {}
    for file in files:
        top = file.path.parts[0]
        if name := next(filter(None, map(MOODLE.fullmatch, file.path.parts)), None):
            owner = Submission(f"{name['name']}_{name['id']}", [file], "Moodle", name["id"])
        elif name := BLACKBOARD.fullmatch(top):
            file, login = (
                replace(file, time=int(name["time"].replace("-", ""))),
                logins[name["start"]],
            )
            owner = Submission(login, [] if name["receipt"] else [file], "Blackboard", login)
        elif name := BRIGHTSPACE.fullmatch(top):
            file = replace(file, time=_brightspace_time(name["time"]))
            owner = Submission(f"{name['name']}_{name['id']}", [file], "Brightspace", name["id"])
        elif is_canvas and (name := CANVAS.fullmatch(top)):
            file = replace(file, time=int(name["upload"] or 0), late=bool(name["late"]))
            student = "_".join(filter(None, [name["name"], name["id"]]))
            owner = Submission(student, [file], "Canvas", name["id"])
        else:
            # Files that all bear the assignment's own name are several students', not copies.
            stem = COPY.sub("", plain_name(file.path))
            owner = Submission(
                plain_name(file.path) if stem in (title, "Untitled") else stem, [file]
            )
        owner.student = " ".join(owner.student.split()) or repr(top)
        found.setdefault(owner.student, replace(owner, files=[])).files.extend(owner.files)
    if not found:
        raise ValueError(f"There are no submissions in {source}.")
    for owner in (owner for owner in found.values() if owner.lms == "Canvas"):
        newest = max(file.time for file in owner.files)  # A download has only the last attempt.
        owner.files = [replace(file, time=newest) for file in owner.files]
    return [*found.values()]


def plain_name(path: PurePosixPath) -> str:
    """Return the student's name as a plain folder gives it: login.ipynb, or login/hw1.ipynb."""
    top = path.parts[0]
    return top if len(path.parts) > 1 else re.sub(r"(?i)\.ipynb.*|\.\w+$", "", top)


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


def _unwrap(files: list[File]) -> list[File]:
    """Step into a lone folder that holds the class, as zipping a folder makes."""
    if len({file.path.parts[0] for file in files}) != 1 or len(files[0].path.parts) == 1:
        return files
    inner = [replace(file, path=PurePosixPath(*file.path.parts[1:])) for file in files]
    holders = {file.path.parts[0] for file in inner if ".ipynb" in file.path.name.lower()}
    is_class = len(holders) > 1 or _is_canvas(inner) or any(map(_is_from_lms, holders))
    return inner if is_class and not _is_from_lms(files[0].path.parts[0]) else files


def _is_from_lms(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (MOODLE, BLACKBOARD, BRIGHTSPACE))


def _is_canvas(files: list[File]) -> bool:
    """Names such as hw1_2027_01_a.ipynb fit Canvas's pattern too, but repeat their numbers."""
    tops = {file.path.parts[0] for file in files if file.path.parts}
    found = list(filter(None, map(CANVAS.fullmatch, tops)))
    ids = {match["id"] for match in found}
    return (
        bool(found)
        and len({(match["id"], match["upload"]) for match in found}) == len(found)
        and len({(match["id"], match["name"]) for match in found}) == len(ids)
    )
