"""Turn a task's inputs, solution and known mistakes into the data that `check` reads."""

import inspect
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

import numpy as np

from kmeans_lab.homework.cases import Mistake, are_numbers
from kmeans_lab.homework.checker import try_case
from kmeans_lab.homework.evidence import show_inputs
from kmeans_lab.homework.stored import StoredCase, parse, read_judge, to_json
from kmeans_lab.homework.watch import Answer
from kmeans_teacher.questions.sources import Function, judge_source

Inputs = dict[str, Any]
KEPT = "inputs", "expected", "by_name", "scale", "lines"


class AnyOf(list[Any]):
    """What a mistake may return, where that may be any of several things."""


@dataclass(frozen=True)
class Recipe:
    """A task. `by_hand` has inputs to explain with, and `drawn(rng)` yields generated ones."""

    solution: Function
    by_hand: list[Inputs]
    drawn: Callable[[np.random.Generator], Iterable[Inputs]]
    wrong: Mapping[Mistake, Sequence[Function]]  # The ways to make each mistake.
    corner: Callable[..., Any] = lambda *inputs: ()  # What is special here. Lower is tried first.
    anywhere: Mapping[Mistake, Function] = field(default_factory=dict)  # Sought in every corner.
    judge: Function | None = None
    lines: int = 5_000_000  # For any call. Each number in the input allows more.


def build(name: str, recipe: Recipe) -> dict[str, Any]:
    """Return the task. A mistake goes with the first corner to show it, as `check` stops there."""
    source = judge_source(recipe.judge) if recipe.judge else ""
    drawn = sorted(recipe.drawn(np.random.default_rng(zlib.crc32(name.encode()))), key=_size)
    solved, borrowed = zip(*(_solve(recipe, i) for i in [*recipe.by_hand, *drawn]), strict=True)
    usual = np.median([min(_magnitudes(case.expected), default=1) for case in solved])
    scales = [min(1, usual, max(_magnitudes(case.inputs), default=1)) for case in solved]
    judge, groups = read_judge(source), []
    cases = [replace(c, judge=judge, scale=s) for c, s in zip(solved, scales, strict=True)]
    corners = [recipe.corner(*case.inputs.values()) for case in cases]
    unexposed = [(mistake, f) for mistake, ways in recipe.wrong.items() for f in ways]
    for corner in sorted({*corners}):
        here = [case for case, its in zip(cases, corners, strict=True) if its == corner]
        gives = {way: [_predict(*way, case) for case in here] for way in unexposed}
        unexposed = [way for way in gives if not any(gives[way])]
        gives = {way: gives[way] for way in gives if way not in unexposed}
        gives |= {way: [_predict(*way, case) for case in here] for way in recipe.anywhere.items()}
        wrong = zip(here, *gives.values(), strict=True)
        stored = [{key: getattr(case, key) for key in KEPT} | {"wrong": w} for case, *w in wrong]
        mistakes = [[mistake.name, mistake.hint] for mistake, _ in gives]
        groups.append({"corner": corner, "mistakes": mistakes, "cases": stored})
    if unexposed:
        raise ValueError(f"No input shows that {unexposed[0][0].name}. Add a case that does.")
    return {"name": name, "may_use_library": any(borrowed), "judge": source, "groups": groups}


def _size(inputs: Inputs) -> int:
    return sum(getattr(v, "size", len(v) if isinstance(v, Sized) else 1) for v in inputs.values())


def _magnitudes(value: Any) -> list[float]:
    """Return the largest number in each part of a value, unless that is 0."""
    if isinstance(value, dict | tuple) or (isinstance(value, list) and not are_numbers(value)):
        parts = value.values() if isinstance(value, dict) else value
        return [size for part in parts for size in _magnitudes(part)]
    sizes = abs(np.asarray(value if are_numbers(value) else 0, dtype=float))
    return [top] if (top := sizes[np.isfinite(sizes)].max(initial=0)) else []


def _solve(recipe: Recipe, inputs: Inputs) -> tuple[StoredCase, str]:
    """Return the case for these inputs, and what the solution called of a library."""
    inputs = parse(to_json(inputs))  # As students get them: an np.int64 becomes an int.
    spec = inspect.getfullargspec(inspect.unwrap(recipe.solution))
    in_order = [*inputs] if spec.varargs else spec.args
    first = {name: inputs[name] for name in takewhile(inputs.__contains__, in_order)}
    lines = recipe.lines + 40_000 * _size(inputs)  # A thousand passes of plain Python loops.
    case = StoredCase(first | inputs, None, by_name=[*first | inputs][len(first) :], lines=lines)
    if (call := try_case(Answer(recipe.solution), case)).error:
        fault = "does not finish" if call.was_stopped else f"raises {call.error} ({call.message})"
        raise ValueError(f"The solution {fault} for\n{show_inputs(case)}")
    return replace(case, expected=parse(to_json(call.result))), call.borrowed


def _predict(mistake: Mistake, function: Function, case: StoredCase) -> Any:
    """Return what a mistake may give: [] for a right answer, an error's name, or None."""
    call = try_case(Answer(function), case)
    if call.was_stopped or (call.error == "TypeError" and not call.line):
        fault = call.message or "it does not finish, which `check` sees by itself"
        raise ValueError(f"The mistake '{mistake.name}' cannot be run: {fault}.")
    if call.error or isinstance(call.result, AnyOf):
        return None if call.error == "NotImplementedError" else call.error or call.result
    return [] if case.is_right(call.result) else [call.result]
