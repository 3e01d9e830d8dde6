"""The playground's controls. They hold no state of their own, but show a `Setup`."""

from collections.abc import Mapping
from typing import Any

import ipywidgets
import traitlets

from ...datasets import SHAPES
from ..controls import choice, main, row, seed_slider, slider
from ..views import axis_menus, scaler_menu
from .editing import TOOLS
from .setup import BY_HAND, Setup

MILLISECONDS_PER_STEP = 900


class ControlPanel:
    """The settings of a run, by name, and the controls that move through it."""

    def __init__(self, setup: Setup) -> None:
        self._given_metric = {getattr(setup.metric, "__name__", str(setup.metric)): setup.metric}
        self.settings = {
            **({"shape": choice("Data", SHAPES.keys())} if setup.shape else {}),
            "metric": choice("Metric", self._given_metric),
            "scaler": scaler_menu(),
            "init": choice("Start", setup.starts()),
            "k": main(slider("K", 1, 1, 1)),
            "seed": seed_slider(setup.seed),
        }
        self.axes = axis_menus(setup.board.points.names)
        self.step = slider("Step", 0, 0, 0).add_class("kl-scrubber")
        self.play = ipywidgets.Play(max=0, interval=MILLISECONDS_PER_STEP, show_repeat=False)
        # Colab's page reads `playing`, as in ipywidgets 8, though its kernel has 7's `_playing`.
        self.play.add_traits(playing=traitlets.Bool().tag(sync=True))
        traitlets.link((self.step, "value"), (self.play, "value"))
        traitlets.dlink((self.step, "max"), (self.play, "max"))
        self.back = ipywidgets.Button(description="Back", icon="step-backward")
        self.next = ipywidgets.Button(description="Next", icon="step-forward")
        self.next.button_style = "primary"
        self.tool = choice("Click to", TOOLS)
        self.undo = ipywidgets.Button(description="Undo", disabled=True).add_class("kl-undo")
        self.tool.disabled = len(setup.board.points.names) != 2
        settings = row(*self.axes.values(), *self.settings.values())
        transport = row(self.play, self.back, self.next, self.step, self.tool, self.undo)
        self.rows = [settings, transport.add_class("kl-transport")]
        self.code = ipywidgets.HTML().add_class("kl-code")
        self.show(setup)

    def changes_to(self, setup: Setup) -> dict[str, Any]:
        """Return the settings whose controls no longer agree with the setup."""
        values = {name: control.value for name, control in self.settings.items()}
        return {name: value for name, value in values.items() if value != getattr(setup, name)}

    def show(self, setup: Setup) -> None:
        """Set the controls from a setup, and offer only the choices that suit it."""
        names = setup.board.points.metrics()
        if isinstance(setup.metric, str):
            names = [*names, setup.metric]
        _offer(self.settings["metric"], {name: name for name in names} | self._given_metric)
        _offer(self.settings["init"], setup.starts())
        self.settings["k"].max = max(setup.k, setup.most_clusters())
        self.settings["k"].min = 0 if setup.init == BY_HAND else 1
        for name, control in self.settings.items():
            control.value = getattr(setup, name)

    def move(self, steps: int) -> None:
        """Pause, and go this many steps on."""
        self.play.playing = self.play._playing = False
        self.step.value += steps

    def fit_to(self, n_steps: int) -> None:
        """Fit the step slider to a new run. From the end of one run it goes to the next's."""
        was_at_end = 1 < self.step.value == self.step.max
        self.step.max = max(0, n_steps - 1)
        if was_at_end:
            self.step.value = self.step.max


def _offer(menu: ipywidgets.Dropdown, options: Mapping[str, Any]) -> None:
    if dict(menu.options) != options:
        menu.options = list(options.items())
