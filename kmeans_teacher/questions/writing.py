"""`question` and `written`, with which a lecturer sets a question in one Code cell."""

import copy
import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kmeans_lab.homework import Mistake
from kmeans_lab.homework.cases import Task
from kmeans_lab.homework.checker import examine
from kmeans_lab.homework.evidence import show, show_inputs
from kmeans_lab.homework.mistakes import INPUT_CHANGED
from kmeans_lab.homework.stored import parse, read_task, to_json
from kmeans_lab.homework.tasks import LOADED
from kmeans_teacher.questions.recipe import Inputs, Recipe, build
from kmeans_teacher.questions.sources import Function, reached, secrets_of, stub_of

MOST_DRAWS, FEWEST_DRAWS = 100, 10
ENOUGH_CHARACTERS = 400_000  # Large inputs are drawn fewer times.


class Refusal(ValueError):
    """Why a question cannot be set."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython then shows the sentence alone.


@dataclass
class Draft:
    """What `release` needs to know about a question. One without a stub is marked by hand."""

    name: str
    points: float
    answer: str = ""
    stub: str = ""
    public: dict[str, Any] = field(default_factory=dict)  # A task, as `build` returns it.
    hidden: dict[str, Any] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)  # The code of the solution and the mistakes.
    strength: str = ""


DRAFTS: list[tuple[Draft, list[Function]]] = []  # With the solution, and then its helpers.


def written(name: str, *, points: float, answer: str) -> None:
    """Set a question that students answer in words. Only the marker sees the model `answer`."""
    DRAFTS.append((Draft(name, float(points), inspect.cleandoc(answer) or "None is given."), []))
    print(f"Students get a cell to write in, which you mark out of {points}.")


def question(
    *,
    points: float,
    inputs: Callable[[np.random.Generator], Inputs],
    mistakes: Mapping[str | tuple[str, str], Function] = {},
    cases: Sequence[tuple[Inputs, Any]] = (),
    hint: str = "",
    judge: Function | None = None,
    given: Sequence[Function] = (),
    may_use_library: bool = False,
) -> Callable[[Function], Function]:
    """Make the function below a question, and show what students will see. See docs/homework.md."""
    ways = {Mistake(*((k, hint) if isinstance(k, str) else k)): [mistakes[k]] for k in mistakes}

    def make(solution: Function) -> Function:
        draft, own = Draft(solution.__name__, float(points)), inspect.unwrap(solution)
        own.__globals__[draft.name] = solution  # It may call itself, and a mistake may call it.
        try:
            drawn = _draw(inputs, np.random.default_rng([*draft.name.encode()]))
            by_hand = [_like(next(iter(drawn.values())), case) for case in cases]
            others = [drawn[text] for text in drawn if text not in map(to_json, by_hand)]
            recipe = Recipe(solution, by_hand, lambda rng: others, ways, judge=judge)
            with warnings.catch_warnings(action="ignore"):
                task = build(draft.name, recipe)
            task.update(hint=hint, may_use_library=may_use_library or task["may_use_library"])
            draft.stub, (draft.public, draft.hidden) = stub_of(own), _split(task, len(cases))
            draft.secrets = secrets_of(reached([own, *mistakes.values()], given), task["judge"])
            _verify(solution, draft, [answer for _, answer in cases])
            LOADED[draft.name] = read_task(draft.public, LOADED.get)
        except ValueError as error:
            raise Refusal(f"Question {draft.name}: {error}") from None
        _preview(draft, LOADED[draft.name], [*mistakes.values()])
        DRAFTS.append((draft, reached([own], [*given, *(f[0] for _, f in DRAFTS if f)])))
        return solution

    return make


def _draw(inputs: Function, rng: np.random.Generator) -> dict[str, Inputs]:
    """Return inputs that all differ, by their text, so that no hidden one is also public."""
    found, twin = dict[str, Inputs](), copy.deepcopy(rng)
    for _ in range(5 * MOST_DRAWS):
        if not isinstance(drawn := inputs(rng), dict):
            raise ValueError('`inputs` must return the arguments by name, as in {"X": X}.')
        if (text := to_json(drawn)) != to_json(inputs(twin)):
            raise ValueError("`inputs` is not repeatable. Draw only from the `rng` it is given.")
        found[text] = parse(text)
        if len(found) >= (MOST_DRAWS if len("".join(found)) < ENOUGH_CHARACTERS else FEWEST_DRAWS):
            break
    if len(found) < FEWEST_DRAWS:
        raise ValueError(f"`inputs` must draw {FEWEST_DRAWS} different inputs, not {len(found)}.")
    return found


def _like(sample: Inputs, case: Any) -> Inputs:
    """Return a case's inputs, with arrays where `inputs` draws arrays."""
    if not (isinstance(case, tuple | list) and len(case) == 2 and isinstance(case[0], dict)):
        raise ValueError('A case is inputs and their answer, as in cases=[({"x": [0, 4]}, 4)].')
    arrays = {k: v.dtype for k, v in sample.items() if isinstance(v, np.ndarray) and k in case[0]}
    types = {name: dtype if dtype.kind in "fu" else None for name, dtype in arrays.items()}
    return case[0] | {name: np.array(case[0][name], types[name]) for name in types}


def _split(task: dict[str, Any], n_by_hand: int) -> list[dict[str, Any]]:
    """Return the public task and the hidden one. The first case to show a mistake is public."""
    cases = (group := task["groups"][0])["cases"]
    shown = {*range(n_by_hand), *range(n_by_hand, len(cases), 2)}
    for gives in zip(*(case["wrong"] for case in cases), strict=True):
        if all(isinstance(given, str) for given in gives):
            raise ValueError(f"A mistake raises {gives[0]} for every input. Call it, and mend it.")
        shown.add([*map(bool, gives)].index(True))
    halves = [cases[n] for n in sorted(shown)], [c for n, c in enumerate(cases) if n not in shown]
    return [task | {"groups": [group | {"cases": half}]} for half in halves]


def _verify(solution: Function, draft: Draft, answers: list[Any]) -> None:
    public, hidden = (read_task(half) for half in (draft.public, draft.hidden))
    if finding := examine(solution, public) or examine(solution, hidden):
        cause = "changes its input" if finding.mistake == INPUT_CHANGED else "is not repeatable"
        judged = ", or `judge(got, expected, ...)` rejects it" if draft.public["judge"] else ""
        raise ValueError(f"The solution {cause}{judged}. Its own check says: {finding}")
    for case, answer in zip(public.cases, answers, strict=False):
        if not case.is_right(answer):
            results = f"{show(answer, 9)}, but the solution gives {show(case.expected, 9)}"
            raise ValueError(f"A case says {results}, for\n{show_inputs(case)}")
    one = hidden.cases[0].expected
    if all(case.is_right(one) for case in hidden.cases):
        advice = "Is a `return` missing?" if one is None else "Vary them, or mend the judge."
        raise ValueError(f"One answer passes for all hidden inputs: {show(one, 9)}. {advice}")


def _preview(draft: Draft, task: Task, mistakes: list[Function]) -> None:
    parts = [f"Students will see:\n\n{draft.stub}\n\ncheck({draft.name})"]
    if task.may_use_library:
        parts.append("They may call kmeans_lab, scikit-learn and SciPy.")
    if draft.public["judge"]:
        parts.append(f"They can also read the judge:\n\n{draft.public['judge']}")
    parts.append(f"`check` tries {len(task.cases)} inputs, and grading adds about as many others.")
    parts += [f"✗ {draft.name}: {examine(f, task, may_use_library=True)}" for f in mistakes]
    print(*parts, sep="\n\n")
