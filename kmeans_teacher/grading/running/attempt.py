"""Run one question's tests on one version of a student's answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import Mistake
from kmeans_lab.homework.evidence import Finding
from kmeans_lab.homework.watch import Answer, Call
from kmeans_teacher.grading.assignment import Question, Test
from kmeans_teacher.grading.notebooks import printable
from kmeans_teacher.grading.running.history import Moment
from kmeans_teacher.grading.running.process import Stopped
from kmeans_teacher.grading.running.session import MACHINE_ERRORS, Session
from kmeans_teacher.grading.running.wire import pack, rebuild_error, unpack

NOT_DEFINED = Mistake(
    "it is not defined", "Keep the name that the notebook gave it, and mend any error in its cell."
)
HIDDEN = Mistake("a hidden test fails", "Read the task again, and try inputs of your own.")
WHY_STOPPED = "Look for a loop that never ends, something that grows without end, or an exit."
UNSTARTED = {mistakes.NOT_STARTED.name, NOT_DEFINED.name}


@dataclass
class Fault:
    """A mistake that a test found. That of a hidden test has no evidence."""

    name: str
    hint: str = ""
    evidence: dict[str, str] = field(default_factory=dict)
    hidden: bool = False

    def __str__(self) -> str:
        return str(Finding(Mistake(self.name, self.hint), self.evidence))


@dataclass
class Mark:
    """The score for one question. With a `doubt`, the answer may deserve more."""

    score: float = 0
    faults: list[Fault] = field(default_factory=list)
    doubt: str = ""
    borrowed: bool = False  # Whether it lost marks by using the library.

    @property
    def is_started(self) -> bool:
        return bool(self.score or {fault.name for fault in self.faults} - UNSTARTED)


class Attempt:
    """To a test, this is the notebook's variables.

    `is_plain` is whether every lost mark came from what a function returned, which nothing else in
    the notebook explains.
    """

    def __init__(self, question: Question, session: Session, moment: Moment) -> None:
        self.question, self.session, self.moment = question, session, moment
        self.ask, self.mark = partial(session.ask, moment.place), Mark()
        self.untried = sorted(question.tests, key=lambda test: test.hidden)
        self.passed: list[Test] = []
        self.calls: list[Call] = []  # In the current test.
        self.max_lines: int | None = None  # For every call, once `check` has had to stop one.
        self.is_plain = True

    def get(self, name: str, default: Any = None) -> Any:
        if name == "env":
            return self
        if name in self.session.assignment.imports:  # Never the student's idea of `np`.
            return _define(self.session.assignment.imports[name])[name]
        if (found := self.ask("get", name)) == "function":
            return StandIn(self, name)
        self.is_plain = False
        if found == "missing":
            raise Finding(NOT_DEFINED)
        return unpack(found["value"])

    __getitem__ = get

    def run(self, hidden: bool, explain: bool) -> None:
        """Run the public tests, and if asked the hidden. Without `explain`, keep no evidence."""
        while self.untried and (hidden or not self.untried[0].hidden):
            if finding := self._run_test(test := self.untried.pop(0), explain):
                self._note(test, finding, explain)
            else:
                self.passed.append(test)
                self.mark.score = round(sum(test.points for test in self.passed), 4)
        if self.has_passed(hidden=True):
            self.mark.score = self.question.points

    def _run_test(self, test: Test, explain: bool) -> Finding | None:
        error, self.calls = None, []
        try:
            (function,) = _define(test.source).values()
            function(**{name: self.get(name) for name in test.parameters})
        except Stopped as stopped:
            self.mark.doubt, self.untried = f"A test was stopped: {stopped}.", []
            return Finding(Mistake(str(stopped), WHY_STOPPED))
        except Exception as raised:
            error = raised
        was_told = isinstance(error, Finding) and not test.hidden
        for call in self.calls:
            if call.borrowed and not self.question.may_use_library:
                if not (was_told or call.borrowed.startswith("kmeans_lab.")):
                    self.mark.doubt = "It calls scikit-learn or SciPy, and no check forbade that."
                self.mark.borrowed = True
                return Finding(mistakes.BORROWED, {"Called": call.borrowed})
            if error and call.error not in ("", "Endless", "NotImplementedError"):
                self.is_plain = False
            if error and call.error in MACHINE_ERRORS and not self.mark.doubt:
                self.mark.doubt = f"It raised {call.error}{f': {call.message}' if explain else ''}."
        return _explain(test, error) if error else None

    def _note(self, test: Test, finding: Finding, explain: bool) -> None:
        mark, mistake = self.mark, finding.mistake
        if mark.borrowed or self.question.all_or_nothing:
            mark.score, self.untried = 0, []
        # Once a public test has named the cause, what a hidden one finds is only an effect.
        is_effect = test.hidden and not mark.borrowed and not all(f.hidden for f in mark.faults)
        if not is_effect and mistake.name not in [fault.name for fault in mark.faults]:
            shown = {k: printable(text, 2000) for k, text in finding.evidence.items() if explain}
            mark.faults.append(Fault(mistake.name, mistake.hint, shown, test.hidden))

    def has_passed(self, hidden: bool) -> bool:
        return all(test in self.passed for test in self.question.tests if hidden or not test.hidden)


class StandIn(Answer):
    """A function in the worker, to be called like any other. The attempt learns what it did."""

    def __init__(self, attempt: Attempt, name: str) -> None:
        self.attempt, self.__name__ = attempt, name
        self.may_use_library = attempt.question.may_use_library

    def helper(self, name: str) -> Answer:
        return StandIn(self.attempt, name)

    def call(
        self,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any] | None = None,
        max_lines: int | None = None,
        seconds: float | None = None,  # The grader's own limit holds instead.
        array_from: str = "",
    ) -> Call:
        inputs, lines = pack((arguments, keywords)), max_lines or self.attempt.max_lines
        call = Call(**unpack(self.attempt.ask("call", self.__name__, inputs, lines, array_from)))
        self.attempt.calls.append(replace(call, result=None, arguments=[], error=str(call.error)))
        if call.was_stopped:
            self.attempt.max_lines = lines
        return call

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        call = self.call(arguments, keywords)
        if call.error:
            raise rebuild_error(call.error, f"{call.message} ({call.line})".removesuffix(" ()"))
        for argument, after in zip([*arguments, *keywords.values()], call.arguments, strict=True):
            if isinstance(argument, np.ndarray | list) and pack(argument) != pack(after):
                argument[:] = after  # So that a test can notice a changed input.
        return call.result


def _explain(test: Test, error: Exception) -> Finding:
    """The lecturer's message names the mistake, unless the answer is missing or endless."""
    if isinstance(error, NotImplementedError):
        return Finding(mistakes.NOT_STARTED)
    if not isinstance(error, Finding):
        said = {"Error": f"{type(error).__name__}: {error}".removesuffix(": ")}
        error = Finding(HIDDEN if test.hidden else Mistake("a test fails", ""), said)
    if test.failure_message and error.mistake.name not in {*UNSTARTED, mistakes.ENDLESS.name}:
        return Finding(Mistake(test.failure_message.strip().rstrip("."), ""), error.evidence)
    return error


def _define(source: str) -> dict[str, Any]:
    """Return what the lecturer's own code defines."""
    names: dict[str, Any] = {}
    exec(source, names)
    return {name: value for name, value in names.items() if name != "__builtins__"}
