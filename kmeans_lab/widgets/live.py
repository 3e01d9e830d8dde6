"""Some controls and a function that draws: all that a widget of this course is."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import ipywidgets

from ..plots.images import Snapshot, snapshot
from .controls import row
from .handles import Handles
from .layout import Layout
from .lifetime import close_when_cell_reruns, parts_of
from .picture import new_picture
from .stage import Screen, Stage

STILL_CAPTION = "<A still picture of the widget. Run this cell to use its controls.>"

# Callbacks can arrive on several threads, and all of matplotlib's figures share its fonts.
_drawing = threading.RLock()


class Notice(Exception):
    """Raised by a draw function to tell the user, in a sentence, why there is nothing to draw."""


class Live(ipywidgets.VBox):
    """A picture that is drawn again whenever one of its controls changes.

    Parameters
    ----------
    draw : function
        Called with one emptied Axes for each panel, then each control's value by name. It
        returns a sentence about the picture, which is the caption and what a screen reader says.
        Labels, ticks and scales last from frame to frame; data, titles and limits do not.
    controls : mapping of names to ipywidgets controls
    panels : int, or each panel's relative width
    columns : int, optional
        Panels in a row; by default all of them. A narrow window gets fewer.
    stacked : bool
        Put the later panels one above another, beside the first.
    height : int
        The height of a row of panels, in CSS pixels.
    photo : bool
        Send JPEG frames, because they need more than 256 colors.
    handles : Handles, optional
        What dragging and clicking on the picture do.
    above, below : sequences of widgets
        What stands above and below the picture. By default the controls are above, in a row.

    Attributes
    ----------
    caption, problem : str
        The words under the picture.
    error : Exception or None
        What went wrong in the last callback, with its traceback.

    Examples
    --------
    >>> from kmeans_lab.widgets.controls import slider
    >>> def draw(ax, power):
    ...     ax.plot([x**power for x in range(10)])
    ...     return f"The curve of x to the power {power}."
    >>> live = Live(draw, {"power": slider("Power", 1, 4, 2)})
    >>> live.controls["power"].value = 3
    >>> live.caption
    'The curve of x to the power 3.'
    """

    def __init__(
        self,
        draw: Callable[..., str],
        controls: Mapping[str, ipywidgets.Widget],
        *,
        panels: int | Sequence[float] = 1,
        columns: int | None = None,
        stacked: bool = False,
        height: int = 380,
        photo: bool = False,
        handles: Handles | None = None,
        above: Sequence[ipywidgets.Widget] | None = None,
        below: Sequence[ipywidgets.Widget] = (),
    ) -> None:
        self.controls = dict(controls)
        self.handles = handles or Handles()
        self.picture = new_picture()
        self.caption = self.problem = ""
        self.error: Exception | None = None
        self._draw, self._photo = draw, photo
        weights = [1.0] * panels if isinstance(panels, int) else panels
        self._layout = Layout(weights, columns or len(weights), height, stacked)
        self._stage = Stage(Screen(), self._layout)
        self._drawn: dict[str, Any] = {}
        self._snapshot: Snapshot | None = None
        self._busy = False
        above = [row(*self.controls.values())] if above is None else above
        super().__init__([*above, self.picture, *below])
        self.add_class("kl-live")
        close_when_cell_reruns(self)

        self.refresh()
        if self.error:  # Still inside the cell, where an exception is the clearest report.
            self.close()
            raise self.error
        for control in self.controls.values():
            control.observe(self._follow_controls, "value")
        self.picture.observe(self.refresh, "screen")
        respond = self.callback(lambda change: self.handles.respond(change.new))
        self.picture.observe(respond, "gestures")

    @property
    def axes(self) -> list[Any]:
        """The matplotlib Axes of the frame on screen."""
        return self._stage.axes

    def refresh(self, _: object = None) -> None:
        """Draw the picture again."""
        self._update(lambda: None)

    def callback(self, action: Callable[..., object]) -> Callable[..., None]:
        """Wrap an action for `on_click` or `observe`.

        However many controls it sets, one frame follows; if it fails, the widget says why.
        """
        return lambda *args: self._update(lambda: action(*args))

    def close(self) -> None:
        """Close the widget and everything in it."""
        if self.comm is not None:
            for part in list(parts_of(self)):
                part.close()
        super().close()

    def prepare(self) -> None:
        """Run before each frame: the place for a subclass to set one control from another."""

    def _follow_controls(self, _: object) -> None:
        with _drawing:
            if self._out_of_date():
                self.refresh()

    def _out_of_date(self) -> bool:
        return any(now is not self._drawn.get(name) for name, now in self._values().items())

    def _update(self, action: Callable[[], object]) -> None:
        with _drawing:
            if self._busy:  # A control was set in the middle of a frame, which will show it.
                action()
                return
            self._busy, self.error, self.problem = True, None, ""
            try:
                action()
                self._snapshot = self._render(Screen(**self.picture.screen))
            except Notice as notice:
                self.caption, self.problem = "", str(notice)
            except Exception as error:
                self.caption, self.problem, self.error = "", as_sentence(error), error
            finally:
                self._busy = False
            self.picture.frame = self._frame()

    def _render(self, screen: Screen) -> Snapshot:
        if screen != self._stage.screen:
            self._stage, self._snapshot = Stage(screen, self._layout), None
        self._drawn = {}
        self.handles.hide()
        self.prepare()
        for _ in range(3):  # Again, if drawing changed a control or the room for the axes.
            self._drawn = self._values()
            self._stage.clear()
            self.caption = self._draw(*self._stage.axes, **self._drawn)
            moved = self._stage.paint_backgrounds()
            if not moved and not self._out_of_date():
                break
        self._stage.paint_data()
        return snapshot(self._stage.canvas, self._photo)

    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _frame(self) -> dict[str, Any]:
        """Return all that the browser needs, to travel as one message."""
        words = {"caption": self.caption, "problem": self.problem, "stale": not self.caption}
        return {**asdict(self._last_picture()), **words, "handles": self.handles.for_browser()}

    def _last_picture(self) -> Snapshot:
        """Return the last picture that was drawn for this screen, or else blank paper."""
        return self._snapshot or snapshot(self._stage.canvas, self._photo)

    def _ipython_display_(self) -> None:
        """Show the widget, then a still picture that the page hides while the widget is live."""
        from IPython.display import display

        self.add_class("kl-has-still")
        bundle = {**self._repr_mimebundle_(), "text/plain": repr(self)}
        display(bundle, raw=True)
        with _drawing:
            self._last_picture().display(self.caption or self.problem, STILL_CAPTION)

    def __repr__(self) -> str:
        return "<An interactive widget>"


def as_sentence(error: Exception) -> str:
    """Return an error in words. The package's own ValueErrors already are."""
    if isinstance(error, ValueError) and str(error):
        return str(error)
    return f"Something went wrong ({type(error).__name__}: {error})."
