"""Problems that run the algorithm: one step under two metrics, and a run to its end."""

from collections.abc import Mapping, Sequence
from itertools import chain, combinations
from random import Random

from . import exact
from .exact import CORNERS, ENDS, GRID, LINE, assign, blocks, mean, median, split, squared
from .problem import Diagram, Line, Number, Point, Problem, listed, numbered, require, written

Clusters = list[list[Point]]

COORDINATES = ("Center 1 x", "Center 1 y", "Center 2 x", "Center 2 y")


def step(rng: Random) -> Problem:
    """One assignment and one update, of six points in the plane."""
    starts, points, clusters, by_blocks = _telling_start(rng, squared, blocks)
    with_starts = [[*cluster, start] for cluster, start in zip(clusters, starts, strict=True)]
    mistakes = {
        "assigning by Manhattan distance": _centers(by_blocks, mean),
        "taking medians instead of means": _centers(clusters, median),
        "counting the old center as a point": _centers(with_starts, mean),
    }
    title = "One assignment and one update"
    task = "Do one assignment and one update of k-means, with Euclidean distance."
    return _one_step(title, task, mistakes, points, starts, squared, mean)


def manhattan(rng: Random) -> Problem:
    """The same step with Manhattan distance and medians."""
    starts, points, clusters, by_squares = _telling_start(rng, blocks, squared)
    mistakes = {
        "assigning by Euclidean distance": _centers(by_squares, median),
        "taking means instead of medians": _centers(clusters, mean),
        "taking the middle value without sorting": _centers(clusters, lambda three: three[1]),
    }
    title = "Manhattan distance and medians"
    task = "Do one assignment with Manhattan distance, and one update with medians (k-medians)."
    return _one_step(title, task, mistakes, points, starts, blocks, median)


def converge(rng: Random) -> Problem:
    """Six points on a line. One of them changes cluster, and the third assignment ends the run."""
    wall, cut = rng.randint(10, 30), rng.choice([2, 4])
    last = [sorted(exact.three_of(rng, side)) for side in (LINE[:wall], LINE[wall:])]
    points = last[0] + last[1]
    first = [points[:cut], points[cut:]]
    require(all(map(exact.has_whole_mean, first)))
    moved, final = [*map(mean, first)], [*map(mean, last)]
    require(all(split(points, assign(points, at, blocks)) == last for at in (moved, final)))
    # Two starts give the first clusters if their midpoint lies in the gap between those.
    pairs = combinations([at for at in LINE if at not in points + moved], 2)
    (left,), (right,) = points[cut - 1 : cut + 1]
    fitting = [pair for pair in pairs if 2 * left < pair[0][0] + pair[1][0] < 2 * right]
    require(fitting)
    starts = list(rng.choice(fitting))

    named = dict(zip("ABCDEF", points, strict=True))
    working = []
    for number, centers in enumerate([starts, moved, final], 1):
        working.append(_assignment(f"Assignment {number}. Distances:", named, centers, blocks))
        labels = assign(points, centers, blocks)
        working += _update(named, labels, mean) if number < 3 else []
    boxes = [f"Center {k} {when}" for when in ("after one update", "at the end") for k in (1, 2)]
    return Problem(
        "A run to convergence",
        [
            *_setting(named, starts),
            "The points lie on a line. Run k-means until no point changes cluster. "
            "Where are the centers after one update, and where are they at the end?",
        ],
        answers=dict(zip(boxes, chain(*moved, *final), strict=True)),
        mistakes={
            "stopping after one update": 2 * _centers(first, mean),
            "taking medians instead of means": _centers(
                first + _settled(points, first, median), median
            ),
        },
        working=[*working, Line("No point changed cluster, so the run has converged.")],
        given=Diagram(ENDS, named, centers=starts),
        solved=Diagram(ENDS, named, labels, final, starts),
    )


def _telling_start(
    rng: Random, right: exact.Distance, wrong: exact.Distance
) -> tuple[list[Point], list[Point], Clusters, Clusters]:
    """Return centers, points, and the different clusters that the two distances make of them."""
    starts = rng.sample(GRID, 2)
    points = exact.two_clusters(rng, starts, right)
    clusters, others = (split(points, assign(points, starts, each)) for each in (right, wrong))
    require(clusters != others)
    return starts, points, clusters, others


def _one_step(
    title: str,
    task: str,
    mistakes: Mapping[str, list[Number]],
    points: list[Point],
    starts: list[Point],
    distance: exact.Distance,
    center: exact.Center,
) -> Problem:
    labels = assign(points, starts, distance)
    centers = [center(cluster) for cluster in split(points, labels)]
    require(not set(centers) & set(starts))
    named = dict(zip("ABCDEF", points, strict=True))
    words = f"{'Squared' if distance is squared else 'Manhattan'} distances to the centers:"
    return Problem(
        title,
        [*_setting(named, starts), f"{task} Where are the centers now?"],
        answers=dict(zip(COORDINATES, chain(*centers), strict=True)),
        mistakes=mistakes,
        working=[_assignment(words, named, starts, distance), *_update(named, labels, center)],
        given=Diagram(CORNERS, named, centers=starts),
        solved=Diagram(CORNERS, named, labels, centers, starts),
    )


def _setting(points: Mapping[str, Point], starts: Sequence[Point]) -> list[str]:
    return [f"Points: {listed(points.items())}.", f"Start: {listed(numbered(starts))}."]


def _centers(clusters: Sequence[Sequence[Point]], center: exact.Center) -> list[Number]:
    return [value for cluster in clusters for value in center(cluster)]


def _settled(points: Sequence[Point], clusters: Clusters, center: exact.Center) -> Clusters:
    """Return the clusters that a run on a line ends with, if it carries on from these."""
    following = split(points, assign(points, [*map(center, clusters)], blocks))
    return clusters if following == clusters else _settled(points, following, center)


def _assignment(
    words: str, points: Mapping[str, Point], centers: Sequence[Point], distance: exact.Distance
) -> Line:
    rows: list[list[str | Number]] = [["Point", *points]]
    for name, center in numbered(centers):
        rows.append([f"To {name}", *(distance(point, center) for point in points.values())])
    labels = assign([*points.values()], centers, distance)
    return Line(words, [*rows, ["Cluster", *(label + 1 for label in labels)]])


def _update(points: Mapping[str, Point], labels: Sequence[int], center: exact.Center) -> list[Line]:
    lines = []
    for number, cluster in enumerate(split([*points.values()], labels), 1):
        names = ", ".join(name for name, point in points.items() if point in cluster)
        moved = f"the {center.__name__} of {names}, which is {written(center(cluster))}"
        lines.append(Line(f"Center {number} moves to {moved}."))
    return lines
