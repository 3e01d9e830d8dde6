"""Put automatic marks and a person's marks together, in grades.csv and written.csv."""

from dataclasses import dataclass, field
from pathlib import Path

from kmeans_lab.grading.assignment import Assignment, Question
from kmeans_lab.grading.results import Result
from kmeans_lab.grading.sheets import Key, Row, Sheet
from kmeans_lab.grading.tables import tidy, to_number, to_text
from kmeans_lab.grading.written import BLANK

WRITTEN_COLUMNS = ["student", "question", "answer", "points", "mark", "comment", "note"]
CHANGED = "The answer changed after it was marked. Check the mark, then delete this note."


@dataclass
class Grade:
    """A student's final standing. A mark or score of None is one that nobody has given yet."""

    result: Result
    status: str = "graded"
    score: float | None = None
    marks: dict[str, float | None] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    by_hand: set[str] = field(default_factory=set)  # The columns of grades.csv that were edited.

    @property
    def student(self) -> str:
        return self.result.submission.student


class Gradebook:
    """The two sheets in the output folder."""

    def __init__(self, assignment: Assignment, out: Path) -> None:
        self.assignment = assignment
        columns = ["student", "status", "score", "max_score"]
        columns += [question.name for question in assignment.questions]
        self.grades = Sheet(out / "grades.csv", columns, 1, fixed={"max_score"})
        self.written = Sheet(out / "written.csv", WRITTEN_COLUMNS, 2, fixed={"answer", "points"})

    def update(self, results: list[Result]) -> list[Grade]:
        """Return each student's grade, and write the sheets. A bad mark leaves both as they are."""
        grades = [self._grade(result) for result in results]
        if self.assignment.written:
            answers: dict[Key, Row] = {
                (grade.student, question.name): self._answer_row(grade.result, question)
                for question in self.assignment.written  # One question at a time is fairer to mark.
                for grade in grades
                if question.name in grade.result.answers
            }
            self.written.write(answers, absent={})
        rows: dict[Key, Row] = {(grade.student,): self._grade_row(grade) for grade in grades}
        self.grades.write(rows, absent={"status": "not among these submissions"})
        return grades

    def _grade(self, result: Result) -> Grade:
        grade = Grade(result)
        key = (grade.student,)
        for question in self.assignment.questions:
            mark = _entered_number(self.grades, key, question.name, question.points)
            if mark is not None:
                grade.by_hand.add(question.name)
            if not question.tests:
                mark = self._written_mark(grade, question, mark)
            elif mark is None and question.name in result.marks:
                mark = result.marks[question.name].score
            grade.marks[question.name] = mark

        given = [mark for mark in grade.marks.values() if mark is not None]
        is_complete = len(given) == len(grade.marks)
        if (score := _entered_number(self.grades, key, "score")) is not None:
            grade.by_hand.add("score")
            grade.status, grade.score = "graded", score
        elif result.failure and not is_complete:
            grade.status = result.failure
        else:
            grade.score = sum(given)
            grade.status = grade.status if is_complete else "to mark"
        return grade

    def _written_mark(self, grade: Grade, question: Question, other: float | None) -> float | None:
        key = (grade.student, question.name)
        grade.comments[question.name] = self.written.entered(key).get("comment", "")
        mark = _entered_number(self.written, key, "mark", question.points)
        if None not in (mark, other) and mark != other:
            raise ValueError(
                f"{self.written.where(key)} gives {grade.student} {mark:g} for {question.name}, "
                f"but {self.grades.where(key[:1])} gives {other:g}. Clear one of them."
            )
        if self._needs_another_look(grade.result, question):
            grade.status = "to mark"
        mark = other if mark is None else mark
        return 0 if mark is None and grade.result.answers.get(question.name) == BLANK else mark

    def _needs_another_look(self, result: Result, question: Question) -> bool:
        key = (result.submission.student, question.name)
        if tidy(self.written.rows.get(key, {}).get("note", "")) == CHANGED:
            return True
        is_marked = "mark" in self.written.entered(key) or question.name in self.grades.entered(
            key[:1]
        )
        before = self.written.ours.get(key, {}).get("answer", [])
        now = result.answers.get(question.name)
        return is_marked and bool(before and now) and before[0] != now

    def _answer_row(self, result: Result, question: Question) -> Row:
        key = (result.submission.student, question.name)
        return {
            "answer": result.answers[question.name],
            "points": to_text(question.points),
            "mark": to_text(_entered_number(self.written, key, "mark")),
            "note": CHANGED if self._needs_another_look(result, question) else "",
        }

    def _grade_row(self, grade: Grade) -> Row:
        return {
            "status": grade.status + " (late)" * grade.result.late,
            "score": to_text(grade.score),
            "max_score": to_text(self.assignment.points),
            **{name: to_text(mark) for name, mark in grade.marks.items()},
        }


def _entered_number(
    sheet: Sheet, key: Key, column: str, most: float = float("inf")
) -> float | None:
    if (cell := sheet.entered(key).get(column)) is None:
        return None
    number = to_number(cell)
    if number is None or not 0 <= number <= most:
        bound = "of 0 or more" if most == float("inf") else f"from 0 to {most:g}"
        raise ValueError(
            f"{sheet.where(key)} has {cell!r} under {column}. It must be a number {bound}."
        )
    return number
