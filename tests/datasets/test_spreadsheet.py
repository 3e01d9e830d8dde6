import csv
import io

import pytest

from kmeans_lab.datasets.spreadsheet import csv_bytes, decode


def written(cell):
    text = csv_bytes([[cell, 0]]).decode("utf-8-sig")
    return next(csv.reader(io.StringIO(text, newline="")))[0]


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1"])
def test_a_formula_is_written_as_text(formula):
    assert written(formula) == "'" + formula


def test_a_formula_after_a_semicolon_is_written_as_text():
    assert written("a;=1+1;") == "a;'=1+1;"


@pytest.mark.parametrize("cell", [-1.5, "-1.5", "+3", "-1e-05", "a=b", 'a, "b"\nc', "Zoë"])
def test_other_cells_are_unchanged(cell):
    assert written(cell) == str(cell)


def table_of_numbers(names):
    return f"ID;{names}\r\n" + "".join(f"{i};{i * 7 % 90},{i % 9};{i}\r\n" for i in range(100))


WESTERN = ["Größe;x", "Prénom;x", "Città;Età", "Spend £;x", "°C;€", "Año;Muñoz", "Päivä;Määrä"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_few_accents_among_numbers_are_read_as_they_were_written(encoding):
    for text in map(table_of_numbers, WESTERN):
        assert decode(text.encode(encoding))[0] == text


@pytest.mark.parametrize(
    ("names", "encoding"),
    [("Płeć;Województwo", "cp1250"), ("Город;Население", "cp1251"), ("身高;体重", "gb18030")],
)
def test_other_code_pages_are_not_swamped_by_numbers(names, encoding):
    assert decode(table_of_numbers(names).encode(encoding))[0] == table_of_numbers(names)


def test_a_code_page_is_not_swamped_by_repeated_categories():
    text = "ID,Sex,Ans\n" + "1,男,はい\n2,男,いいえ\n3,女,はい\n" * 60
    assert decode(text.encode("cp932"))[0] == text


def test_valid_unicode_is_not_shown_to_the_detector(monkeypatch):
    monkeypatch.setattr("chardet.detect", None)
    assert decode("°C".encode()) == ("°C", "utf-8")
