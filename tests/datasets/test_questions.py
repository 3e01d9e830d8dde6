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
