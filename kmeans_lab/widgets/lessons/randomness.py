"""Lesson 02: two runs that differ only in their seeds."""

from typing import Any

from matplotlib.axes import Axes

from ...datasets import SHAPES
from ...kmeans import KMeans
from ...plots.clustering import clusters
from ...plots.colors import ColorKeeper, match_colors
from ...scores import adjusted_rand_score
from ..controls import choice, main, notches, seed_slider, slider, toggle
from ..live import Live
from ..views import Points, number, start_names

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
        # Unlike `fit`, `steps` does not warn when max_iter cuts a run short, as it is meant to.
        *_, first = KMeans(random_state=seed, **settings).steps(data.X)
        *_, second = KMeans(random_state=seed + 1, **settings).steps(data.X)
        colors = keep_colors(first.labels, len(first.centers))
        matching = match_colors(second.labels, colors[first.labels], len(second.centers))
        panels = [(left, first, colors, seed), (right, second, matching, seed + 1)]
        for ax, run, run_colors, run_seed in panels:
            title = f"Seed {run_seed}: inertia {number(run.inertia)}"
            clusters(
                data.X,
                run.labels,
                run.centers,
                ax=ax,
                colors=run_colors,
                names=data.names,
                equal=data.comparable(),
                include=data.X,
                title=title,
            )
        data.mention_sample(right)
        agreement = adjusted_rand_score(first.labels, second.labels)
        verdict = f"The runs differ: their agreement is {min(agreement, 0.99):.2f}."
        return (
            f"Inertia {number(first.inertia)} on the left and {number(second.inertia)} on the "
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
