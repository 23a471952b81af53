import json
import re
from string import ascii_lowercase

import numpy as np
import pytest

import awacate
from awacate.components.options import build
from awacate.testing import check_processor

pytestmark = [pytest.mark.xdist_group("embeddings"), pytest.mark.slow]


def test_embeddings_keep_to_the_interface(tiny_encoder):
    processor = build("processor", {"use": "embeddings", "model": tiny_encoder})
    check_processor(processor)
    state = processor.fit([])
    with pytest.raises(awacate.PluginError, match=r"transformers==.* other vectors"):
        processor.prepare(state | {"probe": -state["probe"]})


@pytest.mark.parametrize(("precision", "distance"), [("float32", 1e-5), ("auto", 0.03)])
def test_the_vectors_are_those_of_sentence_transformers(news, precision, distance):
    from sentence_transformers import SentenceTransformer

    processor = build("processor", {"use": "embeddings", "precision": precision})
    texts = [document.content for document in news[:20]] + ["", "word " * 500]
    found = processor.prepare(processor.fit([]))["encoder"](texts)
    expected = SentenceTransformer(processor.model).encode(texts, normalize_embeddings=True)
    assert np.linalg.norm(found - expected, axis=1).max() < distance


def test_a_static_model_reads_whole_texts(tmp_path, monkeypatch):
    from huggingface_hub.errors import EntryNotFoundError
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer
    from tokenizers.models import BPE

    letters = Tokenizer(BPE({letter: n for n, letter in enumerate(ascii_lowercase)}, []))
    static = StaticEmbedding(letters, embedding_dim=8)
    SentenceTransformer(modules=[static]).save(str(tmp_path), create_model_card=False)
    processor = build("processor", {"use": "embeddings", "model": str(tmp_path)})
    check_processor(processor)
    encode = processor.prepare(processor.fit([]))["encoder"]
    short, long = encode(["ab", "a" * 9000 + "b" * 9000])
    assert long == pytest.approx(short, abs=1e-3)

    def download(model, name, revision):
        if not (tmp_path / name).exists():
            raise EntryNotFoundError(name)
        return f"snapshots/f00/{name}"

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    from awacate_embeddings.hub import revision_of

    assert revision_of("on/the-hub", "main") == ("on/the-hub", "f00")


def test_a_language_with_no_training_documents_is_served(news, tmp_path):
    spanish = [document for document in news if document.language == "es"]
    awacate.CategorisationSystem.from_config("accurate").train(spanish).save(tmp_path / "model")
    found = awacate.load(tmp_path / "model").classify(
        ["球队赢得了足球比赛", "明天有大雨和强风", ""]
    )
    assert [prediction.labels for prediction in found] == [["sport"], ["weather"], []]


def test_the_hubs_commit_is_recorded():
    assert re.fullmatch("[0-9a-f]{40}", build("processor", "embeddings").fit([])["revision"])


def test_a_folder_must_be_unchanged_and_bring_no_code(tmp_path):
    (tmp_path / "modules.json").write_text(json.dumps([{"type": "their_code.Model", "path": ""}]))
    processor = build("processor", {"use": "embeddings", "model": str(tmp_path)})
    from awacate_embeddings.hub import revision_of

    state = dict(zip(("source", "revision"), revision_of(str(tmp_path), "main"), strict=True))
    with pytest.raises(awacate.PluginError, match=r"would run the code of their_code\.Model"):
        processor.prepare(state)
    (tmp_path / "modules.json").write_text("[]")
    with pytest.raises(awacate.PluginError, match="not the one that this was trained with"):
        processor.prepare(state)


def test_accurate_on_a_small_corpus(corpora):
    train, test = (awacate.read_corpus(corpora / f"sib-es-eu/{s}.jsonl") for s in ("train", "test"))
    smaller = "classifier.members.1.processor.model=" + build("processor", "embeddings").model
    model = awacate.CategorisationSystem.from_config("accurate", smaller).train(train)
    assert awacate.evaluate(model, test).micro_f1 >= 0.84  # `default` scores 0.8.
