"""Only what is plainly no measurement starts unchecked. What is doubtful is marked."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from kmeans_lab.widgets.own_table.reading import Column, Reading

FILES = Path(__file__).parents[2] / "datasets" / "tables"
N = 80


def suggested(path):
    return [name for name, why in Reading.of(path, {}).objections(False).items() if not why]


@pytest.mark.parametrize(
    ("name", "measurements"),
    [
        ("one_repeated_number.csv", ["art", "music"]),
        ("pounds_cp1252.csv", ["Age", "Visits", "Spend"]),
        ("months.csv", ["Größe", "Gewicht"]),
        ("phones.csv", ["h", "w"]),
    ],
)
def test_suggests_the_measurements(name, measurements):
    assert suggested(FILES / name) == measurements


OUT = {
    "shuffled row numbers": lambda rng: rng.permutation(N) + 1000,
    "row numbers with a few gaps": lambda rng: np.delete(np.arange(N + 5), rng.integers(N, size=5)),
    "days": lambda rng: 20240000 + 100 * rng.integers(1, 13, N) + rng.integers(1, 29, N),
    "months": lambda rng: 202300 + rng.integers(1, 13, N),
    "years": lambda rng: rng.integers(1990, 2025, N),
}
DOUBTFUL = {
    "student numbers": ("an identifier", lambda rng: rng.integers(100_000, 999_999, N)),
    "rising numbers": ("an identifier", lambda rng: rng.integers(1, 9, N).cumsum()),
    "classes": ("a class label", lambda rng: np.sort(rng.integers(1, 7, N))),
    "counts of 0 to 2": ("a class label", lambda rng: rng.integers(0, 3, N)),
    "yes or no": ("a class label", lambda rng: rng.integers(0, 2, N)),
}
MEASURED = {
    "populations": lambda rng: rng.lognormal(11, 1.5, N).astype(int),
    "steps": lambda rng: rng.integers(2000, 9999, N),
    "ages": lambda rng: rng.integers(18, 80, N),
    "grades": lambda rng: rng.choice([1, 1.3, 1.7, 2], N),
    "a few visits": lambda rng: rng.integers(0, 4, 6),
}


@pytest.mark.parametrize("kind", OUT | DOUBTFUL | MEASURED)
def test_judges_a_column_by_its_values(kind):
    doubt, make = DOUBTFUL.get(kind) or ("", (OUT | MEASURED)[kind])
    for seed in range(10):
        column = Column(pd.Series(make(np.random.default_rng(seed)), name="sarake"))
        assert (bool(column.objection(False)), column.doubt) == (kind in OUT, doubt)


def test_a_name_can_say_that_whole_numbers_are_identifiers():
    plain = ["CustomerID", "id", "ID_number", "user_id", "zip", "Postal Code"]
    names = [*plain, "humid", "ACID", "idle time", "lines of code", "price index"]
    assert [n for n in names if Column(pd.Series([7, 90, 7, 15, 3], name=n)).role] == plain


def test_names_that_all_differ_are_no_categories():
    assert "identifier" in Column(pd.Series([*"abcde"])).objection(True)
    assert "too many" in Column(pd.Series([*"abcdefghijklmnopqrstuu"])).objection(True)
    assert not Column(pd.Series(["a", None, "a"])).objection(True)


def test_columns_whose_gaps_add_up_do_not_cost_most_rows(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 10))).mask(rng.random((200, 10)) < 0.2)
    (table := table.add_prefix("x")).to_csv(tmp_path / "t.csv", index=False)
    assert 2 <= len(columns := suggested(tmp_path / "t.csv")) < 10
    assert len(table[columns].dropna()) >= 100


def test_one_value_is_of_use_only_as_a_category_beside_gaps():
    full, with_gaps = Column(pd.Series([2020] * 9)), Column(pd.Series([2020] * 8 + [None]))
    assert full.objection(True) == with_gaps.objection(False) == "has only one value"
    assert not with_gaps.objection(True)


def test_an_infinite_value_makes_no_label():
    assert not Column(pd.Series([1, 2, np.inf] * 9)).doubt


def test_gaps_cost_nothing_in_unchecked_columns_or_as_categories(tmp_path):
    (tmp_path / "t").write_text("t,x\n" + "a,1.5\n,2.5\n,3.5\nb,\nb,\n" * 2 + ",7.5\n")
    assert suggested(tmp_path / "t") == ["x"]
    (tmp_path / "t").write_text("t,x\n" + "a,1.5\n,2.5\n,3.5\n" * 3)
    assert not any(Reading.of(tmp_path / "t", {}).objections(True).values())
