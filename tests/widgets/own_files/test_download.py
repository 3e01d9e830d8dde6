"""The download is the user's own file, with one more column."""

import csv
import datetime
import io
import re
from pathlib import Path

import openpyxl
import pytest

from kmeans_lab.widgets.own_table.clustering import Clustering, Plan
from kmeans_lab.widgets.own_table.download import with_clusters
from kmeans_lab.widgets.own_table.reading import Reading

FILES = Path(__file__).parents[2] / "datasets" / "tables"


def download_and_note(path, **options):
    return with_clusters(Clustering(plan_for(path, **options)))[1:]


def download(path, **options):
    return download_and_note(path, **options)[0]


def plan_for(path, **options):
    reading = Reading.of(path, options)
    ticked = tuple(name for name, why in reading.objections(False).items() if not why)
    return Plan(reading, ticked, 1, 0, "euclidean", "none", True)


@pytest.mark.parametrize(
    "name",
    [
        "accounting.csv",
        "ar_1256.csv",
        "chinese.csv",
        "ditto.tsv",
        "headerless_class_column.txt",
        "months.csv",
        "one_point.csv",
        "phones.csv",
        "quote.tsv",
        "quoted_decimal_commas.csv",
        "savetxt.txt",
        "signed_text.csv",
        "survey.csv",
    ],
)
def test_without_its_last_column_it_is_the_file_byte_for_byte(name):
    original, data = (FILES / name).read_bytes(), download(FILES / name)
    rest, n_cells = re.subn(rb"[,;\t ](cluster|0)(?=\r?\n)", b"", data)
    assert (rest, n_cells) == (original, original.count(b"\n"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'Title\r\n\r\nx;y;"note"\r\n1,50;-2;"a\r\nb"\r\n-;3;N/A\r\n7;5\r\n9;1; c \r\nEnd',
            'Title\r\n\r\nx;y;"note";cluster\r\n1,50;-2;"a\r\nb";0\r\n-;3;N/A;\r\n7;5;;0\r\n'
            "9;1; c ;0\r\nEnd",
        ),
        ("x,y\n1.5,5,\n2.5,7,\n", "x,y,,cluster\n1.5,5,,0\n2.5,7,,0\n"),
        ("x y\na 1.5 5\nb NA 7\nc 2.5 1\n", "x y cluster\na 1.5 5 0\nb NA 7 NA\nc 2.5 1 0\n"),
        ("x cluster\n1.5 1\n2.5 2", 'x cluster "new cluster"\n1.5 1 0\n2.5 2 0'),
        (
            "x;y\n1,5;=A1\n2,5;a,@SUM(A1)\n4;-A1\n",
            "x;y;cluster\n1,5;'=A1;0\n2,5;a,'@SUM(A1);0\n4;-A1;0\n",
        ),
        ('x\ty\n1.5\t"\n2.5\t"=A1"\n', 'x\ty\tcluster\n1.5\t"\t0\n2.5\t\'"=A1"\t0\n'),
    ],
    ids=["titles and gaps", "trailing commas", "row labels", "name taken", "formulas", "quotes"],
)
def test_each_label_lands_in_its_column(tmp_path, text, expected):
    (tmp_path / "t").write_bytes(text.encode())
    options = {"odd_rows": [8]} if "End" in text else {}
    assert download(tmp_path / "t", **options).decode() == expected


def test_without_names_a_short_last_row_is_filled_up(tmp_path):
    (tmp_path / "t").write_text("1.5,7,2\n3.5,1,4\n2.5,9,3\n4.5,2\n")
    assert download(tmp_path / "t", odd_rows="keep").split()[-1] == b"4.5,2,,"


def test_a_sheet_becomes_a_csv_file(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Title"], ["x", "code"], [1.5, "007"], ["N/A", "+SUM(A1)"], [3, "b"]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    lines = download(tmp_path / "t.xlsx").decode("utf-8-sig").split()
    assert lines == ["Title,,", "x,code,cluster", "1.5,007,0", "N/A,'+SUM(A1),", "3,b,0"]


def test_a_sheet_keeps_its_durations_and_amounts_and_says_that_formats_are_lost(tmp_path):
    book, hours = openpyxl.Workbook(), datetime.timedelta(hours=1)
    for row in ["time", "amount"], [24 * hours, 3516.7355999999995], [-1.5 * hours, 0.1 + 0.2]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    data, note = download_and_note(tmp_path / "t.xlsx")
    assert data.decode("utf-8-sig").split()[1:] == ["24:00:00,3516.7356,0", "-1:30:00,0.3,0"]
    assert "Formats and formulas are lost" in note


def through_the_download(tmp_path, cell, sep):
    with open(tmp_path / "t.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=sep).writerows([["x", "t"], [1, "a"], [5, cell], [2, "b"]])
    data, note = download_and_note(tmp_path / "t.csv", sep=sep, header_row=1, odd_rows="keep")
    return list(csv.reader(io.StringIO(data.decode(), newline=""), delimiter=sep))[2][1], note


HARMLESS = ["@user1", "- none", "sale, -10 percent", "-05:00", "-3 °C", "+44 (0) 20", "a=b", "="]
HARMLESS += ["-", "- great!", "f(x)", "@me #tag", "-2+3", "me@home (work)"]


@pytest.mark.parametrize("sep", ",;\t")
def test_harmless_text_is_unchanged(tmp_path, sep):
    for cell in HARMLESS:
        assert through_the_download(tmp_path, cell, sep) == (cell, "")


RUNS = ["=1+1", "=A1", "@SUM(A1)", "+ABS(1)", "-1+LOG10 (2)", "-a|b", "+Sheet2!A1", "-[b]s"]
RUNS += ["-'file:///b.ods'#S.A1", "-1+\nABS(1)", "-" + "1+" * 900 + "ABS(1)"]


@pytest.mark.parametrize("sep", ",;\t")
def test_text_that_could_call_a_function_or_a_link_is_guarded_and_named(tmp_path, sep):
    for cell in RUNS:
        guarded, note = through_the_download(tmp_path, cell, sep)
        assert (guarded, note[:9]) == ("'" + cell, "In row 3,")


@pytest.mark.parametrize(("sep", "other"), [",;", ";,", ",\t", ";\n"])
def test_it_is_guarded_where_another_spreadsheet_would_split_the_line(tmp_path, sep, other):
    assert through_the_download(tmp_path, f"a{other}=1+1", sep)[0] == f"a{other}'=1+1"


def test_a_link_may_span_the_cells_of_a_file_with_bars(tmp_path):
    (tmp_path / "t").write_text("a|b|x\n-app|topic!item|-5\nc|d|7\n")
    assert download(tmp_path / "t").decode().split()[1] == "'-app|topic!item|-5|0"
