"""How good is a clustering? Judged on its own (silhouette), or against known classes (Rand)."""

from math import comb

import numpy as np

from .encoding import Array, Data, Seed, as_count, as_generator, as_labels, number_values
from .engine.pairs import total_distances
from .metrics import MetricLike, get_metric


def silhouette_samples(X: Data, labels: Data, *, metric: MetricLike = "euclidean") -> Array:
    """How well each point fits its cluster, from -1 to 1, of shape (n_samples,).

    >>> silhouette_samples([0, 2, 10], labels=[0, 0, 1]).round(2)
    array([0.8 , 0.75, 0.  ])
    """
    X = get_metric(metric).encode(X, None).X
    return silhouettes(X, as_labels(labels, "labels", len(X)), metric)


def silhouette_score(
    X: Data,
    labels: Data,
    *,
    metric: MetricLike = "euclidean",
    sample_size: int | None = None,
    random_state: Seed = None,
) -> float:
    """The mean of `silhouette_samples`. Its time grows as n², so `sample_size` can limit n.

    >>> round(silhouette_score([0, 2, 10, 12], labels=[0, 0, 1, 1]), 3)
    0.798
    """
    X = get_metric(metric).encode(X, None).X
    labels = as_labels(labels, "labels", len(X))
    if sample_size is not None:
        rows = as_generator(random_state).permutation(len(X))
        rows = rows[: as_count(sample_size, "sample_size")]
        X, labels = X[rows], as_labels(labels[rows], "labels")
    return float(silhouettes(X, labels, metric).mean())


def silhouettes(X: Array, labels: Array, metric: MetricLike) -> Array:
    """(b - a) / max(a, b) for each point, given clusters that are numbered 0, 1, 2, ..."""
    sizes = np.bincount(labels)
    if not 2 <= len(sizes) < len(X):
        raise ValueError(
            f"The labels form {len(sizes)} cluster(s) of {len(X)} points. A silhouette needs "
            "at least 2 clusters, and more points than clusters."
        )
    a = np.zeros(len(X))  # Each point's mean distance to the rest of its own cluster,
    b = np.full(len(X), np.inf)  # and its mean distance to the nearest other cluster.
    for j, total in enumerate(total_distances(X, labels, metric)):  # From each point to all of j.
        members = labels == j
        a[members] = total[members] / max(sizes[j] - 1, 1)
        b = np.where(members, b, np.minimum(b, total / sizes[j]))
    is_alone = sizes[labels] == 1
    with np.errstate(invalid="ignore"):  # Where a = b = 0, the score is 0 and not 0 / 0.
        return np.where(is_alone | (a == b), 0, (b - a) / np.maximum(a, b))


def adjusted_rand_score(labels_true: Data, labels_pred: Data) -> float:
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
    # Two points share a label in `both` if they share one in `first` and one in `second`.
    _, both = number_values(first * (second.max() + np.int64(1)) + second)
    in_first, in_second, in_both = map(pairs_together, (first, second, both))
    by_chance = in_first * in_second / (comb(len(first), 2) or 1)
    at_best = (in_first + in_second) / 2
    return 1.0 if at_best == by_chance else (in_both - by_chance) / (at_best - by_chance)


def pairs_together(labels: Array) -> int:
    """The number of pairs of points that share a label, given labels 0, 1, 2, ..."""
    return sum(comb(size, 2) for size in np.bincount(labels).tolist())
