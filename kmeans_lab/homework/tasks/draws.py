"""The cases for `first_centers`, whose results are judged by what they hold and how they vary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from kmeans_lab.homework.cases import Case, Mistake
from kmeans_lab.homework.evidence import Finding, show
from kmeans_lab.homework.watch import Call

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
POINTS = [[0.0, 0], [3, 0], [9, 1], [1, 8], [6, 7]]


@dataclass(frozen=True)
class Draw(Case):
    """Over the seeds tried, every `together` rows must have come up together."""

    together: int = 0


def cases() -> list[Case]:
    """Return enough seeds that a fair draw misses a choice less than once in a billion times."""
    many = np.arange(120.0).reshape(40, 3) ** 2 % 127 / 10 - 6
    inputs = [
        (np.array(POINTS), 3, 8, 0),
        (np.array(POINTS), 5, 8, 0),
        (np.array(POINTS), 1, 2, 0),
        (np.array(POINTS, dtype=int), 2, 2, 0),
        (np.array([[2.5], [-1], [4]]), 2, 2, 0),
        (np.eye(4), 2, 130, 2),  # All equally far apart, so that k-means++ is a fair draw too.
        (many[:12], 6, 60, 1),
        (many, 30, 30, 1),
    ]
    return [
        _case(X, k, seed, together) for X, k, seeds, together in inputs for seed in range(seeds)
    ]


def _case(X: np.ndarray, k: int, seed: int, together: int) -> Case:
    wrong = {
        WITH_REPLACEMENT: lambda got: len(_rows(X, got)) == len(got) == k,
        NOT_DATA_POINTS: lambda got: len(got) == k and len(_rows(X, got)) < k,
    }
    inputs = {"X": X, "k": k, "seed": seed}
    return Draw(inputs, X[::-1][:k], wrong, partial(_is_draw, X, k), lines=10**6, together=together)


def _rows(X: np.ndarray, got: Any) -> list[int]:
    """Return the row number in X of each center that is a row of X."""
    got = np.asarray(got, dtype=float)
    if got.shape[1:] != X.shape[1:]:
        return []
    return np.nonzero(abs(got[:, None] - X).max(axis=2) < 1e-5)[1].tolist()


def _is_draw(X: np.ndarray, k: int, got: Any) -> bool:
    return len(set(_rows(X, got))) == len(got) == k


def find_missing_draw(inputs: str, trials: Sequence[tuple[Case, Call]]) -> Finding | None:
    """Return a finding if some choice of rows came up for none of these seeds."""
    case = trials[0][0]
    if not (isinstance(case, Draw) and case.together):
        return None
    X = case.inputs["X"]
    drawn = [set(_rows(X, call.result)) for _, call in trials]
    for rows in (c for size in (1, case.together) for c in combinations(range(len(X)), size)):
        if not any(draw.issuperset(rows) for draw in drawn):
            missing = " with ".join(show(X[row]) for row in rows)
            got = f"never {missing}, for any seed from 0 to {len(trials) - 1}"
            evidence = {"Input": inputs, "Returned": got, "Expected": "every choice now and then"}
            return Finding(NEVER_DRAWN, evidence)
    return None
