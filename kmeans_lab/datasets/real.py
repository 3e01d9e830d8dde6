"""Data that ships with the package. Nothing is downloaded; data/CREDITS.md has the licenses."""

import csv
from pathlib import Path

import numpy as np

from .dataset import Dataset

FOLDER = Path(__file__).parent / "data"


def penguins() -> Dataset:
    """Return four body measurements of 342 penguins; `y` is the species.

    >>> penguins().X.shape
    (342, 4)
    """
    header, cells = _read("penguins.csv")
    measurements = slice(2, 6)
    cells = cells[(cells[:, measurements] != "NA").all(axis=1)]
    return Dataset(
        cells[:, measurements].astype(float),
        cells[:, 0],
        header[measurements],
        "Bill, flipper and mass of 342 penguins of three species, measured near Palmer Station, "
        "Antarctica. Gorman, Williams & Fraser (2014), Palmer Station LTER; Horst, Hill & Gorman "
        "(2020). CC0. Two birds with no measurements are left out.",
        {"island": cells[:, 1]},
    )


def iris() -> Dataset:
    """Return four measurements of 150 iris flowers, all in centimeters; `y` is the species.

    >>> iris().X[0]
    array([5.1, 3.5, 1.4, 0.2])
    """
    return Dataset(
        *_read_with_classes("iris.csv", object),
        "Sepal and petal sizes of 150 irises of three species. Fisher (1936); UCI Machine Learning "
        "Repository, doi:10.24432/C56C76. CC BY 4.0. Header and species names added.",
    )


def wine() -> Dataset:
    """Return 13 chemical measurements of 178 wines; `y` is the cultivar, 1 to 3.

    >>> wine().X.shape
    (178, 13)
    """
    return Dataset(
        *_read_with_classes("wine.csv", int),
        "Chemistry of 178 Italian wines from three cultivars. Aeberhard & Forina (1992); UCI "
        "Machine Learning Repository, doi:10.24432/C5PC7J. CC BY 4.0. Header added, cultivar "
        "moved to the last column.",
    )


def digits() -> Dataset:
    """Return 1,797 handwritten digits, each 64 pixels from 0 (blank) to 16; `y` is the digit.

    >>> digits().X[0].reshape(8, 8)[1]
    array([ 0.,  0., 13., 15., 10., 15.,  5.,  0.])
    """
    return Dataset(
        *_read_with_classes("digits.csv", int),
        "1,797 handwritten digits of 8 by 8 pixels. Alpaydin & Kaynak (1998); UCI Machine Learning "
        "Repository, doi:10.24432/C50P49, the test part. CC BY 4.0. Header added.",
        {"shape": (8, 8)},
    )


def speeches() -> Dataset:
    """Return how often each of 237 State of the Union messages uses 100 common words.

    There are no true classes. `extra` has each message's "year", "president", "delivery"
    (spoken or written) and "length" (in words).

    >>> int(speeches().extra["year"][0]), int(speeches().extra["length"][0])
    (1790, 1090)
    """
    header, cells = _read("sotu_word_counts.csv")
    year, length = cells[:, [0, 3]].T.astype(int)
    return Dataset(
        cells[:, 4:].astype(float),
        None,
        header[4:],
        "Counts of 100 common words in 237 US State of the Union messages. Transcripts by the "
        "American Presidency Project, UC Santa Barbara. Public domain. Reduced to word counts, "
        "without stop words or words under three letters.",
        {"year": year, "president": cells[:, 1], "delivery": cells[:, 2], "length": length},
    )


def photo() -> Dataset:
    """Return the pixels of a photograph as points: red, green and blue, each from 0 to 255.

    >>> coffee = photo()
    >>> coffee.X.shape, coffee.X.reshape(coffee.extra["shape"]).shape
    ((60000, 3), (200, 300, 3))
    """
    from .photos import read_photo

    pixels = read_photo(FOLDER / "coffee.png").astype(float)
    return Dataset(
        pixels.reshape(-1, 3),
        None,
        ["red", "green", "blue"],
        "The 300 by 200 pixels of a photograph of a cup of coffee. Rachel Michetti, courtesy of "
        "Pikolo Espresso Bar. CC0. Halved in size.",
        {"shape": pixels.shape},
    )


def words() -> Dataset:
    """Return 32 words, for edit distance: four words, each with seven misspellings.

    `X` is one-dimensional, and `y` is the word that was meant.

    >>> words().X[:3].tolist()
    ['necessary', 'neccessary', 'necesary']
    """
    families = [
        "necessary neccessary necesary nessesary necessery neccesary nesessary necassary",
        "separate seperate separete seprate sepparate saparate separat seperete",
        "definitely definately definitly definatly defanitely definetely deffinitely difinitely",
        "rhythm rythm rhythem rhytm rhithm rythem rhthm rhythym",
    ]
    spellings = np.array([family.split() for family in families], dtype=object)
    return Dataset(
        spellings.ravel(),
        spellings[:, 0].repeat(spellings.shape[1]),
        ["word"],
        "Four English words that are hard to spell, each with seven made-up misspellings.",
    )


def _read_with_classes(name: str, kind: type) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Return `X`, `y` and the features' names, from a table that has the classes last."""
    header, cells = _read(name)
    return cells[:, :-1].astype(float), cells[:, -1].astype(kind), header[:-1]


def _read(name: str) -> tuple[list[str], np.ndarray]:
    """Return the header and the cells, as text, of one of the bundled tables."""
    with open(FOLDER / name, encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return header, np.array(rows, dtype=object)
