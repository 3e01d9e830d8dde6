"""Read the cells of a notebook. Its metadata, kernel and outputs play no part in grading."""

import json
import re
from dataclasses import dataclass
from typing import Any

from kmeans_lab.grading.limits import MAX_CELLS, Ungradable

UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Cell:
    """A cell. Its `kind` is "code", "markdown" or "raw"."""

    kind: str
    source: str
    id: str = ""


def read_cells(content: bytes) -> list[Cell]:
    """Return a notebook's cells, even if Jupyter would call it invalid."""
    try:
        cells = json.loads(content)["cells"]
        if len(cells) > MAX_CELLS:
            raise Ungradable("too large", f"It has more than {MAX_CELLS} cells.")
        return [
            Cell(str(cell.get("cell_type")), "".join(cell.get("source") or ""), str(cell.get("id")))
            for cell in cells
        ]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Ungradable("unreadable", "It is empty, damaged, or not a notebook.") from None


def code_of(cells: list[Cell]) -> list[str]:
    """Return the source of each code cell."""
    return [cell.source for cell in cells if cell.kind == "code"]


def printable(text: Any, length: int) -> str:
    """Return a student's text, cut to `length`, without what would upset a terminal or a file."""
    text = UNPRINTABLE.sub("", str(text))
    return text if len(text) <= length else text[:length] + " [cut short]"
