"""The content of the bundled tasks. tools/homework.py builds their cases, and stores those.

This folder holds a solution to every task, and so stays out of the package.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from cases import algorithm, distances, investigation, judges, later_lessons, scaling, variations
from cases.corners import CORNERS, conditions_of
from kmeans_teacher.questions.recipe import Inputs, Recipe


def _as_arrays(inputs: Inputs) -> Inputs:
    return {k: np.array(v, dtype=float) if isinstance(v, list) else v for k, v in inputs.items()}


def _completed(name: str, recipe: Recipe) -> Recipe:
    """Add what the tasks have in common. Each says only which conditions of its own hold."""

    def corner(*values: Any) -> tuple[int, ...]:
        inputs = dict(zip(recipe.by_hand[0], values, strict=True))
        holds = conditions_of(inputs) | dict(recipe.corner(*values))
        places = [place for place, condition in enumerate(CORNERS) if holds.get(condition)]
        return len(places), *places

    return replace(
        recipe,
        solution=lambda *inputs: recipe.solution(*inputs),  # Its parameters may have other names.
        by_hand=[*map(_as_arrays, recipe.by_hand)],
        drawn=lambda rng: map(_as_arrays, recipe.drawn(rng)),
        corner=corner,
        judge=judges.JUDGES.get(name),
        lines=300_000,
    )


def words_for(name: str, corner: tuple[int, ...]) -> dict[str, Any]:
    """Return what `check` says of the cases in this corner."""
    conditions = [[*CORNERS][place] for place in corner[1:]]
    several = bool({"tie", "even"} & {*conditions}) or name == "cluster_profiles"
    words: dict[str, Any] = {"conditions": conditions, "several": several}
    if conditions:
        phrases, hints = zip(*(CORNERS[condition] for condition in conditions), strict=True)
        words["otherwise"] = [f"it fails when {' and '.join(phrases)}", " ".join(hints)]
    return words


RECIPES = {
    name: _completed(name, recipe)
    for module in (algorithm, variations, distances, scaling, investigation, later_lessons)
    for name, recipe in module.RECIPES.items()
}
