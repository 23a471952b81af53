import json
from datetime import UTC, datetime, timedelta

import attrs
import numpy as np
import pytest

import awacate
from awacate import CategorisationSystem, Document
from awacate.learners import SVM


def noisy(count, seed, language="es", clarity=0.25):
    """Texts in which each word is of the right topic only by some chance."""
    rng, made = np.random.default_rng(seed), []
    for label in rng.integers(3, size=count).tolist():
        topics = np.where(rng.random(10) < clarity, label, rng.integers(3, size=10))
        text = " ".join(f"{language}{topic}w{rng.integers(20)}" for topic in topics)
        made.append(Document(text, (f"topic {label}",), language=language))
    return made


def calibrated(*changes):
    return CategorisationSystem.from_config("fast", "decision=calibrated", *changes)


@pytest.mark.parametrize("learner", ["svm", "naive-bayes", "knn", "rocchio"])
def test_any_learner_keeps_its_promise_in_each_language(learner):
    model = calibrated(f"learner={learner}").train(
        noisy(1500, 0, "es", 0.5) + noisy(1500, 1, "eu", 0.35)
    )
    test = noisy(3000, 2, "es", 0.5) + noisy(3000, 3, "eu", 0.35)
    found = awacate.evaluate(model, test)
    assert model.is_calibrated
    assert found.calibration_error < 0.04
    assert abs(awacate.estimate(model).accuracy - found.accuracy) < 0.04
    assert all(part.coverage(0.9)["precision"] > 0.88 for part in found.by_language().values())
    predictions = model.classify(test, min_precision=0.9)
    assert np.mean([not p.review for p in predictions]) == found.coverage(0.9)["filed"] > 0.3
    assert all(p.scores and bool(p.labels) != p.review for p in predictions)


def test_held_out_documents_reach_no_stage():
    """With labels drawn at random, only a leak could make the held-out scores look good."""
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.integers(4000, size=50)) for _ in range(400)]
    model = calibrated("selector=chi2").train(texts * 2, list(rng.choice(["a", "b"], 400)) * 2)
    assert awacate.estimate(model).accuracy < 0.58
    assert all(prediction.review for prediction in model.classify(texts, min_precision=0.9))


def test_where_there_are_dates_the_newest_are_held_out():
    start, old, new = (
        datetime(2020, 1, 1, tzinfo=UTC),
        noisy(400, 0, clarity=0.9),
        noisy(100, 1, "eu", 0.9),
    )
    dated = [
        attrs.evolve(d, date=start + timedelta(days=n))
        for n, d in enumerate([*old, *new[:50], *noisy(50, 2, clarity=0.9)])
    ]
    expected = awacate.estimate(calibrated().train(dated))
    # The Basque ones are all new, so the model of the older ones knows none of their words.
    parts = expected.by_language()
    assert (parts["es"].documents, parts["eu"].documents, parts["eu"].accuracy) == (50, 50, 0)


def test_what_cannot_be_promised_is_said(news, model, told):
    tiny = CategorisationSystem().train(["goal", "tax"], ["sport", "money"])
    assert (tiny.is_calibrated, awacate.estimate(tiny)) == (False, None)
    assert tiny.classify(["goal"], min_precision=0.9)[0].review
    assert told.mention("too small", "90.0%")
    odd = ["", "Le festival de musique et de cinéma ouvre ses portes ce soir dans la ville."]
    assert [p.review for p in model.classify([*odd, news[0]], min_precision=0.6)] == [
        True,
        True,
        False,
    ]
    with pytest.raises(awacate.ConfigError, match="not calibrated"):
        CategorisationSystem.from_config("fast").train(news).classify(["a"], min_precision=0.9)
    with pytest.raises(awacate.ConfigError, match=r"as in 0\.95"):
        model.classify(["a"], min_precision=95)


def test_a_blend_drops_a_member_that_harms():
    @attrs.frozen
    class Contrary(SVM):
        def score(self, X, state):
            return -super().score(X, state) + np.sin(1e4 * X.sum(axis=1))[:, None] * [1, -1, 0]

    model = calibrated({"learner": {"use": "blend", "members": [SVM(), Contrary()]}}).train(
        noisy(600, 0)
    )
    assert model.settings.stages.learner.shares == (1, 0)


TEXT = "Hoy el EQUIPO marcó dos goles; el equipo, 球队赢, bajo la lluvia"


@pytest.mark.parametrize("many", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"learner": "naive-bayes", "processor": "stems"},
        {"learner": "rocchio", "topology": "per-language"},
        {"processor": "neutral-stems", "decomposer": "one-to-all"},
        {  # With many labels, weights are sparse and cannot be merged.
            "learner": {
                "members": [{"use": use, "max_weights": 50_000} for use in ("svm", "naive-bayes")],
                "shares": [0.6, 0.4],
            }
        },
    ],
)
def test_for_a_linear_model_the_words_add_up_to_the_score(news, multi_news, settings, many):
    model = CategorisationSystem(**settings).train(
        [*(multi_news if many else news), Document("球队赢", ("sport",), language="es")]
    )
    document = Document(TEXT, language="es")
    (one, *_), (other, *_) = (
        p.explanations
        for p in model.classify([document, Document("equipo goles", language="es")], explain=True)
    )
    assert (one.method, one.label, other.label) == ("linear", "sport", "sport")
    raw = model.raw_scores([document], ["es"]).toarray()[0]
    is_relative = not many and "learner" in settings
    expected = raw[model.labels.index("sport")] - is_relative * raw.mean()
    total = one.base + sum(reason.weight for reason in one.words)
    assert (total, one.score) == pytest.approx((expected, expected), abs=1e-3)
    if not (many and "rocchio" in settings.values()):  # Its cutoff moves with the text.
        assert one.base == pytest.approx(other.base, abs=1e-3)  # So it is the bias, and no more.
    by_word = {reason.word: reason for reason in one.words}
    assert [TEXT[start:end] for start, end in by_word["EQUIPO"].positions] == ["EQUIPO", "equipo"]
    assert by_word["EQUIPO"].weight > max(0, 5 * by_word["lluvia"].weight)
    assert [TEXT[start:end] for start, end in by_word["球"].positions] == ["球"]


@pytest.mark.parametrize(
    "settings", [{"learner": "knn"}, {"learner": "profile"}, {"decomposer": "pairwise"}]
)
def test_any_other_learner_is_explained_by_removal(news, settings):
    model = CategorisationSystem(**settings).train(news)
    found, empty = model.classify(["qzx el equipo marcó goles", ""], explain=True)
    (explanation,) = found.explanations
    assert (explanation.method, empty.explanations) == ("removal", [])
    assert explanation.words[0].word in ("equipo", "marcó", "goles")
    labels = {document.id: document.labels for document in news}
    assert [labels[n["id"]] for n in explanation.neighbours[:2]] == [("sport",)] * 2 * (
        "knn" in settings.values()
    )


def test_a_wrong_label_heads_the_suspects(news):
    number = next(n for n, d in enumerate(news) if "goles" in d.text)
    spoilt = [
        attrs.evolve(d, labels=("science",)) if n == number else d for n, d in enumerate(news)
    ]
    first = awacate.suspects(spoilt)[0]
    assert (first["id"], first["labels"], first["suggested"]) == (
        news[number].id,
        ["science"],
        "sport",
    )


def test_the_command_line(run, model_file, news_file, news, tmp_path):
    (record,) = run(
        "classify", model_file, "--text", "la", "--min-precision", 0.95, "--explain"
    ).records()
    assert (
        record["review"],
        record["labels"],
        record["explanations"][0]["words"][0]["positions"],
    ) == (True, [], [[0, 2]])
    held = json.loads(run("inspect", model_file, "--json").stdout)
    assert held["calibrated"]
    assert {"lluvia", "euria", "viento", "tenperatura", "grados", "temperaturas"} & set(
        held["strongest_words"]["weather"]
    )
    assert "Expect an accuracy of" in run("inspect", model_file).stdout
    assert "disputed" in run("inspect", news_file, "--suspects").stdout
    assert "filed at 95%" in run("evaluate", model_file, news_file).stdout


def test_a_baseline_stops_a_worse_model_or_one_that_lost_labels(
    run, model_file, news_file, news, tmp_path
):
    fast = CategorisationSystem.from_config("fast")
    fast.train(news[:30]).save(tmp_path / "worse")
    CategorisationSystem.from_config("fast").train([*news, Document("ads", ("advert",))]).save(
        tmp_path / "more"
    )
    assert (
        "Failed: significantly worse"
        in run("evaluate", "worse", news_file, "--baseline", model_file, code=1).stdout
    )
    assert "Passed" in run("evaluate", model_file, news_file, "--baseline", "worse").stdout
    lost = run("evaluate", model_file, news_file, "--baseline", "more", "--json", code=1).stdout
    assert json.loads(lost)["baseline"]["lost_labels"] == ["advert"]
    renamed = CategorisationSystem().train(
        awacate.read_corpus(news_file, label_map={"sport": "games"})
    )
    check = awacate.check_against(awacate.load(model_file), renamed, news)
    assert (check.passed, check.old.accuracy) == (True, 1)


@pytest.mark.parametrize("new", [60, 130])
def test_a_new_section_does_not_spoil_a_holdout_by_date(new):
    documents = noisy(600, 0, clarity=0.8)
    for number in range(new):
        documents.insert(len(documents) - number % 40, Document(f"fresh words {number}", ("new",)))
    start = datetime(2020, 1, 1, tzinfo=UTC)
    dated = [attrs.evolve(d, date=start + timedelta(days=n)) for n, d in enumerate(documents)]
    assert awacate.estimate(calibrated().train(dated)).accuracy > 0.95


def test_only_the_start_of_a_huge_text_is_explained(model):
    (found,) = model.classify(["goles " * 20_000 + "equipo"], explain=True)
    assert [reason.word for reason in found.explanations[0].words][:1] == ["goles"]
    assert max(end for r in found.explanations[0].words for _, end in r.positions) <= 100_000


def test_a_languages_own_blend_gets_its_shares():
    blend = {"use": "blend", "members": [SVM(c=1e-4), "naive-bayes"]}
    own = {"topology": "per-language", "language": {"eu": {"learner": blend}}}
    model = CategorisationSystem.from_config("fast", own).train(noisy(300, 0) + noisy(300, 1, "eu"))
    assert model.config["language"]["eu"]["learner"]["shares"][1] >= 0.2
    assert model.config["learner"]["use"] == "svm"


def test_classify_and_evaluate_file_the_same_share_with_25_labels_a_document():
    labels = [[f"{topic} {n}" for n in range(25)] for topic in "ab"] * 50
    texts = [f"{own[0][0] * 4} w{number}" for number, own in enumerate(labels)]
    model = calibrated().train(texts, labels)
    texts = [text.replace(" w", " new") for text in texts]
    filed = np.mean([not found.review for found in model.classify(texts, min_precision=0.9)])
    assert awacate.evaluate(model, texts, labels).coverage(0.9)["filed"] == filed > 0.9


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (["decision.rare_above=0.01"], ("rare_above", "labels=multi")),
        (["learner=rocchio", "learner.threshold=0.5"], ("threshold", "labels=multi")),
        (["learner=kernel-svm", "learner.offset=1"], ("offset", "kernel=sigmoid")),
        (["classifier={use='rules', rules={sport=['gol']}}", "learner=knn"], ("learner", "rules")),
    ],
)
def test_a_setting_with_no_effect_says_so(changes, words, news, told):
    calibrated().train(news)
    assert not told.mention("no effect")
    calibrated(*changes).train(news)
    assert told.mention("no effect", *words)
