"""Tiny inputs worked by hand, with the answers that known mistakes give for them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Test = Callable[[Any], Any]  # Looks at what came back, and says yes or no.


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
        For each mistake, the answer that it gives, or a function that recognizes that answer.
    accepts : function, optional
        Recognizes the other right answers, where there are several.
    otherwise : Mistake, optional
        The mistake behind any other wrong answer, for a case that probes one thing only.
    """

    inputs: Mapping[str, Any]
    expected: Any
    wrong: Mapping[Mistake, Any] = field(default_factory=dict)
    accepts: Test | None = None
    otherwise: Mistake | None = None

    def arguments(self) -> dict[str, Any]:
        """Return fresh copies of the inputs."""
        return {name: _fresh(value) for name, value in self.inputs.items()}

    def is_right(self, got: Any) -> bool:
        """Return whether `got` is one of the right answers."""
        return matches(got, self.expected) or (bool(self.accepts) and matches(got, self.accepts))


def _fresh(value: Any) -> Any:
    if isinstance(value, list):
        return np.array(value, dtype=float)
    return value.copy() if isinstance(value, np.ndarray) else value


def matches(got: Any, answer: Any) -> bool:
    """Return whether `got` equals `answer` up to rounding, or passes it if it is a test."""
    try:
        if callable(answer):
            return bool(answer(got))
        if isinstance(answer, tuple):
            return all(matches(*pair) for pair in zip(got, answer, strict=True))
        if got is None or isinstance(got, str):  # NumPy would read these as numbers.
            return False
        got, answer = np.asarray(got, dtype=float), np.asarray(answer, dtype=float)
        return got.shape == answer.shape and np.allclose(got, answer, rtol=1e-5, atol=1e-6)
    except (TypeError, ValueError, LookupError, OverflowError):  # Not even the right kind of thing.
        return False


def one_of(*answers: Any) -> Test:
    """Return a test for being any of `answers`."""
    return lambda got: any(matches(got, answer) for answer in answers)


def shaped(*shape: int) -> Test:
    """Return a test for having this shape."""
    return lambda got: np.shape(got) == shape


def in_any_order(rows: Sequence[Sequence[float]]) -> Test:
    """Return a test for holding these rows, however they are numbered."""
    return lambda got: len(got) == len(rows) and all(any(map(one_of(row), got)) for row in rows)


def not_finite(got: Any) -> bool:
    """Return whether `got` holds a NaN or an infinity."""
    return not np.isfinite(np.asarray(got, dtype=float)).all()


def ints(*values: Any) -> np.ndarray:
    """Return an array of integers, such as labels."""
    return np.array(values)


def pixels(*values: Any) -> np.ndarray:
    """Return an array of the type that photographs come in."""
    return np.array(values, dtype=np.uint8)
