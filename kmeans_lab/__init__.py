"""k-means for teaching. Six files hold the ideas, and read best in this order:

    lloyd.py  metrics.py  seeding.py  kmeans.py  scalers.py  scores.py

>>> from kmeans_lab import KMeans
>>> KMeans(n_clusters=2, init=[0, 10]).fit([1, 2, 3, 11, 12, 13]).cluster_centers_.tolist()
[[2.0], [12.0]]
"""

from .engine.estimator import NotFittedError
from .kmeans import ConvergenceWarning, KMeans
from .lloyd import Step
from .medoids import edit_distance
from .scalers import MinMaxScaler, StandardScaler
from .scores import adjusted_rand_score, silhouette_samples, silhouette_score

__all__ = [
    "ConvergenceWarning",
    "KMeans",
    "MinMaxScaler",
    "NotFittedError",
    "StandardScaler",
    "Step",
    "adjusted_rand_score",
    "edit_distance",
    "silhouette_samples",
    "silhouette_score",
]
