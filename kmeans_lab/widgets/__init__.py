"""Pictures with controls. End a notebook cell with one of these calls to show it."""

from .explorer import explore

__all__ = ["explore"]
