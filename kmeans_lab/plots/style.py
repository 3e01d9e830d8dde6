"""The look that every picture shares: colors, marker shapes, themes and type."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba, to_rgba_array

DPI = 96  # One pixel of a figure is then one CSS pixel.
FONT_SIZE = 11
N_COLORS = 8

# Nine shapes against eight colors, so that no pairing repeats before the 73rd cluster.
MARKERS = ("o", "s", "^", "D", "v", "P", "<", "*", ">")


@dataclass(frozen=True)
class Theme:
    """The colors of a picture. The first six cluster colors are Okabe and Ito's."""

    paper: str
    ink: str
    muted: str
    alarm: str  # For what is wrong.
    border: str  # Between regions.
    wash: float  # The strength of a region's color.
    colors: tuple[str, ...]

    def color(self, number: int) -> str:
        """Return the color with this number; the colors repeat."""
        return self.colors[number % N_COLORS]

    def tint(self, number: int, strength: float = 0) -> tuple[float, ...]:
        """Return a wash of the color with this number over the paper."""
        color, paper = to_rgba_array([self.color(number), self.paper])
        return tuple(paper + (strength or self.wash) * (color - paper))[:3]


OKABE_ITO = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
LIGHT = Theme(
    "#ffffff", "#1f2328", "#7d8590", "#d00000", "#6e7781", 0.16, (*OKABE_ITO, "#332288", "#663311")
)
DARK = Theme(
    "#111111", "#e6edf3", "#8b949e", "#ff6b6b", "#c9d1d9", 0.24, (*OKABE_ITO, "#f0e442", "#ccf5ee")
)


def theme_of(ax: Axes) -> Theme:
    """Return the theme that is legible on this Axes."""
    *color, opacity = to_rgba(ax.get_facecolor())
    return DARK if opacity > 0 and sum(color) < 1.5 else LIGHT


def marker(number: int) -> str:
    """Return the marker shape that goes with the color of this number."""
    return MARKERS[number % len(MARKERS)]


def dress(ax: Axes, theme: Theme = LIGHT) -> None:
    """Give an Axes the course's look, without touching matplotlib's global settings."""
    ax.set_facecolor(theme.paper)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(theme.muted)
    ax.tick_params(which="both", color=theme.muted, labelcolor=theme.ink, labelsize=FONT_SIZE - 1)
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
    ax.ticklabel_format(scilimits=(-3, 6), useMathText=False)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set(color=theme.ink, fontsize=FONT_SIZE)
        axis.get_offset_text().set(color=theme.ink, fontsize=FONT_SIZE - 1)


def shorten(text: object, length: int = 40) -> str:
    """Return a name on one line, cut to fit a label.

    >>> shorten("flipper length in millimeters", 12)
    'flipper len…'
    """
    line = " ".join(str(text).split())
    return line if len(line) <= length else line[: length - 1] + "…"
