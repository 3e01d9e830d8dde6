"""The playground's controls."""

import html
from collections.abc import Mapping
from typing import Any

import ipywidgets
import numpy as np
import traitlets

from ...datasets import SHAPES
from ...kmeans import KMeans
from ...metrics import get_metric
from ...seeding import SEEDINGS
from ..controls import choice, row, seed_slider, slider
from ..views import MOST_CLUSTERS, Points, axis_menus, scaler_menu

BY_HAND = "by hand"
TOOLS = ("add a center", "add points", "move a point", "erase points")
START_NAMES = {"uniform": "random locations", "random": "random points"}
MILLISECONDS_PER_STEP = 700


class ControlPanel:
    """The settings of a run, by name, and the controls that move through it."""

    def __init__(self, points: Points, with_shapes: bool, model: KMeans) -> None:
        self._given_metric = {getattr(model.metric, "__name__", str(model.metric)): model.metric}
        self._most_clusters = max(MOST_CLUSTERS, model.n_clusters)
        self._is_flat = len(points.names) == 2
        self.settings = {
            **({"shape": choice("Data", SHAPES.keys())} if with_shapes else {}),
            "metric": choice("Metric", self._given_metric),
            "scaler": scaler_menu(),
            **axis_menus(points.names),
            "init": choice("Start", [model.init if isinstance(model.init, str) else BY_HAND]),
            "k": slider("K", 1, self._most_clusters, int(model.n_clusters)),
            "seed": seed_slider(model.random_state),
        }
        self.step = slider("Step", 0, 0, 0).add_class("kl-scrubber")
        self.play = ipywidgets.Play(max=0, interval=MILLISECONDS_PER_STEP, show_repeat=False)
        traitlets.link((self.step, "value"), (self.play, "value"))
        traitlets.dlink((self.step, "max"), (self.play, "max"))
        self.back = ipywidgets.Button(description="Back", icon="step-backward")
        self.next = ipywidgets.Button(description="Next", icon="step-forward")
        self.next.button_style = "primary"
        self.tool = choice("Click to", TOOLS)
        self.tool.disabled = not self._is_flat
        self._code = ipywidgets.HTML().add_class("kl-code")

    def above(self) -> list[ipywidgets.Widget]:
        """Return what stands above the picture."""
        transport = row(self.play, self.back, self.next, self.step, self.tool)
        return [row(*self.settings.values()), transport.add_class("kl-transport")]

    def below(self) -> list[ipywidgets.Widget]:
        """Return what stands below the picture."""
        return [self._code]

    def show_code(self, code: str) -> None:
        """Show the code that reproduces the picture."""
        self._code.value = f'<pre tabindex="0">{html.escape(code)}</pre>'

    def move(self, steps: int) -> None:
        """Pause, and go this many steps on."""
        self.play.playing = False
        self.step.value += steps

    def fit_to(self, n_steps: int, keep_end: bool) -> None:
        """Fit the step slider to a new run. From the end of one run it can go to the next's."""
        was_at_end = 1 < self.step.value == self.step.max
        self.step.max = max(0, n_steps - 1)
        if was_at_end and keep_end:
            self.step.value = self.step.max

    def offer_what_suits(self, points: Points, placed: np.ndarray | None) -> None:
        """Offer only the metrics, starts and values of K that suit the points."""
        metric, k = self.settings["metric"], self.settings["k"]
        metrics = {name: name for name in points.metrics()} | self._given_metric
        _offer(metric, metrics, metric.value)
        self.choose_start(self.settings["init"].value)
        n_placed = 0 if placed is None else len(placed)
        k.max = max(points.most_clusters(self._most_clusters), n_placed)
        k.value = n_placed or k.value

    def choose_start(self, wanted: str) -> None:
        """Offer the starts that the metric allows, and choose this one if it is among them."""
        between_points = get_metric(self.settings["metric"].value).continuous
        names = [name for name in SEEDINGS if name != "uniform" or between_points]
        names += [BY_HAND] if self._is_flat or wanted == BY_HAND else []
        _offer(self.settings["init"], {START_NAMES.get(name, name): name for name in names}, wanted)


def _offer(menu: ipywidgets.Dropdown, options: Mapping[str, Any], wanted: Any) -> None:
    """Give a menu these options, and choose the wanted one if it is among them."""
    if dict(menu.options) != options:
        menu.options = list(options.items())
    menu.value = wanted if wanted in options.values() else next(iter(options.values()))
