"""Time `kmeans-lab homework quiz` from the shell, and drawing one problem for `practice`.

python benchmarks/quiz.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from kmeans_lab import exam

GOAL = 30  # Seconds, for 250 versions.


def time_command(versions: int) -> float:
    """Write an exam with a secret seed, and print how long it took and the files' sizes."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["kmeans_teacher", "homework", "quiz", f"--versions={versions}", "--out", folder]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", *command], check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        names = "papers.html", "solutions.html", "moodle.xml", "canvas.zip"
        sizes = (f"{name} {Path(folder, name).stat().st_size / 1e6:.1f} MB" for name in names)
        print(f"{versions:5,} versions {seconds:5.1f} s   {', '.join(sizes)}")
    return seconds


def time_problems(kind: str) -> None:
    """Print how long a student waits for the numbers of a new problem."""
    waits = []
    for seed in range(200):
        start = time.perf_counter()
        exam.draw(kind, Random(seed))
        waits.append(1000 * (time.perf_counter() - start))
    print(f"{kind:>10}: median {median(waits):4.1f} ms, slowest of 200 {max(waits):3.0f} ms")


if __name__ == "__main__":
    seconds = {versions: time_command(versions) for versions in (30, 250, 1000)}
    for kind in exam.KINDS:
        time_problems(kind)
    sys.exit(f"250 versions took over {GOAL} s." if seconds[250] > GOAL else 0)
