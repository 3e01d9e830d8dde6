"""Set out what a function was given and what it did, so that a beginner can read it."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kmeans_lab.homework.cases import Case, Mistake, are_numbers, matches
from kmeans_lab.homework.watch import Call

WIDTH = 72
MAX_ITEMS, MAX_NUMBERS = 64, 160  # Shown of one list, and of one array.


@dataclass
class Finding(AssertionError):
    """A mistake, and the evidence for it as labeled lines of text."""

    mistake: Mistake
    evidence: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        lines = {**self.evidence, "Hint": textwrap.fill(self.mistake.hint, WIDTH)}
        rows = (
            f"  {label + ':':<11}" + text.replace("\n", "\n" + " " * 13)
            for label, text in lines.items()
            if text
        )
        return "\n".join([f"{self.mistake.name}.", *rows])


def describe(case: Case, call: Call) -> dict[str, str]:
    """Return the evidence of one call."""
    evidence = {"Input": show_inputs(case), "Printed": "\n".join(call.printed.splitlines()[:6])}
    if call.was_stopped:
        evidence["Returned"] = "nothing yet, so it was stopped"
    elif call.error:
        evidence |= {"Raised": f"{call.error}: {call.message}".strip(": "), "Line": call.line}
    else:
        evidence["Returned"] = lay_out(call.result)
        if evidence["Returned"] == lay_out(case.expected) and not case.is_right(call.result):
            evidence["Returned"] += " with other types, or other digits than are shown"
    evidence["Expected"] = lay_out(case.expected)
    if case.accepts:
        evidence["Expected"] += " (one of several right answers)"
    if not (call.error or call.result is None or case.is_right(call.result)):
        evidence["Look at"] = _difference(call.result, case)
    return {label: text for label, text in evidence.items() if text}


def show_inputs(case: Case) -> str:
    """Return the inputs as assignments, one under another."""
    return "\n".join(lay_out(value, f"{name} = ") for name, value in case.arguments().items())


def shape_of(answer: Any, case: Case) -> Any:
    """Return the shape of an answer, or of each of its parts if the task has several results."""
    try:
        is_several = isinstance(case.expected, tuple) and isinstance(answer, tuple | list)
        return [np.shape(part) for part in answer] if is_several else np.shape(answer)
    except ValueError:
        return "rows of different lengths"


def _difference(got: Any, case: Case) -> str:
    """Return where to look, if the result is too long to see that at a glance."""
    shape, right_shape = shape_of(got, case), shape_of(case.expected, case)
    if isinstance(shape, list) and len(shape) == len(right_shape):  # Several results.
        for number, (part, right) in enumerate(zip(got, case.expected, strict=True)):
            if found := _difference(part, Case({}, right, accepts=case.accepts)):
                return found.replace("result", f"result[{number}]")
    if shape != right_shape:
        return f"the shape of result: {shape}, not {right_shape}".replace("()", "one number")
    is_array = not isinstance(case.expected, tuple) and are_numbers(case.expected)
    if not is_array or case.accepts or np.size(case.expected) <= 8:
        return ""
    for number, (row, right) in enumerate(zip(np.asarray(got), case.expected, strict=True)):
        if not matches(row, right):
            return f"result[{number}], which is {show(row)} and should be {show(right)}"
    return ""


def lay_out(value: Any, start: str = "") -> str:
    """Return `show(value)` after `start`, in lines that break between rows where they can."""
    if isinstance(value, tuple) and len(value) == 2 and len(show(value)) > WIDTH:
        return f"{lay_out(value[0], start + '(')},\n{lay_out(value[1], ' ' * (len(start) + 1))})"
    lines, margin = [start], " " * (len(start) + 1)
    for row in show(value).replace("], ", "], \n").splitlines():
        if len(lines[-1] + row) > WIDTH and lines[-1] != start:
            lines.append(margin)
        lines[-1] += row
    return "\n".join(textwrap.fill(line, WIDTH, subsequent_indent=margin + " ") for line in lines)


def show(value: Any, room: int = MAX_NUMBERS) -> str:
    """Return `value` as text with about `room` numbers at most, the same on every machine."""
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        is_special = array.dtype == np.uint8 or (array.dtype.kind == "i" and array.ndim > 1)
        suffix = f" as {'uint8' if array.dtype == np.uint8 else 'integers'}" if is_special else ""
        if array.size > room:
            room, suffix = 24, f"{suffix} of shape {array.shape}"
        corner = np.asarray(array[(slice(MAX_ITEMS + 1),) * array.ndim])  # One more than is shown.
        if corner.dtype.kind == "f":  # Beside the other numbers, these are rounding errors.
            corner = np.where(abs(corner) < 1e-13 * min(1, abs(corner).max(initial=0)), 0.0, corner)
        return show(corner.tolist(), room) + suffix
    if isinstance(value, dict):
        pairs = ", ".join(f"{show(key)}: {show(value[key], room // 4)}" for key in value)
        return f"{{{textwrap.shorten(pairs, 5 * room + 9, placeholder=' ...')}}}"
    if isinstance(value, set):
        return f"{{{show(sorted(value, key=show), room)[1:-1]}}}"
    if isinstance(value, list | tuple):
        items = []
        for item in value[:MAX_ITEMS]:
            if room > 0:
                items.append(show(item, room - 1))
                room -= items[-1].count(",") + 1 + len(items[-1]) // 100 * 20
        text = ", ".join([*items, "..."] if len(items) < len(value) else items)
        return f"[{text}]" if isinstance(value, list) else f"({text})"
    if isinstance(value, float):
        return f"{value + 0.0:.{10 if abs(value) >= 1e4 else 6}g}"
    if value is None or isinstance(value, int | str):
        return repr(value)[:100]
    return f"a {type(value).__name__}"
