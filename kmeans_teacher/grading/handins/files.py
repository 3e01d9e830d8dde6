"""List the files in a folder or a zip, without unpacking anything."""

import contextlib
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from kmeans_lab.datasets.spreadsheet import decode
from kmeans_teacher.grading.limits import MAX_FILE_BYTES, Ungradable
from kmeans_teacher.grading.notebooks import printable

MARKED_AS_UTF8 = 0x800
NOTHING = "an empty or linked folder"  # It is listed as a file, since it may be a student's.
# Checkpoints, and what operating systems drop. Moodle's ". Sari_11_..." is a person with one name.
LITTER = re.compile(r"/\.(?! )|/(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)/")


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip. The fields after `open` are what an LMS's name for it tells."""

    path: PurePosixPath
    open: Callable[[], IO[bytes]]
    lms: str = ""
    student: str = ""
    time: int = 0  # A later attempt has a higher one.
    late: bool = False

    @property
    def is_notebook(self) -> bool:
        """Whether its name says so, even as hw1.ipynb.txt."""
        return ".ipynb" in self.path.name.lower()

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip"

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

    def unzipped(self) -> list["File"]:
        """Return the files in it, or the file itself if it is not a zip that can be opened."""
        inside = []
        with contextlib.suppress(Exception, Ungradable):
            inside = _list_zip(io.BytesIO(self.read())) if self.is_zip else []
        return [replace(self, path=self.path / f.path, open=f.open) for f in inside] or [self]


def list_files(source: Path, ignored: Iterable[Path] = ()) -> list[File]:
    """Return the files in a folder or zip. Nothing is unpacked to disk, and no link is followed."""
    if not source.exists():
        raise ValueError(f"{source} does not exist.")
    if source.is_file():
        file = File(_clean(source.name), lambda: source.open("rb"))
        try:
            return _list_zip(source) if file.is_zip else [file]
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a whole zip file. Download it again.") from None
    source = source.resolve()
    skip = {path.resolve() for path in ignored} - {source, *source.parents}
    return _visible(
        File(_clean(str(path.relative_to(source)), path.is_dir()), partial(_open_plain_file, path))
        for path in sorted(source.rglob("*"))
        if not any(path.is_relative_to(ours) or ours.is_relative_to(path) for ours in skip)
    )


def _open_plain_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # A link could point at the master.
        raise OSError("it is a link, not a file")
    return path.open("rb")


def _list_zip(source: Path | io.BytesIO) -> list[File]:
    """Return the files in a zip. Canvas, macOS and Windows do not say how they encode names."""
    archive = zipfile.ZipFile(source)
    unmarked = [e.filename for e in archive.infolist() if not e.flag_bits & MARKED_AS_UTF8]
    with contextlib.suppress(UnicodeError):
        _, encoding = decode("\n".join(unmarked).encode("cp437"))
        if encoding != "cp1252":  # Western Windows uses cp437 in a zip, as zipfile has read it.
            archive = zipfile.ZipFile(source, metadata_encoding=encoding)
    entries = archive.infolist()
    return _visible(File(_clean(e.filename, e.is_dir()), partial(archive.open, e)) for e in entries)


def _clean(name: str, is_folder: bool = False) -> PurePosixPath:
    name = unicodedata.normalize("NFC", printable(name, 1000)).replace("\\", "/")
    path = PurePosixPath(*(part for part in name.split("/") if part != ".."))
    return path / NOTHING if is_folder else path


def _visible(files: Iterable[File]) -> list[File]:
    """Leave out litter, and each folder that has something else in it to stand for it."""
    files = [file for file in files if not LITTER.search(f"/{file.path}/")]
    n_inside = Counter(folder for file in files for folder in file.path.parents)
    return [file for file in files if file.path.name != NOTHING or n_inside[file.path.parent] == 1]
