"""Read a master notebook: the students' version, and what grading needs to know."""

import ast
import base64
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import nbformat

from kmeans_teacher.grading.assignment import Assignment, Question
from kmeans_teacher.grading.authoring.expanding import expand, parse_cell
from kmeans_teacher.grading.authoring.otter_format import Converted, convert
from kmeans_teacher.grading.notebooks import Cell, code_of, read_cells
from kmeans_teacher.questions.drafting import drafts_in
from kmeans_teacher.questions.writing import Draft

RESERVED = {"student", "status", "score", "max_score"}
OWN_FORMAT = re.compile(r"@question\(|(from|import) kmeans_teacher")
PDF_MARK = re.compile(r"<!-- (BEGIN|END) QUESTION -->\s*")
HEADING = re.compile(r"^#+ +(.*?)(?: *\([\d.,]+ (?:point|mark|pt)s?\))? *$", re.MULTILINE)
# A cell that holds a marker and its settings, and nothing that would run.
MARKER_CELL = re.compile(
    r"\s*#\s*((BEGIN|END) (SOLUTION|TESTS|PROMPT)\s*\Z|(BEGIN|END) QUESTION|ASSIGNMENT CONFIG)"
)


@dataclass(frozen=True)
class Master:
    """A master notebook, and what is made from it."""

    path: Path
    parts: Converted
    solved: list[Cell]  # The students' version, with the solutions in.
    student_notebook: str
    assignment: Assignment
    drafts: list[Draft]  # Its questions that are not in Otter's format.

    @property
    def model_answers(self) -> dict[str, list[Cell]]:
        """The solution of each question that a person marks, by its name."""
        cells = [cell for cell in self.parts.cells if cell.metadata["block"] == "SOLUTION"]
        names = [question.name for question in self.assignment.written]
        return {n: _read([cell for cell in cells if cell.metadata["question"] == n]) for n in names}

    @property
    def requirements(self) -> list[str]:
        """The packages that it asks for, in a list or in a file beside it."""
        if isinstance(listed := self.parts.requirements, str):
            return _file(self.path, "requirements", listed).decode("utf-8-sig").splitlines()
        return [*map(str, listed)]


def read_master(path: Path, with_strength: bool = False) -> Master:
    """Return the master at `path`, or raise a ValueError that says what is wrong with it."""
    content = path.read_bytes()
    try:
        notebook = nbformat.reads(json.dumps(json.loads(content)), as_version=4)
    except Exception:
        raise ValueError(f"{path} is not a notebook.") from None
    try:
        _require_raw_markers(notebook.cells)
        code = {n: c.source for n, c in enumerate(notebook.cells, 1) if c.cell_type == "code"}
        is_run = any(OWN_FORMAT.search(source) for source in code.values())
        if drafts := drafts_in(code, path.resolve().parent, with_strength) if is_run else {}:
            notebook.cells = expand(notebook.cells, drafts)
        return make_master(path, convert(path, notebook), [*drafts.values()])
    except Exception as error:  # Otter reports faults with many types, assertions among them.
        raise ValueError(f"{path} is not a usable master: {error}") from error


def _require_raw_markers(cells: list[Any]) -> None:
    for number, cell in enumerate(cells, start=1):
        if cell.cell_type != "raw" and (marker := MARKER_CELL.match(cell.source)):
            raise ValueError(
                f"cell {number}, `{marker[0].strip()}`, is a {cell.cell_type.title()} cell. "
                "Markers must be Raw cells: select it, and choose Raw in the notebook's toolbar."
            )


def make_master(path: Path, parts: Converted, drafts: list[Draft]) -> Master:
    """Return the master that has these parts."""
    if not parts.questions:
        raise ValueError("it has no questions. Is it the students' version?")
    student, questions = _students_version(parts)
    text = nbformat.writes(student) + "\n"
    cells, solved = read_cells(text.encode()), _read(parts.solved.cells)
    nodes = [node for source in code_of(solved) for node in parse_cell(source).body]
    wanted = {name for question in questions for test in question.tests for name in test.parameters}
    imports = {
        name: ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if (name := alias.asname or alias.name.split(".")[0]) in wanted
    }
    functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    variables = sorted(wanted - {*imports} - functions)
    files = {name: base64.b64encode(_file(path, "files", name)).decode() for name in parts.files}
    title = _title(cells, path.stem)
    assignment = Assignment(path.stem, title, questions, imports, variables, cells, files)
    return Master(path, parts, solved, text, assignment, drafts)


def _read(cells: list[Any]) -> list[Cell]:
    return [Cell(cell.cell_type, cell.source) for cell in cells]


def _title(cells: list[Cell], otherwise: str) -> str:
    headings = (HEADING.search(cell.source) for cell in cells if cell.kind == "markdown")
    return next((heading[1] for heading in headings if heading), otherwise)


def _students_version(parts: Converted) -> tuple[Any, list[Question]]:
    """Return the notebook without the metadata, where tests could hide, and its questions."""
    questions = {q.name: replace(q, cells=[], answer_cells=[]) for q in parts.questions}
    cells: list[Any] = []
    for cell in parts.student.cells:
        if not (source := PDF_MARK.sub("", cell.source)):
            continue
        new = _plain_cell(cell, source, len(cells))
        if question := questions.get(cell.metadata.get("question")):
            question.cells.append(new.id)
            if cell.metadata["answer"]:
                question.answer_cells.append(new.id)
            new.source = _with_library_setting(source, question) if "outputs" in new else source
        cells.append(new)
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    return notebook, [_finish(question, cells) for question in questions.values()]


def _plain_cell(cell: Any, source: str, place: int) -> Any:
    new = getattr(nbformat.v4, f"new_{cell.cell_type}_cell")(source, id=f"c{place}")
    if cell.cell_type == "markdown" and cell.metadata["answer"]:
        new.id = f"answer-{place}"
    elif cell.cell_type == "markdown" and cell.metadata.get("editable") is False:
        new.metadata.update(editable=False, deletable=False)  # A question's text.
    elif cell.metadata.get("cellView") == "form":
        new.metadata.update(cellView="form", jupyter={"source_hidden": True})
    attachments = cell.get("attachments", {})
    if pictures := {name: data for name, data in attachments.items() if name in source}:
        new.attachments = pictures
    return new


def _finish(question: Question, cells: list[Any]) -> Question:
    name = question.name
    if not re.fullmatch(r"[^\W\d]\w*", str(name)) or name.lower() in RESERVED:
        raise ValueError(f"the question name {name!r} is taken, or is not like a Python name.")
    if not (question.tests or question.answer_cells):
        raise ValueError(f"question {name} needs a solution, in Markdown or in code.")
    own = [cell for cell in cells if cell.id in question.cells]
    return replace(question, title=_title(_read(own), name))


def _with_library_setting(source: str, question: Question) -> str:
    """Tell each `check` in a question what the grader will allow, so that the two agree."""
    allowed, code = question.may_use_library, re.sub(r"(?m)^[%!].*", "", source)
    for node in ast.parse(code).body if re.search(r"(?m)^check\(", code) else []:
        match node:
            case ast.Expr(ast.Call(ast.Name("check"), _, keywords)):
                said = [ast.unparse(k.value) for k in keywords if k.arg == "may_use_library"]
                if said not in ([], [str(allowed)]):
                    raise ValueError(f"{question.name} and its check disagree on may_use_library.")
                if allowed and not said:
                    call = str(ast.get_source_segment(code, node))
                    keywords.append(ast.keyword("may_use_library", ast.Constant(True)))
                    source = source.replace(call, ast.unparse(node))
    return source


def _file(master: Path, setting: str, name: str) -> bytes:
    path = master.parent / name
    if Path(name).is_absolute() or ".." in Path(name).parts or not path.is_file():
        raise ValueError(f"`{setting}` lists {name}, which is not a file in the master's folder.")
    return path.read_bytes()
