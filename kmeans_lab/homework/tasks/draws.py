"""The cases for `first_centers`, whose results are judged by what they hold and how they vary."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np

from kmeans_lab.homework.cases import Case, Mistake
from kmeans_lab.homework.evidence import Finding, show, show_inputs

WITH_REPLACEMENT = Mistake(
    "a row can be drawn twice",
    "Drawing with replacement wastes a cluster. Look at the options of your random draw.",
)
NOT_DATA_POINTS = Mistake(
    "the centers are not rows of X", "Choose row numbers at random, then return those rows."
)
NEVER_DRAWN = Mistake(
    "some rows are never chosen", "Any k rows must be able to come up. What do you draw from?"
)
SEED_IGNORED = Mistake(
    "the seed is ignored",
    "The same seed must repeat a result, and other seeds should give other results.",
)
POINTS = np.array([[0.0, 0], [3, 0], [9, 1], [1, 8], [6, 7]])
MANY = np.arange(120.0).reshape(40, 3) ** 2 % 127 / 10 - 6
TWICE = [*range(8), *range(8)]
# X, k, the seeds, and a number: every so many rows must come up together for some seed. There are
# enough seeds that a fair draw misses a choice less than once in a billion times.
DRAWS: list[tuple[np.ndarray, int, Sequence[int], int]] = [
    (POINTS, 3, TWICE, 0),
    (POINTS, 5, TWICE, 0),
    (POINTS, 1, range(2), 0),
    (POINTS.astype(int), 2, range(2), 0),
    (np.array([[2.5], [-1], [4]]), 2, range(2), 0),
    (np.eye(4), 2, range(130), 2),  # All equally far apart, so that k-means++ is a fair draw too.
    (MANY[:12], 6, range(60), 1),
    (MANY, 30, range(30), 1),
]


def _case(X: np.ndarray, k: int, seed: int) -> Case:
    def is_draw(got: Any) -> bool:
        return len(set(_rows(X, got))) == len(got) == k

    wrong = {
        WITH_REPLACEMENT: lambda got: len(_rows(X, got)) == len(got) == k,
        NOT_DATA_POINTS: lambda got: len(got) == k and len(_rows(X, got)) < k,
    }
    return Case({"X": X, "k": k, "seed": seed}, X[::-1][:k], wrong, is_draw, lines=10**6)


CASES = [_case(X, k, seed) for X, k, seeds, _ in DRAWS for seed in seeds]


def _rows(X: np.ndarray, got: Any) -> list[int]:
    """Return the row number in X of each center that is a row of X."""
    got = np.asarray(got, dtype=float)
    if got.shape[1:] != X.shape[1:]:
        return []
    return np.nonzero(abs(got[:, None] - X).max(axis=2) < 1e-5)[1].tolist()


def find_unfair_draw(results: list[Any]) -> Finding | None:
    """Each seed must repeat its result, and the seeds together must give every choice of rows."""
    remaining = iter(results)
    for X, k, seeds, together in DRAWS:
        drawn = [_rows(X, got) for got in islice(remaining, len(seeds))]
        for mistake, returned in _faults(X, seeds, drawn, together):
            evidence = {"Input": show_inputs(Case({"X": X, "k": k}, None)), "Returned": returned}
            return Finding(mistake, evidence | {"Expected": "a fair draw, which the seed decides"})
    return None


def _faults(
    X: np.ndarray, seeds: Sequence[int], drawn: list[list[int]], together: int
) -> Iterator[tuple[Mistake, str]]:
    for seed, rows in zip(seeds, drawn, strict=True):
        if rows != drawn[seed]:
            yield SEED_IGNORED, f"{show(X[drawn[seed]])} for seed {seed}, and then {show(X[rows])}"
    if together and all(rows == drawn[0] for rows in drawn):
        yield SEED_IGNORED, f"{show(X[drawn[0]])} for every seed"
    for choice in combinations(range(len(X)), together):
        if not any({*rows} >= {*choice} for rows in drawn):
            missing = " with ".join(show(X[row]) for row in choice)
            yield NEVER_DRAWN, f"never {missing}, for any seed from 0 to {seeds[-1]}"
