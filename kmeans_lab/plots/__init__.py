"""Pictures of clusterings, in matplotlib. Nothing here uses pyplot or changes its settings."""

from .clustering import clusters, four_panels
from .colors import ColorKeeper, match_colors
from .figures import figure

__all__ = ["ColorKeeper", "clusters", "figure", "four_panels", "match_colors"]
