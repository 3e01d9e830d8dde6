"""Pictures of clusterings, in matplotlib. Nothing here uses pyplot or changes its settings."""

from .charts import curves, shares, spreads
from .clustering import clusters
from .colors import ColorKeeper, match_colors
from .comparison import compare, four_panels, trials
from .figures import figure, show
from .tiles import tiles

__all__ = [
    "ColorKeeper",
    "clusters",
    "compare",
    "curves",
    "figure",
    "four_panels",
    "match_colors",
    "shares",
    "show",
    "spreads",
    "tiles",
    "trials",
]
