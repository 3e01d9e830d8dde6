"""Note the places in a notebook at which an answer can be tested. No values are kept."""

import contextlib
from inspect import iscode, isfunction, ismodule, isroutine
from typing import Any, NamedTuple

from kmeans_lab.homework.checker import task_name
from kmeans_lab.homework.watch import is_stub
from kmeans_teacher.grading.limits import MAX_CELLS
from kmeans_teacher.grading.running.wire import pack

Place = tuple[int, ...]  # A code cell, a statement in it, and how many checks that has made.
END = (MAX_CELLS + 1, 0, 0)
LIBRARIES = {"kmeans_lab", "math", "numpy", "scipy", "sklearn"}
MAX_PLACES = 4  # In a row, while an answer keeps the same helpers.


class Moment(NamedTuple):
    """One version of an answer, at one place. It `counts` if it is the student's last word."""

    place: Place
    version: Place  # Where it was written.
    counts: bool


class History:
    """The versions of one answer, which is the `wanted` ones among `names`.

    Within an era nothing runs that could change an answer, so its last place stands for all of it.
    """

    def __init__(self, names: dict[str, Any], wanted: list[str], variables: list[str]) -> None:
        self.names, self.wanted, self.functions = names, wanted, {*wanted} - {*variables}
        self.places: dict[Place, dict[int, Place]] = {}  # By version and era.
        self.last_checks: dict[Place, int] = {}  # The era, by version.
        self.variants: list[Place] = []  # Where another function stood in for this one.
        self.current: Place | None = None
        self.helpers: list[list[Any]] = []  # What it led to before each change.
        self.identity: dict[str, Any] = {}  # Of each part that has been written.

    def look(self, place: Place) -> None:
        """Notice a new version. A stub, a number or a library's function in its place is none."""
        before, self.identity = self.identity, {}
        for name in self.wanted:
            with contextlib.suppress(Exception):  # It is missing, say.
                part = self.names[name]
                if not is_blank(part) and (callable(part) or name not in self.functions):
                    self.identity[name] = (id(part), part) if callable(part) else repr(pack(part))
        if self.identity != before:
            makers = {str(getattr(self.names.get(f), "__module__", "")) for f in self.functions}
            self.current = place if self.identity.keys() >= before.keys() else None
            if self.current and self.places and {m.split(".")[0] for m in makers} & LIBRARIES:
                self.current, self.variants = None, [*self.variants, place]

    def before_change(self, place: Place, era: int) -> None:
        """Keep the first places and the last that an answer has with each set of helpers."""
        if self.current:
            places = self.places.setdefault(self.current, {})
            self.helpers.append(now := [p if isfunction(p) else None for p in self._reach()])
            is_full = self.helpers[-MAX_PLACES - 1 :] == [now] * (MAX_PLACES + 1)
            if is_full and len(places) > 1 and max(places) != self.last_checks.get(self.current):
                places.popitem()
            places[era] = place

    def at_check(self, place: Place, era: int, function: Any, task: Any) -> None:
        is_own = any(self.names.get(name) is function for name in self.wanted)
        is_task = task_name(function, task) in self.wanted
        if is_own and (is_task or not isinstance(task, str)):
            self.look(place)  # It may have been defined in this very statement.
            self.current = version = self.current or place
            earlier = self.places[version] if version in self.last_checks else {}
            self.places[version], self.last_checks[version] = earlier | {era: place}, era
        elif is_task:
            self.variants.append(place)

    def finish(self, era: int) -> list[Moment]:
        """Return the moments in order. The last version counts as it was at its last check.

        It counts at the end too, since a helper may have been mended, unless it reads a setting.
        """
        if self.current:
            self.places.setdefault(self.current, {})[era] = END
        found = [(at, version) for version, eras in self.places.items() for at in eras.values()]
        variants = [(place, place) for place in self.variants]
        end, last = (found or variants or [(END, END)])[-1]
        checked = self.places[last][self.last_checks[last]] if last in self.last_checks else end
        is_all_code = all(isroutine(p) or ismodule(p) or iscode(p) for p in self._reach())
        counted = [checked, end] if is_all_code else [checked]
        return [Moment(at, v, v == last and at in counted) for at, v in sorted(found + variants)]

    def _reach(self) -> list[Any]:
        """Return the answer, and all that it leads to through the notebook's functions."""
        found = [self.names.get(name) for name in self.wanted]
        for part in found:
            code = part.__code__ if isfunction(part) and part.__module__ == "__main__" else part
            if iscode(code):
                kept = [getattr(part, name, None) for name in ("__closure__", "__defaults__")]
                parts = [*filter(iscode, code.co_consts), *filter(None, kept)]
                parts += [self.names[name] for name in code.co_names if name in self.names]
                found += [new for new in parts if id(new) not in map(id, found)]
        return found


def is_blank(value: Any) -> bool:
    """Return whether this is `...`, or a function that holds no more than that and a docstring."""
    return value is ... or (
        is_stub(value) and {*value.__code__.co_consts} <= {None, ..., value.__doc__}
    )
