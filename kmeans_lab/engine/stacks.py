"""Take several starts through one call of a seeding that was written for a single start.

On a small X, a seeding's time goes into calling NumPy, so ten starts cost little more than one.
It is handed a generator and a metric that answer with a `Stack`, and its own lines do the rest.
Each start gets the very random numbers and arithmetic that it would get alone.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ..encoding import Array


class Stack(np.lib.mixins.NDArrayOperatorsMixin):
    """Acts as one array, but holds one for each start. It can do only what the seedings ask.

    >>> (Stack(np.array([[3, 1, 2], [0, 5, 4]])) * 2).argmin().arrays
    array([1, 0])
    """

    def __init__(self, arrays: Array) -> None:
        self.arrays = arrays  # The first axis is the starts.

    def __array_ufunc__(self, ufunc: Any, method: str, *values: Any, out: Any = None) -> "Stack":
        """Arithmetic. A plain array has no room for a stack, so even `&=` makes a new one."""
        ndim = max([v.arrays.ndim for v in values if isinstance(v, Stack)])
        operands = [v.padded(ndim) if isinstance(v, Stack) else v for v in values]
        return Stack(ufunc(*operands)) if method == "__call__" else NotImplemented

    def padded(self, ndim: int) -> Array:
        """The arrays, with the new axes that broadcasting needs put behind the starts."""
        return self.arrays[:, *[None] * (ndim - self.arrays.ndim)]

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        """As an index into a plain array, it gives a result whose last axis is the starts."""
        return self.arrays.T

    def __getitem__(self, index: "int | Stack") -> "Stack":
        if isinstance(index, Stack):
            return Stack(self.arrays[np.arange(len(self.arrays)), index.arrays])
        return Stack(self.arrays[:, index])

    def sum(self, axis: int) -> "Stack":
        return Stack(self.arrays.sum(axis + 1))

    def cumsum(self, dtype: type) -> "Stack":
        return Stack(self.arrays.cumsum(1, dtype))

    def argmin(self) -> "Stack":
        return Stack(self.arrays.argmin(1))

    def argmax(self) -> "Stack":
        return Stack(self.arrays.argmax(1))

    def searchsorted(self, values: "Stack") -> "Stack":
        return Stack(np.array(list(map(np.ndarray.searchsorted, self.arrays, values.arrays))))


class Luck:
    """A generator that gives each start the numbers that it would have drawn in its own turn."""

    def __init__(self, numbers: Array) -> None:
        self.unused = numbers  # A row for each start.

    def random(self, size: int) -> Stack:
        drawn, self.unused = self.unused[:, :size], self.unused[:, size:]
        return Stack(drawn)


@cache
def numbers_needed(seeding: Callable[..., Array], n_clusters: int) -> int:
    """How many random numbers one start takes, counted in a rehearsal on a single point."""
    sizes = []

    class Counter:
        def random(self, size: int) -> Array:
            sizes.append(size)
            return np.zeros(size)

    seeding([[0]], n_clusters, Counter())
    return sum(sizes)
