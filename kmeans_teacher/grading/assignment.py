"""What grading needs to know about an assignment. It holds the tests, but no solutions."""

from dataclasses import dataclass, field

from kmeans_teacher.grading.notebooks import Cell


@dataclass(frozen=True)
class Test:
    """The source of a function that raises if an answer is wrong, and the names that it takes."""

    source: str
    parameters: list[str]
    points: float
    hidden: bool
    failure_message: str


@dataclass(frozen=True)
class Question:
    """A question. One that a person marks has no tests."""

    name: str
    title: str  # As students saw it, such as "3. Update".
    points: float
    tests: list[Test] = field(default_factory=list)
    all_or_nothing: bool = False
    may_use_library: bool = False
    cells: list[str] = field(default_factory=list)  # The ids of its cells in the students' version,
    answer_cells: list[str] = field(default_factory=list)  # and of those that they fill in.


@dataclass(frozen=True)
class Assignment:
    """An assignment, as read from its master."""

    name: str
    title: str
    questions: list[Question]
    imports: dict[str, str]  # What tests take from the master's imports, such as np.
    variables: list[str]  # What they take from a student's notebook that is not a function.
    cells: list[Cell]  # The students' version.
    files: dict[str, str]  # Data that the notebook opens, in base 64.

    @property
    def points(self) -> float:
        """The highest score."""
        return round(sum(question.points for question in self.questions), 4)

    @property
    def tested(self) -> list[Question]:
        """The questions that tests mark."""
        return [question for question in self.questions if question.tests]

    @property
    def written(self) -> list[Question]:
        """The questions that a person marks."""
        return [question for question in self.questions if not question.tests]

    @property
    def names(self) -> set[str]:
        """All that the tests take from a student's notebook."""
        return {name for question in self.tested for name in self.names_in(question)}

    def names_in(self, question: Question) -> list[str]:
        """Return what one question's tests take from a student's notebook."""
        names = {name for test in question.tests for name in test.parameters}
        return sorted(names - {"env", *self.imports}) or [question.name]
