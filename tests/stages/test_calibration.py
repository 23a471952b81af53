import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from awacate import HeldOut
from awacate.decisions import Calibrated
from awacate.decisions.logistic import fit_logistic, fit_temperature, sigmoid, softmax
from awacate.learners import SVM, Blend, NaiveBayes


def drawn(rng, factor, documents=6000):
    """Scores, and classes drawn from the softmax of `factor` times them."""
    scores = rng.normal(size=(documents, 4))
    return scores, (factor * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


def test_the_logistic_fit_agrees_with_scikit_learn(rng):
    features = rng.normal(size=(300, 3))
    outcomes = rng.random(300) < sigmoid(features @ [2, -1, 0])
    theirs = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10).fit(features, outcomes)
    assert np.allclose(
        fit_logistic(features, outcomes, np.zeros(3), np.full(3, 2)), theirs.coef_, atol=1e-4
    )


def test_the_temperature_by_hand():
    # Right three times in four by a gap of 1: the factor is the log of 3.
    factor, loss = fit_temperature(np.array([[1.0, 0]] * 4), np.eye(2, dtype=bool)[[0, 0, 0, 1]])
    assert (factor, loss) == pytest.approx(
        (np.log(3), -0.75 * np.log(0.75) - 0.25 * np.log(0.25)), abs=1e-3
    )


@pytest.mark.parametrize("unit", [0.01, 1, 500])
def test_the_true_probabilities_are_recovered_at_any_scale(rng, unit):
    scores, y = drawn(rng, 2)
    held_out = HeldOut(unit * scores, csr_array(np.eye(4, dtype=bool)[y]), ["es"] * len(y))
    state = Calibrated().fit(held_out.labels, False, held_out)
    probabilities = Calibrated().rescale(held_out.scores, held_out.languages, state)
    assert np.abs(probabilities - softmax(2 * scores)).mean() < 0.01
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert np.array_equal(probabilities.argmax(axis=1), scores.argmax(axis=1))


def test_a_harder_language_gets_lower_probabilities(rng):
    scores, y = map(np.concatenate, zip(drawn(rng, 4), drawn(rng, 1), strict=True))
    held_out = HeldOut(scores, csr_array(np.eye(4, dtype=bool)[y]), ["es"] * 6000 + ["eu"] * 6000)
    top = (
        Calibrated()
        .rescale(scores, held_out.languages, Calibrated().fit(held_out.labels, False, held_out))
        .max(axis=1)
    )
    right = scores.argmax(axis=1) == y
    assert np.allclose(
        top.reshape(2, -1).mean(axis=1), right.reshape(2, -1).mean(axis=1), atol=0.02
    )


def test_a_rare_label_applies_at_a_lower_probability():
    labels = csr_array(np.arange(500)[:, None] < [500, 3])
    state = Calibrated().fit(labels, True, None)
    assert Calibrated().choose(np.array([[0.3, 0.3], [0.5, 0.1]]), state).tolist() == [
        [0, 1],
        [1, 0],
    ]


def test_merged_weights_score_as_the_members_do(problem, rng):
    blend, mix = Blend(), Blend(shares=(0.7, 0.3))
    apart, merged = (b.fit(problem.unit, problem.y, np.random.default_rng(0)) for b in (blend, mix))
    assert "members" not in merged
    found = mix.score(problem.unit, merged)
    assert np.allclose(found, mix.score(problem.unit, apart), atol=1e-4)
    svm, bayes = (
        m.score(problem.unit, s)
        for m, s in zip((SVM(), NaiveBayes()), apart["members"], strict=True)
    )
    svm, bayes = (scores - scores.mean(axis=1, keepdims=True) for scores in (svm, bayes))
    assert np.allclose(
        mix.score(problem.unit, apart), 0.7 * svm + 0.3 * bayes * svm.std() / bayes.std(), atol=1e-4
    )
