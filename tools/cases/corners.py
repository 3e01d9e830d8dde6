"""What can be special about an input. `check` says so when a function fails on just those."""

from typing import Any

import numpy as np

# Each finishes "it fails when ...", and has a hint. They are tried in this order.
CORNERS = {
    "large": (
        "the values are large",
        "Real data comes in grams or dollars. Does a number in your code assume small values?",
    ),
    "pixels": (
        "the values are pixels",
        "Pixels are uint8, which holds only 0 to 255, and even int16 cannot hold 255 squared. "
        "Change the type to float before you do arithmetic.",
    ),
    "empty": (
        "a cluster is empty",
        "A cluster without points keeps the center it had: not NaN, and not a new place.",
    ),
    "weightless": (
        "a cluster has no weight",
        "A cluster whose weights add up to 0 is as good as empty, so it keeps the center it had.",
    ),
    "constant": ("a column has no spread", "Such a column needs shifting, but no dividing."),
    "integers": (
        "the arrays hold integers",
        "A copy of an integer array holds integers too, and drops the .5 of what you store in it.",
    ),
    "mixed": (
        "one array holds integers and another floats",
        "A result that is made from the integer one cannot hold fractions.",
    ),
    "words": ("the features are words", "Words can be compared, but not subtracted."),
    "booleans": ("the features are True and False", "These can be compared, but not subtracted."),
    "no range": ("a category's range is 0", "A range means nothing for a category."),
    "one kind": (
        "all the features are of one kind",
        "There may be no categories, or nothing but categories.",
    ),
    "tie": ("there is a tie", "Any one of the equally good choices will do."),
    "even": ("the number of rows is even", "Any value between the middle two will do."),
    "edge": (
        "a distance is exactly at the limit",
        "Read in the task which side of the limit that counts as.",
    ),
    "close": (
        "two distances are nearly equal",
        "The nearer is still the nearer. Compare distances as they are, without rounding them.",
    ),
    "twins": (
        "rows of different clusters are equal",
        "A value does not tell you its row. Keep track of the row numbers themselves.",
    ),
    "many": ("there are many points", "One label that changes is enough to go on."),
    "long": ("the run takes many passes", "Any limit on the passes must be 100 or more."),
    "far": (
        "the points are far from the origin",
        "Next to a million, a real move looks like rounding error. What tells your loop to stop?",
    ),
    "tiny": (
        "the values are tiny",
        "In units such as meters for light, every distance is tiny. Do you round, or allow a gap?",
    ),
    "single": (
        "there is only one point, feature or cluster",
        "An axis of length 1 is still an axis. Print the shape after each step.",
    ),
}
NOT_AMOUNTS = {"labels", "classes", "is_category"}


def conditions_of(inputs: dict[str, Any]) -> dict[str, Any]:
    """Return the conditions that show in the arrays' types, sizes and shapes."""
    arrays = [v for k, v in inputs.items() if isinstance(v, np.ndarray) and k not in NOT_AMOUNTS]
    kinds = {array.dtype.kind for array in arrays}
    is_float = kinds == {"f"}
    top, low = (abs(arrays[0]).max(), arrays[0].min()) if is_float else (1, 1)
    is_far = low > 0.999 * top > 1e5 and arrays[0].size > 1
    return {
        "pixels": kinds == {"u"},
        "integers": kinds == {"i"},
        "mixed": kinds == {"i", "f"},
        "words": kinds == {"U"},
        "booleans": kinds == {"b"},
        "far": is_far,
        "large": top > 1000 and not is_far,
        "tiny": 0 < top < 1e-5,
        "single": any(1 in array.shape for array in arrays),
    }
