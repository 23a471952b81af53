import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from awacate.text import Batch, Folding


def words(text, **folding):
    batch = Batch([text])
    distinct = batch.words(Folding(**folding))
    return [distinct[number] for number in batch.tokens.numbers]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The EU's 5G plan, a re-run.", "the eu s 5g plan a re run"),
        ("l'économie l’économie lʼéconomie", "l économie l économie l économie"),
        ("STRASSE Straße ΟΔΟΣ οδος", "strasse strasse οδοσ οδοσ"),
        ("İSTANBUL Istanbul ıstanbul i̇stanbul", "istanbul istanbul istanbul istanbul"),
        ("Ｆｕｌｌ ﬁne co\u00adoperate", "full fine cooperate"),
        ("हिन्दी समाचार", "हिन्दी समाचार"),
        ("ọ̀rọ̀ àwọn", "ọ̀rọ̀ àwọn"),
        ("كَتَبَ كـتـب שָׁלוֹם", "كتب كتب שלום"),
        ("می\u200cروم", "میروم"),
        ("球队won比赛。", "球 队 won 比 赛"),
        ("コンピューターを使う ｶﾞｽ", "コンピューター を 使 う ガス"),
        ("ทีมชนะเกม", "ที ม ช นะ เก ม"),
        ("ខ្មែរ", "ខ្មែ រ"),
        ("한국어 뉴스", "한국어 뉴스"),
        ("goal⚽⚽ 5€", "goal ⚽ ⚽ 5 €"),
        ("see https://a.example/x?y=1 and WWW.b.example, then", "see and then"),
        ("见http://a.example/x新闻", "见 新 闻"),
        ("ratio 3:4 www awww.yes", "ratio 3 4 www awww yes"),
        ("a\0b\ud800c", "a b c"),
        (" ?! \u0301", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == unicodedata.normalize("NFC", expected).split()


def test_turkish_rules_apply_only_to_turkish():
    assert words("ISPARTA İzmir ılık", language="tr") == ["ısparta", "izmir", "ılık"]
    assert words("ISPARTA İzmir ılık", language="de") == ["isparta", "izmir", "ilik"]


def test_digits_and_accents_can_be_folded_away():
    assert words("5G año 2031", drop_digits=True) == ["g", "año", ""]
    assert words("Año ёж हिन्दी ガス", fold_accents=True) == ["ano", "еж", "हिन्दी", "ガス"]


def test_only_clusters_that_touch_are_joined():
    assert Batch(["球队，赢得 a得"]).tokens.joined.tolist() == [0, 1, 0, 1, 0, 0]
    assert Batch(["球", "队"]).tokens.joined.tolist() == [0, 0]


def test_numbers_signs_and_urls_are_not_letters():
    texts = ["2031-04-05 18:30", "?! 5€", "https://a.example/b", "", "a", "球"]
    assert Batch(texts).tokens.has_letters.tolist() == [0, 0, 0, 0, 1, 1]


def test_a_pile_of_marks_is_cut_short():
    assert len(words("x" + "\u0316\u0301" * 50_000)[0]) == 31


SCRIPTS = "aZéÅñİıßΣςйЙọ̀ệक़िह्한글がガ球ทีำเكَ1 .'’\n⚽"


@given(st.text(SCRIPTS))
def test_composed_and_decomposed_texts_have_the_same_words(text):
    assert words(unicodedata.normalize("NFC", text)) == words(unicodedata.normalize("NFD", text))


@given(st.lists(st.text() | st.text(SCRIPTS), max_size=5))
def test_tokens_point_at_their_words_whatever_the_other_texts(texts):
    batch = Batch(texts)
    tokens = batch.tokens
    spellings = tokens.words.packed().text().split("\n")[1:-1]
    assert len(set(spellings)) == len(spellings) == len(batch.words(Folding()))
    for number, text in enumerate(texts):
        own = range(tokens.offsets[number], tokens.offsets[number + 1])
        found = [text[tokens.starts[n] : tokens.ends[n]] for n in own]
        assert found == [spellings[tokens.numbers[n]] for n in own]
        assert list(map(Folding(), found)) == words(text)
