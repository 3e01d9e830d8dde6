"""The name of a user's file."""

from os import PathLike
from pathlib import Path


def as_path(path: str | Path) -> Path:
    """Return a file's name as a Path, or say what to do with data that was given in its place."""
    if not isinstance(path, str | PathLike):
        raise ValueError(
            f"Pass the name of a file, in quotes, instead of this {type(path).__name__}. "
            "If your data is only in a variable, save it to a file first."
        )
    return Path(path)
