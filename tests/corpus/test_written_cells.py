"""The cells of `classify --format csv`: a number is as it was, and a formula cannot run."""

import csv

import pytest

from awacate.corpus.io.spreadsheet import csv_lines


def written(cell):
    return next(csv.reader([csv_lines([[cell]], first=False).decode()]))[0]


@pytest.mark.parametrize(
    "number",
    ["+34600111222", "+34 600 111 222", "-1,50", "-1.234,50 €", "-$5", "-.5", "-1E-05", "+2.5%"],
)
def test_a_number_comes_back_as_it_was(number):
    assert written(number) == number


@pytest.mark.parametrize(
    "formula",
    ["=1", "-1+1", "+1-555-0100", "-E1", "+A1", "-1,5;=A1", "-1\n=A1", "@SUM(1)", "\t-1", " =1"],
)
def test_a_formula_is_defused(formula):
    assert written(formula) == f"'{formula}"
