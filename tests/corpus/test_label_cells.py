"""A cell that holds several labels, however they are written, is never one label."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import awacate
from awacate import CorpusError, read_corpus
from awacate.corpus import as_documents, label_key
from awacate.corpus.records.labels import to_labels

FAST = awacate.CategorisationSystem.from_config("fast")
TEXTS = {"aa": slice(1), "bb": slice(2, 3), "cc": slice(3)}


def labels_of(cells, **options):
    return [d.labels for d in read_corpus([{"text": "x", "label": c} for c in cells], **options)]


@pytest.mark.parametrize(
    "cell",
    [
        "['sport' 'money']",
        "['sport'\n 'money']",
        '["sport","money"]',
        "[sport, money]",
        "('sport', 'money')",
        "{'sport', 'money'}",
        "{sport,money}",
        'c("sport", "money")',
        "array(['sport', 'money'], dtype=object)",
        "[np.str_('sport'), np.str_('money')]",
        "['sport', None, 'money']",
        '{"choices": ["sport", "money"]}',
        "{'sport': 1.0, 'tax': 0.0, 'money': True}",
        '[{"id": 1, "name": "sport"}, {"id": 2, "name": "money"}]',
        {"sport": 1, "tax": None, "money": 0.8},
        [{"label": "sport", "value": 1.0}, {"label": "x", "value": 0.0}, {"label": "money"}],
    ],
)
def test_every_way_to_write_a_list(cell):
    assert to_labels(cell) == ("sport", "money")


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("[3, 17]", ("3", "17")),
        ("[ 3 17]", ("3", "17")),
        ("[7.10, 7.1]", ("7.10", "7.1")),
        ("[0, 1]", ("0", "1")),
        ("<http://a.example/1> <http://a.example/2>", ("http://a.example/1", "http://a.example/2")),
        ("<python><c++>", ("<python>", "<c++>")),
        ('{"Arts, Books",tax}', ("Arts, Books", "tax")),
        ('[{"taxonomy": [["sport", "golf"], ["tax"]]}]', ("sport/golf", "tax")),
        ("[a] and [b]", ("[a] and [b]",)),
        ("(none)", ("(none)",)),
        ("#N/A", None),
        ("#news", ("#news",)),
    ],
)
def test_cells(cell, labels):
    assert to_labels(cell) == labels


@given(st.lists(st.text("ab,'\"\\ ]ñ").map(lambda s: f"a{s}a"), unique=True, max_size=30))
def test_a_list_comes_back_from_each_of_its_spellings(names):
    for write in repr, json.dumps, lambda own: str(np.array(own, object)):
        assert to_labels(write(names)) == tuple(names)


@pytest.mark.parametrize(
    "cells",
    [
        ["[1, 1, 0]", "[0, 0, 1]"],
        ["[1. 0. 0.]", "[0. 1. 0.]"],
        ["1 0 0", "0,1,0"],
        [[1, 0], [0, 1]],
        np.array([[1, 0], [0, 1]]),
        np.array([[True, False], [False, True]]),
    ],
)
def test_flags_with_no_names_are_refused(cells):
    with pytest.raises(CorpusError, match="row of flags"):
        labels_of(cells)
    with pytest.raises(CorpusError, match="row of flags"):
        as_documents(["x", "y"], cells)


@pytest.mark.parametrize("cell", ["[1 2 ... 8 9]", '[[0, 5, "ORG"]]', '{"a": "b"}'])
def test_what_is_no_list_of_labels_is_refused(cell):
    with pytest.raises(CorpusError, match="item 1: cannot read the label"):
        labels_of([cell])


@pytest.mark.parametrize("separator", ["|", "; ", "#", ", ", " ", "/", "+", "\n"])
def test_joined_labels_are_split_where_the_others_bear_it_out(separator, notices):
    sets = [("tax",), ("law",), ("art",), ("tax", "law"), ("law", "art"), ("art", "tax")]
    sets += [("tax", "rare"), ("Arts, Books",)]
    assert labels_of([separator.join(own) for own in sets]) == sets
    assert "several labels each" in notices[0]


@pytest.mark.parametrize(
    ("cells", "is_told"),
    [
        (["Arts, Books", "sport"], False),
        (["Arts, Books", "Arts", "Books"], True),
        (["world news", "world", "news", "local news"], True),
        (["sport|golf", "sport|tennis", "sport", "money|tax"], True),
        (["sport/golf", "sport", "Sci/Tech", "C#", "C", "C++"], False),
    ],
)
def test_names_and_paths_stay_whole(cells, is_told, notices):
    assert labels_of(cells) == [(cell,) for cell in cells]
    assert bool(notices) == is_told


def test_one_label_in_brackets_is_a_list_only_beside_lists():
    assert labels_of(["[tax]", "[tax, law]", "[art]"]) == [("tax",), ("tax", "law"), ("art",)]
    assert labels_of(["[draft]", "tax"]) == [("[draft]",), ("tax",)]


def test_a_test_set_is_read_by_the_models_labels():
    model = FAST.train(["aa", "bb", "aa bb"] * 9, ["3", "4", "3|4"] * 9)
    assert (sorted(model.labels), model.multi_label) == (["3", "4"], True)
    assert awacate.evaluate(model, ["aa bb", "aa"], ["3 4", "3.0"]).accuracy == 1
    assert len({*map(label_key, ["7.10", "7.1", "007", "7", "70"])}) == 5


@pytest.mark.parametrize("named", [(), ("tax", "law", "art")])
@pytest.mark.parametrize(
    ("yes", "no"), [("1", "0"), ("TRUE", "FALSE"), ("x", ""), ("Sí", "No"), ("1.0", "0.0")]
)
def test_a_column_for_each_label(write, named, yes, no):
    rows = (
        f"text,tax,law,art,words\na,{yes},{yes},{no},7\nb,{no},{yes},{no},1\nc,{no},{no},{no},0\n"
    )
    path = write("a.csv", rows)
    for source in path, pd.read_csv(path):
        found = read_corpus(source, label_field=named)
        assert [d.labels for d in found] == [("tax", "law"), ("law",), ()]


def test_several_columns_of_names(write, run):
    path = write("a.csv", "text,first,second\na,tax,law\nb,law,\n")
    shown = run("inspect", path, "--label-field", "first", "--label-field", "second", "--json")
    assert json.loads(shown.stdout)["labels"] == {"law": 2, "tax": 1}


def test_a_label_for_each_document_is_refused():
    with pytest.raises(CorpusError, match=r"a label of its own.*`label_field=`"):
        FAST.train(["some text"] * 200, range(200))


def test_a_stray_value_among_flags_is_refused(write):
    path = write("a.csv", "text,tax,law\n" + "a,1,0\n" * 5 + "b,1?,1\n")
    with pytest.raises(CorpusError, match="line 7: 'tax' is 0 or 1 in other rows"):
        read_corpus(path, label_field=["tax", "law"])


def test_parts_that_never_come_alone_and_two_separators():
    assert labels_of(["tax,law", "tax,art", "law,art"]) == [
        ("tax", "law"),
        ("tax", "art"),
        ("law", "art"),
    ]
    assert labels_of(["a|b", "a;c", "b", "c"])[:2] == [("a", "b"), ("a", "c")]


def test_labels_that_a_model_has_learnt_whole_stay_so():
    records = [{"text": text, "label": "a|b"[span]} for text, span in TEXTS.items()] * 9
    model = FAST.train(read_corpus(records, label_separator="none"))
    assert awacate.evaluate(model, read_corpus(records)).accuracy == 1
