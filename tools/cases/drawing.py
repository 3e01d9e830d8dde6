"""Random inputs in round numbers, which a student can read and type."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from kmeans_teacher.questions.recipe import Inputs

Rng = np.random.Generator
UNITS: dict[str, Callable[[Rng, Any], np.ndarray]] = {
    "whole": lambda rng, shape: rng.integers(-9, 10, shape) * 1.0,
    "negative": lambda rng, shape: rng.integers(-60, 0, shape) * 1.0,
    "positive": lambda rng, shape: rng.integers(20, 200, shape) * 1.0,
    "decimal": lambda rng, shape: rng.integers(-99, 100, shape) / 10,
    "fractions": lambda rng, shape: rng.integers(1, 100, shape) / 100,
    "grams": lambda rng, shape: rng.integers(20, 200, shape) * 50.0,
    "prices": lambda rng, shape: rng.integers(1, 900, shape) * 1e5,
}
# (points, features, clusters, units). The three numbers mostly differ, to tell the axes apart.
SIZES = [
    (3, 2, 2, "whole"),
    (4, 2, 3, "whole"),
    (3, 3, 3, "whole"),
    (4, 3, 2, "negative"),
    (5, 2, 3, "positive"),
    (5, 3, 2, "decimal"),
    (6, 2, 3, "fractions"),
    (7, 4, 2, "whole"),
    (8, 2, 4, "decimal"),
    (9, 3, 4, "fractions"),
    (6, 12, 3, "whole"),
    (26, 2, 12, "decimal"),
    (4, 2, 2, "grams"),
    (6, 3, 3, "grams"),
    (5, 2, 3, "prices"),
    (4, 1, 2, "decimal"),
    (3, 2, 1, "decimal"),
    (1, 3, 1, "whole"),
]
MANY = (300, 2, 5, "positive")


def ints(*values: Any) -> np.ndarray:
    """Return an array of integers, such as labels."""
    return np.array(values)


def pixels(*values: Any) -> np.ndarray:
    """Return an array of the type that photographs come in."""
    return np.array(values, dtype=np.uint8)


def until(draw: Callable[[], Inputs], suits: Callable[..., Any]) -> Inputs:
    """Return the first inputs drawn that `suits` accepts."""
    return next(inputs for _ in range(20_000) if suits(*(inputs := draw()).values()))


def clustering(rng: Rng, n: int, d: int, k: int, units: str) -> Inputs:
    """Return points, centers, and labels that use every cluster but need not name the nearest."""
    labels = rng.permutation(np.r_[np.arange(k), rng.integers(k, size=n - k)])
    return {"X": UNITS[units](rng, (n, d)), "labels": labels, "centers": UNITS[units](rng, (k, d))}


def with_integers(inputs: Inputs, *names: str) -> Iterator[Inputs]:
    """Yield the inputs, then the same numbers with all of `names` as integers, then with each."""
    yield inputs
    for some in dict.fromkeys([names, *((name,) for name in names)]):
        yield inputs | {name: np.asarray(inputs[name]).astype(int) for name in some}
