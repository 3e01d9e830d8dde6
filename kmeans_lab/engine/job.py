"""One clustering job: a KMeans's settings, checked against its data, and that data made ready."""

from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from ..encoding import Array, Data, Rng, as_count, as_generator, as_weights
from ..encoding.checks import returned
from ..medoids import MAX_ITEMS
from .columns import moments
from .progress import Progress
from .search import search_for
from .shortcuts import tuned
from .updates import sums_are_safe


class Job:
    """`X` holds the encoded points that have a positive weight. With `copy`, it shares no array."""

    def __init__(
        self, model: Any, X: Data, weights: Data | None, report: Progress, copy: bool = False
    ) -> None:
        self.random_state, self.report = model.random_state, report
        self.metric = tuned(model.metric, report)
        self.n_clusters = as_count(model.n_clusters, "n_clusters")
        self.max_iter = as_count(model.max_iter, "max_iter")
        if not isinstance(model.tol, Real) or not float(model.tol) >= 0:
            raise ValueError(f"tol must be a number, 0 or more, but it is {model.tol!r}.")
        if model.tol and not self.metric.continuous:
            raise ValueError("This metric's centers jump from point to point, so use tol=0.")
        if (algorithm := model.algorithm) not in ("lloyd", "elkan", "auto", "full"):
            raise ValueError(f"algorithm must be 'lloyd' or 'elkan', but it is {algorithm!r}.")

        given = None if isinstance(model.init, str) or callable(model.init) else model.init
        self.every_row, self.given_centers, self.decode = self.metric.encode(X, given)
        if callable(model.metric) and len(self.every_row) > MAX_ITEMS:
            raise ValueError(
                f"X has {len(self.every_row):,} items, and the limit with a function as the metric "
                f"is {MAX_ITEMS:,}. Fit on a sample, then use predict for the rest."
            )
        self.weights = as_weights(weights, len(self.every_row))
        if copy:
            self.every_row = self.every_row.copy()
            self.weights = None if self.weights is None else self.weights.copy()
        self.X, self.takes_part = self.every_row, None
        if self.weights is not None and not self.weights.all():
            self.takes_part = self.weights > 0
            self.X, self.weights = self.X[self.takes_part], self.weights[self.takes_part]
        if self.n_clusters > len(self.X):
            raise ValueError(
                f"n_clusters={self.n_clusters} is more than the {len(self.X)} row(s) of X"
                f"{'' if weights is None else ' with a positive weight'}. Ask for fewer clusters."
            )

        self.search = search_for(self.metric, self.X, self.given_centers)
        self.by_sums = self.metric.from_means is not None and sums_are_safe(self.X)
        # As in scikit-learn, tol is relative to the features' average variance.
        self.tolerance = float(model.tol) * moments(self.X, None)[2].mean() if model.tol else 0.0

    @cached_property
    def rng(self) -> Rng:
        """Made on first use, so that a fit with no use for it leaves NumPy's global state alone."""
        return as_generator(self.random_state)

    def inertia(self, labels: Array, centers: Array) -> float:
        """The total cost of the points at their centers."""
        return self.metric.inertia(self.X, labels, centers, self.weights)

    def all_labels(self, labels: Array, centers: Array) -> Array:
        """A label for every row of the data. Those of weight 0 sat out, but they get one too."""
        if self.takes_part is None:
            return labels.astype(np.intp)
        everyone, sat_out = np.empty(len(self.every_row), np.intp), ~self.takes_part
        everyone[self.takes_part] = labels
        everyone[sat_out] = self.metric.nearest(self.every_row[sat_out], centers)
        return everyone

    def n_found(self, labels: Array, inertia: float) -> int:
        """The number of clusters. It falls short only when every point has a center on it."""
        total_weight = len(self.X) if self.weights is None else self.weights.sum()
        if inertia > self.metric.negligible * total_weight:
            return self.n_clusters
        return len(np.unique(labels))

    def as_centers(self, points: Array, result: object, name: str, labels: Any = None) -> Array:
        """Check and encode the centers that a user's function made from the decoded `points`."""
        dtype = object if points.dtype == object else None  # Or numbers beside text become text.
        centers, shape = returned(result, name, dtype), (self.n_clusters, *points.shape[1:])
        if centers.shape != shape:
            raise ValueError(
                f"{name} returned shape {centers.shape}, but should return {shape}: one center for "
                "each cluster."
            )
        if centers.dtype.kind == "f" and not np.isfinite(centers).all():
            j = np.nonzero(~np.isfinite(centers))[0][0]
            is_empty = labels is not None and j not in labels
            hint = " That cluster has no points, so it has no mean." if is_empty else ""
            raise ValueError(f"{name} returned NaN or infinity for center {j}.{hint}")
        if self.metric.categorical:  # Each value gets the code that it has in the data.
            matches = centers[:, None] == points
            if not matches.any(axis=1).all():
                raise ValueError(f"{name} returned a center with a value that is not in the data.")
            return np.take_along_axis(self.X, matches.argmax(axis=1), axis=0)
        try:
            return self.metric.encode(centers, None).X
        except ValueError as error:
            message = f"{name} returned centers that the metric refuses:\n{centers}"
            raise ValueError(message) from error
