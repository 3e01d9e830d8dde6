"""The silhouette's sums of distances, measured a tile of pairs at a time and never all at once."""

from collections.abc import Iterator

import numpy as np

from ..encoding import Array
from ..medoids import MAX_ITEMS
from ..metrics import MetricLike
from .blocks import layout, slices
from .progress import Progress
from .search import ProductSearch, Search
from .shortcuts import tuned

MAX_POINTS = 200_000
MAX_TOTALS = 2**24  # 134 MB.
TILE_ROWS, TILE_COLUMNS = 96, 768


def total_distances(X: Array, labels: Array, metric: MetricLike) -> Iterator[Array]:
    """For each cluster in turn, every encoded point's total distance to that cluster's points.

    The points are sorted by cluster. If there is room to keep all the totals, each pair is
    measured once, by the earlier point, and counts for both.
    """
    limit = MAX_ITEMS if callable(metric) else MAX_POINTS
    if len(X) > limit:
        raise ValueError(
            f"A silhouette measures every pair of points, so its limit is {limit:,} points, "
            f"not {len(X):,}. Use silhouette_score(X, labels, sample_size={limit // 10})."
        )
    order, sizes = labels.argsort(kind="stable"), np.bincount(labels)
    X, labels, starts = X[order], labels[order], sizes.cumsum() - sizes
    places, has_room = order.argsort(), len(sizes) * len(X) <= MAX_TOTALS
    totals = np.zeros((len(sizes) if has_room else 0, len(X)))
    with Progress("silhouette") as report:
        metric = tuned(metric, report)
        for j, (start, size) in enumerate(zip(starts.tolist(), sizes.tolist(), strict=True)):
            total, search = totals[j] if has_room else np.zeros(len(X)), Search(metric, X)
            if metric.per_square:  # Measured from inside the cluster, a product's error is slight.
                search = ProductSearch(metric, X, np.float64, layout(X), X[start : start + size])
            for rows in slices(start, start + size, TILE_ROWS):
                report(f"point {rows.start:,} of {len(X):,}")
                earlier = [] if has_room else slices(0, rows.start, TILE_COLUMNS)
                later = slices(rows.start, len(X), TILE_COLUMNS)
                for columns, tile in search.estimates(X[rows], earlier + later):
                    np.abs(tile, out=tile)
                    if metric.squared:
                        np.sqrt(tile, out=tile)
                    if columns.start == rows.start:
                        np.fill_diagonal(tile, 0)
                        if has_room:  # This square holds each of its pairs twice.
                            tile[:, : len(tile)] /= 2
                    total[columns] += np.ones(len(tile)) @ tile
                    if has_room:
                        spanned = slice(labels[columns.start], int(labels[columns.stop - 1]) + 1)
                        cuts = np.maximum(starts[spanned] - columns.start, 0)
                        totals[spanned, rows] += np.add.reduceat(tile, cuts, axis=1).T
            yield total[places]
