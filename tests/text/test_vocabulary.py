import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from awacate.text import Tally, Vocabulary
from awacate.text.keys import string_keys
from awacate.text.strings import Strings
from awacate.text.table import number_distinct


def keys(*terms):
    return string_keys(Strings.of(terms))


def test_keys_never_change_because_model_files_hold_them():
    state = 0xCBF29CE484222325
    for character in "año":
        state = (state ^ ord(character)) * 0x9E3779B97F4A7C15 % 2**64
        state ^= state >> 32
    assert keys("año", "").tolist() == [state & ~1, 0]


@given(st.lists(st.integers(0, 20) | st.integers(0, 2**64 - 1)))
def test_distinct_keys_are_numbered_as_a_dict_would(values):
    numbers, firsts = number_distinct(np.array(values, np.uint64))
    distinct = list(dict.fromkeys(values))
    assert numbers.tolist() == [distinct.index(value) for value in values]
    assert firsts.tolist() == [values.index(value) for value in distinct]


def test_a_vocabulary_knows_only_its_own_terms():
    assert Vocabulary(keys("a", "b")).columns(keys("b", "c", "a")).tolist() == [1, -1, 0]
    assert Vocabulary(keys()).columns(keys("a")).tolist() == [-1]


def test_a_tally_keeps_the_commonest_terms_first():
    tally = Tally(most_terms=2, min_documents=2)
    tally.add(keys("rare", "b", "c"), np.array([1, 1, 2]))
    tally.add(keys("a", "b"), np.array([5, 2]))
    assert tally.vocabulary().keys.tolist() == keys("a", "b").tolist()


def test_a_tally_keeps_a_common_term_through_a_flood_of_rare_ones():
    tally = Tally(most_terms=10)
    for batch in range(200):
        tally.add(keys("common", *(f"{batch}-{n}" for n in range(50))), np.ones(51, int))
    assert tally.vocabulary().keys[0] == keys("common")[0]
    assert tally._table.size < 1000
