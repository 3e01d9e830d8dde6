"""Grade a whole class."""

import os
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import psutil

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.release import try_out
from kmeans_teacher.grading.authoring.settings import find_unknown
from kmeans_teacher.grading.handins.owners import find_submissions
from kmeans_teacher.grading.handins.results import Result, grade_student
from kmeans_teacher.grading.handins.roster import Roster, Student
from kmeans_teacher.grading.limits import Limits
from kmeans_teacher.grading.marks.gradebook import Grade, Gradebook
from kmeans_teacher.grading.marks.lms import GradeSheet
from kmeans_teacher.grading.marks.reports import common_mistakes, identical, write_reports
from kmeans_teacher.grading.marks.returns import write_returns
from kmeans_teacher.grading.marks.sheets import RECORDS
from kmeans_teacher.grading.marks.tables import to_text
from kmeans_teacher.grading.running.process import with_font_list
from kmeans_teacher.grading.running.sandbox import Sandbox, make_sandbox


def grade_class(
    master_path: Path,
    source: Path,
    out: Path,
    limits: Limits,
    jobs: int | None = None,
    sheet: Path | None = None,
    column: str | None = None,
) -> None:
    """Grade the submissions in `source`, and write the sheets and reports into `out`."""
    master = read_master(master_path)
    name = master.assignment.name
    _check_arguments(name, source, out, sheet, column)
    own_files = [master_path, out, *filter(None, [sheet])]
    submissions = find_submissions(source, name, ignored=own_files)
    grade_sheet = GradeSheet(sheet, column, name) if sheet else None
    sandbox = make_sandbox(limits, private=[master_path.parent, source, *own_files])
    sandbox = with_font_list(sandbox)
    assignment = try_out(master, sandbox)  # Or the whole class would pay for a fault in a test.

    write_file(out / RECORDS / "assignment.txt", name.encode())
    roster = Roster(assignment, out / RECORDS)
    students = roster.take_in(source, submissions)
    if grade_sheet:
        for student in students:
            student.sheet_status = grade_sheet.status_of(student)
    results = _grade_all(students, roster, sandbox, jobs or _default_jobs(limits))
    gradebook = Gradebook(assignment, out)  # Read only now: it may have been edited meanwhile.
    grades = gradebook.update(results)
    roster.save()
    write_reports(assignment, grades, out)

    _sum_up(assignment, grades, out)
    for problem in find_unknown(master):  # Students have the notebook already, so go on.
        print(f"Check the master: {problem}.")
    for stale in (s for s in (gradebook.grades, gradebook.written) if s.is_stale):
        print(f"{stale.path.name} was saved from an older copy. Only your changes count.")
    for path, count in write_returns(assignment, grades, out).items():
        print(f"Wrote {path}, with the feedback that is final. Students in it: {count}.")
    if grade_sheet:
        _fill(grade_sheet, assignment, grades, out / "upload.csv")
    elif (out / "upload.csv").exists():
        print(f"{out / 'upload.csv'} is from an earlier run. Pass --sheet to bring it up to date.")


def _check_arguments(
    name: str, source: Path, out: Path, sheet: Path | None, column: str | None
) -> None:
    record = out / RECORDS / "assignment.txt"
    if record.exists() and (other := record.read_text(encoding="utf-8")) != name:
        raise ValueError(f"{out} holds the grades for {other}. Choose another --out.")
    if out.resolve() == source.resolve():
        raise ValueError("--out must not be the folder of submissions itself.")
    if column and not sheet:
        raise ValueError("--column names a column of --sheet, which is missing.")
    if sheet and sheet.resolve() == (out / "upload.csv").resolve():
        raise ValueError("--sheet must be the sheet as exported, not the one that was filled in.")


def _default_jobs(limits: Limits) -> int:
    """Return one job for each core, or as many as could all use their memory at once."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, psutil.virtual_memory().available // (limits.megabytes * 2**20)))


def _grade_all(
    students: list[Student], roster: Roster, sandbox: Sandbox, jobs: int
) -> list[Result]:
    interrupted = threading.Event()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            futures = [
                pool.submit(grade_student, s, roster, sandbox, interrupted) for s in students
            ]
            for done, future in enumerate(as_completed(futures), start=1):
                print(f"[{done}/{len(futures)}] {_outcome(future.result())}")
        except BaseException:
            interrupted.set()
            pool.shutdown(cancel_futures=True)
            print("Stopped. Run the same command again to carry on from here.")
            raise
    return [future.result() for future in futures]


def _outcome(result: Result) -> str:
    points = f"{to_text(sum(mark.score for mark in result.marks.values()))} points from the tests"
    return f"{result.student.name}: {result.failure or points}" + " (unchanged)" * result.reused


def _sum_up(assignment: Assignment, grades: list[Grade], out: Path) -> None:
    statuses = Counter(grade.status for grade in grades)
    print("\n" + ", ".join(f"{n} {status}" for status, n in statuses.most_common()) + ".")
    for (question, mistake), students in common_mistakes(assignment, grades)[:3]:
        print(f"{students} of them, in {question}: {mistake}.")
    for grade in grades:
        if grade.changes:
            print(f"Changed since the last run: {grade.student}, {'; '.join(grade.changes)}.")
    for grade in grades:
        for doubt in grade.doubts:
            print(f"To review: {grade.student}. {doubt}")
    if groups := identical(grades):
        print(f"Groups of identical submissions, which summary.html names: {len(groups)}.")
    if by_hand := sum(len(grade.by_hand) for grade in grades):
        print(f"Marks that were entered in grades.csv, and kept: {by_hand}.")
    print(f"Wrote grades.csv, summary.html and feedback/ in {out}.")
    if "to mark" in statuses:
        print(f"Read {out / 'written.html'}, enter marks in written.csv, and run this again.")


def _fill(sheet: GradeSheet, assignment: Assignment, grades: list[Grade], upload: Path) -> None:
    shares = [
        (g.result.student, (g.score or 0) / assignment.points if g.status == "graded" else g.status)
        for g in grades
    ]
    for reason in sheet.fill(shares, upload):
        print(f"Not filled in: {reason}.")
    filled = f"{sheet.header[sheet.column]}, out of {sheet.maximum:g}"
    print(f"Wrote {upload} for {sheet.lms}, with the scores under {filled}.")
    if sheet.encoding != "utf-8":
        print(
            f"Like {sheet.path.name}, it is not in UTF-8. If {sheet.lms} refuses it, pass the "
            "sheet as it was exported, or saved as CSV UTF-8."
        )
