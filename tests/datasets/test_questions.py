"""What a file proves is read, the rest is asked, and an answer does only what was asked."""

from pathlib import Path

import pytest

from kmeans_lab.datasets import AmbiguousTable, read_table

FILES = Path(__file__).parent / "tables"


def question(reader, content, **options):
    with pytest.raises(AmbiguousTable) as caught:
        reader(content, **options)
    return caught.value


def two_columns(sep, cells, beside):
    rows = (f'"{cell}"{sep}"{beside}"\n' for cell in cells.split())
    return f"x{sep}y\n{''.join(rows)}"


@pytest.mark.parametrize(
    ("sep", "cells", "beside", "numbers"),
    [
        ("\t", "$3.459 $3.120", "10.5", [3.459, 3.12]),
        ("\t", "1.250 2 1.689", "10.5", [1.25, 2, 1.689]),
        (";", "1,719€ 1,890€", "10,5", [1.719, 1.89]),
        (";", "1.250 980", "10,5", [1250, 980]),
        (",", "$1,250 $2,125", "10.5", [1250, 2125]),
    ],
)
def test_other_columns_can_prove_the_decimal_mark(read, sep, cells, beside, numbers):
    assert read(two_columns(sep, cells, beside))["x"] == numbers


@pytest.mark.parametrize(
    ("sep", "cells", "beside"),
    [
        (",", "104.310 7.250", "12"),
        (",", "$1,250 $2,125", "12"),
        (";", "1.250 980", "12"),
        (";", "126.329 7.250", "48.40113"),
        (";", "48.708 47.113", "52,2"),
        (";", "1,719 1,899", "48.40113"),
        (",", "2.676 137 1.635", "44.19254"),
        ("\t", "804 1,512", "16,04"),
    ],
)
def test_signs_and_zeros_prove_nothing(read, sep, cells, beside):
    asked = question(read, two_columns(sep, cells, beside))
    assert (asked.argument, set(asked.choices.values())) == ("decimal", {".", ","})


def test_a_mark_taken_from_other_columns_is_noted():
    (note,) = read_table(FILES / "fuel_prices.csv").attrs["notes"]
    assert "'1,719' could mean 1.719 or 1719" in note


@pytest.mark.parametrize(
    ("name", "column", "word", "number"),
    [("hours_with_zeros.csv", "Stunden", "k.A.", 0), ("score_of_99.csv", "Score", "absent", 99)],
)
def test_an_answer_removes_only_what_its_question_named(name, column, word, number):
    asked = question(read_table, FILES / name)
    assert f"'{word}' in '{column}'; '{number}' in '{column}'" in asked.cause
    both, words, _ = (read_table(FILES / name, missing=v)[column] for v in asked.choices.values())
    assert both.isna().sum() - words.isna().sum() == (words == number).sum() > 0


def test_a_word_among_numbers_stays_a_value_in_a_column_of_text(read):
    text = "x,state\n1.5,here\nabsent,absent\n2.5,here\n"
    table = read(text, missing=question(read, text).choices["treat as missing"])
    assert table == {"x": [1.5, None, 2.5], "state": ["here", "absent", "here"]}


def test_a_question_names_every_flag_and_leaves_units_alone(read):
    text = "x,y,z\n1.5 e,2,3 mm\n2.5,7*,5 mm\n4,1,9 mm\n"
    assert "'*' or 'e'" in (asked := question(read, text)).cause
    assert read(text, flags=asked.choices["ignore that"])["z"] == ["3 mm", "5 mm", "9 mm"]
    assert read(text, flags=[])["x"] == ["1.5 e", "2.5", "4"]


def test_any_unit_or_currency_can_be_ignored(read):
    text = "x,y,z\nKES 1.5,20km/h,KES\nKES 2.5,35 km/h,a\n"
    table = read(text, header_row=1, flags=["KES", "km/h"])
    assert table == {"x": [1.5, 2.5], "y": [20, 35], "z": ["KES", "a"]}


def test_a_question_names_every_odd_row(read):
    text = "x,y\n" + "1.5,2\n3,9.5\n7,4\n5\n" * 5
    assert question(read, text).cause.endswith("Also odd: rows 17, 21.")


def test_the_header_is_offered_above_a_row_of_units():
    assert 1 in question(read_table, FILES / "units_row.csv").choices.values()
    table = read_table(FILES / "units_row.csv", header_row=1, odd_rows="drop")
    assert table["height"].tolist() == [160, 167, 174, 181]


def test_a_total_on_top_is_found_by_the_columns_that_have_parts(read):
    text = (FILES / "total_on_top.csv").read_text().replace("TOTAL", "Jumla")
    assert question(read, text).cause == "Row 2 sums up other rows."


@pytest.mark.parametrize(
    "start", ["<!DOCTYPE html>", "\n<html>", "<?xml ?>", '[{"a": 1},', '{"a":']
)
def test_says_that_markup_is_no_table(read, start):
    with pytest.raises(ValueError, match="web page, XML or JSON"):
        read(f"{start}\n<p>hello there</p>\n")


def test_names_in_brackets_are_no_markup(read):
    assert list(read("<DATE>,[x]\n1.5,2\n")) == ["<DATE>", "[x]"]


def test_asks_for_an_encoding_that_cannot_be_guessed(read):
    data = "Ort;x\nSüdstraße;1,5\nHöch;2,5\n".encode("cp850")
    assert read(data, encoding=question(read, data).choices["MS-DOS"])["Ort"][0] == "Südstraße"


def test_a_small_town_among_a_few_cities_is_no_mean(read):
    towns = [(900_000, 800_000), *((1000 + 7 * i, 900 + 11 * i) for i in range(300)), (5000, 4400)]
    assert len(read("x,y\n" + "".join(f"{x},{y}\n" for x, y in towns), missing=[])["x"]) == 302


@pytest.mark.parametrize("others", [["DE", "FR"], ["cat", "dog", "eel"]])
def test_na_is_missing_unless_it_stands_among_several_codes(read, others):
    text = "t,x\nNA,1.5\n" + "".join(f"{other},2.5\n" for other in others)
    assert read(text)["t"] == [None, *others]


def test_numbers_too_large_to_count_stay_floats(read):
    assert read("x\n1e30\n5\n")["x"] == [1e30, 5]


def test_what_could_be_lists_can_be_numbers(read):
    assert read('x,y\n"1,2",5\n3,6\n', decimal=",")["x"] == [1.2, 3]


def column(cells):
    return "x\n" + "\n".join(cells.split())


def test_the_only_negative_value_is_suspect_if_it_repeats_and_is_no_next_step(read):
    assert "'-200'" in question(read, column("5 -200 900 40 -200 1400 310")).cause
    assert read(column("3 -1 0 4 -1 2 1 5"))["x"].count(-1) == 2


def test_a_nine_among_a_few_small_numbers_is_a_value(read):
    assert read(column("1 9 2 9 3 1"))["x"].count(9) == 2


def test_many_different_words_make_a_column_text(read):
    cells = [*(f"{i}.5" for i in range(30)), *"abcdefghijk"]
    text = "x,y\n" + "".join(f"{cell},{i % 7}\n" for i, cell in enumerate(cells))
    assert read(text, header_row=1)["x"] == cells


def test_an_empty_column_stays_one_of_numbers(tmp_path):
    (tmp_path / "t").write_text("x,y\n1.5,\n2.5,NA\n")
    assert read_table(tmp_path / "t")["y"].dtype == float


def test_ignoring_a_flag_does_not_change_or_hide_words(read):
    text = "x,y\n1.5 e,1\n2.5,7\ne,4\n3,5\nlate,2\n4,9\n5,3\n"
    assert "'e' in 'x'; 'late' in 'x'" in question(read, text, flags=["e"]).cause


def test_a_long_column_of_units_can_be_ignored(read):
    text = "x,y\n" + "".join(f"{i} meters,{i % 7}\n" for i in range(20, 120))
    assert read(text, flags=["meters"])["x"][0] == 20


def test_a_row_with_only_its_label_is_data_unless_it_is_last(read):
    assert read("who,x\nAl,\nBo,5\nCy,7\nDi,1\n")["x"] == [None, 5, 7, 1]


def test_empty_cells_past_the_last_column_are_not_odd(read):
    assert read("x,y\n1.5,2\n3,9,,\n4,1\n")["y"] == [2, 9, 1]


def test_a_total_is_found_above_footnotes_that_have_numbers(read):
    text = "who,x,y\nA,3,1\nB,4,5\nC,2,7\nD,6,2\nSumme,15,15\nSource,1,2,3\n"
    assert "Row 6 sums up" in question(read, text).cause


def sizes(n_rows, large, at):
    rows = [f"{10 + i % 7},{20 + i % 5}\n" for i in range(n_rows)]
    sums = (sum(10 + i % 7 for i in range(n_rows)), sum(20 + i % 5 for i in range(n_rows)))
    rows.insert(at, "{:.0f},{:.0f}\n".format(*(large * total for total in sums)))
    return "x,y\n" + "".join(rows)


def test_only_the_last_row_of_a_long_table_may_be_a_rough_total(read):
    assert "Row 32 sums up" in question(read, sizes(30, 1.04, at=30)).cause
    assert len(read(sizes(30, 1.04, at=15))["x"]) == 31
    assert len(read(sizes(6, 1.04, at=6))["x"]) == 7


def test_one_number_that_equals_the_mean_is_chance(read):
    assert read(column("1 9 2 8 4 6 5"))["x"][-1] == 5


def test_dropped_rows_are_noted():
    notes = read_table(FILES / "total_on_top.csv", odd_rows="drop").attrs["notes"]
    assert notes == ["Left out as odd: row 2."]


def test_one_column_of_words_with_spaces_could_have_a_title(read):
    assert question(read, "name\nAl Li\nBo Wu\n").choices == {"a title": " ", "one column": ";"}
    assert list(read("Birds\nname,kind\nAl,a\nBo,a\nCy,a\n")) == ["name", "kind"]


def test_a_title_above_data_without_names_is_noted(tmp_path):
    (tmp_path / "t").write_text("Birds\n1.5,7,2\n3.5,1,4\n2.5,9,3\n")
    assert "Skipped what is above row 2." in read_table(tmp_path / "t").attrs["notes"]


@pytest.mark.parametrize("top", ['",""x"",""y"""', '"who,x,y"'])
def test_says_that_whole_rows_were_saved_in_one_cell(read, top):
    with pytest.raises(ValueError, match="Each row is one quoted cell"):
        read(text := f'{top}\r\n"a,1.5,2"\r\n"b,2.5,7"\r\n')
    assert len(read(text, sep=";", header_row=1)) == 1


def test_asks_for_an_encoding_when_the_guess_has_nothing_to_go_on(read):
    data = ("広告,購入,x\n" + "A,した,1.5\nB,しなかった,2.5\n" * 50).encode("cp932")
    try:
        table = read(data)
    except AmbiguousTable as asked:
        table = read(data, encoding=asked.choices["Japanese"])
    assert list(table) == ["広告", "購入", "x"]


def test_only_a_first_sheet_that_dwarfs_the_others_is_read_unasked(read):
    data = [["x", "y"], *([i % 7 + 0.5, i % 5] for i in range(30))]
    key = [["name", "unit"], ["x", "mm"], ["y", "g"]]
    assert list(read({"data": data, "key": key})) == ["x", "y"]
    assert list(question(read, {"key": key, "data": data}).choices) == ["key", "data"]
    assert len(question(read, {"data": data, "key": key, "more": data[:9]}).choices) == 3


def test_rows_to_drop_may_be_a_tuple(read):
    assert read("x,y\n1.5,2\n3,9\n4,1\n", odd_rows=(2, 4)) == {"x": [3], "y": [9]}
