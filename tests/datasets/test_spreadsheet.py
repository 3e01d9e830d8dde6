import csv
import io

import pytest

from kmeans_lab.datasets.spreadsheet import csv_bytes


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
