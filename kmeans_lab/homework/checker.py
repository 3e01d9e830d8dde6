"""Try a student's function on the cases of its task, and explain the first thing wrong."""

import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from kmeans_lab.homework import mistakes, tasks
from kmeans_lab.homework.cases import Case, Mistake, Task, matches
from kmeans_lab.homework.evidence import Finding, describe, lay_out, shape_of
from kmeans_lab.homework.watch import Answer, Call

Function = Callable[..., Any]
Asked = str | Sequence[Case] | Task | None
Trial = tuple[Case, Call]

PATIENCE = 8.0  # Seconds of computing for one call. The grader allows 10.


def check(
    function: Function, task: Asked = None, *, may_use_library: bool = False, alone: bool = False
) -> None:
    """Print whether `function` is right and, if it is not, which mistake it makes.

    Parameters
    ----------
    function : function
        Your function itself, without parentheses.
    task : str or list of Case, optional
        The name of the task, if your function has another name, or cases of your own.
    may_use_library : bool
        Whether the question lets you call `kmeans_lab`, scikit-learn and SciPy.
    alone : bool
        Whether it is the notebook's only task, so that no helper of yours is taken for another.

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
    verdict = f"✓ {name}: all checks passed."
    if finding := examine(function, task, may_use_library, alone):
        verdict = f"{'○' if finding.mistake == mistakes.NOT_STARTED else '✗'} {name}: {finding}"
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # A pipe on Windows has no ✓.
    print(verdict.encode(encoding, errors="replace").decode(encoding))


def require(function: Function, task: Asked = None) -> None:
    """Do what `check` does, for use in a test: raise the mistake instead of printing it.

    With cases of your own, it is for the question's setting to say whether the library may be used.
    """
    if finding := examine(function, task, not isinstance(task, str | Task | None)):
        raise finding


def task_name(function: Any, task: Asked = None) -> str:
    """Return the name of the task that `check(function, task)` is about."""
    name = task if isinstance(task, str) else getattr(function, "__name__", "")
    return name if name in tasks.LOADED else name.removeprefix("my_")


def examine(
    function: Function, task: Asked = None, may_use_library: bool = False, alone: bool = False
) -> Finding | None:
    """Return what `check` finds wrong with `function`, or None if it passes. Nothing is printed."""
    if not callable(function):
        raise TypeError("Pass the function itself, as in check(assign), not the result of a call.")
    if isinstance(task, str | None):
        task = tasks.find_task(task_name(function, task))
    elif not isinstance(task, Task):
        task = Task("", task)
    may_use_library |= task.may_use_library
    answer = function if isinstance(function, Answer) else Answer(function, may_use_library)
    with warnings.catch_warnings(action="ignore"):
        task = replace(task, helper=Task.helper) if alone else task
        return _find(answer, task, {task_name(function), task.name})


def _find(answer: Answer, task: Task, callers: set[str]) -> Finding | None:
    """Try the ordinary cases, then those for each corner, up to the first group with a failure."""
    results: list[Any] = []
    blame = partial(_blame_helper, answer, task, callers)
    for corner in dict.fromkeys([None, *(case.otherwise for case in task.cases)]):
        trials: list[Trial] = []
        for case in (case for case in task.cases if case.otherwise == corner):
            call = try_case(answer, case)
            if call.borrowed and not answer.may_use_library:
                return Finding(mistakes.BORROWED, {"Called": call.borrowed})
            if call.error == "NotImplementedError":
                return blame(case, call) or Finding(mistakes.NOT_STARTED)
            trials.append((case, call))
            if call.was_stopped:
                break
        if failed := next((trial for trial in trials if not passes(*trial)), None):
            return blame(*failed) or _explain(*failed, trials, task.hint)
        results += [call.result for _, call in trials]
    return task.overall(results)


def try_case(answer: Answer, case: Case, array_from: str = "", seconds: float = PATIENCE) -> Call:
    """Call the function on a copy of the case's inputs."""
    inputs = case.arguments()
    keywords = {name: inputs.pop(name) for name in case.by_name}
    return answer.call([*inputs.values()], keywords, case.lines, seconds, array_from)


def passes(case: Case, call: Call) -> bool:
    """Return whether the call gave a right answer, and left its inputs as they were."""
    return not call.error and case.is_right(call.result) and not _changed_inputs(case, call)


def _changed_inputs(case: Case, call: Call) -> dict[str, Any]:
    pairs = zip(case.arguments().items(), call.arguments, strict=True)
    return {name: now for (name, before), now in pairs if not matches(now, before, tolerance=0)}


def _explain(case: Case, call: Call, trials: list[Trial], hint: str) -> Finding:
    """Name a known mistake if it accounts for every trial, or else say only what was seen."""
    evidence, corner = describe(case, call), case.otherwise
    if call.was_stopped:
        note = f"It finishes on ordinary inputs, but {corner.name}." if corner else ""
        return Finding(mistakes.ENDLESS, evidence | {"Note": note})
    if not call.error and case.is_right(call.result):
        now = [lay_out(value, f"{name} = ") for name, value in _changed_inputs(case, call).items()]
        return Finding(mistakes.INPUT_CHANGED, evidence | {"Now": "\n".join(now)})
    for mistake in case.wrong:
        if all(_fits(other.wrong[mistake], did) for other, did in trials if mistake in other.wrong):
            return Finding(mistake, evidence)
    if not call.error and call.result is None:
        return Finding(mistakes.NO_RETURN, evidence)
    if corner or call.error:
        return Finding(corner or mistakes.ERROR, evidence)
    same_shape = shape_of(call.result, case) == shape_of(case.expected, case)
    mistake = mistakes.WRONG_VALUES if same_shape else mistakes.WRONG_SHAPE
    return Finding(replace(mistake, hint=hint or mistake.hint), evidence)


def _fits(prediction: Any, call: Call) -> bool:
    """A mistake may also predict an error, by its name."""
    if call.error or isinstance(prediction, str):
        return isinstance(prediction, str) and prediction == call.error
    return matches(call.result, prediction)


def _blame_helper(
    answer: Answer, task: Task, callers: set[str], case: Case, call: Call
) -> Finding | None:
    """Return a finding about another answer of this assignment that the call relied on."""
    helpers = {n: found for n in call.helpers if n not in callers and (found := task.helper(n))}
    for name, other in reversed(helpers.items()):  # A helper's own helpers were called after it.
        # Neither a corner that this case lacks, nor an error that this call did not meet, is why.
        related = replace(other, cases=[c for c in other.cases if c.conditions <= case.conditions])
        finding = _find(answer.helper(name), related, callers | {name})
        if finding and (
            "Raised" not in finding.evidence or finding.evidence.get("Line") == call.line
        ):
            advice = f"Run check({name}) and mend that first. Then check this one again."
            mistake = Mistake(f"it calls {name}, which is not right yet", advice)
            return Finding(mistake, {"Cause": f"{name}: {finding.mistake.name}"})
    for name in helpers:
        if passes(case, try_case(answer, case, array_from=name)):
            advice = (
                f"It passes on this input once the result of {name} goes through np.array. A list "
                "is not an array: `labels == 0`, for one, compares the whole list with 0."
            )
            mistake = Mistake(f"{name} returns a list, where an array is needed", advice)
            return Finding(mistake, describe(case, call))
    return None
