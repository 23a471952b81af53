"""A corpus is tokenised and counted once, and each fold still learns from its own rows alone."""

from collections import Counter

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import awacate
from awacate import CategorisationSystem, Document
from awacate.classifiers import Documents
from awacate.processors import CharNgrams
from awacate.text import Batch, Folding, TokenisedTexts, batch, term_index, tokenised, tokeniser


@pytest.fixture
def tokenised_texts(monkeypatch):
    seen = Counter()

    def tokenise(texts):
        seen.update(texts)
        return tokeniser.tokenise(texts)

    for module in batch, tokenised:
        monkeypatch.setattr(module, "tokenise", tokenise)
    return seen


@pytest.mark.parametrize("preset", ["default", "fast", "1p1c", "np1c", "npnc"])
def test_each_text_is_tokenised_once(preset, news, tokenised_texts):
    corpus = [attrs.evolve(d, text=d.text * 3, language=None) for d in news]
    model = CategorisationSystem.from_config(
        preset, "decision=calibrated", "identifier=adaptive"
    ).train(corpus)
    assert tokenised_texts == Counter(document.content for document in corpus)
    tokenised_texts.clear()
    model.classify(corpus[:1])
    assert tokenised_texts == {corpus[0].content: 1}


def test_folds_languages_and_members_share_one_count(news):
    seen = Counter()

    @attrs.frozen
    class Watched(CharNgrams):
        def process(self, batch, state):
            seen.update(batch.texts)
            return super().process(batch, state)

    members = ["pipeline", {"use": "pipeline", "learner": "knn"}]
    CategorisationSystem(
        topology="per-language",
        processor=Watched(),
        classifier={"use": "ensemble", "members": members},
    ).train(news)
    assert seen == Counter(document.content for document in news)


@pytest.mark.parametrize("segment", [2_000_000, 300])
def test_a_fold_learns_what_its_documents_alone_would_teach(segment, news, monkeypatch):
    monkeypatch.setattr(term_index, "_SEGMENT_TERMS", segment)
    monkeypatch.setattr(batch.batch_slices, "__defaults__", (25, 1 << 20))
    changes = {"processor": "union", "learner": "rocchio", "selector": "min-frequency"}
    pipeline = CategorisationSystem.from_config("fast", changes).settings.classifier_for(None)
    names, rows = sorted({d.labels[0] for d in news}), np.arange(0, len(news), 3)
    y = awacate.Matrix(np.array([[name in news[n].labels for name in names] for n in rows]))
    whole = Documents.of(news, in_training=True)
    shared, alone = (
        pipeline.fit(own, y, names, np.random.default_rng(0))
        for own in (whole.take(rows), [news[n] for n in rows])
    )
    assert shared.features.width == alone.features.width
    assert np.allclose(pipeline.score(whole, shared), pipeline.score(news, alone), atol=1e-5)


def spelt(tokens):
    words = Batch([], tokens=tokens).words(Folding())
    own = tokens.offsets, tokens.starts, tokens.ends, tokens.joined, tokens.has_letters
    return [words[number] for number in tokens.numbers], len(words), [a.tolist() for a in own]


TEXTS = st.lists(st.text("ab1 球队.é", max_size=12), min_size=1, max_size=8)


@given(TEXTS, st.randoms())
def test_a_batch_of_kept_tokens_is_as_if_tokenised_anew(texts, random):
    rows = np.array(sorted(random.sample(range(len(texts)), random.randint(1, len(texts)))))
    cuts = [[(0, text.find(" ") + 1), (text.rfind(" ") + 1, len(text))] for text in texts]
    kept = TokenisedTexts(texts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch.batch_slices, "__defaults__", (3, 1 << 20))
        kept.keep_tokens()
    for spans in None, np.array(cuts)[rows]:
        found = kept.batch(rows, spans=spans)
        assert spelt(found.tokens) == spelt(Batch(found.texts).tokens)
        openings = found.openings(2)
        assert spelt(openings.tokens) == spelt(Batch(openings.texts).tokens)


def test_an_opening_counts_two_clusters_as_a_word():
    texts = ["one, two; three", "球队赢得比赛", "", "x"]
    assert Batch(texts).openings(2).texts == ["one, two", "球队赢", "", "x"]


def test_lead_sees_only_the_opening():
    system = CategorisationSystem.from_config("fast", {"processor": {"use": "lead", "words": 2}})
    model = system.train([Document("goal now tax", "sport"), Document("tax now goal", "money")])
    found = model.classify(["goal x tax tax", "tax x goal goal", "x y goal"])
    assert [own.labels for own in found] == [["sport"], ["money"], []]


def test_single_clusters_are_ngrams_whatever_else_is_in_the_batch():
    def terms(*texts):
        batch, processor = Batch(list(texts)), CharNgrams()
        (block,) = processor.blocks(batch, processor.fit([]))
        return np.diff(block.count(batch.tokens).offsets).tolist()

    # " go", "go " and " go "; then each cluster between blanks, each alone, and their pair.
    assert terms("go") == [3]
    assert terms("go", "足球") == [3, 5]
