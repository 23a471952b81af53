import json
import math
import shutil

import attrs
import numpy as np
import pytest
from scipy.sparse import csr_array

import awacate
from awacate import CategorisationSystem, Documents
from awacate.components.options import build
from awacate.testing import check_classifier

pytestmark = [pytest.mark.xdist_group("embeddings"), pytest.mark.slow]


@pytest.fixture
def transformer(tiny_encoder):
    return build("classifier", {"use": "transformer", "model": tiny_encoder, "rate": 3e-3})


@pytest.fixture
def rounds(monkeypatch):
    """The number of texts, the rows of all its steps and the rate of each fine-tuning."""
    from awacate_embeddings import fine_tuning

    seen, fine_tune = [], fine_tuning.fine_tune

    def watched(network, texts, y, multi_label, steps, rate, precision):
        seen.append((len(texts), np.concatenate(steps), rate))
        return fine_tune(network, texts, y, multi_label, steps, rate, precision)

    monkeypatch.setattr(fine_tuning, "fine_tune", watched)
    return seen


def labels_of(documents):
    names = sorted({label for document in documents for label in document.labels})
    return csr_array([[name in d.labels for name in names] for d in documents]), names


def test_it_keeps_to_the_interface(transformer, news):
    check_classifier(transformer, news)


def test_best_is_fine_tuned_once_and_its_file_stands_alone(
    tiny_encoder, news, rounds, told, tmp_path
):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    member = {"model": str(folder), "rate": 3e-3, "tokens": 8}
    system = CategorisationSystem.from_config("best", {"classifier": {"members": {"1": member}}})
    model = system.train(news)
    (fold, first, _), (whole, second, _) = rounds
    assert (fold, whole, model.is_calibrated) == (192, 240, True)
    assert len(second) < 0.3 * len(first)
    assert len(set(second)) > whole - fold
    assert told.mention("first 8 tokens", "all of 0%")
    model.save(tmp_path / "model")
    shutil.rmtree(folder)
    texts = [attrs.evolve(document, language="zh") for document in news]  # Its share is then 0.8.
    assert awacate.load(tmp_path / "model").classify(texts) == model.classify(texts)


def test_a_run_goes_on_only_from_one_with_fewer_documents_and_their_labels(
    transformer, news, rounds, monkeypatch
):
    monkeypatch.setattr("awacate_embeddings.fine_tuning.has_collapsed", lambda *_: False)
    (y, names), rows, rng = labels_of(news), np.arange(len(news)), np.random.default_rng(0)
    for some, labels in (rows[20:], y), (rows, y[np.roll(rows, 1)]), (rows, y):
        documents = Documents.of(news, in_training=True)
        transformer.fit(documents.take(rows[:200]), y[:200], names, rng)
        transformer.fit(documents.take(some), labels[some], names, rng)
    assert [rate / transformer.rate for *_, rate in rounds[1::2]] == [1, 1, 0.5]


def test_a_missing_folder_is_named(news):
    with pytest.raises(awacate.PluginError, match=r"^there is no folder \./none"):
        CategorisationSystem(classifier={"use": "transformer", "model": "./none"}).train(news)


def test_a_label_that_the_fold_lacked_joins_the_others(transformer, news, monkeypatch):
    news = sorted(news, key=lambda document: document.labels[0] == "culture")
    documents, (y, names) = Documents.of(news, in_training=True), labels_of(news)
    assert names[0] == "culture"
    rng = np.random.default_rng(0)
    first = transformer.fit(documents.take(np.arange(200)), y[:200, 1:], names[1:], rng)["head"]
    monkeypatch.setattr("awacate_embeddings.fine_tuning.fine_tune", lambda *_: True)  # No steps.
    head = transformer.fit(documents, y, names, rng)["head"]
    assert first["weight"].all()
    assert head["weight"].tolist() == [[0] * 32, *first["weight"].tolist()]
    assert head["bias"] == pytest.approx([math.log(40.5 / 241), *first["bias"]])


def test_a_collapse_is_noticed(transformer, news, rounds, told):
    system = CategorisationSystem.from_config(
        "fast", {"classifier": attrs.evolve(transformer, rate=50)}
    )
    with pytest.raises(awacate.ConfigError, match="learnt nothing, at two rates"):
        system.train(news)
    assert [rate for *_, rate in rounds] == [50, 12.5]
    assert told.mention("collapsed at a rate of 50")


def test_collapse_by_hand():
    from awacate_embeddings.fine_tuning import _blind_loss, has_collapsed

    y = csr_array(np.array([[1, 0], [1, 0], [0, 1], [0, 1]], bool))
    assert [_blind_loss(y, many) for many in (False, True)] == pytest.approx(np.log([2, 4]))
    for steps, patience in (100, 100), (200, 150), (1000, 500):
        assert not has_collapsed([1.0] * (patience - 1), steps, 1.0)
        assert has_collapsed([1.0] * patience, steps, 1.0)
    assert not has_collapsed([1.0] * 130 + [0.9] * 20, 200, 1.0)
    assert has_collapsed([0.3] * 150 + [1.0] * 20, 200, 1.0)
    assert not has_collapsed([1.0] * 9, 9, 1.0)  # Too few to tell.
    assert has_collapsed([1.0, math.nan], 200, 1.0)


def test_a_pass_has_each_document_once():
    from awacate_embeddings.fine_tuning import batches

    rng = np.random.default_rng(0)
    for size in rng.integers(1, 2000, 20):
        found = list(batches(np.arange(size), rng.integers(1, 128, size), 16, rng))
        assert sorted(np.concatenate(found)) == list(range(size))
        assert len(found) == math.ceil(size / 16)


def test_scores_are_those_of_transformers_and_the_file_names_no_code(transformer, news):
    import torch
    from transformers import AutoModel, AutoTokenizer

    transformer = attrs.evolve(transformer, precision="float32")
    state = transformer.fit(news, *labels_of(news), np.random.default_rng(0))
    foreign = {"_attn_implementation": "their/kernels", "attn_implementation": "their/kernels"}
    state["config"] = json.dumps(json.loads(state["config"]) | foreign)
    found = transformer.score([*news[:9], awacate.Document("12 ?")], transformer.prepare(state))
    peer, texts = AutoModel.from_pretrained(transformer.model), [d.content for d in news[:9]]
    peer.load_state_dict({name: torch.tensor(own) for name, own in state["encoder"].items()})
    given = AutoTokenizer.from_pretrained(transformer.model)(
        texts, padding=True, return_tensors="pt"
    )
    vectors, mask = peer(**given).last_hidden_state.detach().numpy(), given.attention_mask.numpy()
    means = vectors.mean(axis=1, where=mask[..., None] > 0)
    expected = means @ state["head"]["weight"].T + state["head"]["bias"]
    assert found[:9] == pytest.approx(expected, abs=1e-4)
    assert np.isneginf(found[9]).all()
