"""The one record that every data set comes in."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Points to cluster, with what is known about them.

    Attributes
    ----------
    X : ndarray of shape (n_samples, n_features)
        One row per point. For `words`, one word per point.
    y : ndarray of shape (n_samples,), or None
        The true class of each point, where there is one. K-means never sees it.
    feature_names : list of str
        One name per column of `X`.
    description : str
        What the data is. For real data, also its credit, license and changes.
    extra : dict
        Facts that are not features, such as the year of each speech.
    """

    X: np.ndarray
    y: np.ndarray | None
    feature_names: list[str]
    description: str
    extra: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Dataset with X of shape {self.X.shape}. {self.description}"
