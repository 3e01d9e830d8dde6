"""Time `release` on a master, and `check` on its own solutions: python benchmarks/questions.py

Without an argument, the master is the starter that `homework new` writes.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.authoring.new import STARTER
from kmeans_teacher.grading.notebooks import code_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("master", nargs="?", type=Path, default=STARTER)
    path = parser.parse_args().master
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "kmeans_teacher", "homework", "release", str(path)]
        start = time.perf_counter()
        subprocess.run([*command, "--out", out], check=True, capture_output=True)
        print(f"release: {time.perf_counter() - start:.1f} s")
    names: dict[str, Any] = {}
    for source in code_of(read_master(path).solved):
        start = time.perf_counter()
        exec(source, names)
        if source.startswith("check(") or "load_cases(" in source:
            print(f"{source.splitlines()[0][:40]}: {(time.perf_counter() - start) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
