"""No fast path passes over what a subclass has changed."""

import attrs
import numpy as np
import pytest

import awacate
from awacate.learners import KNN, SVM, KernelSVM, NaiveBayes, Profile, Rocchio
from awacate.testing import check_learner

DECOMPOSERS = ["auto", "one-to-all", "pairwise", "ecoc"]
LINEAR = [SVM, NaiveBayes, Rocchio]


def overriding(base, method):
    """A subclass with an option, which makes one method prefer the least likely class."""

    def flipped(self, *arguments):
        if method == "fit":
            X, y, rng = arguments
            return base.fit(self, X, (y + self.contrary) % (y.max() + 1), rng)
        found = getattr(base, method)(self, *arguments)
        if not self.contrary:
            return found
        return tuple(-part for part in found) if method == "weights" else 1 - found

    body = {method: flipped, "contrary": False, "__annotations__": {"contrary": bool}}
    return attrs.frozen(type("Contrary", (base,), body, name="contrary-for-tests"))


@pytest.mark.parametrize("decomposer", DECOMPOSERS)
@pytest.mark.parametrize(
    ("base", "method"),
    [(base, m) for base in [*LINEAR, KNN, Profile, KernelSVM] for m in ("fit", "score")]
    + [(base, "weights") for base in LINEAR],
)
def test_an_override_holds_in_every_decomposer_and_in_the_file(
    base, method, decomposer, news, tmp_path
):
    three = [d for d in news if d.labels[0] in ("sport", "weather", "science")]
    cls, accuracies = overriding(base, method), []
    for contrary in False, True:
        changes = {"learner": cls(contrary=contrary), "decomposer": decomposer}
        awacate.CategorisationSystem.from_config("fast", changes).train(three).save(tmp_path / "m")
        accuracies.append(awacate.evaluate(awacate.load(tmp_path / "m"), three).accuracy)
    assert accuracies[0] > 0.85
    assert accuracies[1] < 0.15


def test_a_linear_learner_needs_only_weights():
    @attrs.frozen
    class Means(awacate.LinearLearner, name="means-for-tests"):
        def weights(self, X, y, rng):
            means = np.stack([X[y == c].mean(axis=0) for c in range(y.max() + 1)])
            return means.T, -(means**2).sum(axis=1) / 2

    check_learner(Means())
