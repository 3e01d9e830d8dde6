"""Pictures with controls. End a notebook cell with one of these calls to show it."""

from .digits import digit_centers
from .explorer import explore
from .lessons.algorithm import best_center, place_centers
from .lessons.beyond import neighborhoods, softness
from .lessons.choosing_k import silhouettes
from .lessons.cost import rechecks
from .lessons.many_features import noise_features
from .lessons.metric import metric_regions, outliers
from .lessons.randomness import two_runs
from .lessons.scaling import stretch
from .lessons.shape import polar, shapes
from .own_table import own_data
from .photo import compress_photo
from .practice import practice
from .stepper import playground

__all__ = [name for name, value in globals().items() if callable(value)]
