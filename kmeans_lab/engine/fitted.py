"""`predict`, `score` and `transform`, which measure each point once, and so store nothing."""

import numpy as np

from ..encoding import Array, Data, Weights, as_numbers, as_weights, same_width
from ..encoding.arrays import squared_lengths, sum_of_squares
from ..encoding.checks import LARGEST, as_reals
from ..metrics import MetricLike
from .blocks import BLOCK_CELLS, blocks, layout, products, table_blocks
from .progress import Progress
from .search import ProductSearch, winners
from .shortcuts import EUCLIDEAN, Tuned, tuned


def predict(metric: MetricLike, X: Data, centers: Array) -> Array:
    """The number of each point's nearest center."""
    with Progress("k-means") as report:
        metric = tuned(metric, report)
        return labels_of(metric, X, *encoded(metric, X, centers))


def inertia(metric: MetricLike, X: Data, centers: Array, sample_weight: Data | None) -> float:
    """The total cost of the points at their nearest centers."""
    with Progress("k-means") as report:
        metric = tuned(metric, report)
        points, centers = encoded(metric, X, centers)
        weights = as_weights(sample_weight, len(points))
        if metric is EUCLIDEAN and (total := expanded_inertia(points, centers, weights)):
            return total
        return metric.inertia(points, labels_of(metric, X, points, centers), centers, weights)


def distances(metric: MetricLike, X: Data, centers: Array) -> Array:
    """The distance from each point to each center, of shape (n_samples, n_clusters)."""
    with Progress("k-means") as report:
        metric = tuned(metric, report)
        X, centers, _ = metric.encode(X, centers)
        table = np.empty((len(centers), len(X)))
        for rows in blocks(len(X), (X.shape[1] + len(centers)) // 4 + 1):
            if metric.per_square and X.size * len(centers) > 10_000:
                search = ProductSearch(metric, X[rows], np.float64, layout(X), around=X[rows])
                costs = search.costs(centers)
            else:
                costs = metric.costs(X[rows], centers)
            table[:, rows] = np.sqrt(costs, out=costs) if metric.squared else costs
        return table.T


def encoded(metric: Tuned, X: Data, centers: Array) -> tuple[Array, Array]:
    """Euclidean points keep their precision and layout, and may still hold bad values."""
    if metric is not EUCLIDEAN:
        return metric.encode(X, centers)[:2]
    points = as_reals(X)
    return points, same_width(as_numbers(centers, "cluster_centers_"), points)


def labels_of(metric: Tuned, X: Data, points: Array, centers: Array) -> Array:
    """The nearest center to each of the `points`, which are X encoded."""
    if not metric.per_square:
        return metric.nearest(points, centers).astype(np.intp)
    with np.errstate(over="ignore"):
        labels, doubts = sweep(points, centers)
    for part in blocks(len(doubts), points.shape[1] // 4 + 1):
        unsure = points[doubts[part]].astype(float, copy=False)
        if not sum_of_squares(unsure) < LARGEST**2:
            as_numbers(X)  # This refuses a bad value, by its row and column.
        labels[doubts[part]] = metric.nearest(unsure, centers)
    return labels


def sweep(X: Array, centers: Array) -> tuple[Array, Array]:
    """Labels from one reading of X, and the rows that rounding or a bad value leaves in doubt.

    With m the centers' mean and e = c - m, |x - c|² is -2x·e + (2m + e)·e plus a term that is the
    same for every center. The longest row in a block bounds the error of that product.
    """
    n_clusters, n_features = centers.shape
    # float32 halves the time of a product, which is worth a copy if there are many centers.
    dtype = np.float64 if X.dtype == np.float64 and n_clusters < 12 else np.float32
    eps = float(np.finfo(dtype).eps)
    middle = centers.sum(axis=0) / n_clusters
    e = centers - middle
    reach, offset = float(np.vecdot(e, e).max()) ** 0.5, float(middle @ middle) ** 0.5
    factors, constants = (-2 * e).astype(dtype), np.vecdot(2 * middle + e, e).astype(dtype)
    labels, doubts = np.empty(len(X), np.intp), []
    for rows in table_blocks(len(X), n_features // 4 + n_clusters):
        x = X[rows].astype(dtype, copy=False)
        if n_features >= 128:
            size = float(squared_lengths(x).max()) ** 0.5 + offset + reach
        else:  # Short rows are quicker to bound than to measure.
            size = max(float(x.max()), -float(x.min())) * n_features**0.5 + offset + reach
        if size < 1e15:  # Its square is well inside float32's range, and it is not NaN.
            # The product's rounding for two centers, that of measuring directly, and underflow.
            error = (n_features + 5) * (2 * eps * size * reach + 5e-16 * size**2) + 1e-27
            table = products(factors, x)
            table += constants[:, None]
            labels[rows], unsure = winners(table <= table.min(axis=0) + error)
        else:
            unsure = np.arange(len(x))
        doubts.append(unsure + rows.start)
    return labels, np.concatenate(doubts)


def expanded_inertia(X: Array, centers: Array, weights: Weights) -> float | None:
    """The Euclidean inertia as the sum of |x|² + min(|c|² - 2x·c), which needs no labels.

    None if those terms are not finite, or cancel so far as to lose three digits. None too for a
    small X, or for so many centers that finding the labels in float32 would be quicker.
    """
    if X.size <= BLOCK_CELLS // 2 or len(centers) >= 40:
        return None
    factors, constants, total = -2 * centers, np.vecdot(centers, centers)[:, None], 0.0
    for rows in table_blocks(len(X), X.shape[1] + len(centers)):
        x = X[rows].astype(float, copy=False)
        if not (squares := sum_of_squares(x)) < 1e200:
            return None
        table = products(factors, x)
        table += constants
        if weights is not None:
            squares = float(squared_lengths(x) @ weights[rows])
        lowest = table.min(axis=0)
        part = squares + float(lowest.sum() if weights is None else lowest @ weights[rows])
        if part < squares / 1000:
            return None
        total += part
    return total
