"""Generate what follows from the masters and tools/cases/: python tools/homework.py [cases [TASK]]

That is the cases that `check` tries, then the masters' outputs and the students' versions.
"""

import json
import re
import sys

from cases import RECIPES, words_for
from refresh import LESSONS, refresh

from kmeans_lab.homework.stored import to_json
from kmeans_lab.homework.tasks import DATA
from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import MASTERS
from kmeans_teacher.questions.recipe import build


def _rounded_number(text: str) -> float:
    return 0.0 if abs(float(text)) < 1e-13 else float(f"{float(text):.12g}")


def rounded(text: str) -> str:
    """Drop the last digits, which vary between machines, and give each case a line."""
    data = json.loads(text, parse_float=_rounded_number)
    return (
        re.sub(r'(?=\{"(inputs|conditions)")', "\n", json.dumps(data, separators=(",", ":"))) + "\n"
    )


def main() -> None:
    masters = [read_master(path).assignment for path in MASTERS.glob("*.ipynb")]
    assignments = [[question.name for question in master.tested] for master in masters]
    for name in sys.argv[2:] or RECIPES:
        task = build(name, RECIPES[name])
        task["may_use_library"] = name == "cluster_profiles"
        task["groups"] = [words_for(name, group.pop("corner")) | group for group in task["groups"]]
        task["beside"] = next((names for names in assignments if name in names), [])
        write_file(DATA / f"{name}.json", rounded(to_json(task)).encode())
        print(f"{name}: {sum(len(group['cases']) for group in task['groups'])} cases")
    for path in [] if sys.argv[1:2] == ["cases"] else sorted(MASTERS.glob("*.ipynb")):
        refresh(path)
        student_version = LESSONS / "homework" / path.name
        write_file(student_version, read_master(path).student_notebook.encode())
        print(f"Wrote {student_version}")


if __name__ == "__main__":
    main()
