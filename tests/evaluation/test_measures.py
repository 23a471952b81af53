import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

import awacate
from awacate.evaluation.measures import Evaluation, Outcome


def evaluation(truths, predictions, languages=None):
    rows = zip(truths, predictions, languages or ["es"] * len(truths), strict=True)
    return Evaluation([Outcome(0, tuple(t), tuple(p), {}, code) for t, p, code in rows])


def test_measures_by_hand():
    found = evaluation(["a", "a", "a", "b", "c"], ["a", "a", "b", "b", ""], ["es"] * 3 + ["eu"] * 2)
    a = found.categories["a"]
    assert (a.tp, a.fp, a.fn, a.tn) == (2, 0, 1, 2)
    assert (a.precision, a.recall, a.f1, a.error) == (1, 2 / 3, 4 / 5, 1 / 5)
    assert (found.accuracy, found.micro_f1, found.micro.error) == (3 / 5, 6 / 9, 3 / 15)
    assert found.macro_f1 == pytest.approx((4 / 5 + 2 / 3 + 0) / 3)
    assert {code: part.accuracy for code, part in found.by_language().items()} == {
        "es": 2 / 3,
        "eu": 0.5,
    }


LABELS = st.sets(st.sampled_from("abcd"))


@given(st.lists(st.tuples(LABELS, LABELS)))
def test_measures_agree_with_scikit_learn(pairs):
    truths, predictions = zip(({"a"}, {"b"}), *pairs, strict=True)
    binarise = MultiLabelBinarizer().fit(truths + predictions).transform
    true, given_, ours = binarise(truths), binarise(predictions), evaluation(truths, predictions)
    for average, found in {
        "micro": [ours.micro.precision, ours.micro.recall, ours.micro_f1],
        "macro": [ours.macro("precision"), ours.macro("recall"), ours.macro_f1],
    }.items():
        theirs = metrics.precision_recall_fscore_support(
            true, given_, average=average, zero_division=0
        )
        assert np.allclose(found, theirs[:3])
    assert np.isclose(ours.micro.f(2), metrics.fbeta_score(true, given_, beta=2, average="micro"))
    assert np.isclose(ours.accuracy, metrics.accuracy_score(true, given_))
    assert np.isclose(ours.micro.error, metrics.hamming_loss(true, given_))


def test_every_labelled_document_counts(model, news, told):
    sport = next(d.text for d in news if d.labels == ("sport",))
    found = awacate.evaluate(model, [sport, sport, "", sport], ["SPORT", "gossip", "sport", None])
    assert (found.documents, found.accuracy) == (3, 1 / 3)
    assert told.mention("never saw 'gossip'")
    assert told.mention("1 document with no label")


def test_breakeven_by_hand():
    scores = [(0.9, 0.1), (0.8, 0.7), (0.3, 0.6), (0.3, 0.2)]
    found = Evaluation(
        [
            Outcome(0, (t,), (), dict(zip("ab", s, strict=True)), "es")
            for t, s in zip("abab", scores, strict=True)
        ]
    )
    assert found.breakevens == {"a": 1 / 2, "b": 1 / 2}
    assert found.micro_breakeven == 2 / 4
    tied = Evaluation([Outcome(0, (truth,), (), {"a": 0.5}, "es") for truth in "abbb"])
    assert tied.breakevens == {"a": 1 / 4, "b": 0}


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1))
def test_confusion_agrees_with_scikit_learn(pairs):
    truths, predictions = zip(*pairs, strict=True)
    cells = evaluation(truths, predictions).confusion
    theirs = metrics.confusion_matrix(truths, predictions, labels=list("abc"))
    assert [[cells[a, b] for b in "abc"] for a in "abc"] == theirs.tolist()


def test_confusion_with_many_labels_or_none():
    cells = evaluation(["ab", "a", "", "a"], ["ac", "", "", "ab"]).confusion
    assert cells == {("a", "a"): 2, ("b", "c"): 1, ("a", None): 1, (None, None): 1, (None, "b"): 1}


def test_measures_at_k_by_hand():
    ranked = dict.fromkeys("abcd", 0.5)
    found = Evaluation(
        [Outcome(0, truth, (), ranked, "es") for truth in [("a", "c", "z"), ("b",), ()]]
    )
    assert (found.precision_at(1), found.precision_at(5)) == pytest.approx((1 / 2, 3 / 10))
    assert found.recall_at(3) == pytest.approx((2 / 3 + 1) / 2)
    second = 1 / np.log2(3)
    assert found.ndcg_at(3) == pytest.approx((1.5 / (1.5 + second) + second) / 2)


@pytest.mark.parametrize("k", [1, 3, 5, 10])
def test_measures_at_k_agree_with_scikit_learn(k):
    rng = np.random.default_rng(k)
    scores, truth = rng.random((80, 30)), rng.random((80, 30)) < 0.1
    truth[np.arange(80), rng.integers(30, size=80)] = True
    found = Evaluation(
        [
            Outcome(0, tuple(true.nonzero()[0]), (), dict.fromkeys(np.argsort(-own), 0.0), "es")
            for own, true in zip(scores, truth, strict=True)
        ]
    )
    best = scores >= np.sort(scores)[:, [-k]]
    assert found.ndcg_at(k) == pytest.approx(metrics.ndcg_score(truth, scores, k=k))
    assert found.precision_at(k) == pytest.approx(
        metrics.precision_score(truth, best, average="samples")
    )
    assert found.recall_at(k) == pytest.approx(metrics.recall_score(truth, best, average="samples"))
