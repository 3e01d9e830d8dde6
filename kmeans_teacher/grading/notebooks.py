"""Read the cells of a notebook. Its metadata and kernel play no part in grading."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from kmeans_teacher.grading.limits import MAX_CELLS, Ungradable

UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
DEFINITION = re.compile(r"\b(?:def|class) +(\w+) *[(:]|^(\w+) *=", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    """A cell. Its `kind` is "code", "markdown" or "raw". Saved outputs never earn a mark."""

    kind: str
    source: str
    id: str = ""
    output: str = ""
    pictures: list[tuple[str, str]] = field(default_factory=list)  # A media type, and base 64.

    @property
    def heading(self) -> str:
        """Its first line."""
        return self.source.strip().partition("\n")[0].strip()

    @property
    def defined(self) -> set[str]:
        """The names that it seems to define, even if it would not run."""
        return {function or variable for function, variable in DEFINITION.findall(self.source)}


def read_cells(content: bytes) -> list[Cell]:
    """Return a notebook's cells, even if Jupyter would call it invalid."""
    try:
        cells = json.loads(content)["cells"]
        if len(cells) > MAX_CELLS:
            raise Ungradable("too large", f"It has more than {MAX_CELLS} cells.")
        return [
            Cell(str(c.get("cell_type")), _text(c.get("source")), str(c.get("id")), *_outputs(c))
            for c in cells
        ]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Ungradable("unreadable", "It is empty, damaged, or not a notebook.") from None


def _text(lines: Any) -> str:
    return "".join(lines or "")


def _outputs(cell: Any) -> tuple[str, list[tuple[str, str]]]:
    """Return a cell's saved text and pictures. Damaged ones must not cost the notebook."""
    try:
        outputs = cell.get("outputs", [])
        shown = [*(o.get("data", {}) for o in outputs), *cell.get("attachments", {}).values()]
        kinds = ["image/png", "image/jpeg"]
        pictures = [(kind, _text(data[kind])) for data in shown for kind in kinds if kind in data]
        texts = [o.get("text") or o.get("data", {}).get("text/plain") for o in outputs]
        return "\n".join(_text(text).rstrip() for text in texts), pictures
    except (TypeError, AttributeError):
        return "", []


def code_of(cells: list[Cell]) -> list[str]:
    """Return the source of each code cell."""
    return [cell.source for cell in cells if cell.kind == "code"]


def printable(text: Any, length: int) -> str:
    """Return a student's text, cut to `length`, without what would upset a terminal or a file."""
    text = UNPRINTABLE.sub("", str(text))
    return text if len(text) <= length else text[:length] + " [cut short]"
