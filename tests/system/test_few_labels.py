"""Unlabelled text, `pick` and `monitor`."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.linear_model import Ridge

import awacate
from awacate import CategorisationSystem, ConfigError, Document
from awacate.system import topics
from awacate.system.model.word_rates import Occurrences
from awacate.system.training import pile
from awacate.text import TokenisedTexts

SYSTEM = CategorisationSystem(processor="words", identifier="none")
RNG = np.random.default_rng(0)
WORDS = ["".join(RNG.choice(list("bdfgklmnprstaeiou"), 6)) for _ in range(2000)]


def stories(size, seed, kinds=range(4), language="eu", shares=None):
    """Each kind has 150 words of its own, so a few examples show only some of them."""
    rng, found = np.random.default_rng(seed), []
    for kind in rng.choice(kinds, size, p=shares):
        numbers = [*(150 * kind + rng.integers(150, size=7)), *rng.integers(1500, 2000, 5)]
        text = " ".join(WORDS[n] for n in numbers)
        found.append(Document(text, f"kind {kind}", f"{seed}-{len(found)}", language=language))
    return found


@pytest.fixture(scope="module")
def trained():
    return SYSTEM.train(stories(1200, 0))


def test_the_projection_agrees_with_a_full_svd(monkeypatch):
    monkeypatch.setattr(topics, "_DIMENSIONS", 5)
    left, right = (
        random_array((40, 5), density=0.6, random_state=0),
        random_array((5, 30), density=0.6, random_state=1),
    )
    X = (left @ right).tocsr().astype(np.float32)
    found = topics._projected(X, 0)
    assert np.allclose(found @ found.T, (X @ X.T).toarray(), atol=1e-3)
    assert np.allclose(
        np.linalg.norm(found, axis=0)[::-1], np.linalg.svd(X.toarray())[1][:5], atol=1e-3
    )


def test_a_round_of_self_training_agrees_with_scikit_learn(monkeypatch):
    monkeypatch.setattr(pile, "_ROUNDS", 1)
    known, others, y = (
        RNG.normal(size=(9, 4)),
        RNG.normal(size=(30, 4)),
        np.eye(3)[np.arange(9) % 3],
    )
    ridge = Ridge(alpha=0.7, fit_intercept=False)
    first = ridge.fit(known, y - 1 / 3).predict(others)
    sure = np.argsort(np.diff(np.sort(first))[:, -1])[-18:]
    targets = np.vstack([y, np.eye(3)[first[sure].argmax(axis=1)]]) - 1 / 3
    ridge.fit(np.vstack([known, others[sure]]), targets, [1] * 9 + [0.5] * 18)
    assert np.allclose(pile.self_trained(known, y, others), ridge.predict(others))


def test_the_pile_helps_and_its_own_labels_are_never_read(told):
    labelled, rest, test = stories(40, 1), stories(1500, 2), stories(300, 3)
    model = SYSTEM.train(labelled, unlabelled=rest)
    assert any(notice.startswith("Learning from 1,500 documents") for notice in told)
    alone, found = awacate.evaluate(SYSTEM.train(labelled), test), awacate.evaluate(model, test)
    assert found.accuracy > alone.accuracy + 0.1
    assert (model.languages, awacate.estimate(model).documents) == ({"eu": 40}, 40)
    blank = [Document(d.text, language="eu") for d in rest]
    assert np.array_equal(SYSTEM.train(labelled + blank).scores(test), model.scores(test))


def test_the_estimate_does_not_learn_from_its_own_answers():
    labelled = stories(120, 1)
    for number, document in enumerate(labelled):
        document.labels = (f"chance {number % 2}",)
    model = SYSTEM.train(labelled, unlabelled=stories(400, 2))
    assert awacate.estimate(model).accuracy < 0.65


def noisy(size, seed):
    """Some of a story's words are another kind's, so that guesses are often wrong."""
    found, others = stories(size, seed), stories(size, seed + 100)
    for document, other in zip(found, others, strict=True):
        document.text = " ".join(document.text.split()[3:] + other.text.split()[:3])
    return found


MEMBERS = [{"use": "pipeline", "learner": learner} for learner in ("svm", "knn")]


@pytest.mark.parametrize("settings", [{}, {"classifier": {"use": "ensemble", "members": MEMBERS}}])
def test_the_model_is_no_surer_of_its_pile_than_of_new_documents(settings, tmp_path):
    system = CategorisationSystem(processor="words", identifier="none", **settings)
    rest, new = noisy(1500, 2), noisy(1500, 3)
    system.train(noisy(200, 1), unlabelled=rest).save(tmp_path / "model.awacate")
    model = awacate.load(tmp_path / "model.awacate")

    def overconfidence(documents):
        pairs = zip(model.classify(documents), documents, strict=True)
        return np.mean([p.confidence - (tuple(p.labels) == d.labels) for p, d in pairs])

    assert overconfidence(rest) == pytest.approx(overconfidence(new), abs=0.04)
    assert np.allclose(model.scores([new[0], *rest[:9]])[1:], model.scores(rest)[:9])
    assert model.state.pile_scores


def test_a_single_fold_by_date_scores_all_the_pile_and_knows_a_new_section():
    labelled, rest = stories(2400, 1) + stories(60, 4, [7]), stories(1300, 2, [0, 1, 2, 3, 7])
    for number, document in enumerate(labelled):
        document.date = datetime(2026, 3, 2, tzinfo=UTC) + timedelta(hours=number)
    model = SYSTEM.train(labelled, unlabelled=rest)
    assert model.state.held_out.by_date
    assert model.state.pile_scores.values.shape == (1040, 5)
    assert np.isfinite(model.state.pile_scores.values).all()


def test_a_pile_that_misleads_is_left_out(told):
    labelled, rest = stories(200, 1), stories(3000, 2)
    for number, document in enumerate(labelled):
        document.text, document.labels = f"{document.text} mark{number % 2}", (f"{number % 2}",)
    for number, document in enumerate(rest):
        document.text += " mark0 mark1" if number % 2 else ""
    model = SYSTEM.train([*labelled, Document(" ", "0")], unlabelled=rest)
    assert any(notice.startswith("Not learning from") for notice in told)
    assert sum("with no text" in notice for notice in told) == 1
    alone = SYSTEM.train(labelled)
    assert np.allclose(model.scores(labelled), alone.scores(labelled), atol=0.01)
    assert (model.features, model.languages) == (alone.features, alone.languages)
    assert model.state.common_words == alone.state.common_words
    assert np.array_equal(model.state.fingerprints, alone.state.fingerprints)


def test_pick_seeks_what_is_new_and_never_repeats(trained):
    known, new = stories(1200, 0)[:200], stories(20, 5, [7])
    copies = [Document(f"{d.text} again", id=f"copy {d.id}", language="eu") for d in new]
    blank = Document(" ", id="blank")
    picked = awacate.pick(trained, [blank, *known, *stories(800, 4), *new, *copies], 20)
    ids = [document.id for document, _ in picked]
    assert len(set(ids)) == 20
    assert {id.partition("-")[0] for id in ids} == {"4", "5"}
    assert [d.id for d, _ in awacate.pick(trained, [*known, *new[:2], *copies[:2]], 9)] == [
        "5-0",
        "5-1",
    ]
    with pytest.raises(ConfigError, match="from 1 to"):
        awacate.pick(trained, new, 0)


def test_monitor_is_quiet_when_only_the_mix_changes(trained):
    traffic = stories(1000, 6, shares=[0.31, 0.23, 0.23, 0.23])
    for number, document in enumerate(traffic):
        document.date = datetime(2026, 3, 2, tzinfo=UTC) + timedelta(days=number % 14)
    found = awacate.monitor(trained, traffic)
    assert (found.is_stale, list(found.weeks)) == (False, ["2026-W10", "2026-W11"])
    assert found.traffic.labels["kind 0"] == pytest.approx(0.31, abs=0.04)
    accuracy = awacate.evaluate(trained, traffic).accuracy
    assert found.traffic.expected_accuracy == pytest.approx(accuracy, abs=0.03)
    reviews = [own.review for own in trained.classify(traffic, min_precision=0.95)]
    assert found.traffic.review == pytest.approx(np.mean(reviews))


def test_monitor_names_a_new_section_and_a_new_language(trained):
    new = stories(100, 8, [7])
    for document in new:
        document.text += " volcano eruption lava"
    cluster = awacate.monitor(trained, stories(900, 7) + new).clusters[0]
    assert set(cluster.words[:3]) == {"volcano", "eruption", "lava"}
    (change,) = awacate.monitor(trained, stories(900, 7) + stories(100, 9, language="fi")).changes
    assert change == "10% of the documents are in languages that were not learnt: 'fi'."
    with pytest.raises(ConfigError, match="not calibrated"):
        awacate.monitor(CategorisationSystem.from_config("fast").train(stories(30, 0)), new)


def test_monitor_finds_a_section_with_no_word_in_most_of_its_stories(trained):
    new = stories(200, 8, [7])
    (cluster,) = awacate.monitor(trained, stories(1800, 7) + new).clusters
    assert set(cluster.words) <= set(WORDS[1050:1200])
    assert cluster.share == pytest.approx(0.1, abs=0.04)
    assert {one["id"].partition("-")[0] for one in cluster.examples} == {"8"}


def test_monitor_is_quiet_for_what_does_not_matter(trained):
    assert not awacate.monitor(trained, stories(1000, 6, shares=[0.7, 0.1, 0.1, 0.1])).clusters
    assert not awacate.monitor(trained, stories(6000, 7) + stories(40, 8, [7])).clusters
    assert not awacate.monitor(trained, stories(900, 7) + stories(2, 8, [7]) * 50).clusters
    sure = stories(100, 9, [0])
    for document, other in zip(sure, stories(100, 10, [0]), strict=True):
        document.text += f" {other.text} {' '.join(WORDS[:20])} volcano eruption lava"
    assert not awacate.monitor(trained, stories(900, 7) + sure).clusters


def test_the_nearest_mix_has_the_rates_of_the_traffic(trained):
    traffic = stories(3000, 6, shares=[0.7, 0.1, 0.1, 0.1])
    texts = TokenisedTexts([document.text for document in traffic])
    found = Occurrences.in_sample(texts, np.arange(len(traffic)))
    now, rates = found.matrix.sum(axis=0) / len(traffic), trained.state.word_rates
    expected, sample = rates.nearest_mix(found.keys, now, 1 / (now + 0.001))
    assert expected[now > 0.02].sum() == pytest.approx(now[now > 0.02].sum(), rel=0.05)
    assert sample == pytest.approx(300 / 0.52, rel=0.15)


def test_monitor_says_what_it_could_not_test(trained, told):
    awacate.monitor(trained, stories(1200, 0)[:5] + stories(1, 1) * 300)
    assert told.mention("trained on 5 of these 305 documents")
    assert told.mention("and there are 6.")
    assert awacate.monitor(trained, ["123"] * 300).traffic.expected_accuracy == 0
    # Two of 80 do not show that a language is rarer than 6%.
    small = SYSTEM.train(stories(78, 1) + stories(2, 2, language="fi"))
    assert not awacate.monitor(small, stories(930, 3) + stories(70, 4, language="fi")).is_stale
    assert told.mention("on 300 labelled documents or more")


def test_a_pile_counts_only_new_texts_and_says_why_it_is_too_small(told):
    labelled = stories(40, 1)
    SYSTEM.train(labelled, unlabelled=[*labelled, *["", "123"] * 50, *stories(3, 2) * 50])
    assert told.mention("290 documents with no label. To learn from such texts takes 50 new and")
    assert told.mention("different ones, not 3.")


def test_pick_says_why_it_gives_fewer(trained, told):
    assert awacate.pick(trained, ["", "12"], 5) == []
    assert len(awacate.pick(trained, stories(2, 1) * 9, 5)) == 2
    assert told.mention("Picked 0, not 5")
    assert told.mention("Picked 2, not 5")


def test_the_commands(run, tmp_path):
    def write(name, documents, label=False):
        records = [
            {"id": d.id, "text": d.text, "language": d.language}
            | ({"label": d.labels[0]} if label else {})
            for d in documents
        ]
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))

    write("few.jsonl", stories(40, 1), label=True)
    write("pile.jsonl", stories(300, 2) + stories(60, 3, language="fi"))
    trained = run("train", "few.jsonl", "--unlabelled", "pile.jsonl", "-o", "m")
    assert "360 documents with no label" in trained.stderr
    records = list(map(json.loads, run("pick", "m", "pile.jsonl", "-n", "7").stdout.splitlines()))
    assert len({record["id"] for record in records}) == 7
    assert {record["labelled_by"] for record in records} == {"review"}
    sheet = run("pick", "m", "pile.jsonl", "-n", "3", "--format", "csv").stdout
    assert [row["labels"] for row in csv.DictReader(io.StringIO(sheet))] == [""] * 3
    stale = run("monitor", "m", "pile.jsonl", "--report", "r.html", "--json", code=1)
    assert json.loads(stale.stdout)["stale"]
    assert "were not learnt" in (tmp_path / "r.html").read_text("utf-8")
