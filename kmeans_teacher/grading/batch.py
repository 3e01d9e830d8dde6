"""Grade a whole class."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import psutil

from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.proofreading import find_unknown
from kmeans_teacher.grading.authoring.release import try_out
from kmeans_teacher.grading.handins.owners import find_submissions
from kmeans_teacher.grading.handins.results import Result, grade_student
from kmeans_teacher.grading.handins.roster import Roster, Student
from kmeans_teacher.grading.limits import Limits
from kmeans_teacher.grading.marks.gradebook import Gradebook
from kmeans_teacher.grading.marks.lms import GradeSheet
from kmeans_teacher.grading.marks.reports import render, write_reports, write_returns
from kmeans_teacher.grading.marks.sheets import RECORDS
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
    if out.resolve() == source.resolve():
        raise ValueError("--out must not be the folder of submissions itself.")
    if column and not sheet:
        raise ValueError("--column names a column of --sheet, which is missing.")
    grade_sheet = GradeSheet(sheet, column, master.assignment, out) if sheet else None
    roster = Roster(master.assignment, out / RECORDS)

    def is_listed(name: str) -> bool:
        return roster.knows(name, source) or bool(grade_sheet and grade_sheet.lists(name))

    own_files = [master_path, out, *filter(None, [sheet])]
    submissions = find_submissions(source, master.assignment.name, own_files, is_listed)
    sandbox = make_sandbox(limits, private=[master_path.parent, source, *own_files])
    roster.assignment = assignment = try_out(master, sandbox).assignment  # Or a bad test costs all.

    students = roster.take_in(source, submissions)
    print(f"Students found in {source}: {len(submissions)}. Notebooks found: {roster.n_found}.")
    if grade_sheet:
        for student in students:
            grade_sheet.look_up(student)
    results = _grade_all(students, roster, sandbox, jobs)
    gradebook = Gradebook(assignment, out)  # Read only now: it may have been edited meanwhile.
    grades = gradebook.update(results)
    roster.save()
    if clashes := gradebook.grades.clashes + gradebook.written.clashes:
        raise ValueError(render("clash.txt", clashes=clashes))

    facts = write_reports(assignment, master.model_answers, grades, out)
    gone = sorted(roster.students.keys() - {student.name for student in students})
    print(render("summary.txt", **facts, gone=gone, unknown=find_unknown(master)))
    returned = write_returns(assignment, grades, out)
    left_out = grade_sheet.fill(grades) if grade_sheet else []
    print(render("uploads.txt", **facts, sheet=grade_sheet, left_out=left_out, zips=returned))


def _grade_all(
    students: list[Student], roster: Roster, sandbox: Sandbox, jobs: int | None
) -> list[Result]:
    """By default, run one job for each core, or as many as could all use their memory at once."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    room = psutil.virtual_memory().available // (sandbox.limits.megabytes * 2**20)
    with ThreadPoolExecutor(jobs or max(1, min(cores, room))) as pool:
        try:
            futures = [pool.submit(grade_student, s, roster, sandbox) for s in students]
            for done, future in enumerate(as_completed(futures), start=1):
                result = future.result()
                points = f"{result.points:g} points from the tests"
                outcome = result.failure or (f"{points} (unchanged)" if result.reused else points)
                print(f"[{done}/{len(futures)}] {result.student.name}: {outcome}")
        except BaseException:
            sandbox.interrupted.set()
            pool.shutdown(cancel_futures=True)
            print("Stopped. Run the same command again to carry on from here.")
            raise
    return [future.result() for future in futures]
