"""Find the course's notebooks, and put files in a folder without overwriting anyone's work."""

import io
import json
import os
import zipfile
from hashlib import sha256
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"
RECORD = ".kmeans-lab.json"  # in each folder that we write: file name -> digest of what we wrote


def source() -> Path:
    """Return the folder that holds the course's own notebooks."""
    package = Path(__file__).resolve().parent.parent
    in_wheel, in_checkout = package / "notebooks", package.parent / "notebooks"
    return in_wheel if in_wheel.is_dir() else in_checkout


def notebooks(folder: Path | None = None) -> dict[str, bytes]:
    """Return the lessons, then the students' homework, by their paths within the course."""
    folder = folder or source()
    paths = sorted(folder.glob("*.ipynb")) + sorted(folder.glob("homework/*.ipynb"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def edited(folder: Path) -> list[str]:
    """Return the notebooks in a course folder that someone has changed or added."""
    written = _read_record(folder)
    return [n for n, data in notebooks(folder).items() if _digest(data) not in written.get(n, "")]


def put(files: dict[str, bytes], folder: Path) -> list[str]:
    """Write the files that are missing from folder, and renew those that nobody has changed.

    Returns the names of the files that have a newer version but were kept.
    """
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder instead.")
    written, kept, renewed = _read_record(folder), [], {}
    for name, content in files.items():
        path, new = folder / name, _digest(content)
        current = _digest(path.read_bytes()) if path.exists() else None
        if current == new:
            written[name] = new
        elif current is None or current in written.get(name, ""):
            written[name], renewed[name] = f"{current} {new}", new
        elif new not in written.get(name, ""):
            kept.append(name)
    # The record first takes both versions as ours, in case we are interrupted before the end.
    write_file(folder / RECORD, json.dumps(written, indent=1).encode())
    for name in renewed:
        write_file(folder / name, files[name])
    write_file(folder / RECORD, json.dumps(written | renewed, indent=1).encode())
    return kept


def write_file(path: Path, content: bytes) -> None:
    """Write all of content or none of it, making the folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    except PermissionError:
        raise OSError(f"{path} cannot be written. If a program has it open, close it.") from None
    finally:
        unfinished.unlink(missing_ok=True)


def zipped(files: dict[str, bytes], mode: int = 0o600) -> bytes:
    """Return a zip with no dates in it, so that the same files give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = mode << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _read_record(folder: Path) -> dict[str, str]:
    try:
        return json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}  # with no record, every file that differs from ours counts as someone's work


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
