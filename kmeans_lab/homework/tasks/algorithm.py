"""The parts of k-means. The numbers of points, clusters and features differ, to tell axes apart."""

from typing import Any

import numpy as np

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import (
    Case,
    Mistake,
    Test,
    in_any_order,
    ints,
    matches,
    not_finite,
    one_of,
    shaped,
)
from kmeans_lab.homework.tasks.distances import L1_FOR_L2, SUMMED_FIRST

WRONG_AXIS = Mistake(
    "the minimum is taken over the wrong axis",
    "There is one label per center here, but each point needs one. Which axis holds the centers?",
)
MIN_FOR_ARGMIN = Mistake(
    "distances are returned instead of labels",
    "`min` says how far the nearest center is. You want to know which center it is.",
)
FARTHEST = Mistake("the farthest center is chosen", "The nearest center has the smallest distance.")
FROM_ONE = Mistake("labels start at 1", "A label is a row number of `centers`, so it starts at 0.")
NOT_DIVIDED = Mistake("the points are summed, not averaged", "How many points went into each sum?")
NOT_MOVED = Mistake("the centers do not move", "Do you return the new centers, or the old ones?")
WITH_REPLACEMENT = Mistake(
    "the centers are drawn with replacement",
    "One point was drawn twice, which wastes a cluster. Look at the options of your random draw.",
)
NOT_DATA_POINTS = Mistake(
    "the centers are not rows of X", "Choose row numbers at random, then return those rows."
)
SWAPPED = Mistake("the two results are swapped", "The labels come first, and then the centers.")
STOPS_EARLY = Mistake(
    "it stops while labels are still changing",
    "Stop only when no label at all has changed, however many passes that takes.",
)
UNSQUARED = Mistake("the distances are not squared", "Inertia adds up squared distances.")
AVERAGED = Mistake("it is an average, not a sum", "Inertia is a total, so it grows with the data.")
LABELS_IGNORED = Mistake(
    "the given labels or centers are not used",
    "Measure from each point to the center that its label names, even if another place is nearer.",
)

POINTS = [[0, 0], [3, 0], [9, 1], [1, 8], [6, 7]]
CENTERS = [[1, 0], [8, 2], [2, 7]]
LABELS = ints(0, 0, 1, 2, 2)

ASSIGN = [
    Case(
        {"X": POINTS, "centers": CENTERS},
        LABELS,
        {
            WRONG_AXIS: shaped(3),
            MIN_FOR_ARGMIN: one_of([1, 4, 2, 2, 16], np.sqrt([1, 4, 2, 2, 16])),
            FARTHEST: [1, 2, 2, 1, 0],
            FROM_ONE: LABELS + 1,
            SUMMED_FIRST: [0, 0, 1, 2, 1],
        },
    ),
    Case(
        {"X": [[0, 0], [5, 1], [3, 4], [7, -6]], "centers": [[5, 0], [3, 3], [7, -7]]},
        [1, 0, 1, 2],
        {L1_FOR_L2: [0, 0, 1, 2]},
    ),
    Case(
        {"X": [[0, 0, 9], [1, 0, 0], [0, 1, 8], [1, 1, 1]], "centers": [[0, 0, 0], [1, 1, 9]]},
        [1, 0, 1, 0],
        otherwise=mistakes.TWO_FEATURES,
    ),
    Case(
        {"X": [[0, 0], [2, 0], [4, 0], [9, 9]], "centers": [[0, 0], [4, 0], [9, 8]]},
        [0, 0, 1, 2],
        accepts=one_of([0, 1, 1, 2]),
    ),
]


def _with_second_center(*places: list[float]) -> Test:
    return one_of(*([[2, 3], place, [8, 1]] for place in places))


UPDATE = [
    Case(
        {"X": [*POINTS, [0, 6]], "labels": ints(0, 0, 1, 2, 2, 0), "centers": CENTERS},
        [[1, 2], [9, 1], [3.5, 7.5]],
        {
            mistakes.NO_AXIS: one_of([[1.5, 1.5], [5, 5], [5.5, 5.5]], [1.5, 5, 5.5]),
            mistakes.TRUNCATED: [[1, 2], [9, 1], [3, 7]],
            NOT_DIVIDED: [[3, 6], [9, 1], [7, 15]],
            NOT_MOVED: CENTERS,
        },
    ),
    Case(
        {"X": [[0, 2, 4], [2, 4, 8]], "labels": ints(0, 0), "centers": [[5, 5, 5]]},
        [[1, 3, 6]],
    ),
    Case(
        {"X": ints([0, 1], [1, 2]), "labels": ints(0, 0), "centers": ints([5, 5])},
        [[0.5, 1.5]],
        otherwise=mistakes.TRUNCATED,
    ),
    Case(
        {"X": [[1, 2], [3, 4], [7, 1], [9, 1]], "labels": ints(0, 0, 2, 2), "centers": CENTERS},
        [[2, 3], [8, 2], [8, 1]],
        {
            mistakes.EMPTY_IS_NAN: not_finite,
            mistakes.EMPTY_AT_ORIGIN: _with_second_center([0, 0]),
            mistakes.EMPTY_DROPPED: shaped(2, 2),
        },
        accepts=_with_second_center([1, 2], [3, 4], [7, 1], [9, 1]),  # Moved to a point.
        otherwise=Mistake("an empty cluster is not handled", mistakes.EMPTY_IS_NAN.hint),
    ),
    Case(
        {"X": [[1, 2], [3, 4], [2, 3]], "labels": ints(0, 0, 0), "centers": [[1, 0], [8, 2]]},
        [[2, 3], [8, 2]],
        accepts=one_of(*([[2, 3], place] for place in ([1, 2], [3, 4], [2, 3]))),
        otherwise=mistakes.EMPTY_DROPPED,
    ),
]


def _are_points(got: Any) -> bool:
    return all(map(one_of(*POINTS), got))


def _has_repeats(got: Any) -> bool:
    return _are_points(got) and len(np.unique(got, axis=0)) < len(got)


def _first_centers(k: int) -> Case:
    return Case(
        {"X": POINTS, "k": k, "seed": 0},
        POINTS[::-1][:k],
        {WITH_REPLACEMENT: _has_repeats, NOT_DATA_POINTS: lambda got: not _are_points(got)},
        accepts=lambda got: len(got) == k and _are_points(got) and not _has_repeats(got),
    )


# From this start, the boundary between the clusters moves by one point on each of three passes.
SLOW = {"X": [[0, 1], [2, 1], [4, 1], [6, 1], [18, 1]], "centers": [[0, 1], [1, 1]]}
SLOW_END = [[3, 1], [18, 1]]
AFTER_ONE_PASS = [[0, 1], [7.5, 1]]


def _is_slow_end(got: Any) -> bool:
    labels, centers = got
    served_by = np.asarray(centers)[np.asarray(labels, dtype=int)]
    return in_any_order(SLOW_END)(centers) and matches(served_by, [[3, 1]] * 4 + [[18, 1]])


KMEANS = [
    Case(
        SLOW,
        ([0, 0, 0, 0, 1], SLOW_END),
        {
            SWAPPED: lambda got: _is_slow_end(got[::-1]),
            mistakes.ALIASED: lambda got: matches(got[1], AFTER_ONE_PASS),
            NOT_MOVED: lambda got: matches(got[1], SLOW["centers"]),
            STOPS_EARLY: lambda got: one_of([[1, 1], [28 / 3, 1]], [[2, 1], [12, 1]])(got[1]),
        },
        accepts=_is_slow_end,
    )
]

INERTIA = [
    Case(
        {
            "X": [[-2, -4], [1, 2], [8, 3], [2, 7], [6, 10]],
            "labels": ints(0, 0, 1, 2, 2),
            "centers": CENTERS,
        },
        55,
        {
            UNSQUARED: one_of(13, 17, 55**0.5, 13 / 5),
            AVERAGED: one_of(55 / 5, 55 / 10, 55 / 3, 28),
            SUMMED_FIRST: 103,
            LABELS_IGNORED: 35,
        },
    ),
    Case(
        {"X": [[0, 0, 1], [4, 0, 0]], "labels": ints(0, 0), "centers": [[1, 0, 3], [4, 0, 1]]},
        23,
        {LABELS_IGNORED: one_of(6, 8.5), mistakes.TWO_FEATURES: 10},
    ),
]

TASKS = {
    "assign": ASSIGN,
    "update": UPDATE,
    "first_centers": [_first_centers(5), _first_centers(3)],
    "kmeans": KMEANS,
    "inertia": INERTIA,
}
