"""Every built-in passes the public checks, and each check can fail."""

from contextlib import nullcontext
from itertools import count

import attrs
import numpy as np
import pytest

import awacate
from awacate import testing
from awacate.components import registry
from awacate.decisions import Threshold
from awacate.decomposers import OneToAll
from awacate.distances import Beesley
from awacate.evaluation import Holdout
from awacate.identifiers import Adaptive
from awacate.learners import KNN, SVM
from awacate.processors import Words
from awacate.runtime.executor import Threads
from awacate.selectors import ChiSquare
from awacate.weightings import Counts

BUILT_IN = [
    entry
    for kind in registry.KINDS
    for entry in registry.entries(kind)
    if entry.package == "awacate" and kind != "reader"
]
NEEDED = {
    "rules": {"rules": {"sport": ["goal"], "money": {"source": "money desk"}}},
    "ensemble": {"members": ("pipeline", {"use": "pipeline", "learner": "knn"})},
}
TICKS = count()


def check(component):
    getattr(testing, f"check_{component.component_kind}")(component)


@pytest.mark.parametrize("entry", BUILT_IN, ids=lambda entry: f"{entry.kind} {entry.name}")
def test_a_built_in_passes(entry):
    check(entry.load()(**NEEDED.get(entry.name, {})))


def broken(base, **methods):
    """A named subclass with some methods replaced."""
    return attrs.frozen(type("Broken", (base,), methods, name="broken-on-purpose"))()


def svm_scoring(change):
    return {"score": lambda self, X, state: change(SVM.score(self, X, state), X)}


def scaling_in_place(self, X, y, rng):
    X.data *= 2
    return SVM.fit(self, X, y, rng)


def doubling_in_place(self, counts, state):
    counts.data *= 2
    return counts


def only_two_classes(self, X, y, rng):
    assert y.max() == 1
    return SVM.fit(self, X, y, rng)


def own_words(self, batch, state):
    return [awacate.Vectors("size", np.full((len(batch.texts), 1), len(batch.texts)))]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("base", "methods", "message"),
    [
        (SVM, svm_scoring(lambda s, X: s.T), r"the shape \(2, 120\), where \(120, 2\)"),
        (SVM, svm_scoring(lambda s, X: 0 * s / X.sum(axis=1)[:, None]), "one of them empty.*NaN"),
        (SVM, svm_scoring(lambda s, X: np.abs(s) / X.sum(axis=1)[:, None]), "infinite"),
        (SVM, svm_scoring(lambda s, X: -s), "higher must be better"),
        (SVM, svm_scoring(lambda s, X: s - s.mean(axis=0)), "when it comes alone"),
        (SVM, svm_scoring(lambda s, X: s + next(TICKS)), "two different results.*`rng`"),
        (
            SVM,
            {
                "fit": lambda self, X, y, rng: SVM.fit(
                    self, X, y, np.random.default_rng(next(TICKS))
                )
            },
            "same corpus and seed",
        ),
        (SVM, {"gives": "probability"}, "does not sum to 1"),
        (SVM, {"fit": scaling_in_place}, "changed an argument"),
        (SVM, {"fit": only_two_classes}, "failed on 5 classes"),
        (SVM, {"fit": lambda self, X, y, rng: None}, "must return a dict"),
        (
            SVM,
            {"fit": lambda self, X, y, rng: {"seen": {1}}},
            "seen is a set, which cannot be saved",
        ),
        (Words, {"terms": lambda self, word, language: word}, "list of strings"),
        (Words, {"process": own_words}, "when it comes alone"),
        (Adaptive, {"identify": lambda self, batch, state: ["Spanish"] * len(batch.texts)}, "ISO"),
        (Adaptive, {"identify": lambda self, batch, state: ["es"]}, "a string for each text"),
        (ChiSquare, {"score": lambda self, t: t.with_both / t.with_term}, "NaN"),
        (ChiSquare, {"select": lambda self, counts, labels: []}, "keeps no term"),
        (ChiSquare, {"select": lambda self, counts, labels: [-1]}, "numbers of columns"),
        (Counts, {"weigh": doubling_in_place}, "changed an argument"),
        (Counts, {"weigh": lambda self, counts, state: counts[:, 1:]}, "the shape"),
        (Beesley, {"measure": lambda self, X, s: -Beesley.measure(self, X, s)}, "Lower must mean"),
        (OneToAll, {"code": lambda self, labels, rng: np.ones((labels, 2))}, "a row of its own"),
        (OneToAll, {"decode": lambda self, margins, code: -margins}, "its code word"),
        (Threshold, {"choose": lambda self, scores, state: scores[:, 0] > 0}, "the shape"),
        (
            Threads,
            {"running": lambda self: nullcontext(lambda f, items: map(f, [*items][::-1]))},
            "order",
        ),
        (Holdout, {"tests": lambda self, units, rng: []}, "made no split"),
        (Holdout, {"tests": lambda self, units, rng: [np.arange(3)]}, "a boolean for each group"),
    ],
)
def test_a_broken_component_fails_with_what_to_mend(base, methods, message):
    with pytest.raises(testing.ConformanceError, match=f"(?s)broken-on-purpose.*{message}"):
        check(broken(base, **methods))


def test_a_component_that_no_config_can_name_fails():
    with pytest.raises(testing.ConformanceError, match="has no name"):
        testing.check_learner(attrs.frozen(type("Unnamed", (KNN,), {}))())
    with pytest.raises(testing.ConformanceError, match="an instance of a learner"):
        testing.check_learner(Words())


def test_readers_pass_and_fail(news_file):
    reader = registry.find("reader", "jsonl").load()
    testing.check_reader(reader(), news_file)
    with pytest.raises(testing.ConformanceError, match="cannot tell which field holds the text"):
        testing.check_reader(broken(reader, records=lambda self, source: [{"x": "y"}]), news_file)


@pytest.mark.parametrize("decomposer", ["auto", "pairwise"])
@pytest.mark.parametrize(
    ("change", "fault"), [(lambda s, X: s[:, :1], "the shape"), (lambda s, X: s * np.nan, "NaN")]
)
def test_a_fault_is_blamed_at_run_time_too(news, decomposer, change, fault):
    system = awacate.CategorisationSystem(
        learner=broken(SVM, **svm_scoring(change)), decomposer=decomposer
    )
    with pytest.raises(awacate.PluginError, match=f"learner 'broken-on-purpose' returned {fault}"):
        system.train(news).classify(news)
