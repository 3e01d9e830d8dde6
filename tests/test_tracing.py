"""The one tracer stops every endless loop, and sees work that is handed to a library."""

import contextlib
import itertools
import sys
import time

import numpy as np
import pytest

from kmeans_lab.homework import check
from kmeans_lab.homework.watch import Answer
from kmeans_lab.tracing import Endless, Tracer

BODIES = {
    "plain": "while True:\n    pass",
    "one line": "while True: pass",
    "comprehension": "[0 for _ in itertools.count() if False]",
    "generator": "any(n < 0 for n in itertools.count())",
    "callback": "max(itertools.count(), key=lambda n: 0)",
    "bare except": "while True:\n    try:\n        np.ones(2)\n    except:\n        pass",
    "error kept": "kept = []\nwhile True:\n    try:\n        while True: n = 1\n"
    "    except BaseException as error:\n        kept.append(error)",
    "finally": "while True:\n    try:\n        while True: n = 1\n    finally:\n        continue",
    "suppressed": "while True:\n    with contextlib.suppress(BaseException):\n"
    "        while True: n = 1",
    "nested": "def inner():\n    while True:\n        try: n = 1\n        except: pass\n"
    "while True:\n    try: inner()\n    except: pass",
}


def function(body, parameters="", name="f"):
    names = {"np": np, "itertools": itertools, "contextlib": contextlib, "time": time}
    exec(f"def {name}({parameters}):\n    " + body.replace("\n", "\n    "), names)
    return names[name]


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("limit", [{"lines": 1000}, {"lines": 1001}, {"seconds": 0.02}], ids=str)
@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_an_endless_loop_is_stopped_whatever_it_catches(body, limit):
    debugger, endless = sys.gettrace(), function(body)
    with pytest.raises(Endless), Tracer(**limit):
        endless()
    assert sys.gettrace() is debugger


def test_a_loop_that_only_sleeps_is_stopped():
    with pytest.raises(Endless), Tracer(seconds=0.01):
        function("while True:\n    time.sleep(0.02)")()


def test_one_slow_line_is_not_taken_for_a_loop():
    with Tracer(seconds=0.01):
        result = function("time.sleep(0.1)\nn = 1\nreturn n")()
    assert result == 1


def test_stopped_code_still_leaves_its_with_blocks():
    before = np.geterr()
    with pytest.raises(Endless), Tracer(lines=100):
        function("with np.errstate(all='raise'):\n    while True:\n        n = 1")()
    assert np.geterr() == before


def test_check_names_a_loop_that_swallows_every_error(capsys):
    check(function("while True:\n    try: n = 1\n    except: pass", "a, b", "distance"))
    assert capsys.readouterr().out.startswith("✗ distance: it does not finish.")


@pytest.mark.parametrize(
    ("imported", "expression", "called"),
    [
        ("kmeans_lab.metrics", "m.manhattan(X, X)", "kmeans_lab.metrics.manhattan"),
        ("sklearn.metrics", "m.pairwise_distances_argmin(X, X)", "pairwise_distances_argmin"),
        ("sklearn.preprocessing", "m.OneHotEncoder().fit(X)", "preprocessing.OneHotEncoder"),
        ("scipy.cluster.vq", "m.kmeans2(X, X)", "kmeans2"),
        ("scipy.spatial.distance", "m.cdist(X, X)", "scipy.spatial.distance.cdist"),
        ("scipy.stats", "np.apply_along_axis(m.zscore, 0, X)", "zscore"),
        ("scipy", "m.signal", ""),
        ("sklearn.cluster", "m.KMeans", ""),
        ("sklearn.datasets", "m.make_moons(10, noise=0.1)", ""),
        ("sklearn.utils", "m.check_array(X)", ""),
        ("kmeans_lab.datasets", "m.iris()", ""),
    ],
)
def test_work_that_is_handed_to_a_library_is_seen(imported, expression, called):
    call = Answer(function(f"import {imported} as m\nreturn {expression}", "X")).call([np.eye(2)])
    assert not call.error and call.borrowed.endswith(called) and bool(call.borrowed) == bool(called)


def test_a_librarys_function_under_a_tasks_name_is_refused(capsys):
    from sklearn.metrics import pairwise_distances_argmin

    check(pairwise_distances_argmin, "assign")
    said = capsys.readouterr().out
    assert said.startswith("✗") and "Called:    sklearn.metrics" in said
