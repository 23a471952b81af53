import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

import awacate
from awacate.components.options import build
from awacate.testing import check_learner


def test_it_keeps_to_the_interface():
    check_learner(build("learner", "kernel-ridge"))


@pytest.mark.parametrize("landmarks", [30, 1000])
def test_it_agrees_with_scikit_learn(landmarks):
    rng = np.random.default_rng(0)
    X, new, y = rng.normal(1, size=(90, 6)), rng.normal(1, size=(20, 6)), np.arange(90) % 7 % 3
    learner = build("learner", {"use": "kernel-ridge", "gamma": 0.7, "landmarks": landmarks})
    state = learner.prepare(learner.fit(csr_array(X), y, rng))
    targets, (own, others) = 2.0 * np.eye(3)[y] - 1, (normalize(v - X.mean(0)) for v in (X, new))
    peer = KernelRidge(alpha=0.3, kernel="rbf", gamma=0.7)
    if landmarks < len(X):
        features = Nystroem(gamma=0.7, n_components=landmarks).fit(state["landmarks"]).transform
        peer, own, others = Ridge(0.3, fit_intercept=False), features(own), features(others)
    expected = peer.fit(own, targets - targets.mean(0)).predict(others) + targets.mean(0)
    assert learner.score(csr_array(new), state) == pytest.approx(expected, abs=2e-3)


def test_terms_are_refused():
    with pytest.raises(awacate.ConfigError, match="use the learner 'svm'"):
        build("learner", "kernel-ridge").fit(csr_array((2, 50_000)), np.arange(2), None)
