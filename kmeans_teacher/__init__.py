"""What a lecturer runs: the kmeans-lab command, the course's site, homework and exams."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """Load `question` and `written` only for a master. The sandbox hides their folder."""
    if name not in ("question", "written"):
        raise AttributeError(f"kmeans_teacher has `question` and `written`, but no `{name}`")
    return getattr(import_module("kmeans_teacher.questions.writing"), name)
