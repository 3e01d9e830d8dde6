"""Run a student's function on the cases of its task, and explain the first thing wrong."""

import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import Case, Mistake, matches
from kmeans_lab.homework.tasks import MAY_USE_LIBRARY, TASKS
from kmeans_lab.homework.watch import Borrowed, Endless, watch

Function = Callable[..., Any]
Task = str | Sequence[Case] | None

PATIENCE = 1.0  # Seconds of computing for one call, on an input of a few points.


@dataclass
class Finding(AssertionError):
    """A mistake, and the evidence for it as labeled lines of text."""

    mistake: Mistake
    evidence: dict[str, str] = field(default_factory=dict)

    def details(self) -> str:
        """Return the evidence and the hint, set out in two columns."""
        lines = {**self.evidence, "Hint": textwrap.fill(self.mistake.hint, 72)}
        margin = "\n" + " " * 11
        rows = (
            f"{label + ':':<11}" + text.replace("\n", margin)
            for label, text in lines.items()
            if text
        )
        return "\n".join(rows)

    def __str__(self) -> str:
        return f"{self.mistake.name}.\n{textwrap.indent(self.details(), '  ')}"


def check(function: Function, task: Task = None) -> None:
    """Print whether `function` is right and, if it is not, which mistake it makes.

    Parameters
    ----------
    function : function
        Your function itself, without parentheses.
    task : str or list of Case, optional
        The name of the task, if your function has another name, or cases of your own.

    Examples
    --------
    >>> def distance(a, b):
    ...     return ((a - b) ** 2).sum()
    >>> check(distance)
    ✗ distance: the square root is missing.
      Input:     a = [1, 2]
                 b = [4, -2]
      Returned:  25
      Expected:  5
      Hint:      That is the squared distance. One step of Pythagoras is left.
    """
    name = getattr(function, "__name__", "function")
    try:
        with warnings.catch_warnings(action="ignore"):
            require(function, task)
    except Finding as finding:
        print(f"{'○' if finding.mistake == mistakes.NOT_STARTED else '✗'} {name}: {finding}")
    else:
        print(f"✓ {name}: all checks passed.")


def require(function: Function, task: Task = None) -> None:
    """Do what `check` does, for use in a test: raise the mistake instead of printing it."""
    if not callable(function):
        raise TypeError("Pass the function itself, as in check(assign), not the result of a call.")
    if task is None:
        task = getattr(function, "__name__", "").removeprefix("my_")
    if isinstance(task, str) and task not in TASKS:
        raise ValueError(
            f"There is no task called {task!r}. Keep the name that the notebook gave the function, "
            f"or name the task, as in check(f, 'assign'). The tasks are {', '.join(sorted(TASKS))}."
        )
    may_use_library = not isinstance(task, str) or task in MAY_USE_LIBRARY
    for case in TASKS[task] if isinstance(task, str) else task:
        _judge(function, case, may_use_library)
        if "seed" in case.inputs:
            _judge_seeding(function, case, may_use_library)


def _judge(function: Function, case: Case, may_use_library: bool) -> Any:
    """Return the function's answer to `case` if it is right, or raise a Finding."""

    def finding(mistake: Mistake, label: str, text: str) -> Finding:
        inputs = "\n".join(f"{name} = {show(value)}" for name, value in case.arguments().items())
        right = show(case.expected) + (" (one of several right answers)" if case.accepts else "")
        return Finding(mistake, {"Input": inputs, label: text, "Expected": right})

    given = case.arguments()
    try:
        got = watch(function, *given.values(), may_use_library=may_use_library, seconds=PATIENCE)
    except NotImplementedError:
        raise Finding(mistakes.NOT_STARTED) from None
    except Borrowed as borrowed:
        raise Finding(mistakes.BORROWED, {"Called": str(borrowed)}) from None
    except Endless:
        raise finding(mistakes.ENDLESS, "Returned", "nothing yet, so it was stopped") from None
    except Exception as error:
        text = f"{type(error).__name__}: {error}"[:300]
        raise finding(case.otherwise or mistakes.ERROR, "Raised", text) from None

    if not case.is_right(got):
        raise finding(_name_mistake(got, case), "Returned", show(got))
    for name, original in case.arguments().items():
        if not np.array_equal(given[name], original):
            changed = finding(mistakes.INPUT_CHANGED, "Returned", show(got))
            changed.evidence["Now"] = f"{name} = {show(given[name])}"
            raise changed
    return got


def _judge_seeding(function: Function, case: Case, may_use_library: bool) -> None:
    """Raise a Finding unless each seed repeats its answer, and the seeds do not all agree."""
    cases = [replace(case, inputs={**case.inputs, "seed": seed}) for seed in range(8)]
    first, again = ([show(_judge(function, c, may_use_library)) for c in cases] for _ in range(2))
    inputs = "\n".join(f"{name} = {show(value)}" for name, value in case.arguments().items())
    if first != again:
        got, right = "different answers on two calls with one seed", "the same answer twice"
    elif len(set(first)) == 1:
        got, right = f"{first[0]} for every seed from 0 to 7", "answers that vary with the seed"
    else:
        return
    raise Finding(mistakes.SEED_IGNORED, {"Input": inputs, "Returned": got, "Expected": right})


def _name_mistake(got: Any, case: Case) -> Mistake:
    if got is None:
        return mistakes.NO_RETURN
    for mistake, answer in case.wrong.items():
        if matches(got, answer):
            return mistake
    if case.otherwise:
        return case.otherwise
    same_shape = matches(got, lambda got: _shape(got, case) == _shape(case.expected, case))
    return mistakes.WRONG_VALUES if same_shape else mistakes.WRONG_SHAPE


def _shape(answer: Any, case: Case) -> Any:
    is_several = isinstance(case.expected, tuple)
    return [np.shape(part) for part in answer] if is_several else np.shape(answer)


def show(value: Any, depth: int = 0) -> str:
    """Return `value` as short text that is the same on every machine."""
    if isinstance(value, np.ndarray | np.generic):
        is_special = value.dtype == np.uint8 or (value.dtype.kind == "i" and value.ndim > 1)
        suffix = f" as {'uint8' if value.dtype == np.uint8 else 'integers'}" if is_special else ""
        corner = np.asarray(value)[(slice(13),) * value.ndim]  # One more than is shown.
        return show(np.asarray(corner).tolist(), depth) + suffix
    if isinstance(value, list | tuple):
        items = [show(item, depth + 1) for item in value[:12]] if depth < 3 else []
        text = ", ".join(items + ["..."] * (len(items) < len(value)))
        return f"[{text}]" if isinstance(value, list) else f"({text})"
    if isinstance(value, float):
        return f"{round(value, 9) + 0.0:.6g}"
    if value is None or isinstance(value, int | str):
        return repr(value)[:200]
    return f"a {type(value).__name__}"
