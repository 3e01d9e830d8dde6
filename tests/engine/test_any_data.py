"""Categories under Hamming distance, and anything at all under a function."""

import numpy as np
import pandas as pd
import pytest

from kmeans_lab import KMeans, edit_distance

WORDS = ["color", "colour", "colors", "center", "centre", "centers"]


def test_words_under_edit_distance():
    model = KMeans(2, metric=edit_distance, init=["colors", "centre"]).fit(WORDS)
    assert model.cluster_centers_.tolist() == ["color", "center"]
    assert model.inertia_ == 1 + 1 + 2 + 1
    assert model.predict(["sentry", "dolor"]).tolist() == [1, 0]
    assert model.transform(["color"]).tolist() == [[0, 4]]


@pytest.mark.parametrize(
    ("a", "b", "steps"), [("", "abc", 3), ("kitten", "sitting", 3), ("ab", "ba", 2)]
)
def test_edit_distance(a, b, steps):
    assert edit_distance(a, b) == edit_distance(b, a) == steps


@pytest.mark.parametrize(
    "items",
    [
        [{1}, {1, 2}, {7, 8}, {7, 8, 9}],
        [[1], [1, 2], [7, 8], [7, 8, 9]],
        [("a", "b"), ("a", "c"), ("x", "y"), ("x", "z")],
        [[1, 2], [2, 1], [7, 8], [7, 8, 9]],
        pd.Series(["ab", "abc", "xy", "xyz"], index=[9, 8, 7, 6]),
    ],
)
def test_items_of_any_kind(items):
    model = KMeans(2, metric=lambda a, b: len(set(a) ^ set(b)), init="farthest", random_state=1)
    labels = model.fit_predict(items)
    assert labels[0] == labels[1] != labels[2] == labels[3]
    assert (model.predict(items) == labels).all()
    assert all(center in list(items) for center in model.cluster_centers_)


def test_whole_numbers_stay_usable_as_indices():
    table = np.array([[0, 1, 9], [1, 0, 8], [9, 8, 0]])
    assert KMeans(1, metric=lambda i, j: table[i, j]).fit(np.arange(3)).cluster_centers_ == [1]


@pytest.mark.parametrize("start", [0, 1])
def test_a_medoid_tie_keeps_the_current_medoid(start):
    model = KMeans(1, metric=lambda a, b: abs(a - b), init=[start]).fit([0, 1])
    assert (model.cluster_centers_.tolist(), model.n_iter_) == ([start], 1)


def test_a_row_of_weight_zero_is_never_a_medoid():
    model = KMeans(1, metric=lambda a, b: (a - b) ** 2).fit([0, 5, 10], sample_weight=[1, 0, 2])
    assert model.cluster_centers_.tolist() == [10]


def test_hamming_on_mixed_columns():
    table = pd.DataFrame(
        {
            "pet": ["cat", "cat", "dog", "dog"],
            "size": pd.Categorical(["S", "M", "L", "L"]),
            "legs": [4, 4, 3, 3],
            "indoors": [True, True, False, False],
        }
    )
    model = KMeans(2, metric="hamming", init=table.iloc[[0, 2]]).fit(table)
    assert model.cluster_centers_.tolist() == [["cat", "M", 4, True], ["dog", "L", 3, False]]
    assert model.inertia_ == 1
    assert model.transform([["eel", "L", 0, False]]).tolist() == [[4, 2]]


@pytest.mark.parametrize("dtype", [bool, np.uint8, float, str])
def test_hamming_centers_keep_the_type_of_the_data(dtype):
    X = np.array([[0, 1], [1, 1], [1, 0]]).astype(dtype)
    centers = KMeans(1, metric="hamming").fit(X).cluster_centers_
    assert centers.dtype == X.dtype
    assert (centers == X[1]).all()


def test_hamming_with_thousands_of_categories():
    X = np.column_stack([[*range(3000), 1234], np.arange(3001) % 2])
    assert KMeans(1, metric="hamming").fit(X).cluster_centers_.tolist() == [[1234, 0]]


def test_hamming_with_dates_numbers_and_text_in_one_column():
    day = pd.Timestamp("2020-01-01")
    model = KMeans(1, metric="hamming").fit([day, 3, "soon", day])
    assert (model.cluster_centers_.tolist(), model.inertia_) == ([[day]], 2)


@pytest.mark.parametrize("shape", [(3,), (3, 1), (3, 1, 1)])
@pytest.mark.parametrize("container", [np.array, list])
def test_small_integers_do_not_wrap_around_in_a_function(shape, container):
    pictures = container(np.array([10, 20, 40], np.uint8).reshape(shape))
    assert KMeans(1, metric=lambda a, b: np.abs(a - b).sum()).fit(pictures).inertia_ == 30


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
@pytest.mark.parametrize("container", [list, pd.Series, pd.DataFrame])
def test_a_missing_item_is_named(missing, container):
    with pytest.raises(ValueError, match="missing value in row 2"):
        KMeans(1, metric=edit_distance).fit(container(["cat", "cot", missing]))


def test_an_error_in_the_function_shows_what_it_was_given():
    with pytest.raises(TypeError, match=r"given array\(\['color'\].*items are its rows"):
        KMeans(2, metric=edit_distance).fit(pd.DataFrame({"word": WORDS}))
