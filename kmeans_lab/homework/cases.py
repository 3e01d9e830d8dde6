"""An input with its right answer, and the answers that known mistakes give for it."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Mistake:
    """Something that students do wrong, and a hint that does not give the solution away."""

    name: str
    hint: str


@dataclass(frozen=True)
class Case:
    """One call of a student's function.

    Parameters
    ----------
    inputs : dict
        The arguments by name, in order. A list is passed as an array of floats.
    expected
        A right answer.
    wrong : dict
        For each mistake, the answer that it gives, or a function that recognizes that answer. A
        mistake is named only if it fits on every case that lists it.
    accepts : function, optional
        Recognizes the other right answers, where there are several.
    otherwise : Mistake, optional
        The mistake behind any other wrong answer, for a case that probes one thing only. Such
        cases are tried once the others have passed.
    """

    inputs: Mapping[str, Any]
    expected: Any
    wrong: Mapping[Mistake, Any] = field(default_factory=dict)
    accepts: Callable[[Any], Any] | None = None
    otherwise: Mistake | None = None
    by_name: Sequence[str] = ()  # The inputs that are passed as keywords.
    conditions: frozenset[str] = frozenset()  # What is special about it, such as "empty".
    lines: int | None = None  # More than any right answer runs, if that is known.

    def arguments(self) -> dict[str, Any]:
        """Return fresh copies of the inputs."""
        return {
            name: np.array(value, dtype=float) if isinstance(value, list) else copy.copy(value)
            for name, value in self.inputs.items()
        }

    def is_right(self, got: Any) -> bool:
        """Return whether `got` is one of the right answers."""
        return matches(got, self.expected) or (bool(self.accepts) and matches(got, self.accepts))


@dataclass(frozen=True)
class Task:
    """What a function is checked against. `helper` finds the other tasks of its assignment."""

    name: str
    cases: Sequence[Case]
    may_use_library: bool = False
    hint: str = ""  # For a wrong result that no known mistake explains.
    helper: Callable[[str], "Task | None"] = lambda name: None
    overall: Callable[[list[Any]], Any] = lambda results: None  # Finds what no one result shows.


def matches(got: Any, answer: Any, scale: float = 1, tolerance: float = 1e-5) -> bool:
    """Return whether `got` equals `answer` up to rounding, or passes it if it is a test.

    Integers are exact. Near 0, rounding is measured against the answer's largest number, or
    against `scale` if that is larger. `...` stands for anything.
    """
    same = partial(matches, scale=scale, tolerance=tolerance)
    try:
        if answer is ... or got is answer:
            return True
        if callable(answer):
            return bool(answer(got))
        if isinstance(answer, Mapping):
            has_keys = isinstance(got, Mapping) and got.keys() == answer.keys()
            return has_keys and all(same(got[key], answer[key]) for key in answer)
        if isinstance(answer, set):
            return len(got) == len(answer) and set(got) == answer
        if not isinstance(answer, tuple) and are_numbers(answer):
            return got is not None and _are_close(np.asarray(got), answer, scale, tolerance)
        if _is_sequence(answer):
            return _is_sequence(got) and all(same(*pair) for pair in zip(got, answer, strict=True))
        return not _is_sequence(got) and bool(got == answer)
    except (TypeError, ValueError, LookupError, OverflowError):  # Not even the right kind of thing.
        return False


def are_numbers(value: Any) -> bool:
    """Return whether NumPy can hold this as one array of numbers."""
    try:
        return np.asarray(value).dtype.kind in "biuf"
    except ValueError:  # Rows of different lengths.
        return False


def _is_sequence(value: Any) -> bool:
    is_array = hasattr(value, "__array__") and np.ndim(value) > 0
    return is_array or (isinstance(value, Sequence) and not isinstance(value, str))


def _are_close(got: np.ndarray, answer: Any, scale: float, tolerance: float) -> bool:
    answer = np.asarray(answer)
    if got.shape != answer.shape or got.dtype.kind in "SU":  # NumPy would read text as numbers.
        return got.size == answer.size == 0
    if got.dtype.kind in "iu" and answer.dtype.kind in "iu":
        return np.array_equal(got, answer)
    size = min(1, abs(answer[np.isfinite(answer)] * 1.0).max(initial=scale))
    return np.allclose(got.astype(float), answer, tolerance, tolerance * size / 10, equal_nan=True)
