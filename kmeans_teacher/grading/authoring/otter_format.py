"""All that we ask of Otter: strip a master's solutions, collect its tests, and lay out the zip.

This uses Otter's private members, which is why pyproject.toml pins its minor version.
"""

import ast
import contextlib
import tempfile
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from otter.assign.assignment import Assignment as OtterConfig
from otter.assign.blocks import (
    BlockType,
    extract_all_fenced_otter_cells,
    get_cell_config,
    is_assignment_config_cell,
    is_block_boundary_cell,
)
from otter.assign.notebook_transformer import NotebookTransformer
from otter.assign.solutions import ANSWER_CELL_TAG, strip_solutions_and_output
from otter.assign.tests_manager import AssignmentTestsManager
from otter.generate import main as otter_generate
from otter.nbmeta_config import NBMetadataConfig
from otter.test_files.abstract_test import TestFile

from kmeans_teacher.grading.assignment import Question, Test

# With these, the students' version runs without Otter.
SETTINGS = {"init_cell": False, "export_cell": False, "tests": {"ok_format": False}}
ASSIGNMENT_KEYS = set(OtterConfig({})._get_names_to_attrs())


@dataclass(frozen=True)
class Converted:
    """A master in parts. Cells have "question", "block" and "answer" in their metadata."""

    cells: list[Any]
    solved: Any
    student: Any
    questions: list[Question]  # Without their titles and cells.
    test_files: dict[str, str]
    settings: list[tuple[str, str, dict[str, Any]]]  # The kind of block, where it is, what it says.
    files: list[str]
    requirements: list[str] | str


class _Tests(AssignmentTestsManager):
    """Keeps each test's settings as they were written, since Otter passes over unknown ones."""

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.written: list[tuple[str, str, dict[str, Any]]] = []

    def read_test(self, cell: Any, question: Any) -> None:
        settings, _ = self._parse_test_config(cell.source.splitlines())
        self.written.append(("test", f"a test of question {question.name}", settings))
        super().read_test(cell, question)

    def _format_test(self, name: str, points: Any, all_or_nothing: bool, test_cases: Any) -> Any:
        """Leave out the messages, which Otter would paste between quotes. Only we show them."""
        test_cases = [replace(c, failure_message=None, success_message=None) for c in test_cases]
        return super()._format_test(name, points, all_or_nothing, test_cases)


def convert(path: Path, notebook: Any) -> Converted:
    """Return the parts of a master. Otter reports faults with many types of error."""
    notebook.cells = extract_all_fenced_otter_cells([c for c in notebook.cells if c.source.strip()])
    configs = _mark_questions(notebook.cells)
    config = OtterConfig(SETTINGS)
    config.master, config.lang = path.resolve(), "python"
    tests = _Tests(config)
    transformer = NotebookTransformer(config, tests)
    transformer.cell_factory.create_check_cells = lambda question: []  # Students have check().
    solved = transformer.transform_notebook(notebook).transformed_nb
    name = None
    for cell in reversed(solved.cells):  # Otter adds a cell for an answer just before its solution.
        name = cell.metadata.setdefault("question", name)
    if config.tests.ok_format or config.tests.files or config.init_cell or config.export_cell:
        raise ValueError("init_cell, export_cell, ok_format and test files must stay off.")
    student = strip_solutions_and_output(config, solved)
    for cell in student.cells:
        cell.metadata["answer"] = ANSWER_CELL_TAG in cell.metadata.get("tags", [])
    if len({str(written["name"]).lower() for written in configs}) < len(configs):
        raise ValueError("two questions have the same name.")
    questions = [_question(written, tests) for written in configs]
    sources = NBMetadataConfig({})
    tests.write_tests(sources, "")

    whole = [get_cell_config(cell) for cell in notebook.cells if is_assignment_config_cell(cell)]
    settings = [("assignment", "the assignment's config", written) for written in whole]
    settings += [("question", f"question {written['name']}", written) for written in configs]
    parts = notebook.cells, solved, student, questions, sources.tests
    return Converted(*parts, [*settings, *tests.written], config.files, config.requirements or [])


def _mark_questions(cells: list[Any]) -> list[dict[str, Any]]:
    """Note on each cell which question and block it is in, and return the questions' settings."""
    configs, name, block = [], None, ""
    for cell in cells:
        begins = [b.name for b in BlockType if is_block_boundary_cell(cell, b)]
        ends = [b.name for b in BlockType if is_block_boundary_cell(cell, b, end=True)]
        if "QUESTION" in begins:
            configs.append(get_cell_config(cell))
            name = configs[-1].get("name") if isinstance(configs[-1], dict) else None
        name = None if "QUESTION" in ends else name
        block = "".join(begins) if begins or ends else block
        cell.metadata.update(question=name, block="" if begins else block)
    if name is not None:
        raise ValueError("its last question has no `# END QUESTION` cell.")
    return configs


def _question(written: dict[str, Any], manager: Any) -> Question:
    name = written["name"]
    points = float(manager.determine_question_point_value(manager._questions[name]))
    if bool(written.get("manual")) == bool(manager._tests_by_question[name]):
        raise ValueError(f"question {name} needs either tests or `manual: true`.")
    tests: dict[str, Test] = {}
    if not written.get("manual"):
        info = manager._create_test_file_info(name)
        for case in TestFile.resolve_test_file_points(info["points"], info["test_cases"]):
            function: Any = ast.parse(case.body).body[0]
            if function.name in tests:
                raise ValueError(f"two tests of question {name} have the same name.")
            parameters = [argument.arg for argument in function.args.args]
            hidden, message = bool(case.hidden), str(case.failure_message or "")
            tests[function.name] = Test(case.body, parameters, case.points, hidden, message)
    switches = [bool(written.get(key)) for key in ("all_or_nothing", "may_use_library")]
    return Question(name, name, points, [*tests.values()], switches[0], switches[1])


def autograder_files(test_files: dict[str, str], requirements: list[str]) -> dict[str, bytes]:
    """Return the files of the zip that Otter makes for Gradescope."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("tests").mkdir()
        for name, source in test_files.items():
            Path("tests", f"{name}.py").write_text(source, encoding="utf-8")
        Path("requirements.txt").write_text("\n".join(requirements), encoding="utf-8")
        otter_generate(output_path="otter.zip")
        with zipfile.ZipFile("otter.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}
