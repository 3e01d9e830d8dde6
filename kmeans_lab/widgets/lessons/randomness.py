"""Lesson 02: two runs that differ only in their seeds."""

from typing import Any

from matplotlib.axes import Axes

from ... import KMeans, adjusted_rand_score
from ...datasets import SHAPES
from ...plots import ColorKeeper, match_colors
from ..controls import choice, main, notches, seed_slider, slider, toggle
from ..live import Live
from ..views import Points, fit_quietly, number, start_names

MOST_POINTS = 5000


def two_runs(X: Any = None) -> Live:
    """Return a widget that runs k-means twice on the same points, with neighboring seeds.

    `X` is an array, a DataFrame or a Dataset; by default there is a menu of shapes. Of more than
    5,000 rows, a sample of that many is used.

    >>> widget = two_runs()
    >>> widget.controls["refine"].value = True
    >>> widget.caption
    'Inertia 141 on the left and 141 on the right. The runs found the same clusters.'
    """
    given = None if X is None else Points(X, MOST_POINTS)
    keep_colors = ColorKeeper(given.classes if given else None)

    def draw(left: Axes, right: Axes, seed: int, shape: str = "", **settings: Any) -> str:
        data = given or Points(SHAPES[shape]())
        first, second = runs = [
            fit_quietly(KMeans(random_state=one, **settings), data.X) for one in (seed, seed + 1)
        ]
        colors = keep_colors(first.labels_, first.n_clusters)
        matching = match_colors(second.labels_, colors[first.labels_], first.n_clusters)
        for ax, run, run_colors in zip((left, right), runs, (colors, matching), strict=True):
            title = f"Seed {run.random_state}: inertia {number(run.inertia_)}"
            data.scaled().draw(ax, run, run_colors, regions=False, include=data.X, title=title)
        data.mention_sample(right)
        agreement = adjusted_rand_score(first.labels_, second.labels_)
        verdict = f"The runs differ: their agreement is {min(agreement, 0.99):z.2f}."
        return (
            f"Inertia {number(first.inertia_)} on the left and {number(second.inertia_)} on the "
            f"right. {'The runs found the same clusters.' if agreement == 1 else verdict}"
        )

    most = given.most_clusters() if given else 16
    controls = {
        **({} if given else {"shape": choice("Data", list(SHAPES), "grid")}),
        "max_iter": notches("Iterations", [1, 2, 4, 8, 1000], 1000),
        "init": choice("Start", start_names(), "uniform"),
        "refine": toggle("Refine"),
        "n_init": notches("Tries", [1, 3, 10]),
        "n_clusters": main(slider("K", min(2, most), most, min(5, most) if given else most)),
        "seed": seed_slider(),
    }
    return Live(draw, controls, panels=2, clicker="seed")
