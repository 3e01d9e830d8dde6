"""Run the bundled masters, and generate the students' versions: python tools/homework.py"""

from refresh import LESSONS, refresh

from kmeans_lab.grading.master import read_master
from kmeans_lab.grading.new import MASTERS
from kmeans_lab.grading.storage import write_file


def main() -> None:
    for path in sorted(MASTERS.glob("*.ipynb")):
        refresh(path)
        student_version = LESSONS / "homework" / path.name
        write_file(student_version, read_master(path).student_notebook.encode())
        print(f"Wrote {student_version}")


if __name__ == "__main__":
    main()
