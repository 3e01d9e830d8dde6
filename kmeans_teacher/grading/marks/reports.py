"""The pages that people read: feedback for each student, the answers to mark, and a summary."""

import hashlib
import re
import statistics
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.marks.gradebook import Grade
from kmeans_teacher.grading.marks.tables import to_text
from kmeans_teacher.grading.notebooks import printable
from kmeans_teacher.templating import templates_beside

TEMPLATES = templates_beside(__file__)


def _with_tags(tag: str, pattern: str, text: str) -> Markup:
    """Return the text, escaped, with each match of the pattern's group in a tag."""
    return Markup(re.sub(pattern, rf"<{tag}>\1</{tag}>", escape(text)))


TEMPLATES.filters.update(
    number=to_text,
    printable=printable,
    sentence=lambda text: text[:1].upper() + text[1:],
    with_code=partial(_with_tags, "code", r"`([^`]+)`"),
    # The page wraps an array to its own width, between rows.
    in_rows=lambda text: _with_tags("span", r"(\[[^][]{1,30}\])", re.sub(r",\n +", ", ", text)),
)


def write_reports(assignment: Assignment, grades: list[Grade], out: Path) -> None:
    """Write out/feedback/STUDENT.html for each student, summary.html and written.html."""
    names = Counter(grade.student.casefold() for grade in grades)
    pages = {
        g.student: _file_name(g.student, is_shared=names[g.student.casefold()] > 1) for g in grades
    }
    for grade in grades:
        write_file(out / "feedback" / pages[grade.student], feedback(assignment, grade).encode())
    scores = [grade.score for grade in grades if grade.score is not None]
    given = {
        q.name: [m for g in grades if (m := g.marks[q.name]) is not None]
        for q in assignment.questions
    }
    facts: dict[str, Any] = {
        "statuses": Counter(grade.status for grade in grades).most_common(),
        "scores": scores and (min(scores), statistics.median(scores), max(scores)),
        "given": given,
        "mistakes": common_mistakes(assignment, grades),
        "identical": identical(grades),
    }
    for name in ["summary.html"] + ["written.html"] * bool(assignment.written):
        page = TEMPLATES.get_template(name).render(
            facts, assignment=assignment, grades=grades, pages=pages
        )
        write_file(out / name, page.encode())


def feedback(assignment: Assignment, grade: Grade, template: str = "feedback.html") -> str:
    """Return a student's page, or with "marks.html" only what goes inside it."""
    return TEMPLATES.get_template(template).render(assignment=assignment, grade=grade)


def _file_name(student: str, is_shared: bool) -> str:
    """Return a name that any file system takes, and that no other student has."""
    name = re.sub(r'[<>:"/\\|?*]', "_", student).encode()[:150].decode(errors="ignore")
    if is_shared or name != student:
        name += "-" + hashlib.sha256(student.encode()).hexdigest()[:8]
    return f"{name}.html"


def common_mistakes(
    assignment: Assignment, grades: list[Grade]
) -> list[tuple[tuple[str, str], int]]:
    """Return ((the question's title, mistake), how many students made it), commonest first."""
    return Counter(
        (question.title, fault.name)
        for grade in grades
        for question in assignment.tested
        if (mark := grade.result.marks.get(question.name))
        for fault in mark.faults
    ).most_common()


def identical(grades: list[Grade]) -> list[list[str]]:
    """Return each group of students whose own code and text differ only in spacing and comments."""
    groups = defaultdict(list)
    for grade in grades:
        groups[grade.result.own_text].append(grade.student)
    return [students for text, students in groups.items() if text and len(students) > 1]
