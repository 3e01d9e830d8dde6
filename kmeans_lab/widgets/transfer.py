"""Buttons that upload a file, download one, or copy text.

ipywidgets has no download button, and its upload button sends a file as one message, which
cuts the connection to the kernel when the file is over 10 MiB.
"""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from .live import Notice
from .picture import is_plain, static


class Transfer(anywidget.AnyWidget):
    """A button whose `action` is carried out by the browser."""

    _esm = static("page.js", "transfer.js")

    action = traitlets.Unicode().tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)


class Copy(Transfer):
    """Puts `text` on the clipboard."""

    action = traitlets.Unicode("copy").tag(sync=True)
    text = traitlets.Unicode().tag(sync=True)


class Download(Transfer):
    """Saves the name and bytes that `make()` returns. Nothing is made until the click."""

    def __init__(self, label: str, make: Callable[[], tuple[str, bytes]]) -> None:
        super().__init__(action="download", label=label)
        self._make = make
        self.on_msg(self._respond)

    def _respond(self, *_: object) -> None:
        name, data = self._make()
        self.send({"name": name}, [data])


class Upload(Transfer):
    """Collects a file from its parts. It calls `on_file()`, which can then `take()` the file."""

    accept = traitlets.Unicode().tag(sync=True)
    max_bytes = traitlets.Int().tag(sync=True)
    on_file: Callable[[], None]

    def __init__(self, label: str, accept: str, max_bytes: int) -> None:
        super().__init__(action="upload", label=label, accept=accept, max_bytes=max_bytes)
        self._about: dict[str, Any] = {}
        self._data = bytearray()
        self.on_msg(self._receive)

    def take(self) -> tuple[str, bytes]:
        """Return the file's name and its bytes."""
        data, self._data = bytes(self._data), bytearray()
        if self._about["size"] > self.max_bytes:
            raise Notice(
                f"{self._about['name']} is over the limit of {self.max_bytes / 1e6:g} MB. "
                "Save a smaller copy."
            )
        if len(data) != self._about["size"]:
            raise Notice(f"Part of {self._about['name']} was lost on the way. Upload it again.")
        return self._about["name"], data

    def _receive(self, _: object, about: dict[str, Any], parts: list[memoryview]) -> None:
        if about["start"] == 0:
            self._data.clear()
        self._about = about
        self._data += b"".join(parts)
        if not parts or about["start"] + len(parts[0]) >= about["size"]:
            self.on_file()
            self.send({})


def unless_plain(*buttons: Transfer) -> list[Transfer]:
    """Return the buttons, or else close them, for a browser without anywidget."""
    for button in buttons if is_plain() else ():
        button.close()
    return [button for button in buttons if button.comm]
