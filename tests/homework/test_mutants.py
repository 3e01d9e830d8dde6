"""Alter each master solution in every small way. Only harmless changes may keep their marks."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from kmeans_lab.homework import checker, require
from kmeans_lab.homework.tasks import NAMES
from kmeans_teacher.grading.limits import Limits
from kmeans_teacher.grading.notebooks import Cell, code_of
from kmeans_teacher.grading.running.sandbox import make_sandbox
from kmeans_teacher.grading.running.scoring import score_notebook
from kmeans_teacher.questions.mutants import mutants

LINES = Path(__file__).with_name("equivalent_mutants.txt").read_text("utf-8").splitlines()
EQUIVALENT = {line.strip() for line in LINES if line.startswith("    ")}


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """Dozens of the mutants never end, and the masters' own loops are short."""
    try_case = checker.try_case

    def try_briefly(answer, case, **options):
        return try_case(answer, replace(case, lines=40_000), **options)

    monkeypatch.setattr(checker, "try_case", try_briefly)


def expected_to_pass(task, altered):
    return {change for change in altered if f"{task}: {change}" in EQUIVALENT}


@pytest.mark.parametrize("task", sorted({*NAMES} - {"to_polar", "count_neighbors", "one_hot"}))
def test_check_rejects_every_mutant_that_differs(definitions, solutions, task):
    passed, altered = set(), mutants(definitions[task])
    for change, source in altered.items():
        exec(source, names := solutions())
        try:
            require(names[task])
            passed.add(change)
        except AssertionError:
            pass
    assert len(altered) >= 5
    assert passed == expected_to_pass(task, altered)


@pytest.mark.parametrize("number", range(3))
def test_the_grader_gives_full_marks_to_just_the_same_mutants(masters, definitions, number):
    """Each mutant becomes a question of its own, so that one worker serves them all."""
    assignment = masters[number].assignment
    cells = [
        Cell("code", code_of(masters[number].solved)[0]),
        Cell("code", "\n".join(definitions.values())),
    ]
    questions, expected = [], set()
    for question in assignment.tested:
        altered = mutants(definitions[question.name])
        for change, source in altered.items():
            name = f"mutant_{len(questions)}"
            rename = re.compile(rf"(?<!')\b{question.name}\b(?![' ])").sub
            tests = [
                replace(
                    t,
                    source=rename(name, t.source),
                    parameters=[rename(name, p) for p in t.parameters],
                )
                for t in question.tests
            ]
            questions.append(replace(question, name=name, tests=tests))
            cells.append(Cell("code", source.replace(f"def {question.name}", f"def {name}")))
            expected |= {name} if change in expected_to_pass(question.name, altered) else set()
    run = score_notebook(
        replace(assignment, questions=questions),
        cells,
        make_sandbox(Limits(seconds=2, isolated=False)),
    )
    assert {q.name for q in questions if run.marks[q.name].score == q.points} == expected
    assert not run.notes
