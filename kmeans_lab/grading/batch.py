"""Grade a whole class."""

import os
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import psutil

from kmeans_lab.grading.assignment import Assignment
from kmeans_lab.grading.gradebook import Grade, Gradebook
from kmeans_lab.grading.limits import Limits
from kmeans_lab.grading.lms import GradeSheet
from kmeans_lab.grading.master import read_master
from kmeans_lab.grading.release import require_full_marks
from kmeans_lab.grading.reports import common_mistakes, write_reports
from kmeans_lab.grading.results import Result, grade_submission
from kmeans_lab.grading.sandbox import Sandbox, make_sandbox
from kmeans_lab.grading.storage import RECORDS, write_file
from kmeans_lab.grading.submissions import Submission, find_submissions
from kmeans_lab.grading.tables import to_text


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
    master, upload = read_master(master_path), out / "upload.csv"
    assignment = master.assignment
    _check_arguments(assignment, source, out, sheet, column)
    own_files = [master_path, out, *filter(None, [sheet])]
    submissions = find_submissions(source, ignored=own_files)
    grade_sheet = GradeSheet(sheet, column, assignment.name) if sheet else None
    sandbox = make_sandbox(limits, private=[master_path.parent, source, *own_files])
    require_full_marks(master, sandbox)  # Or the whole class would pay for a fault in a test.

    write_file(out / RECORDS / "assignment.txt", assignment.name.encode())
    results = _grade_all(assignment, submissions, sandbox, out, jobs or _default_jobs(limits))
    for result in results:
        result.late |= bool(grade_sheet and grade_sheet.is_late(result.submission))
    grades = Gradebook(assignment, out).update(results)  # Read only now: it may be being edited.
    write_reports(assignment, grades, out)
    _sum_up(grades, out)
    if grade_sheet:
        for reason in grade_sheet.fill(grades, assignment.points, upload):
            _say(f"Not filled in: {reason}.")
        filled = f"{grade_sheet.header[grade_sheet.column]}, out of {grade_sheet.maximum:g}"
        _say(f"Wrote {upload} for {grade_sheet.lms}, with the scores under {filled}.")
    elif upload.exists():
        _say(f"{upload} is from an earlier run. Pass --sheet to bring it up to date.")


def _check_arguments(
    assignment: Assignment, source: Path, out: Path, sheet: Path | None, column: str | None
) -> None:
    record = out / RECORDS / "assignment.txt"
    if record.exists() and (other := record.read_text(encoding="utf-8")) != assignment.name:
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
    assignment: Assignment, submissions: list[Submission], sandbox: Sandbox, out: Path, jobs: int
) -> list[Result]:
    saved, interrupted = out / RECORDS / "results", threading.Event()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            futures = [
                pool.submit(grade_submission, assignment, submission, sandbox, saved, interrupted)
                for submission in submissions
            ]
            for done, future in enumerate(as_completed(futures), start=1):
                _say(f"[{done}/{len(futures)}] {_outcome(future.result())}")
        except BaseException:
            interrupted.set()
            pool.shutdown(cancel_futures=True)
            _say("Stopped. Run the same command again to carry on from here.")
            raise
    return [future.result() for future in futures]


def _outcome(result: Result) -> str:
    points = f"{to_text(sum(mark.score for mark in result.marks.values()))} points from the tests"
    return (
        f"{result.submission.student}: {result.failure or points}" + " (unchanged)" * result.reused
    )


def _sum_up(grades: list[Grade], out: Path) -> None:
    statuses = Counter(grade.status for grade in grades)
    _say("\n" + ", ".join(f"{n} {status}" for status, n in statuses.most_common()) + ".")
    for (question, mistake), students in common_mistakes(grades)[:3]:
        _say(f"{students} of them, in {question}: {mistake}.")
    if by_hand := sum(len(grade.by_hand) for grade in grades):
        _say(f"Marks that were entered in grades.csv, and kept: {by_hand}.")
    _say(f"Wrote grades.csv, summary.html and feedback/ in {out}.")
    if "to mark" in statuses:
        _say(f"Enter the marks in {out / 'written.csv'}, then run the same command again.")


def _say(text: str) -> None:
    """Print a line, even where the console has no letter for a student's name."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, errors="replace").decode(encoding), flush=True)
