"""Data to cluster: made-up shapes, real data with credits, and a reader for your own tables."""

from typing import TYPE_CHECKING

from .dataset import Dataset
from .real import FOLDER, digits, iris, penguins, photo, speeches, wine, words
from .shapes import *  # noqa: F403
from .shapes import SHAPES

if TYPE_CHECKING:
    from .tables import AmbiguousTable, read_table

__all__ = ["FOLDER", "SHAPES", "AmbiguousTable", "Dataset", "read_table", *SHAPES]
__all__ += ["digits", "iris", "penguins", "photo", "speeches", "wine", "words"]


def __getattr__(name: str) -> object:
    """Load the table reader on first use, so that the other lessons do not wait for pandas."""
    if name in ("AmbiguousTable", "read_table"):
        from . import tables

        return getattr(tables, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
