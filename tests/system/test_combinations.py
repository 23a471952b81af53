"""Every method works with every other, for one label or many, and survives its model file."""

from itertools import cycle, product

import attrs
import pytest

import awacate

DISTANCES = ["beesley", "cavnar-trenkle", "kullback-leibler", "chi2", "presence"]
LEARNERS = [
    "svm",
    "kernel-svm",
    "rocchio",
    {"use": "knn", "k": 7},
    *(
        {"use": "naive-bayes", "model": m, "alpha": 0.1}
        for m in ("multinomial", "bernoulli", "complement")
    ),
    *({"use": "profile", "distance": distance} for distance in DISTANCES),
]
DECOMPOSERS = ["auto", "one-to-all", "pairwise", {"use": "pairwise", "method": "coupling"}, "ecoc"]
PROCESSORS = [
    "words",
    "stems",
    "neutral-stems",
    "union",
    "char-ngrams",
    {"use": "char-ngrams", "across_words": True},
    "words",
]
TOPOLOGIES = ["neutral", "single-classifier", "per-language"]
CASES = [
    {
        "learner": learner,
        "decomposer": decomposer,
        "labels": labels,
        "processor": processor,
        "topology": topology,
    }
    for (learner, decomposer, labels), processor, topology in zip(
        product(LEARNERS, DECOMPOSERS, ["single", "multi"]), cycle(PROCESSORS), cycle(TOPOLOGIES)
    )
]


def name(case):
    return " ".join(
        " ".join(map(str, v.values())) if isinstance(v, dict) else v for v in case.values()
    )


@pytest.mark.parametrize("case", CASES, ids=name)
def test_a_combination_learns_and_reloads(case, news, multi_news, tmp_path):
    unseen = news[::4]
    corpus = multi_news if case["labels"] == "multi" else news
    corpus = [d for d in corpus if not any(other.text in d.text for other in unseen)]
    model = awacate.CategorisationSystem(**case).train(corpus)
    best = model.scores(unseen).argmax(axis=1)
    right = [(model.labels[n],) == d.labels for n, d in zip(best, unseen, strict=True)]
    # Chance is a sixth. Two of the methods need more documents than these to do well.
    is_weak = "kernel-svm" in name(case) or "chi2" in name(case)
    assert sum(right) / len(right) > (0.3 if is_weak else 0.55)
    model.save(tmp_path / "model")
    texts = [*news[:5], ""]
    assert awacate.load(tmp_path / "model").classify(texts) == model.classify(texts)


@pytest.mark.parametrize(
    "decomposer", ["pairwise", {"use": "ecoc", "length": 5, "decoding": "hamming"}]
)
def test_no_decomposer_minds_what_labels_are_called(decomposer, news):
    system = awacate.CategorisationSystem.from_config("fast", {"decomposer": decomposer})
    renamed = [attrs.evolve(d, labels=(d.labels[0][::-1],)) for d in news]
    ours, theirs = (system.train(corpus[:150]).classify(news[150:]) for corpus in (news, renamed))
    assert [p.labels[0] for p in ours] == [p.labels[0][::-1] for p in theirs]


@pytest.mark.parametrize("preset", ["1p1c", "np1c", "npnc"])
def test_the_first_papers_presets(preset, news):
    system = awacate.CategorisationSystem.from_config(preset, "evaluator.repeats=2")
    assert all(split.accuracy > 0.5 for split in awacate.validate(system, news))
