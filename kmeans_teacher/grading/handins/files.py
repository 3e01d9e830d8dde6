"""List the files in a folder or a zip, without unpacking anything."""

import contextlib
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from kmeans_lab.datasets.spreadsheet import decode
from kmeans_teacher.grading.limits import MAX_FILE_BYTES, Ungradable
from kmeans_teacher.grading.notebooks import printable

MARKED_AS_UTF8 = 0x800
# Checkpoints, and what operating systems drop. Moodle's ". Sari_11_..." is a person with one name.
LITTER = re.compile(r"\.(?! ).*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip. A later attempt has a higher `time`, if the LMS tells."""

    path: PurePosixPath
    open: Callable[[], IO[bytes]]
    time: int = 0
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
    """Return the files in a zip. Canvas, macOS and Windows do not say how they encode names."""
    archive = zipfile.ZipFile(source)
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    unmarked = [entry for entry in entries if not entry.flag_bits & MARKED_AS_UTF8]
    stored = b"\n".join(entry.filename.replace("\n", " ").encode("cp437") for entry in unmarked)
    with contextlib.suppress(UnicodeError):
        names, encoding = decode(stored)
        if encoding != "cp1252":  # Western Windows uses cp437 in a zip, as zipfile has read it.
            for entry, name in zip(unmarked, names.split("\n"), strict=False):
                entry.filename = name
    return _visible(File(_clean(entry.filename), partial(archive.open, entry)) for entry in entries)


def _clean(name: str) -> PurePosixPath:
    name = unicodedata.normalize("NFC", printable(name, 1000)).replace("\\", "/")
    return PurePosixPath(*(part for part in name.split("/") if part not in ("", ".", "..")))


def _visible(files: Iterable[File]) -> list[File]:
    return [f for f in files if f.path.parts and not any(map(LITTER.fullmatch, f.path.parts))]
