"""Turn a master into the students' notebook and a Gradescope autograder."""

import base64
import re
from dataclasses import replace
from pathlib import Path

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.assignment import Assignment
from kmeans_teacher.grading.authoring.gradescope import build_zip, own_requirements
from kmeans_teacher.grading.authoring.master import Master, make_master, read_master
from kmeans_teacher.grading.authoring.otter_format import autograder_files
from kmeans_teacher.grading.authoring.proofreading import find_leaks, find_unknown, find_unused
from kmeans_teacher.grading.limits import Limits, Ungradable
from kmeans_teacher.grading.running.sandbox import Sandbox, make_sandbox
from kmeans_teacher.grading.running.scoring import score_notebook


def release(path: Path, out: Path) -> None:
    """Write out/student/NAME.ipynb and out/gradescope.zip, or nothing if the master has a fault."""
    master = read_master(path, with_strength=True)
    notebook = out / "student" / f"{path.stem}.ipynb"
    if path.resolve().is_relative_to(notebook.parent.resolve()):
        raise ValueError(f"{path} lies in the folder meant for students. Choose another --out.")
    if unknown := [*find_unknown(master)]:
        raise ValueError(f"Nothing was released, because {'; '.join(unknown)}.")
    if leaks := find_leaks(master):
        raise ValueError(f"Nothing was released, because this would leak: {'; '.join(leaks)}.")
    sandbox = make_sandbox(Limits(isolated=False))  # This is the lecturer's own code.
    assignment = (master := try_out(master, sandbox)).assignment
    notes = _require_no_marks(assignment, sandbox)

    requirements = [*own_requirements(), *master.requirements]
    archive = build_zip(assignment, autograder_files(master.parts.test_files, requirements))
    for name, content in assignment.files.items():
        write_file(notebook.parent / name, base64.b64decode(content))
    write_file(notebook, master.student_notebook.encode())
    write_file(out / "gradescope.zip", archive)
    _list_questions(assignment)
    for line in [*(draft.strength for draft in master.drafts if draft.stub), *notes]:
        print(line)
    if master.drafts and (whole := _given_whole(master)):  # As when `@question` is forgotten.
        print(f"Students get the whole code of: {', '.join(whole)}.")
    if unused := find_unused(master):
        print(f"These settings of Otter's have no effect here: {', '.join(unused)}.")
    print(f"Wrote {notebook}, for the students.")
    print(f"Wrote {out / 'gradescope.zip'}. It holds the hidden tests, so keep it from them.")


def _given_whole(master: Master) -> list[str]:
    cells = [cell for cell in master.parts.cells if not cell.metadata["block"]]
    return [name for cell in cells for name in re.findall(r"(?m)^(?:def|class) (\w+)", cell.source)]


def _list_questions(assignment: Assignment) -> None:
    width = max(len(question.name) for question in assignment.questions)
    print(f"{'':{width}}  points  public tests  hidden tests")
    for question in assignment.questions:
        hidden = sum(test.hidden for test in question.tests)
        notes = {
            "marked by hand": not question.tests,
            "all or nothing": question.all_or_nothing,
            "may use the library": question.may_use_library,
        }
        numbers = f"{question.points:6g}  {len(question.tests) - hidden:12}  {hidden:12}"
        noted = ", ".join(note for note, holds in notes.items() if holds)
        print(f"{question.name:{width}}  {numbers}  {noted}".rstrip())
    print(f"{len(assignment.questions)} questions, {assignment.points:g} points in all.")


def try_out(master: Master, sandbox: Sandbox) -> Master:
    """Raise a ValueError unless it passes its tests. Where it uses the library, students may."""
    try:
        run = score_notebook(master.assignment, master.solved, sandbox, explain_hidden=True)
    except Ungradable as reason:
        raise ValueError(f"{master.path} could not be run. {reason}") from None
    if allowed := {name for name, mark in run.marks.items() if mark.borrowed}:
        questions = [
            replace(q, may_use_library=q.may_use_library or q.name in allowed)
            for q in master.parts.questions
        ]
        parts = replace(master.parts, questions=questions)
        return try_out(make_master(master.path, parts, master.drafts), sandbox)
    for name in (name for name, mark in run.marks.items() if mark.faults):
        report = "\n".join([str(run.marks[name].faults[0]), *run.notes])
        raise ValueError(f"{master.path} fails its own question {name}: {report}")
    return master


def _require_no_marks(assignment: Assignment, sandbox: Sandbox) -> list[str]:
    """Return the errors that the untouched notebook raises."""
    run = score_notebook(assignment, assignment.cells, sandbox)
    if earned := [name for name, mark in run.marks.items() if mark.score]:
        raise ValueError(
            f"Nothing was released, because the untouched notebook earns marks for "
            f"{', '.join(earned)}. Either a solution would leak, or a test passes without one."
        )
    return [f"In the untouched notebook: {note}" for note in run.notes]
