"""What grading needs to know about an assignment. It holds the tests, but no solutions."""

import json
from dataclasses import asdict, dataclass

from kmeans_lab.grading.notebooks import Cell


@dataclass(frozen=True)
class Question:
    """A question. A written one has no tests, and is answered in the cell with id `answer_cell`."""

    name: str
    points: float
    tests: str = ""  # The source of an Otter test file.
    may_use_library: bool = False
    answer_cell: str = ""


@dataclass(frozen=True)
class Assignment:
    """An assignment, as read from its master."""

    name: str
    questions: list[Question]
    names: list[str]  # What the tests take from a student's notebook.
    imports: dict[str, str]  # What they take from the master's imports instead, such as np.
    cells: list[Cell]  # The students' version.
    files: dict[str, str]  # Data that the notebook opens, in base 64.

    @property
    def points(self) -> float:
        """The highest score."""
        return sum(question.points for question in self.questions)

    @property
    def written(self) -> list[Question]:
        """The questions that a person marks."""
        return [question for question in self.questions if not question.tests]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Assignment":
        fields = json.loads(text)
        fields["questions"] = [Question(**question) for question in fields["questions"]]
        fields["cells"] = [Cell(**cell) for cell in fields["cells"]]
        return cls(**fields)
