"""On the real corpora, the presets must not fall behind the best of the peers."""

import pytest

import awacate

# The best micro F1 of scikit-learn, fastText and Vowpal Wabbit, from tests/benchmarks/peers.py.
BEST_PEER = {
    "reuters90": 88.2,
    "20news": 87.4,
    "bhtc": 70.2,
    "masakha10": 89.2,
    "sib-es-eu": 76.0,
    "sib-en-zh": 64.5,
    "sib-scripts": 67.2,
}


@pytest.mark.parametrize("task", BEST_PEER)
def test_default_keeps_up_with_the_best_peer(corpora, task):
    train, test = (awacate.read_corpus(corpora / task / f"{s}.jsonl") for s in ("train", "test"))
    model = awacate.CategorisationSystem().train(train)
    assert 100 * awacate.evaluate(model, test).micro_f1 >= BEST_PEER[task] - 0.5
