"""Follow a student's code line by line, and stop it if it does not end.

Python's own tracing does this, since a browser has no thread, signal or second process to offer.
"""

import dis
import math
import os
import re
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from functools import cache
from types import FrameType

import numpy as np

_INSTALLED = re.compile(r"(site|dist)-packages|[/\\]lib[/\\]python|\\Lib\\|<frozen ")
# In Python 3.11, `while True: pass` is one instruction that jumps to itself, and starts no line.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])
_NUMPY = os.path.join(np.__path__[0], "")
_LINES_TO_TIDY_UP = 100  # For `with` and `finally` blocks, once the code has been stopped.


class Endless(BaseException):
    """The code was stopped. Not an Exception, so that its own `except Exception` lets this by."""


class Tracer:
    """Inside `with Tracer(...)`, the student's code gets this many lines and seconds in all.

    `on_call` is told of every call, in any new thread too, except NumPy's, of which there are many.
    """

    def __init__(
        self,
        lines: int | None = None,
        seconds: float | None = None,
        on_call: Callable[[FrameType], None] = lambda frame: None,
    ) -> None:
        self._lines_left, self._seconds = lines or math.inf, seconds or math.inf
        self._on_call, self._spent, self._is_stopping = on_call, 0.0, False

    def __enter__(self) -> None:
        self._clock, self._processor = time.perf_counter(), time.process_time()
        self._debugger, self._in_threads, self._is_on = sys.gettrace(), threading.gettrace(), True
        threading.settrace(lambda frame, *_: self._on_call(frame))
        sys.settrace(self._call)

    def __exit__(self, *_: object) -> None:
        self._is_on = False
        sys.settrace(self._debugger)
        threading.settrace(self._in_threads)

    def _call(self, frame: FrameType, event: str, _: object) -> Callable | None:
        if frame.f_code.co_filename.startswith(_NUMPY):
            return None
        self._on_call(frame)
        if not is_own(frame):
            return None
        frame.f_trace_opcodes = _JUMP_TO_ITSELF in frame.f_code.co_code
        return self._line

    def _line(self, frame: FrameType, event: str, _: object) -> None:
        self._lines_left -= 1
        if self._seconds < math.inf and time.perf_counter() - self._clock > 0.01:
            self._count_time()
        if self._lines_left < 0 and self._is_on and event in ("line", "opcode"):
            if not self._is_stopping:
                self._is_stopping, self._lines_left = True, _LINES_TO_TIDY_UP
            # Raising makes Python end the tracing and drop frame.f_trace. We then begin again, and
            # go on raising, so that not even a bare `except:` keeps the loop alive.
            weakref.finalize(frame.f_trace, self._resume, frame)
            raise Endless

    def _count_time(self) -> None:
        """Waiting counts a quarter, for a busy machine's sake. No one slow import uses it all."""
        clock, processor = time.perf_counter(), time.process_time()
        spent = max(processor - self._processor, (clock - self._clock) / 4)
        self._clock, self._processor = clock, processor
        self._spent += min(spent, self._seconds / 4)
        if self._spent > self._seconds and not self._is_stopping:
            self._lines_left = -1

    def _resume(self, frame: FrameType) -> None:
        if self._is_on:
            sys.settrace(self._call)
            frame.f_trace = self._line


def is_own(frame: FrameType) -> bool:
    """Return whether this is a notebook's code or a student's own file, and not a library."""
    file = frame.f_globals.get("__file__")  # Code that a dataclass writes names no file itself.
    return is_own_code(module_of(frame), str(file or frame.f_code.co_filename))


@cache
def is_own_code(module: str, file: str) -> bool:
    """Return whether a module of this name, in this file, is neither ours nor installed."""
    is_ours = module.partition(".")[0] in ("kmeans_lab", "kmeans_teacher")
    return not (is_ours or _INSTALLED.search(file))


def module_of(frame: FrameType) -> str:
    """Return the name of the module whose code is running in this frame."""
    return str(frame.f_globals.get("__name__"))


def own_line(error: BaseException) -> traceback.FrameSummary | None:
    """Return the last of the student's lines on the way to the error, if there is one."""
    own = [place for place in traceback.walk_tb(error.__traceback__) if is_own(place[0])]
    if not own:
        return None
    frame, number = own[-1]
    function = re.sub(r"(\.<\w+>)+$", "", frame.f_code.co_qualname)  # Not a comprehension in it.
    function = function.rpartition("<locals>.")[2]
    return traceback.FrameSummary(frame.f_code.co_filename, number, function)
