import csv
import io
from pathlib import Path

import ipywidgets
import numpy as np
import pandas as pd
import pytest

from kmeans_lab import datasets, widgets
from kmeans_lab.widgets.lifetime import parts_of
from kmeans_lab.widgets.own_table.clustering import Clustering, Plan
from kmeans_lab.widgets.own_table.reading import Reading
from kmeans_lab.widgets.own_table.report import few_rows

FILES = Path(__file__).parents[2] / "datasets" / "tables"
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
    Path("shops.csv").write_text(SHOPS)
    user = drive(widgets.own_data("shops.csv"))
    return user.set("K", 2).set("cluster (a class label?)", False)


def page(user):
    return "".join(p.value for p in parts_of(user.widget) if isinstance(p, ipywidgets.HTML))


def test_every_control_works(drive):
    user = drive(widgets.own_data())
    idle = ["Open", "Seed", "Compare values of K", "Encoding", "Separator", "Decimal mark"]
    user.every_control(idle=idle, mixes=0).screen(width=380, ratio=2, dark=True)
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
        {"kind": True},
        {"kind": True, "Missing is a category": False, "Scaler": "none", "Metric": "cosine"},
        {"kind": True, "area": False, "it&#x27;s &quot;sales&quot; <span>&#36;</span>": False},
        {"Names": 2},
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
        "<td>Out: looks like an identifier</td><td><strong>In</strong>",
        "Out: is not checked",
        "Out: holds text",
        "Out: is empty",
        "Left out for an infinite value: row 7.",
        "Left out for a missing value: row 6.",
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
    assert shops.widget.result.plan.ticked == ('it\'s "sales" $',)


def test_a_table_of_words_starts_with_hamming(drive, upload):
    user = upload(drive(widgets.own_data()), "votes.data", "y,n,?\nn,y,y\ny,n,n\nn,y,y\ny,?,n\n")
    assert user["Metric"].value == "hamming"
    assert "5 of 5 rows" in user.caption


def test_an_ambiguous_file_is_offered_as_a_choice(drive, upload):
    text = "x;y\n1.234;5\n2.500;7\n9.100;6\nSumme;18\n"
    user = upload(drive(widgets.own_data()), "t.csv", text)
    assert "Row 5 sums up" in user.problem
    assert "1.234 or 1234" in user.click("leave out").problem
    assert user.click("1234").widget.table["x"].tolist() == [1234, 2500, 9100]
    assert "odd_rows=[5]," in user.widget.code
    assert "decimal=','," in user.widget.code


def type_in(user, label, text):
    boxes = [p for p in parts_of(user.widget) if isinstance(p, ipywidgets.Text)]
    next(box for box in boxes if box.description == label).value = text
    return user.check()


def test_every_decision_can_be_changed_and_is_in_the_code(drive, upload):
    text = (
        "Title\ncity;x;y\nŁódź;1.234;5\nKraków;2.500;70\nGdańsk;9.100;6\nToruń;3.300;0\nA;4.000;8\n"
    )
    user = upload(drive(widgets.own_data()), "t.csv", text.encode("cp1250")).click("1234")
    assert (user["Separator"].value, user["Names"].value) == (";", 2)
    assert user.set("Encoding", "cp1251").widget.table["city"][0] != "Łódź"
    user.set("Encoding", "cp1250").set("Decimal mark", ".").set("K", 2)
    type_in(type_in(user, "Rows to drop", "4"), "Missing marks", "y: 0; A")
    table, variables = user.widget.table, {}
    assert table["city"].fillna("").tolist() == ["Łódź", "Gdańsk", "Toruń", ""]
    assert (table["x"][0], table["y"].isna().tolist()) == (1.234, [0, 0, 1, 0])
    for decision in ["encoding='cp1250'", "sep=';'", "header_row=2", "decimal='.'", "odd_rows=[4]"]:
        assert decision in user.widget.code
    exec(user.widget.code, variables)
    pd.testing.assert_frame_equal(variables["table"], table)
    assert len(type_in(user, "Rows to drop", "").widget.table) == 5


def test_a_setting_that_fails_is_explained_and_undone(shops):
    assert "nothing in row 30" in shops.set("Names", 30).problem
    assert shops["Names"].value == 1
    assert "by number" in type_in(shops, "Rows to drop", "the last").problem
    assert "no column 'aera'" in type_in(shops, "Missing marks", "aera: 0").problem
    assert "6 of 8 rows" in shops.set("K", 3).caption


def test_the_sheet_can_be_changed(drive, tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        for name in "ab":
            pd.DataFrame({name: [1.5, 2, 9], "y": [3, 8, 1]}).to_excel(book, sheet_name=name)
    user = drive(widgets.own_data(tmp_path / "t.xlsx")).click("a")
    assert user.set("Sheet", "b").widget.result.plan.ticked[-2:] == ("b", "y")
    assert "sheet='b'" in user.widget.code


def test_it_shows_the_first_rows_and_a_summary_of_each_column(shops):
    kinds = ["numbers"] * 3 + ["text", "numbers", "numbers"]
    for label, cells in [("kind", kinds), ("gaps", "001108"), ("row 5", [4, 50, 900, "", 2, ""])]:
        assert f"{label}</th>" + "".join(f"<td>{cell}</td>" for cell in cells) in page(shops)
    assert '"M0 24v-24h4v24zM5 24v-18h4v18z"/></svg>2 different' in page(shops)  # 4 a, 3 b.


def test_text_joins_the_numbers_one_hot(shops):
    result = shops.set("kind", True).widget.result
    assert result.features[2:] == ["kind_(missing)", "kind_a", "kind_b"]
    assert result.X[:4, 2:].tolist() == [[0, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 0]]
    assert "kind_a" in dict(shops["Across"].options)
    assert "5 of 8 rows" in shops.set("Missing is a category", False).caption


def test_it_compares_values_of_k_on_request(drive, upload):
    text = pd.DataFrame(datasets.blobs(n_blobs=4).X, columns=["x", "y"]).to_csv(index=False)
    user = upload(drive(widgets.own_data()), "t.csv", text)
    assert "silhouette" not in page(user)
    assert "highest at K = 4" in page(user.click("Compare values of K").set("K", 4))
    assert f"{user.widget.result.model.inertia_:.3g} at K = 4" in page(user)
    assert "silhouette" not in page(user.set("y", False))
    assert "highest at K" in page(
        drive(widgets.own_data()).set("Metric", "hamming").click("Compare values of K")
    )


def test_it_warns_if_the_rows_left_out_are_one_group(drive, upload):
    birds = datasets.read_table(datasets.FOLDER / "penguins.csv")
    birds.loc[birds.species == "Chinstrap", "body_mass_g"] = np.nan
    user = upload(drive(widgets.own_data()), "t.csv", birds.to_csv(index=False))
    assert "68 of the 68 where species is Chinstrap" in page(user)
    assert "not typical" not in page(user.set("body_mass_g", False))


def test_long_names_are_told_apart(drive):
    boxes = drive(widgets.own_data(FILES / "survey.csv")).widget.controls["ticked"].children
    labels = [box.description for box in boxes[1:4]]
    assert [label.split("(")[1].strip() for label in labels] == [
        "lectures)?",
        "at home)?",
        "in a group)?",
    ]


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("has_font", [True, False])
def test_names_in_any_script_are_legible(drive, monkeypatch, has_font):
    if not has_font:
        monkeypatch.setattr("kmeans_lab.widgets.own_table.picture.font_for", lambda _: None)
    user = drive(widgets.own_data(FILES / "chinese.csv"))
    user.widget.controls["ticked"].value = ("身高", "体重")
    label = user.widget.axes[0].get_xlabel()
    assert label == "身高 (scaled)" or (
        label == "feature 1 (scaled)" and "1 is 身高" in user.caption
    )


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
    assert header == ["<b>x</b>", "$\\bad$", "@note", "cluster"]
    assert first == ["0", "0", "'=1+1", str(user.widget.table["cluster"][0])]
    assert "In rows 2, 4, 6, 8, text that a spreadsheet could run" in page(user)


def test_an_upload_never_replaces_another_file(shops, upload):
    upload(upload(shops, "shops.csv", SHOPS), "shops.csv", SHOPS)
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
    assert "only 6 rows are usable" in shops.set("K", 7).problem
    assert shops.widget.code == ""
    shops.widget.controls["ticked"].value = ()
    assert shops.check().problem == "Check at least one column."


@pytest.mark.filterwarnings("error::pandas.errors.PerformanceWarning")
def test_a_very_wide_table_gets_a_list_of_columns(drive, tmp_path):
    pd.DataFrame(np.random.default_rng(0).random((9, 150))).add_prefix("x").to_csv(tmp_path / "t")
    user = drive(widgets.own_data(tmp_path / "t"))
    assert len(user.widget.result.plan.ticked) == 150
    user.widget.controls["ticked"].children[0].value = ("x1", "x7")
    assert user.check().widget.result.plan.ticked == ("x1", "x7")


def test_opening_files_does_not_pile_up_widgets(shops, upload):
    before = len(ipywidgets.widgets.widget._instances)
    upload(shops, "shops.csv", SHOPS).set("Metric", "hamming").set("Metric", "cosine")
    assert len(ipywidgets.widgets.widget._instances) == before


def test_with_no_usable_row_it_says_why(shops, upload):
    upload(shops, "gaps.csv", "x,y\n1.5,\n2.5,\n,3.5\n,4.5\n")
    assert "has gaps that would leave out most rows" in page(shops)
    problem = shops.set("y", True).problem
    assert "0 rows are usable. Left out for a missing value: rows 2, 3, 4, 5." in problem


def test_rows_that_take_a_cluster_to_themselves_are_shown_and_can_be_left_out(drive):
    user, variables = drive(widgets.own_data(FILES / "survey_code_888888.csv")), {}
    assert "a cluster to themselves: rows 9, 13 of the file" in page(user)
    assert "row 13</th><td>61</td><td>988888</td>" in page(user)
    table = user.set("score", False).click("Leave these rows out").widget.table
    assert (len(table), table["age"].max(), user["score"].value) == (38, 79, False)
    assert "themselves" not in page(user)
    assert user["Leave these rows out"].layout.display == "none"
    exec(user.widget.code, variables)
    pd.testing.assert_frame_equal(variables["table"], table)
    assert len(type_in(user, "Rows to drop", "").widget.table) == 40


def test_leaving_out_a_few_rows_keeps_those_dropped_before_out(drive):
    user = drive(widgets.own_data(FILES / "survey_code_888888.csv", odd_rows=[2]))
    assert "odd_rows=[2, 9, 13]" in user.click("Leave these rows out").widget.code


@pytest.mark.parametrize(("n_rows", "n_far"), [(7, 1), (30, 3), (200, 10), (3000, 50)])
def test_how_few_rows_are_few(tmp_path, n_rows, n_far):
    def shown(n_far):
        x = np.random.default_rng(0).random(n_rows) + 1000 * (np.arange(n_rows) < n_far)
        pd.DataFrame({"x": x}).to_csv(tmp_path / "t.csv", index=False)
        reading = Reading.of(tmp_path / "t.csv", {"odd_rows": "keep", "missing": []})
        return few_rows(Clustering(Plan(reading, ("x",), 2, 0, "euclidean", "none", True)))

    assert shown(n_far) == list(range(2, n_far + 2))
    assert shown(n_far + 1) == []


def test_a_guessed_encoding_stands_at_the_top_with_its_letters(drive, upload):
    user = drive(widgets.own_data(FILES / "german_cp1252.csv"))
    parts = list(parts_of(user.widget))
    letters = next(p for p in parts if "Read as cp1252" in str(getattr(p, "value", "")))
    assert "Größe" in letters.value
    assert parts.index(letters) < parts.index(user["Encoding"]) < parts.index(user["K"])
    assert "GrцЯe" in user.set("Encoding", "cp1251").widget.table
    parts = list(parts_of(upload(user, "shops.csv", SHOPS).widget))
    assert parts.index(user["Encoding"]) > parts.index(user["K"])


def test_whatever_was_assumed_stands_at_the_top_with_its_control(drive, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).random((40, 2)), columns=["x", "y"])
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        table.to_excel(book, sheet_name="data", index=False, startrow=1)
        book.sheets["data"]["A1"] = "A title"
        pd.DataFrame({"name": ["x"], "unit": ["mm"]}).to_excel(book, sheet_name="key", index=False)
    for path, label, note in [
        (tmp_path / "t.xlsx", "Sheet", "one of 2 in the workbook"),
        (tmp_path / "t.xlsx", "Names", "Skipped what is above row 2"),
        (FILES / "fuel_prices.csv", "Decimal mark", "could mean 1.719 or 1719"),
    ]:
        parts = list(parts_of((user := drive(widgets.own_data(path))).widget))
        words = next(p for p in parts if isinstance(p, ipywidgets.HTML) and note in p.value)
        assert parts.index(words) < parts.index(user[label]) < parts.index(user["K"])


def test_a_new_encoding_asks_again_about_marks_that_were_given_by_name(drive, tmp_path):
    (tmp_path / "t").write_bytes("Größe;y\n1,5;3\nlost;7\n2,5;8\n9,5;2\n".encode("cp1252"))
    user = drive(widgets.own_data(tmp_path / "t")).click("treat as missing")
    assert "'lost' in" in user.set("Encoding", "cp1251").problem


def test_a_file_with_a_question_clears_what_was_shown_of_the_last_one(shops, upload):
    upload(shops, "t.csv", "x;y\n1.234;5\n2.500;7\n9.100;6\n")
    assert not shops.widget.controls["ticked"].children
    assert "area" not in page(shops)


def test_a_year_in_the_profile_is_a_year(drive):
    assert "year (mean)</th><td>200" in page(drive(widgets.own_data()).set("year", True))


def test_a_unit_can_be_ignored(drive):
    user = type_in(
        drive(widgets.own_data(FILES / "signed_text.csv")), "Ignore beside numbers", "°C"
    )
    assert user.widget.table["Januar"][:3].tolist() == [5, 7, -3]
    assert "flags=['°C']" in user.widget.code


@pytest.mark.parametrize("reader", [widgets.own_data, widgets.compress_photo, datasets.read_table])
def test_data_in_place_of_a_file_name_is_explained(reader):
    with pytest.raises(ValueError, match=r"name of a file.*instead of this DataFrame"):
        reader(pd.DataFrame({"x": [1, 2]}))
