"""What check prints, and how it copes with code that goes wrong."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from kmeans_lab import KMeans, StandardScaler
from kmeans_lab.homework import Case, Mistake, check
from kmeans_lab.homework.tasks import NAMES


@pytest.fixture
def verdict(capsys):
    def run(*arguments):
        check(*arguments)
        printed = capsys.readouterr()
        assert not printed.err
        return printed.out

    return run


def dots(*arguments):
    """A stub."""
    ...


def raises(*arguments):
    raise NotImplementedError


@pytest.mark.parametrize("task", NAMES)
def test_an_untouched_stub_is_not_started(verdict, task):
    for stub in dots, raises, lambda *arguments: ...:
        assert verdict(stub, task).startswith(f"○ {stub.__name__}: not started.")


def test_a_constant_is_an_attempt(verdict):
    assert "Returned:  4\n" in verdict(lambda a, b: 4, "distance")


def test_the_task_follows_from_the_name(verdict):
    def my_hamming(a, b):
        return (a != b).sum()

    assert verdict(my_hamming) == "✓ my_hamming: all checks passed.\n"


def test_misuse_is_explained():
    with pytest.raises(ValueError, match=r"no task called 'dots'.*assign"):
        check(dots)
    with pytest.raises(TypeError, match="function itself"):
        check(np.zeros(3))


def test_an_error_is_shown_with_the_students_own_line(verdict):
    def length(v):
        return np.linalg.norm(v, axis=1)

    said = verdict(lambda a, b: length(a - b), "distance")
    assert "Raised:    AxisError: axis 1" in said
    assert ": return np.linalg.norm(v, axis=1)\n" in said


def test_only_the_failing_call_shows_what_it_printed(verdict):
    def hamming(a, b):
        print("comparing", len(a))
        return (a != b).sum() if len(a) != 3 else 9

    said = verdict(hamming)
    assert said.count("comparing") == 1
    assert "Printed:   comparing 3" in said


def test_an_endless_loop_is_stopped_even_if_it_catches_exceptions(verdict):
    def kmeans(X, centers):
        while True:
            try:
                centers = centers + 1
            except Exception:
                continue

    assert "it does not finish" in verdict(kmeans)


def test_calling_the_library_is_named_also_through_a_helper(verdict):
    def helper(X, centers):
        return KMeans(len(centers), init=centers).fit(X)

    def kmeans(X, centers):
        model = helper(X, centers)
        return model.labels_, model.cluster_centers_

    assert "hands the work to a library" in verdict(kmeans)
    assert "to a library" in verdict(StandardScaler().fit_transform, "standardize")


def test_a_huge_or_odd_result_gives_a_short_verdict(verdict):
    for result in np.zeros((2000, 2000)), {"a": object()}, "x" * 10**6, 10**400, [[1], [2, 3]]:
        assert len(verdict(lambda X, centers, result=result: result, "assign")) < 1500


def test_a_lecturer_can_give_cases_of_their_own(verdict):
    halved = Mistake("this is the radius", "A diameter goes all the way across.")
    cases = [Case({"X": [[0], [4]]}, 4, {halved: 2})]
    assert "this is the radius" in verdict(lambda X: np.ptp(X) / 2, cases)
    assert "passed" in verdict(np.ptp, cases)


def test_a_lecturers_mistake_is_named_only_if_it_fits_every_case_that_lists_it(verdict):
    halved = Mistake("this is the radius", "")
    cases = [
        Case({"X": [0, 4]}, 4, {halved: 2}),
        Case({"X": [1, 9]}, 8),
        Case({"X": [0, 6]}, 6, {halved: 3}),
    ]
    assert "this is the radius" in verdict(lambda X: np.ptp(X) / 2, cases)
    assert "the values are wrong" in verdict(lambda X: np.ptp(X) ** 0.5, cases)


def test_a_lecturers_question_forbids_the_library_unless_it_says_otherwise(verdict, capsys):
    def middle(X):
        return KMeans(1).fit(X).cluster_centers_[0]

    cases = [Case({"X": [[0], [4]]}, [2])]
    assert "to a library" in verdict(middle, cases)
    check(middle, cases, may_use_library=True)
    assert "passed" in capsys.readouterr().out


def test_a_plot_inside_an_answer_is_not_borrowing(verdict):
    from kmeans_lab import plots

    def middle(X):
        plots.clusters(X, [0, 1], X, regions=True)
        return X.mean(axis=0)

    assert "passed" in verdict(middle, [Case({"X": [[0, 0], [4, 2]]}, [2, 1])])


LISTS = """
def assign(X, centers):
    return [int(np.argmin([distance(x, center) for center in centers])) for x in X]

def update(X, labels, centers):
    groups = [X[labels == j] for j in range(len(centers))]
    return np.array([g.mean(axis=0) if len(g) else c for g, c in zip(groups, centers)])
"""


@pytest.mark.parametrize(
    ("earlier", "said"),
    [
        (LISTS, "assign returns a list"),
        ("def update(X, labels, centers): return centers", "update: the centers do not move"),
        ("def distance(a, b): return abs(a - b).sum()", "distance: this is Manhattan"),
        ("def update(X, labels, centers): ...", "update: not started"),
    ],
)
def test_a_fault_in_an_earlier_answer_is_laid_at_its_door(verdict, solutions, earlier, said):
    names = solutions()
    exec(earlier, names)
    assert said in verdict(names["kmeans"])


def test_an_earlier_fault_that_cannot_be_the_cause_is_not_blamed(verdict, solutions):
    names = solutions()
    exec("def distance(a, b): return np.linalg.norm(a - b)  # Wrong for pixels only.", names)
    exec(
        "def assign(X, centers): return [np.argmax([distance(x, c) for c in centers]) for x in X]",
        names,
    )
    assert "the farthest center" in verdict(names["assign"])


def test_a_helper_is_blamed_whatever_its_parameters_are_called(verdict, solutions):
    exec("def update(data, labels, centroids): return centroids", names := solutions())
    assert "it calls update, which is not right yet" in verdict(names["kmeans"])


@pytest.mark.parametrize(
    ("task", "code", "said"),
    [
        (
            "manhattan_center",
            "def distance(a, b): return abs(a - b).sum()\n"
            "def manhattan_center(X): return X.mean(axis=0) + distance(X[0], X[0])",
            "the mean is used",
        ),
        (
            "assign",
            "def distance(X, centers): return np.linalg.norm(X[:, None] - centers, axis=2)\n"
            "def assign(X, centers): return distance(X, centers).argmax(axis=1)",
            "the farthest center",
        ),
    ],
)
def test_a_helper_that_only_shares_a_tasks_name_is_not_blamed(verdict, solutions, task, code, said):
    exec(code, names := solutions())
    assert said in verdict(names[task])


def test_in_a_lesson_no_helper_is_taken_for_a_task(solutions, capsys):
    exec("def distance(a, b): return ((a - b) ** 2).sum()", names := solutions())
    exec("def assign(X, C): return [np.argmax([distance(x, c) for c in C]) for x in X]", names)
    check(names["assign"], alone=True)
    assert "the farthest center" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("imported", "tree"),
    [
        ("from scipy.spatial import cKDTree as Tree", "Tree"),
        ("import scipy.spatial", "scipy.spatial.cKDTree"),
        ("", "__import__('scipy.spatial').spatial.cKDTree"),
    ],
)
def test_scipys_compiled_tree_counts_as_the_library_and_is_put_back(verdict, imported, tree):
    exec(f"{imported}\ndef assign(X, centers): return {tree}(centers).query(X)[1]", names := {})
    assert "to a library" in verdict(names["assign"])
    assert eval(tree, names).__name__ == "cKDTree"


def test_the_library_is_seen_in_another_thread(verdict):
    from concurrent.futures import ThreadPoolExecutor

    from scipy.spatial.distance import cdist

    def assign(X, centers):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(cdist, X, centers).result().argmin(1)

    assert "to a library" in verdict(assign)


def test_an_input_called_seed_in_a_lecturers_case_is_an_input_like_any_other(verdict):
    assert "passed" in verdict(lambda seed: 2 * seed, [Case({"seed": 21}, 42)])


def test_scikit_learn_and_scipy_count_as_the_library(verdict):
    from scipy.spatial.distance import cdist
    from sklearn.preprocessing import label_binarize

    assert "to a library" in verdict(lambda X, centers: cdist(X, centers).argmin(1), "assign")
    assert "to a library" in verdict(lambda y, k: label_binarize(y, classes=range(k)), "one_hot")


def test_it_works_on_a_pipe_without_ticks_and_with_no_thread_clock():
    code = "import math, time; del time.thread_time; from kmeans_lab.homework import check;"
    code += "check(lambda a, b: sum(math.dist(a, b) / 200 for _ in range(200)), 'distance')"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, env=environment)
    assert b"all checks passed" in run.stdout, run.stderr


ANSWERS = tomllib.loads(Path(__file__).with_name("answers.toml").read_text("utf-8"))["answer"]


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["does"])
def test_answers_that_are_easy_to_misjudge(verdict, solutions, answer):
    exec(answer["code"], names := solutions())
    said = verdict(names[answer["task"]]).partition("\n")[0]
    assert said.startswith("✓" if answer["right"] else "✗")
    assert answer.get("is_not", "not right yet") not in said
    assert ("the values are wrong" in said) == answer.get("is_unnamed", False)


def test_students_need_nothing_but_numpy():
    code = "import sys, kmeans_lab.homework; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "numpy" in loaded.split()
    assert not {"otter", "pandas", "matplotlib", "kmeans_teacher"} & set(loaded.split())
