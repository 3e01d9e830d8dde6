"""Close widgets that nobody can see any more.

ipywidgets keeps every widget until it is closed. Running a cell again wipes the old widget
from the page, but would leave it, and its figure, in the kernel for good.
"""

from collections.abc import Iterator

import ipywidgets
from IPython.core.getipython import get_ipython

_latest_runs: dict[str, tuple[str, list[ipywidgets.Widget]]] = {}


def close_when_cell_reruns(widget: ipywidgets.Widget) -> None:
    """Note that the running cell made this widget, and close those that it made last time."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    if not cell:
        return
    run = request["header"]["msg_id"]
    latest_run, widgets = _latest_runs.get(cell, (run, []))
    while latest_run != run and widgets:
        widgets.pop().close()
    _latest_runs[cell] = run, [*widgets, widget]


def replace_children(box: ipywidgets.Box, children: list[ipywidgets.Widget]) -> None:
    """Give a box new children and close the old ones, which ipywidgets would keep for good."""
    old, box.children = [p for child in box.children for p in (child, *parts_of(child))], children
    for part in old:
        part.close()


def parts_of(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    """Yield every widget inside this one, down to layouts and styles."""
    helpers = (getattr(widget, name, None) for name in ("layout", "style"))
    for part in (*getattr(widget, "children", ()), *helpers):
        if isinstance(part, ipywidgets.Widget):
            yield part
            yield from parts_of(part)
