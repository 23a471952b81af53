"""Tables that are quoted with apostrophes, and apostrophes that are only text."""

import csv
import io

import pytest

from awacate import CorpusError, read_corpus

ROWS = [
    ("sport", "A goal, late, and then; at last, another"),
    ("money", "It's up, they say"),
    ("arts", '"No," he said,\nand left'),
    ("sport", "Plain, short"),
]


def found(path):
    return [(*d.labels, d.text) for d in read_corpus(path, label_field=1, text_field=2)]


@pytest.mark.parametrize("header", [[], [("label", "text")]])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ";,\t")
def test_cells_in_single_quotes(write, header, quoting, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator, quotechar="'", quoting=quoting).writerows(header + ROWS)
    assert found(write("a.csv", table.getvalue())) == ROWS


@pytest.mark.parametrize("quote", "'\"")
def test_as_many_commas_in_each_text_do_not_part_the_cells(write, quote):
    path = write("a.csv", "a;'one, two'\nb;'three, four'\nc;'five, six'\n".replace("'", quote))
    assert found(path) == [("a", "one, two"), ("b", "three, four"), ("c", "five, six")]


def test_the_first_single_quotes_may_come_late(write):
    path = write("a.csv", f"a;{'word ' * 100}\n" * 1000 + "b;'it''s one; two'\n")
    assert found(path)[-1] == ("b", "it's one; two")


@pytest.mark.parametrize("times", [1, 2])
def test_an_apostrophe_swallows_no_rows(write, times):
    texts = ["'Tis the season", "between", "for the boys'", "'No', he said", "'80s", "end"] * times
    content = "".join(f"x;{text}\n" for text in texts)
    assert [text for _, text in found(write("a.csv", content))] == texts


def test_among_single_quotes_an_apostrophe_is_text_or_is_refused(write):
    content = "a;'one; two'\nb;three\nb;four\nb;'Tis the season\nc;'five; six'\n"
    assert found(write("a.csv", content))[3:] == [("b", "'Tis the season"), ("c", "five; six")]
    with pytest.raises(CorpusError, match="line 6: cannot tell whether the ' here opens a cell"):
        found(write("a.csv", content + "d;'Tis the season\ne;for the boys'\n"))


def test_every_quoted_text_has_several_lines(write):
    path = write("a.csv", "'a','one\ntwo, three'\n'b','four\n\nfive'\n")
    assert found(path) == [("a", "one\ntwo, three"), ("b", "four\n\nfive")]


def test_a_text_in_apostrophes_keeps_them(write):
    path = write("a.csv", "label,text\na,'Hello'\nb,\"one, two\"\nc,three\n")
    assert found(path) == [("a", "'Hello'"), ("b", "one, two"), ("c", "three")]


def test_apostrophes_inside_double_quotes_are_not_quotes(write):
    path = write("a.csv", "\"['a','b','c']\",goal\n" * 3)
    assert found(path) == [("a", "b", "c", "goal")] * 3
