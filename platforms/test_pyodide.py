"""The engine's and the checker's own tests, in a Python whose integers have 32 bits."""

import re
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
# These start a process or draw, which Pyodide's core cannot.
CANNOT = ["same_mutants", "on_a_pipe", "nothing_but_numpy", "a_plot_inside", "loads_only_numpy"]
CANNOT += ["Series", "NA]"]  # These take a value from pandas as their module loads.
CANNOT += ["another_thread"]  # It has no threads either.
CANNOT += ["pickled_steps"]  # It compares printed arrays, and here a pickle's int64 is printed.


def test_the_engine_and_check_pass_in_pyodide(cache):
    command = ["node", HERE / "in_pyodide.mjs", cache / "pyodide", HERE.parent]
    command += [
        "tests/engine",
        "tests/homework",
        "tests/exam/test_problems.py",
        "-k",
        f"not ({' or '.join(CANNOT)})",
    ]
    run = subprocess.run(command, capture_output=True, text=True)
    print(run.stdout[-4000:], run.stderr[-2000:])
    assert run.returncode == 0
    assert int(re.search(r"(\d+) passed", run.stdout)[1]) > 300
