"""Compare a step that a student's function took with the right one.

A step is right if it costs no more than the library's, so any way to break a tie will do.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...lloyd import Step, update
from ...metrics import METRICS, get_metric

SLACK = 1 + 1e-6  # For rounding, even in float32.


@dataclass(frozen=True)
class Misstep:
    """What a step got wrong."""

    wrong: np.ndarray  # The numbers of the points, or of the centers, that differ.
    right: np.ndarray  # The labels or the places that those should have.
    suits: str = ""  # A metric under which the whole step is right, if there is one.


def review(X: np.ndarray, step: Step, metric: Any) -> Misstep | None:
    """Return what is wrong with an assignment or an update, if anything is.

    >>> X = np.array([[0.0], [0.0], [9.0]])
    >>> review(X, Step("update", 1, np.array([[3.0]]), np.zeros(3, int)), "manhattan")
    Misstep(wrong=array([0]), right=array([[0.]]), suits='euclidean')
    """
    compare = _wrong_labels if step.phase == "assign" else _wrong_centers
    wrong, right = compare(X, step, metric)
    if not len(wrong):
        return None
    others = [name for name, m in METRICS.items() if m.continuous and not m.directional]
    suits = next((name for name in others if not len(compare(X, step, name)[0])), "")
    return Misstep(wrong, right, suits)


def _wrong_labels(X: np.ndarray, step: Step, metric: Any) -> tuple[np.ndarray, np.ndarray]:
    distances = get_metric(metric).distances(X, step.centers)
    chosen = distances[np.arange(len(X)), step.labels]
    wrong = np.flatnonzero(chosen > SLACK * distances.min(axis=1) + 1e-12 * distances.max())
    return wrong, distances[wrong].argmin(axis=1)


def _wrong_centers(X: np.ndarray, step: Step, metric: Any) -> tuple[np.ndarray, np.ndarray]:
    """Compare each cluster's cost with the library's. A center with no points may go anywhere."""
    metric, labels = get_metric(metric), np.asarray(step.labels)
    X, centers, decode = metric.encode(X, step.centers)
    right = update(X, labels, centers, metric)
    theirs, ours = (np.bincount(labels, metric.cost(X, at[labels])) for at in (centers, right))
    wrong = np.flatnonzero(theirs > SLACK * ours + 1e-9 * ours.sum())
    return wrong, decode(right)[wrong]
