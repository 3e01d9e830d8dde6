"""The pages that people read: feedback for each student, and a summary of the class."""

import hashlib
import re
import statistics
from collections import Counter
from html import escape
from pathlib import Path

from kmeans_lab.grading.assignment import Assignment, Question
from kmeans_lab.grading.gradebook import Grade
from kmeans_lab.grading.storage import write_file
from kmeans_lab.grading.tables import to_text

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark }}
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 50rem; margin: auto; padding: 1rem }}
h1 {{ font-size: 1.5rem; overflow-wrap: anywhere }}
h2 {{ font-size: 1.15rem; margin: 1rem 0 .5rem; padding-top: .75rem; border-top: 1px solid #8886 }}
pre, blockquote {{ margin: .5rem 0; padding: .5rem .75rem; background: #8882; white-space: pre-wrap;
  overflow-wrap: anywhere }}
p {{ margin: .5rem 0 }}
td, th {{ padding: .2rem 1.5rem .2rem 0; text-align: left; vertical-align: top }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


def write_reports(assignment: Assignment, grades: list[Grade], out: Path) -> None:
    """Write out/feedback/STUDENT.html for each student, and out/summary.html."""
    names = Counter(grade.student.casefold() for grade in grades)
    for grade in grades:
        name = _file_name(grade.student, is_shared=names[grade.student.casefold()] > 1)
        page = _page(f"{assignment.name}: {grade.student}", _feedback(assignment, grade))
        write_file(out / "feedback" / f"{name}.html", page)
    summary = _page(f"{assignment.name}: the class", _summary(assignment, grades))
    write_file(out / "summary.html", summary)


def _file_name(student: str, is_shared: bool) -> str:
    """Return a name that any file system takes, and that no other student has."""
    name = re.sub(r'[<>:"/\\|?*]', "_", student).encode()[:150].decode(errors="ignore")
    if is_shared or name != student:
        name += "-" + hashlib.sha256(student.encode()).hexdigest()[:8]
    return name


def _page(title: str, parts: list[str]) -> bytes:
    return PAGE.format(title=escape(title), body="\n".join(parts)).encode()


def _tag(tag: str, text: object) -> str:
    """All text gets into a page through here, and so is escaped."""
    return f"<{tag}>{escape(str(text))}</{tag}>" if text != "" else ""


def _table(header: list[str], rows: list[list[object]]) -> str:
    lines = ["".join(_tag("th", name) for name in header)]
    lines += ["".join(_tag("td", cell) for cell in row) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


def _feedback(assignment: Assignment, grade: Grade) -> list[str]:
    result = grade.result
    if grade.score is None:
        return [_tag("h2", f"Not graded: {grade.status}"), *(_tag("p", n) for n in result.notes)]
    so_far = " so far; written answers are still to be marked" * (grade.status == "to mark")
    score = f"Score: {to_text(grade.score)} of {to_text(assignment.points)}{so_far}."
    about = [
        "It was set by hand." * ("score" in grade.by_hand),
        f"Graded file: {result.file}." * bool(result.file),
        "It was handed in late." * result.late,
        *result.passed_over,
    ]
    parts = [f"<p>{_tag('strong', score)} {_tag('span', ' '.join(filter(None, about)))}</p>"]
    for question in assignment.questions:
        parts += _question_feedback(question, grade)
    if result.notes:
        parts += [_tag("h2", "When your notebook was run"), _tag("pre", "\n".join(result.notes))]
    return parts


def _question_feedback(question: Question, grade: Grade) -> list[str]:
    name, given = question.name, grade.marks[question.name]
    sign = "○" if given is None else "✓" if given == question.points else "✗"
    score = "not marked yet" if given is None else f"{to_text(given)} of {to_text(question.points)}"
    parts = [_tag("h2", f"{sign} {name}: {score}" + " (set by hand)" * (name in grade.by_hand))]
    if mark := grade.result.marks.get(name):
        for prefix, found in ("", mark.mistakes), ("On other inputs: ", mark.hidden_mistakes):
            for mistake, details in found.items():
                sentence = f"{prefix}{mistake}."
                parts += [_tag("p", sentence[0].upper() + sentence[1:]), _tag("pre", details)]
    answer, comment = grade.result.answers.get(name, ""), grade.comments.get(name, "")
    return [*parts, _tag("blockquote", answer), _tag("p", comment and f"Comment: {comment}")]


def common_mistakes(grades: list[Grade]) -> list[tuple[tuple[str, str], int]]:
    """Return ((question, mistake), the number of students who made it), commonest first."""
    return Counter(
        (question, mistake)
        for grade in grades
        for question, mark in grade.result.marks.items()
        for mistake in mark.mistakes | mark.hidden_mistakes
    ).most_common()


def _summary(assignment: Assignment, grades: list[Grade]) -> list[str]:
    statuses = Counter(grade.status for grade in grades).most_common()
    parts = [
        _tag("p", "Submissions: " + ", ".join(f"{n} {status}" for status, n in statuses) + ".")
    ]
    if scores := [grade.score for grade in grades if grade.score is not None]:
        spread = f"from {min(scores):g} to {max(scores):g}"
        parts.append(
            _tag(
                "p",
                f"Median score: {statistics.median(scores):g} of {assignment.points:g}, {spread}.",
            )
        )

    mistakes: list[list[object]] = [[n, *mistake] for mistake, n in common_mistakes(grades)]
    table = (
        _table(["Students", "Question", "Mistake"], mistakes) if mistakes else _tag("p", "None.")
    )
    parts += [_tag("h2", "Commonest mistakes"), table]

    rows: list[list[object]] = []
    for question in assignment.questions:
        if marks := [mark for g in grades if (mark := g.marks[question.name]) is not None]:
            mean = f"{statistics.mean(marks):.1f} of {question.points:g}"
            rows.append([question.name, mean, f"{marks.count(question.points)} of {len(marks)}"])
    parts += [_tag("h2", "Questions"), _table(["Question", "Mean", "Full marks"], rows)]

    if unusual := [g for g in grades if g.score is None or g.result.passed_over]:
        rows = [
            [g.student, g.status, " ".join(g.result.passed_over or g.result.notes)] for g in unusual
        ]
        parts += [_tag("h2", "Files to look at"), _table(["Student", "Status", "Why"], rows)]
    return parts
