"""Tools for studying a clustering, and the functions of the bug hunt."""

import numpy as np

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import Case, Mistake, in_any_order, ints, one_of, pixels, shaped
from kmeans_lab.homework.tasks.algorithm import (
    AFTER_ONE_PASS,
    CENTERS,
    LABELS,
    POINTS,
    SLOW,
    SLOW_END,
)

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
COUNT = Mistake("this is a count, not a share", "The result lies between 0 and 1.")
UNEXPLAINED = Mistake(
    "this is the share that is left unexplained", "A feature that separates perfectly scores 1."
)
FEATURES_POOLED = Mistake("the features are pooled", "Each feature gets a share of its own.")
NOT_SCALED = Mistake(
    "the data is clustered without standardizing", "The large feature decided the clusters alone."
)
SCALED_UNITS = Mistake(
    "the centers are left in standardized units", "A reader wants them in the units of X."
)
ROW_IN_CLUSTER = Mistake(
    "the row numbers do not refer to X",
    "Each point found is the right one. In which array was its position counted?",
)

PURITY = [
    Case(
        {"labels": ints(0, 0, 0, 0, 0, 1, 1, 2), "classes": ints(1, 1, 1, 0, 2, 0, 0, 0)},
        0.75,
        {NUMBERS_COMPARED: 0.125, CLUSTERS_EQUAL: 2.6 / 3, COUNT: one_of(6, 75)},
    ),
    Case({"labels": ints(0, 0, 0, 0), "classes": ints(0, 1, 1, 2)}, 0.5, {PER_CLASS: 1}),
]

EXPLAINED = [
    Case(
        {"X": [[0, 1, 0], [2, 5, 0], [6, 1, 4], [8, 5, 4]], "labels": ints(0, 0, 1, 1)},
        [0.9, 0, 1],
        {UNEXPLAINED: [0.1, 1, 0], FEATURES_POOLED: shaped()},
    ),
    Case({"X": [[0], [2], [7]], "labels": ints(0, 0, 1)}, [12 / 13], otherwise=CLUSTERS_EQUAL),
]

# The first feature is large and spread evenly; the other two agree on two tight groups.
UNEVEN = [[0, 1, 5], [100, 2, 7], [200, 1, 5], [300, 2, 7], [400, 1, 5], [500, 2, 7]]
PROFILES = [[200, 1, 5], [300, 2, 7]]

CLUSTER_PROFILES = [
    Case(
        {"X": UNEVEN, "k": 2},
        PROFILES,
        {
            NOT_SCALED: in_any_order([[100, 4 / 3, 17 / 3], [400, 5 / 3, 19 / 3]]),
            SCALED_UNITS: lambda got: np.shape(got) == (2, 3) and np.abs(got).max() < 2,
        },
        accepts=in_any_order(PROFILES),
    )
]

PHOTO, PALETTE = [[10, 10, 10], [250, 240, 230], [30, 20, 20]], [[20, 20, 20], [234, 234, 234]]

NEAREST_COLOR = [
    Case({"pixels": PHOTO, "palette": PALETTE}, [0, 1, 0]),
    Case(
        {"pixels": pixels(*PHOTO), "palette": pixels(*PALETTE)},
        [0, 1, 0],
        otherwise=mistakes.WRAPS_AROUND,
    ),
]

TYPICAL_MEMBERS = [
    Case(
        {"X": POINTS, "labels": LABELS, "centers": CENTERS}, [0, 2, 3], {ROW_IN_CLUSTER: [0, 0, 0]}
    )
]

TASKS = {
    "purity": PURITY,
    "explained": EXPLAINED,
    "cluster_profiles": CLUSTER_PROFILES,
    "nearest_color": NEAREST_COLOR,
    "settle": [
        Case(SLOW, SLOW_END, {mistakes.ALIASED: AFTER_ONE_PASS}, accepts=in_any_order(SLOW_END))
    ],
    "typical_members": TYPICAL_MEMBERS,
}
