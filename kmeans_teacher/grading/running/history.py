"""Keep the notebook's variables as they stood whenever an answer may have been the one meant."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from kmeans_lab.homework.watch import is_stub

MAX_MOMENTS = 6  # For one question.


@dataclass(frozen=True)
class Moment:
    """A shallow copy of the variables, those that came from the library, and an answer's parts."""

    names: dict[str, Any]
    borrowed: dict[str, tuple[str, bool]]
    parts: list[Any]
    is_checked: bool


class History:
    """The moments for each question, whose answer is the names in `wanted[question]`.

    A function counts as it stood at each of its checks, and after each change from its first check
    on. A value counts as its first cell left it. Either counts as it stands at the end.
    """

    def __init__(self, names: dict[str, Any], wanted: dict[str, list[str]]) -> None:
        self.names, self.wanted = names, wanted
        self.borrowed: dict[str, tuple[str, bool]] = {}
        self.moments: dict[str, list[Moment]] = {question: [] for question in wanted}

    def at_check(self, name: str, function: Any) -> None:
        for question, moments in self.moments.items():
            if name in self.wanted[question]:
                names = self.names | {name: function}
                parts = [*_parts(self.wanted[question], names, set())]
                if not any(moment.is_checked for moment in moments):
                    moments.clear()  # They were drafts.
                moments[:] = [moment for moment in moments if not _are_same(parts, moment.parts)]
                self._keep(question, names, is_checked=True)

    def after_statement(self) -> None:
        for question in self.wanted:
            if any(map(callable, self._answer(question))):
                self._keep(question, self.names)

    def after_cell(self) -> None:
        for question, moments in self.moments.items():
            if not moments and (answer := self._answer(question)):
                copies = [copy.copy(v) if isinstance(v, list | np.ndarray) else v for v in answer]
                self._keep(
                    question, self.names | dict(zip(self.wanted[question], copies, strict=True))
                )

    def finish(self) -> dict[str, list[Moment]]:
        """Return each question's moments, with those that the student most likely meant first."""
        for question, moments in self.moments.items():
            self._keep(question, self.names, is_last=True)
            ends = [m for m in moments[::-1] if m.is_checked][: MAX_MOMENTS // 2]
            others = [m for m in moments[::-1] if not m.is_checked]
            moments[:] = [*ends, *others][:MAX_MOMENTS]
        return self.moments

    def _answer(self, question: str) -> list[Any]:
        """Return the answer's values, or none if one is missing or still a stub."""
        values = [self.names.get(name, ...) for name in self.wanted[question]]
        return [] if any(value is ... or is_stub(value) for value in values) else values

    def _keep(
        self, question: str, names: dict[str, Any], is_checked: bool = False, is_last: bool = False
    ) -> None:
        moments, parts = self.moments[question], [*_parts(self.wanted[question], names, set())]
        is_known = any(_are_same(parts, moment.parts) for moment in moments)
        if not is_known or (is_last and any(map(_is_opaque, parts))):
            moments.append(Moment(dict(names), dict(self.borrowed), parts, is_checked))
            unchecked = [n for n, moment in enumerate(moments) if not moment.is_checked]
            if len(unchecked) >= MAX_MOMENTS:  # The first stays. The rest would hold memory.
                del moments[unchecked[1]]


def _are_same(these: list[Any], those: list[Any]) -> bool:
    return [*map(id, these)] == [*map(id, those)]


def _parts(wanted: list[str], names: dict[str, Any], seen: set[str]) -> Iterator[Any]:
    """Yield the values of these names, and of the notebook's names that their code mentions."""
    for name in wanted:
        if name not in seen:
            seen.add(name)
            yield (value := names.get(name))
            if isinstance(value, FunctionType) and value.__module__ == "__main__":
                yield from _parts([*_mentioned(value.__code__)], names, seen)


def _mentioned(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _mentioned(inner)


def _is_opaque(value: Any) -> bool:
    """Return whether this may run the notebook's code in a way that `_parts` cannot follow."""
    return callable(value) and not (isinstance(value, FunctionType) and not value.__closure__)
