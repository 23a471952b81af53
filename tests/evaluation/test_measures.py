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
