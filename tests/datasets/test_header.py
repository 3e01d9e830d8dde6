"""Which row has the names, where the first rows could be read in several ways."""

import pytest

from kmeans_lab.datasets import AmbiguousTable

WHOLE = "3,5,9\n4,1,7\n2,6,8\n9,3,5\n1,4,6\n"
FRACTIONS = "3.5,5.1,1.2,7.7\n4.2,1.5,7.1,2.2\n2.5,6.1,1.8,3.3\n9.1,3.3,5.6,4.4\n"
KINDS = "a,2.5\nb,7.5\na,1.5\nb,4.5\na,9.5\nb,3.5\n"

DOUBTFUL = {
    "evenly spaced": "5,10,15\n" + WHOLE,
    "0 and 1": "0,1\n3,5\n4,1\n2,6\n",
    "falling": "900.5,700.1,650.2,400.9\n" + FRACTIONS,
    "a word over categories": "kind,3.5\n" + KINDS,
    "a word among numbers": "3,size,9\n" + WHOLE,
    "a corner that is empty below too": ",0,1\n,1.5,7\na,2.5,4\nb,3,8.5\n",
    "words, of which one recurs": "a,p,q\na,x,y\nb,x,z\nb,x,y\nb,x,y\n",
}


@pytest.mark.parametrize("text", DOUBTFUL.values(), ids=DOUBTFUL)
def test_asks_whether_the_first_row_has_names(read, text):
    with pytest.raises(AmbiguousTable) as caught:
        read(text)
    assert (caught.value.argument, [*caught.value.choices.values()]) == ("header_row", [1, 0])


DATA = {
    "two whole numbers": "7,7,2,2\n" + FRACTIONS,
    "a gap among categories": "?,3.5\n" + KINDS,
    "no plain number": "$5,$3\n4,1\n2,6\n",
}


@pytest.mark.parametrize("text", DATA.values(), ids=DATA)
def test_a_first_row_like_the_others_is_data(read, text):
    assert len(read(text)["column 1"]) == text.count("\n")


@pytest.mark.parametrize("parts", [("vor", "nach"), ("2022", "2023")])
def test_parts_that_repeat_under_group_names_are_names_too(read, parts):
    text = f"Lage,Höhe,,Masse,\nOrt,{','.join(parts * 2)}\nA,1.5,7,3,4\nB,5,2.5,8,1\nC,2,9,1.5,6\n"
    assert list(read(text))[1:] == [f"{a} {b}" for a in ("Höhe", "Masse") for b in parts]


@pytest.mark.parametrize("first", ["A,5,7,5", "A,2020,2020,2020", ",5,5,5"])
def test_a_row_of_data_is_not_joined_to_names_that_repeat(read, first):
    table = read(f"Ort,x,x,y\n{first}\nB,1.5,2.5,8\nC,2,9,1.5\n", odd_rows="keep")
    assert list(table) == ["Ort", "x", "x (2)", "y"]


def test_a_row_of_data_under_an_empty_corner_is_data(read):
    assert list(read(",x,x,y\n,5,7,3\nB,1.5,2.5,8\nC,2,9,1.5\n"))[1:] == ["x", "x (2)", "y"]


def test_names_may_be_more_or_fewer_than_the_cells(read):
    with pytest.raises(AmbiguousTable, match="row 1: a, b, c, d"):
        read("a,b,c,d\n1.5,2\n3,4.5\n5,1\n")
