"""Tools for studying a clustering, and the functions of the bug hunt."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from cases import common, runs
from cases.common import CENTERS, POINTS, SLOW, Array, assign, gaps, has_tie, update
from cases.drawing import SIZES, Rng, clustering, ints, pixels, until, with_integers
from kmeans_lab import KMeans
from kmeans_lab.homework import Mistake
from kmeans_teacher.questions.recipe import AnyOf, Inputs, Recipe
from kmeans_teacher.questions.sources import Function

NUMBERS_COMPARED = Mistake(
    "cluster numbers are compared with class numbers",
    "Cluster numbers are arbitrary. Ask which class is commonest inside each cluster.",
)
PER_CLASS = Mistake(
    "labels and classes have changed places", "Go through the clusters, not through the classes."
)
CLUSTERS_EQUAL = Mistake(
    "every cluster counts equally, whatever its size", "Count points, and divide once at the end."
)
COUNT = Mistake("this is a count or a percentage, not a share", "The result lies between 0 and 1.")
CLASS_FOR_COUNT = Mistake(
    "class numbers are added up, not counts",
    "`argmax` says which class is commonest. You want to know how many points it has.",
)
UNEXPLAINED = Mistake(
    "this is the share that is left unexplained", "A feature that separates perfectly scores 1."
)
FEATURES_POOLED = Mistake("the features are pooled", "Each feature gets a share of its own.")
VARIANCES_ADDED = Mistake(
    "the clusters' variances are added, whatever their sizes",
    "A variance is a mean of squares. W and T are sums of squares.",
)
NOT_SCALED = Mistake(
    "the data is clustered without standardizing", "The large feature decided the clusters alone."
)
OTHER_SCALER = Mistake(
    "the features are scaled, but not standardized",
    "Standardizing divides each feature by its standard deviation, and by nothing else.",
)
SCALED_UNITS = Mistake(
    "the centers are left in standardized units", "A reader wants them in the units of X."
)
POOR_START = Mistake(
    "k-means ends in a poor local optimum",
    "These clusters are stable, but others have a lower inertia. How many starts did you ask for?",
)
ROW_IN_CLUSTER = Mistake(
    "the row numbers do not refer to X",
    "Each point found is the right one. In which array was its position counted?",
)
ALL_ROWS = Mistake(
    "the nearest of all rows is chosen, not the nearest member",
    "A point of another cluster can be nearer to a center than any of its own.",
)


def _counts(labels: Array, classes: Array) -> Array:
    """Return how many points of each cluster (a row) are in each class (a column)."""
    size = classes.max() + 1
    return np.array([np.bincount(classes[labels == j], minlength=size) for j in np.unique(labels)])


def _purity(labels: Array, classes: Array) -> Any:
    return _counts(labels, classes).max(axis=1).sum() / len(labels)


def _labelings(rng: Rng) -> Iterator[Inputs]:
    numbers = [[0, 1], [0, 1, 2], [1, 2, 3], [2, 5, 7, 9], [4], [3, 10, 11, 40], [*range(12)]]
    for n in 2, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30, 40, 300:
        clusters, classes = (numbers[i] for i in rng.integers(len(numbers), size=2))
        yield {"labels": rng.choice(clusters, n), "classes": rng.choice(classes, n)}
    yield {"labels": np.arange(5), "classes": ints(1, 1, 2, 2, 2)}
    yield {"labels": ints(7, 7, 2, 2, 2), "classes": ints(9, 9, 3, 9, 3)}


PURITY = Recipe(
    _purity,
    [
        {"labels": ints(0, 0, 0, 0, 0, 1, 1, 2), "classes": ints(1, 1, 1, 0, 2, 0, 0, 0)},
        {"labels": ints(0, 0, 0, 0), "classes": ints(0, 1, 1, 2)},
    ],
    _labelings,
    {
        NUMBERS_COMPARED: [lambda labels, classes: np.mean(labels == classes)],
        PER_CLASS: [lambda labels, classes: _purity(classes, labels)],
        CLUSTERS_EQUAL: [lambda *both: np.mean(_counts(*both).max(1) / _counts(*both).sum(1))],
        COUNT: [lambda *both: _counts(*both).max(axis=1).sum(), lambda *both: 100 * _purity(*both)],
        CLASS_FOR_COUNT: [lambda *both: _counts(*both).argmax(axis=1).sum() / len(both[0])],
    },
)


def _within(X: Array, labels: Array) -> Array:
    return np.square(X - update(X, labels, X[: labels.max() + 1])[labels]).sum(axis=0)


def _total(X: Array) -> Array:
    return len(X) * X.var(axis=0)


def _variances(X: Array, labels: Array) -> Array:
    return np.array([X[labels == j].var(axis=0) for j in np.unique(labels)])


def _labeled(rng: Rng) -> Iterator[Inputs]:
    def draw(*size: Any) -> Inputs:
        inputs = until(lambda: clustering(rng, *size), lambda X, *_: X.std(axis=0).all())
        return {"X": inputs["X"], "labels": inputs["labels"]}

    yield from (draw(*size) for size in SIZES if size[0] > 1)
    yield from with_integers(draw(8, 3, 3, "whole"), "X")


EXPLAINED = Recipe(
    lambda X, labels: 1 - _within(X, labels) / _total(X),
    [
        {"X": [[0, 1, 0], [2, 5, 0], [6, 1, 4], [8, 5, 4]], "labels": ints(0, 0, 1, 1)},
        {"X": [[0, 1], [2, 5], [7, 3]], "labels": ints(0, 0, 1)},
    ],
    _labeled,
    {
        UNEXPLAINED: [lambda X, labels: _within(X, labels) / _total(X)],
        FEATURES_POOLED: [lambda X, labels: 1 - _within(X, labels).sum() / _total(X).sum()],
        CLUSTERS_EQUAL: [lambda X, labels: 1 - _variances(X, labels).mean(axis=0) / X.var(axis=0)],
        VARIANCES_ADDED: [lambda X, labels: 1 - _variances(X, labels).sum(axis=0) / X.var(axis=0)],
    },
    lambda X, labels: {"single": X.shape[1] == 1 or labels.max() == 0},
)


def _standardized(X: Array) -> Array:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def _best(X: Array, k: int) -> tuple[Array, float]:
    """Return the best labels, and how often a start at random rows finds them."""
    rng, ends = np.random.default_rng(0), []
    for _ in range(60):
        centers = runs.path(X, X[rng.choice(len(X), k, replace=False)])[-1]
        ends.append((round(np.square(gaps(X, centers).min(axis=1)).sum(), 6), assign(X, centers)))
    inertia, labels = min(ends, key=lambda end: end[0])
    return labels, sum(other == inertia for other, _ in ends) / len(ends)


def _profiles(X: Array, k: int, scale: Function = _standardized, units: Function = np.array) -> Any:
    return sorted(update(units(X), _best(scale(X), k)[0], X[:k]).tolist())


SPREADS: list[Function] = [
    lambda X: np.ptp(X, axis=0),
    lambda X: abs(X).max(axis=0),
    lambda X: np.linalg.norm(X, axis=0),
    lambda X: X.var(axis=0),
    lambda X: abs(X - X.mean(axis=0)).mean(axis=0),
    lambda X: np.subtract(*np.percentile(X, [75, 25], axis=0)),
]
# On one of these tables, given by its columns, each of those spreads leads to other clusters. At
# least 60% of the starts find the right ones.
TELLING = [
    [
        [1, 0, 0, 9, 9, 9, 9, 1, 1],
        [28, 25, 25, 23, 21, 20, 24, 22, 25],
        [26, 28, 28, 22, 23, 23, 23, 23, 28],
    ],
    [
        [26, 21, 28, 23, 25, 21, 22, 27, 21],
        [532, 532, 145, 28, 749, 363, 145, 749, 20],
        [2, 5, 3, 5, 5, 9, 3, 3, 5],
    ],
    [
        [21, 45, 20, 56, 24, 56, 29, 101, 21],
        [76, 56, 89, 56, 121, 56, 89, 44, 40],
        [20, 28, 21, 27, 21, 23, 21, 26, 25],
    ],
    [
        [9, 1, 8, 0, 8, 9, 9, 8, 0],
        [383, 769, 383, 256, 40, 256, 383, 67, 769],
        [512, 1, 512, 1, 64, 729, 125, 27, 64],
    ],
    [
        [44, 45, 43, 49, 41, 47, 41, 48, 41],
        [42, 48, 47, 45, 48, 47, 49, 42, 49],
        [383, 48, 67, 383, 67, 41, 383, 769, 104],
    ],
    [
        [84, 21, 20, 21, 24, 29, 36, 36, 84],
        [216, 0, 0, 8, 125, 64, 125, 512, 216],
        [532, 47, 28, 21, 28, 749, 20, 363, 532],
    ],
]


def _divided_by(spread: Function, X: Array, k: int) -> Any:
    if not np.all(spread(X)) or _best(X / spread(X), k)[1] < 0.5:
        raise NotImplementedError  # It depends on how the mistake is written.
    return _profiles(X, k, scale=lambda X: X / spread(X))


def _local_optima(X: Array, k: int) -> AnyOf:
    Z = _standardized(X)
    ends = (assign(Z, runs.path(Z, Z[[*rows]])[-1]) for rows in combinations(range(len(X)), k))
    found = {str(p): p for p in (sorted(update(X, labels, X[:k]).tolist()) for labels in ends)}
    return AnyOf(found.values())


def _groups(rng: Rng) -> Iterator[Inputs]:
    """One start often misses the best clusters, but 20 miss less than once in a million times."""

    def draw(n: int, d: int, k: int) -> Inputs:
        X = rng.integers(-20, 20, (k, d))[np.arange(n) % k] + rng.integers(-8, 9, (n, d))
        return {"X": X * np.array([100.0, 1, 0.5, 10])[:d], "k": k}

    def suits(X: Array, k: int) -> bool:
        return 0.6 <= _best(_standardized(X), k)[1] <= 0.7 and _often_found(_standardized(X), k)

    for n, d, k in [(6, 2, 2), (7, 3, 2), (8, 2, 3), (9, 4, 3), (10, 2, 2), (12, 3, 4)] * 3:
        yield until(partial(draw, n, d, k), suits)
    yield from ({"X": np.transpose(columns) * 1.0, "k": 2} for columns in TELLING)


def _often_found(X: Array, k: int) -> bool:
    """The same must hold for k-means++, which students will use, and no start may do better."""
    inertias = np.array([KMeans(k, random_state=seed).fit(X).inertia_ for seed in range(200)])
    is_best = inertias < inertias.min() + 1e-6
    if not 0.6 <= is_best.mean() <= 0.75:
        return False
    return (
        KMeans(k, init="random", n_init=3000, random_state=0).fit(X).inertia_ > min(inertias) - 1e-6
    )


CLUSTER_PROFILES = Recipe(
    _profiles,
    # The first feature is large and spread evenly; the other two agree on two tight groups.
    [{"X": [[0, 1, 5], [100, 2, 7], [200, 1, 5], [300, 2, 7], [400, 1, 5], [500, 2, 7]], "k": 2}],
    _groups,
    {
        NOT_SCALED: [partial(_divided_by, lambda X: 1)],
        OTHER_SCALER: [partial(_divided_by, spread) for spread in SPREADS],
        SCALED_UNITS: [partial(_profiles, units=_standardized)],
    },
    lambda X, k: {"large": False},
    anywhere={POOR_START: _local_optima},
)


def _photographs(rng: Rng) -> Iterator[Inputs]:
    def draw(n: int, k: int) -> Inputs:
        return {"pixels": rng.integers(0, 256, (n, 3)), "palette": rng.integers(0, 256, (k, 3))}

    for size in (2, 2), (3, 2), (4, 3), (6, 4), (12, 5), (40, 12):
        colors = until(
            partial(draw, *size), lambda X, palette: not has_tie(X, palette, margin=1e-3)
        )
        for kind in float, np.uint8:
            yield {name: array.astype(kind) for name, array in colors.items()}
    # Squared, the distances differ by 1 in 100,000.
    yield {"pixels": [[0, 0, 0], [1, 0, 0]], "palette": [[0, 250, 200], [1, 200, 250]]}
    yield {
        "pixels": pixels([0, 0, 0], [255, 255, 255]),
        "palette": pixels([255] * 3, [0] * 3, [120] * 3),
    }


PHOTO, PALETTE = [[10, 10, 10], [250, 240, 230], [30, 20, 20]], [[20, 20, 20], [234, 234, 234]]
NEAREST_COLOR = Recipe(
    assign,
    [
        {"pixels": PHOTO, "palette": PALETTE},
        {"pixels": pixels(*PHOTO), "palette": pixels(*PALETTE)},
    ],
    _photographs,
    {
        common.WRAPS_AROUND: [
            lambda X, palette: ((X[:, None] - palette) ** 2).sum(axis=2).argmin(axis=1),
            lambda X, palette: np.linalg.norm(X[:, None] - palette, axis=2).argmin(axis=1),
        ],
        common.L1_FOR_L2: [lambda X, palette: gaps(X, palette, norm=1).argmin(axis=1)],
    },
    common.closeness,
)

SETTLE = Recipe(
    lambda X, centers: runs.path(X, centers)[-1],
    [SLOW],
    lambda rng: [*runs.starts(rng), *runs.whole_runs()],
    {
        runs.ONE_PASS: [lambda X, centers: runs.path(X, centers)[1]],
        common.EMPTY_SENT_BACK: [runs.sent_back],
    },
    runs.conditions,
    anywhere={runs.STOPS_EARLY: runs.stopped_early},
)


def _member_gaps(X: Array, labels: Array, centers: Array) -> Array:
    return np.where(labels[:, None] == np.arange(len(centers)), gaps(X, centers), np.inf)


def _member_conditions(X: Array, labels: Array, centers: Array) -> dict[str, Any]:
    near = np.sort(_member_gaps(X, labels, centers), axis=0)[:2]
    tie, close = ((near[1:] <= near[0] * (1 + margin)).any() for margin in (1e-9, 5e-4))
    twins = (gaps(X, X) == 0) & (labels[:, None] != labels)
    return {"tie": tie, "close": close and not tie, "twins": twins.any()}


def _members(rng: Rng) -> Iterator[Inputs]:
    yield from (clustering(rng, *size) for size in [*SIZES, (40, 3, 4, "decimal")])
    yield from with_integers(clustering(rng, 9, 2, 3, "whole"), "X", "centers")
    yield {"X": [[9, 9], [0, 1], [2, 1]], "labels": ints(1, 0, 0), "centers": [[1, 1], [8, 8]]}
    twins = [[2, 2], [0, 5], [2, 2], [7, 0]]
    yield {"X": twins, "labels": ints(0, 0, 1, 1), "centers": [[1, 2], [3, 1]]}
    close = [[1.00002, 0], [-1, 0], [9, 1], [9, -1.00002]]
    yield {"X": close, "labels": ints(0, 0, 1, 1), "centers": [[0, 0], [9, 0]]}


TYPICAL_MEMBERS = Recipe(
    lambda *inputs: _member_gaps(*inputs).argmin(axis=0),
    [{"X": POINTS, "labels": ints(0, 0, 1, 2, 2), "centers": CENTERS}],
    _members,
    {
        ROW_IN_CLUSTER: [
            lambda X, labels, c: [gaps(X, c)[labels == j, j].argmin() for j in range(len(c))]
        ],
        ALL_ROWS: [lambda X, labels, centers: assign(centers, X)],
    },
    _member_conditions,
)

RECIPES = {
    "purity": PURITY,
    "explained": EXPLAINED,
    "cluster_profiles": CLUSTER_PROFILES,
    "nearest_color": NEAREST_COLOR,
    "settle": SETTLE,
    "typical_members": TYPICAL_MEMBERS,
}
