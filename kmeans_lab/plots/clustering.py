"""The one way to draw a clustering, for still figures and widgets alike."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..encoding import as_numbers
from ..metrics import get_metric
from .colors import are_names, group_numbers
from .figures import figure
from .marks import IN_ORDER, Colors, draw_centers, draw_lines, draw_points, frame, ray_tips
from .plane import Plane, plane_for
from .regions import draw_regions
from .style import shorten, theme_of


def clusters(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    centers: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    metric: Any = "euclidean",
    regions: bool = False,
    colors: Colors | None = None,
    names: Sequence[str] | None = None,
    plane: Plane | None = None,
    title: str = "",
    equal: bool = True,
    include: ArrayLike | None = None,
    alt: str | None = None,
) -> Figure | Axes:
    """Draw points by cluster, with their centers. Return a new figure, or `ax` if it is given.

    Parameters
    ----------
    X : array of shape (n, d)
        More than two features are projected on their first two principal components.
    labels : array of shape (n,), optional
        Each point's cluster, or its class. Points labeled -1 are gray, as all are without labels.
    centers : array of shape (K, d), optional
    ax : Axes, optional
    metric : name or function
        Shapes the regions. Cosine centers are drawn as rays.
    regions : bool
        Shade the part of the plane that is nearest to each center. Needs two features.
    colors : array of shape (K,), optional
        A color number for each cluster, from a `ColorKeeper` or `match_colors`.
    names : sequence of str, optional
        The features' names; by default a DataFrame's columns.
    plane : Plane, optional
        Another way to lay the data flat, such as two chosen features.
    title : str
    equal : bool
        Draw both axes to one scale, so that distances look as k-means sees them.
    include : array of shape (m, d), optional
        Places to keep in view besides `X`, by default the centers. Fixed ones hold a widget still.
    alt : str, optional
        A description of a new figure for screen readers.

    Examples
    --------
    >>> from kmeans_lab import KMeans
    >>> X = [[0, 0], [0, 1], [5, 5], [6, 5]]
    >>> model = KMeans(2, random_state=0).fit(X)
    >>> fig = clusters(X, model.labels_, model.cluster_centers_, regions=True)
    """
    names = getattr(X, "columns", None) if names is None else names
    X = as_numbers(X)
    centers = X[:0] if centers is None else as_numbers(centers, "centers")
    if centers.shape[1] != X.shape[1]:
        raise ValueError(f"centers has {centers.shape[1]} features, but X has {X.shape[1]}.")
    if labels is not None:
        labels = group_numbers(labels, len(centers if colors is None else colors))
        if labels.shape != (len(X),):
            raise ValueError(f"labels has shape {labels.shape}, but there are {len(X)} points.")
        if colors is not None and (are_names(colors) or len(colors) <= labels.max()):
            raise ValueError("colors needs a whole number for each cluster, such as [2, 0, 1].")
    if names is not None and len(names) != X.shape[1]:
        raise ValueError(f"names has {len(names)} entries, but X has {X.shape[1]} features.")
    if regions and (X.shape[1] != 2 or not len(centers)):
        raise ValueError(
            f"Regions need centers and exactly 2 features, but there are {len(centers)} centers "
            f"and {X.shape[1]} features. Leave out regions=True."
        )
    if include is None:
        include = X[:0] if get_metric(metric).directional else centers
    colors = IN_ORDER if colors is None else colors

    panel = ax or figure(alt=alt or title or "A scatter plot of the points, by cluster")[1][0]
    plane = plane or plane_for(X, names)
    origin = np.zeros((int(has_rays(X, metric)), 2))
    frame(panel, plane(X), plane(np.asarray(include)), origin, equal=equal)
    if regions:
        draw_regions(panel, centers, metric, colors, X)
    draw_clustering(panel, X, labels, centers, plane, metric, colors)
    if title:
        panel.set_title(title, parse_math=False)
    return ax or cast(Figure, panel.figure)  # A notebook would show a pyplot figure twice.


def draw_clustering(
    ax: Axes,
    X: np.ndarray,
    labels: np.ndarray | None,
    centers: np.ndarray,
    plane: Plane,
    metric: Any,
    colors: Colors,
) -> None:
    """Draw the points and centers, and name the axes, within limits that are already set."""
    draw_points(ax, plane(X), labels, colors)
    places = center_places(ax, X, centers, plane, metric)
    if has_rays(X, metric):
        for tip, number in zip(places, colors, strict=False):
            draw_lines(ax, (0, 0), tip, lw=2.5, color=theme_of(ax).color(number))
    draw_centers(ax, places, colors)
    ax.set_xlabel(shorten(plane.names[0]), parse_math=False)
    ax.set_ylabel(shorten(plane.names[1]), parse_math=False)


def has_rays(X: np.ndarray, metric: Any) -> bool:
    """Return whether centers are drawn as rays, so that the origin belongs in the picture."""
    return get_metric(metric).directional and X.shape[1] == 2


def center_places(
    ax: Axes, X: np.ndarray, centers: np.ndarray, plane: Plane, metric: Any
) -> np.ndarray:
    """Return where to mark the centers. Under cosine they are only directions, of length 1."""
    if has_rays(X, metric):
        return ray_tips(ax, centers)
    if get_metric(metric).directional:  # Lengthen them until they lie among the points.
        centers = centers * np.median(np.linalg.norm(X, axis=1))
    return plane(centers)
