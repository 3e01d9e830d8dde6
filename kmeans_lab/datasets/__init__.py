"""Data to cluster: made-up shapes, real data with credits, and a reader for your own tables."""

from typing import TYPE_CHECKING

from .dataset import Dataset
from .real import FOLDER, digits, iris, penguins, photo, speeches, wine, words
from .shapes import (
    SHAPES,
    blobs,
    circles,
    grid,
    moons,
    outliers,
    overlapping,
    smiley,
    stretched,
    unequal,
    uniform,
)

if TYPE_CHECKING:
    from .tables import AmbiguousTable, read_table

__all__ = [
    "FOLDER",
    "SHAPES",
    "AmbiguousTable",
    "Dataset",
    "blobs",
    "circles",
    "digits",
    "grid",
    "iris",
    "moons",
    "outliers",
    "overlapping",
    "penguins",
    "photo",
    "read_table",
    "smiley",
    "speeches",
    "stretched",
    "unequal",
    "uniform",
    "wine",
    "words",
]


def __getattr__(name: str) -> object:
    """Load the table reader on first use, so that the other lessons do not wait for pandas."""
    if name in ("AmbiguousTable", "read_table"):
        from . import tables

        return getattr(tables, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
