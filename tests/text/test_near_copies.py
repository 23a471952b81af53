import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from awacate import Document, Groups
from awacate.system.splitting.copies import Copies, join

OTHERS = [f"quite another story, number {n}, about x{n} and y{n}" for n in range(40)]


def originals(*texts):
    return Copies.of([Document(text) for text in texts]).originals.tolist()


@pytest.mark.parametrize(
    ("text", "copy"),
    [
        ("The mayor resigns after the vote", "THE MAYOR resigns today after the vote!"),
        (
            "市长在议会投票之后宣布辞去职务并离开城市",
            "市长在议会投票之后今天宣布辞去职务并离开城市",
        ),
        ("นายกเทศมนตรีประกาศลาออกหลังการลงมติ", "ด่วน นายกเทศมนตรีประกาศลาออกหลังการลงมติ"),
        (
            "استقال رئيس البلدية بعد التصويت. وغادر المدينة صباح اليوم",
            "استقال رئيس البلدية بعد التصويت.",
        ),
    ],
)
def test_short_near_copies_in_any_script(text, copy):
    assert originals(text, OTHERS[0], copy) == [0, 1, 0]


def test_boilerplate_makes_no_copies():
    footer = "This message was sent by the desk of the agency, and all its rights are reserved"
    assert originals(*(f"story{n} of{n} {footer}" for n in range(100))) == list(range(100))


def test_shared_passages_tie_documents_but_never_most_of_a_corpus():
    def passage(number):
        return " ".join(f"p{number}w{n}" for n in range(60))

    texts = [
        " ".join(map(passage, [n, n + 1, *range(1000 + 9 * n, 1005 + 9 * n)])) for n in range(100)
    ]
    documents = [Document(text, "a") for text in texts]
    assert Copies.of(documents).originals.tolist() == list(range(100))
    assert {tuple(pair) for pair in Copies.of(documents).passages.tolist()} == {
        (n + 1, n) for n in range(99)
    }
    assert Groups.of(documents).sizes.max() == 10


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), min_size=1, max_size=12))
def test_joining_agrees_with_scipy(pairs):
    rows, columns = np.array(pairs).T
    _, parts = connected_components(
        coo_array((np.ones(len(rows)), (rows, columns)), (12, 12)), False
    )
    assert join(np.arange(12), np.array(pairs)).tolist() == [parts.tolist().index(n) for n in parts]
