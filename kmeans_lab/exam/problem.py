"""What a problem consists of, and how its numbers are written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape

Number = int | Fraction
Point = tuple[Number, ...]

CLEARLY = 0.02  # A mistake misses by at least this, so that rounding cannot hide it.


class Unfit(Exception):
    """The numbers that were drawn do not make a good problem."""


def require(condition: object) -> None:
    """Give up on these numbers unless the condition holds."""
    if not condition:
        raise Unfit


@dataclass(frozen=True)
class Diagram:
    """What a picture shows, on a line or in the plane."""

    corners: tuple[Point, Point]  # The lowest and the highest values on the axes.
    points: Mapping[str, Point]
    labels: Sequence[int] = ()
    centers: Sequence[Point] = ()
    starts: Sequence[Point] = ()  # Where the centers came from.


@dataclass(frozen=True)
class Line:
    """A sentence of the working, and the table that follows it, with headings above and left."""

    words: str
    table: Sequence[Sequence[str | Number | Point]] = ()

    def html(self) -> str:
        """Return the sentence and its table as HTML."""
        if not self.table:
            return f"<p>{escape(self.words)}</p>"
        head, *body = ([escape(written(cell)) for cell in row] for row in self.table)
        rows = ["".join(f'<th scope="col">{cell}</th>' for cell in head)] + [
            f'<th scope="row">{name}</th>' + "".join(f"<td>{cell}</td>" for cell in cells)
            for name, *cells in body
        ]
        return f"<p>{escape(self.words)}</p><table><tr>{'</tr><tr>'.join(rows)}</tr></table>"


@dataclass(frozen=True)
class Problem:
    """One variant. Making one whose answers are inexact, or hide a mistake, raises `Unfit`."""

    title: str
    question: Sequence[str]  # Paragraphs of plain text.
    answers: Mapping[str, Number]  # By the label of each box. A box is worth one mark.
    mistakes: Mapping[str, Sequence[Number | float]]  # What each usual mistake puts in the boxes.
    working: Sequence[Line]
    given: Diagram
    solved: Diagram
    note: str = ""  # Follows the question. The exam's code does not depend on it.

    def __post_init__(self) -> None:
        right = self.answers.values()
        require(all(100 * answer % 1 == 0 for answer in right))
        for wrong in self.mistakes.values():
            require(any(abs(float(a - b)) >= CLEARLY for a, b in zip(wrong, right, strict=True)))


def written(value: str | Number | float | Point) -> str:
    """Return a number, to at most two decimals, or a point, as a student would write it.

    >>> written(Fraction(5, 2)), written((7,)), written((1, 2)).split()
    ('2.5', '7', ['(1,', '2)'])
    """
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        inside = ",\N{NO-BREAK SPACE}".join(map(written, value))
        return f"({inside})" if len(value) > 1 else inside
    return f"{round(float(value), 2):g}"


def listed(points: Iterable[tuple[str, Point]]) -> str:
    """Return named points as a list, which can break across lines only between two of them."""
    return ", ".join(f"{name} = {written(at)}".replace(" ", "\xa0") for name, at in points)


def numbered(centers: Sequence[Point]) -> list[tuple[str, Point]]:
    """Return each center with its name."""
    return [(f"center {number}", center) for number, center in enumerate(centers, 1)]
