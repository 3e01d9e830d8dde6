"""Lesson 09: k-means on a table of your own."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...datasets import FOLDER
from ...encoding.checks import as_file_name

if TYPE_CHECKING:
    from .widget import OwnData


def own_data(path: str | Path = FOLDER / "penguins.csv", **options: Any) -> "OwnData":
    """Return a widget that clusters a CSV file or a workbook. `options` go to `read_table`.

    >>> int(own_data().table["cluster"].count())
    342
    """
    from .widget import OwnData  # It imports pandas, which no other widget needs.

    return OwnData(Path(as_file_name(path)), options)
