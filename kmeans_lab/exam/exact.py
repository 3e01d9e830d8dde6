"""The arithmetic of k-means without rounding, which refuses any tie."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from .problem import Number, Point, require

Distance = Callable[[Point, Point], Number]
Center = Callable[[Sequence[Point]], Point]

GRID: list[Point] = list(product(range(10), repeat=2))
LINE: list[Point] = [(x,) for x in range(41)]
CORNERS, ENDS = (GRID[0], GRID[-1]), (LINE[0], LINE[-1])


def squared(a: Point, b: Point) -> Number:
    """Return the squared Euclidean distance."""
    return sum((p - q) * (p - q) for p, q in zip(a, b, strict=True))


def blocks(a: Point, b: Point) -> Number:
    """Return the Manhattan distance. On a line, that is the ordinary distance."""
    return sum(max(p - q, q - p) for p, q in zip(a, b, strict=True))


def mean(points: Sequence[Point]) -> Point:
    """Return the mean of each coordinate."""
    return tuple(Fraction(sum(values), len(values)) for values in zip(*points, strict=True))


def median(points: Sequence[Point]) -> Point:
    """Return the median of each coordinate."""
    columns, half = map(sorted, zip(*points, strict=True)), len(points) // 2
    return tuple(Fraction(values[half] + values[-1 - half], 2) for values in columns)


def has_whole_mean(points: Sequence[Point]) -> bool:
    """Return whether the mean's coordinates are whole numbers."""
    return all(sum(values) % len(values) == 0 for values in zip(*points, strict=True))


def nearest(point: Point, centers: Sequence[Point], distance: Distance) -> int:
    """Return the index of the one nearest center."""
    distances = [distance(point, center) for center in centers]
    require(distances.count(min(distances)) == 1)
    return distances.index(min(distances))


def assign(points: Sequence[Point], centers: Sequence[Point], distance: Distance) -> list[int]:
    """Return the index of each point's center. No center may be left without points."""
    labels = [nearest(point, centers, distance) for point in points]
    require(len(set(labels)) == len(centers))
    return labels


def split(points: Sequence[Any], labels: Sequence[int]) -> list[list[Any]]:
    """Return the points of each cluster."""
    pairs = list(zip(points, labels, strict=True))
    return [[point for point, label in pairs if label == k] for k in range(max(labels) + 1)]


def three_of(rng: Random, places: Sequence[Point]) -> list[Point]:
    """Return three of the places, with a whole mean. There must be some such three."""
    while not has_whole_mean(three := rng.sample(places, 3)):
        pass
    return three


def two_clusters(rng: Random, centers: Sequence[Point], distance: Distance) -> list[Point]:
    """Return six points of the grid, shuffled: three nearer to each center, with a whole mean."""
    points = []
    for own, other in centers, centers[::-1]:
        side = [at for at in GRID if 0 < distance(at, own) < distance(at, other)]
        require(len(side) >= 30)
        points += three_of(rng, side)
    return rng.sample(points, 6)
