import numpy as np
import pytest
from pytest import approx

from kmeans_lab import KMeans, datasets, plots
from kmeans_lab.plots.charts import draw_silhouettes

X = np.array([[0, 0], [0, 1], [5, 5], [6, 5]])


def color_at(ax, point):
    marks, _ = ax.get_legend_handles_labels()
    return next(m.get_color() for m in marks if list(point) in m.get_xydata().tolist())


def test_compare_gives_the_same_group_the_same_color_under_any_name():
    results = {"a": [0, 0, 1, 1], "b": [1, 1, 0, 0], "c": ["yak", "yak", "$ant^$", "$ant^$"]}
    fig = plots.compare(X, results, alt="Three ways to name two groups")
    assert [len({color_at(ax, point) for ax in fig.axes}) for point in X] == [1, 1, 1, 1]
    legend = fig.axes[2].get_legend()
    names = [text.get_text() for text in legend.get_texts()]
    assert legend.legend_handles[names.index("yak")].get_color() == color_at(fig.axes[2], X[0])
    fig.draw_without_rendering()  # Math mode would choke on the name.


def test_compare_shows_every_center_within_limits_that_all_panels_share():
    start = next(KMeans(2, init=[[0, 0], [40, 0]]).steps(X))
    left, right = plots.compare(X, {"none": None, "start": start}, regions=True, alt="Start").axes
    assert left.get_xlim() == approx(right.get_xlim())
    assert right.get_xlim()[1] > 40 and not left.collections and right.collections


def test_curves_of_one_quantity_share_a_scale_and_others_do_not():
    results = {"small": {1: 1, 2: 2}, "large": {1: 10, 2: 20}}
    small, large = plots.curves(results, up="time", alt="Two curves").axes
    assert small.get_ylim() == large.get_ylim() and small.get_ylim()[0] == 0
    assert (small.get_xlabel(), small.get_ylabel()) == ("small", "time")
    assert large.lines[0].get_xydata().tolist() == [[1, 10], [2, 20]]
    small, large = plots.curves(results, across="K", alt="Two curves").axes
    assert small.get_ylim()[1] < 3 < 20 < large.get_ylim()[1]


def test_curves_together_share_one_panel_and_differ_in_color_and_shape():
    results = {"low": {1: 1, 50: 2}, "_high $^$": {1: 10, 20: 20}}
    (ax,) = plots.curves(results, across="K", up="time", together=True).axes
    low, high = ax.lines
    assert low.get_color() != high.get_color() and low.get_marker() != high.get_marker()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == list(results)
    assert ax.get_ylim()[1] > 20 and ax.get_xlim()[1] > 50
    ax.figure.draw_without_rendering()


def test_shares_draws_each_bar_to_length_beside_its_name():
    (ax,) = plots.shares({"raw": [0.75, 0.25]}, ["mass", "age"], alt="Two bars").axes
    assert [bar.get_width() for bar in ax.patches] == [0.75, 0.25]
    assert [text.get_text() for text in ax.texts] == ["75%", "25%"]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["mass", "age"]


def test_spreads_keeps_equal_values_apart():
    (ax,) = plots.spreads({"runs": [3, 3, 3]}, across="inertia", alt="Three runs").axes
    dots = ax.lines[0].get_xydata()
    assert set(dots[:, 0]) == {3} and len(set(dots[:, 1])) == 3


def test_silhouette_bars_are_sorted_within_clusters_and_equally_thick():
    _, (ax,) = plots.figure(alt="Silhouettes")
    draw_silhouettes(ax, np.array([0.2, -0.1, 0.8]), np.array([0, 1, 0]), [0, 1])
    first, second = (patch.get_xy() for patch in ax.patches)
    assert first[1:5, 0].tolist() == [0.8, 0.8, 0.2, 0.2] and second[:, 0].min() == -0.1
    assert np.ptp(first[:, 1]) == approx(2 * np.ptp(second[:, 1]))
    assert ax.lines[0].get_xdata() == approx([0.3, 0.3])


@pytest.mark.parametrize(
    "curve",
    [
        {1: -3, 2: -1},
        {-3: 1, 0: 2, 20: 1},
        {1990: 1, 2000: 2, 2020: 1},
        {step / 100: step for step in range(100)},
        {1: np.nan, 2: 1, 3: 2},
    ],
)
def test_any_curve_is_in_view_fills_its_panel_and_has_few_ticks(curve):
    (ax,) = plots.curves({"score": curve}).axes
    points = [point for point in curve.items() if not np.isnan(point[1])]
    assert all(ax.viewLim.contains(*point) for point in points)
    assert ax.viewLim.width < 1.5 * np.ptp(list(curve)) and len(ax.get_xticks()) <= 10


def test_spreads_shows_values_below_zero():
    (ax,) = plots.spreads({"silhouettes": [-0.2, 0.5]}).axes
    assert ax.get_xlim()[0] < -0.2


def test_cosine_centers_do_not_push_the_points_aside():
    far = np.random.default_rng(0).normal(100, 1, (20, 3))
    (ax,) = plots.compare(far, {"cosine": KMeans(2, metric="cosine", random_state=0).fit(far)}).axes
    assert ax.viewLim.height < 10


def test_compare_takes_a_flat_list_and_more_columns_than_results():
    (ax,) = plots.compare([0, 1, 9], {"run": KMeans(2).fit([0, 1, 9])}, columns=3).axes
    assert color_at(ax, [0, 0]) == color_at(ax, [1, 0]) != color_at(ax, [9, 0])


def test_trials_refuses_a_shape_without_true_groups():
    with pytest.raises(ValueError, match="'square' has no true groups"):
        plots.trials({"square": datasets.uniform()}, lambda X, k: np.zeros(len(X)))
