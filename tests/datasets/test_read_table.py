import datetime
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lab.datasets import AmbiguousTable, read_table
from kmeans_lab.datasets.tables.decisions import LIMITS

# The reader makes no use of merged cells, whichever way that default goes.
pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")

CLEAN = """\
name,größe,mass
José,1.5,3750
Muñoz,-2.25,3800
Zoë,,950
voilà,0.125,4100
"""
TABLE = {
    "name": ["José", "Muñoz", "Zoë", "voilà"],
    "größe": [1.5, -2.25, None, 0.125],
    "mass": [3750, 3800, 950, 4100],
}
CELLS = [list(TABLE), *map(list, zip(*TABLE.values(), strict=True))]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",,", ",NA,").replace(",", "   "),
    "spaces and decimal commas": GERMAN.replace(";;", ";?;").replace(";", " "),
    "spaces after commas": CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("3750", "3.750").replace("4100", "4.100"),
    "thousands commas": CLEAN.replace("3750", '"3,750"'),
    "thousands spaces": GERMAN.replace("3750", "3\N{NO-BREAK SPACE}750"),
    "currency": CLEAN.replace(",3", ",$3").replace("950", "950 $"),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "decomposed accents": CLEAN.replace("é", "e\u0301").replace("ö", "o\u0308"),
    "Windows": GERMAN.replace("\n", "\r\n"),
    "old Macintosh line ends": CLEAN.replace("\n", "\r"),
    "Excel UTF-8": CLEAN.encode("utf-8-sig"),
    "Excel Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "separator hint": "sep=;\n" + GERMAN,
    "title": "Birds of 2020\n" + CLEAN,
    "title with a comma": "Birds, by size\n\n" + GERMAN,
    "padded title": "Birds,,\n,,\n" + CLEAN,
    "export details": "Source,Survey\nUpdated,2020-04-09\n\n" + CLEAN,
    "group labels": "who,size,size\n" + CLEAN,
    "empty rows": CLEAN.replace("\nZoë", "\n\n  \n,,\nZoë") + ",,\n\n",
    "edge columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "trailing commas below the header": CLEAN.replace("0\n", "0,\n"),
    "workbook": {"data": CELLS},
    "workbook with a title and margins": {"data": [["Birds"], [], *([None, *r] for r in CELLS)]},
    "workbook with notes": {"notes": [["Read me"], ["first"]], "data": CELLS, "blank": []},
    "workbook of text": {"data": [line.split(";") for line in GERMAN.splitlines()]},
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_gives_the_same_table_as_the_clean_file(read, content):
    assert read(content) == TABLE


@pytest.mark.parametrize("mark", ["NA", "n/a", "NaN", "?", "-", "..", "NULL", "None", "#DIV/0!"])
def test_knows_the_usual_marks_for_a_missing_number(read, mark):
    assert read(CLEAN.replace(",,", f",{mark},")) == TABLE


RIGHT = {
    "years as names, and an empty year": (
        '\ufeff"Source","Bank",\n\n"Land","Code","1960","1961","1962",\n'
        '"A, B","AB","65.662","66.074","",\n"C","CC","32.446","","",\n"D","DD","1.5","2","",\n',
        {
            "Land": ["A, B", "C", "D"],
            "Code": ["AB", "CC", "DD"],
            "1960": [65.662, 32.446, 1.5],
            "1961": [66.074, None, 2],
            "1962": [None] * 3,
        },
    ),
    "no header, a doubled tab": (
        "1.5\t2\n3.5\t\t4\n5.5\t6\n",
        {"column 1": [1.5, 3.5, 5.5], "column 2": [2, 4, 6]},
    ),
    "no header and no numbers": (
        "a,y,?\nb,n,y\na,y,n\nb,?,y\n",
        {"column 1": [*"abab"], "column 2": [*"yny", None], "column 3": [None, *"yny"]},
    ),
    "no header, decimal commas": ("1,5;2,5\n3,5;4", {"column 1": [1.5, 3.5], "column 2": [2.5, 4]}),
    "no header, a first row with gaps": (
        "1.5,,\n2.5,3,4\n3.5,5,1\n",
        {"column 1": [1.5, 2.5, 3.5], "column 2": [None, 3, 5], "column 3": [None, 4, 1]},
    ),
    "no header, a title, then a lone value": (
        "Birds\n,2.5\nred,3\nred,4\nblue,1\n",
        {"column 1": [None, "red", "red", "blue"], "column 2": [2.5, 3, 4, 1]},
    ),
    "a title right above spaced columns": ("Birds\nx y\n1.5 2\n", {"x": [1.5], "y": [2]}),
    "no header, decimal commas, a comma in the title": (
        "Birds, by size\n1;9,5\n7;4,25\n3;1,5\n",
        {"column 1": [1, 7, 3], "column 2": [9.5, 4.25, 1.5]},
    ),
    "a header and no numbers": ("p,q\na,y\na,n\n", {"p": ["a", "a"], "q": ["y", "n"]}),
    "one column": ("x\n1.5\n2\n", {"x": [1.5, 2]}),
    "one column beside an empty sheet": ({"blank": [], "s": [["x"], [1.5], [2]]}, {"x": [1.5, 2]}),
    "one row": ("x,y\n1.5,2\n", {"x": [1.5], "y": [2]}),
    "spaces inside cells": (
        "the id,x\nNo 1,5\nNo 2,6\n",
        {"the id": ["No 1", "No 2"], "x": [5, 6]},
    ),
    "line break in a cell": (
        'a,x\n"1\n2",5\nb,6\nc,7\n',
        {"a": ["1\n2", "b", "c"], "x": [5, 6, 7]},
    ),
    "R's row labels": (
        '"x"\t"y"\n"a"\t1\t5\n"b"\t4\t2\n',
        {"column 1": [*"ab"], "x": [1, 4], "y": [5, 2]},
    ),
    "pandas' index": (",x\n0,1.5\n1,2.5\n", {"column 1": [0, 1], "x": [1.5, 2.5]}),
    "pandas' index and numbered columns": (
        ",0,1\na,1.5,7\nb,2.5,4\n",
        {"column 1": [*"ab"], "0": [1.5, 2.5], "1": [7, 4]},
    ),
    "high marks are no codes": ("x\n98\n97\n80\n86\n78\n", {"x": [98, 97, 80, 86, 78]}),
    "repeated names": ("x,x,x (2)\n1,5,2\n", {"x": [1], "x (2)": [5], "x (2) (2)": [2]}),
    "codes keep their digits": (
        "zip,card\n02134,12345678901234567\n90210,12345678901234568\n",
        {"zip": ["02134", "90210"], "card": ["12345678901234567", "12345678901234568"]},
    ),
    "marks that are categories": (
        "land,sign,pet,x\nNA,+,None,1\nDE,-,cat,2\nFR,-,NA,3\nZA,+,cat,4\n",
        {
            "land": ["NA", "DE", "FR", "ZA"],
            "sign": [*"+--+"],
            "pet": ["None", "cat", None, "cat"],
            "x": [1, 2, 3, 4],
        },
    ),
    "names that begin like a currency": (
        "kr1,TL2\nFr1,1.5\nFr2,7\n",
        {"kr1": ["Fr1", "Fr2"], "TL2": [1.5, 7]},
    ),
    "mixed currencies": ("p,x\n$5,1\n€6,2\n", {"p": ["$5", "€6"], "x": [1, 2]}),
    "a workbook's own types": (
        {"s": [["day", "ok", "x", "t"], [datetime.date(2020, 1, 31), True, 1.234, "1,5"]]},
        {"day": ["2020-01-31"], "ok": ["TRUE"], "x": [1.234], "t": [1.5]},
    ),
}


@pytest.mark.parametrize(("content", "expected"), RIGHT.values(), ids=RIGHT)
def test_reads_awkward_files(read, content, expected):
    assert read(content) == expected


# The file, words from the cause, the argument, the right answer, and the table that it gives.
AMBIGUOUS = [
    ("x;y\n1.234;5\n2.500;6\n", "1.234 or 1234", "decimal", ",", {"x": [1234, 2500], "y": [5, 6]}),
    ('x,y\n"1,234",5\n7,6\n', "1.234 or 1234", "decimal", ".", {"x": [1234, 7], "y": [5, 6]}),
    ('x,y\n"1,2",5\n3,6\n', "number or a list", "decimal", ".", {"x": ["1,2", "3"], "y": [5, 6]}),
    ("x\n1,5\n2,5\n", "only column", "sep", ";", {"x": [1.5, 2.5]}),
    (
        "1,a;b\n2,c;d\n",
        "semicolons or commas",
        "sep",
        ",",
        {"column 1": [1, 2], "column 2": ["a;b", "c;d"]},
    ),
    (
        "who,city\nAl,Rome\nBo,Oslo\n",
        "names",
        "header_row",
        1,
        {"who": ["Al", "Bo"], "city": ["Rome", "Oslo"]},
    ),
    ("0,1\n1.5,2.5\n3.5,1.5\n", "names", "header_row", 1, {"0": [1.5, 3.5], "1": [2.5, 1.5]}),
    ("who,2020\nAl,5\nBo,6\n", "names", "header_row", 1, {"who": ["Al", "Bo"], "2020": [5, 6]}),
    (
        "Year,2020\n\nx,y\n1,5\n2,7\n3,6\n",
        "names",
        "header_row",
        3,
        {"x": [1, 2, 3], "y": [5, 7, 6]},
    ),
    (
        "Al,\nBo,5\nCy,7\n",
        "Row 1 has no numbers",
        "odd_rows",
        "keep",
        {"column 1": ["Al", "Bo", "Cy"], "column 2": [None, 5, 7]},
    ),
    (CLEAN + "Alle,0,12600\n", "Row 6 sums up", "odd_rows", "drop", TABLE),
    (CLEAN + "Total,7,99000\n", "Row 6 is labeled 'Total'", "odd_rows", "drop", TABLE),
    (CLEAN + "Source: me,,\n", "Row 6 has no numbers", "odd_rows", "drop", TABLE),
    (CLEAN.replace("mass\n", "mass\n,mm,g\n"), "Row 2 has no numbers", "odd_rows", "drop", TABLE),
    (CLEAN.replace("Zoë", "Al,1,5,20\nZoë"), "Row 4 has 4 cells", "odd_rows", "drop", TABLE),
    (CLEAN.replace("Zoë", "name,größe,mass\nZoë"), "Row 4 repeats", "odd_rows", "drop", TABLE),
    (
        "x,y\n1,5\n2\n3,6\n",
        "Row 3 has 1 cell",
        "odd_rows",
        "keep",
        {"x": [1, 2, 3], "y": [5, None, 6]},
    ),
    (CLEAN.replace(",,", ",lost,"), "'lost' in 'größe'", "missing", {"größe": ["lost"]}, TABLE),
    (CLEAN.replace(",,", ",-999.0,"), "'-999' in", "missing", {"größe": ["-999"]}, TABLE),
    ("x\n1\n2\n3+\n", "'3+' in 'x'", "missing", [], {"x": ["1", "2", "3+"]}),
    ({"old": [["a", "b"], [1, 2]], "new": CELLS}, "several sheets", "sheet", "new", TABLE),
]


@pytest.mark.parametrize(("content", "cause", "argument", "answer", "expected"), AMBIGUOUS)
def test_asks_about_an_ambiguous_file(read, content, cause, argument, answer, expected):
    with pytest.raises(AmbiguousTable) as caught:
        read(content)
    question = pickle.loads(pickle.dumps(caught.value))
    assert cause in question.cause
    assert answer in question.choices.values()
    assert f"{argument}={answer!r}" in str(question)
    assert read(content, **{argument: answer}) == expected


def test_checks_rows_far_below_those_that_decide_the_layout(read):
    top = "x;y\n" + "1.234;5\n" * 500
    assert read(top + "0.5;5\n")["x"][0] == 1.234
    assert read(top + "1;0,5\n")["x"][0] == 1234
    with pytest.raises(AmbiguousTable, match="Row 502 has 3 cells"):
        read(top + "1;2;3\n")


def test_the_header_may_be_far_down(read):
    assert read("a remark\n" * 300 + CLEAN, sep=",", header_row=301) == TABLE


def test_notes_what_it_skipped_or_assumed(tmp_path):
    (tmp_path / "t.csv").write_bytes(("Birds\n" + CLEAN).encode("cp1252"))
    encoding, title = read_table(tmp_path / "t.csv").attrs["notes"]
    assert "set the encoding" in encoding
    assert "above row 2" in title


REFUSED = {
    "empty": (b"", {}, "is empty"),
    "empty workbook": ({"s": []}, {}, "is empty"),
    "only a header": ("x,y\n", {}, "no rows of data"),
    "unclosed quotation": ('x,y\n1,2\n"3,4\n5,"6" 7,8\n', {}, "quotation marks on line 3"),
    "a picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not a workbook or text"),
    "wrong encoding": (CLEAN, {"encoding": "ascii"}, "not ascii text"),
    "old workbook": (b"\xd0\xcf\x11\xe0" + bytes(500), {}, "Save the table as"),
    "cut-off workbook": (b"PK\x03\x04 and no more", {}, "seems damaged"),
    "no such sheet": ({"data": CELLS}, {"sheet": "other"}, "sheet 'other'"),
    "no such row": (CLEAN, {"header_row": 9}, "nothing in row 9"),
    "bad separator": (CLEAN, {"sep": r"\s+"}, "one character"),
    "bad choice": (CLEAN, {"odd_rows": "skip"}, "odd_rows must be"),
    "a row's number as text": (CLEAN, {"odd_rows": ["2"]}, "odd_rows must be"),
    "a header's number as text": (CLEAN, {"header_row": "1"}, "header_row must be"),
    "a column's marks in no list": (CLEAN, {"missing": {"mass": "950"}}, "missing must be"),
    "marks for no column": (CLEAN, {"missing": {"mas": ["950"]}}, "no column 'mas'"),
    "too many columns": ("1," * 6000, {}, "5,000 columns"),
    "a value far from the rest": ({"s": [[1], *[[]] * 9000, {"ZZ": 1}]}, {}, "4,000,000 cells"),
}


@pytest.mark.parametrize(("content", "options", "cause"), REFUSED.values(), ids=REFUSED)
def test_refuses_with_the_cause(read, content, options, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, **options)


def test_refuses_a_file_past_the_size_limit(tmp_path):
    with open(tmp_path / "large.csv", "wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(ValueError, match="50,000,000 bytes"):
        read_table(tmp_path / "large.csv")


def test_refuses_too_many_uneven_rows(read, monkeypatch):
    monkeypatch.setitem(LIMITS, "rows", 250)
    with pytest.raises(ValueError, match="250 rows"):
        read("x,y\n" + "1.5,2\n\n" * 400)


def test_refuses_a_workbook_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes_unpacked", 1000)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 1001)
    with pytest.raises(ValueError, match="1,000 bytes unpacked"):
        read_table(tmp_path / "t.xlsx")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(*[st.floats(-90, 1e12)] * 2), min_size=1, max_size=8),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", ".")]),
)
def test_numbers_come_back_to_the_last_bit(tmp_path_factory, rows, style):
    table = pd.DataFrame([*rows, (0.5, 0.25)], columns=["x", "y"])
    path = tmp_path_factory.getbasetemp() / "numbers.txt"
    table.to_csv(path, sep=style[0], decimal=style[1], index=False)
    assert np.array_equal(read_table(path), table)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text('ab01,;.\t \n\n\r"-$', max_size=40))
def test_any_text_gives_a_table_or_a_message(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(text.encode())
    try:
        assert read_table(path).size
    except ValueError as error:
        assert str(error).endswith("."), "Our messages are sentences; a library's are not."
