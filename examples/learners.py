"""Three ways to a learner of your own.

awacate --plugin examples/learners.py compare articles.csv --vary learner.use=centroid,log-ratio
"""

import attrs
import numpy as np

import awacate
from awacate.learners import NaiveBayes


@attrs.frozen
class Centroid(awacate.Learner, name="centroid"):
    """From nothing: `fit` and `score`."""

    def fit(self, X, y, rng):
        return {"means": np.stack([X[y == c].mean(axis=0) for c in range(y.max() + 1)])}

    def score(self, X, state):
        return X @ state["means"].T


@attrs.frozen
class LogRatio(awacate.LinearLearner, name="log-ratio"):
    """From weights alone."""

    def weights(self, X, y, rng):
        means = np.stack([X[y == c].mean(axis=0) for c in range(y.max() + 1)]) + 1e-3
        return np.log(means / means.mean(axis=0)).T, np.zeros(len(means))


@attrs.frozen
class FlatBayes(NaiveBayes, name="flat-bayes"):
    """From a built-in one, with one more option and one method changed."""

    prior: float = awacate.option(0.0, "How much the classes' sizes count.", minimum=0)

    def weights(self, X, y, rng):
        weights, bias = super().weights(X, y, rng)
        return weights, self.prior * bias
