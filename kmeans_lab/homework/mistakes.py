"""Mistakes that turn up in more than one task."""

from kmeans_lab.homework.cases import Mistake

NOT_STARTED = Mistake("not started", "Replace the ... with your code, run it, and check again.")
NO_RETURN = Mistake(
    "nothing is returned", "Printing a value does not hand it back. Is a `return` missing?"
)
ERROR = Mistake(
    "it raises an error", "Call it yourself on this input, and read the traceback from the bottom."
)
ENDLESS = Mistake(
    "it does not finish", "What ends your loop? Make sure that this changes on every pass."
)
BORROWED = Mistake(
    "it calls kmeans_lab's own implementation",
    "The task is to write this yourself, so handing it to the package earns no marks.",
)
INPUT_CHANGED = Mistake(
    "the input is changed in place",
    "`-=`, `/=`, `a[i] = ...` and shuffling all alter the caller's array. Work on a copy.",
)
SEED_IGNORED = Mistake(
    "the seed is ignored",
    "The same seed must repeat a result, and other seeds should give other results.",
)
WRONG_SHAPE = Mistake(
    "the result has the wrong shape", "Print the shape after each step, to see where it goes wrong."
)
WRONG_VALUES = Mistake(
    "the values are wrong", "Work this input out on paper, then print each step and compare."
)

WRAPS_AROUND = Mistake(
    "integer arithmetic wraps around",
    "Pixels are uint8, in which 10 - 20 is 246. Change the type before you do arithmetic.",
)
TRUNCATED = Mistake(
    "the result is cut down to integers",
    "An array made from an integer array holds integers too, and drops the .5 of what you store.",
)
TWO_FEATURES = Mistake(
    "only two features are used", "Points can have any number of features, not just x and y."
)
NO_AXIS = Mistake(
    "all the features are averaged together",
    "Every coordinate of a center came out equal. Say which axis to reduce.",
)
EMPTY_IS_NAN = Mistake(
    "an empty cluster gets a NaN center",
    "The mean of no points is undefined. A cluster without points can keep the center it had.",
)
EMPTY_AT_ORIGIN = Mistake(
    "an empty cluster's center jumps to the origin",
    "Nothing is special about the origin. A cluster without points can keep the center it had.",
)
EMPTY_DROPPED = Mistake(
    "an empty cluster is dropped",
    "There are as many clusters as centers, whichever labels happen to occur.",
)
ALIASED = Mistake(
    "it stops after one pass, although labels would still change",
    "`old = centers` is a second name for one array, not a copy. Does your test for stopping "
    "compare an array with itself?",
)
MEAN_FOR_MEDIAN = Mistake(
    "the mean is used with Manhattan distance",
    "The mean minimizes squared distances. Which value has as many points below it as above?",
)
BY_ROW = Mistake(
    "each row is scaled, not each column",
    "A feature is a column, so its statistics are taken down the rows. Check the axis.",
)
WHOLE_ARRAY = Mistake(
    "the whole array is scaled as one",
    "Without an axis, NumPy pools all the features. Each needs statistics of its own.",
)
CONSTANT_COLUMN = Mistake(
    "a column with no spread is divided by zero",
    "Such a column needs shifting, but no dividing.",
)
