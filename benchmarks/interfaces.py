"""Time the public functions and commands that the other benchmarks leave out."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from engine_cases import blobs
from timing import race

from kmeans_lab import KMeans, datasets, edit_distance, plots
from kmeans_lab.encoding import Array
from kmeans_teacher.grading.authoring.new import MASTERS


def show(name: str, *jobs: Callable[[], Any]) -> None:
    print(f"{name:36}", *(f"{1e3 * seconds:9.1f} ms" for seconds in race(*jobs)), flush=True)


def replay(X: Array) -> None:
    for _ in KMeans(5, random_state=0).steps(X):
        pass


def draw(plot: Callable[..., Any], *data: Any) -> None:
    drawn = plot(*data)
    drawn.figure.savefig(io.BytesIO(), format="png")


def every_shape(n_samples: int) -> None:
    for shape in datasets.SHAPES.values():
        shape(n_samples)


def cluster_words(words: list[str]) -> None:
    edit_distance.cache_clear()
    KMeans(8, metric=edit_distance, random_state=0).fit(words)


def command(*arguments: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "kmeans_teacher", *arguments]
        subprocess.run(line, cwd=folder, check=True, capture_output=True)


def main() -> None:
    rng = np.random.default_rng(0)
    inputs = [blobs(n, 2, 5, rng) for n in (1_000, 1_000_000)]
    fits = [(X, KMeans(5, random_state=0).fit(X)) for X in inputs]
    print(f"{'':36}{'1,000':>13}{'1,000,000':>13}")
    show("steps", *(partial(replay, X) for X in inputs))
    show("all the generated shapes", *(partial(every_shape, len(X)) for X in inputs))
    show(
        "plots.clusters",
        *(partial(draw, plots.clusters, X, m.labels_, m.cluster_centers_) for X, m in fits),
    )
    show("plots.compare", *(partial(draw, plots.compare, X, {"a": m, "b": m}) for X, m in fits))
    show("plots.four_panels", *(partial(draw, plots.four_panels, X) for X in inputs))
    print()
    words = ["".join(rng.choice(list("abcdefgh"), rng.integers(4, 10))) for _ in range(1000)]
    for n in (100, 1000):
        show(f"fit on {n} words", partial(cluster_words, words[:n]))
    for name in ("penguins", "iris", "wine", "digits", "speeches", "photo"):
        show(f"datasets.{name}", getattr(datasets, name))
    master = str(MASTERS / "hw1_build_kmeans.ipynb")
    for arguments in [
        ("link", "https://github.com/OWNER/NAME"),
        ("copy", "out"),
        ("export", "out"),
        ("homework", "new", "out"),
        ("homework", "release", master, "--out", "out"),
    ]:
        show(" ".join(["kmeans-lab", *arguments[:2]])[:36], partial(command, *arguments))


if __name__ == "__main__":
    main()
