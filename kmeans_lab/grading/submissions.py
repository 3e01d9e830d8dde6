"""Find out whose files are whose, in a folder or in a download from Canvas or Moodle."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from kmeans_lab.grading.limits import MAX_FILE_BYTES, Ungradable
from kmeans_lab.grading.notebooks import printable

# lastfirst_LATE_USER_ATTACHMENT_file.ipynb. With anonymous grading, there is no name.
CANVAS = re.compile(
    r"(?:(?!LATE_|anon_)(?P<name>.+?)_)?(?P<late>LATE_)?(?P<id>\d+|anon_[A-Za-z0-9]+)"
    r"_(?:(?P<order>\d+)_.+|text\.html|link\.html)"
)
# Full Name_PARTICIPANT_assignsubmission_file, as a folder or as the start of a file's name.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip. Of a student's files, the highest `order` is the newest."""

    path: PurePosixPath
    open: Callable[[], IO[bytes]]
    order: int = 0
    late: bool = False

    def read(self) -> bytes:
        """Return the content, or raise Ungradable."""
        try:
            with self.open() as stream:
                content = stream.read(MAX_FILE_BYTES + 1)
        except Exception as error:  # Each kind of compression has its own kind of error.
            raise Ungradable("unreadable", f"It could not be opened: {error}.") from None
        if len(content) > MAX_FILE_BYTES:
            size = MAX_FILE_BYTES // 2**20
            raise Ungradable("too large", f"It is over {size} MB. Clear its outputs and save it.")
        return content


@dataclass
class Submission:
    """All that one student handed in. `lms` and `lms_id` say how Canvas or Moodle knows them."""

    student: str
    files: list[File] = field(default_factory=list)
    lms: str = ""
    lms_id: str = ""


def find_submissions(source: Path, ignored: Iterable[Path] = ()) -> list[Submission]:
    """Return the submissions in a folder, a zip or a single file, in order of their names."""
    files = _unwrap(list_files(source, ignored))
    is_canvas = _is_canvas(files)
    found: dict[str, Submission] = {}
    for file in files:
        top = file.path.parts[0]
        if moodle := next(filter(None, map(MOODLE.fullmatch, file.path.parts)), None):
            owner = Submission(f"{moodle['name']}_{moodle['id']}", [], "Moodle", moodle["id"])
        elif is_canvas and (canvas := CANVAS.fullmatch(top)):
            name = "_".join(filter(None, [canvas["name"], canvas["id"]]))
            owner = Submission(name, [], "Canvas", canvas["id"])
            file = replace(file, order=int(canvas["order"] or 0), late=bool(canvas["late"]))
        else:
            is_folder = len(file.path.parts) > 1
            owner = Submission(top if is_folder else re.sub(r"(?i)\.ipynb.*|\.\w+$", "", top))
        owner.student = " ".join(owner.student.split()) or repr(top)
        found.setdefault(owner.student, owner).files.append(file)
    if not found:
        raise ValueError(f"There are no submissions in {source}.")
    return sorted(found.values(), key=lambda submission: submission.student.casefold())


def list_files(source: Path, ignored: Iterable[Path] = ()) -> list[File]:
    """Return the files in a folder or zip. Nothing is unpacked to disk, and no link is followed."""
    if not source.exists():
        raise ValueError(f"{source} does not exist.")
    if source.suffix.lower() == ".zip" and source.is_file():
        try:
            return list_zip(source)
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a whole zip file. Download it again.") from None
    if source.is_file():
        return [File(_clean(source.name), lambda: source.open("rb"))]
    source = source.resolve()
    skip = {path.resolve() for path in ignored} - {source, *source.parents}
    return _visible(
        File(_clean(path.relative_to(source).as_posix()), partial(_open_plain_file, path))
        for path in sorted(source.rglob("*"))
        if (path.is_symlink() or not path.is_dir()) and not skip & {path, *path.parents}
    )


def _open_plain_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # A link could point at the master.
        raise OSError("it is a link, not a file")
    return path.open("rb")


def list_zip(source: Path | io.BytesIO) -> list[File]:
    """Return the files in a zip."""
    archive = zipfile.ZipFile(source)
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    return _visible(File(_clean(_name(entry)), partial(archive.open, entry)) for entry in entries)


def _name(entry: zipfile.ZipInfo) -> str:
    """Canvas and macOS write names in UTF-8 without saying so, and zipfile takes that for DOS."""
    try:
        return entry.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return entry.filename


def _clean(name: str) -> PurePosixPath:
    name = unicodedata.normalize("NFC", printable(name, 1000)).replace("\\", "/")
    return PurePosixPath(*(part for part in name.split("/") if part not in ("", ".", "..")))


def _visible(files: Iterable[File]) -> list[File]:
    """Leave out checkpoints, and what operating systems drop into folders."""
    litter = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
    return [f for f in files if f.path.parts and not any(map(litter.fullmatch, f.path.parts))]


def _unwrap(files: list[File]) -> list[File]:
    """Step into a lone folder that holds the class, as zipping a folder makes."""
    if len({file.path.parts[0] for file in files}) != 1 or len(files[0].path.parts) == 1:
        return files
    inner = [replace(file, path=PurePosixPath(*file.path.parts[1:])) for file in files]
    holders = {file.path.parts[0] for file in inner if ".ipynb" in file.path.name.lower()}
    is_class = len(holders) > 1 or _is_canvas(inner)
    return inner if is_class and not MOODLE.fullmatch(files[0].path.parts[0]) else files


def _is_canvas(files: list[File]) -> bool:
    """Names such as hw1_2027_01_a.ipynb fit Canvas's pattern too, but repeat their numbers."""
    tops = {file.path.parts[0] for file in files if file.path.parts}
    found = list(filter(None, map(CANVAS.fullmatch, tops)))
    ids = {match["id"] for match in found}
    return (
        bool(found)
        and len({(match["id"], match["order"]) for match in found}) == len(found)
        and len({(match["id"], match["name"]) for match in found}) == len(ids)
    )
