"""Still figures that show themselves in a notebook, with alt text and without pyplot."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from .images import STILL_RATIO, snapshot
from .style import DPI, LIGHT, dress


class StillFigure(Figure):
    """A matplotlib Figure with a description for readers who cannot see it."""

    alt = "A figure"
    photo = False

    def _ipython_display_(self) -> None:
        show(self, alt=self.alt)


def show(fig: Figure, *, alt: str) -> None:
    """Show any figure in a notebook, with a description for readers who cannot see it.

    Call `plt.close(fig)` first if pyplot made it, or the notebook will show it a second time.
    """
    fig.set_dpi(DPI * STILL_RATIO)
    canvas = FigureCanvasAgg(fig)
    canvas.draw()
    picture = snapshot(canvas, DPI * fig.get_size_inches(), getattr(fig, "photo", False))
    picture.display(alt, caption=f"<Figure: {alt}>")


def figure(
    panels: int | Sequence[float] = 1,
    *,
    alt: str = StillFigure.alt,
    columns: int | None = None,
    width: int | None = None,
    height: int = 360,
    photo: bool = False,
) -> tuple[Figure, list[Axes]]:
    """Return a new figure and its Axes. End a notebook cell with the figure to show it.

    Parameters
    ----------
    panels : int, or each panel's relative width
    alt : str
        What the figure shows, for a screen reader.
    columns : int, optional
        Panels in a row; by default all of them.
    width, height : int
        The width of the figure and the height of one row, in CSS pixels.
    photo : bool
        Show it as a JPEG, because it needs more than 256 colors.

    Examples
    --------
    >>> fig, (left, right) = figure(2, alt="Before and after scaling")
    """
    weights = [1.0] * panels if isinstance(panels, int) else list(panels)
    columns = min(columns or len(weights), len(weights))
    rows = math.ceil(len(weights) / columns)
    width = width or (560 if columns == 1 else 900 if columns < 4 else 1000)
    size = (width / DPI, rows * height / DPI)
    fig = StillFigure(size, dpi=DPI * STILL_RATIO, facecolor=LIGHT.paper, layout="constrained")
    fig.alt, fig.photo = alt, photo
    grid = fig.add_gridspec(rows, columns, width_ratios=weights[:columns])
    axes = [fig.add_subplot(grid[index]) for index in range(len(weights))]
    for ax in axes:
        dress(ax)
    return fig, axes
