"""The presenter's notebook is the plan in docs/teaching.md, and what it says is so."""

import re
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pytest

from kmeans_lab import KMeans, adjusted_rand_score, datasets, widgets
from kmeans_lab.exam.concepts import CONCEPTS
from kmeans_lab.metrics import METRICS
from kmeans_lab.widgets.lecture import ask

ROOT = Path(__file__).parents[2]
CELLS = nbformat.read(ROOT / "notebooks/presenter.ipynb", as_version=4).cells
TEXT = "\n".join(cell.source for cell in CELLS)
PARTS = re.findall(r"^## ([^\n]+\?)$.*?\*Minutes (\d+) to (\d+)\.\*", TEXT, re.M | re.S)


def captions(call):
    """The caption of the widget in the lecture's cell, at first and after each click."""
    (source,) = [cell.source for cell in CELLS if call in cell.source]
    *set_up, last = source.splitlines()
    exec("\n".join(set_up), names := {"widgets": widgets})
    widget = eval(last, names)
    found = [widget.caption]
    for _ in range(widget.picture.frame["clicks"]["last"]):
        widget.answer({"turn": 1})
        assert not widget.problem
        found.append(widget.caption)
    return found


def agreements(call):
    return [float(re.search(r"is (-?\d\.\d\d)\.", caption)[1]) for caption in captions(call)]


def test_the_parts_fill_fifty_minutes_as_the_manual_says():
    edges = [int(minute) for _, *span in PARTS for minute in span]
    assert (edges[0], edges[-1]) == (0, 50)
    assert edges == sorted(edges) and edges[1:-1:2] == edges[2::2]
    plan = (ROOT / "docs/teaching.md").read_text("utf-8")
    assert re.findall(r"^\| (\d+)-(\d+) \| (.+?\?) \|", plan, re.M) == [
        (start, end, question) for question, start, end in PARTS
    ]


def test_notes_are_marked_and_folded_and_a_question_comes_before_each_widget():
    for cell in CELLS:
        is_note = cell.metadata.slideshow.slide_type == "notes"
        assert is_note == cell.source.startswith("<details><summary>Notes")
    shown = [cell for cell in CELLS if cell.metadata.slideshow.slide_type not in ("notes", "skip")]
    above = [
        before for before, cell in pairwise(shown) if re.search(r"widgets\.\w+\(", cell.source)
    ]
    assert len(above) == 7 and all(re.match(r"#+ .+\?\n", cell.source) for cell in above)


def test_every_concept_is_asked_and_no_letter_is_a_good_guess():
    names = re.findall(r'ask\("(\w+)"\)', TEXT)
    assert sorted(names) == sorted(CONCEPTS)
    assert max([ask(name).answer for name in names].count(letter) for letter in "ABCD") <= 5


def test_the_still_pictures_answer_their_questions(lesson):
    run = lesson("presenter")
    assert adjusted_rand_score(run.penguins.y, run.model.labels_) > 0.55
    assert list(run.panels)[1:] == ["Raw:\nagreement 0.32", "Standardized:\nagreement 0.79"]
    assert run.penguins.X.var(axis=0)[3] > 0.99 * run.penguins.X.var(axis=0).sum()
    year, length = run.speeches.extra["year"], run.speeches.extra["length"]
    assert len(year) == 237
    assert adjusted_rand_score(year >= 1933, run.splits["Cosine"]) > 0.8
    assert adjusted_rand_score(length > 10_000, run.splits["Euclidean"]) > 0.8
    last_panel = run.plots.four_panels(run.circles).axes[-1]
    assert 300 in [len(line.get_xdata()) for line in last_panel.lines]  # The disc, alone.


def test_the_clicks_show_what_the_notes_say():
    assert ["No center" in one for one in captions("best_center(")] == [False, False, False, True]
    good, stuck = (captions(f"playground(random_state={seed})")[-1] for seed in (6, 2))
    assert "stops" in good and "is 592" in good and "stops" in stuck and "is 3,565" in stuck
    assert "Its inertia is 3,565. The first run reached 592." in TEXT
    first, second, _, greedy = captions("two_runs(")
    assert "differ" in first and "differ" in second and "same clusters" in greedy
    assert max(agreements("widgets.shapes(")) < 0.55
    assert [score > 0.9 for score in agreements("stretch(")] == [True, True, True, False, True]
    for caption in captions("metric_regions("):
        manhattan, _, cosine = map(int, re.findall(r"\d+", caption))
        assert manhattan > 0 and cosine > 0


def test_the_four_distances_and_their_centers():
    for name, metric in METRICS.items():
        distance = round(metric.distances([[0, 3, 4]], [[4, 0, 4]]).item(), 2)
        assert re.search(rf"\| {name.capitalize()} \| .* \| {distance:g} \|", TEXT)
    assert "Euclidean (L2)" in TEXT and "Manhattan (L1)" in TEXT
    centers = [metric.best_center.__name__.replace("_", " ") for metric in METRICS.values()]
    assert f"| {' | '.join(centers)} |" in TEXT.lower()
    assert [abs(np.array([0, 0, 9]) - center).sum() for center in (3, 0)] == [12, 9]
    speech = datasets.speeches().X[:1]
    assert METRICS["cosine"].distances(speech, 2 * speech).item() == pytest.approx(0, abs=1e-7)


@pytest.mark.filterwarnings("ignore::kmeans_lab.kmeans.ConvergenceWarning")
def test_when_runs_differ_more():
    def disagreement(n=300, blur=0, k=4, **settings):
        rng = np.random.default_rng(0)
        model = KMeans(k, init="uniform", random_state=rng, **settings)
        tables = [rng.normal(datasets.blobs(n, rng, n_blobs=4).X, blur) for _ in range(60)]
        pairs = [(model.fit_predict(X), model.fit_predict(X)) for X in tables]
        return 1 - np.mean([adjusted_rand_score(*pair) for pair in pairs])

    usual = disagreement()
    for change in {"blur": 8}, {"max_iter": 1}, {"k": 16}, {"k": 2}:
        assert disagreement(**change) > usual + 0.05, change
    assert disagreement(n=3000) < usual + 0.05
