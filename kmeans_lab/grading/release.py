"""Turn a master into the students' notebook and a Gradescope autograder."""

import base64
from pathlib import Path

from kmeans_lab.grading.gradescope import build_zip
from kmeans_lab.grading.leaks import find_leaks
from kmeans_lab.grading.limits import Limits, Ungradable
from kmeans_lab.grading.master import Master, read_master
from kmeans_lab.grading.notebooks import code_of
from kmeans_lab.grading.sandbox import Sandbox, make_sandbox
from kmeans_lab.grading.scoring import score_notebook
from kmeans_lab.grading.storage import write_file


def release(path: Path, out: Path) -> None:
    """Write out/student/NAME.ipynb and out/gradescope.zip, or nothing if the master has a fault."""
    master = read_master(path)
    notebook = out / "student" / f"{path.stem}.ipynb"
    if path.resolve().is_relative_to(notebook.parent.resolve()):
        raise ValueError(f"{path} lies in the folder meant for students. Choose another --out.")
    if leaks := find_leaks(master):
        raise ValueError(f"Nothing was released, because this would leak: {'; '.join(leaks)}.")
    sandbox = make_sandbox(Limits(isolated=False))  # This is the lecturer's own code.
    require_full_marks(master, sandbox)
    _require_no_marks(master, sandbox)

    archive = build_zip(master.assignment)
    for name, content in master.assignment.files.items():
        write_file(notebook.parent / name, base64.b64decode(content))
    write_file(notebook, master.student_notebook.encode())
    write_file(out / "gradescope.zip", archive)
    print(f"Wrote {notebook}, for the students.")
    print(f"Wrote {out / 'gradescope.zip'}. It holds the hidden tests, so keep it from them.")


def require_full_marks(master: Master, sandbox: Sandbox) -> None:
    """Raise a ValueError unless the master's own solutions pass all of its tests."""
    assignment = master.assignment
    try:
        marks, problems = score_notebook(assignment, master.solution, sandbox, explain_hidden=True)
    except Ungradable as reason:
        raise ValueError(f"{master.path} could not be run. {reason}") from None
    for name, mark in marks.items():
        for mistake, details in (mark.mistakes | mark.hidden_mistakes).items():
            report = "\n".join([f"{mistake}.", details, *problems])
            raise ValueError(f"{master.path} fails its own question {name}: {report}")


def _require_no_marks(master: Master, sandbox: Sandbox) -> None:
    marks, _ = score_notebook(master.assignment, code_of(master.assignment.cells), sandbox)
    if earned := [name for name, mark in marks.items() if mark.score]:
        raise ValueError(
            f"Nothing was released, because the untouched notebook earns marks for "
            f"{', '.join(earned)}. Either a solution would leak, or a test passes without one."
        )
