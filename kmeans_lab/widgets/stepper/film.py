"""A whole run as an animated GIF."""

import io
from functools import partial

import numpy as np
from PIL import Image

from ..stage import Stage
from .scene import Scene

MOST_STEPS = 120  # Of a longer run, the film shows this many, evenly spread.
MOST_GLIDES = 12  # Later updates move the centers too little to need one.
GLIDE = (0.1, 0.3, 0.5, 0.7, 0.9)
GLIDE_MILLISECONDS, STEP_MILLISECONDS, END_MILLISECONDS = 70, 700, 2500
RATIO = 1.25


def film(scene: Scene, stage: Stage, view: tuple[int, int]) -> bytes:
    """Return every step of the run, with the centers gliding, as the contents of a GIF file."""
    n_steps = len(scene.steps)
    if n_steps == 0:
        raise ValueError("There is no run to save yet. Place some centers.")
    frames, durations = [], []
    for index in np.linspace(0, n_steps - 1, min(n_steps, MOST_STEPS)).round().astype(int):
        glides = scene.steps[index].phase == "update" and index <= 2 * MOST_GLIDES
        hold = STEP_MILLISECONDS if index <= 2 * MOST_GLIDES else STEP_MILLISECONDS // 5
        for share in (*GLIDE, 1) if glides else (1,):
            stage.compose(partial(scene.draw, index, index - 1 + share, view), RATIO)
            frames.append(Image.open(io.BytesIO(stage.snapshot().data)))
            durations.append(hold if share == 1 else GLIDE_MILLISECONDS)
    durations[-1] = END_MILLISECONDS
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()
