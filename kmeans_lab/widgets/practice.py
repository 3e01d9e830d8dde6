"""Endless problems to work by hand, marked at once."""

import html
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from itertools import cycle
from random import Random
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes

from .. import exam
from ..exam.concepts import Concept, concept
from ..exam.problem import Diagram, Point, Problem, written
from ..plots import theme_of
from ..plots.marks import draw_centers, draw_marks, draw_points, frame
from .controls import WHOLE_LABEL, choice, main, row
from .lifetime import replace_children
from .live import Live, display_view
from .picture import static

# Without exponents, because Fraction("1e999999999") would work out every digit.
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+|\d+/0*[1-9]\d*)")
UNMARKED = "Work it out on paper, fill in the boxes, and press Check."
STYLE = f"<style>{static('report.css', 'practice.css')}</style>"


def practice(*kinds: str, seed: int = 0) -> Live:
    """Return a widget that sets problems to work by hand, marks them, and shows the working.

    Parameters
    ----------
    *kinds : str
        Any of "step", "converge", "inertia", "manhattan", "scaling", "silhouette" and
        "concepts", which are multiple-choice questions. By default, all of them.
    seed : int
        Picks the first problem. The later ones are new each time.

    Examples
    --------
    >>> practice("inertia").caption
    'Work it out on paper, fill in the boxes, and press Check.'
    """
    return Practice(*exam.split_kinds(kinds or [*exam.KINDS, "concepts"]), seed)


class Practice(Live):
    """The widget that `practice` returns. Its `task` is the problem on screen."""

    def __init__(self, kinds: list[str], concepts: list[str], seed: int) -> None:
        self._concepts = cycle(Random(seed).sample(concepts, len(concepts)))
        titles = {exam.draw(kind, Random(0)).title: kind for kind in kinds}
        self._kind = choice("Problem", titles | {"Concepts": "concepts"} if concepts else titles)
        self._question, self._working = (
            ipywidgets.HTML().add_class("kl-report").add_class("kl-practice") for _ in range(2)
        )
        self._inputs = row().add_class("kl-inputs")
        new = self.button("New problem", lambda: self._pose(Random()))
        check = main(self.button("Check", self._check)).add_class("kl-check")
        marking = row(check, self.button("Show working", self._reveal)).add_class("kl-marking")
        self._kind.observe(lambda _: new.click(), "value")
        # An exam's seed is prefixed with another word, so no seed given here can replay one.
        self._pose(Random(f"practice {seed}"))
        top = row(self._kind, new) if len(self._kind.options) > 1 else row(new)
        above = [top, self._question, self._inputs, marking]
        super().__init__(self._picture, {}, height=260, above=above, below=[self._working])

    def answer(self, request: dict[str, Any]) -> None:
        """Mark the text that a view has in its boxes, or do what else it asks."""
        if "typed" not in request:
            return super().answer(request)
        for box, text in zip(self._inputs.children, request["typed"], strict=False):
            box.set_state({"value": text})  # As if from the browser, so later typing is kept.
        self._change(self._check)

    def _pose(self, rng: Random) -> None:
        if self._kind.value == "concepts":
            self.task: Problem | Concept = concept(next(self._concepts), rng)
            self._verdict = "Choose an answer."
            inputs = [
                self.button(f"{letter}. {words}", partial(self._choose, self.task, letter))
                for letter, (words, _) in self.task.choices.items()
            ]
        else:
            self.task, self._verdict = exam.draw(self._kind.value, rng), UNMARKED
            inputs = [self._box(label) for label in self.task.answers]
        replace_children(self._inputs, inputs)
        self._is_solved = False
        self._question.value, self._working.value = STYLE + _question(self.task), ""

    def _box(self, label: str) -> ipywidgets.Text:
        def unmark(_: object) -> None:
            box.remove_class("kl-right").remove_class("kl-wrong")
            if self._verdict != UNMARKED:
                self._verdict = UNMARKED
                self.refresh()

        box = ipywidgets.Text(description=label, style=WHOLE_LABEL).add_class("kl-answer")
        box.observe(unmark, "value")
        return box

    def _choose(self, task: Concept, letter: str) -> None:
        outcome = "right" if letter == task.answer else "wrong"
        self._verdict = f"{letter} is {outcome}. {task.choices[letter][1]}"

    def _check(self) -> None:
        if isinstance(self.task, Concept):
            return
        boxes = self._inputs.children
        typed = {box.description: _number(box.value) for box in boxes}
        wrong = [label for label, number in typed.items() if number != self.task.answers[label]]
        for box in boxes:
            if box.value:
                box.add_class("kl-wrong" if box.description in wrong else "kl-right")
        if not wrong:
            self._reveal()
            self._verdict = f"All {len(boxes)} are right. The working is below."
        elif unread := [label for label, number in typed.items() if number is None]:
            self._verdict = f"“{unread[0]}” needs a number, such as 3, 0.25 or 1/4."
        else:
            numbers = [written(number) for number in typed.values() if number is not None]
            mistakes = self.task.mistakes.items()
            slips = [how for how, made in mistakes if [*map(written, made)] == numbers]
            hint = f"You get that by {slips[0]}." if slips else f"Look again at “{wrong[0]}”."
            self._verdict = f"{len(boxes) - len(wrong)} of {len(boxes)} right. {hint}"

    def _reveal(self) -> None:
        if isinstance(self.task, Concept):
            return self._choose(self.task, self.task.answer)
        self._is_solved = True
        self._working.value = "".join(line.html() for line in self.task.working)
        answers = (f"{label}: {written(value)}" for label, value in self.task.answers.items())
        self._verdict = f"{'; '.join(answers)}."

    def _picture(self, ax: Axes) -> str:
        if isinstance(self.task, Problem):
            _draw_diagram(ax, self.task.solved if self._is_solved else self.task.given)
        return self._verdict

    def _ipython_display_(self) -> None:
        """Show the problem too, for a page without widgets. The live widget hides it."""
        words = self.task._repr_html_() if isinstance(self.task, Concept) else _question(self.task)
        page = f'<div class="kl-still {self._still}">{words}</div>'
        display({"text/html": page, "text/plain": "<The problem>"}, raw=True)
        display_view(self) if isinstance(self.task, Concept) else super()._ipython_display_()


def _question(task: Problem | Concept) -> str:
    lines = [task.question] if isinstance(task, Concept) else [*task.question, task.note]
    return f"<p><b>{html.escape(task.title)}</b><br>{'<br>'.join(map(html.escape, lines))}</p>"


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
