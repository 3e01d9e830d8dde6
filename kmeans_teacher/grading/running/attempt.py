"""Run one question's tests on one version of a student's answer."""

from dataclasses import dataclass, field
from typing import Any

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import Mistake
from kmeans_lab.homework.evidence import Finding
from kmeans_lab.homework.watch import Call, Endless
from kmeans_teacher.grading.assignment import Question, Test
from kmeans_teacher.grading.notebooks import printable
from kmeans_teacher.grading.running.process import OutOfTime, Stopped
from kmeans_teacher.grading.running.session import MACHINE_ERRORS, Session, StandIn
from kmeans_teacher.grading.running.wire import unpack

NOT_DEFINED = Mistake(
    "it is not defined", "Keep the name that the notebook gave it, and mend any error in its cell."
)
STOPPED = Mistake(
    "it runs out of memory or crashes", "Look for something that grows without end, or an exit."
)
BORROWED_VALUE = Mistake(
    "its value comes from kmeans_lab's own implementation", mistakes.BORROWED.hint
)
HIDDEN = Mistake("a hidden test fails", "Read the task again, and try inputs of your own.")
# After one of these, no other test could pass.
FINAL = {mistakes.NOT_STARTED, mistakes.ENDLESS, mistakes.BORROWED, BORROWED_VALUE, NOT_DEFINED}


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

    def __init__(self, question: Question, session: Session, moment: int) -> None:
        self.question, self.session, self.moment = question, session, moment
        self.passed: list[Test] = []
        self.faults: list[Fault] = []
        self.calls: list[Call] = []
        self.ended_by: Mistake | None = None
        self.doubt, self.is_plain = "", True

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
            case ["value", _, [called, is_sure]] if not self.question.may_use_library:
                self.doubt = (
                    "" if is_sure else "Its value is set in a block that also uses kmeans_lab."
                )
                raise Finding(BORROWED_VALUE, {"Called": called})
            case ["value", value, _]:
                self.is_plain = False
                return unpack(value)
        raise Finding(NOT_DEFINED)

    __getitem__ = get

    def _ask(self, method: str, *arguments: Any) -> Any:
        return self.session.ask(method, self.question, self.moment, *arguments)

    def run(self, hidden: bool, explain: bool) -> None:
        """Run the public tests or the hidden ones. Without `explain`, keep no evidence."""
        for test in self.question.tests:
            is_decided = self.ended_by or (self.faults and self.question.all_or_nothing)
            if test.hidden == hidden and not is_decided:
                self.calls.clear()
                if finding := self._run_test(test):
                    self._note(test, finding, explain)
                else:
                    self.passed.append(test)

    def _run_test(self, test: Test) -> Finding | None:
        error: BaseException | None = None
        try:
            (function,) = _define(test.source).values()
            function(**{name: self.get(name) for name in test.parameters})
        except Stopped as stopped:
            self.doubt = f"A test was stopped: {stopped}."
            mistake = mistakes.ENDLESS if isinstance(stopped, OutOfTime) else STOPPED
            return Finding(mistake, {"Stopped": str(stopped)})
        except Exception as raised:
            error = raised
        borrowed = next((call.borrowed for call in self.calls if call.borrowed), "")
        if borrowed and not self.question.may_use_library:
            return Finding(mistakes.BORROWED, {"Called": borrowed})
        return self._explain(test, error) if error else None

    def _explain(self, test: Test, error: BaseException) -> Finding:
        for call in self.calls:
            self.is_plain &= call.error in ("", "Endless", "NotImplementedError")
            if call.error in MACHINE_ERRORS and not self.doubt:
                self.doubt = f"It raised {call.error}{'' if test.hidden else f': {call.message}'}."
        if isinstance(error, NotImplementedError):
            return Finding(mistakes.NOT_STARTED)
        found = error if isinstance(error, Finding) else None
        if found and (found.mistake in FINAL or not test.failure_message):
            return found
        mistake = HIDDEN if test.hidden else Mistake("a test fails", "")
        if test.failure_message:
            mistake = Mistake(test.failure_message.strip().rstrip("."), "")
        said = f"{type(error).__name__}: {error}".removesuffix(": ")
        return Finding(mistake, found.evidence if found else {"Error": said})

    def _note(self, test: Test, finding: Finding, explain: bool) -> None:
        mistake = finding.mistake
        if mistake in FINAL:
            self.ended_by = mistake
        elif any(call.error == Endless.__name__ for call in self.calls):  # Whatever was blamed.
            self.ended_by = mistakes.ENDLESS
        self.is_plain &= mistake != NOT_DEFINED
        # Once a public test has named the cause, what a hidden one finds is only an effect.
        is_effect = test.hidden and any(not fault.hidden for fault in self.faults)
        if mistake.name not in [f.name for f in self.faults] and (
            self.has_borrowed or not is_effect
        ):
            evidence = {label: printable(text, 2000) for label, text in finding.evidence.items()}
            self.faults.append(
                Fault(mistake.name, mistake.hint, evidence if explain else {}, test.hidden)
            )

    @property
    def has_borrowed(self) -> bool:
        return self.ended_by in (mistakes.BORROWED, BORROWED_VALUE)

    @property
    def is_started(self) -> bool:
        return self.ended_by not in (mistakes.NOT_STARTED, NOT_DEFINED)

    @property
    def score(self) -> float:
        if len(self.passed) == len(self.question.tests):
            return self.question.points
        is_nothing = self.has_borrowed or self.question.all_or_nothing
        return 0 if is_nothing else round(sum(test.points for test in self.passed), 4)


def _define(source: str) -> dict[str, Any]:
    """Return what the lecturer's own code defines."""
    names: dict[str, Any] = {}
    exec(source, names)
    return {name: value for name, value in names.items() if name != "__builtins__"}
