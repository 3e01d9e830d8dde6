"""Data to cluster: made-up shapes, real data with credits, and a reader for your own tables."""

from .dataset import Dataset
from .real import digits, iris, penguins, photo, speeches, wine, words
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

__all__ = [
    "SHAPES",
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
    "smiley",
    "speeches",
    "stretched",
    "unequal",
    "uniform",
    "wine",
    "words",
]
