"""What is decided about a file, and the two reasons not to read it: doubt and size."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

# Together these keep reading within the 1 GB that Binder guarantees.
LIMITS = {"bytes": 50e6, "bytes_unpacked": 200e6, "rows": 500e3, "columns": 5e3, "cells": 4e6}
RULES: dict[str, tuple[str, Any]] = {
    "sep": ("one character", lambda v: isinstance(v, str) and len(v) == 1),
    "header_row": ("a number or a list", lambda v: isinstance(v, Integral) or (v and _is_list(v))),
    "odd_rows": ('"drop", "keep" or row numbers', lambda v: v in ("drop", "keep") or _is_list(v)),
    "decimal": ('"." or ","', lambda v: v in (".", ",")),
    "flags": ("a list", lambda v: _is_list(v, str)),
    "missing": (
        "a list, or a list for each column",
        lambda v: all(_is_list(m, object) for m in (v.values() if isinstance(v, Mapping) else [v])),
    ),
}


class AmbiguousTable(ValueError):
    """A file that can be read in several ways. `choices` maps each to its value of `argument`.

    >>> print(AmbiguousTable("Is 1,234 large?", "decimal", {"yes": ".", "no": ","}))
    Is 1,234 large? Pass decimal='.' (yes) or decimal=',' (no).
    """

    def __init__(self, cause: str, argument: str, choices: dict[str, Any]) -> None:
        super().__init__(cause, argument, choices)
        self.cause, self.argument, self.choices = cause, argument, choices

    def __str__(self) -> str:
        ways = (f"{self.argument}={value!r} ({way})" for way, value in self.choices.items())
        return f"{self.cause} Pass {' or '.join(ways)}."


@dataclass
class Decisions:
    """The arguments of `read_table`: those `given`, and those `made` so far."""

    given: dict[str, Any]
    made: dict[str, Any] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)  # All that a workbook has.
    notes: dict[str, str] = field(default_factory=dict)  # Each with the argument that it is about.

    def __post_init__(self) -> None:
        for name, value in self.given.items():
            if name in RULES and value is not None and not RULES[name][1](value):
                raise ValueError(f"{name} must be {RULES[name][0]}, but it is {value!r}.")

    def settle(self, argument: str, choices: dict[str, Any], doubt: str = "") -> Any:
        """Return the value given, or the only choice. If there are more, ask, with the `doubt`."""
        values = list(choices.values())
        choices = {way: v for i, (way, v) in enumerate(choices.items()) if values.index(v) == i}
        if (value := self.given.get(argument)) is None and len(choices) > 1:
            raise AmbiguousTable(doubt, argument, choices)
        self.made[argument] = values[0] if value is None else value
        return self.made[argument]


def _is_list(value: object, of: type = Integral) -> bool:
    return isinstance(value, list | tuple | set) and all(isinstance(item, of) for item in value)


def listed(things: Collection[object], noun: str = "") -> str:
    """Return the first dozen things, after their `noun`, and how many more there are."""
    words = f"{noun}{'s' if noun and len(things) > 1 else ''} {', '.join(map(str, [*things][:12]))}"
    return (f"{words} and {len(things) - 12:,} more" if len(things) > 12 else words).strip()


def refuse_past_limits(**sizes: int) -> None:
    for unit, size in sizes.items():
        if size > LIMITS[unit]:
            cause = f"The file is past the limit of {LIMITS[unit]:,.0f} {unit.replace('_', ' ')}."
            raise ValueError(f"{cause} Save a copy with fewer rows or columns.")
