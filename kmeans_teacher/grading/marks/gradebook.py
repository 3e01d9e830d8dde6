"""Put automatic marks and a person's marks together, in grades.csv and written.csv."""

from dataclasses import dataclass, field
from pathlib import Path

from kmeans_teacher.grading.assignment import Assignment, Question
from kmeans_teacher.grading.handins.results import Result
from kmeans_teacher.grading.marks.sheets import Key, Row, Sheet
from kmeans_teacher.grading.marks.tables import letters, tidy, to_number, to_text

WRITTEN_COLUMNS = ["student", "question", "answer", "points", "mark", "comment", "note"]
CHANGED = "The answer changed after it was marked. Check the mark, then delete this note."
EMPTY_IN_FORMATS_1_AND_2 = ("(left blank)", "(not found: ", "(not under its question; ")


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
    ours: Row = field(default_factory=dict)  # Its row in grades.csv, if nothing were typed there.

    @property
    def student(self) -> str:
        return self.result.student.name

    @property
    def total(self) -> float:
        """The sum of the marks so far."""
        return round(sum(mark or 0 for mark in self.marks.values()), 4)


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
        if self.assignment.written or self.written.rows:
            answers: dict[Key, Row] = {
                (result.student.name, question.name): {
                    "answer": result.answers[question.name].text,
                    "points": to_text(question.points),
                    "note": CHANGED if self._needs_another_look(result, question) else "",
                }
                for question in self.assignment.written  # One question at a time is fairer to mark.
                for result in results
                if result.answers
            }
            self.written.write(answers, absent={})
        rows: dict[Key, Row] = {(grade.student,): grade.ours for grade in grades}
        self.grades.write(rows, absent={"status": "not among these submissions"})
        return grades

    def _orphans(self, results: list[Result]) -> dict[str, list[str]]:
        """Return, by student, a sentence on each mark of theirs that now counts for nothing."""
        owners = {name: r.student.name for r in results for name in r.student.other_names}
        owners |= {result.student.name: result.student.name for result in results}
        typed = [("written.csv", *key) for key, h in self.written.rows.items() if "mark" in h.typed]
        for key, history in self.grades.rows.items():
            columns = sorted(history.typed.keys() & self.grades.own_columns - {"status"})
            typed += [("grades.csv", *key, column) for column in columns]
        orphans: dict[str, list[str]] = {}
        for sheet, name, question in typed:
            if question not in [*self.names, "score"]:
                problem = f"for {question}, which is no longer a question"
            elif owners.get(name, name) != name:
                problem = f"for {question} in the row {name!r}, which their file used to have"
            else:
                continue
            orphans.setdefault(owners.get(name, name), []).append(
                f"{sheet} has a mark typed {problem}. Move it to where it belongs, or clear it."
            )
        return orphans

    def _grade(self, result: Result, orphans: list[str]) -> Grade:
        grade, key = Grade(result), (result.student.name,)
        history = self.grades.rows[key]
        grade.by_hand = history.typed.keys() & {*self.names, "score"}
        for question in self.assignment.questions:
            typed = _typed_number(self.grades, key, question.name, question.points)
            find_mark = self._tested_mark if question.tests else self._written_mark
            mark = find_mark(grade, question, typed)
            grade.ours[question.name] = to_text(mark)
            grade.marks[question.name] = mark if typed is None else typed

        has_failed = result.failure and None in grade.marks.values()
        grade.score = None if has_failed or result.doubt else grade.total
        grade.ours |= {"score": to_text(grade.score), "max_score": to_text(self.assignment.points)}
        if (score := _typed_number(self.grades, key, "score", self.assignment.points)) is not None:
            grade.score, grade.doubts = score, []
        elif has_failed:
            grade.status = result.failure
        elif result.doubt:
            grade.doubts.append(
                f"{result.doubt} The marks so far add up to {grade.total:g}. To settle it, type "
                "their final score in grades.csv."
            )
        grade.doubts += orphans
        if grade.doubts:
            grade.status = "to review"
        grade.ours["status"] = f"{grade.status} (late)" if result.late else grade.status
        if letters(word := history.typed.get("status", "")).startswith("graded"):
            del history.typed["status"]  # Only marks can make it so.
        elif word:
            grade.status = tidy(word).lower()  # Such as "excused".
        return grade

    def _tested_mark(self, grade: Grade, question: Question, typed: float | None) -> float | None:
        if (mark := grade.result.marks.get(question.name)) is None:
            return None
        before = to_number(self.grades.rows[grade.student,].ours.get(question.name, ""))
        if before is not None and before != round(mark.score, 4):
            stands = f", but the {typed:g} that you typed stands" if typed is not None else ""
            grade.changes.append(f"{question.name} from {before:g} to {mark.score:g}{stands}")
        if typed is None and mark.doubt:
            grade.doubts.append(
                f"{question.title}: {mark.doubt} The tests give {mark.score:g} of "
                f"{question.points:g}. To settle it, type a mark under {question.name} in "
                "grades.csv."
            )
        return None if mark.doubt else mark.score

    def _written_mark(self, grade: Grade, question: Question, typed: float | None) -> float | None:
        key = (grade.student, question.name)
        grade.comments[question.name] = self.written.rows[key].typed.get("comment", "")
        mark = _typed_number(self.written, key, "mark", question.points)
        if None not in (mark, typed) and mark != typed:
            raise ValueError(
                f"{self.written.where(key)} gives {grade.student} {mark:g} for {question.name}, "
                f"but {self.grades.where(key[:1])} gives {typed:g}. Clear one of them."
            )
        has_answer, is_unmarked = bool(grade.result.answers), mark is None and typed is None
        if has_answer and (is_unmarked or self._needs_another_look(grade.result, question)):
            grade.status = "to mark"
        return mark

    def _needs_another_look(self, result: Result, question: Question) -> bool:
        """Return whether a marked answer differs from the one that the marker last had in view."""
        name, now = result.student.name, result.answers[question.name]
        history = self.written.rows[name, question.name]
        if "mark" not in history.typed and question.name not in self.grades.rows[name,].typed:
            return False
        seen = history.copy(next(reversed(history.edits), history.latest))
        answer = seen.get("answer", now.text)
        is_still_empty = answer.startswith(EMPTY_IN_FORMATS_1_AND_2) and not now.cells
        return tidy(seen.get("note", "")) == CHANGED or not (answer == now.text or is_still_empty)


def _typed_number(sheet: Sheet, key: Key, column: str, most: float) -> float | None:
    if (cell := sheet.rows[key].typed.get(column)) is None:
        return None
    number = to_number(cell)
    if number is None or not 0 <= number <= most:
        raise ValueError(
            f"{sheet.where(key)} has {cell!r} under {column}. "
            f"It must be a number from 0 to {most:g}."
        )
    return number
