"""Read a task from the JSON that kmeans_teacher/questions/recipe.py makes of it.

That holds inputs, right answers, and what each known mistake returns, but no solution to call.
"""

import base64
import copy
import inspect
import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from types import EllipsisType
from typing import Any

import numpy as np

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import Case, Mistake, Task, matches


@dataclass(frozen=True)
class Variant(Mistake):
    """One way of making a mistake. Each is tried by itself, on all the cases."""

    number: int = 0


@dataclass(frozen=True)
class StoredCase(Case):
    """A case that was worked out beforehand. Its inputs are passed just as they were then."""

    judge: Callable[..., Any] | None = None
    scale: float = 1  # How large a number is ordinary here, which tells what is only rounding.

    def arguments(self) -> dict[str, Any]:
        return copy.deepcopy(dict(self.inputs))

    def is_right(self, got: Any) -> bool:
        if not self.judge:
            return matches(got, self.expected, self.scale)
        return self._is_as_good(got, self.expected)

    def is_among(self, answers: list[Any], got: Any) -> bool:
        """Return whether `got` is one of a mistake's answers, perhaps in another form."""
        return any(
            matches(got, answer, self.scale)
            or (self._is_as_good(got, answer) and self.is_right(got) == self.is_right(answer))
            for answer in answers
        )

    def _is_as_good(self, got: Any, answer: Any) -> bool:
        try:
            pair = copy.deepcopy((_shaped_like(answer, got), answer))
            return bool(self.judge and self.judge(*pair, self.arguments()))
        except Exception:  # A judge need not expect every kind of wrong answer.
            return False


def _shaped_like(answer: Any, got: Any) -> Any:
    if isinstance(answer, tuple):
        return tuple(_shaped_like(*pair) for pair in zip(answer, got, strict=True))
    return np.asarray(got) if isinstance(answer, np.ndarray) else got


def _whole(got: Any) -> Any:
    """Return `got` with its whole numbers as integers."""
    if isinstance(got, tuple):
        return tuple(map(_whole, got))
    whole = np.asarray(got).astype(int)
    return whole if np.array_equal(whole, got) else got


def to_json(value: Any) -> str:
    """Return the value with every digit. `{"$": [kind, ...]}` is one for which JSON has no form."""
    if len(text := json.dumps(_plain(value), separators=(",", ":"))) > 5_000_000:
        raise ValueError("Its cases take more than 5 MB. Draw smaller inputs.")
    return text


def _plain(value: Any) -> Any:
    match value.item() if isinstance(value, np.generic) else value:
        case None | int() | float() | str() as simple:
            return simple
        case list():
            return [*map(_plain, value)]
        case dict() if all(isinstance(key, str) and key != "$" for key in value):
            return {key: _plain(item) for key, item in value.items()}
        case dict():
            return {"$": ["dict", *map(_plain, value.items())]}
        case tuple():
            return {"$": ["tuple", *map(_plain, value)]}
        case set():
            return {"$": ["set", *sorted(map(_plain, value), key=repr)]}
        case np.ndarray() if value.dtype.kind in "biufU":
            return {"$": ["array", value.tolist(), value.dtype.str, value.shape]}
        case EllipsisType():
            return {"$": ["anything"]}
    kinds = "numbers, text, arrays of those, lists, tuples, sets and dicts"
    raise ValueError(f"A case can hold {kinds}, but not this {type(value).__name__}.")


def parse(text: str | bytes) -> Any:
    """Undo `to_json`."""
    return json.loads(text, object_hook=lambda d: _revive(*d["$"]) if "$" in d else d)


def _revive(kind: str, *parts: Any) -> Any:
    if kind == "array":
        return np.array(parts[0], parts[1]).reshape(parts[2])
    return ... if kind == "anything" else {"tuple": tuple, "set": set, "dict": dict}[kind](parts)


@cache
def unpack_tasks(packed: str) -> dict[str, Task]:
    """Return the tasks of a lecturer's own assignment, from the text that its notebook holds."""
    tasks: dict[str, Task] = {}
    for stored in parse(zlib.decompress(base64.b64decode(packed))):
        tasks[stored["name"]] = read_task(stored, tasks.get)
    return tasks


def read_task(stored: dict[str, Any], helper: Callable[[str], Task | None] = Task.helper) -> Task:
    """Return a task with its cases: those worked by hand first, then the rest, small to large."""
    judge = read_judge(stored["judge"])
    cases = [_case(c, group, judge) for group in stored["groups"] for c in group["cases"]]
    return Task(stored["name"], cases, stored["may_use_library"], stored.get("hint", ""), helper)


def read_judge(source: str) -> Callable[[Any, Any, dict[str, Any]], bool] | None:
    """Return the `judge` that this code defines, if any. It gets the inputs that it names."""
    if not source:
        return None
    exec(source, names := dict[str, Any]())
    wanted = [*inspect.signature(judge := names["judge"]).parameters][2:]
    return lambda got, expected, inputs: bool(
        judge(got, expected, **{name: inputs[name] for name in wanted if name in inputs})
    )


def _case(stored: dict[str, Any], group: dict[str, Any], judge: Any) -> Case:
    case = StoredCase(
        **{key: value for key, value in stored.items() if key != "wrong"},
        otherwise=Mistake(*group["otherwise"]) if "otherwise" in group else None,
        conditions=frozenset(group.get("conditions", ())),
        judge=judge,
    )
    wrong: dict[Mistake, Any] = {mistakes.FLOAT_LABELS: lambda got: case.is_right(_whole(got))}
    for number, (text, gives) in enumerate(zip(group["mistakes"], stored["wrong"], strict=True)):
        if gives is not None:  # None: it depends on how the mistake is written.
            test = gives if isinstance(gives, str) else partial(case.is_among, gives)
            wrong[Variant(text[0], text[1], number)] = test if gives else case.is_right
    accepts = case.is_right if group.get("several", judge) else None
    return replace(case, wrong=wrong, accepts=accepts)
