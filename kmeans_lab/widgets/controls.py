"""Stock ipywidgets controls, set up the same way throughout the course."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets

from ..plots.style import shorten

WHOLE_LABEL = {"description_width": "initial"}
SLIDERS = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.SelectionSlider)


class WholeSlider(ipywidgets.IntSlider):
    """A slider whose range may be a single value, at which Colab's own would throw an error."""

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> dict[str, object]:
        """Tell the browser of a range of at least two values, and disable it if one is made up."""
        state = super().get_state(key, drop_defaults)
        if state.keys() & {"min", "max", "disabled"}:
            state["min"], state["max"] = self.min, max(self.max, self.min + 1)
            state["disabled"] = self.disabled or self.min == self.max
        return state


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> Any:
    """Return a slider; it holds whole numbers if it is given whole numbers."""
    whole = all(isinstance(number, int) for number in (low, high, value, step))
    settings = {"min": low, "max": high, "step": step, "description": label, "style": WHOLE_LABEL}
    if whole:
        return WholeSlider(value, **settings)
    decimals = len(f"{step:g}".partition(".")[2])
    return ipywidgets.FloatSlider(value, readout_format=f".{decimals}f", **settings)


def notches(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None) -> Any:
    """Return a slider that stops only at the options, such as 1, 10, 100 and 1000."""
    return _selection(ipywidgets.SelectionSlider, label, options, value)


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None) -> Any:
    """Return a menu of the options. A mapping, or pairs, give each a name and a value."""
    return _selection(ipywidgets.Dropdown, label, options, value)


def toggle(label: str, value: bool = False) -> ipywidgets.Checkbox:
    """Return a check box."""
    return ipywidgets.Checkbox(value=value, description=label, indent=False)


def seed_slider(value: int = 0) -> ipywidgets.IntSlider:
    """Return the slider that sets `random_state`."""
    return slider("Seed", 0, max(30, value), value)


def nudge(control: Any, steps: int) -> None:
    """Move a slider this many notches, or as far as it goes."""
    if isinstance(control, ipywidgets.SelectionSlider):
        control.index = min(max(control.index + steps, 0), len(control.options) - 1)
    else:
        control.value = round(control.value + steps * control.step, 12)


def main(control: ipywidgets.Widget) -> Any:
    """Mark the first of the main controls. In a small window, earlier ones may be out of view."""
    return control.add_class("kl-main")


def row(*controls: ipywidgets.Widget) -> ipywidgets.Box:
    """Return the controls side by side, wrapping in a narrow window."""
    return ipywidgets.Box(controls, layout={"flex_flow": "row wrap"}).add_class("kl-row")


def _selection(kind: Any, label: str, options: Any, value: Any) -> Any:
    options = options.items() if isinstance(options, Mapping) else options
    pairs = (option if isinstance(option, tuple) else (option, option) for option in options)
    shown = [(shorten(name), option) for name, option in pairs]
    chosen = {} if value is None else {"value": value}
    return kind(options=shown, description=label, style=WHOLE_LABEL, **chosen)
