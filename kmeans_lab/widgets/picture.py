"""The widget that shows a frame: its picture, its caption, and any problem."""

import base64
import html
import os
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets


def static(*names: str) -> str:
    """Return these scripts or style sheets, one after another."""
    folder = Path(__file__).with_name("static")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


STYLE = static("picture.css", "playground.css")


def _with_data_url(frame: dict[str, Any], _: object) -> dict[str, Any]:
    """A browser shows a data URL several milliseconds sooner than the same bytes as a Blob."""
    data = base64.b64encode(frame.get("data", b"")).decode()
    return frame | {"data": f"data:{frame.get('mime')};base64,{data}"}


class Picture(anywidget.AnyWidget):
    """Shows frames without flicker, reports gestures, and asks for the frames that it lacks."""

    _esm = static("page.js", "screen.js", "controls.js", "handles.js", "picture.js")
    _css = STYLE

    frame = traitlets.Dict().tag(sync=True, to_json=_with_data_url)
    screen = traitlets.Dict()  # Of the view that is in use, which gets each new frame unasked.
    gestures: Any = traitlets.List().tag(sync=True, echo_update=False)
    formats: Any = traitlets.Dict().tag(sync=True)
    still = traitlets.Unicode().tag(sync=True)  # The class of the still picture to hide.


class PlainPicture(ipywidgets.VBox):
    """Shows the same frames with stock widgets, for a browser that cannot load anywidget."""

    frame = traitlets.Dict()
    screen = traitlets.Dict()
    gestures: Any = traitlets.List()

    def __init__(self, still: str) -> None:
        rules = f"{STYLE} .{still} {{display: none !important}}"
        style = ipywidgets.HTML(f"<style>{rules}</style>", layout={"display": "none"})
        super().__init__([style, ipywidgets.Image(), ipywidgets.HTML()])
        self.add_class("kl-picture")

    @traitlets.observe("frame")
    def _show(self, _: object) -> None:
        _, image, words = self.children
        image.format = self.frame["mime"].removeprefix("image/")
        image.layout.width = f"{self.frame['width']}px"
        image.value = self.frame["data"]
        words.value = (
            f'<p class="kl-caption" role="status">{html.escape(self.frame["caption"])}</p>'
            f'<p class="kl-problem" role="alert">{html.escape(self.frame["problem"])}</p>'
        )


def is_plain() -> bool:
    """Return whether the user has asked for stock widgets only."""
    return os.environ.get("KMEANS_LAB_PLAIN") == "1"
