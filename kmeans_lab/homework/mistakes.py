"""What can be said of any task from one look at a call, with no diagnosis."""

from kmeans_lab.homework.cases import Mistake

NOT_STARTED = Mistake("not started", "Replace the ... with your code, run it, and check again.")
NO_RETURN = Mistake(
    "nothing is returned", "Printing a value does not hand it back. Is a `return` missing?"
)
ERROR = Mistake(
    "it raises an error", "Call it yourself on this input, and print the values in that line."
)
ENDLESS = Mistake(
    "it does not finish", "What ends your loop? Make sure that this changes on every pass."
)
BORROWED = Mistake(
    "it hands the work to a library",
    "Write this yourself, with NumPy. Calling kmeans_lab, scikit-learn or SciPy earns no marks.",
)
INPUT_CHANGED = Mistake(
    "the input is changed in place",
    "`-=`, `/=`, `a[i] = ...` and shuffling all alter the caller's array. Work on a copy.",
)
FLOAT_LABELS = Mistake(
    "the row numbers are floats",
    "A label or a row number is used as an index, which 1.0 cannot be. np.zeros makes floats "
    "unless you give it a dtype.",
)
WRONG_SHAPE = Mistake(
    "the result has the wrong shape", "Print the shape after each step, to see where it goes wrong."
)
WRONG_VALUES = Mistake(
    "the values are wrong", "Call it yourself on this input, print each step, and compare."
)
