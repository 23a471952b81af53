import numpy as np
import pytest

from awacate.text import Batch
from awacate.text.name_search import HEAD, INFLECTED, INSIDE, SAME, SCATTERED, NameSearch

NAMES = ["Market (trade)", "labour law", "Économie", "art", "足球", "?"]
SEARCH = NameSearch(NAMES, np.arange(len(NAMES)))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The MARKET, and its markets", [(0, SAME, 1, 2)]),
        ("markets", [(0, INFLECTED, 0, 1)]),
        ("a supermarket", [(0, HEAD, 1, 1)]),
        ("marketplace", [(0, INSIDE, 0, 1)]),
        ("on labour law", [(1, SAME, 1, 1)]),
        ("the law of labour", [(1, SCATTERED, 3, 1)]),
        ("labour, and an economie", [(2, SAME, 3, 1)]),
        ("a party starts with articles?", []),
        ("", []),
    ],
)
def test_kind_first_place_and_count(text, found):
    own = SEARCH.find(Batch(["law", text]))
    assert list(zip(own.labels, own.kinds, own.firsts, own.counts, strict=True)) == found
    assert (own.texts == 1).all()


def test_a_script_with_no_spaces():
    assert SEARCH.find(Batch(["今天的足球比赛", "足够的地球"])).kinds.tolist() == [SAME, SCATTERED]


@pytest.mark.parametrize("seed", range(10))
def test_whole_names_agree_with_a_plain_search(seed):
    rng = np.random.default_rng(seed)

    def phrases(count, most):
        words = ["ab", "cd", "ef", "gh", "ij"]
        return [" ".join(rng.choice(words, rng.integers(1, most))) for _ in range(count)]

    names, texts = phrases(30, 4), phrases(40, 12)
    found = NameSearch(names, np.arange(30)).find(Batch(texts))
    found = found[found.kinds == SAME]
    assert set(zip(found.texts, found.labels, strict=True)) == {
        (t, n) for t, text in enumerate(texts) for n, name in enumerate(names) if name in text
    }
