import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from kmeans_lab import datasets, plots
from kmeans_lab.plots.images import draw_image, snapshot
from kmeans_lab.plots.plane import principal_plane
from kmeans_lab.plots.regions import draw_regions
from kmeans_lab.plots.style import DARK, LIGHT, dress


def painted(fig, **options):
    canvas = FigureCanvasAgg(fig)
    canvas.draw()
    return np.asarray(
        Image.open(io.BytesIO(snapshot(canvas, (1, 1), **options).data)).convert("RGB")
    )


def colors_at(ax, pixels, places):
    x, y = ax.transData.transform(places).astype(int).T
    return pixels[len(pixels) - 1 - y, x]


def nearest_tint(theme, colors, k):
    return cdist(colors, 255 * np.array([theme.tint(j) for j in range(k)])).argmin(axis=1)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize(
    ("metric", "oracle"),
    [
        ("euclidean", "euclidean"),
        ("manhattan", "cityblock"),
        ("cosine", "cosine"),
        (lambda a, b: abs(a - b).max(), "chebyshev"),
    ],
)
def test_regions_have_the_color_of_the_nearest_center(theme, metric, oracle):
    rng = np.random.default_rng(1)
    centers, places = rng.uniform(-4, 4, (5, 2)), rng.uniform(-4.8, 4.8, (400, 2))
    fig, (ax,) = plots.figure(alt="Regions")
    dress(ax, theme)
    ax.set(xlim=(-5, 5), ylim=(-5, 5))
    draw_regions(ax, centers, metric)
    shown = nearest_tint(theme, colors_at(ax, painted(fig), places), 5)
    assert np.mean(shown == cdist(places, centers, oracle).argmin(axis=1)) > 0.96


@pytest.mark.parametrize(
    ("metric", "centers", "places", "nearest"),
    [
        ("manhattan", [[1, 1], [0, 0]], [[2, -1], [-1, 2], [-1, -1]], [0, 0, 1]),  # Tied corners.
        ("hamming", [[0, 0], [2, 1]], [[2.2, 1.9], [1, 1.2], [1.1, 2], [0, 2]], [1, 1, 0, 0]),
        ("euclidean", [[1, 1], [1, 1]], [[0, 0], [2, 2]], [0, 0]),
    ],
)
def test_regions_worked_by_hand_give_ties_to_the_first_center(metric, centers, places, nearest):
    fig, (ax,) = plots.figure(alt="Regions")
    ax.set(xlim=(-2, 3), ylim=(-2, 3))
    draw_regions(ax, np.array(centers), metric, X=np.array([[0, 0], [1, 1], [2, 2]]))
    assert nearest_tint(LIGHT, colors_at(ax, painted(fig), places), 2).tolist() == nearest


def test_each_cluster_has_its_own_color_and_shape():
    X = np.column_stack([np.arange(8), np.arange(8) % 3])
    (ax,) = plots.clusters(X, np.arange(8)).axes
    shown = colors_at(ax, painted(ax.figure), X)
    assert abs(shown - 255 * np.array([to_rgb(c) for c in LIGHT.colors])).max() < 25
    assert len({line.get_marker() for line in ax.lines[:8]}) == 8


def test_cosine_centers_are_rays_from_the_origin():
    (ax,) = plots.clusters([[3, 4], [5, 0]], [0, 1], [[0.6, 0.8], [1, 0]], metric="cosine").axes
    (start, tip), _ = (line.get_xydata() for line in ax.lines if line.get_linestyle() == "-")
    assert start.tolist() == [0, 0] and tip[1] / tip[0] == pytest.approx(4 / 3) and tip[0] > 2


@pytest.mark.parametrize("shape", [(50, 6), (6, 50)])
def test_the_projection_is_the_first_two_principal_components(shape):
    X = np.random.default_rng(0).normal(size=shape)
    assert abs(principal_plane(X)(X)) == pytest.approx(abs(PCA(2).fit_transform(X)))


def test_names_and_classes_may_be_any_text():
    table = pd.DataFrame({r"$\nope$": [1, 2, 3], "cost in $_$": [1, 5, 2]})
    fig = plots.clusters(table, ["b", "a", "b"], title="$^$")
    painted(fig)
    assert fig.axes[0].get_ylabel() == "cost in $_$"
    assert [len(line.get_xdata()) for line in fig.axes[0].lines[:2]] == [1, 2]


def test_a_large_data_set_is_sampled_and_says_so():
    (ax,) = plots.clusters(datasets.blobs(100_000).X).axes
    assert len(ax.lines[0].get_xdata()) == 20_000
    assert ax.texts[0].get_text() == "a sample: 20,000 of 100,000 points"


@pytest.mark.parametrize("seed", range(3))
def test_the_four_panels_free_the_inner_disc_only_at_four(seed):
    axes = plots.four_panels(datasets.circles().X, random_state=seed).axes
    alone = []
    for ax, k in zip(axes, (2, 2, 3, 4), strict=True):
        radii = [np.hypot(*(line.get_xydata() - 0.5).T) for line in ax.lines[:k]]
        alone.append(any(radius.max() < 2 for radius in radii))
    assert alone == [False, False, False, True]


def test_an_image_is_drawn_the_right_way_up():
    corners = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [0, 0, 0]]], dtype=np.uint8)
    fig, (ax,) = plots.figure(alt="Four squares")
    draw_image(ax, corners)
    shown = colors_at(ax, painted(fig, photo=True), [[0.5, 0.5], [1.5, 0.5], [0.5, 1.5]])
    assert abs(shown - corners.reshape(4, 3)[:3].astype(int)).max() < 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": [0, 1]}, r"labels has shape \(2,\), but there are 3 points"),
        ({"centers": [[1, 2, 3]]}, "centers has 3 features, but X has 2"),
        ({"labels": [0, 1, 1], "colors": ["red", "blue"]}, "a whole number for each cluster"),
        ({"labels": [0, 1, 1], "colors": [3]}, "a whole number for each cluster"),
        ({"regions": True}, "Regions need centers"),
        ({"names": ["only"]}, "names has 1"),
    ],
)
def test_arguments_that_do_not_fit_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        plots.clusters([[0, 0], [1, 1], [2, 0]], **arguments)


def test_a_plot_on_given_axes_returns_them_so_that_a_notebook_shows_the_figure_once():
    _, (left, right) = plots.figure(2)
    assert plots.clusters([[0, 0], [1, 1]], ax=left) is left
    assert plots.spreads({"runs": [1, 2]}, ax=right) is right


@pytest.mark.parametrize(
    "plot",
    [
        lambda name: plots.curves({name: {1: 2, 2: 3}}, across=name),
        lambda name: plots.shares({name: [0.5, 0.5]}, [name, name]),
        lambda name: plots.spreads({"first": [1], name: [1, 2]}, across=name),
        lambda name: plots.tiles({name: [[0, 1, 1, 0]]}, (2, 2)),
        lambda name: plots.compare([[0, 0], [1, 1]], {name: [name, "b"]}, names=[name, name]),
    ],
)
def test_no_plot_reads_a_name_as_math(plot):
    assert np.ptp(painted(plot("cost_$_per_$"))) > 100


def test_compare_names_its_axes_as_clusters_does():
    table = pd.DataFrame({"mass": [0, 1], "length": [0, 1]})
    assert plots.compare(table, {"run": [0, 1]}).axes[0].get_xlabel() == "mass"
    assert plots.compare(np.eye(3), {"run": [0, 1, 1]}).axes[0].get_xlabel().startswith("principal")
