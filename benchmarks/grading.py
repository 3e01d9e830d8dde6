"""Time `homework grade` on a class beside `otter run` on each file, and time `check`.

python benchmarks/grading.py [--students 200] [--otter-sample 8]

`otter run` takes seconds a file, so it is timed on a sample of the class and scaled up.
"""

import argparse
import ast
import contextlib
import csv
import io
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat

from kmeans_lab.homework import check
from kmeans_lab.homework.tasks import NAMES
from kmeans_teacher.grading.authoring.master import Master, read_master
from kmeans_teacher.grading.authoring.new import MASTERS
from kmeans_teacher.grading.notebooks import code_of

MISTAKES = [
    ("np.sqrt(np.sum(difference**2))", "np.sum(difference**2)"),
    ("mean(axis=0)", "mean()"),
    ("replace=False", "replace=True"),
    ("gaps <= radius", "gaps < radius"),
    ("weights=weights[members]", "weights=None"),
    ("count = 0", "count = 1"),
    ("def inertia(X, labels, centers):", "def inertia(X, labels, centers)"),
]
ENDLESS = ("count += 1", "count += 1\n        tol = -1")  # One student in 50 writes this.


def make_class(master: Master, size: int, folder: Path) -> list[Path]:
    """Write notebooks in which each mistake is made with a chance of one in five."""
    rng, paths = random.Random(0), []
    for number in range(size):
        mistakes = [mistake for mistake in MISTAKES if rng.random() < 0.2]
        mistakes += [ENDLESS] * (number % 50 == 49)
        notebook = nbformat.reads(master.student_notebook, as_version=4)
        code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        for cell, solution in zip(code_cells, code_of(master.solved), strict=True):
            for right, wrong in mistakes:
                solution = solution.replace(right, wrong)
            cell.source = f"{solution}\n# Student {number}"
        paths.append(folder / f"student{number:03}.ipynb")
        nbformat.write(notebook, paths[-1])
    return paths


def run(*arguments: object, folder: Path) -> float:
    """Return the seconds that `python -m ARGUMENTS` takes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", *map(str, arguments)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def time_grading(size: int, sample: int, folder: Path) -> None:
    master = read_master(MASTERS / "hw1_build_kmeans.ipynb")
    (folder / "class").mkdir()
    paths = make_class(master, size, folder / "class")
    run("kmeans_teacher", "homework", "release", master.path, "--out", "release", folder=folder)
    grade = ["kmeans_teacher", "homework", "grade", master.path, "class", "--out", "out"]
    ours, again = run(*grade, folder=folder), run(*grade, folder=folder)
    with open(folder / "out" / "grades.csv", encoding="utf-8-sig") as file:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}

    otter, agreed = 0.0, 0
    for path in paths[:sample]:  # None of the first 49 loops forever, which Otter would never end.
        otter += run("otter", "run", path, "-a", "release/gradescope.zip", folder=folder)
        tests = json.loads((folder / "results.json").read_bytes())["tests"]
        agreed += abs(sum(test.get("score", 0) for test in tests) - scores[path.stem]) < 1e-3
    theirs = otter / sample * size
    print(f"homework grade, {size} students, isolated: {ours:.1f} s; run again: {again:.1f} s")
    print(f"otter run: {otter / sample:.1f} s a file over {sample} files, so {theirs:.0f} s")
    print(f"ratio: {theirs / ours:.1f}x; same score on {agreed} of {sample} files")


def time_check() -> None:
    """Time every task on the masters' solutions, which are the slowest: they pass every case."""
    seconds = {}
    for path in sorted(MASTERS.glob("*.ipynb")):
        names: dict[str, Any] = {}
        for node in ast.parse("\n".join(code_of(read_master(path).solved))).body:
            if isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), names)
        with contextlib.redirect_stdout(io.StringIO()):
            for task in {*NAMES} & names.keys():
                start = time.perf_counter()
                check(names[task])
                seconds[task] = time.perf_counter() - start
    slowest = max(seconds, key=seconds.__getitem__)
    print(f"check, slowest of {len(seconds)} tasks: {seconds[slowest] * 1000:.0f} ms ({slowest})")

    code = "from kmeans_lab.homework import check; import math; check(math.dist, 'distance')"
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    print(f"check, with starting Python and importing: {time.perf_counter() - start:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--otter-sample", type=int, default=8, choices=range(1, 50), metavar="N")
    arguments = parser.parse_args()
    time_check()
    with tempfile.TemporaryDirectory() as folder:
        sample = min(arguments.otter_sample, arguments.students)
        time_grading(arguments.students, sample, Path(folder))


if __name__ == "__main__":
    main()
