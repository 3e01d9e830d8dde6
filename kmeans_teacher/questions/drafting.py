"""Run a master in a process of its own, collect its questions, and tell how strong each is."""

import io
import os
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, nullcontext, suppress
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import psutil

from kmeans_lab.homework.checker import passes, try_case
from kmeans_lab.homework.stored import read_task
from kmeans_lab.homework.watch import Answer
from kmeans_teacher.grading.limits import Limits, confine
from kmeans_teacher.grading.running.shell import start_shell
from kmeans_teacher.questions.mutants import mutants
from kmeans_teacher.questions.sources import Function, text_of
from kmeans_teacher.questions.writing import DRAFTS, Draft


def drafts_in(sources: dict[int, str], folder: Path, with_strength: bool) -> dict[int, Draft]:
    """Return the questions by the numbers of their cells, or raise what went wrong in a cell."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_collect, sources, folder, with_strength).result()


def _collect(sources: dict[int, str], folder: Path, with_strength: bool) -> dict[int, Draft]:
    os.chdir(folder)
    os.environ["MPLBACKEND"], sys.stdout, sys.stderr = "agg", io.StringIO(), io.StringIO()
    shell, drafts = start_shell(lambda statement: nullcontext(True)), dict[int, Draft]()
    for number, source in sources.items():
        shell.run_notebook_cell(source)
        for kind, text in (problem for problem in shell.problems if problem[0]):
            raise ValueError(f"in cell {number}, {kind}: {text}")
        if len(DRAFTS) > len(drafts) + 1:
            raise ValueError(f"cell {number} sets several questions. Give each a cell of its own.")
        if len(DRAFTS) > len(drafts):
            drafts[number] = DRAFTS[-1][0]
    confine(psutil.Process().memory_info().vms // 2**20 + Limits.megabytes, seconds=3600)
    for draft, functions in DRAFTS:
        draft.strength = _strength(draft, functions) if with_strength and functions else ""
    return drafts


def _strength(draft: Draft, functions: list[Function]) -> str:
    cases = [*read_task(draft.public).cases, *read_task(draft.hidden).cases]
    names = functions[0].__globals__

    def is_passed(source: str, seconds: float) -> bool:
        with patch.dict(names), suppress(Exception, SystemExit), ExitStack() as stack:
            if sys.platform != "win32":  # `2 ** n` for `n ** 2` can take any time in one line.
                signal.signal(signal.SIGPROF, lambda *_: sys.exit())
                stack.callback(signal.setitimer, signal.ITIMER_PROF, 0)
                signal.setitimer(signal.ITIMER_PROF, seconds)
            exec(source, names)
            return all(passes(case, try_case(Answer(names[draft.name]), case)) for case in cases)
        return False

    texts = [text_of(f) for f in functions if f.__qualname__.isidentifier()]
    start = time.process_time()
    if not is_passed("\n".join(texts), 60):
        return f"{draft.name} was not altered, because it is slow or needs its decorators."
    patience = 0.1 + 3 * (time.process_time() - start)
    altered = {change: new for text in texts for change, new in mutants(text).items()}
    passed = [f"\n    {change}" for change in altered if is_passed(altered[change], patience)]
    counts = f"{len(altered) - len(passed)} of {len(altered)} altered solutions"
    advice = " These pass. Add a case for any that is wrong:" if passed else ""
    return f"{draft.name}: the tests reject {counts}.{advice}{''.join(passed)}"
