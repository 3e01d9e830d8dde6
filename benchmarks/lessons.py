"""Run each lesson top to bottom in a fresh kernel on one core: python benchmarks/lessons.py

The time includes starting the kernel and the imports. The memory is the kernel's peak resident
size. Linux only. Exits with an error if a lesson is over either limit.
"""

import os
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

import nbformat
from nbclient import NotebookClient

LESSONS = Path(__file__).resolve().parent.parent / "notebooks"
MOST_SECONDS, MOST_MEGABYTES = 10, 500
ROUNDS = 3
# getrusage would not do: its peak carries over from the process that started the kernel.
PRINT_PEAK_KIB = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def run(path: Path) -> tuple[float, float]:
    """Return the seconds and the peak megabytes of one run of a notebook."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PRINT_PEAK_KIB))
    client = NotebookClient(notebook, kernel_name="python3", extra_arguments=["--log-level=ERROR"])
    started = perf_counter()
    client.execute(cwd=path.parent)
    return perf_counter() - started, int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # The kernels inherit this.
    print(f"| Lesson | Seconds (median of {ROUNDS}) | Peak MB |\n|---|---|---|")
    over = []
    for path in sorted(LESSONS.glob("*.ipynb")):
        times, peaks = zip(*(run(path) for _ in range(ROUNDS)), strict=True)
        print(f"| {path.stem} | {median(times):.1f} | {max(peaks):.0f} |", flush=True)
        if median(times) > MOST_SECONDS or max(peaks) > MOST_MEGABYTES:
            over.append(path.stem)
    if over:
        sys.exit(f"Over {MOST_SECONDS} s or {MOST_MEGABYTES} MB: {', '.join(over)}")


if __name__ == "__main__":
    main()
