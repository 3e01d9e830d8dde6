import csv
import io
from pathlib import Path

import ipywidgets
import numpy as np
import pandas as pd
import pytest

from kmeans_lab import datasets, widgets
from kmeans_lab.widgets.lifetime import parts_of
from kmeans_lab.widgets.own_table.columns import Column

SHOPS = """\
shop id,area,"it's ""sales"" $",kind,cluster,blank
1,10,100,a,1,
2,12,110,a,1,
3,0,0,b,2,
4,50,900,,2,
5,52,,b,1,
6,54,inf,b,2,
7,56,1000,b,1,
8,11,150,a,2,
"""


@pytest.fixture
def shops(drive, upload):
    return upload(drive(widgets.own_data()), "shops.csv", SHOPS).set("K", 2)


def page(user):
    return "".join(p.value for p in parts_of(user.widget) if isinstance(p, ipywidgets.HTML))


def test_every_control_works(drive):
    user = drive(widgets.own_data())
    user.every_control(idle=["Open", "Seed"], mixes=0).screen(width=380, ratio=2, dark=True)
    user.set("K", 9)
    assert len({user.set("Seed", seed).widget.result.model.inertia_ for seed in range(3)}) > 1


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"Scaler": "min-max", "Metric": "manhattan", "Seed": 4},
        {"Scaler": "none", "Metric": "cosine"},
        {"Metric": "hamming"},
        {"Metric": "hamming", "Missing is a category": False},
        {"area": False, "K": 3},
    ],
    ids=str,
)
def test_the_code_on_show_reproduces_the_result(shops, settings):
    for label, value in settings.items():
        shops.set(label, value)
    variables = {}
    exec(shops.widget.code, variables)
    pd.testing.assert_frame_equal(variables["table"], shops.widget.table)
    assert variables["model"].inertia_ == shops.widget.result.model.inertia_
    assert variables["model"].get_params() == shops.widget.result.model.get_params()


def test_the_code_for_the_bundled_table_runs_anywhere(drive):
    widget, variables = drive(widgets.own_data()).widget, {}
    exec(widget.code, variables)
    assert variables["table"].equals(widget.table)
    assert "datasets.FOLDER / 'penguins.csv'" in widget.code


def test_it_says_what_it_left_out_and_why(shops):
    for sentence in [
        "Left out shop id: it looks like an identifier.",
        "Left out kind: it holds text, such as “a”.",
        "Left out blank: it is empty.",
        "Left out 1 row with an infinite value: data row 6,",
        "data row 5,",
    ]:
        assert sentence in page(shops)
    assert "6 of 8 rows" in shops.caption
    assert shops.widget.table["new cluster"].isna().tolist() == [0, 0, 0, 0, 1, 1, 0, 0]


def test_the_profile_is_in_the_original_units(shops):
    assert "<td>53.0</td>" in page(shops)  # The mean of 50 and 56.
    assert "<td>10.5</td>" in page(shops.set("Metric", "manhattan"))  # The median of the rest.
    assert "<td>a (75%)</td>" in page(shops)


def test_hamming_offers_missing_as_a_category(shops):
    assert shops["Missing is a category"].disabled
    assert "8 of 8 rows" in shops.set("Metric", "hamming").caption
    assert "6 of 8 rows" in shops.set("Missing is a category", False).caption


def test_ticks_are_remembered_across_a_visit_to_hamming(shops):
    shops.set("area", False).set("Metric", "hamming").set("Metric", "euclidean")
    assert shops.widget.result.recipe.columns == ('it\'s "sales" $',)


def test_a_table_of_words_starts_with_hamming(drive, upload):
    user = upload(drive(widgets.own_data()), "votes.data", "y,n,?\nn,y,y\ny,n,n\nn,y,y\ny,?,n\n")
    assert user["Metric"].value == "hamming"
    assert "5 of 5 rows" in user.caption


def test_an_ambiguous_file_is_offered_as_a_choice(drive, upload):
    text = "x;y\n1.234;5\n2.500;7\n9.100;6\nTotal;18\n"
    user = upload(drive(widgets.own_data()), "t.csv", text)
    assert "labeled 'Total'" in user.problem
    assert "1.234 or 1234" in user.click("leave out").problem
    assert user.click("1234").widget.table["x"].tolist() == [1234, 2500, 9100]
    assert "odd_rows='drop', decimal=','" in user.widget.code


def test_a_guessed_encoding_can_be_changed(drive, upload):
    text = "city,x\nŁódź,1\nKraków,5\nGdańsk,9\n".encode("cp1250")
    user = upload(drive(widgets.own_data()), "t.csv", text).click("Central European")
    assert user.widget.table["city"][0] == "Łódź"


def test_text_from_the_file_stays_text(drive, upload, monkeypatch):
    rows = "".join(f"{i},{i % 3},=1+1\n{i + 50},0,<i>a</i>\n" for i in range(4))
    user = upload(drive(widgets.own_data()), "<u>.csv", "<b>x</b>,$\\bad$,@note\n" + rows)
    labels = "".join(box.description for box in user.widget.controls["ticked"].children)
    assert "&lt;b&gt;x" in page(user)
    assert not any(tag in page(user) + labels for tag in ["<b>", "<i>", "<u>"])

    sent = []
    monkeypatch.setattr(user.widget.download, "send", lambda _, parts: sent.extend(parts))
    user.widget.download._handle_custom_msg({}, [])
    header, first, *_ = csv.reader(io.StringIO(sent[0].decode("utf-8-sig")))
    assert header == ["<b>x</b>", "$\\bad$", "'@note", "cluster"]
    assert first == ["0", "0", "'=1+1", str(user.widget.table["cluster"][0])]


def test_an_upload_never_replaces_another_file(shops, upload):
    upload(shops, "shops.csv", SHOPS)
    upload(shops, "shops.csv", SHOPS + "9,1,1,a,1,\n")
    assert sorted(path.name for path in Path("uploads").iterdir()) == ["shops (2).csv", "shops.csv"]
    assert Path("uploads/shops.csv").read_text() == SHOPS


def test_a_named_file_is_opened_and_read_again_on_request(shops):
    Path("mine.txt").write_text("x y\n1.5 2\n3 9\n")
    shops.widget.file_name.value = '"mine.txt"'
    assert "2 of 2 rows" in shops.check().caption
    Path("mine.txt").write_text("x y\n1.5 2\n3 9\n4 1\n")
    assert "3 of 3 rows" in shops.click("Open").caption


def test_a_bad_file_is_explained_and_the_last_one_kept(shops, upload):
    shops.widget.file_name.value = "nowhere.csv"
    assert "Cannot open nowhere.csv" in shops.check().problem
    assert "no rows of data" in upload(shops, "t.csv", "x,y\n").problem
    assert "shops.csv" in shops.set("K", 3).caption


def test_settings_with_nothing_to_cluster_are_explained(shops):
    assert "only 6 usable rows" in shops.set("K", 7).problem
    assert shops.widget.code == ""
    shops.widget.controls["ticked"].value = ()
    assert shops.check().problem == "Check at least one column."


def test_a_very_wide_table_gets_a_list_of_columns(drive, tmp_path):
    pd.DataFrame(np.random.default_rng(0).random((9, 150))).add_prefix("x").to_csv(tmp_path / "t")
    user = drive(widgets.own_data(tmp_path / "t"))
    assert len(user.widget.result.recipe.columns) == 150
    user.widget.controls["ticked"].children[0].value = ("x1", "x7")
    assert user.check().widget.result.recipe.columns == ("x1", "x7")


def test_opening_files_does_not_pile_up_widgets(shops, upload):
    before = len(ipywidgets.widgets.widget._instances)
    upload(shops, "shops.csv", SHOPS).set("Metric", "hamming").set("Metric", "cosine")
    assert len(ipywidgets.widgets.widget._instances) == before


@pytest.mark.parametrize(
    ("name", "cells", "identifier"),
    [
        ("CustomerID", [7, 90, 7, 15, 3], True),
        ("zip_code", [90210, 10001, 90210, 60601, 73301], True),
        ("column 1", [3, 1, 2, 5, 4], True),
        ("student", [20210044, 20210917, 20220003, 20220458, 20230112], True),
        ("humid", [7, 90, 7, 15, 3], False),
        ("price index", [7, 90, 7, 15, 3], False),
        ("population", [1200000, 8400000, 3900000, 2700000, 2300000], False),
    ],
)
def test_identifiers_are_told_from_measurements(name, cells, identifier):
    objection = Column.of(pd.Series(cells, name=name)).objection(categories=False)
    assert objection == ("looks like an identifier" if identifier else "")


def test_with_no_usable_row_a_lower_k_is_not_advised(shops, upload):
    problem = upload(shops, "gaps.csv", "x,y\n1.5,\n2.5,\n,3.5\n,4.5\n").problem
    assert problem.startswith("No row is usable. 4 rows had a missing value")
    assert "Lower K" not in problem


@pytest.mark.parametrize("reader", [widgets.own_data, widgets.compress_photo, datasets.read_table])
def test_data_in_place_of_a_file_name_is_explained(reader):
    with pytest.raises(ValueError, match=r"name of a file.*instead of this DataFrame"):
        reader(pd.DataFrame({"x": [1, 2]}))
