import pickle
from pathlib import Path

import numpy as np
import pytest

from awacate.corpus import Document, as_documents
from awacate.errors import CorpusError


def test_a_document_from_python():
    document = Document("text", labels=["a"], title="Title", fields={"url": "x"})
    copy = pickle.loads(pickle.dumps(document))
    assert (copy.labels, copy.content, copy.fields) == (("a",), "Title\ntext", {"url": "x"})
    assert Document("text", labels="sport").labels == ("sport",)
    assert pickle.loads(pickle.dumps(Document("text"))).fields == {}


def test_any_mix_of_items():
    own = Document("b", labels=[" x ", 1], language="Spanish")
    assert as_documents(iter(["a", own, {"Body": "c", "topic": "y"}])) == [
        Document("a", None, 1),
        Document("b", ("x", "1"), 2, language="es"),
        Document("c", ("y",), 3),
    ]
    assert own == Document("b", labels=[" x ", 1], language="Spanish")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["a", 1], [("a",), ("1",)]),
        ([["a", "b"], []], [("a", "b"), ()]),
        (np.array([3, 0]), [("3",), ("0",)]),
        (np.array([1, np.nan]), [("1",), None]),
        (np.array([True, False]), [("true",), ("false",)]),
        (np.array(["a", "b"]), [("a",), ("b",)]),
    ],
)
def test_parallel_labels(labels, expected):
    documents = as_documents([np.str_("x"), {"text": "y", "label": "replaced"}], labels)
    assert [document.labels for document in documents] == expected


@pytest.mark.parametrize(
    ("items", "labels", "message"),
    [
        ("one text", None, "Put one text in a list"),
        (Path("a.csv"), None, r"read_corpus\(path\)"),
        ({"text": "x"}, None, "Put it in a list"),
        (["a", None], None, "item 2 is None"),
        ([Document(5)], None, "item 1: expected a string, not 5"),
        (["a", {"text": 5}], None, "item 2: cannot read the text"),
        ([{"foo": "x"}], None, "Found: 'foo'"),
        (["a", "b"], ["x"], "got 2 documents but 1 label"),
        (["a", "b"], "xy", "labels must be a list"),
        (["a"], np.array([[0, 1, 0]]), "row of flags"),
    ],
)
def test_refusals(items, labels, message):
    with pytest.raises(CorpusError, match=message):
        as_documents(items, labels)
