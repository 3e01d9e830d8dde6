"""Read a master notebook with Otter, which strips the solutions and collects the tests."""

import ast
import base64
import inspect
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import nbformat
from otter.assign.assignment import Assignment as OtterConfig
from otter.assign.blocks import (
    BlockType,
    extract_all_fenced_otter_cells,
    get_cell_config,
    is_block_boundary_cell,
)
from otter.assign.notebook_transformer import NotebookTransformer
from otter.assign.solutions import ANSWER_CELL_TAG, strip_solutions_and_output
from otter.assign.tests_manager import AssignmentTestsManager
from otter.nbmeta_config import NBMetadataConfig
from otter.test_files.exception_test import ExceptionTestFile

from kmeans_lab.grading.assignment import Assignment, Question
from kmeans_lab.grading.notebooks import Cell, code_of, read_cells
from kmeans_lab.grading.statements import parse

# With these, the students' version runs without Otter.
SETTINGS = {"init_cell": False, "export_cell": False, "tests": {"ok_format": False}}
RESERVED = {"student", "status", "score", "max_score"}
PDF_MARK = re.compile(r"<!-- (BEGIN|END) QUESTION -->\s*")


@dataclass(frozen=True)
class Master:
    """A master notebook, and what is made from it."""

    path: Path
    cells: list[Cell]
    solution: list[str]  # Its code, without the tests.
    student_notebook: str
    assignment: Assignment


class _Tests(AssignmentTestsManager):
    def _add_test_case(self, question: Any, test_case: Any) -> None:
        """Escape the message, which Otter pastes between quotes as it is."""
        message = test_case.failure_message
        escaped = message and json.dumps(str(message), ensure_ascii=False)[1:-1]
        super()._add_test_case(question, replace(test_case, failure_message=escaped))


def read_master(path: Path) -> Master:
    """Return the master at `path`, or raise a ValueError that says what is wrong with it."""
    content = path.read_bytes()
    try:
        notebook = nbformat.reads(json.dumps(json.loads(content)), as_version=4)
    except Exception:
        raise ValueError(f"{path} is not a notebook.") from None
    try:
        return _convert(path, notebook)
    except Exception as error:  # Otter reports faults with many types, assertions among them.
        raise ValueError(f"{path} is not a usable master: {error}") from error


def _convert(path: Path, notebook: Any) -> Master:
    notebook.cells = extract_all_fenced_otter_cells([c for c in notebook.cells if c.source.strip()])
    config = OtterConfig(SETTINGS, require_valid_keys=True)
    config.master, config.lang = path.resolve(), "python"
    tests = _Tests(config)
    transformer = NotebookTransformer(config, tests)
    transformer.cell_factory.create_check_cells = lambda question: []  # Students have check().
    solved = transformer.transform_notebook(notebook).transformed_nb
    if config.tests.ok_format or config.tests.files or config.init_cell or config.export_cell:
        raise ValueError("init_cell, export_cell, ok_format and test files must stay off.")
    student = _tidy(strip_solutions_and_output(config, solved))
    sources = NBMetadataConfig({})
    tests.write_tests(sources, "")

    questions = _questions(notebook.cells, student, tests, sources.tests)
    cells = read_cells(json.dumps(solved).encode())
    wanted = list(dict.fromkeys(name for question in questions for name in _parameters(question)))
    imports = {name: line for name, line in _imports(cells).items() if name in wanted}
    text = nbformat.writes(student) + "\n"
    assignment = Assignment(
        name=path.stem,
        questions=questions,
        names=[name for name in wanted if name not in imports],
        imports=imports,
        cells=read_cells(text.encode()),
        files=_files(path.parent, config.files),
    )
    return Master(path, read_cells(json.dumps(notebook).encode()), code_of(cells), text, assignment)


def _tidy(student: Any) -> Any:
    """Return the notebook without the metadata, where tests and outputs could hide."""
    cells: list[Any] = []
    for cell in student.cells:
        if source := PDF_MARK.sub("", cell.source):
            new = getattr(nbformat.v4, f"new_{cell.cell_type}_cell")(source, id=f"c{len(cells)}")
            if cell.cell_type == "markdown" and ANSWER_CELL_TAG in cell.metadata.get("tags", []):
                new.id = f"answer-{len(cells)}"
            elif cell.cell_type == "markdown" and cell.metadata.get("editable") is False:
                new.metadata.update(editable=False, deletable=False)  # A question's text.
            attachments = cell.get("attachments", {})
            if pictures := {name: data for name, data in attachments.items() if name in source}:
                new.attachments = pictures
            cells.append(new)
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _questions(cells: list[Any], student: Any, tests: Any, sources: Any) -> list[Question]:
    configs = [get_cell_config(c) for c in cells if is_block_boundary_cell(c, BlockType.QUESTION)]
    ends = sum(is_block_boundary_cell(c, BlockType.QUESTION, end=True) for c in cells)
    if not configs:
        raise ValueError("it has no questions. Is it the students' version?")
    if ends < len(configs):
        raise ValueError("its last question has no `# END QUESTION` cell.")
    answer_cells = [cell.id for cell in student.cells if cell.id.startswith("answer")]
    if len(answer_cells) != sum(bool(config.get("manual")) for config in configs):
        raise ValueError("each manual question, and no other, needs a Markdown solution.")

    questions: dict[str, Question] = {}
    for config in configs:
        name = config["name"]
        if not re.fullmatch(r"[^\W\d]\w*", str(name)) or name.lower() in RESERVED | {*questions}:
            raise ValueError(f"the question name {name!r} is taken, or is not like a Python name.")
        if bool(config.get("manual")) == (name in sources):
            raise ValueError(f"question {name} needs either tests or `manual: true`.")
        question = Question(
            name,
            float(tests.determine_question_point_value(tests._questions[name])),
            sources.get(name, ""),
            bool(config.get("may_use_library")),
            answer_cells.pop(0) if config.get("manual") else "",
        )
        if len(_test_cases(question)) != len(tests._tests_by_question[name]):
            raise ValueError(f"two tests of question {name} have the same name.")
        questions[name.lower()] = question
    return list(questions.values())


def _test_cases(question: Question) -> list[Any]:
    return ExceptionTestFile.from_string(question.tests).test_cases if question.tests else []


def _parameters(question: Question) -> list[str]:
    """Return the names that a question's tests take from the notebook."""
    functions = [case.body.test_func for case in _test_cases(question)]
    return [name for test in functions for name in inspect.signature(test).parameters]


def _imports(cells: list[Cell]) -> dict[str, str]:
    return {
        alias.asname or alias.name.split(".")[0]: ast.unparse(code)
        for source in code_of(cells)
        for code in parse(source)
        if isinstance(code, ast.Import | ast.ImportFrom)
        for alias in code.names
    }


def _files(folder: Path, names: list[str]) -> dict[str, str]:
    for name in names:
        if Path(name).is_absolute() or ".." in Path(name).parts or not (folder / name).is_file():
            raise ValueError(f"`files` lists {name}, which is not a file in the master's folder.")
    return {name: base64.b64encode((folder / name).read_bytes()).decode() for name in names}
