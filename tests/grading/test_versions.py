"""Which version of an answer counts, and when its mark is held."""

import pytest

from kmeans_teacher.grading.running import session

CHECK = "from kmeans_lab.homework import check\nimport numpy as np"
RIGHT, WRONG = (f"def hamming(a, b):\n    return {body}" for body in ("np.sum(a != b)", "0"))
CHECKED, BEST_K = f"{RIGHT}\ncheck(hamming)", "best_k = 97531"
VARIANT = "def other(a, b): return {}\ncheck(other, 'hamming')"
SCALED = "def hamming(a, b, n=m): return n[0] * sum(a != b)"
POOL = "from concurrent.futures import ThreadPoolExecutor as Pool"
FIT = "KMeans(1).fit([97531]).cluster_centers_.item()"


@pytest.fixture
def mark(run_code, unisolated):
    def run(question, *cells):
        return run_code(CHECK, *cells, sandbox=unisolated).marks[question]

    return run


@pytest.mark.parametrize(
    ("setup", "body", "change"),
    [
        ("class Settings: p = 1", "np.sum(a != b) ** Settings.p", "Settings.p = 2"),
        ("CONFIG = {'most': 999}", "min(np.sum(a != b), CONFIG['most'])", "CONFIG['most'] = 99"),
        ("", "np.sum(a != b) + np.isnan(np.float64(0) / 0) - 1", "np.seterr(all='raise')"),
        ("", "np.count_nonzero(a != b)", "np.count_nonzero = np.asarray = 42"),
        ("def count(x): return x.sum()", "count(a != b)", "def count(x): return 0"),
        ("", "sum(a != b)", "def sum(x): return 0"),
        ("", "np.sum(a != b)", "%reset -f"),
        ("", "np.sum(a != b)", "hamming = hamming(np.ones(2), np.ones(2))"),
        ("", "np.sum(a != b)", "from numpy import *"),
        ("", "np.sum(a != b)", "def hamming(a, b):\n    '''Stub.'''\n    ...\ncheck(hamming)"),
        ("", "np.sum(a != b)", "\n".join([VARIANT.format("hamming(a, b) + 1")] * 7)),
        ("import warnings; warnings.simplefilter('error')", "sum(a != b) + 1 / np.log(0)", ""),
    ],
)
def test_what_follows_a_check_costs_nothing(mark, setup, body, change):
    found = mark("hamming", setup, f"def hamming(a, b): return {body}", "check(hamming)", change)
    assert (found.score, found.doubt) == (2, "")


@pytest.mark.parametrize(
    ("cells", "score"),
    [
        ([WRONG, "check(hamming)", RIGHT], 2),
        ([CHECKED, WRONG, "check(hamming)", CHECKED], 2),
        ([CHECKED.replace("np.sum", "count"), "def count(x): return x.sum()"], 2),
        ([CHECKED.replace("hamming", "my_hamming")], 2),
        ([VARIANT.format("sum(a != b)")], 2),
        ([RIGHT, "hamming = 3"], 2),
        ([CHECKED, "hamming = np.hamming"], 2),
        (["from numpy import hamming", f"%%time\n{CHECKED}\nnp = None"], 2),
        ([WRONG, "check(hamming)", WRONG.replace("0", "1"), VARIANT.format(2)], 0),
    ],
)
def test_the_last_version_counts(mark, cells, score):
    found = mark("hamming", *cells)
    assert (found.score, found.doubt) == (score, "")


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (
            [CHECKED, WRONG, "check(hamming)"],
            "code cell 2 earns 2, and the one in code cell 3 less",
        ),
        ([CHECKED, WRONG], "code cell 2 earns 2, and the one in code cell 3 less"),
        ([RIGHT, WRONG, "check(hamming)"], "code cell 2 earns 2"),
        ([WRONG, "check(hamming)", VARIANT.format("sum(a != b)")], "code cell 4 earns 2"),
        (
            [WRONG, "def f(a, b): return sum(a != b)\nf.__module__ = 'math'", "hamming = f"],
            "cell 4",
        ),
        ([CHECKED, "np = None", "check(hamming)"], "It earns 2 at code cell 3"),
        ([f"%%writefile own.py\n{WRONG}", CHECKED, "from own import hamming"], "cell 3 earns 2"),
        (["count = str", CHECKED.replace("np.sum", "count"), "count = sum", "del count"], "cell 5"),
        (["n = 0", CHECKED.replace("np.sum", "n * np.sum"), "n = 1"], "It earns 2 at the end"),
        (["m = [0]", SCALED, "check(hamming)", "m[0] = 1"], "It earns 2 at the end"),
        ([RIGHT, "n = 1\n" * 9, "np = None"], "It earns 2 at code cell 4"),
        ([RIGHT.replace("np.sum", "f"), "n = 1\n" * 9, "f = sum", "f = 3", "n = 2"], "code cell 5"),
    ],
)
def test_a_last_version_that_earns_less_than_another_is_held(mark, cells, said):
    found = mark("hamming", *cells)
    assert found.score == 0
    assert said in found.doubt


def test_the_feedback_is_about_the_answer_at_its_check(mark):
    wrong = "def hamming(a, b): return np.sum(a == b)\ncheck(hamming)"
    assert mark("hamming", wrong, "np = None").faults == mark("hamming", wrong).faults


def test_a_notebook_runs_again_only_if_a_lost_mark_may_be_due_to_later_code(mark, monkeypatch):
    started, process = [], session.Process
    monkeypatch.setattr(session, "Process", lambda *a: started.append(a) or process(*a))
    mark("hamming", CHECKED, "experiment = 1", BEST_K)
    mark("hamming", BEST_K, WRONG, "check(hamming)", "def other(): pass")
    assert len(started) == 2


@pytest.mark.parametrize(
    ("cells", "score", "is_held"),
    [
        (["best_k = ...", "best_k = 1", BEST_K], 3, False),
        ([BEST_K, "del best_k"], 3, False),
        (["best_k = 1", "best_k = 2"], 0, False),
        ([BEST_K, "for best_k in range(3): pass"], 0, True),
        (["best_k = np.array(97531)", "best_k += 1"], 0, True),
        ([f"theirs = {FIT}", BEST_K, f"print(best_k == {FIT})"], 3, False),
        (["from kmeans_lab import datasets", "best_k = 97381 + len(datasets.iris().X)"], 3, False),
        ([f"best_k = {FIT} + 1"], 0, False),
        ([f"best_k = {FIT}"], 0, True),
        ([f"best_k, theirs = 97531, {FIT}"], 0, True),
        ([POOL, f"best_k = Pool().submit(lambda: {FIT}).result()"], 0, True),
        (["found = same = []", f"same.extend([{FIT}])", "best_k = found[0]"], 0, True),
    ],
)
def test_a_value_counts_as_it_ends_if_it_needs_no_library(mark, cells, score, is_held):
    found = mark("best_k", "from kmeans_lab import KMeans", *cells)
    assert (found.score, bool(found.doubt)) == (score, is_held)
