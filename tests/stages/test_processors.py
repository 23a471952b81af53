from collections import Counter

import attrs
import numpy as np
import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import awacate
from awacate.corpus import language_code
from awacate.learners import SVM
from awacate.processors import CharNgrams, NeutralStems, Phrases, Stems, Union, Words
from awacate.text import Batch
from awacate.text.keys import WEAK, string_keys
from awacate.text.strings import Strings

MANY_LANGUAGES = "houses casas maisons häusern kitaplar книгами βιβλίων المكتبات किताबों kućama"
TEXTS = st.lists(st.text("abñ ", max_size=30), min_size=1, max_size=4)


def counts(processor, texts, language="und"):
    """Each text's count of each key, for the processor's first block."""
    batch = Batch(texts, language)
    found = processor.process(batch, processor.fit([batch]))[0].count(batch.tokens)
    keys = (found.keys & ~WEAK)[found.columns].tolist()
    spans = zip(found.offsets[:-1], found.offsets[1:], strict=True)
    return [dict(zip(keys[a:b], found.values[a:b].tolist(), strict=True)) for a, b in spans]


def expected(*terms):
    return dict(Counter(string_keys(Strings.of([t.replace(" ", "\n") for t in terms])).tolist()))


def products(rows):
    """All that a learner sees of terms, whatever they are called."""
    return [[sum(n * b.get(term, 0) for term, n in a.items()) for b in rows] for a in rows]


def test_words_are_counted_whatever_their_case():
    assert counts(Words(), ["Goal goal GOAL, a", ""]) == [expected(*["goal"] * 3, "a"), {}]


def test_ngrams_of_a_word_are_those_of_the_first_paper():
    found = counts(CharNgrams(sizes=(3, 3)), ["hello"])
    assert found == [expected(" he", "hel", "ell", "llo", "lo ")]


def test_ngrams_across_words_are_those_of_the_second_paper():
    found = counts(CharNgrams(sizes=(3, 3), across_words=True), ["Hello, Sir", "", "a"])
    hello = expected(" he", "hel", "ell", "llo", "lo ", "o s", " si", "sir", "ir ")
    assert found == [hello, {}, expected(" a ")]


@given(TEXTS, st.integers(2, 3))
def test_ngrams_agree_with_scikit_learn(texts, shortest):
    analyse = CountVectorizer(analyzer="char_wb", ngram_range=(shortest, 5)).build_analyzer()
    found = counts(CharNgrams(sizes=(shortest, 5)), texts)
    assert found == [expected(*analyse(text)) for text in texts]


@given(TEXTS)
def test_running_ngrams_agree_with_scikit_learn(texts):
    analyse = CountVectorizer(analyzer="char", ngram_range=(2, 4)).build_analyzer()
    found = counts(CharNgrams(sizes=(2, 4), across_words=True), texts)
    assert found == [expected(*analyse(f" {text} ")) for text in texts]


@given(TEXTS)
def test_phrases_agree_with_scikit_learn(texts):
    analyse = CountVectorizer(token_pattern=r"\w+", ngram_range=(2, 3)).build_analyzer()
    theirs = [Counter(analyse(text)) for text in texts]
    assert products(counts(Phrases(sizes=(2, 3)), texts)) == products(theirs)


def test_pairs_of_characters_are_words_where_there_are_no_spaces():
    assert products(counts(Words(), ["比赛", "赛比", "比 赛"])) == [[3, 2, 2], [2, 3, 2], [2, 2, 2]]


@pytest.mark.parametrize(
    ("language", "text", "stems"),
    [
        (
            "en",
            "The interest rates climb as fire crews arrive",
            "interest rate climb fire crew arriv",
        ),
        ("es", "El trabajo del estado y las economías", "trabaj estad econom"),
        ("eu", "etxeak eta etxean", "etxe etxean"),
        ("de", "Die Häuser und das Haus", "haus haus"),
        ("tr", "KIŞLAR ve kışlar", "kış kış"),
        ("yo", "àwọn ilé", "àwọn ilé"),
        ("und", "the houses", "the houses"),
    ],
)
def test_stems(language, text, stems):
    assert counts(Stems(), [text], language) == [expected(*stems.split())]


def test_stems_take_a_language_and_a_list_of_their_own(tmp_path):
    (tmp_path / "stop.txt").write_text("Reuters\nsaid\n")
    stems = Stems(language="English", stop_words=tmp_path / "stop.txt", function_words=False)
    assert stems.stop_words == ("Reuters", "said")
    assert counts(stems, ["the houses, REUTERS said"]) == [expected("the", "hous")]


@pytest.mark.parametrize("base", [awacate.DocumentProcessor, Words, Stems])
def test_terms_is_called_once_for_each_distinct_word(base):
    calls = []

    @attrs.frozen
    class Ends(base):
        def terms(self, word, language):
            calls.append((word, language))
            return [word[0], word[-1]]

    assert counts(Ends(), ["goal goal", "goal run"], "en") == [
        expected(*"glgl"),
        expected(*"glrn"),
    ]
    assert calls == [("goal", "en"), ("run", "en")]


def test_a_union_keeps_its_blocks_apart():
    union = Union(parts=["words", Words(fold_accents=True), "phrases"], scales=[1, 0.5, 2])
    batch = Batch(["a b"])
    blocks = union.process(batch, union.fit([batch]))
    assert [(b.name, b.scale) for b in blocks] == [("words", 1), ("words+", 0.5), ("phrases", 2)]


def test_a_dense_block_is_joined_unweighted():
    @attrs.frozen
    class Length(awacate.DocumentProcessor):
        def process(self, batch, state):
            return [awacate.Vectors("length", np.array([[len(t) / 9, 1] for t in batch.texts]))]

    seen = []

    @attrs.frozen
    class Spy(SVM):
        def fit(self, X, y, rng):
            seen.extend(sorted(X.toarray().tolist()))
            return super().fit(X, y, rng)

    system = awacate.CategorisationSystem(processor=Union(parts=[Length(), Words()]), learner=Spy())
    system.train(["a", "a a a a a"], ["short", "long"])
    assert np.allclose(seen, [[1 / 9, 1, 1], [1, 1, 1]])


def test_a_neutral_stem_is_the_ngram_in_fewest_documents():
    # " ru" and "run" are in three documents; "unn", "nni", "nin" in two; "nne" in one.
    texts = ["running", "runner ring", "run cunning a", "singer"]
    found = counts(NeutralStems(size=3), texts)
    assert found[:3] == [expected("nni"), expected("nne", " ri"), expected("un ", " cu", " a ")]


@pytest.mark.parametrize("algorithm", [a for a in Stemmer.algorithms() if "porter" not in a])
def test_every_snowball_stemmer_is_reached_by_its_language(algorithm):
    code = language_code({"sesotho": "Southern Sotho", "nepali": "nep"}.get(algorithm, algorithm))
    words = [
        "houses",
        "casas",
        "maisons",
        "häusern",
        "kitaplar",
        "книгами",
        "βιβλίων",
        "المكتبات",
        "किताबों",
        "kućama",
    ]
    stems = [Stems().terms(word, code)[0] for word in words]
    assert stems == Stemmer.Stemmer(algorithm).stemWords(words)
    assert Stemmer.Stemmer(code)


@pytest.mark.parametrize(
    ("language", "words"),
    {
        "en": "the of",
        "de": "der und",
        "fr": "l' qu' les",
        "es": "él los",
        "eu": "eta da",
        "ar": "في مِن",
    }.items(),
)
def test_function_words_are_dropped(language, words):
    assert counts(Stems(fold_accents=True), [words], language) == [{}]
