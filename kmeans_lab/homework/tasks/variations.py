"""Variations on the parts of k-means."""

from kmeans_lab.homework import mistakes
from kmeans_lab.homework.cases import Case, Mistake, ints, not_finite, one_of, shaped
from kmeans_lab.homework.tasks.algorithm import CENTERS, POINTS, SLOW, WRONG_AXIS

RADIUS_IGNORED = Mistake(
    "no point is left out", "A point whose nearest center is beyond the radius gets the label -1."
)
RADIUS_VS_SQUARE = Mistake(
    "the radius is compared with a squared distance", "Both sides must be in the same units."
)
EDGE_LEFT_OUT = Mistake(
    "a point exactly at the radius is left out", "Only points beyond the radius are outliers."
)
WEIGHTS_IGNORED = Mistake(
    "the weights are ignored", "A point of weight 3 should pull as hard as three points would."
)
BY_COUNT = Mistake(
    "the weighted sum is divided by the wrong total",
    "Doubling every weight in a cluster should leave its center where it is.",
)
WEIGHTLESS = Mistake(
    "a cluster with no weight is not handled",
    "A cluster whose weights add up to 0 is as good as empty, so it keeps the center it had.",
)
OFF_BY_ONE = Mistake(
    "the count is off by one", "Count every update, including the last one, whose moves were small."
)
ANY_FOR_ALL = Mistake(
    "it stops when one center, or the average center, moves little",
    "The loop goes on while any center at all moves farther than `tol`.",
)
TOL_IGNORED = Mistake(
    "the moves are not compared with `tol` as distances",
    "Measure how far each center moved, in a straight line and not squared.",
)

ASSIGN_WITHIN = [
    Case(
        {"X": POINTS, "centers": CENTERS, "radius": 3},
        [0, 0, 1, 2, -1],
        {
            RADIUS_IGNORED: [0, 0, 1, 2, 2],
            RADIUS_VS_SQUARE: [0, -1, 1, 2, -1],
            WRONG_AXIS: shaped(3),
        },
    ),
    Case(
        {"X": POINTS, "centers": CENTERS, "radius": 2},
        [0, 0, 1, 2, -1],
        {EDGE_LEFT_OUT: [0, -1, 1, 2, -1], RADIUS_VS_SQUARE: [0, 0, 1, 2, 2]},
    ),
]

WEIGHED = {"X": [[0, 0], [4, 8], [9, 1]], "labels": ints(0, 0, 1), "centers": [[1, 1], [8, 2]]}

WEIGHTED_UPDATE = [
    Case(
        {**WEIGHED, "weights": [1, 3, 2]},
        [[3, 6], [9, 1]],
        {
            WEIGHTS_IGNORED: [[2, 4], [9, 1]],
            BY_COUNT: one_of([[6, 12], [18, 2]], [[2, 4], [3, 1 / 3]], [[12, 24], [18, 2]]),
        },
    ),
    Case(
        {**WEIGHED, "labels": ints(0, 0, 0), "weights": [1, 1, 2]},
        [[5.5, 2.5], [8, 2]],
        {
            mistakes.EMPTY_IS_NAN: not_finite,
            mistakes.EMPTY_AT_ORIGIN: [[5.5, 2.5], [0, 0]],
            mistakes.EMPTY_DROPPED: shaped(1, 2),
        },
        otherwise=WEIGHTLESS,
    ),
    Case({**WEIGHED, "weights": [1, 3, 0]}, [[3, 6], [8, 2]], otherwise=WEIGHTLESS),
]

# In SLOW, the two centers move by (0, 6.5), (1, 1.83), (1, 2.67), (1, 6), and then not at all.
COUNT_UPDATES = [
    Case({**SLOW, "tol": 0.5}, 5, {OFF_BY_ONE: one_of(4, 6), ANY_FOR_ALL: 1}),
    Case({**SLOW, "tol": 2}, 2, otherwise=TOL_IGNORED),
    Case({**SLOW, "tol": 1.5}, 5, otherwise=ANY_FOR_ALL),
]

TASKS = {
    "assign_within": ASSIGN_WITHIN,
    "weighted_update": WEIGHTED_UPDATE,
    "count_updates": COUNT_UPDATES,
}
