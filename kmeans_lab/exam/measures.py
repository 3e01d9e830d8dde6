"""Problems that measure: inertia, distances after scaling, and a silhouette."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import dist
from random import Random

from . import exact
from .exact import CORNERS, ENDS, GRID, LINE, assign, blocks, mean, nearest, split, squared
from .problem import Diagram, Line, Number, Point, Problem, listed, numbered, require, written


def inertia(rng: Random) -> Problem:
    """The inertia of a finished clustering of six points in the plane."""
    starts = rng.sample(GRID, 2)
    points = exact.two_clusters(rng, starts, squared)
    labels = assign(points, starts, squared)
    clusters = split(points, labels)
    centers = [mean(cluster) for cluster in clusters]
    require(not set(centers) & set(points) and assign(points, centers, squared) == labels)
    named = dict(zip("ABCDEF", [*clusters[0], *clusters[1]], strict=True))
    labels = sorted(labels)

    def sums(cost: Callable[[Point, Point], Number | float]) -> list:
        each = [sum(cost(point, mean(cluster)) for point in cluster) for cluster in clusters]
        return [*each, sum(each)]

    one, two, total = sums(squared)
    require(total <= 60)
    costs = [squared(at, centers[label]) for at, label in zip(named.values(), labels, strict=True)]
    return Problem(
        "Inertia",
        [
            *_members(named, labels),
            "Each center is the mean of its cluster, and distance is Euclidean. "
            "How much does each cluster add to the inertia, and what is the inertia?",
        ],
        answers={"Cluster 1": one, "Cluster 2": two, "Inertia": total},
        mistakes={
            "adding distances without squaring them": sums(dist),
            "adding Manhattan distances": sums(blocks),
            "squaring Manhattan distances": sums(lambda a, b: blocks(a, b) ** 2),
            "averaging instead of adding": [one / 3, two / 3, total / 6],
        },
        working=[
            Line(f"The means are {listed(numbered(centers))}."),
            Line(
                "Each point's squared distance to its own center:",
                [["Point", *named], ["Cluster", *(k + 1 for k in labels)], ["Squared", *costs]],
            ),
            Line(f"The inertia is the sum of the two clusters' sums: {one} + {two} = {total}."),
        ],
        given=Diagram(CORNERS, named, labels),
        solved=Diagram(CORNERS, named, labels, centers),
    )


def scaling(rng: Random) -> Problem:
    """A point whose nearest center, of three, changes under min-max scaling."""
    low, spans = (2 * rng.randint(1, 10), rng.randint(1, 5)), (20, 5)
    high = low[0] + spans[0], low[1] + spans[1]
    places = [(x, y) for x in range(low[0], high[0] + 1, 2) for y in range(low[1], high[1] + 1)]
    raw: list[Point] = [*rng.sample(places, 4)]
    require(all(len(set(values)) == 4 for values in zip(*raw, strict=True)))
    require(all(a < value < b for a, value, b in zip(low, raw[0], high, strict=True)))
    before = nearest(raw[0], raw[1:], squared)

    def scale(shifts: Point, divisors: Point) -> list[Point]:
        return [
            tuple(Fraction(v - s, d) for v, s, d in zip(at, shifts, divisors, strict=True))
            for at in raw
        ]

    def boxes(point: Point, *centers: Point) -> list[Number]:
        after = nearest(point, centers, squared)
        return [before + 1, *point, after + 1, squared(point, centers[after])]

    scaled = scale(low, spans)
    after = nearest(scaled[0], scaled[1:], squared)
    require(after != before)
    names = "Nearest before", "Scaled x of P", "Scaled y of P", "Nearest after", "Squared distance"
    head = ["Center", "1", "2", "3"]
    return Problem(
        "Scaling and the nearest center",
        [
            f"In a data set, x runs from {low[0]} to {high[0]} and y from {low[1]} to {high[1]}.",
            f"{listed([('P', raw[0]), *numbered(raw[1:])])}.",
            "Which center (1, 2 or 3) is nearest to P by Euclidean distance? Now min-max scale the "
            "point and the centers, so that each feature runs from 0 to 1. Where is P, which "
            "center is nearest, and what is the squared distance to it?",
        ],
        answers=dict(zip(names, boxes(*scaled), strict=True)),
        mistakes={
            "dividing by the maximum instead of the range": boxes(*scale(low, high)),
            "not subtracting the minimum": boxes(*scale((0, 0), spans)),
            "scaling the point but not the centers": boxes(scaled[0], *raw[1:]),
        },
        working=[
            Line(
                f"Before scaling, center {before + 1} is nearest:",
                [head, ["Squared distance", *(squared(raw[0], at) for at in raw[1:])]],
            ),
            Line(
                f"Scaling turns x into (x \N{MINUS SIGN} {low[0]}) / {spans[0]} and y into "
                f"(y \N{MINUS SIGN} {low[1]}) / {spans[1]}. "
                f"Then P is at {written(scaled[0])}, and center {after + 1} is nearest:",
                [
                    head,
                    ["Scaled", *scaled[1:]],
                    ["Squared distance", *(squared(scaled[0], at) for at in scaled[1:])],
                ],
            ),
        ],
        given=Diagram((low, high), {"P": raw[0]}, centers=raw[1:]),
        solved=Diagram(((0, 0), (1, 1)), {"P": scaled[0]}, [after], scaled[1:]),
        note="Scale by the ranges of the whole data set, not by the ranges of these four points.",
    )


def silhouette(rng: Random) -> Problem:
    """The silhouette of the middle point of the middle cluster, of three clusters on a line."""
    points = sorted(rng.sample(LINE, 7))
    labels, point = [0, 0, 1, 1, 1, 2, 2], points[3]
    left, own, right = ([blocks(point, at) for at in part] for part in split(points, labels))
    require(all(sum(distances) % 2 == 0 for distances in (left, own, right)))
    to_left, a, to_right = (sum(distances) // 2 for distances in (left, own, right))
    b = min(to_left, to_right)
    require(1 < a < b and to_left != to_right)

    def boxes(a: Number, b: Number) -> list[Number]:
        return [a, b, Fraction(b - a, max(a, b))]

    named = dict(zip("ABCDEFG", points, strict=True))
    score = boxes(a, b)[2]
    diagram = Diagram(ENDS, named, labels)
    return Problem(
        "A silhouette",
        [
            *_members(named, labels),
            "The points lie on a line. For the point D, what are a (for its own cluster), "
            "b (for the neighboring cluster) and the silhouette?",
        ],
        answers=dict(zip(("a", "b", "Silhouette"), boxes(a, b), strict=True)),
        mistakes={
            "counting D itself in a": boxes(Fraction(sum(own), 3), b),
            "measuring a to the cluster's center": boxes(blocks(point, mean(points[2:5])), b),
            "averaging b over both other clusters": boxes(a, Fraction(to_left + to_right, 2)),
            "measuring b to the nearest point only": boxes(a, min(left + right)),
        },
        working=[
            Line(
                "Distances from D:",
                [
                    ["Point", *named],
                    ["Cluster", *(label + 1 for label in labels)],
                    ["Distance", *left, *own, *right],
                ],
            ),
            Line(f"The mean distance to the other points of its own cluster is a = {a}."),
            Line(
                f"The mean distance is {to_left} to cluster 1 and {to_right} to cluster 3. "
                f"The smaller is b = {b}."
            ),
            Line(f"The silhouette is ({b} \N{MINUS SIGN} {a}) / {b} = {written(score)}."),
        ],
        given=diagram,
        solved=diagram,
    )


def _members(points: dict[str, Point], labels: Sequence[int]) -> list[str]:
    clusters = enumerate(split([*points.items()], labels), 1)
    return [f"Cluster {number}: {listed(members)}." for number, members in clusters]
