"""Put automatic marks and a person's marks together, in grades.csv and written.csv."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kmeans_teacher.grading.assignment import Assignment, Question
from kmeans_teacher.grading.handins.results import Result
from kmeans_teacher.grading.handins.written import BLANK, NOT_FOUND
from kmeans_teacher.grading.marks.lms import is_draft, is_late
from kmeans_teacher.grading.marks.sheets import Key, Row, Sheet
from kmeans_teacher.grading.marks.tables import letters, tidy, to_number, to_text

WRITTEN_COLUMNS = ["student", "question", "answer", "points", "mark", "comment", "note"]
CHANGED = "The answer changed after it was marked. Check the mark, then delete this note."
SETTLE = "To settle it, type their score in grades.csv."


@dataclass
class Grade:
    """A student's standing. A mark or score of None is one that nobody has given yet."""

    result: Result
    status: str = "graded"
    score: float | None = None
    marks: dict[str, float | None] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    by_hand: set[str] = field(default_factory=set)  # The columns of grades.csv that were edited.
    doubts: list[str] = field(default_factory=list)  # Why it is "to review", and what to do.
    changes: list[str] = field(default_factory=list)  # In the automatic marks, since the last run.

    @property
    def student(self) -> str:
        return self.result.student.name

    @property
    def late(self) -> bool:
        return self.result.late or is_late(self.result.student)


class Gradebook:
    """The two sheets in the output folder."""

    def __init__(self, assignment: Assignment, out: Path) -> None:
        self.assignment = assignment
        self.names = [question.name for question in assignment.questions]
        columns = ["student", "status", "score", "max_score", *self.names]
        self.grades = Sheet(out / "grades.csv", columns, 1, fixed={"max_score"})
        self.written = Sheet(out / "written.csv", WRITTEN_COLUMNS, 2, fixed={"answer", "points"})

    def update(self, results: list[Result]) -> list[Grade]:
        """Return each student's grade, and write the sheets. A bad mark leaves both as they are."""
        orphans = self._orphans(results)
        grades = [self._grade(result, orphans.get(result.student.name, [])) for result in results]
        if self.assignment.written or self.written.entries:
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

    def _orphans(self, results: list[Result]) -> dict[str, list[str]]:
        """Return, by student, a sentence on each mark of theirs that now counts for nothing."""
        owners = {name: r.student.name for r in results for name in r.student.other_names}
        owners |= {result.student.name: result.student.name for result in results}
        orphans: dict[str, list[str]] = {}
        for sheet, name, question in self._typed_marks():
            if question not in [*self.names, "score"]:
                problem = f"for {question}, which is no longer a question"
            elif owners.get(name, name) != name:
                problem = f"in the row {name!r}, which is a file of theirs"
            else:
                continue
            orphans.setdefault(owners.get(name, name), []).append(
                f"{sheet} has a mark typed {problem}. Move it to where it belongs, or clear it."
            )
        return orphans

    def _typed_marks(self) -> Iterator[tuple[str, str, str]]:
        for (name,), entry in self.grades.entries.items():
            for column in sorted(entry.typed.keys() & self.grades.own_columns - {"status"}):
                yield "grades.csv", name, column
        for (name, question), entry in self.written.entries.items():
            if "mark" in entry.typed:
                yield "written.csv", name, question

    def _grade(self, result: Result, orphans: list[str]) -> Grade:
        grade, key = Grade(result), (result.student.name,)
        for question in self.assignment.questions:
            mark = _typed_number(self.grades, key, question.name, question.points)
            if mark is not None:
                grade.by_hand.add(question.name)
            find_mark = self._tested_mark if question.tests else self._written_mark
            grade.marks[question.name] = find_mark(grade, question, mark)

        given = [mark for mark in grade.marks.values() if mark is not None]
        is_complete = len(given) == len(grade.marks)
        draft = "Moodle says that this is a draft, which was never submitted." * is_draft(
            result.student
        )
        if (score := _typed_number(self.grades, key, "score", self.assignment.points)) is not None:
            grade.by_hand.add("score")
            grade.status, grade.score, grade.doubts = "graded", score, []
        elif result.failure and not is_complete:
            grade.status = result.failure
        elif doubt := result.doubt or draft:
            grade.doubts.append(f"{doubt} Their marks add up to {sum(given):g}. {SETTLE}")
        else:
            grade.score = round(sum(given), 4)
            grade.status = grade.status if is_complete else "to mark"
        grade.doubts += orphans
        typed = self.grades.entry(key).typed
        if letters(typed.get("status", "")).startswith("graded"):
            del typed["status"]  # Only marks can make it so.
        if grade.doubts:
            grade.status = "to review"
        elif grade.status == "graded":  # A person may have put "excused" or the like in its place.
            grade.status = tidy(typed.get("status", "graded")).lower()
        return grade

    def _tested_mark(self, grade: Grade, question: Question, typed: float | None) -> float | None:
        if (mark := grade.result.marks.get(question.name)) is None:
            return typed
        before = to_number(self.grades.entry((grade.student,)).ours.get(question.name, ""))
        if before is not None and before != round(mark.score, 4):
            stands = f", but the {typed:g} that you typed stands" if typed is not None else ""
            grade.changes.append(f"{question.name} from {before:g} to {mark.score:g}{stands}")
        if typed is None and mark.doubt:
            grade.doubts.append(
                f"{question.title}: {mark.doubt} The tests give {mark.score:g} of "
                f"{question.points:g}. To settle it, type a mark under {question.name} in "
                "grades.csv."
            )
            return None
        return mark.score if typed is None else typed

    def _written_mark(self, grade: Grade, question: Question, other: float | None) -> float | None:
        key = (grade.student, question.name)
        grade.comments[question.name] = self.written.entry(key).typed.get("comment", "")
        mark = _typed_number(self.written, key, "mark", question.points)
        if None not in (mark, other) and mark != other:
            raise ValueError(
                f"{self.written.where(key)} gives {grade.student} {mark:g} for {question.name}, "
                f"but {self.grades.where(key[:1])} gives {other:g}. Clear one of them."
            )
        if self._needs_another_look(grade.result, question):
            grade.status = "to mark"
        mark, answer = other if mark is None else mark, grade.result.answers.get(question.name)
        return 0 if mark is None and answer and answer.text == BLANK else mark

    def _needs_another_look(self, result: Result, question: Question) -> bool:
        key = (result.student.name, question.name)
        entry, now = self.written.entry(key), result.answers.get(question.name)
        if tidy(self.written.rows.get(key, entry.latest).get("note", "")) == CHANGED:
            return True
        is_marked = "mark" in entry.typed or question.name in self.grades.entry(key[:1]).typed
        before = self.written.bases.get(key, entry.latest).get("answer", NOT_FOUND)
        return bool(is_marked and now and before != NOT_FOUND and before != now.text)

    def _answer_row(self, result: Result, question: Question) -> Row:
        return {
            "answer": result.answers[question.name].text,
            "points": to_text(question.points),
            "note": CHANGED if self._needs_another_look(result, question) else "",
        }

    def _grade_row(self, grade: Grade) -> Row:
        """Return the grader's own cells. Where a person typed one, the sheet shows theirs."""
        marks = grade.marks | {
            name: None if mark.doubt else mark.score for name, mark in grade.result.marks.items()
        }
        return {
            "status": grade.status + " (late)" * grade.late,
            "score": to_text(grade.score),
            "max_score": to_text(self.assignment.points),
            **{name: to_text(mark) for name, mark in marks.items()},
        }


def _typed_number(sheet: Sheet, key: Key, column: str, most: float) -> float | None:
    if (cell := sheet.entry(key).typed.get(column)) is None:
        return None
    number = to_number(cell)
    if number is None or not 0 <= number <= most:
        raise ValueError(
            f"{sheet.where(key)} has {cell!r} under {column}. "
            f"It must be a number from 0 to {most:g}."
        )
    return number
