"""Write this folder's files. They stand for what users have, so run it only under a release:

PYTHONPATH=<a checkout of the release> python -P tests/engine/released/write.py <its name>

Cases are only ever added, so an older release's files hold some of them.
"""

import itertools
import json
import pickle
import sys
import warnings
import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from kmeans_lab import (
    ConvergenceWarning,
    KMeans,
    MinMaxScaler,
    StandardScaler,
    datasets,
    edit_distance,
    metrics,
    seeding,
)
from kmeans_lab.lloyd import Step


def runs():
    """A name, and what identifies its result, for each of a spread of seeded fits."""
    rng = np.random.RandomState(0)  # Unlike a Generator's, its numbers never change.
    data = {
        "penguins": StandardScaler().fit_transform(datasets.penguins().X),
        "wine": datasets.wine().X,
        "digits": datasets.digits().X[:600],
        "pixels": rng.randint(1, 256, (12_000, 3)),
    }
    settings = [
        *({"init": init} for init in ("k-means++", "random", "uniform", "farthest")),
        *({"metric": metric} for metric in ("manhattan", "cosine", "hamming")),
        {"n_init": 10},
        {"n_init": 10, "init": "uniform", "tol": 1e-3},
        {"refine": True},
        {"n_init": 3, "init": "random", "metric": "manhattan", "max_iter": 4},
        {"n_init": 3, "init": "farthest", "metric": "hamming", "max_iter": 4},
    ]
    for (name, X), setting, seed in itertools.product(data.items(), settings, range(3)):
        weights = np.arange(len(X)) % 4 if seed == 2 else None
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = KMeans(3 + 3 * seed, random_state=seed, **setting).fit(X, sample_weight=weights)
        labels, n_iter = model.labels_, model.n_iter_
        if "n_init" in setting and (X % 1).any():
            # Rounding, which varies with the processor, picks one of the starts that end alike.
            first_rows = np.unique(labels, return_index=True)[1]
            labels, n_iter = first_rows.argsort().argsort()[labels], None
        digest = zlib.crc32(labels.astype(np.uint8).tobytes())
        yield f"{name} {model!r}", [digest, n_iter, model.inertia_]
    for init, seed in itertools.product(("k-means++", "random", "farthest"), range(2)):
        model = KMeans(5, metric=edit_distance, init=init, refine=seed == 1, random_state=seed)
        labels = model.fit_predict(datasets.words().X).astype(np.uint8)
        yield f"words {model!r}", [zlib.crc32(labels.tobytes()), model.n_iter_, model.inertia_]


def models():
    """Fitted estimators, each with new data and what it made of that data."""
    table = pd.DataFrame(datasets.iris().X[::10], columns=list("abcd"))
    votes = [["y", "n", 1], ["y", "y", 1], ["n", "n", 2], ["n", "?", 2]]
    jobs = [
        (KMeans(3, n_init=5, random_state=np.random.default_rng(0)), table),
        (KMeans(3, metric="manhattan", init=table.to_numpy()[::5]), table),
        (KMeans(3, metric="cosine", refine=True, random_state=0), table),
        (KMeans(3, metric=metrics.manhattan, random_state=0), table),
        (KMeans(2, metric="hamming", random_state=0), votes),
        (KMeans(2, metric=edit_distance, random_state=0), ["cat", "cot", "horse", "house"]),
        (KMeans(3, metric=metrics.METRICS["cosine"], random_state=0), table),
        (KMeans(3, init=seeding.kmeans_plus_plus, n_init="auto", algorithm="elkan"), table),
        (MinMaxScaler(), table),
        (MinMaxScaler((-1, 0.5), clip=True), table),
        (StandardScaler(), table),
        (StandardScaler(with_mean=False), table),
        (StandardScaler(with_std=False), table),
    ]
    for model, X in jobs:
        new = (X * 1.1).to_numpy() if X is table else X[::-1]
        yield model.fit(X), new, model.transform(new)


if __name__ == "__main__":
    stem = Path(__file__).with_name(sys.argv[1])
    lines = (f"{json.dumps(name)}: {json.dumps(result)}" for name, result in runs())
    stem.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    stored = {
        "models": list(models()),
        "unfitted": KMeans(2, init=[0, 2]),
        "step": Step("assign", 1, np.zeros((1, 1)), np.zeros(2, int)),
        "steps": list(KMeans(2, init=[0, 2]).steps([0, 2, 10])),
    }
    stem.with_suffix(".pickle").write_bytes(pickle.dumps(stored, protocol=4))
