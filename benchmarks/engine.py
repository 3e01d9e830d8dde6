"""Time the algorithm beside other libraries. The parts faiss, metrics and refine need `[bench]`.

python benchmarks/engine.py [--cores 1] [--seed 7] PART ...

The rows of the tables in docs/performance.md go to standard output, and each input's own figures
to standard error.
"""

import argparse
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
import timing
from engine_cases import Case, Rng, blobs, drawn, fit_cases, gaussian_set, shared_start, small_cases
from sklearn import cluster, metrics, preprocessing
from threadpoolctl import threadpool_info, threadpool_limits

import kmeans_lab
from kmeans_lab import KMeans, datasets
from kmeans_lab.encoding import Array
from kmeans_lab.metrics import METRICS


def race(*jobs: Callable[[], Any], rounds: int = 3) -> list[float]:
    """On one core, processor time is counted, so that other work on the machine matters little."""
    alone = all(pool["num_threads"] == 1 for pool in threadpool_info())
    return timing.race(*jobs, rounds=rounds, clock=time.thread_time if alone else time.perf_counter)


class Results:
    """How many times as fast we are on each input, gathered in named groups."""

    def __init__(self) -> None:
        self.groups: dict[str, list[tuple[float, str]]] = {}

    def add(
        self, groups: list[str], case: Case, ours: float, theirs: float, note: str = ""
    ) -> None:
        name, X, k = case
        size = f"{len(X):,} x {X.shape[1]}, K = {k}"
        times = f"{ours * 1e3:9.2f} ms {theirs * 1e3:9.2f} ms {theirs / ours:6.2f}"
        print(f"{groups[0][:30]:31}{name:12}{size:24}{times}  {note}", file=sys.stderr)
        for group in groups:
            self.groups.setdefault(group, []).append((theirs / ours, size))

    def show(self) -> None:
        """A row for each group: its inputs, the geometric mean, the lowest and where that is."""
        for group, results in sorted(self.groups.items(), key=lambda item: item[0] == "All"):
            mean, (lowest, size) = geometric_mean(ratio for ratio, _ in results), min(results)
            print(f"| {group} | {len(results)} | {mean:.2f} | {lowest:.2f} | {size} |")


def band(X: Array, edge: int) -> list[str]:
    return [f"{'Up to' if len(X) <= edge else 'Over'} {edge:,} rows", "All"]


def seeded(cases: Iterable[Case], edge: int, rng: Rng, **settings: Any) -> None:
    """Each library with its own defaults. A seed gives them different starts, so four are used."""
    results = Results()
    for case in cases:
        _, X, k = case
        seeds = rng.integers(2**30, size=4).tolist()
        sides = [
            [kind(k, random_state=seed, **settings) for seed in seeds]
            for kind in (KMeans, cluster.KMeans)
        ]
        ours, theirs = race(*(partial(fit_all, models, X) for models in sides))
        n_iter = [np.mean([model.n_iter_ for model in models]) for models in sides]
        note = "{:.0f} and {:.0f} iterations".format(*n_iter)
        results.add(band(X, edge), case, ours / len(seeds), theirs / len(seeds), note)
    results.show()


def fit_all(models: list[Any], X: Array) -> None:
    for model in models:
        model.fit(X)


def new_data(rng: Rng) -> None:
    """predict and score, on up to 1,000 columns of either precision."""
    results = Results()
    for name, X, k in drawn(30, 500_000, 1000, 128, rng):
        for points in X, X.astype(np.float32):
            models = [m(k, random_state=0).fit(points[:2000]) for m in (KMeans, cluster.KMeans)]
            for method in "predict", "score":
                ours, theirs = race(*(partial(getattr(m, method), points) for m in models))
                results.add([f"`{method}`, {points.dtype}"], (name, X, k), ours, theirs)
    results.show()


def one_run(rng: Rng) -> None:
    """A Euclidean fit from one start, beside the faster of scikit-learn's lloyd and elkan."""
    results = Results()
    for case in fit_cases(rng):
        _, X, k = case
        start = shared_start(X, k, rng)
        ours = KMeans(k, init=start)
        lloyd, elkan = (
            cluster.KMeans(k, init=start, tol=0, max_iter=1000, algorithm=algorithm)
            for algorithm in ("lloyd", "elkan")
        )
        times = race(*(partial(model.fit, X) for model in (ours, lloyd, elkan)))
        same = (ours.labels_ == lloyd.labels_).all() and ours.n_iter_ == lloyd.n_iter_
        note = f"{ours.n_iter_} iterations{'' if same else ', another answer'}"
        results.add(band(X, 5000), case, times[0], min(times[1:]), note)
    results.show()


def beside_faiss(rng: Rng) -> None:
    """The same fits beside faiss, which gets the same start and number of iterations."""
    import faiss

    results = Results()
    for case in fit_cases(rng):
        _, X, k = case
        start = shared_start(X, k, rng)
        ours = KMeans(k, init=start).fit(X)
        sizes = {"min_points_per_centroid": 1, "max_points_per_centroid": len(X)}
        rival = faiss.Kmeans(X.shape[1], int(k), niter=ours.n_iter_, **sizes)
        train = partial(rival.train, X.astype("f4"), init_centroids=start.astype("f4"))
        times = race(partial(ours.fit, X), train)
        results.add([f"Beside faiss, {band(X, 5000)[0].lower()}"], case, times[0], times[1])
    results.show()


def plain_medians(X: Array, centers: Array) -> None:
    labels = np.empty(0)
    while True:
        previous, labels = labels, np.abs(X[:, None] - centers).sum(axis=2).argmin(axis=1)
        if np.array_equal(labels, previous):
            return
        centers = np.array([np.median(X[labels == j], axis=0) for j in range(len(centers))])


def nltk_cosine(unit_rows: Array, start: Array) -> None:
    from nltk.cluster import KMeansClusterer, cosine_distance

    rival = KMeansClusterer(len(start), cosine_distance, initial_means=list(start))
    rival.cluster(list(unit_rows), assign_clusters=True)


def other_metrics(rng: Rng) -> None:
    """Hamming beside kmodes, cosine beside NLTK, and Manhattan beside a plain NumPy loop."""
    from kmodes.kmodes import KModes

    digits = datasets.digits().X
    votes = np.array(["y", "n", "?"])[np.digitize(blobs(435, 16, 2, rng), [0, 2])]
    cases: list[tuple[str, Array, int]] = [
        ("hamming", votes, 2),
        ("hamming", (digits > 7).astype(int), 10),
        ("hamming", np.digitize(blobs(20_000, 20, 8, rng), [-2, 0, 2]), 8),
        ("cosine", datasets.speeches().X, 2),
        ("cosine", digits, 10),
        ("cosine", blobs(3_000, 20, 8, rng), 8),
        ("manhattan", datasets.penguins().X, 3),
        ("manhattan", digits, 10),
        ("manhattan", blobs(5_000, 2, 8, rng), 8),
        ("manhattan", blobs(100_000, 8, 16, rng), 16),
    ]
    rivals = {
        "hamming": "Hamming, beside kmodes",
        "cosine": "Cosine, beside NLTK",
        "manhattan": "Manhattan, beside a plain NumPy loop",
    }
    results = Results()
    for metric, X, k in cases:
        ours = KMeans(k, metric=metric, init="random", random_state=int(rng.integers(2**30)))
        ours.init = start = next(ours.steps(X)).centers
        rival: Callable[[], Any] = partial(plain_medians, X, start)
        if metric == "hamming":  # kmodes wants its start in codes.
            codes = METRICS[metric].encode(X, start).centers
            rival = partial(KModes(k, init=codes, n_init=1).fit, X)
        if metric == "cosine":
            rival = partial(nltk_cosine, preprocessing.normalize(X), start)
        times = race(partial(ours.fit, X), rival)
        results.add([rivals[metric]], ("", X, k), times[0], times[1], f"{ours.n_iter_} iterations")
    results.show()


def one_center_each(centers: Array, truth: Array) -> bool:
    distances = METRICS["euclidean"].distances(truth, centers)
    return all(len(set(distances.argmin(axis))) == len(truth) for axis in (0, 1))


def refine(rng: Rng) -> None:
    """refine=True beside bkmeans: time, and how often each true cluster gets one center."""
    from bkmeans import BKMeans

    results, successes = Results(), []
    for kind in ("scattered", "overlapping", "unbalanced", "grid"):
        for k in (15, 40, 100):
            times = np.zeros(2)
            found: list[list[bool]] = []
            while len(found) < 8:
                X, truth = gaussian_set(kind, k, rng)
                if one_center_each(KMeans(k, init=truth).fit(X).cluster_centers_, truth):
                    seed = int(rng.integers(2**30))
                    ours = KMeans(k, refine=True, random_state=seed)
                    theirs = BKMeans(n_clusters=k, random_state=seed)
                    times += race(partial(ours.fit, X), partial(theirs.fit, X), rounds=1)
                    found.append(
                        [one_center_each(m.cluster_centers_, truth) for m in (ours, theirs)]
                    )
            note = "successes {} and {} of 8".format(*np.sum(found, axis=0))
            results.add(
                ["`refine=True`, beside bkmeans"], (kind, X, k), times[0] / 8, times[1] / 8, note
            )
            successes += found
    results.show()
    print("successes {} and {} of".format(*np.sum(successes, axis=0)), len(successes))


def functions(rng: Rng) -> None:
    """transform, the scalers and the scores, beside scikit-learn's."""
    results = Results()
    for n, d, k in [
        (150, 4, 3),
        (2000, 64, 10),
        (20_000, 2, 8),
        (100_000, 64, 4),
        (200_000, 32, 50),
        (10**6, 3, 16),
    ]:
        X = blobs(n, d, k, rng)
        models = [m(k, random_state=0).fit(X[:2000]) for m in (KMeans, cluster.KMeans)]
        labels, others = (model.predict(X) for model in models)
        jobs = {"transform": [partial(m.transform, X) for m in models]}
        for name in ("MinMaxScaler", "StandardScaler"):
            jobs[name] = [
                partial(getattr(m, name)().fit_transform, X) for m in (kmeans_lab, preprocessing)
            ]
        jobs["adjusted_rand_score"] = [
            partial(m.adjusted_rand_score, labels, others) for m in (kmeans_lab, metrics)
        ]
        if n <= 20_000:
            jobs["silhouette_score"] = [
                partial(m.silhouette_score, X, labels) for m in (kmeans_lab, metrics)
            ]
        for name, pair in jobs.items():
            ours, theirs = race(*pair)
            results.add([f"`{name}`"], ("blobs", X, k), ours, theirs)
    results.show()


def imports(rng: Rng) -> None:
    """A new Python that imports the package, beside sklearn.cluster. Start-up is taken off."""
    codes = ["pass", "import kmeans_lab", "import sklearn.cluster"]
    jobs = [partial(subprocess.run, [sys.executable, "-c", code], check=True) for code in codes]
    bare, ours, theirs = timing.race(*jobs, rounds=8)
    ours, theirs = ours - bare, theirs - bare
    print(f"{ours * 1e3:.0f} ms and {theirs * 1e3:.0f} ms: {theirs / ours:.1f}x")


def memory(rng: Rng) -> None:
    """Peak memory of a fit with K=64, as a multiple of X: a photo's size, and ten times that."""
    for n in (60_000, 600_000):
        X, peaks = rng.integers(1, 256, (n, 3)).astype(float), []
        for metric in METRICS:
            tracemalloc.start()
            KMeans(64, metric=metric, max_iter=10).fit(X)
            peaks.append(f"{tracemalloc.get_traced_memory()[1] / X.nbytes:.1f}")
            tracemalloc.stop()
        print(f"| {n:,} x 3 | {' | '.join(peaks)} |")


PARTS: dict[str, Callable[[Rng], None]] = {
    "restarts": lambda rng: seeded(small_cases(rng), 500, rng, n_init=10),
    "defaults": lambda rng: seeded(fit_cases(rng), 5000, rng),
    "predict": new_data,
    "fit": one_run,
    "faiss": beside_faiss,
    "metrics": other_metrics,
    "refine": refine,
    "functions": functions,
    "import": imports,
    "memory": memory,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--seed", type=int, default=7, help="another seed gives fresh inputs")
    args = parser.parse_args()
    warnings.simplefilter("ignore", kmeans_lab.ConvergenceWarning)
    with threadpool_limits(args.cores):
        for part in args.parts:
            PARTS[part](np.random.default_rng(args.seed))
