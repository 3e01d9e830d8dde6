import numpy as np
import pytest
from matplotlib.colors import to_rgb
from scipy.spatial.distance import pdist
from sklearn.cluster import DBSCAN

from kmeans_lab import plots
from kmeans_lab.datasets import Dataset
from kmeans_lab.plots import ColorKeeper, match_colors
from kmeans_lab.plots.style import DARK, LIGHT

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def as_seen(colors, vision):
    """CIELAB coordinates, in which a distance of about 2 can just be noticed."""
    linear = np.array([to_rgb(color) for color in colors]) ** 2.2
    seen = (linear @ np.transpose(VISION[vision])).clip(0, 1)
    x, y, z = np.cbrt(seen @ TO_XYZ.T / TO_XYZ.sum(axis=1)).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_color_blind_readers_can_tell_the_colors_and_the_paper_apart(theme, vision):
    assert pdist(as_seen([*theme.colors, theme.paper], vision)).min() > 15


def test_renumbered_clusters_keep_their_colors():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 9, 500)
    renumbered = rng.permutation(9)[labels]
    assert np.array_equal(match_colors(renumbered, labels)[renumbered], labels)


def test_a_split_adds_one_color_and_a_merge_takes_it_away():
    keep = ColorKeeper()
    assert keep([0, 0, 0, 1, 1]).tolist() == [0, 1]
    assert keep([2, 2, 0, 1, 1]).tolist() == [2, 1, 0]
    assert keep([1, 1, 1, 0, 0]).tolist() == [1, 0]


def test_empty_clusters_get_colors_of_their_own():
    assert match_colors([1, 1], [0, 0], n_clusters=3).tolist() == [1, 0, 2]


@pytest.mark.parametrize("seed", range(5))
def test_up_to_eight_clusters_never_share_a_color(seed):
    rng, keep = np.random.default_rng(seed), ColorKeeper()
    for k in [*range(20, 0, -1), *rng.integers(1, 21, 30)]:
        numbers = keep(rng.integers(0, k, 200), k)
        assert len(set(numbers)) == k
        assert k > 8 or len({LIGHT.color(number) for number in numbers}) == k


def test_a_cluster_keeps_its_look_when_the_others_go():
    assert match_colors([0, 1], earlier=[10, 5]).tolist() == [2, 5]
    assert match_colors([0, 1, 1], earlier=[2, 10, 10]).tolist() == [0, 2]


def test_classes_keep_their_colors_whatever_came_before():
    keep = ColorKeeper(["yak", "yak", "ant", "ant", "ant", "bee"])
    assert keep([0] * 6).tolist() == [0]
    assert keep([0, 0, 1, 1, 1, 1]).tolist() == [2, 0]
    assert keep([1, 1, 2, 2, 3, 0]).tolist() == [1, 2, 0, 3]


X = np.array([[0, 0], [0, 1], [5, 5], [6, 5], [9, 0], [9, 1]])
GROUPS = np.array([0, 0, 1, 1, 2, 2])
SHAPE = Dataset(X, GROUPS, ["x", "y"], "Three pairs")
PLOTS = {
    "clusters": lambda labels: plots.clusters(X, labels),
    "keeper": lambda labels: plots.clusters(X, labels, colors=ColorKeeper()(labels)),
    "matched": lambda labels: plots.clusters(X, labels, colors=match_colors(labels, GROUPS)),
    "compare": lambda labels: plots.compare(X, {"first": labels, "second": labels}),
    "trials": lambda labels: plots.trials({"pairs": SHAPE}, lambda X, k: labels),
}


def fills(fig):
    """The color inside each point of X in the last panel."""
    lines = fig.axes[-1].lines
    return [
        next(line.get_markerfacecolor() for line in lines if point in line.get_xydata().tolist())
        for point in X.tolist()
    ]


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize(
    "names", [(0, 8, 16), (1, 9, 2), (10**12, 8, -8), (0.0, 8.0, 0.5), ("0", "8", "b")], ids=str
)
def test_three_clusters_have_three_colors_whatever_their_labels(plot, names):
    shown = fills(PLOTS[plot](np.array(names)[GROUPS]))
    assert shown[::2] == shown[1::2] and len(set(shown) & set(LIGHT.colors)) == 3


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize("names", [(-1, 0, 1), (-1, 8, 16), (-1, -1, -1)], ids=str)
def test_points_in_no_cluster_are_hollow_in_every_plot(plot, names):
    labels = np.array(names)[GROUPS]
    shown = fills(PLOTS[plot](labels))
    assert [fill == "none" for fill in shown] == (labels == -1).tolist()
    assert len(set(shown)) == len(set(names))


def test_a_part_of_a_clustering_keeps_its_colors():
    assert fills(plots.clusters(X, [0, 0, 2, 2, 5, 5]))[::2] == [LIGHT.color(n) for n in (0, 2, 5)]


def test_labels_are_the_rows_of_the_centers_even_if_most_clusters_are_empty():
    centers = np.full((12, 2), 20)
    assert fills(plots.clusters(X, [0, 0, 9, 9, 11, 11], centers))[2] == LIGHT.color(9)


def test_compare_takes_a_fitted_model_of_scikit_learn():
    shown = fills(plots.compare(X, {"groups": GROUPS, "DBSCAN": DBSCAN(2, min_samples=2).fit(X)}))
    assert shown == [LIGHT.color(group) for group in GROUPS]
