"""Run one question's tests on one version of a student's answer."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import Mistake
from kmeans_lab.homework.evidence import Finding
from kmeans_lab.homework.watch import Call, Endless
from kmeans_teacher.grading.assignment import Question, Test
from kmeans_teacher.grading.notebooks import printable
from kmeans_teacher.grading.running.history import Moment
from kmeans_teacher.grading.running.process import Overdue, Stopped
from kmeans_teacher.grading.running.session import MACHINE_ERRORS, Session, StandIn
from kmeans_teacher.grading.running.wire import unpack

NOT_DEFINED = Mistake(
    "it is not defined", "Keep the name that the notebook gave it, and mend any error in its cell."
)
STOPPED = Mistake(
    "it runs out of memory or crashes", "Look for something that grows without end, or an exit."
)
HIDDEN = Mistake("a hidden test fails", "Read the task again, and try inputs of your own.")
# After one of these, no other test could pass.
FINAL = {mistakes.NOT_STARTED, mistakes.ENDLESS, mistakes.BORROWED, NOT_DEFINED}


@dataclass
class Fault:
    """A mistake that a test found. That of a hidden test has no evidence."""

    name: str
    hint: str = ""
    evidence: dict[str, str] = field(default_factory=dict)
    hidden: bool = False

    def __str__(self) -> str:
        return str(Finding(Mistake(self.name, self.hint), self.evidence))


class Attempt:
    """To a test, this is the notebook's variables.

    `doubt` says why a mark that was lost may not be the student's fault. `is_plain` is whether
    every lost mark came from what a function returned, which nothing else in the notebook explains.
    """

    def __init__(self, question: Question, session: Session, moment: Moment) -> None:
        self.question, self.session, self.moment = question, session, moment
        self._ask = partial(session.ask, moment.place)
        self.untried = sorted(question.tests, key=lambda test: test.hidden)
        self.passed: list[Test] = []
        self.faults: list[Fault] = []
        self.calls: list[Call] = []
        self.is_over, self.is_started, self.has_borrowed = False, True, False
        self.doubt, self.is_plain, self.fails_check = "", True, False

    def get(self, name: str, default: Any = None) -> Any:
        if name == "env":
            return self
        if name in self.session.assignment.imports:  # Never the student's idea of `np`.
            return _define(self.session.assignment.imports[name])[name]
        match self._ask("get", name):
            case ["function"]:
                return StandIn(self._ask, name, self.question.may_use_library, self.calls)
            case ["stub"]:
                raise Finding(mistakes.NOT_STARTED)
            case ["value", value]:
                self.is_plain = False
                return unpack(value)
        raise Finding(NOT_DEFINED)

    __getitem__ = get

    def run(self, hidden: bool, explain: bool) -> None:
        """Run the public tests, and if asked the hidden. Without `explain`, keep no evidence."""
        while self.untried and (hidden or not self.untried[0].hidden):
            if self.is_over or (self.faults and self.question.all_or_nothing):
                return
            self.calls.clear()
            if finding := self._run_test(test := self.untried.pop(0), explain):
                self._note(test, finding, explain)
            else:
                self.passed.append(test)

    def _run_test(self, test: Test, explain: bool) -> Finding | None:
        error: BaseException | None = None
        try:
            (function,) = _define(test.source).values()
            function(**{name: self.get(name) for name in test.parameters})
        except Stopped as stopped:
            self.doubt = f"A test was stopped: {stopped}."
            mistake = mistakes.ENDLESS if isinstance(stopped, Overdue) else STOPPED
            return Finding(mistake, {"Stopped": str(stopped)})
        except Exception as raised:
            error = raised
        self.fails_check |= (was_told := isinstance(error, Finding) and not test.hidden)
        for call in self.calls:
            if call.borrowed and not self.question.may_use_library:
                if not (was_told or call.borrowed.startswith("kmeans_lab.")):
                    self.doubt = "It calls scikit-learn or SciPy, which no check told it not to."
                return Finding(mistakes.BORROWED, {"Called": call.borrowed})
            if error and call.error in MACHINE_ERRORS and not self.doubt:
                self.doubt = f"It raised {call.error}{f': {call.message}' if explain else ''}."
        return _explain(test, error) if error else None

    def _note(self, test: Test, finding: Finding, explain: bool) -> None:
        mistake, errors = finding.mistake, {call.error for call in self.calls}
        self.is_over = mistake in FINAL or Endless.__name__ in errors  # Whatever was blamed for it.
        self.is_started = mistake not in (mistakes.NOT_STARTED, NOT_DEFINED)
        self.has_borrowed = mistake == mistakes.BORROWED
        self.is_plain &= mistake != NOT_DEFINED and errors <= {"", "Endless", "NotImplementedError"}
        # Once a public test has named the cause, what a hidden one finds is only an effect.
        is_effect = test.hidden and not self.has_borrowed and not all(f.hidden for f in self.faults)
        if not is_effect and mistake.name not in [fault.name for fault in self.faults]:
            shown = {k: printable(text, 2000) for k, text in finding.evidence.items() if explain}
            self.faults.append(Fault(mistake.name, mistake.hint, shown, test.hidden))

    def has_passed(self, hidden: bool) -> bool:
        return all(test in self.passed for test in self.question.tests if hidden or not test.hidden)

    @property
    def score(self) -> float:
        if self.has_passed(hidden=True):
            return self.question.points
        is_nothing = self.has_borrowed or self.question.all_or_nothing
        return 0 if is_nothing else round(sum(test.points for test in self.passed), 4)


def _explain(test: Test, error: BaseException) -> Finding:
    if isinstance(error, NotImplementedError):
        return Finding(mistakes.NOT_STARTED)
    mistake = HIDDEN if test.hidden else Mistake("a test fails", "")
    if test.failure_message:
        mistake = Mistake(test.failure_message.strip().rstrip("."), "")
    if not isinstance(error, Finding):
        return Finding(mistake, {"Error": f"{type(error).__name__}: {error}".removesuffix(": ")})
    is_kept = error.mistake in FINAL or not test.failure_message
    return error if is_kept else Finding(mistake, error.evidence)


def _define(source: str) -> dict[str, Any]:
    """Return what the lecturer's own code defines."""
    names: dict[str, Any] = {}
    exec(source, names)
    return {name: value for name, value in names.items() if name != "__builtins__"}
