"""What a release computed and pickled still holds. `released/write.py` made the files under it."""

import json
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

from kmeans_lab import KMeans

FOLDER = Path(__file__).with_name("released")
RELEASES = pytest.mark.parametrize("release", ["0727710", "a2eda71"])


@pytest.fixture(scope="module")
def found():
    return dict(runpy.run_path(FOLDER / "write.py")["runs"]())


@RELEASES
def test_each_seed_keeps_its_result(release, found):
    expected = json.loads((FOLDER / f"{release}.json").read_text())
    assert len(expected) >= 120
    for name, (labels, n_iter, inertia) in expected.items():
        assert found[name] == [labels, n_iter, pytest.approx(inertia, rel=1e-12)], name


@RELEASES
def test_pickled_models_open_whole(release):
    stored = pickle.loads((FOLDER / f"{release}.pickle").read_bytes())
    for model, X, transformed in stored["models"]:
        assert model.transform(X) == pytest.approx(transformed, rel=1e-12)
        if isinstance(model, KMeans):
            assert (model.predict(X) == transformed.argmin(axis=1)).all()
        elif not getattr(model, "clip", False):
            assert model.inverse_transform(transformed) == pytest.approx(X)
        assert repr(clone(model)).startswith(type(model).__name__)
        assert np.shape(model.fit_transform(X)) == transformed.shape
    assert stored["unfitted"].fit([0, 2, 10]).inertia_ == 2
    assert (stored["step"].phase, stored["step"].inertia) == ("assign", None)


def test_pickled_steps_open_whole():
    steps = pickle.loads((FOLDER / "a2eda71.pickle").read_bytes())["steps"]
    assert repr(steps) == repr(list(KMeans(2, init=[0, 2]).steps([0, 2, 10])))
