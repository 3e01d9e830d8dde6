"""Choose, among the files that a student handed in, the notebook to grade."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kmeans_lab.grading.assignment import Assignment
from kmeans_lab.grading.limits import Ungradable
from kmeans_lab.grading.notebooks import Cell, code_of, read_cells
from kmeans_lab.grading.submissions import File, list_zip

MAX_CANDIDATES = 20
COPY_NUMBER = re.compile(r"(?: ?\((\d{1,3})\)|-(?:Copy)?(\d{1,3}))?\.ipynb$", re.IGNORECASE)


@dataclass(frozen=True)
class Choice:
    """The notebook to grade, and a sentence on each other notebook."""

    file: File
    cells: list[Cell]
    passed_over: list[str]


def choose_notebook(files: list[File], assignment: Assignment) -> Choice:
    """Return the newest notebook for this assignment, or raise Ungradable."""
    notebooks: list[tuple[File, list[Cell]]] = []
    faults: list[Ungradable] = []
    for number, file in enumerate(_candidates(files, faults)):
        if number == MAX_CANDIDATES:
            raise Ungradable("several notebooks", f"There are more than {number} notebooks.")
        try:
            notebooks.append((file, _read_notebook(file, assignment)))
        except Ungradable as fault:
            if ".ipynb" in file.path.name.lower():
                faults.append(Ungradable(fault.status, f"{file.path.name}: {fault}"))
    if not notebooks:
        names = ", ".join(file.path.name for file in files[:5]) or "nothing"
        raise faults[0] if faults else Ungradable("no notebook", f"No .ipynb file is in: {names}.")

    untouched = _text(assignment.cells)
    worked = [entry for entry in notebooks if _text(entry[1]) != untouched] or notebooks
    file, cells = max(worked, key=lambda entry: (entry[0].order, _copy_number(entry[0])))
    rivals = [f for f, c in worked if _text(c) != _text(cells) and not _is_older(f, file)]
    if rivals:
        names = ", ".join(str(rival.path) for rival in [file, *rivals])
        raise Ungradable("several notebooks", f"It is not clear which of these is final: {names}.")
    others = [f"{f.path.name}: It is older, or adds nothing." for f, _ in notebooks if f != file]
    return Choice(file, cells, [f"Passed over {other}" for other in [*others, *faults]])


def _candidates(files: list[File], faults: list[Ungradable]) -> Iterator[File]:
    """Yield the files that may be notebooks, renamed or zipped ones included."""
    for file in files:
        inside = [file]
        if file.path.suffix.lower() == ".zip":
            try:
                found = list_zip(io.BytesIO(file.read()))
                inside = [replace(f, order=file.order, late=file.late) for f in found]
            except Ungradable as fault:
                faults.append(Ungradable(fault.status, f"{file.path.name}: {fault}"))
            except Exception:
                faults.append(Ungradable("unreadable", f"{file.path.name}: The zip is damaged."))
        for candidate in inside:
            name = candidate.path.name.lower()
            if ".ipynb" in name or candidate.path.suffix.lower() in ("", ".json", ".txt"):
                yield candidate


def _read_notebook(file: File, assignment: Assignment) -> list[Cell]:
    cells = read_cells(file.read())
    if not _is_for(assignment, cells):
        raise Ungradable("wrong notebook", f"It does not look like {assignment.name}.")
    return cells


def _is_for(assignment: Assignment, cells: list[Cell]) -> bool:
    """Go by the text and the functions, since the name and the metadata can be anything."""
    given, prose = _prose(assignment.cells), _prose(cells)
    if len(given & prose) > len(given) / 2:
        return True
    definition = re.compile(r"\b(?:def|class) +(\w+)|^(\w+) *=", re.MULTILINE)
    defined = {a or b for source in code_of(cells) for a, b in definition.findall(source)}
    answered = len(defined.intersection(assignment.names))
    is_another_text = len(prose) >= 5 and not given & prose  # A lesson also defines `assign`.
    return answered > (len(assignment.names) / 2 if is_another_text else 0)


def _prose(cells: list[Cell]) -> set[str]:
    return {cell.source.strip() for cell in cells if cell.kind == "markdown"}


def _text(cells: list[Cell]) -> list[str]:
    return [cell.source.strip() for cell in cells if cell.source.strip()]


def _copy_number(file: File) -> int:
    found = COPY_NUMBER.search(file.path.name)
    return int(found[1] or found[2] or 0) if found else 0


def _is_older(file: File, newest: File) -> bool:
    """Canvas numbers its uploads. Browsers, Jupyter and Moodle number the copies of a file."""
    same_name = COPY_NUMBER.sub("", str(file.path)) == COPY_NUMBER.sub("", str(newest.path))
    return file.order < newest.order or (same_name and _copy_number(file) < _copy_number(newest))
