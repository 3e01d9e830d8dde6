"""What the lessons say about scikit-learn is true, and each difference is named where it is met."""

import numpy as np
import pytest
from sklearn import cluster, preprocessing
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

from kmeans_lab import KMeans, datasets

X = datasets.blobs().X


@pytest.mark.parametrize(
    ("number", "note", "use"),
    [
        ("01", 'does not have `init="uniform"`', lambda KMeans: KMeans(3, init="uniform").fit(X)),
        ("01", "or `steps`", lambda KMeans: KMeans(3).steps(X)),
        ("02", "scikit-learn does not have this option", lambda KMeans: KMeans(3, refine=True)),
        ("03", "always needs a column", lambda KMeans: KMeans(3).fit(X[:, 0])),
        ("04", "`KMeans` has no `metric`", lambda KMeans: KMeans(3, metric="cosine")),
    ],
)
def test_what_only_ours_has_is_flagged(lesson, number, note, use):
    use(KMeans)
    with pytest.raises((TypeError, ValueError, AttributeError)):
        use(cluster.KMeans)
    assert note in lesson(number).prose


def test_only_ours_takes_a_generator_as_its_seed():
    KMeans(3, random_state=np.random.default_rng(0)).fit(X)
    with pytest.raises(ValueError, match="random_state"):
        cluster.KMeans(3, random_state=np.random.default_rng(0)).fit(X)


def test_the_names_that_carry_over(lesson):
    model = cluster.KMeans(n_clusters=3, init="random", n_init=10, random_state=0).fit(X)
    assert model.labels_.shape == (300,) and model.cluster_centers_.shape == (3, 2)
    assert cluster.KMeans(2).fit(lesson("03").radius).n_features_in_ == 1
    run = lesson("05")
    assert np.allclose(preprocessing.MinMaxScaler().fit_transform(run.X), run.min_max)
    assert np.allclose(preprocessing.StandardScaler().fit_transform(run.X), run.standardized)


def test_scikit_learns_default_start_is_the_greedy_form():
    grid = datasets.grid().X

    def starts(**options):
        return [cluster.kmeans_plusplus(grid, 16, random_state=s, **options)[0] for s in range(20)]

    def cost(centers):
        return ((grid[:, np.newaxis] - centers) ** 2).sum(axis=2).min(axis=1).sum()

    assert cluster.KMeans().init == "k-means++"
    assert sum(map(cost, starts())) < 0.8 * sum(map(cost, starts(n_local_trials=1)))


def test_the_pipeline_does_what_the_lessons_classifier_does(lesson):
    run = lesson("08")
    images, digits = run.digits.X, run.digits.y
    pipeline = make_pipeline(cluster.KMeans(80, random_state=0), RidgeClassifier())
    pipeline.fit(images[run.train], digits[run.train])
    error = 100 * (1 - pipeline.score(images[run.test], digits[run.test]))
    assert error == pytest.approx(run.on_distances[80], abs=1.5)
