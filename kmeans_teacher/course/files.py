"""Find the course's notebooks, and put files in a folder without overwriting anyone's work."""

import io
import json
import os
import zipfile
from hashlib import sha256
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"
OUTLINE = "course.toml"
RECORD = ".kmeans-lab.json"  # in each folder that we write: file name -> digest of what we wrote


def source() -> Path:
    """Return the folder that holds the course's own notebooks."""
    in_wheel, in_checkout = (up / "notebooks" for up in Path(__file__).resolve().parents[1:3])
    return in_wheel if in_wheel.is_dir() else in_checkout


def notebooks(folder: Path | None = None) -> dict[str, bytes]:
    """Return the lessons, then the students' homework, by their paths within the course."""
    folder = folder or source()
    return read_all(folder, "[!.]*.ipynb") | read_all(folder, "homework/[!.]*.ipynb")


def read_all(folder: Path, pattern: str = "**/*") -> dict[str, bytes]:
    paths = filter(Path.is_file, sorted(folder.glob(pattern)))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def is_within(name: str, folder: Path) -> bool:
    """Return whether this is the path of a file in the folder, and not of a hidden one."""
    return "/." not in f"/{name}" and not Path(name).anchor and os.path.isfile(folder / name)


def untouched(folder: Path, may_have_run: bool = False) -> set[str]:
    """Return the files in a folder that are as we wrote them, perhaps but for their outputs."""
    record = {n: known for n, known in _read_record(folder).items() if (folder / n).is_file()}
    ways = [_digest, _digest_of_text] if may_have_run else [_digest]
    return {n for n in record for way in ways if way((folder / n).read_bytes()) in record[n]}


def put(files: dict[str, bytes], folder: Path, removable: set[str] | None = None) -> None:
    """Write the files that nobody has changed in folder, and remove the rest of `removable`."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder instead.")
    written, kept, due = _read_record(folder), [], []
    for name, content in files.items():
        path, new = folder / name, _digest(content)
        current = _digest(path.read_bytes()) if path.exists() else ""
        if current in ("", new) or current in written.get(name, ""):
            # Until the next time, both versions count as ours, in case we are interrupted.
            written[name] = f"{new} {_digest_of_text(content)} {current}"
            if current != new:
                due.append(name)
        elif new not in written.get(name, ""):
            kept.append(name)
    write_file(folder / RECORD, json.dumps(written, indent=1).encode())
    for name in due:
        write_file(folder / name, files[name])
    for name in (removable or set()) - files.keys():
        (folder / name).unlink()
    if kept:
        print(f"Kept your own {', '.join(kept)}, though the course has a newer version.")
        print("For a fresh copy of a file, rename yours and run this command again.")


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
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return {}  # with no record, every file that differs from ours counts as someone's work


def _digest_of_text(content: bytes) -> str:
    """Return a digest that stays the same when a notebook is only run and saved."""
    try:
        cells = [("".join(c["source"]), c["metadata"]) for c in json.loads(content)["cells"]]
    except (ValueError, KeyError, TypeError):
        return _digest(content)
    return _digest(repr([cell for cell in cells if cell[0]]).encode())


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
