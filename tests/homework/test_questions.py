"""`@question`, as a lecturer runs it in a notebook: what `check` then says, and what is refused."""

import linecache

import numpy as np
import pytest

from kmeans_lab.homework import tasks
from kmeans_lab.homework.checker import examine
from kmeans_teacher import question
from kmeans_teacher.questions.writing import DRAFTS, Refusal

X = "lambda rng: {'x': rng.normal(size=rng.integers(2, 7))}"
N = "lambda rng: {'x': rng.integers(20, 60)}"
LABELS = "lambda rng: {'x': rng.integers(0, 3, 6)}"
WORDS = "lambda rng: {'x': [str(w) for w in rng.choice(['ab', 'c', 'dé', '$'], 5)]}"
RENUMBERED = (
    "lambda got, expected: np.array_equal(got[:, None] == got, expected[:, None] == expected)"
)


@pytest.fixture
def run():
    """Run a cell, and return the notebook's names."""
    names = {"np": np, "question": question, "__name__": "__main__"}

    def run_cell(source):
        file = f"<cell {len(linecache.cache)}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        exec(compile(source, file, "exec"), names)
        return names

    yield run_cell
    tasks.LOADED.clear()
    DRAFTS.clear()


def cell(inputs, body, more="", parameters="x"):
    return (
        f"@question(points=1, inputs={inputs}, {more})\ndef f({parameters}):\n    return {body}\n"
    )


def says(body, parameters="x"):
    finding = examine(eval(f"lambda {parameters}: {body}", {"np": np}), "f")
    return str(finding) if finding else "✓"


@pytest.mark.parametrize(
    ("inputs", "solution", "right", "wrong"),
    [
        (X, "x.min(), x.argmax()", "[min(x), int(np.argmax(x))]", "x.min(), x.argmin()"),
        (X, "'up' if x[-1] > x[0] else 'down'", "np.where(x[-1] > x[0], 'up', 'down')[()]", "'up'"),
        (X, "bool(x.sum() > 0)", "x.mean() > 0", "x[0] > 0"),
        (X, "np.where(x > 0, x, np.nan)", "[v if v > 0 else np.nan for v in x]", "x * (x > 0)"),
        (X, "x[x > 1].max() if (x > 1).any() else None", "max(x[x > 1], default=None)", "x.max()"),
        (X, "x[x > 1][:, None]", "[[v] for v in x if v > 1]", "x[:, None]"),
        (X, "(x * 1e-9).var()", "x.var() / 1e18", "0.0"),
        (X, "(len(x), x.var() * 1e-30)", "len(x), x.std() ** 2 / 1e30", "len(x), 0"),
        (X, "np.exp(-200 - x.sum())", "np.prod(np.exp(-x)) / np.e**200", "np.exp(-200 - x[0])"),
        (X, "x.sum() * 1e300", "(x * 1e300).sum()", "np.inf"),
        (X, "np.r_[(x - x.mean()).sum(), x[0]]", "[0, x[0]]", "[1e-3, x[0]]"),
        (N, "3**x", "pow(3, x)", "3**x + 1"),
        (N, "1 if x < 2 else x * f(x - 1)", "__import__('math').factorial(x)", "x**x"),
        (N, "10**6 + x", "1e6 + x", "10**6 + x + 1"),
        (LABELS, "{j: np.flatnonzero(x == j) for j in set(x)}",
         "{int(j): [i for i in range(6) if x[i] == j] for j in x}", "{j: [0] for j in x}"),
        (LABELS, "[np.flatnonzero(x == j).tolist() for j in range(3)]",
         "[np.where(x == j)[0] for j in range(3)]", "[[0, 1], [2, 3], [4, 5]]"),
        (LABELS, "set(x[:3])", "np.unique(x[:3])", "set(x)"),
        (WORDS, "sorted(x)", "np.sort(x)", "''.join(sorted(x))"),
        (WORDS, "{w: x.count(w) for w in x}", "__import__('collections').Counter(x)", "len(x)"),
    ],
)  # fmt: skip
def test_any_kind_of_result_is_judged(run, inputs, solution, right, wrong):
    run(cell(inputs, solution))
    assert says(f"({right})") == "✓"
    for answer in wrong, "{'a': [1, [2]]}", "[[1], [2, 3]]", "object()", "'text'", "(1, 2, 3)":
        assert "Expected:" in says(f"({answer})")


def test_students_get_the_signature_with_nothing_private_in_it(run, capsys):
    inputs = (
        "lambda rng: {'x': rng.normal(size=3), **[{}, {'shift': 2}, {'p': 1}][rng.integers(3)]}"
    )
    run(f'''
from numpy.typing import NDArray
POWER = 3

@question(points=1, inputs={inputs})
def f(x: NDArray, p: int = POWER, shift=0.5, *, top=np.inf) -> float:
    """Return a total."""
    return min(top, (abs(x) ** p).sum() + shift)
''')
    stub = (
        'def f(x, p: int=3, shift=0.5, *, top=np.inf) -> float:\n    """Return a total."""\n    ...'
    )
    assert stub in capsys.readouterr().out
    assert says("sum(abs(v) ** p) + shift", "v, p=3, shift=0.5") == "✓"
    assert says("sum(abs(v) ** p) + shift", "v, p=2, shift=0.5") != "✓"


def test_mistakes_are_named_with_their_hints_and_the_cell_shows_the_input(run, capsys):
    mistakes = "{('the ends are swapped', 'Which is larger?'): lambda x: -f(x), 'B': lambda x: 0}"
    more = f"mistakes={mistakes}, hint='Sort first.', cases=[({{'x': [1, 4]}}, 3)]"
    run(cell(X, "np.ptp(x)", more))
    shown = "✗ f: the ends are swapped.\n  Input:     x = [1, 4]\n  Returned:  -3\n  Expected:  3"
    assert shown in capsys.readouterr().out
    assert says("x.min() - x.max()").endswith("Hint:      Which is larger?")
    assert says("x.max()").startswith("the values are wrong")
    assert says("x.max()").endswith("Hint:      Sort first.")


def test_a_rare_mistake_is_exposed_by_a_public_case_and_no_hidden_input_is_public(run):
    run(
        cell(
            "lambda rng: {'x': rng.integers(12)}", "x + 1", "mistakes={'A': lambda x: x + (x != 7)}"
        )
    )
    assert says("x + (x != 7)").startswith("A.")
    halves = DRAFTS[0][0].public, DRAFTS[0][0].hidden
    inputs = [case["inputs"]["x"] for half in halves for case in half["groups"][0]["cases"]]
    assert sorted(inputs) == [*range(12)]


def test_a_judge_accepts_other_answers_and_recognizes_mistakes_in_them(run):
    mistakes = "mistakes={'the limit is 0': lambda x: (x > 0) * 1}"
    run(cell(X, "(x > x.mean()) * 1", f"judge={RENUMBERED}, {mistakes}"))
    assert says("[7 if v > x.mean() else 2 for v in x]") == "✓"
    assert says("(x <= 0) * 5").startswith("the limit is 0")
    assert "one of several right answers" in says("x > 9")


def test_a_judge_takes_its_helpers_imports_and_constants_along(run):
    run("""
from math import isclose
WEIGHTS = np.array([1, 1, 2])

def cost(x, row):
    return WEIGHTS[x[row]]

def judge(got, expected, x):
    return isclose(cost(x, got), cost(x, expected))
""" + cell(LABELS, "(x == 2).argmin() if x[0] else x.argmax()", "judge=judge"))  # fmt: skip
    assert says("5 - (x[::-1] == 2).argmin() if x[0] else x.argmax()") == "✓"
    assert says("x.argmin()") != "✓"


def test_an_input_called_seed_is_an_input_like_any_other(run):
    run(cell("lambda rng: {'seed': rng.integers(99)}", "seed * 2", parameters="seed"))
    assert says("seed + seed", "seed") == "✓"


def test_the_library_is_allowed_only_if_the_solution_uses_it_or_the_lecturer_says_so(run):
    by_scipy = "__import__('scipy.special').special.logsumexp(x)"
    run(cell(X, "np.log(np.exp(x).sum())"))
    assert "to a library" in says(by_scipy)
    for allowing in cell(X, by_scipy), cell(X, "np.log(np.exp(x).sum())", "may_use_library=True"):
        run(allowing)
        assert says(by_scipy) == "✓"


def test_an_earlier_question_gets_the_blame_for_its_own_fault(run):
    run(cell(X, "x.max()").replace("def f", "def distance") + cell(X, "distance(x) * 2"))
    names = run("def distance(v): return v.min()\ndef f(x): return 2 * distance(x)")
    assert examine(names["f"]).mistake.name == "it calls distance, which is not right yet"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (cell(X, "abs(x)", "mistakes={'A': lambda x: np.sqrt(x * x)}"), "No input shows that A"),
        (cell(X, "x + np.random.rand()"), "The solution is not repeatable"),
        (cell(X, "x[4]"), r"The solution raises IndexError \(.*\) for\nx = \["),
        (cell(X, "x.sort() or x"), "The solution changes its input"),
        (cell(X, "y", parameters="y"), "unexpected keyword argument 'x'"),
        (cell(X, "iter(x)"), "but not this iterator"),
        (cell("lambda rng: rng.normal(size=3)", "x"), "must return the arguments by name"),
        (cell("lambda rng: {'x': np.random.rand()}", "x"), "`inputs` is not repeatable"),
        (cell("lambda rng: {'x': rng.integers(3)}", "x"), "10 different inputs, not 3"),
        (cell("lambda rng: {'x': rng.normal(size=300_000)}", "x"), "more than 5 MB"),
        (cell(X, "print(x)"), "None. Is a `return` missing"),
        ("class G: ...\n" + cell(X, "x", "judge=lambda got, _: G()"), "not this type"),
        (cell(X, "len(x) > 0"), "One answer passes for all"),
        (cell(X, "x", "judge=lambda got, expected: True"), "One answer passes for all"),
        (cell(X, "x", "judge=lambda got: True"), r"`judge\(got, expected, ...\)` rejects it"),
        (cell(X, "x.sum()", "judge=lambda got, expected, x: got == f(x)"), "holds `def f"),
        (
            cell(X, "abs(x - np.median(x) + x.mean()).argmin()",
                 "judge=lambda got, _, x: abs(x - np.median(x) + x.mean()).argsort()[0] == got"),
            "Students can read the judge",
        ),
        (cell(X, "x.sum()", "cases=[({'x': [1, 2]}, 4)]"), "says 4, but the solution gives 3"),
        (cell(X, "x.sum()", "cases=[{'x': [1, 2]}]"), "A case is inputs and their answer"),
        (cell(X, "x", "mistakes={'A': lambda x, y: x}"), "'A' cannot be run.*'y'"),
        (cell(X, "x", "mistakes={'A': lambda x: x.summ()}"), "AttributeError for every input"),
        ("from math import sqrt\n" + cell(X, "g(x @ x)", "", "x, g=sqrt"), "as plain values"),
    ],
)  # fmt: skip
def test_a_faulty_question_gets_a_sentence(run, source, said):
    with pytest.raises(Refusal, match=f"^Question f: .*{said}"):
        run(source)
    assert not DRAFTS
