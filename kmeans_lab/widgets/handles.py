"""Let the user drag things on a picture, and click on it, by pointer or by keyboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes


def _ignore(*_: object) -> None:
    """Do nothing: the default response to a gesture."""


@dataclass
class Handles:
    """What each gesture does. Give it to `Live`, and call `show` from the draw function.

    Places are in the coordinates of the data.
    """

    move: Callable[[int, np.ndarray], object] = _ignore  # Handle number i was dragged to a place.
    remove: Callable[[int], object] = _ignore  # It was double-clicked, or Delete was pressed.
    press: Callable[[np.ndarray], object] = _ignore  # The pointer went down somewhere else,
    sweep: Callable[[np.ndarray], object] = _ignore  # and then moved there while held down.
    stroke: float = field(default=0, init=False)  # The same for all the gestures of one drag.
    _shown: tuple[Axes, np.ndarray, dict[str, Any]] | None = field(default=None, init=False)
    _handled: float = field(default=0, init=False)

    def show(self, ax: Axes, places: np.ndarray, click: str = "", grab: bool = True) -> None:
        """Put a handle on each of these centers, in this frame.

        `click` says what a click does, if anything. Without `grab`, a click goes through the
        handles to the plot, and only the keyboard moves them.
        """
        self._shown = ax, places, {"click": click, "grab": grab}

    def hide(self) -> None:
        """Take the handles away until `show` is called again."""
        self._shown = None

    def respond(self, gestures: Sequence[dict[str, Any]]) -> None:
        """Act on each new gesture. The browser repeats them until a frame shows that we have."""
        for gesture in gestures:
            if gesture["serial"] <= self._handled:
                continue
            self._handled = gesture["serial"]
            self.stroke = gesture.get("stroke", self._handled)
            match gesture:
                case {"kind": "move", "index": index, "place": place}:
                    self.move(index, np.array(place, dtype=float))
                case {"kind": "remove", "index": index}:
                    self.remove(index)
                case {"kind": "press", "place": place}:
                    self.press(np.array(place, dtype=float))
                case {"kind": "sweep", "place": place}:
                    self.sweep(np.array(place, dtype=float))

    def for_browser(self) -> dict[str, Any] | None:
        """Return where the Axes and the handles are in the frame that was just drawn."""
        if self._shown is None:
            return None
        ax, places, behavior = self._shown
        return {
            "box": [float(side) for side in ax.get_position().bounds],
            "limits": np.array([ax.get_xlim(), ax.get_ylim()]).tolist(),
            "places": np.asarray(places, dtype=float).tolist(),
            **behavior,
            "removable": self.remove is not _ignore,
            "handled": self._handled,
        }
