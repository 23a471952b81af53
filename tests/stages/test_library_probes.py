import hashlib

import pytest
import Stemmer

import awacate
from awacate.processors import Stems, stems
from awacate.processors.probe_words import probe_words


def without(monkeypatch, missing):
    """As a release of PyStemmer that lacks a language."""
    real = Stemmer.Stemmer
    monkeypatch.setattr(
        stems.Stemmer, "Stemmer", lambda name, size: real("none" if name == missing else name, size)
    )


@pytest.mark.parametrize("processor", ["stems", {"use": "union", "parts": ["words", "stems"]}])
def test_a_stemmer_must_be_the_same_in_the_trained_languages(
    news, tmp_path, monkeypatch, processor
):
    model = awacate.CategorisationSystem(processor=processor).train(news)
    model.save(tmp_path / "model")
    without(monkeypatch, "fr")
    assert awacate.load(tmp_path / "model").classify(news) == model.classify(news)
    without(monkeypatch, "eu")
    with pytest.raises(awacate.PluginError, match=r"'eu' differently\. Install PyStemmer==\d"):
        awacate.load(tmp_path / "model")


def test_a_state_with_no_probe_is_accepted():
    assert Stems().prepare({"function_words": {}})


def test_the_words_are_those_that_saved_models_were_probed_with():
    assert hashlib.sha256(" ".join(probe_words()).encode()).hexdigest()[:8] == "d5d279e4"
