"""Keep each run that is final, so that grading the class again need not repeat it."""

import hashlib
import json
import threading
from dataclasses import asdict
from functools import cache

from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.handins.roster import Roster
from kmeans_teacher.grading.notebooks import Cell
from kmeans_teacher.grading.running.attempt import Fault, Mark
from kmeans_teacher.grading.running.sandbox import PACKAGES, Sandbox
from kmeans_teacher.grading.running.scoring import Run, score_notebook, ticked

_writing = threading.Lock()


def run_once(cells: list[Cell], roster: Roster, sandbox: Sandbox) -> tuple[Run, bool]:
    """Return the run, and whether it was on record because nothing behind it has changed."""
    notebook = [[(cell.kind, cell.source) for cell in cells], sorted(ticked(cells))]
    key = json.dumps([notebook, roster.assignment.to_json(), repr(sandbox.limits), _version()])
    record = roster.records / "runs" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
    if record.exists():
        fields = json.loads(record.read_bytes())
        for mark in fields["marks"].values():
            mark["faults"] = [Fault(**fault) for fault in mark["faults"]]
        return Run(**fields | {"marks": {q: Mark(**m) for q, m in fields["marks"].items()}}), True
    run = score_notebook(roster.assignment, cells, sandbox)
    if run.is_final:
        with _writing:  # Two students may hand in the same notebook.
            write_file(record, json.dumps(asdict(run)).encode())
    return run, False


@cache
def _version() -> str:
    """A change to the package may change the marks."""
    files = sorted(f for p in PACKAGES for f in p.rglob("*") if f.suffix in (".py", ".json"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
