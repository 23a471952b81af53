"""Thousands of labels, through the whole system."""

import attrs
import numpy as np
import pytest

import awacate
from awacate import CategorisationSystem, ConfigError, CorpusError, Document
from awacate.decisions import Threshold
from awacate.matrices import Shortlist

LABELS = 600


def word(number):
    return "".join("bdfgklmprt"[int(digit)] + "ao"[n % 2] for n, digit in enumerate(f"{number:04}"))


def corpus(size, most, seed):
    rng, found = np.random.default_rng(seed), []
    for number in range(size):
        labels = {number % LABELS, *rng.integers(LABELS, size=rng.integers(most)).tolist()}
        words = [word(n) for label in labels for n in (label, label, 1000 + label // 30)]
        words += [word(n) for n in rng.integers(2000, 2300, 6)]
        found.append(Document(" ".join(words), [f"L{n}" for n in labels], language="eu"))
    return found


@pytest.fixture(scope="module", params=[1, 3], ids=["single", "multi"])
def trained(request):
    training, test = corpus(3600, request.param, 0), corpus(300, request.param, 1)
    return CategorisationSystem().train(training), training, test


def test_it_takes_a_tree_and_never_makes_documents_by_labels(trained, monkeypatch, tmp_path):
    _, training, test = trained
    monkeypatch.delattr(Shortlist, "toarray")
    CategorisationSystem().train(training).save(tmp_path / "model")
    model = awacate.load(tmp_path / "model")
    assert model.config["decomposer"]["use"] == "tree"
    found = awacate.save_report(model, test, tmp_path / "report.html")
    assert found.ndcg_at(5) > 0.95
    assert found.coverage(0.9)["filed"] > 0.7
    assert found.coverage(0.9)["precision"] > 0.88
    assert awacate.inspect_model(model)["strongest_words"]["L7"][0] == word(7)


def test_results_do_not_depend_on_threads_or_batches(trained):
    model, training, test = trained
    with awacate.using_jobs(1):
        alone = CategorisationSystem().train(training)
    assert np.allclose([alone.scores([one])[0] for one in test[:20]], model.scores(test)[:20])
    assert (np.isfinite(model.scores(test)).sum(axis=1) == 50).all()


def test_explanations_policies_and_no_evidence(trained):
    model, _, test = trained
    (found,) = model.classify([f"{word(7)} {word(7)} {word(1000)} {word(2001)}"], explain=True)
    assert (found.labels, found.explanations[0].words[0].word) == (["L7"], word(7))
    assert model.classify(["?"], explain=True)[0].scores == {}
    assert model.classify(test[7:8], exclude=["l7"])[0].reason == "excluded: L7"
    assert all(found.review for found in model.classify(test[:9], label_precision=0.99))


def test_suspects_include_a_label_that_is_not_among_the_likeliest(trained):
    wrong = attrs.evolve(trained[1][0], labels=("L599",), id="wrong")
    found = awacate.suspects([wrong, *trained[1][1:]], CategorisationSystem.from_config("fast"))
    assert "wrong" in [one["id"] for one in found[:5]]


@attrs.frozen
class OnlyEven(Threshold):
    def choose(self, scores, state):
        assert scores.shape[1] == LABELS
        return super().choose(scores, state) & (np.arange(LABELS) % 2 == 0)


def test_a_decision_of_ones_own_gets_a_column_for_each_label():
    documents = [Document("nothing", ()), *corpus(1800, 3, 0)]
    model = CategorisationSystem.from_config("fast", {"decision": OnlyEven()}).train(documents)
    given = {model.labels.index(a) for found in model.classify(documents) for a in found.labels}
    assert {number % 2 for number in given} == {0}


@pytest.mark.parametrize(
    "changes",
    [
        {"topology": "per-language"},
        {
            "classifier": {
                "use": "ensemble",
                "members": ["pipeline", {"use": "pipeline", "learner": "knn"}],
            }
        },
    ],
    ids=["per-language", "ensemble"],
)
def test_other_wirings(changes):
    documents = corpus(2400, 1, 0)
    for document in documents[::7]:
        document.labelled_by = "model"
    for document in documents[1200:]:
        document.language = "es"
    model = CategorisationSystem.from_config("fast", changes).train(documents)
    assert awacate.evaluate(model, corpus(200, 1, 1)).accuracy > 0.9


def test_ids_are_caught_and_a_flat_decomposer_has_a_limit(monkeypatch):
    with pytest.raises(CorpusError, match="a label of its own"):
        CategorisationSystem().train(Document("x", (f"a{n}", f"b{n}")) for n in range(30_000))
    monkeypatch.setattr("awacate.decomposers.base.MOST_FLAT_LABELS", 100)
    with pytest.raises(ConfigError, match=r"decomposer\.use=tree"):
        CategorisationSystem(decomposer="one-to-all").train(corpus(1200, 1, 0))
