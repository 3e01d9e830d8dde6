"""Find out whose files are whose, in a folder or in a download from an LMS.

An LMS's names say whose a file is. Elsewhere the first folder or file name that tells the files
apart is taken for a student's, and the roster holds several notebooks under an unsure name.
"""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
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
MOODLE = re.compile(r"(?P<student>.+?_\d+)_assignsubmission_.*")
# Title_login_attempt_2027-01-02-10-00-00_file.ipynb, beside a receipt that ends in .txt instead.
BLACKBOARD = re.compile(
    r".+?_(?P<rest>.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_.+)"
)
# USER-ASSIGNMENT - First Last - Jan 2, 2027 1005 AM, as a folder or as the start of a file's name.
BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>[^-]*\d{4}.*?)(?: - .*)?")
NUMBERED = re.compile(r"(?P<name>.+)_(?P<id>\d+)")  # As grades.csv names a student from an LMS.


def find_submissions(
    source: Path, title: str, ignored: Iterable[Path], is_listed: Callable[[str], bool]
) -> dict[str, list[File]]:
    """Return each student's files. `title` names the assignment, and so names no student."""
    if not (files := list_files(source, ignored)):
        raise ValueError(f"There are no submissions in {source}.")
    shared = os.path.commonprefix([file.path.parts[:-1] for file in files])  # noqa: RUF071
    holders = [source.resolve().name if source.is_dir() else source.stem, *shared]
    files = [replace(f, path=PurePosixPath(*f.path.parts[len(shared) :])) for f in files]
    if any(BRIGHTSPACE.fullmatch(file.path.parts[0]) for file in files):
        files = [file for file in files if str(file.path) != "index.html"]
    uploads, logins = _canvas_uploads(files), _blackboard_logins(files)
    files = [_as_lms_tells(file, holders, uploads, logins) for file in files]
    only = "" if any(f.lms for f in files) else _only_student(holders, files, title, is_listed)
    found = defaultdict(list)
    for file in files:
        name = " ".join((file.student or only or plain_name(file.path)).split())
        found[name or repr(file.path.parts[0])].append(file)
    return found


def plain_name(path: PurePosixPath) -> str:
    """Return the student's name as a plain folder gives it: login.ipynb, or login/hw1.ipynb."""
    top = path.parts[0]
    return top if len(path.parts) > 1 else re.sub(r"(?i)\.ipynb.*|\.\w+$", "", top)


def _only_student(
    holders: list[str], files: list[File], title: str, is_listed: Callable[[str], bool]
) -> str:
    """Return the folder or zip around all these files that bears a student's name, if one does."""
    names = [plain_name(file.path) for file in files if file.is_notebook or file.is_zip]
    has_title = any(f"{title}_".startswith(f"{name}_") for name in names)
    for holder in holders:
        if is_listed(holder) or (has_title and NUMBERED.fullmatch(holder)):
            return holder
    fills_a_folder = len(holders) > 1 and len(files) == 1 and not any(map(is_listed, names))
    return holders[-1] if len(names) == 1 and (has_title or fills_a_folder) else ""


def _as_lms_tells(
    file: File, holders: list[str], uploads: dict[str, int], logins: dict[str, str]
) -> File:
    for part in *holders, *file.path.parts:
        if name := MOODLE.fullmatch(part):
            return replace(file, lms="Moodle", student=name["student"])
        if name := BRIGHTSPACE.fullmatch(part):
            student, time = f"{name['name']}_{name['id']}", _brightspace_time(name["time"])
            return replace(file, lms="Brightspace", student=student, time=time)
    if name := BLACKBOARD.fullmatch(file.path.parts[0]):
        student, time = logins.get(name["rest"], name["rest"]), int(name["time"].replace("-", ""))
        return replace(file, lms="Blackboard", student=student, time=time)
    if (name := CANVAS.fullmatch(file.path.parts[0])) and name["id"] in uploads:
        student, time = "_".join(filter(None, [name["name"], name["id"]])), uploads[name["id"]]
        return replace(file, lms="Canvas", student=student, time=time, late=bool(name["late"]))
    return file


def _blackboard_logins(files: list[File]) -> dict[str, str]:
    """Return the login in what follows a name's first underscore. A title may have more of them."""
    logins = {}
    for file in files:
        if (name := BLACKBOARD.fullmatch(file.path.parts[0])) and name["receipt"]:
            with contextlib.suppress(Ungradable):
                line = file.read().partition(b"\n")[0].decode(errors="replace")
                login = line.rpartition("(")[2].partition(")")[0]  # Name: First Last (login)
                if name["rest"].endswith(f"_{login}"):
                    logins[name["rest"]] = login
    return logins


def _brightspace_time(text: str) -> int:
    """Return "Jan 2, 2027 905 AM" as a number that sorts, or 0 if it is in another language."""
    text = re.sub(r"(\d{1,2}):?(\d\d)\s*([AP]M)$", r"\1:\2 \3", text.replace(",", "").upper())
    for form in "%b %d %Y %I:%M %p", "%B %d %Y %I:%M %p", "%d %B %Y %I:%M %p", "%d %B %Y %H%M":
        with contextlib.suppress(ValueError):
            return int(f"{datetime.strptime(text, form):%Y%m%d%H%M}")
    return 0


def _canvas_uploads(files: list[File]) -> dict[str, int]:
    """Return each user's last upload, which dates all their files: a download has one attempt."""
    users = defaultdict(list)
    for name in {plain_name(f.path): CANVAS.fullmatch(f.path.parts[0]) for f in files}.values():
        if name:
            users[name["id"]].append(name)
    return {  # Names such as hw1_2027_01_a.ipynb fit the pattern too, but repeat their numbers.
        user: max(int(name["upload"] or 0) for name in names)
        for user, names in users.items()
        if len({n["name"] for n in names}) == 1 and len({n["upload"] for n in names}) == len(names)
    }
