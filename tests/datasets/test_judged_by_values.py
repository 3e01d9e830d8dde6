"""Totals, missing marks, names and notations are known by their values, in any language."""

from functools import partial
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from kmeans_lab.datasets import AmbiguousTable, read_table, tables

# The reader makes no use of merged cells, whichever way that default goes.
pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")

FILES = Path(__file__).parent / "tables"
RNG = np.random.default_rng(0)
PEOPLE = pd.DataFrame(
    {
        "名前": [f"人{chr(0x4E00 + i)}" for i in range(24)],
        "身長": RNG.normal(170, 9, 24).round(1),
        "体重": RNG.normal(70, 12, 24).round(1),
        "歩数": RNG.integers(2000, 15000, 24),
    }
)
MEASURES = PEOPLE.iloc[:, 1:]


def answer(reader, content, argument, choice=0):
    """Expect a question about the argument, and read the file with one of its choices."""
    with pytest.raises(AmbiguousTable) as caught:
        reader(content)
    assert caught.value.argument == argument
    return reader(content, **{argument: list(caught.value.choices.values())[choice]})


def csv(*parts, **style):
    return pd.concat(parts).to_csv(index=False, **style)


def row(label, values):
    return pd.DataFrame([{"名前": label, **values}])


# The file, the question and choice if any, the table's shape, and some cells of its first row.
CASES = [
    ("accounting_zero.csv", (), (60, 4), {"Umsatz": 10196.93, "Retouren": 0}),
    ("currency_code.csv", (), (60, 4), {"Umsatz": 10196.93, "Saldo": 1034.93}),
    ("dots_for_thousands.csv", ("decimal", 1), (5, 3), {"penduduk": 104310}),
    ("fuel_prices.csv", (), (60, 3), {"Preis": 1.719}),
    ("german_cp1252.csv", (), (100, 5), {"Größe": 171.7, "Taschengeld": 75.14}),
    ("pounds_cp1252.csv", (), (100, 5), {"Spend": 198.17}),
    ("total_on_top.csv", ("odd_rows",), (6, 7), {"district": "Alder"}),
    ("weights_above_header.csv", ("header_row",), (8, 6), {"branch": "North", "sunday": 80}),
    ("accounting.csv", (), (100, 3), {"profit": -48.7}),
    ("ar_1256.csv", (), (60, 4), {"الطول": 156.4}),
    ("birds.ods", (), (3, 3), {"name": "José", "größe": 1.5, "mass": 3750}),
    ("birds.xls", (), (3, 3), {"name": "José", "größe": 1.5, "mass": 3750}),
    ("ditto.tsv", (), (6, 3), {"y": 2.5}),
    ("flags.csv", ("flags",), (24, 4), {"2019": 21.4, "2021": 21.9}),
    ("float_year_header.csv", (), (8, 3), {"2013.0": 32.7}),
    ("genes.csv", ("header_row",), (3, 6), {"gene": "A", "24": 2.2}),
    ("merged_header.xlsx", (), (30, 5), {"Site": "S0", "Weight 2023": 0.4677875158764254}),
    ("minus_200.csv", ("missing",), (24, 2), {"temp": 17.7}),
    ("mixed_decimals.csv", ("decimal", 0), (60, 4), {"lat": 48.708, "preis": 52.2}),
    ("months.csv", (), (8, 4), {"Monat": "10.2020", "Größe": 150.5}),
    ("one_point.csv", (), (60, 4), {"w": 52.2}),
    ("phones.csv", (), (8, 4), {"Mobile": "+447700900100"}),
    ("quote.tsv", (), (4, 3), {"year": 1979}),
    ("quoted_decimal_commas.csv", (), (10, 3), {"Density": 319.9}),
    ("savetxt.txt", (), (5, 3), {"x": 0.5, "z": 2.5}),
    ("total.csv", ("odd_rows",), (4, 3), {"a": 1}),
    ("total_ru.csv", ("odd_rows",), (60, 3), {"Рост": 156.4}),
    ("towns.csv", ("decimal", 1), (3, 3), {"Einwohner": 126329, "Breite": 48.40113}),
]


@pytest.mark.parametrize(("name", "question", "shape", "first"), CASES, ids=[c[0] for c in CASES])
def test_gives_the_right_table_or_a_question_that_offers_it(name, question, shape, first):
    table = answer(read_table, FILES / name, *question) if question else read_table(FILES / name)
    assert table.shape == shape
    assert table.loc[0, list(first)].to_dict() == first


def test_a_survey_with_three_rows_of_names_can_be_read():
    with pytest.raises(AmbiguousTable, match=r"header_row=1 \(row 1: StartDate"):
        read_table(FILES / "qualtrics.csv")
    table = answer(partial(read_table, header_row=1), FILES / "qualtrics.csv", "odd_rows")
    assert (len(table), table["Q1"][0]) == (30, 59)


def test_refuses_an_ods_file_with_a_value_far_from_the_rest(tmp_path):
    far = (
        '<table:table-row table:number-rows-repeated="9000"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="900"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    with ZipFile(tmp_path / "far.ods", "w") as book:
        book.writestr("content.xml", far)
    with pytest.raises(ValueError, match="4,000,000 cells"):
        read_table(tmp_path / "far.ods")


def subtotals(above):
    for group in PEOPLE[:5], PEOPLE[5:14], PEOPLE[14:]:
        yield from [group, row("小計", group.iloc[:, 1:].sum())][:: -1 if above else 1]


SUMS, MEANS = row("合計", MEASURES.sum()), row("平均", MEASURES.mean().round(1))
SUMMED = {
    "last": [PEOPLE, SUMS],
    "first": [SUMS, PEOPLE],
    "sorted into the middle": [PEOPLE[:9], SUMS, PEOPLE[9:]],
    "rounded": [PEOPLE, row("計", MEASURES.sum().round(-1))],
    "one column only": [PEOPLE, row(None, {"歩数": PEOPLE["歩数"].sum()})],
    "means": [PEOPLE, MEANS],
    "sums, means and spreads": [PEOPLE, SUMS, MEANS, row("偏差", MEASURES.std())],
    "means and then sums": [PEOPLE, MEANS, SUMS],
    "above a footnote": [PEOPLE, SUMS, row("出典: 私", {})],
    "subtotals": [*subtotals(False)],
    "subtotals and a total": [*subtotals(False), SUMS],
    "subtotals above their groups": [*subtotals(True)],
    "a total and subtotals above their groups": [SUMS, *subtotals(True)],
}


@pytest.mark.parametrize("parts", SUMMED.values(), ids=SUMMED)
def test_asks_about_rows_that_sum_up_others(read, parts):
    assert answer(read, csv(*parts, sep=";", decimal=","), "odd_rows") == PEOPLE.to_dict("list")


def test_a_total_is_found_among_grouped_thousands(read):
    text = "Ort;Einwohner\nA;12.340\nB;950\nC;7.100\nD;420\nInsgesamt;20.810\n"
    assert answer(partial(read, decimal=","), text, "odd_rows")["Einwohner"] == [
        12340,
        950,
        7100,
        420,
    ]


def test_a_total_may_have_its_label_among_the_row_numbers(read):
    text = "nr,x,y\n1,5,2.5\n2,9,1.5\n3,4,7\n4,8,3\nΣ,26,14\n"
    assert answer(read, text, "odd_rows")["nr"] == [1, 2, 3, 4]


@pytest.mark.parametrize("mark", [-200, -1, 0, 999, 9999, -999.9, -32768, 1e30, "k.A.", "н/д"])
def test_asks_about_a_value_that_repeats_far_from_the_rest(read, mark):
    heights = [mark if i % 7 == 2 else height for i, height in enumerate(PEOPLE["身長"])]
    table = answer(read, csv(PEOPLE.assign(身長=heights)), "missing")
    assert table["身長"] == [None if height == mark else height for height in heights]


def test_a_mark_in_one_column_stays_a_value_in_another(read):
    scores, marked = [1, 2, 3, 4, 5, 98, 99, 99], [1, 2, 3, 4, 5, None, None, None]
    text = csv(pd.DataFrame({"score": scores, "kg": [60, 99, 85, 72, 104, 91, 55, 98]}))
    table = answer(read, text, "missing")
    assert (table["score"], table["kg"][1]) == (marked, 99)


@pytest.mark.parametrize("copies", [1, 10])
def test_a_missing_mark_may_have_a_decimal_comma(read, copies):
    text = csv(*[PEOPLE.assign(体重=[-9.5, *PEOPLE["体重"][1:]])] * copies, sep=";", decimal=",")
    assert read(text, missing=["-9,5"])["体重"].count(None) == copies


ORDINARY = {
    "heavy tails": lambda rng, n: rng.lognormal(8, 2, (n, 3)).round(),
    "many zeros": lambda rng, n: rng.poisson(0.3, (n, 4)) * rng.integers(1, 60, (n, 4)),
    "ratings": lambda rng, n: rng.integers(1, 6, (n, 3)),
    "temperatures": lambda rng, n: rng.normal(9, 6, (n, 2)).round(),
    "places": lambda rng, n: rng.normal([48.5, 11.2], 0.2, (n, 2)).round(2),
    "prices": lambda rng, n: rng.choice([9, 19, 29, 49, 79, 99, 149], (n, 2)),
    "running totals": lambda rng, n: rng.integers(1, 9, (n, 2)).cumsum(axis=0),
}


@pytest.mark.parametrize("make", ORDINARY.values(), ids=ORDINARY)
def test_ordinary_tables_raise_no_question(read, make):
    for n_rows in range(12, 300, 12):
        table = pd.DataFrame(make(np.random.default_rng(n_rows), n_rows)).add_prefix("x")
        assert read(csv(table)) == table.to_dict("list")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["(1,234.5)", "$20.5", "($3)"], [-1234.5, 20.5, -3]),
        (["1,5 ₽", "(2,25) ₽", "3 ₽"], [1.5, -2.25, 3]),
        (["₹12,34,567", "₹1,200", "₹5"], [1234567, 1200, 5]),
        (["CHF 10'196.93", "CHF 5.00", "CHF -7.50"], [10196.93, 5, -7.5]),
        (["R$ 1.250,00", "-R$ 3,50", "R$ -"], [1250, -3.5, 0]),
        ([" $-   ", " $(48.70)", " $1,200.00 "], [0, -48.7, 1200]),
        (["12,50 zł", "- 3,00 zł", "-   zł"], [12.5, -3, 0]),
        (["5 EUR", "3 USD", "7 EUR"], ["5 EUR", "3 USD", "7 EUR"]),
        (["١٢٫٥", "٣", "٧٫٢٥"], [12.5, 3, 7.25]),  # noqa: RUF001
        (["1,5", "2.25", "3,75"], [1.5, 2.25, 3.75]),
        (["2020.09", "2020.10", "2020.11"], ["2020.09", "2020.10", "2020.11"]),
        (["12 mm", "3 mm", "7 mm"], ["12 mm", "3 mm", "7 mm"]),
    ],
    ids=str,
)
def test_knows_the_ways_to_write_a_number(read, cells, numbers):
    assert read(csv(pd.DataFrame({"x": cells, "y": [4, 9, 2]}), sep=";"))["x"] == numbers


@pytest.mark.parametrize("flag", [" p", " bep", "*", " (e)", "[1]", "E", " о"])  # noqa: RUF001
def test_asks_about_flags_after_numbers(read, flag):
    text = f"geo;a;b\nAT;1,5{flag};4,5{flag}\nBE;2,5;3,5{flag}\nCZ;: c;8,5{flag}\nDK;7;1,5{flag}\n"
    table = answer(read, text, "flags")
    assert (table["a"], table["b"]) == ([1.5, 2.5, None, 7], [4.5, 3.5, 8.5, 1.5])


@pytest.mark.parametrize(
    "names", ["5,10,50", "400.5,402.1,403.9,405.2,407", "202001,202002", "5 min,1 h", "24,0,8"]
)
def test_asks_whether_numbers_in_order_are_names(read, names):
    values = np.random.default_rng(1).normal(size=(12, names.count(",") + 1)).round(2)
    text = f"Probe,{names}\n" + pd.DataFrame(values, [*"ABCDEFGHIJKL"]).to_csv(header=False)
    assert list(answer(read, text, "header_row")) == ["Probe", *names.split(",")]


@pytest.mark.parametrize("upper", ["Ort,Höhe,,Masse,", "Ort,Höhe,Höhe,Masse,Masse"])
@pytest.mark.parametrize("parts", [("vor", "nach"), ("1", "2"), ("2022", "2023")])
def test_joins_names_that_take_two_rows(read, upper, parts):
    text = f"{upper}\n,{','.join(parts * 2)}\nA,1.5,7,3,4\nB,5,2.5,8,1\nC,2,9,1.5,6\n"
    assert list(read(text)) == ["Ort", *(f"{a} {b}" for a in ("Höhe", "Masse") for b in parts)]


def test_groups_of_names_may_differ_in_size(read):
    text = "Ort,Höhe,,,Alter\n,2021,2022,2023,\nA,1.5,7,3,4\nB,5,2.5,8,1\nC,2,9,1.5,6\n"
    assert list(read(text)) == ["Ort", "Höhe 2021", "Höhe 2022", "Höhe 2023", "Alter"]


def test_row_numbers_are_not_a_total(read):
    assert read(",x\n0,5\n1,9\n2,4\n3,7\n")["x"] == [5, 9, 4, 7]


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize("cells", [['"', "b", '"'], ['"Big" Al', "b", "c"], ['"a', "b", '12"']])
def test_quotation_marks_that_enclose_nothing_are_text(read, sep, cells):
    text = f"who{sep}x\n" + "".join(
        f"{cell}{sep}{x}\n" for cell, x in zip(cells, "528", strict=True)
    )
    assert read(text) == {"who": cells, "x": [5, 2, 8]}


@pytest.mark.parametrize("header", ["# x y\n", "# made by a script\n# x y\n", "# x,y\n", "#x\ty\n"])
def test_names_may_be_in_a_comment(read, header):
    sep = header[-3]
    text = header + f"0.5{sep}7\n2.5{sep}1\n3.5{sep}4\n"
    assert [name.lstrip("# ") for name in read(text)] == ["x", "y"]


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251", "cp1252", "cp1253", "cp932", "gb18030"])
def test_names_survive_their_code_page(read, encoding):
    names = {
        "cp1250": ["Příjmení studenta", "Výška v centimetrech"],
        "cp1251": ["Фамилия студента", "Рост в сантиметрах"],
        "cp1252": ["Prénom de l'élève", "Taille à l'entrée"],
        "cp1253": ["Όνομα μαθητή", "Ύψος σε εκατοστά"],
        "cp932": ["学生の名前", "身長の測定値"],
        "gb18030": ["学生的姓名", "身高测量结果"],
    }[encoding]
    assert list(read((";".join(names) + "\r\nA;1,5\r\nB;2,5\r\n").encode(encoding))) == names


LATE = ["02134", '"007"', "+447700900100", "1.234", "1,5", "lost", "12345678901234567", "", "5;6"]
LATE += ["5,6,7", "NA", "None", '"a\nb"', "-999", "5\n", "5\n;;;", "5\n,,,", "True", "1e400", " 5 "]


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t", "quoting": 1}])
def test_the_quick_way_through_a_long_file_changes_nothing(read, monkeypatch, style):
    def outcome(text):
        try:
            return read(text)
        except ValueError as error:
            return str(error)

    sep, quick = style.get("sep", ","), tables.regular_grid
    top = "Title\n" + csv(*[PEOPLE.replace("人一", "Li, Al")] * 10, **style)
    texts = [top, *(top + sep.join(["Al", "160", "71", cell]) + "\n" for cell in LATE)]
    grids = []
    monkeypatch.setattr(tables, "regular_grid", lambda *a: grids.append(quick(*a)) or grids[-1])
    outcomes = list(map(outcome, texts))
    assert grids[0][1].dtype == float
    monkeypatch.setattr(tables, "regular_grid", lambda *a: None)
    assert outcomes == list(map(outcome, texts))


LONG = "".join(f"a{i % 3},{i % 7}.5,{i % 5 or ''}\n" for i in range(200))
QUICK = {
    "gaps": ("t,x,y\n" + LONG, {}, True),
    "spaces after commas": (("t,x,y\n" + LONG).replace(",", ", "), {}, True),
    "a ditto mark": ("t,x,y\n" + LONG + '",1.5,2\nb,2.5,3\n', {}, True),
    "marks for gaps": ("t,x,y\n" + LONG.replace(",\n", ",?\n"), {}, True),
    "a given decimal mark": ("t,x,y\n" + "a,1.500,2\nb,7.250,3\n" * 99, {"decimal": "."}, True),
    "whole numbers with gaps": (("t,x,y\n" + LONG).replace(",", ";"), {}, True),
    "a late fraction": ("t,x,y\n" + LONG * 2 + "a,1.5,2.5\n", {}, True),
    "a late mark": ("t,x,y\n" + "a,1,2\nb,7,3\n" * 150 + "a,9.234,2\n", {"decimal": ","}, False),
    "a run of spaces": ("x y z\n" + "1.5 2 3\n" * 200 + "1.5  3\n", {"odd_rows": "drop"}, False),
    "a lone carriage return": ("t,x,y\n" + LONG + "a\rb,1.5,2\n", {"odd_rows": "drop"}, False),
    "single spaces": ("x y z\n" + "1.5 2.5 3\n4 7.5 1\n" * 99, {}, True),
    "a decomposed accent": ("t,x,y\n" + LONG + "e\u0301,1.5,2\n", {}, False),
    "a rare separator": (("t,x,y\n" + LONG).replace(",", "§"), {"sep": "§"}, False),
}


@pytest.mark.parametrize(("text", "options", "is_quick"), QUICK.values(), ids=QUICK)
def test_the_quick_way_is_taken_where_it_is_safe(read, monkeypatch, text, options, is_quick):
    quick, grids = tables.regular_grid, []
    monkeypatch.setattr(tables, "regular_grid", lambda *a: grids.append(quick(*a)) or grids[-1])
    table = read(text, **options)
    assert (grids[0] is not None and grids[0][1].dtype == float) == is_quick
    monkeypatch.setattr(tables, "regular_grid", lambda *a: None)
    assert table == read(text, **options)
