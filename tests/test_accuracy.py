"""On the real corpora, the presets must not fall behind the best of the peers."""

import pytest

import awacate

# The best micro and macro F1 of the peers, then the best micro F1 of those that use only words.
# They come from tests/benchmarks/accuracy.py.
PEERS = {
    "reuters90": (88.2, 49.2, 88.2),
    "20news": (87.4, 86.8, 86.2),
    "bhtc": (70.2, 51.9, 65.0),
    "masakha10": (89.2, 82.3, 88.4),
    "sib-es-eu": (76.0, 71.8, 65.0),
    "sib-en-zh": (64.5, 59.2, 52.0),
    "sib-scripts": (67.2, 62.5, 53.6),
}


@pytest.mark.parametrize("task", PEERS)
def test_the_presets_beat_the_peers(corpora, task):
    train, test = (awacate.read_corpus(corpora / task / f"{s}.jsonl") for s in ("train", "test"))
    default, fast = (
        awacate.evaluate(awacate.CategorisationSystem.from_config(preset).train(train), test)
        for preset in ("default", "fast")
    )
    assert 100 * default.micro_f1 > PEERS[task][0]
    assert 100 * default.macro_f1 > PEERS[task][1]
    assert 100 * fast.micro_f1 > PEERS[task][2] - 0.3
    if task in ("bhtc", "masakha10"):
        assert default.calibration_error <= 0.04
        assert default.coverage(0.95)["precision"] >= 0.93


def test_a_minority_language_is_not_sacrificed(corpora):
    train, test = (
        awacate.read_corpus(corpora / "sib-es-eu" / f"{s}.jsonl") for s in ("train", "test")
    )
    spanish = [d for d in train if d.fields["true_language"] == "es"]
    basque = [d for d in train if d.fields["true_language"] == "eu"]
    basque = basque[:: round(len(basque) / (len(spanish) * 15 / 85))]
    tested = [d for d in test if d.fields["true_language"] == "eu"]
    alone, together = (
        awacate.evaluate(awacate.CategorisationSystem().train(documents), tested).micro_f1
        for documents in (basque, basque + spanish)
    )
    print(f"Basque alone {alone:.1%}, together {together:.1%}")
    assert together >= alone
