"""Generate what follows from the masters and from tools/cases/: python tools/homework.py [cases]

That is the cases that `check` tries, then the masters' outputs and the students' versions.
"""

import sys

from cases import RECIPES
from cases.recipe import build, to_text
from refresh import LESSONS, refresh

from kmeans_lab.homework.tasks import DATA
from kmeans_teacher.course.files import write_file
from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import MASTERS


def main() -> None:
    for name, recipe in RECIPES.items():
        groups = build(name, recipe)
        write_file(DATA / f"{name}.json", to_text(groups).encode())
        print(f"{name}: {sum(len(group['cases']) for group in groups)} cases")
    for path in [] if sys.argv[1:] == ["cases"] else sorted(MASTERS.glob("*.ipynb")):
        refresh(path)
        student_version = LESSONS / "homework" / path.name
        write_file(student_version, read_master(path).student_notebook.encode())
        print(f"Wrote {student_version}")


if __name__ == "__main__":
    main()
