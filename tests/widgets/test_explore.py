import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb

from kmeans_lab import KMeans, StandardScaler, datasets, widgets
from kmeans_lab.plots.style import DARK, LIGHT


@pytest.mark.parametrize("data", [datasets.circles, datasets.penguins])
def test_every_control_changes_the_picture(drive, data):
    drive(widgets.explore(data())).every_control()


def test_it_shows_the_fit_that_its_controls_describe(drive):
    X = datasets.penguins().X
    user = drive(widgets.explore(X)).set("K", 4).set("Seed", 7).set("Scaler", "standard")
    user.set("Metric", "manhattan")
    expected = KMeans(4, metric="manhattan", random_state=7).fit(StandardScaler().fit_transform(X))
    assert np.array_equal(user.widget.labels, expected.labels_)
    assert f"Inertia {expected.inertia_:.0f} " in user.caption
    assert "uses all 4 features" in user.caption


def test_clusters_keep_their_colors_when_the_seed_renumbers_them(drive):
    user = drive(widgets.explore(datasets.blobs()))
    first, numberings = user.pixels.astype(int), set()
    for seed in range(1, 6):
        numberings.add(user.set("Seed", seed).widget.labels.tobytes())
        assert (abs(user.pixels - first) > 60).mean() < 0.001
    assert len(numberings) > 1


@pytest.mark.parametrize(
    "X",
    [
        [[1, 2]],
        [3, 1, 4, 1, 5],
        [[0, 0], [0, 1], [1, 0], [1, 1]] * 3,
        [[5, 5, 5]] * 4,
        [[1e15, 1e-9], [1e15 + 2, 2e-9], [1e15 + 8, 0]],
        np.eye(3, 40),
    ],
    ids=["one point", "one feature", "binary", "identical", "extreme", "wide"],
)
@pytest.mark.filterwarnings("error")
def test_awkward_data_never_gives_an_error(drive, X):
    everything = ["K", "Seed", "Metric", "Scaler", "Across", "Up"]
    drive(widgets.explore(X)).every_control(idle=everything)


def test_hamming_is_offered_only_for_discrete_data(drive):
    def metrics(X):
        return dict(drive(widgets.explore(X))["Metric"].options)

    assert "hamming" in metrics(datasets.digits().X > 7)
    assert "hamming" not in metrics(datasets.iris().X)


def test_a_million_points_are_sampled_and_the_picture_says_so(drive):
    user = drive(widgets.explore(datasets.blobs(1_000_000)))
    assert "A sample of 20,000 of the 1,000,000 points" in user.caption
    assert [text.get_text() for text in user.widget.axes[0].texts] == [
        "a sample: 20,000 of 1,000,000 points"
    ]
    assert np.bincount(user.widget.labels) == pytest.approx([333_333] * 3, rel=0.01)


def test_column_names_are_never_read_as_math(drive):
    names = [r"$\notacommand$", "from $5 to $^", "<b>bold</b>"]
    user = drive(widgets.explore(pd.DataFrame(datasets.iris().X[:, :3], columns=names)))
    user.set("Across", 0).set("Up", 1)
    assert user.widget.axes[0].get_xlabel() == names[0]


def test_bad_data_is_refused_in_the_cell():
    with pytest.raises(ValueError, match="missing value in row 1, column 0"):
        widgets.explore([[1, 2], [np.nan, 3]])


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_the_paper_and_every_tint_survive_the_palette_exactly(drive, theme):
    user = drive(widgets.explore(datasets.uniform())).screen(dark=theme is DARK).set("K", 6)
    colors, counts = np.unique(user.pixels.reshape(-1, 3), axis=0, return_counts=True)
    wanted = [to_rgb(theme.paper), *(theme.tint(j) for j in range(6))]
    assert {*map(tuple, colors[counts > 5000])} == {*map(tuple, np.round(255 * np.array(wanted)))}
