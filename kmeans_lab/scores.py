"""How good is a clustering? Judged on its own (silhouette), or against known classes (Rand)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import Array, layout, squared_lengths, typical_row
from .encoding import number_values
from .medoids import MAX_ITEMS
from .metrics import Metric, get_metric
from .progress import Progress
from .validation import as_count, as_generator, as_table, missing_cells, refuse

MAX_POINTS = 200_000
TILE_ROWS, TILE_COLUMNS = 96, 768  # Pairs are measured a tile at a time, never all at once.


def silhouette_samples(X: Any, labels: Any, *, metric: Any = "euclidean") -> Array:
    """How well each point fits its cluster, from -1 to 1, of shape (n_samples,).

    This is (b - a) / max(a, b), where a is the point's mean distance to the rest of its cluster
    and b its mean distance to the nearest other cluster. A point that is alone scores 0.

    >>> silhouette_samples([0, 2, 10], labels=[0, 0, 1]).round(2)
    array([0.8 , 0.75, 0.  ])
    """
    return silhouettes(X, labels, metric, None, None)


def silhouette_score(
    X: Any,
    labels: Any,
    *,
    metric: Any = "euclidean",
    sample_size: int | None = None,
    random_state: Any = None,
) -> float:
    """The mean of `silhouette_samples`. Its time grows as n², so `sample_size` can limit n.

    >>> round(silhouette_score([0, 2, 10, 12], labels=[0, 0, 1, 1]), 3)
    0.798
    """
    return float(silhouettes(X, labels, metric, sample_size, random_state).mean())


def silhouettes(X: Any, labels: Any, metric: Any, sample_size: Any, random_state: Any) -> Array:
    """The silhouette of every point, or of every point in a random sample."""
    with Progress("silhouette") as report:
        limit = MAX_ITEMS if callable(metric) else MAX_POINTS
        metric = get_metric(metric, report)
        X, labels = metric.encode(X, None).X, as_labels(labels, "labels")
        if len(labels) != len(X):
            raise ValueError(f"X has {len(X)} rows but there are {len(labels)} labels.")
        if sample_size is not None:
            rows = as_generator(random_state).permutation(len(X))
            rows = rows[: as_count(sample_size, "sample_size")]
            X, labels = X[rows], number_values(labels[rows])[1]
        if len(X) > limit:
            raise ValueError(
                f"A silhouette measures every pair of points, so its limit is {limit:,} points, "
                f"not {len(X):,}. Use silhouette_score(X, labels, sample_size={limit // 10})."
            )
        sizes = np.bincount(labels)
        if not 2 <= len(sizes) < len(X):
            raise ValueError(
                f"The labels form {len(sizes)} cluster(s) of {len(X)} points. A silhouette needs "
                "at least 2 clusters, and more points than clusters."
            )
        order = labels.argsort(kind="stable")
        a, b = np.empty((2, len(X)))
        a[order], b[order] = mean_distances(metric, X[order], sizes, report)
    larger = np.maximum(a, b)
    return np.divide(b - a, larger, out=np.zeros(len(X)), where=(sizes[labels] > 1) & (larger > 0))


def mean_distances(
    metric: Metric, X: Array, sizes: Array, report: Callable[[str], None]
) -> tuple[Array, Array]:
    """The silhouette's a and b, for points sorted by cluster.

    Each pair is measured once, by the earlier point, and counts for both.
    """
    ends = sizes.cumsum()
    starts = ends - sizes
    labels = np.arange(len(sizes)).repeat(sizes)
    a, b = np.empty(len(X)), np.full(len(X), np.inf)
    for j, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        measure = tile_distances(metric, X, start, end)
        to_cluster = np.zeros(len(X))  # Each later point's total distance to cluster j.
        for top in range(start, end, TILE_ROWS):
            report(f"point {top:,} of {len(X):,}")
            rows = slice(top, min(top + TILE_ROWS, end))
            totals = np.zeros((rows.stop - top, len(sizes)))  # From these rows to each cluster.
            totals[:, j] = to_cluster[rows]
            for left in range(top, len(X), TILE_COLUMNS):
                columns = slice(left, min(left + TILE_COLUMNS, len(X)))
                tile = measure(rows, columns)
                if left == top:
                    np.fill_diagonal(tile, 0)
                to_cluster[columns] += np.ones(len(tile)) @ tile
                spanned = slice(labels[left], labels[columns.stop - 1] + 1)
                cuts = np.maximum(starts[spanned] - left, 0)
                totals[:, spanned] += np.add.reduceat(tile, cuts, axis=1)
            a[rows] = totals[:, j] / max(end - start - 1, 1)
            to_later = (totals[:, j + 1 :] / sizes[j + 1 :]).min(axis=1, initial=np.inf)
            b[rows] = np.minimum(b[rows], to_later)
        b[end:] = np.minimum(b[end:], to_cluster[end:] / (end - start))
    return a, b


def tile_distances(
    metric: Metric, X: Array, start: int, end: int
) -> Callable[[slice, slice], Array]:
    """A function for the distances between rows of the cluster X[start:end] and later rows."""
    if not metric.per_square:
        return lambda rows, columns: metric.costs(X[columns], X[rows]).T
    # The matrix product of `search.py`. Measured from inside the cluster, its error is slight.
    lifted = np.ones((len(X) - start, X.shape[1] + 2), order=layout(X))
    x = np.subtract(X[start:], typical_row(X[start:end]), out=lifted[:, :-2], order=layout(X))
    lifted[:, -1] = squared_lengths(x)

    def measure(rows: slice, columns: slice) -> Array:
        own = lifted[rows.start - start : rows.stop - start]
        left = np.hstack([-2 * own[:, :-2], own[:, -1:], own[:, -2:-1]])  # (-2x, |x|², 1)
        tile = left @ lifted[columns.start - start : columns.stop - start].T
        np.abs(tile, out=tile)
        return np.sqrt(tile, out=tile) if metric.squared else tile

    return measure


def adjusted_rand_score(labels_true: Any, labels_pred: Any) -> float:
    """How far two clusterings agree on which pairs belong together: 1 is fully, 0 is chance.

    The clusters' names do not matter.

    >>> adjusted_rand_score(["cat", "cat", "dog", "dog"], [1, 1, 0, 0])
    1.0
    """
    first, second = as_labels(labels_true, "labels_true"), as_labels(labels_pred, "labels_pred")
    if len(first) != len(second):
        raise ValueError(
            f"labels_true has {len(first)} labels but labels_pred has {len(second)}. "
            "They must label the same points."
        )
    both = first.astype(np.int64) * (int(second.max()) + 1) + second
    in_first, in_second, in_both = map(pairs_together, (first, second, both))
    n_pairs = len(first) * (len(first) - 1) // 2
    # (in_both - by chance) / (the most possible - by chance), cleared of fractions.
    by_chance = 2 * in_first * in_second
    most = (in_first + in_second) * n_pairs
    return 1.0 if most == by_chance else (2 * in_both * n_pairs - by_chance) / (most - by_chance)


def pairs_together(labels: Array) -> int:
    """The number of pairs of points that share a label."""
    sizes = np.bincount(labels) if labels.max() < 10**6 else np.unique_counts(labels).counts
    return int(sizes @ (sizes - 1)) // 2


def as_labels(labels: Any, name: str) -> Array:
    """Labels of any kind, renumbered 0, 1, 2, ..."""
    table = as_table(labels, name)
    if table.shape[1] != 1:
        raise ValueError(f"{name} has shape {table.shape}, but should be one label per point.")
    refuse(None, missing_cells(table), name)
    return number_values(table[:, 0])[1]
