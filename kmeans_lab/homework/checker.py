"""Try a student's function on the cases of its task, and explain the first thing wrong."""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_lab.homework import mistakes, tasks
from kmeans_lab.homework.cases import Case, Mistake, matches
from kmeans_lab.homework.evidence import Finding, describe, lay_out, shape_of, show, show_inputs
from kmeans_lab.homework.watch import Answer, Call

Function = Callable[..., Any]
Task = str | Sequence[Case] | None
Trial = tuple[Case, Call]

PATIENCE = 8.0  # Seconds of computing for one call. The grader allows 10.
SEEDS = range(8)


def check(function: Function, task: Task = None, *, may_use_library: bool = False) -> None:
    """Print whether `function` is right and, if it is not, which mistake it makes.

    Parameters
    ----------
    function : function
        Your function itself, without parentheses.
    task : str or list of Case, optional
        The name of the task, if your function has another name, or cases of your own.
    may_use_library : bool
        Whether the question lets you call `KMeans`, the scalers and so on.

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
    if finding := examine(function, task, may_use_library):
        verdict = f"{'○' if finding.mistake == mistakes.NOT_STARTED else '✗'} {name}: {finding}"
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # A pipe on Windows has no ✓.
    print(verdict.encode(encoding, errors="replace").decode(encoding))


def require(function: Function, task: Task = None) -> None:
    """Do what `check` does, for use in a test: raise the mistake instead of printing it.

    With cases of your own, it is for the question's setting to say whether the library may be used.
    """
    if finding := examine(function, task, not isinstance(task, str | None)):
        raise finding


def task_name(function: Any, task: Task = None) -> str:
    """Return the name of the task that `check(function, task)` is about."""
    return task if isinstance(task, str) else getattr(function, "__name__", "").removeprefix("my_")


def examine(function: Function, task: Task = None, may_use_library: bool = False) -> Finding | None:
    """Return what `check` finds wrong with `function`, or None if it passes. Nothing is printed."""
    if not callable(function):
        raise TypeError("Pass the function itself, as in check(assign), not the result of a call.")
    name = task_name(function, task) if isinstance(task, str | None) else ""
    cases = tasks.cases_of(name) if isinstance(task, str | None) else [*_with_seeds(task)]
    may_use_library |= name in tasks.MAY_USE_LIBRARY
    answer = function if isinstance(function, Answer) else Answer(function, may_use_library)
    with warnings.catch_warnings(action="ignore"):
        return _find(answer, cases, {task_name(function), name})


def _with_seeds(cases: Sequence[Case]) -> Iterator[Case]:
    for case in cases:
        yield case
        if "seed" in case.inputs:
            yield from (replace(case, inputs={**case.inputs, "seed": seed}) for seed in SEEDS)


def _find(answer: Answer, cases: Sequence[Case], callers: set[str]) -> Finding | None:
    """Try the ordinary cases, then those for each corner, up to the first group with a failure."""
    passed: list[Trial] = []
    for corner in dict.fromkeys([None, *(case.otherwise for case in cases)]):
        trials: list[Trial] = []
        for case in (case for case in cases if case.otherwise == corner):
            call = _try(answer, case)
            if call.borrowed and not answer.may_use_library:
                return Finding(mistakes.BORROWED, {"Called": call.borrowed})
            if call.error == "NotImplementedError":
                return _blame_helper(answer, case, call, callers) or Finding(mistakes.NOT_STARTED)
            trials.append((case, call))
            if call.was_stopped:
                break
        if failed := [trial for trial in trials if not _passes(*trial)]:
            return _blame_helper(answer, *failed[0], callers) or _explain(*failed[0], trials)
        passed += trials
    return _judge_seeding(answer, [trial for trial in passed if "seed" in trial[0].inputs])


def _try(answer: Answer, case: Case, array_from: str = "") -> Call:
    return answer.call([*case.arguments().values()], {}, case.max_lines(), PATIENCE, array_from)


def _passes(case: Case, call: Call) -> bool:
    return not call.error and case.is_right(call.result) and not _changed_inputs(case, call)


def _changed_inputs(case: Case, call: Call) -> dict[str, Any]:
    return {
        name: now
        for (name, before), now in zip(case.arguments().items(), call.arguments, strict=True)
        if not np.array_equal(now, before, equal_nan=np.asarray(before).dtype.kind == "f")
    }


def _explain(case: Case, call: Call, trials: list[Trial]) -> Finding:
    """Name a known mistake if it accounts for every trial, or else say only what was seen."""
    evidence = describe(case, call)
    if call.was_stopped:
        return Finding(mistakes.ENDLESS, evidence | {"Note": _corner_note(case)})
    if not call.error and case.is_right(call.result):
        now = [lay_out(value, f"{name} = ") for name, value in _changed_inputs(case, call).items()]
        return Finding(mistakes.INPUT_CHANGED, evidence | {"Now": "\n".join(now)})
    if not call.error and call.result is None:
        return Finding(mistakes.NO_RETURN, evidence)
    for mistake in case.wrong:
        if all(_fits(other.wrong[mistake], did) for other, did in trials if mistake in other.wrong):
            return Finding(mistake, evidence)
    if case.otherwise or call.error:
        return Finding(case.otherwise or mistakes.ERROR, evidence)
    same_shape = shape_of(call.result, case) == shape_of(case.expected, case)
    return Finding(mistakes.WRONG_VALUES if same_shape else mistakes.WRONG_SHAPE, evidence)


def _corner_note(case: Case) -> str:
    return f"It finishes on ordinary inputs, but {case.otherwise.name}." if case.otherwise else ""


def _fits(prediction: Any, call: Call) -> bool:
    """A mistake may also predict an error, by its name."""
    if call.error or isinstance(prediction, str):
        return isinstance(prediction, str) and prediction == call.error
    return matches(call.result, prediction)


def _blame_helper(answer: Answer, case: Case, call: Call, callers: set[str]) -> Finding | None:
    """Return a finding about an earlier answer that this call relied on, if one is at fault."""
    helpers = {
        name: tasks.cases_of(name)
        for name, parameters in call.helpers.items()
        if name not in callers and tasks.has(name, parameters)
    }
    for name, cases in reversed(helpers.items()):  # A helper's own helpers were called after it.
        related = [other for other in cases if tasks.is_related(other, case)]
        if finding := _find(answer.helper(name), related, callers | {name}):
            advice = f"Run check({name}) and mend that first. Then check this one again."
            mistake = Mistake(f"it calls {name}, which is not right yet", advice)
            return Finding(mistake, {"Cause": f"{name}: {finding.mistake.name}"})
    for name in helpers:
        if _passes(case, _try(answer, case, array_from=name)):
            advice = (
                f"It passes on this input once the result of {name} goes through np.array. A list "
                "is not an array: `labels == 0`, for one, compares the whole list with 0."
            )
            mistake = Mistake(f"{name} returns a list, where an array is needed", advice)
            return Finding(mistake, describe(case, call))
    return None


def _unseeded(case: Case) -> Case:
    return replace(case, inputs={k: v for k, v in case.inputs.items() if k != "seed"})


def _judge_seeding(answer: Answer, trials: list[Trial]) -> Finding | None:
    """Each seed must repeat its result, and the seeds together must give what the task asks."""
    for case, call in trials[: 2 * len(SEEDS)]:
        if (first := show(call.result)) != (again := show(_try(answer, case).result)):
            evidence = {"Input": show_inputs(case), "Returned": first, "And then": again}
            return Finding(mistakes.SEED_IGNORED, evidence | {"Expected": "the same result twice"})
    groups: dict[str, list[Trial]] = {}
    for case, call in trials:
        groups.setdefault(repr(_unseeded(case).inputs), []).append((case, call))
    if groups and all(len({show(c.result) for _, c in same}) == 1 for same in groups.values()):
        got = f"{show(trials[0][1].result)} for every seed"
        evidence = {"Input": show_inputs(_unseeded(trials[0][0])), "Returned": got}
        return Finding(mistakes.SEED_IGNORED, evidence | {"Expected": "results that vary"})
    for same in groups.values():
        if finding := tasks.find_missing_draw(show_inputs(_unseeded(same[0][0])), same):
            return finding
    return None
