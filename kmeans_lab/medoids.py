"""k-means on anything at all, given a function that measures the distance between two items.

Words have no mean, so a cluster's center is its medoid: the member that is nearest to the rest.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, SupportsFloat

import numpy as np

from .encoding import Array, Data, Encoded, as_items

Distance = Callable[[Any, Any], SupportsFloat]  # The items may be anything.
MAX_ITEMS = 10_000  # Finding medoids calls the function about n² / K times in each iteration.


@dataclass(frozen=True)
class UserDistance:
    """A user's distance function. Its data is a table with one item in each row."""

    function: Distance

    def between(self, a: object, b: object) -> float:
        """Call the function, and insist on a distance."""
        try:
            result = self.function(a, b)
        except Exception as error:
            error.add_note(f"The metric was given {a!r} and {b!r}. A table's items are its rows.")
            raise
        try:
            distance = float(result.item() if isinstance(result, np.ndarray) else result)
        except (TypeError, ValueError):
            distance = np.nan
        if not -1e-9 <= distance < np.inf:  # 1 - cos can round to just below 0.
            raise ValueError(
                f"The metric returned {result!r} for {a!r} and {b!r}. "
                "A distance must be one finite number, 0 or more."
            )
        return max(distance, 0.0)

    def encode(self, X: Data, centers: Data | None) -> Encoded:
        """The data as items, once the function has shown that it is a distance."""
        data = as_items(X, centers)
        for item in data.X[:5, 0]:
            if (to_itself := self.between(item, item)) > 1e-6:
                raise ValueError(
                    f"The metric gives {to_itself:g} between {item!r} and itself, where a distance "
                    "gives 0. If it is a similarity, pass a function that returns 1 - similarity."
                )
        return data

    def cost(self, a: Array, b: Array) -> Array:
        """The function's result for each pair of items."""
        a, b = np.asarray(a), np.asarray(b)
        if a.dtype != object or a.shape[-1] > 1:  # A plain table, whose items are its rows.
            return np.vectorize(self.between, [float], signature="(d),(d)->()")(a, b)
        with np.errstate(invalid="ignore"):
            return np.frompyfunc(self.between, 2, 1)(a[..., 0], b[..., 0]).astype(float)

    def medoid(self, points: Array, weights: Array, current: Array) -> Array:
        """The member with the least total distance from the others. A tie stays near `current`."""
        totals = np.array([weights @ self.cost(points, candidate) for candidate in points])
        tied = points[totals <= totals.min() * (1 + 1e-12)]
        return tied[self.cost(tied, current).argmin()]


@lru_cache(maxsize=2**16)
def edit_distance(a: str, b: str) -> int:
    """The fewest insertions, deletions and replacements that turn word `a` into word `b`.

    >>> edit_distance("center", "centre")
    2
    """
    row = list(range(len(b) + 1))  # row[j] is the distance from a[:i] to b[:j].
    for i, letter in enumerate(a, start=1):
        above, row = row, [i]
        for j, other in enumerate(b):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (letter != other)))
    return row[-1]
