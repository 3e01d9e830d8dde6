"""The two reasons not to read a file: it is ambiguous, or it is too large."""

from typing import Any

# Together these keep reading within the 1 GB that Binder guarantees.
MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 4_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 5_000


class AmbiguousTable(ValueError):
    """A file that can be read in several ways. `choices` maps each to its value of `argument`.

    >>> print(AmbiguousTable("Is 1,234 large?", "decimal", {"yes": ".", "no": ","}))
    Is 1,234 large? Pass decimal='.' (yes) or decimal=',' (no).
    """

    def __init__(self, cause: str, argument: str, choices: dict[str, Any]) -> None:
        super().__init__(cause, argument, choices)
        self.cause, self.argument, self.choices = cause, argument, choices

    def __str__(self) -> str:
        ways = (f"{self.argument}={value!r} ({way})" for way, value in self.choices.items())
        return f"{self.cause} Pass {' or '.join(ways)}."


def refuse_past(limit: int, size: int, unit: str) -> None:
    """Raise a ValueError if `size` is over the limit."""
    if size > limit:
        raise ValueError(
            f"The file has more than {limit:,} {unit}, which is the limit. "
            "Save a copy with fewer rows or columns."
        )
