import subprocess
import sys

import numpy as np
import pytest
from sklearn import datasets as oracle

from kmeans_lab import datasets
from kmeans_lab.datasets.real import FOLDER

REAL = ["penguins", "iris", "wine", "digits", "speeches", "photo"]


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_the_classics_match_scikit_learn(name):
    ours, theirs = getattr(datasets, name)(), getattr(oracle, f"load_{name}")()
    assert np.array_equal(ours.X, theirs.data)
    assert np.array_equal(np.unique(ours.y, return_inverse=True)[1], theirs.target)


@pytest.mark.parametrize("name", REAL)
def test_real_data_is_complete_named_and_licensed(name):
    data = getattr(datasets, name)()
    assert data.X.dtype == np.float64
    assert np.isfinite(data.X).all()
    assert data.X.shape[1] == len(data.feature_names)
    assert data.y is None or len(data.y) == len(data.X)
    assert any(terms in data.description for terms in ["CC0", "CC BY 4.0", "Public domain"])


def test_every_bundled_file_is_credited():
    credits = (FOLDER / "CREDITS.md").read_text()
    assert [file.name for file in FOLDER.iterdir() if file.name not in credits] == ["CREDITS.md"]


def test_speeches_keep_their_facts_out_of_the_features():
    speeches = datasets.speeches()
    assert speeches.X.shape == (237, 100)
    assert speeches.extra["president"][0] == "George Washington"
    assert (speeches.X.sum(axis=1) < speeches.extra["length"]).all()


def test_changing_a_data_set_does_not_change_the_next_copy():
    datasets.iris().X[:] = 0
    assert datasets.iris().X[0, 0] == 5.1


def test_loading_data_does_not_import_pandas():
    loads = "; ".join(f"d.{name}()" for name in [*REAL, "words", "blobs"])
    code = f"import sys, kmeans_lab.datasets as d; {loads}; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_circles_are_the_lectures():
    circles = datasets.circles()
    angles = np.linspace(0, 2 * np.pi, 300, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    noise = circles.X - np.vstack([0.5 * ring, 5 * ring])
    assert 0 <= noise.min() < 0.01
    assert 0.99 < noise.max() < 1
    assert circles.y.tolist() == [0] * 300 + [1] * 300


@pytest.mark.parametrize("shape", datasets.SHAPES.values())
class TestEveryShape:
    @pytest.mark.parametrize("n_samples", [1, 7, 1001])
    def test_has_as_many_points_as_asked(self, shape, n_samples):
        X = shape(n_samples).X
        assert X.shape == (n_samples, 2)
        assert np.isfinite(X).all()

    def test_changes_only_with_the_seed(self, shape):
        assert np.array_equal(shape().X, shape().X)
        assert not np.array_equal(shape().X, shape(random_state=1).X)

    @pytest.mark.parametrize("n_samples", [0, 2.5, "ten"])
    def test_refuses_a_bad_count(self, shape, n_samples):
        with pytest.raises(ValueError, match="n_samples must be a whole number"):
            shape(n_samples)
