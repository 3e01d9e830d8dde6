"""Call a student's function, and notice what its answer alone would not show."""

import dis
import re
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

# The algorithm files. Loading data, checking input and drawing are no part of any task.
_LIBRARY = re.compile(r"kmeans_lab\.(?!arrays|datasets|grading|homework|plots|validation|widgets)")
_DOES_NOTHING = {
    "RESUME",
    "NOP",
    "LOAD_CONST",
    "LOAD_COMMON_CONSTANT",
    "RETURN_VALUE",
    "RETURN_CONST",
}


class Borrowed(Exception):
    """The function left its work to kmeans_lab."""


class Endless(BaseException):
    """The function ran out of time. Not an Exception, so that its own `except` lets this by."""


def is_stub(function: Callable[..., Any]) -> bool:
    """Return whether the body computes nothing, as when it is a docstring and `...`."""
    code = getattr(function, "__code__", None)
    return code is not None and all(op.opname in _DOES_NOTHING for op in dis.get_instructions(code))


def watch(
    function: Callable[..., Any],
    *args: Any,
    keywords: dict[str, Any] | None = None,
    may_use_library: bool = False,
    seconds: float | None = None,
) -> Any:
    """Return `function(*args, **keywords)`, or raise NotImplementedError, Borrowed or Endless."""
    own_globals = getattr(function, "__globals__", None)
    borrowed: list[str] = []
    lines, deadline = 0, float("inf")

    def on_call(frame: FrameType, event: str, arg: Any) -> Any:
        module = str(frame.f_globals.get("__name__"))
        if not borrowed and _LIBRARY.match(module):
            borrowed.append(f"{module}.{frame.f_code.co_qualname}")
        return on_line if seconds and frame.f_globals is own_globals else None

    def on_line(frame: FrameType, event: str, arg: Any) -> Any:
        nonlocal lines, deadline
        lines += 1
        if lines % 100 == 0:  # The clock starts late, so a slow import is not taken for a loop.
            deadline = min(deadline, time.thread_time() + (seconds or 0))
            if time.thread_time() > deadline:
                raise Endless
        return on_line

    debugger = sys.gettrace()
    sys.settrace(on_call)
    try:
        result = function(*args, **(keywords or {}))
    finally:
        sys.settrace(debugger)
        if borrowed and not may_use_library:
            raise Borrowed(borrowed[0])
    if result is ... or (result is None and is_stub(function)):
        raise NotImplementedError
    return result
