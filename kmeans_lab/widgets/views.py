"""What widgets on the user's own data share: the points, and the menus for looking at them."""

import copy
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import ipywidgets
import numpy as np
from matplotlib.axes import Axes

from .. import ConvergenceWarning, KMeans
from ..datasets import Dataset
from ..encoding import as_numbers
from ..metrics import METRICS, get_metric
from ..plots import clusters
from ..plots.colors import are_names
from ..plots.marks import MAX_POINTS, Colors, note_sample, sample_rows
from ..plots.plane import Plane, feature_names, feature_plane, plane_for
from ..scalers import SCALERS
from ..seeding import SEEDINGS
from .controls import choice
from .live import Notice

MOST_CLUSTERS = 16
MOST_DISCRETE_VALUES = 20
MOST_AXIS_CHOICES = 200
LONGEST_SHAPE = 8
PROJECTION = -1
NO_SCALER = "none"
START_NAMES = {"uniform": "random locations", "random": "random points"}


@dataclass
class Scaled:
    """The points as k-means sees them, after a scaler or none."""

    X: np.ndarray
    names: list[str]
    scaler: Any = None

    def plane(self, across: int = PROJECTION, up: int = PROJECTION) -> Plane:
        """Return the view that the two axis menus ask for, or else the one that shows the most."""
        if PROJECTION in (across, up):
            return self._projection
        return feature_plane(self.names, across, up)

    def comparable(self, *view: int) -> bool:
        """Return whether the plot can have one scale on both axes and not be a sliver."""
        spans = [np.ptp(column) for column in self.plane(*view)(self.X).T]
        return bool(max(spans) <= LONGEST_SHAPE * min(spans))

    def draw(self, ax: Axes, model: KMeans, colors: Colors, *view: int, **options: Any) -> str:
        """Draw a model that was fitted to these points, and return what the picture cannot show."""
        limitation = why_no_regions(self.X.shape[1])
        look: dict[str, Any] = {"metric": model.metric, "regions": not limitation, "colors": colors}
        look |= {"plane": self.plane(*view), "equal": self.comparable(*view), **options}
        clusters(self.X, model.labels_, model.cluster_centers_, ax=ax, **look)
        return limitation

    def suited_to(self, metric: Any) -> Self:
        """Return these points, or say why the metric cannot measure them."""
        if get_metric(metric).directional and not self.X.any(axis=1).all():
            raise Notice(
                "One point is at the origin, where it has no direction for cosine distance to "
                "compare. Choose another metric or scaler."
            )
        return self

    def scale(self, places: np.ndarray) -> np.ndarray:
        """Return places that are in the data's own units as k-means sees them."""
        return self.scaler.transform(places) if self.scaler and len(places) else places

    def unscale(self, places: np.ndarray) -> np.ndarray:
        """Return the places in the data's own units."""
        return self.scaler.inverse_transform(places) if self.scaler and len(places) else places

    @cached_property
    def _projection(self) -> Plane:
        return plane_for(self.X, self.names)


class Points:
    """The user's data as numbers, of which a widget clusters a sample if there is very much."""

    def __init__(self, data: Any, most: int = MAX_POINTS) -> None:
        y, names = None, getattr(data, "columns", None)
        if isinstance(data, Dataset):
            data, y, names = data.X, data.y, data.feature_names
        self.everything = as_numbers(data).copy()
        rows = sample_rows(len(self.everything), most)
        self.X = self.everything[rows]
        self.classes = y[rows] if y is not None and are_names(y) else None  # They fix the colors.
        self.names = feature_names(self.X.shape[1]) if names is None else [*map(str, names)]
        self.left_out = len(self.everything) - len(self.X)
        self._scaled: dict[str, Scaled] = {}

    def replaced(self, X: np.ndarray) -> Self:
        """Return other points with the same features."""
        other = copy.copy(self)
        other.X, other._scaled = X, {}
        return other

    def most_clusters(self, wanted: int = MOST_CLUSTERS) -> int:
        """Return how far a slider for K can go: no further than there are different points."""
        distinct = set()
        for point in self.X:
            distinct.add(tuple(point))
            if len(distinct) == wanted:
                break
        return len(distinct)

    def mention_sample(self, ax: Axes) -> None:
        """Say in the picture that these are only some of the points, if that is so."""
        if self.left_out and len(self.X) <= MAX_POINTS:  # Past that, `draw_points` says it.
            note_sample(ax, len(self.X), len(self.X) + self.left_out)

    def scaled(self, name: str = NO_SCALER) -> Scaled:
        """Return the points after the scaler with this name."""
        if name not in self._scaled:
            if name == NO_SCALER:
                self._scaled[name] = Scaled(self.X, self.names)
            else:
                scaler = SCALERS[name]().fit(self.X)
                names = [f"{feature} (scaled)" for feature in self.names]
                self._scaled[name] = Scaled(scaler.transform(self.X), names, scaler)
        return self._scaled[name]

    def metrics(self) -> list[str]:
        """Return the metrics that suit the data: Hamming only if it is discrete."""
        whole = np.array_equal(self.X, self.X.round())
        discrete = whole and all(len(np.unique(x)) <= MOST_DISCRETE_VALUES for x in self.X.T)
        return [name for name, metric in METRICS.items() if discrete or not metric.categorical]


def fit_quietly(model: KMeans, X: np.ndarray) -> KMeans:
    """Fit the model without a warning, which would pile up under the widget with every move."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(X)


def start_names(metric: Any = "euclidean") -> dict[str, str]:
    """Return the values of `init` that the metric allows, under the names that menus give them."""
    between_points = get_metric(metric).continuous
    allowed = [init for init in SEEDINGS if init != "uniform" or between_points]
    return {START_NAMES.get(init, init): init for init in allowed}


def scaler_menu() -> ipywidgets.Dropdown:
    """Return the menu of scalers."""
    return choice("Scaler", [NO_SCALER, *SCALERS])


def axis_menus(names: list[str]) -> dict[str, ipywidgets.Dropdown]:
    """Return menus for the features to plot, if there are more than two to choose from."""
    if len(names) <= 2:
        return {}
    options = [("projection", PROJECTION), *zip(names, range(MOST_AXIS_CHOICES), strict=False)]
    across, up = choice("Across", options), choice("Up", options)

    def keep_in_step(change: Any) -> None:
        """A projection takes both axes, so the two menus go to it and leave it together."""
        other = up if change.owner is across else across
        if change.new == PROJECTION:
            other.value = PROJECTION
        elif other.value == PROJECTION:
            other.value = 0 if change.new else 1

    across.observe(keep_in_step, "value")
    up.observe(keep_in_step, "value")
    return {"across": across, "up": up}


def why_no_regions(n_features: int, lacking: str = "regions") -> str:
    """Return the reason that a picture of this many features has no regions, if it has none."""
    if n_features == 2:
        return ""
    if n_features == 1:
        return f"No {lacking}: the data has only one feature."
    return f"No {lacking}: k-means uses all {n_features} features, and the plot has 2."


def number(value: float) -> str:
    """Return a number as one would say it.

    >>> number(812.4), number(0.012345), number(29178323.56)
    ('812', '0.0123', '29,178,324')
    """
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"


def count(n: int, thing: str) -> str:
    """Return a count with its noun.

    >>> count(1, "point"), count(1500, "point")
    ('1 point', '1,500 points')
    """
    return f"{n:,} {thing}{'' if n == 1 else 's'}"
