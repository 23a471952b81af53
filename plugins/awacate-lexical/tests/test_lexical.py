import os
from pathlib import Path

import pytest
import simplemma

import awacate
from awacate.testing import check_processor
from awacate_lexical import Concepts, Lemmas

needs_wordnet = pytest.mark.skipif(
    not Path("/usr/share/wordnet").is_dir() and not os.environ.get("CI"),
    reason="needs Debian's wordnet-base",
)


def test_lemmas_keep_to_the_interface():
    check_processor(Lemmas())


@pytest.mark.parametrize(
    ("language", "words", "lemmas"),
    [
        ("en", "mice bought", "mouse buy"),
        ("es", "tuvieron leyes", "tener ley"),
        ("eu", "etxeak", "etxeak"),
    ],
)
def test_lemmas(language, words, lemmas):
    assert Lemmas().stems([*words.split(), ""], language, {}) == [*lemmas.split(), ""]


@needs_wordnet
def test_concepts_keep_to_the_interface():
    check_processor(Concepts())


@needs_wordnet
def test_synonyms_are_one_concept():
    system = awacate.CategorisationSystem.from_config(
        "fast", {"processor": Concepts(language="en")}
    )
    model = system.train(["the cars", "a doctor"], ["motor", "health"])
    found = model.classify(["automobiles", "physician", "teapot"])
    assert [prediction.labels for prediction in found] == [["motor"], ["health"], []]


def test_a_folder_of_ones_own_is_needed_only_for_training(tmp_path):
    for part in "verb", "adj", "adv":
        (tmp_path / f"index.{part}").write_text("  1 a licence\n")
    (tmp_path / "index.noun").write_text(
        "peak n 2 1 @ 2 1 00000007 00000009\ntop n 1 0 1 1 00000007\n"
    )
    system = awacate.CategorisationSystem.from_config(
        "fast", {"processor": Concepts(language="en", wordnet=tmp_path)}
    )
    system.train(["peak", "valley"], ["high", "low"]).save(tmp_path / "model")
    (tmp_path / "index.noun").unlink()
    assert awacate.load(tmp_path / "model").classify(["top"])[0].labels == ["high"]
    with pytest.raises(awacate.ConfigError, match="wordnet-base"):
        Concepts(wordnet=tmp_path / "nowhere").fit([])


@pytest.mark.parametrize("processor", [Lemmas, pytest.param(Concepts, marks=needs_wordnet)])
def test_another_release_is_refused_only_if_its_lemmas_differ(processor, monkeypatch):
    processor = processor(language="en")
    state = processor.fit([]) | {"library_version": "0.1"}
    processor.prepare(state)
    monkeypatch.setattr(simplemma, "lemmatize", lambda word, language: word)
    with pytest.raises(awacate.PluginError, match=r"'en' differently. Install simplemma==0\.1"):
        processor.prepare(state)
