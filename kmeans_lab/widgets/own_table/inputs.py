"""What the own-data widget takes from its user: a file, and a choice of columns."""

import re
from collections.abc import Iterable
from html import escape
from itertools import count
from pathlib import Path

import ipywidgets
import traitlets

from ..controls import toggle
from ..lifetime import replace_children
from .reading import Reading

MOST_BOXES = 100


def save_upload(name: str, data: bytes) -> Path:
    """Save a file in the uploads folder, without replacing another, and return its path."""
    wanted = Path("uploads", re.sub(r'[\\/:*?"<>|\0-\x1f]', "_", name).lstrip(".") or "table")
    wanted.parent.mkdir(exist_ok=True)
    path, copies = wanted, count(2)
    while path.exists() and not (path.is_file() and path.read_bytes() == data):
        path = wanted.with_stem(f"{wanted.stem} ({next(copies)})")
    path.write_bytes(data)
    return path


def short_names(names: Iterable[str]) -> list[str]:
    """Return labels that all differ. A long name keeps its end, where a survey's names differ."""
    labels = [f"{name[:17]}…{name[-21:]}" if len(name) > 39 else name for name in names]
    is_clear = len(set(labels)) == len(labels)
    return labels if is_clear else [f"{i}. {label}" for i, label in enumerate(labels, 1)]


class Ticks(ipywidgets.Box):
    """A check box for each column, or one list if there are very many. `value` is those checked."""

    value = traitlets.Tuple()

    def __init__(self) -> None:
        super().__init__(layout={"flex_flow": "row wrap"}, _dom_classes=["kl-row"])
        self._offer: tuple = ()
        self._earlier: dict[tuple, tuple[str, ...]] = {}

    def offer(self, reading: Reading, categories: bool) -> None:
        """Show the columns as they were last checked in this file, or else as is suggested."""
        reasons, columns = reading.objections(categories), reading.columns
        usable = [n for n, c in columns.items() if c.numeric or c.discrete or categories]
        suggested = tuple(name for name in usable if not reasons[name])
        self._earlier[self._offer], self._offer = self.value, (reading.path, suggested, *usable)
        self.value = self._earlier.get(self._offer, suggested)
        labels = dict(zip(columns, short_names(columns), strict=True))
        labels |= {n: f"{labels[n]} ({c.doubt}?)" for n, c in columns.items() if c.doubt}
        if len(columns) > MOST_BOXES:
            options = [(labels[name], name) for name in usable]
            menu = ipywidgets.SelectMultiple(options=options, value=self.value, description="Use")
            menu.observe(lambda change: self.set_trait("value", change.new), "value")
            return replace_children(self, [menu])
        boxes = {name: toggle(_as_html(labels[name]), name in self.value) for name in columns}

        def collect(_: object) -> None:
            self.value = tuple(name for name, box in boxes.items() if box.value)

        for name, box in boxes.items():
            box.disabled, box.description_allow_html = name not in usable, True
            box.observe(collect, "value")
        replace_children(self, list(boxes.values()))


def _as_html(name: str) -> str:
    """Return a label as HTML. Jupyter typesets $x$ in it, unless the signs are set apart."""
    return re.sub(r"[$\\]", lambda sign: f"<span>&#{ord(sign[0])};</span>", escape(name))
