"""The playground itself.

Its state flows one way. Controls and gestures make a `Setup`; `prepare` makes the `Scene` for it;
and drawing only reads that scene, at the step that the slider shows.
"""

import html
from collections import deque
from typing import Any, ClassVar

import numpy as np
from matplotlib.axes import Axes

from ...lloyd import Step
from ...plots import ColorKeeper
from ..layout import Screen
from ..live import Live
from ..picture import PlainPicture
from ..views import why_no_regions
from .editing import Editor
from .own_code import OwnCode
from .panel import ControlPanel
from .saving import data_code, film, recipe
from .scene import Scene
from .setup import Setup
from .story import tell

HOW_TO_PLACE = "Click to place centers. Or tab to the plot, use the arrow keys and press Enter."
MOST_UNDONE = 100
MOST_NUMBERS_SHOWN = 3000
TOO_LONG = "# The code holds all your points, and is too long to show. Choose Save, then Python."


class Playground(Live):
    """The widget that `playground` returns. Its properties follow what is on screen."""

    FORMATS: ClassVar = Live.FORMATS | {"gif": "GIF of the run", "py": "Python"}

    def __init__(self, given: Any, setup: Setup, own_code: OwnCode) -> None:
        self._given, self._setup = given, setup
        self._earlier: deque[tuple[Setup, object]] = deque(maxlen=MOST_UNDONE)
        self._keep_colors = ColorKeeper(setup.board.points.classes)
        self._scene = Scene(setup, own_code, self._keep_colors)
        self._index = self._index_before = 0
        self._panel = panel = ControlPanel(setup)
        panel.fit_to(len(self._scene.steps))
        self._cues = panel.step
        self._editor = Editor(self._edit)
        super().__init__(
            self._show,
            {**panel.settings, **panel.axes, "index": panel.step, "tool": panel.tool},
            panels=[1.9, 1, 1],
            stacked=True,
            height=480,
            handles=self._editor.handles,
            above=panel.rows,
            below=[panel.code],
        )
        self.add_class("kl-playground")
        panel.back.on_click(self.callback(lambda _: panel.move(-1)))
        panel.next.on_click(self.callback(lambda _: panel.move(+1)))
        panel.undo.on_click(self.callback(lambda _: self._undo()))

    @property
    def X(self) -> np.ndarray:
        """The points, with any edits, before scaling."""
        return self._setup.board.points.X.copy()

    @property
    def steps(self) -> list[Step]:
        """Every step of the run."""
        return list(self._scene.steps)

    @property
    def step(self) -> Step | None:
        """The step on screen, or None while there are no centers."""
        return self.steps[self._index] if self.steps else None

    @property
    def code(self) -> str:
        """Python that computes the step on screen."""
        return recipe(self._scene, self._index, data_code(self._scene, self._given))

    def turn(self, steps: int) -> None:
        """Pause, and go this many steps on."""
        self._panel.move(steps)

    def export(self, kind: str) -> bytes:
        """Return the picture, the whole run as a "gif", or the code as "py"."""
        if kind == "gif":
            return film(self._scene, self._new_stage(Screen(dark=self._screen.dark)), self._plane())
        return f"{self.code}\n".encode() if kind == "py" else super().export(kind)

    def prepare(self) -> None:
        """Take in what the controls say, and run k-means again if the setup is a new one."""
        panel = self._panel
        if changes := panel.changes_to(self._setup):
            may_wipe_edits = changes.keys() & {"shape", "init"}
            self._adopt(self._setup.with_settings(**changes), object() if may_wipe_edits else None)
        is_new = self._scene.setup is not self._setup
        if is_new:
            self._scene = Scene(self._setup, self._scene.own_code, self._keep_colors)
            panel.fit_to(len(self.steps))
        self._index_before, self._index = self._index, panel.step.value
        is_one_step = not is_new and abs(self._index - self._index_before) == 1
        later = max(self._index, self._index_before)
        self.glides = is_one_step and self.steps[later].phase == "update"
        is_named = data_code(self._scene, self._given)
        code = self.code if is_named or self._scene.X.size <= MOST_NUMBERS_SHOWN else TOO_LONG
        panel.code.value = f'<pre tabindex="0">{html.escape(code)}</pre>'
        self.problem = self._scene.failure

    def _adopt(self, setup: Setup, stroke: object = None) -> None:
        """Go on to a setup. Undo takes back all that was done in one `stroke`."""
        if stroke is not None and not (self._earlier and self._earlier[-1][1] == stroke):
            self._earlier.append((self._setup, stroke))
        if setup.board.is_edited and not self._setup.board.is_edited:
            self._keep_colors = ColorKeeper()  # The classes no longer go with the points.
        self._setup = setup
        self._panel.show(setup)
        self._panel.undo.disabled = not self._earlier

    def _edit(self, setup: Setup) -> None:
        """Follow a gesture. New centers go back to the first assignment, to show their effect."""
        if setup.board is self._setup.board:
            self._panel.move(min(0, 1 - self._panel.step.value))
        self._adopt(setup, self.handles.stroke)

    def _undo(self) -> None:
        if self._earlier:
            self._adopt(self._earlier.pop()[0])

    def _show(self, *axes: Axes, tool: str, **_: Any) -> str:
        scene, index = self._scene, self._index
        eased = self.progress**2 * (3 - 2 * self.progress)
        moment = self._index_before + eased * (index - self._index_before)
        centers = scene.draw(index, moment, self._plane(), *axes)
        limitation = why_no_regions(scene.X.shape[1], lacking="regions or dragging")
        if isinstance(self.picture, PlainPicture):
            limitation = limitation or "No clicking or dragging while KMEANS_LAB_PLAIN is set."
        if not limitation:
            self._editor.show(axes[0], scene, centers, tool)
        if not scene.steps:
            return limitation or HOW_TO_PLACE
        return " ".join(f"{tell(scene, index)} {limitation}".split())

    def _plane(self) -> tuple[int, int]:
        across, up = [menu.value for menu in self._panel.axes.values()] or (0, 1)
        return across, up
