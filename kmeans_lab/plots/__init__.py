"""Pictures of clusterings, in matplotlib. Nothing here uses pyplot or changes its settings."""

from .charts import curves, shares, spreads, tiles
from .clustering import clusters
from .colors import ColorKeeper, match_colors
from .comparison import compare, four_panels, trials
from .figures import figure, show
from .images import draw_image
from .marks import draw_centers, draw_lines, draw_marks, draw_points
from .style import theme_of

__all__ = [name for name, value in globals().items() if callable(value)]
