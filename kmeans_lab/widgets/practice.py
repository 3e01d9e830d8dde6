"""Endless problems to work by hand, marked at once."""

import html
import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import cycle
from random import Random

import ipywidgets
import numpy as np
from matplotlib.axes import Axes

from .. import exam
from ..exam.problem import Diagram, ExamProblem, Point, written
from ..plots.marks import draw_centers, draw_marks, draw_points, frame
from ..plots.style import theme_of
from .controls import WHOLE_LABEL, choice, main, row
from .live import Live
from .picture import static

# Without exponents, because Fraction("1e999999999") would work out every digit.
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+|\d+/0*[1-9]\d*)")
STYLE = f"<style>{static('report.css', 'practice.css')}</style>"


def practice(*kinds: str, seed: int = 0) -> Live:
    """Return a widget that sets problems to work by hand, marks them, and shows the working.

    Parameters
    ----------
    *kinds : str
        Any of "step", "converge", "inertia", "manhattan", "scaling" and "silhouette". By default,
        all of them.
    seed : int
        Picks the first problem. The later ones are new each time.

    Examples
    --------
    >>> practice("inertia").caption
    'Work it out on paper, fill in the boxes, and press Check.'
    """
    for kind in kinds:
        if not isinstance(kind, str) or kind not in exam.KINDS:
            raise ValueError(f"{kind!r} is not a kind of problem. Use {', '.join(exam.KINDS)}.")
    return Practice(list(dict.fromkeys(kinds or exam.KINDS)), seed)


class Practice(Live):
    """The widget that `practice` returns. Its `task` is the problem on screen."""

    def __init__(self, kinds: list[str], seed: int) -> None:
        # An exam's seed is prefixed with another word, so no seed given here can replay one.
        firsts = {kind: exam.draw(kind, Random(f"practice {seed}")) for kind in kinds}
        self._kind = choice("Problem", {first.title: kind for kind, first in firsts.items()})
        self._question, self._working = (
            ipywidgets.HTML().add_class("kl-report").add_class("kl-practice") for _ in range(2)
        )
        self._boxes = [
            ipywidgets.Text(style=WHOLE_LABEL).add_class("kl-answer")
            for _ in range(max(len(first.answers) for first in firsts.values()))
        ]
        actions = {"New problem": self._another, "Check": self._check, "Show working": self._reveal}
        new, check, reveal = buttons = [ipywidgets.Button(description=name) for name in actions]
        for button, action in zip(buttons, actions.values(), strict=True):
            button.on_click(self.callback(action))
        self._kind.observe(self.callback(self._another), "value")
        for box in self._boxes:
            box.observe(self._unmark, "value")
        self._pose(firsts[kinds[0]])
        top = row(self._kind, new) if len(kinds) > 1 else row(new)
        marking = row(main(check), reveal).add_class("kl-marking")
        above = [top, self._question, row(*self._boxes), marking]
        super().__init__(self._picture, {}, height=260, above=above, below=[self._working])

    def _pose(self, task: ExamProblem) -> None:
        self.task, self._diagram = task, task.given
        self._verdict = "Work it out on paper, fill in the boxes, and press Check."
        self._question.value, self._working.value = STYLE + _question(task), ""
        labels = iter(task.answers)
        for box in self._boxes:
            box.value, box.description = "", next(labels, "")
            box.layout.display = None if box.description else "none"

    def _another(self, _: object) -> None:
        self._pose(exam.draw(self._kind.value, Random()))

    def _unmark(self, change: dict) -> None:
        change["owner"].remove_class("kl-right").remove_class("kl-wrong")

    def _check(self, _: object) -> None:
        boxes = self._boxes[: len(self.task.answers)]
        typed = {box.description: _number(box.value) for box in boxes}
        wrong = [label for label, number in typed.items() if number != self.task.answers[label]]
        for box in boxes:
            if box.value:
                box.add_class("kl-wrong" if box.description in wrong else "kl-right")
        if not wrong:
            self._reveal(None)
            self._verdict = f"All {len(boxes)} are right. The working is below."
        elif unread := [label for label, number in typed.items() if number is None]:
            self._verdict = f"“{unread[0]}” needs a number, such as 3, 0.25 or 1/4."
        else:
            numbers = [written(number) for number in typed.values() if number is not None]
            slips = [
                m for m, made in self.task.mistakes.items() if [*map(written, made)] == numbers
            ]
            hint = f"You get that by {slips[0]}." if slips else f"Look again at “{wrong[0]}”."
            self._verdict = f"{len(boxes) - len(wrong)} of {len(boxes)} right. {hint}"

    def _reveal(self, _: object) -> None:
        self._diagram = self.task.solved
        self._working.value = "".join(line.html() for line in self.task.working)
        answers = (f"{label}: {written(value)}" for label, value in self.task.answers.items())
        self._verdict = f"{'; '.join(answers)}."

    def _picture(self, ax: Axes) -> str:
        _draw_diagram(ax, self._diagram)
        return self._verdict

    def _ipython_display_(self) -> None:
        """Put the question before the still picture. The live widget hides both."""
        from IPython.display import display

        page = f'<div class="kl-still {self._still}">{_question(self.task)}</div>'
        display({"text/html": page, "text/plain": "<The problem>"}, raw=True)
        super()._ipython_display_()


def _question(task: ExamProblem) -> str:
    lines = [f"<b>{html.escape(task.title)}</b>", *map(html.escape, task.question)]
    return f"<p>{'<br>'.join(lines)}</p>"


def _number(text: str) -> Fraction | None:
    text = text.strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return Fraction(text) if len(text) < 30 and NUMBER.fullmatch(text) else None


def _draw_diagram(ax: Axes, diagram: Diagram) -> None:
    theme, flat = theme_of(ax), len(diagram.corners[0]) == 1

    def placed(points: Iterable[Point], height: float) -> np.ndarray:
        """On a line, points and centers get rows of their own."""
        rows = [(*at, height)[:2] for at in points]
        return np.array(rows, float).reshape(-1, 2)

    points, centers = placed(diagram.points.values(), 1), placed(diagram.centers, 0)
    draw_points(ax, points, np.array(diagram.labels) if diagram.labels else None)
    for start, center in zip(placed(diagram.starts, -1), centers, strict=False):
        draw_marks(ax, np.array([start, center]), linestyle=":", color=theme.ink)
        draw_marks(ax, start[np.newaxis], marker="x", color=theme.muted)
    draw_centers(ax, centers)
    for name, at, lift in zip(diagram.points, points, cycle([6, -15] if flat else [6])):
        ax.annotate(name, at, (0, lift), textcoords="offset points", ha="center", color=theme.ink)
    for number, at in enumerate(centers, 1):
        ax.annotate(str(number), at, (9, -9), textcoords="offset points", color=theme.ink)
    corners = placed(diagram.corners, 0)
    frame(ax, corners, 1.1 * corners - 0.1 * corners.mean(axis=0), equal=not flat)
    ax.yaxis.set_visible(not flat)
    ax.spines["left"].set_visible(not flat)
    if flat:
        ax.set_ylim(-1.5, 2)
