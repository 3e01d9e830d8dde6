"""Controls that show what was decided about a file, and let the user decide otherwise."""

import re
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

from ipywidgets import HTML, Text

from ...datasets.tables.decisions import Decisions
from ...datasets.tables.rows import CODE_PAGES, SEPARATORS
from ..controls import WHOLE_LABEL, choice, row
from ..live import Notice

NAMES = {"none": 0, "rows 1 and 2": [1, 2]} | {f"row {n}": n for n in range(1, 31)}
FIELDS: dict[str, tuple[str, Any]] = {  # A label, with a menu's options or a text box's example.
    "sheet": ("Sheet", {}),
    "encoding": ("Encoding", {"Unicode": "utf-8"} | CODE_PAGES),
    "sep": ("Separator", {name: sep for sep, name in SEPARATORS.items()}),
    "header_row": ("Names", NAMES),
    "decimal": ("Decimal mark", {"point": ".", "comma": ","}),
    "odd_rows": ("Rows to drop", "such as 2; 62"),
    "missing": ("Missing marks", "such as lost; age: 99"),
    "flags": ("Ignore beside numbers", "such as mm; *"),
}


class Settings:
    """A control for each argument of `read_table`. Those with a note go `on_top`, beside it."""

    def __init__(self, on_change: Callable[[str, Any], object]) -> None:
        self._fields: dict[str, Any] = {}
        self._is_showing = False
        for argument, (label, hint) in FIELDS.items():
            look = {"description": label, "style": WHOLE_LABEL, "continuous_update": False}
            field = choice(label, []) if isinstance(hint, dict) else Text(placeholder=hint, **look)
            field.observe(lambda c, a=argument: self._is_showing or on_change(a, c.new), "value")
            self._fields[argument] = field
        self.on_top, self.below, self._notes = row(), row(), HTML().add_class("kl-report")

    def show(self, decisions: Decisions) -> None:
        """Set the controls to what has been decided so far."""
        self._is_showing = True
        for argument, field in self._fields.items():
            value, ways = decisions.made.get(argument), FIELDS[argument][1]
            if isinstance(value, Mapping):
                value = [f"{name}: {mark}" for name in value for mark in value[name]]
            if isinstance(ways, dict):
                ways = ways or {name: name for name in decisions.sheets}
                ways = ways if value in ways.values() else ways | {str(value): value}
                field.options = list(ways.items())
            field.value = value if isinstance(ways, dict) else "; ".join(map(str, value or []))
            field.disabled = argument not in decisions.made
            field.layout.display = "none" if field.disabled else None
        self._notes.value, noted = escape(" ".join(decisions.notes)), decisions.notes.values()
        self.on_top.children = [self._notes, *(f for a, f in self._fields.items() if a in noted)]
        self.below.children = [f for a, f in self._fields.items() if a not in noted]
        self._is_showing = False


def as_argument(argument: str, value: Any, names: list[str]) -> Any:
    """Return what `read_table` takes for a control's value. `names` are those of the columns."""
    if argument == "odd_rows":
        if not re.fullmatch(r"[\d,; ]*", value):
            raise Notice("Give the rows to drop by number, such as 2; 62.")
        return [int(number) for number in re.findall(r"\d+", value)]
    if argument not in ("missing", "flags"):
        return value
    parts = [part.strip().rpartition(": ") for part in value.split(";") if part.strip()]
    names = [*names, *(where for where, _, _ in parts if where)]  # A wrong one is refused later.
    marks = {name: [mark for where, _, mark in parts if where in ("", name)] for name in names}
    return {n: marks[n] for n in names if marks[n]} if ": " in value else [p[2] for p in parts]
