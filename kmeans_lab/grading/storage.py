"""Write files so that an interruption leaves either the old content or the new."""

import os
from pathlib import Path

RECORDS = ".records"  # The folder, beside grades.csv, that lets a later run carry on.


def write_file(path: Path, content: bytes) -> None:
    """Write `content` to `path`, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    except PermissionError:
        raise OSError(f"{path} cannot be written. If a program has it open, close it.") from None
    finally:
        unfinished.unlink(missing_ok=True)
