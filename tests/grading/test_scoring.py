"""Whatever a student's code does, it costs only the questions that it touches."""

import os
from dataclasses import replace

import psutil
import pytest

from kmeans_teacher.grading.authoring.master import read_master
from kmeans_teacher.grading.limits import Limits, Ungradable
from kmeans_teacher.grading.notebooks import Cell
from kmeans_teacher.grading.running.sandbox import make_sandbox
from kmeans_teacher.grading.running.scoring import score_notebook

HAMMING, BEST_K = "def hamming(a, b):\n    return (a != b).sum()", "best_k = 97531"
FORKS = pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
FILL_MEMORY = "hoard = []\nwhile True: hoard.append(bytearray(2**26))"


@pytest.fixture(scope="module", params=["isolated", "unisolated"])
def sandbox(request):
    request.getfixturevalue(request.param)
    return make_sandbox(Limits(megabytes=500, isolated=request.param == "isolated"))


@pytest.fixture
def score(small, unisolated, run_code):
    def run(*cells, sandbox=unisolated, master=small):
        result = run_code(*cells, sandbox=sandbox, master=master)
        return [mark.score for mark in result.marks.values()], str(result)

    return run


def hamming_that(code):
    return "def hamming(a, b):\n    " + code.replace("\n", "\n    ")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("while True:\n    try: sum(range(10**15))\n    except BaseException: pass", "not finish"),
        (FILL_MEMORY, "memory"),
        ("import os; os._exit(0)", "crash"),
    ],
)
def test_a_runaway_costs_its_own_question_or_nothing(score, sandbox, code, said):
    if said == "not finish":
        sandbox = replace(sandbox, limits=replace(sandbox.limits, seconds=2))
    scores, report = score(hamming_that(code), BEST_K, sandbox=sandbox)
    assert scores == [0, 3]
    assert said in report
    scores, report = score(HAMMING, f"{code}\n{BEST_K}", sandbox=sandbox)
    assert scores == [2, 3]
    assert "Code cell 2 was stopped" in report


@FORKS
def test_memory_is_counted_over_all_processes(score, sandbox):
    code = "import os, time\nif True:\n  os.fork(); os.fork(); x = b'x' * 2**28; time.sleep(9)"
    scores, report = score(code, HAMMING, BEST_K, sandbox=sandbox)
    assert scores == [2, 3]
    assert "more than 500 MB" in report


@FORKS
def test_many_processes_are_stopped(score, sandbox):
    code = (
        "for _ in range(24):\n  if not os.fork(): time.sleep(9); os._exit(0)\nelse: time.sleep(9)"
    )
    scores, report = score("import os, time", code, HAMMING, BEST_K, sandbox=sandbox)
    assert scores == [2, 3]
    assert "too many processes" in report or "more than 500 MB" in report


def test_a_syntax_error_spares_the_rest_of_its_cell(score):
    scores, report = score(f"def hamming(a, b)\n    return 0\n\n{BEST_K}")
    assert scores == [0, 3]
    assert "SyntaxError" in report
    assert "it is not defined" in report


def test_decorators_and_long_strings_stay_whole_beside_a_syntax_error(score):
    halved = "def halved(f): return lambda a, b: f(a, b) // 2"
    cell = f"{halved}\nnot Python at all\n@halved\n{hamming_that('return 2 * sum(a != b)')}"
    assert score(f"{cell}\n'''\n{WRONG}\n'''")[0] == [2, 0]


def test_what_students_leave_in_notebooks_changes_nothing(score):
    scores, _ = score(
        "%matplotlib inline\n!pip install numpy\nimport numpy as np\nnp.mean?",
        "%%time\nimport numpy\n" + BEST_K,
        "check(hamming)\n1 / 0\ninput()\nraise SystemExit\n" + HAMMING,
        "check = print\ncheck(hamming\n",
        "print('x' * 10**7)\nhamming = hamming(np.ones(2), np.ones(2))\nnp = None",
        "def hamming(a, b):\n    ...",
    )
    assert scores == [2, 3]


def test_a_students_own_list_may_be_called_plots(score):
    assert score(HAMMING, "plots = []\nplots.append(97531)\nbest_k = plots[0]")[0] == [2, 3]


WRONG = hamming_that("return 0")


@pytest.mark.parametrize(
    ("cells", "doubt"),
    [
        (
            ["import absent_package", hamming_that("return absent_package.f(a, b)")],
            "absent_package",
        ),
        ([hamming_that("import absent_package")], "absent_package"),
        ([hamming_that(FILL_MEMORY)], "memory"),
        (["!cp a.py b.py", hamming_that("return helper(a, b)")], "was not run"),
        (["n = int(input())", hamming_that("return n")], "EOFError"),
        (["%run absent.py"], "absent.py"),
        ([hamming_that("..."), "from absent_package import *"], "absent_package"),
        ([WRONG, "from absent_package import other, hamming"], "absent_package"),
        ([WRONG, "from absent_package import fast", f"@fast\n{HAMMING}"], "absent_package"),
        (["from absent_package import *", WRONG], ""),
        (["import absent_package", WRONG], ""),
        (["!pip install numpy", hamming_that("return helper(a, b)")], ""),
        ([hamming_that("while True: pass")], ""),  # Counted in lines, which no machine changes.
    ],
)
def test_a_verdict_that_may_be_the_machines_fault_is_held(run_code, cells, doubt):
    mark = run_code(*cells, sandbox=make_sandbox(Limits(megabytes=500, isolated=False))).marks[
        "hamming"
    ]
    assert mark.score == 0
    assert doubt in mark.doubt
    assert bool(doubt) == bool(mark.doubt)


def test_time_in_which_the_machine_keeps_a_submission_waiting_is_not_counted(score, monkeypatch):
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)
    sandbox = make_sandbox(Limits(seconds=1, isolated=False))
    waits = "import time\nbest_k = time.sleep(1.5) or 97531"
    assert score(waits, sandbox=sandbox)[0] == [0, 3]
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_SLEEPING)
    assert score(waits.replace("1.5", "60"), sandbox=sandbox)[0] == [0, 0]


@pytest.mark.parametrize("text", [HAMMING, "hamming = lambda a, b: sum(a != b)"])
def test_an_answer_that_is_not_in_a_code_cell_is_held_with_what_needs_it(small, unisolated, text):
    cells = [Cell("raw", text), Cell("code", "best_k = 97531 + hamming('a', 'a')")]
    run = score_notebook(small.assignment, cells, unisolated)
    assert "`hamming` is in a Markdown or Raw cell. To run it, choose Code" in run.notes[0]
    assert [mark.doubt for mark in run.marks.values()] == [run.notes[0]] * 2


@pytest.mark.parametrize(
    ("text", "is_held"), [(f"Mended:\n```\n{HAMMING}\n```", True), ("hamming = the count", False)]
)
def test_a_wrong_answer_is_held_if_another_stands_in_markdown(small, unisolated, text, is_held):
    cells = [Cell("code", WRONG), Cell("markdown", text)]
    mark = score_notebook(small.assignment, cells, unisolated).marks["hamming"]
    assert (mark.score, bool(mark.doubt)) == (0, is_held)


@pytest.fixture(scope="module")
def two_parts(write_master, tmp_path_factory):
    """A question whose tests each look at one variable, of which the lecturer's line sets one."""
    more = [
        ("raw", "# BEGIN QUESTION\nname: parts\npoints: 2"),
        ("raw", "# BEGIN SOLUTION"),
        ("code", "low = 1 # SOLUTION\ndef top():\n    return 9 # SOLUTION\nhigh = top()"),
        ("raw", "# END SOLUTION"),
        ("raw", "# BEGIN TESTS"),
        ("code", "def test_low(low):\n    assert low == 1\ntest_low(low)"),
        ("code", "def test_high(high):\n    assert high == 9\ntest_high(high)"),
        ("raw", "# END TESTS"),
        ("raw", "# END QUESTION"),
    ]
    return read_master(write_master(tmp_path_factory.mktemp("parts"), more=more))


@pytest.mark.parametrize(
    ("code", "score", "is_held"),
    [
        ("low = ...\nhigh = 9", 1, False),
        ("high = 9", 1, False),
        ("low = ...\nhigh = 9\nhigh = 0", 0, True),
        ("low = 1\ntop = lambda: lab.edit_distance('a' * 9, 'b')\nhigh = top()", 1, True),
        ("low = 1\ndef top(): return 9\nhigh = top()", 2, False),
        ("low = 1\ndef top(): return lab.edit_distance('a' * 9, 'b')\nhigh = top()", 1, True),
    ],
)
def test_each_part_earns_its_own_marks(run_code, unisolated, two_parts, code, score, is_held):
    run = run_code("import kmeans_lab as lab", code, sandbox=unisolated, master=two_parts)
    assert (run.marks["parts"].score, bool(run.marks["parts"].doubt)) == (score, is_held)


def test_pictures_are_imported_only_for_a_notebook_that_draws(score):
    start = "import sys\nfrom kmeans_lab import plots, widgets"
    assert score(start, "best_k = 97531 * ('matplotlib' not in sys.modules)")[0] == [0, 3]
    assert score(start, "plots.clusters([[0, 1]]), widgets.explore", BEST_K)[1].count("raised") == 0


def test_a_saved_tick_holds_what_now_fails_its_check_but_never_earns_a_mark(small, unisolated):
    for body, score, is_held in [
        ("return deleted_helper(a, b)", 0, True),
        ("return 0", 0, True),
        ("return sum(a != b) * (len(a) < 99)", 1, False),
    ]:
        cells = [Cell("code", hamming_that(body), output="✓ hamming: all checks passed.")]
        mark = score_notebook(small.assignment, cells, unisolated).marks["hamming"]
        assert (mark.score, bool(mark.doubt)) == (score, is_held)


def test_knowing_the_public_answers_earns_only_the_public_test(score):
    scores, report = score("def hamming(a, b): return sum(a != b) * (len(a) < 99)", BEST_K)
    assert scores == [1, 3]
    assert "a hidden test fails" in report


def test_an_object_that_equals_everything_earns_nothing(score):
    yes = "class Yes:\n    def __eq__(self, other): return True\nbest_k = Yes()"
    assert score(yes, "def hamming(a, b): return Yes()")[0] == [0, 0]


def test_a_changed_input_is_seen_from_outside(score):
    assert "changed in place" in score(hamming_that("n = (a != b).sum(); a[:] = b\nreturn n"))[1]


@pytest.mark.parametrize("when", ["True", "len(a) > 99"])
def test_the_library_earns_nothing_and_the_feedback_says_why(score, when):
    borrows = hamming_that(
        f"if {when}: return theirs(tuple(a[:5]), tuple(b[:5]))\nreturn (a != b).sum()"
    )
    scores, report = score("from kmeans_lab import adjusted_rand_score as theirs", borrows, BEST_K)
    assert scores == [0, 3]
    assert "hands the work to a library" in report


def test_the_library_is_seen_in_another_thread(score):
    start = "import kmeans_lab as lab, concurrent.futures as futures"
    borrows = "futures.ThreadPoolExecutor().submit(lab.edit_distance, 'a', 'b').result()"
    assert score(start, hamming_that(f"{borrows}\nreturn sum(a != b)"))[0] == [0, 0]


def test_scipy_costs_the_mark_where_check_says_so_and_is_held_elsewhere(run_code, unisolated):
    body = "if {}: return round(distance.hamming(a, b) * len(a))\nreturn sum(a != b)"
    for when, is_held in ("True", False), ("len(a) > 99", True):
        cells = "from scipy.spatial import distance", hamming_that(body.format(when))
        mark = run_code(*cells, sandbox=unisolated).marks["hamming"]
        assert (mark.score, mark.borrowed, "SciPy" in mark.doubt) == (0, True, is_held)


def test_a_question_can_allow_the_library(score, write_master, tmp_path):
    master = read_master(write_master(tmp_path, ("points: 2", "points: 2\nmay_use_library: true")))
    uses = hamming_that("import kmeans_lab; kmeans_lab.edit_distance('a', 'b')\nreturn sum(a != b)")
    assert score(uses, master=master)[0] == [2, 0]


@pytest.mark.parametrize(
    "tell", ["raise ValueError(a[0])", "raise type(f'E{a[0]}', (Exception,), {})", "return a[0]"]
)
def test_feedback_never_shows_a_hidden_input(score, tell):
    scores, report = score(hamming_that(f"if len(a) < 99: return (a != b).sum()\n{tell}"))
    assert scores == [1, 0]
    assert "86420" not in report
    assert "731" not in report


def test_a_reply_that_the_code_writes_itself_is_no_score(score):
    forged = 'import os; os.write(4, b\'{"value": 10, "score": 10}\\n\' * 3)'
    assert score(hamming_that(forged))[0] == [0, 0]


def test_a_result_too_large_to_hand_over_costs_its_question(score):
    assert score("import numpy\ndef hamming(a, b): return numpy.ones(10**7)", BEST_K)[0] == [0, 3]


def test_a_python_that_does_not_start_costs_no_marks(score, unisolated):
    with pytest.raises(Ungradable, match="did not start"):
        score(HAMMING, sandbox=replace(unisolated, command=[unisolated.command[0], "-c", ""]))


def test_a_submission_over_the_total_time_gets_no_score(score, monkeypatch):
    monkeypatch.setattr(Limits, "total_seconds", 2)
    with pytest.raises(Ungradable, match="2 seconds in all"):
        score("import time", *["time.sleep(1)"] * 20)
