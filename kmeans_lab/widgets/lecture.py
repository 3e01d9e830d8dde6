"""What a lecture's notebook needs: the button that presents it, and questions for the room."""

from random import Random

import anywidget
from IPython.display import HTML, display

from ..exam.concepts import Concept, concept
from .live import display_view
from .picture import static


class PresentButton(anywidget.AnyWidget):
    """Shows the notebook that it is in, one screen at a time. End a cell with `PresentButton()`."""

    _esm = static("page.js", "lecture.js")
    _css = static("lecture.css")

    def _ipython_display_(self) -> None:
        display_view(self)
        display(HTML('<p class="kl-still kl-hint">Run all cells to get the Present button.</p>'))


def ask(name: str) -> Concept:
    """Return a multiple-choice question for a show of hands, always with the same letters.

    >>> ask("labels").title
    'Labels'
    """
    return concept(name, Random(f"hands {name}"))
