"""Some controls and a function that draws: all that a widget of this course is.

Each change sends one light frame to the view that is in use. For anything more, a view asks: for
the sharp frame once the control rests, for the next frame of a glide, or for a frame of its own
size. So the kernel needs no timer and no thread, and a new change never waits for an animation.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache, partial, reduce
from pathlib import Path
from typing import Any, ClassVar, Self
from uuid import uuid4

import ipywidgets
from IPython.display import display

from ..plots.images import Snapshot
from .controls import SLIDERS, nudge, row, slider
from .handles import Handles
from .layout import Arrangement, Screen
from .lifetime import close_when_cell_reruns, parts_of
from .picture import Picture, PlainPicture, is_plain
from .stage import Stage

WIDGET_TEXT = "<An interactive widget>"
STILL_CAPTION = "<A still picture of the widget. Run this cell to use its controls.>"
MOST_VIEWS = 2  # To keep a figure for. A third window works too, but more slowly.

# Callbacks can arrive on one thread while a cell runs on another.
_drawing = threading.RLock()


@dataclass
class View:
    """The figure for one screen, and the last frame that was made of it."""

    stage: Stage
    picture: Snapshot | None = None  # Until there is one, the stage shows blank paper.
    holds: tuple[int, float] | None = None  # The number of the change, and its progress.
    handles: dict[str, Any] | None = None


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
        They stand in one row, unless the window is narrow.
    stacked : bool
        Put the later panels one above another, beside the first.
    height : int
        The height of a row of panels, in CSS pixels, if the window has room for it.
    math : bool
        Read `$...$` in the picture's text as math.
    clicker : str, optional
        The name of the slider that Page Up and Page Down move while presenting. By default the
        first.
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
    glides : bool
        Set this in `prepare` to show a change as a movement. `draw` is then called several times,
        as `progress` goes from 0 to 1.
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

    FORMATS: ClassVar = {"png": "PNG", "svg": "SVG", "pdf": "PDF"}
    _cues: Any = None  # A slider that a lecture goes through before it leaves the widget.

    def __init__(
        self,
        draw: Callable[..., str],
        controls: Mapping[str, ipywidgets.Widget],
        *,
        panels: int | Sequence[float] = 1,
        stacked: bool = False,
        height: int = 380,
        math: bool = False,
        clicker: str | None = None,
        photo: bool = False,
        handles: Handles | None = None,
        above: Sequence[ipywidgets.Widget] | None = None,
        below: Sequence[ipywidgets.Widget] = (),
    ) -> None:
        self.controls = dict(controls)
        self.handles = handles or Handles()
        self._still = still = f"kl-still-{uuid4().hex}"
        formats = self.FORMATS
        self.picture = PlainPicture(still) if is_plain() else Picture(formats=formats, still=still)
        self.caption = self.problem = ""
        self.error: Exception | None = None
        self.glides, self.progress = False, 1.0
        self._draw, self._photo = draw, photo
        sliders = [name for name, control in self.controls.items() if isinstance(control, SLIDERS)]
        self._clicker = self.controls[clicker or sliders[0]] if sliders else None
        weights = [1.0] * panels if isinstance(panels, int) else panels
        layout = Arrangement(weights, height, stacked)
        self._new_stage = new_stage = partial(Stage, layout=layout, with_math=math)
        self._view = lru_cache(MOST_VIEWS)(lambda screen: View(new_stage(screen)))
        self._changes = 0
        self._busy = self._failed = False
        above = [row(*self.controls.values())] if above is None else above
        super().__init__([ipywidgets.VBox([*above, self.picture, *below]).add_class("kl-sheet")])
        self.add_class("kl-live")
        close_when_cell_reruns(self)

        self.refresh()
        if self.error:  # Still inside the cell, where an exception is the clearest report.
            self.close()
            raise self.error
        for control in self.controls.values():
            control.observe(self.refresh, "value")
        self.picture.observe(self.refresh, "screen")
        respond = self.callback(lambda change: self.handles.respond(change.new))
        self.picture.observe(respond, "gestures")
        self.picture.on_msg(lambda _, request, __: self.answer(request))

    @property
    def axes(self) -> list[Any]:
        """The matplotlib Axes of the frame on screen."""
        return self._view(self._screen).stage.axes

    def refresh(self, _: object = None) -> None:
        """Draw the picture again."""
        self._change(lambda: None)

    def callback(self, action: Callable[..., object]) -> Callable[..., None]:
        """Wrap an action for `on_click` or `observe`.

        However many controls it sets, one frame follows; if it fails, the widget says why.
        """
        return lambda *args: self._change(lambda: action(*args))

    def button(self, label: str, action: Callable[[], object], **look: Any) -> ipywidgets.Button:
        """Return a button that carries out an action, as `callback` does."""
        button = ipywidgets.Button(description=label, **look)
        button.on_click(self.callback(lambda _: action()))
        return button

    def prepare(self) -> None:
        """Run once after each change, before drawing: the place to set one control from another."""

    def turn(self, steps: int) -> None:
        """Do what a presenter's clicker asks: go this many notches on."""
        if control := self._cues or self._clicker:
            nudge(control, steps)

    def cue(self, *settings: dict[str, object]) -> Self:
        """Have each click set some controls, by name, in place of moving a slider."""
        names = [name for setting in settings for name in setting]
        if unknown := [name for name in names if name not in self.controls]:
            raise ValueError(f"No control is named {unknown[0]!r}. Use {', '.join(self.controls)}.")
        first = {name: self.controls[name].value for name in names}

        def go(change: Mapping[str, int]) -> None:
            for name, value in reduce(dict.__or__, settings[: change["new"]], first).items():
                self.controls[name].value = value

        self._cues = slider("", 0, len(settings), 0)
        self._cues.observe(go, "value")
        self.refresh()
        return self

    def save(self, path: str | Path) -> None:
        """Write the picture on screen to a file. Its name ends in .png, .svg or .pdf."""
        kind = Path(path).suffix.lower().removeprefix(".")
        if kind not in self.FORMATS:
            endings = ", ".join(f".{kind}" for kind in self.FORMATS)
            raise ValueError(f"Cannot save {str(path)!r}. End the name with one of {endings}.")
        with _drawing:
            Path(path).expanduser().write_bytes(self.export(kind))

    def export(self, kind: str) -> bytes:
        """Return the contents of a file of one of the `FORMATS`."""
        if self._failed:
            raise ValueError(f"There is no picture to save. {self.problem}")
        return self._paint(self._screen, 1, sharp=False).stage.export(kind)

    def answer(self, request: dict[str, Any]) -> None:
        """Do what a view of the widget asks."""
        with _drawing:
            match request:
                case {"turn": steps}:
                    self._change(lambda: self.turn(steps))
                case {"save": kind}:
                    try:
                        self.picture.send(request, [self.export(kind)])
                    except Exception as error:
                        self.picture.send(request | {"problem": as_sentence(error)})
                case {"screen": screen, "change": change, "progress": progress, "sharp": sharp}:
                    is_new = screen != self.picture.screen
                    if change != self._changes and not is_new:
                        return  # The frame of a later change is already on its way there.
                    if is_new and (request["leads"] or not self.picture.screen):
                        self._attempt(partial(setattr, self.picture, "screen", screen))
                    self._send_frame(screen, progress, sharp, request["id"])

    def close(self) -> None:
        """Close the widget and everything in it, and let go of its pictures."""
        if self.comm is not None:
            for part in list(parts_of(self)):
                part.close()
            self._view.cache_clear()
            self.handles.hide()
        super().close()

    @property
    def _screen(self) -> Screen:
        return Screen(**self.picture.screen)

    def _change(self, action: Callable[[], object]) -> None:
        """Carry out an action, and show its result."""
        with _drawing:
            if self._busy:  # The widget itself set a control, and the frame to come will show it.
                action()
                return
            self._changes += 1
            self.error, self.problem, self._failed, self.glides = None, "", False, False
            self._attempt(action, self.prepare)
            self._send_frame(self.picture.screen, progress=0, sharp=False)

    def _attempt(self, *actions: Callable[[], object]) -> None:
        """Carry out some actions. If one fails, the last picture stays, with the reason over it."""
        self._busy = True
        try:
            for action in actions:
                action()
        except Exception as error:
            self.caption, self.problem, self._failed = "", as_sentence(error), True
            self.error = None if isinstance(error, Notice) else error
        finally:
            self._busy = False

    def _send_frame(
        self, wanted: dict[str, Any], progress: float, sharp: bool, asker: Any = 0
    ) -> None:
        """Send all that a view needs to show a frame, as one message."""
        screen = Screen(**wanted)
        progress = progress if self.glides and screen.motion and not self._failed else 1
        if not self._failed:
            self._attempt(lambda: self._paint(screen, progress, sharp))
        view = self._view(screen)
        if self._failed and view.holds is None:  # Half a drawing may have spoiled the figure.
            view.stage = self._new_stage(screen)
        self.picture.frame = asdict(view.picture or view.stage.snapshot()) | {
            "caption": self.caption,
            "problem": self.problem,
            "stale": self._failed,
            "handles": None if self._failed else view.handles,
            "screen": wanted,
            "leads": wanted == self.picture.screen,
            "change": self._changes,
            "progress": progress,
            "sharp": sharp or self._failed or view.stage.light_ratio == screen.ratio,
            "answers": asker,
            "clicks": {"at": self._cues.value, "last": self._cues.max} if self._cues else {},
        }

    def _paint(self, screen: Screen, progress: float, sharp: bool) -> View:
        """Bring a screen's picture up to date. `draw` is called only if it has something new."""
        view = self._view(screen)
        ratio = screen.ratio if sharp else view.stage.light_ratio
        if view.holds == (self._changes, progress):
            view.stage.paint(ratio)
        else:
            view.holds, self.progress = None, progress
            self.handles.hide()
            view.stage.compose(self._fill, ratio)
            view.holds, view.handles = (self._changes, progress), self.handles.for_browser()
        view.picture = view.stage.snapshot(self._photo or ratio < screen.ratio)  # JPEG is quicker.
        return view

    def _fill(self, *axes: Any) -> None:
        values = {name: control.value for name, control in self.controls.items()}
        self.caption = self._draw(*axes, **values)

    def _ipython_display_(self) -> None:
        """Show the widget, then a still picture that the widget hides for as long as it lives."""
        display_view(self)
        with _drawing:
            if self.picture.screen and not self._failed:  # A still is always light and full size.
                self._attempt(lambda: self._paint(Screen(), 1, sharp=True))
            picture = (view := self._view(Screen())).picture or view.stage.snapshot()
        picture.display(self.caption or self.problem, STILL_CAPTION, f"kl-still {self._still}")

    def __repr__(self) -> str:
        return WIDGET_TEXT


def display_view(widget: ipywidgets.Widget) -> None:
    """Show a widget in such a way that a page without widgets shows nothing."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    bundle = {"application/vnd.jupyter.widget-view+json": view, "text/plain": WIDGET_TEXT}
    display(bundle | {"text/html": ""}, raw=True)


def as_sentence(error: Exception) -> str:
    """Return an error in words. A Notice already is, and so are the package's own ValueErrors."""
    if isinstance(error, Notice | ValueError) and str(error):
        return str(error)
    return f"Something went wrong ({type(error).__name__}: {error})."
