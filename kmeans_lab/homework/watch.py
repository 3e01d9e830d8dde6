"""Call a student's function, and notice what its result alone would not show."""

import contextlib
import dis
import io
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from types import FrameType
from typing import Any

import numpy as np

from kmeans_lab.tracing import Endless, Tracer, is_own, module_of, own_line

_LIBRARY = re.compile(r"(kmeans_lab|sklearn|scipy)\.")
# These parts only check input, or pass a call on to the part that does the work.
_PLUMBING = re.compile(
    r"kmeans_lab\.(encoding|tracing)|scipy\.(io|sparse|_)"
    r"|sklearn\.(base|exceptions|externals|utils|_)"
)
# Importing, loading data, drawing and checking are no part of any task, whatever they call.
_NO_TASK = re.compile(
    r"kmeans_lab\.(datasets|exam|homework|plots|widgets)|(kmeans_teacher|sklearn\.datasets"
    r"|importlib|matplotlib|seaborn)\b"
)
_DOES_NOTHING = re.compile(r"RESUME|NOP|LOAD_CONST|LOAD_COMMON_CONSTANT|RETURN_VALUE|RETURN_CONST")
MAX_PRINTED = 300


@dataclass
class Call:
    """What happened in one call. Apart from the first two, the fields hold only text."""

    result: Any = None
    arguments: list[Any] = field(default_factory=list)  # As the function left them.
    error: str = ""  # The name of its type.
    message: str = ""
    line: str = ""  # The student's own line that raised it.
    printed: str = ""
    borrowed: str = ""  # The library's function that it handed its work to.
    helpers: list[str] = field(default_factory=list)  # Own functions, as first called.

    @property
    def was_stopped(self) -> bool:
        return self.error == Endless.__name__


class Answer:
    """A student's function. The grader has a kind of its own, which lives in another process."""

    def __init__(self, function: Callable[..., Any], may_use_library: bool = False) -> None:
        self.function, self.may_use_library = function, may_use_library
        self.names: dict[str, Any] = getattr(function, "__globals__", {})

    def helper(self, name: str) -> "Answer":
        """Return another of the student's functions, as this one sees it."""
        return Answer(self.names[name], self.may_use_library)

    def call(
        self,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any] | None = None,
        max_lines: int | None = None,
        seconds: float | None = None,
        array_from: str = "",
    ) -> Call:
        """Call it. Whatever the helper named `array_from` returns is made an array meanwhile."""
        keywords = keywords or {}
        call, printed = Call(arguments=[*arguments, *keywords.values()]), _FirstWords()
        try:
            with (
                self._adapted(array_from),
                contextlib.redirect_stdout(printed),
                Tracer(max_lines, seconds, partial(self._note, call)),
            ):
                call.result = self.function(*arguments, **keywords)
            if call.result is ... or (call.result is None and is_stub(self.function)):
                raise NotImplementedError
        except (Exception, SystemExit, Endless) as error:
            call.result, call.error, call.message = None, name_of(error), str(error)[:300]
            if at := own_line(error):
                call.line = f"in {at.name}: {(at.line or f'line {at.lineno}')[:200]}"
        call.printed = printed.getvalue()
        return call

    def _note(self, call: Call, frame: FrameType) -> None:
        """Note a call of a library, or of another of the student's functions."""
        code, name = frame.f_code, frame.f_code.co_name
        if not is_own(frame):
            call.borrowed = call.borrowed or borrowing(frame)
        elif name not in call.helpers and getattr(self.names.get(name), "__code__", None) is code:
            call.helpers.append(name)

    @contextlib.contextmanager
    def _adapted(self, array_from: str) -> Iterator[None]:
        """No tracer sees into cKDTree, so KDTree stands in: the same, under a layer of Python."""
        with contextlib.ExitStack() as undo:

            def swap(names: dict[str, Any], name: str, value: Any) -> None:
                undo.callback(names.update, {name: names[name]})
                names[name] = value

            if helper := self.names.get(array_from):
                swap(self.names, array_from, lambda *a, **k: np.asarray(helper(*a, **k)))
            if spatial := sys.modules.get("scipy.spatial"):
                for names in self.names, vars(spatial):
                    for name in [name for name in names if names[name] is spatial.cKDTree]:
                        swap(names, name, spatial.KDTree)
            yield


class _FirstWords(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: MAX_PRINTED - self.tell()])
        return len(text)


def borrowing(frame: FrameType) -> str:
    """Return the function's name if the student's code has handed its work to a library here.

    That is this package's algorithm, scikit-learn or SciPy.
    """
    if not _does_the_work(module := module_of(frame)) or frame.f_code.co_name == "__getattr__":
        return ""
    caller = frame.f_back
    while caller and (between := module_of(caller)) != __name__:
        if _does_the_work(between) or _NO_TASK.match(between):
            return ""
        caller = None if is_own(caller) else caller.f_back
    public = [part for part in module.split(".") if not part.startswith("_")]
    return ".".join([*public, frame.f_code.co_qualname.removesuffix(".__init__")])


@cache
def _does_the_work(module: str) -> bool:
    return bool(_LIBRARY.match(module)) and not (_PLUMBING.match(module) or _NO_TASK.match(module))


def name_of(error: BaseException) -> str:
    """Return the name of an error's type. NumPy's private types go by their public parents'."""
    return next(kind.__name__ for kind in type(error).__mro__ if not kind.__name__.startswith("_"))


def is_stub(function: Any) -> bool:
    """Return whether the body computes nothing, as when it is a docstring and `...`."""
    code = getattr(function, "__code__", None)
    return code is not None and all(
        _DOES_NOTHING.fullmatch(step.opname) for step in dis.get_instructions(code)
    )
