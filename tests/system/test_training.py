import unicodedata

import attrs
import numpy as np
import pytest

import awacate
from awacate import CategorisationSystem, CorpusError, Document

TOPOLOGIES = ["neutral", "single-classifier", "per-language"]
FRENCH = "Le festival de musique et de cinéma ouvre ses portes ce soir dans la ville."


def train(texts, labels, *changes, preset="default"):
    return CategorisationSystem.from_config(preset, *changes).train(texts, labels)


def labels_of(model, *texts):
    return [prediction.labels for prediction in model.classify(texts)]


@attrs.frozen
class Centroid(awacate.Learner, name="centroid-for-tests"):
    def fit(self, X, y, rng):
        return {"means": np.stack([X[y == c].mean(axis=0) for c in range(y.max() + 1)])}

    def score(self, X, state):
        return X @ state["means"].T


@pytest.mark.parametrize("topology", TOPOLOGIES)
@pytest.mark.parametrize("learner", ["svm", "naive-bayes", Centroid()], ids=str)
@pytest.mark.parametrize("many", [False, True], ids=["single", "multi"])
def test_every_learner_serves_every_topology(news, multi_news, topology, learner, many, tmp_path):
    corpus = multi_news if many else news
    system = CategorisationSystem(
        topology=topology,
        learner=learner,
        processor="stems",
        selector={"use": "chi2", "reduction": 0.3},
    )
    model = system.train(corpus)
    assert model.multi_label == many
    assert awacate.evaluate(model, corpus).micro_f1 > 0.8
    model.save(tmp_path / "model")
    assert awacate.load(tmp_path / "model").classify(news) == model.classify(news)
    (french,) = model.classify([FRENCH])
    assert (french.language, french.language_learnt) == ("fr", False)


def test_a_text_with_no_evidence_gets_no_label(model):
    predictions = model.classify(["", "   ", "qzx vvk"])
    assert [(p.labels, p.scores) for p in predictions] == [([], {})] * 3


def test_an_unseen_form_of_a_known_word_is_evidence():
    model = train(["goals were scored", "taxes were raised"], ["sport", "money"])
    assert labels_of(model, "goalkeeper", "taxed") == [["sport"], ["money"]]


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_scripts_without_spaces_and_short_words(preset):
    texts = ["球队赢得比赛", "ทีมชนะฟุตบอล", "银行提高利率", "ธนาคารขึ้นดอกเบี้ย"]
    model = train(texts, ["sport", "sport", "money", "money"], preset=preset)
    assert labels_of(model, "比赛今天开始", "ฟุตบอลวันนี้") == [["sport"], ["sport"]]
    model = train(["EU news", "5G news"], ["politics", "tech"], preset=preset)
    assert labels_of(model, "EU", "5G") == [["politics"], ["tech"]]


def test_unicode_form_and_case_change_no_score(model):
    forms = ["economía", unicodedata.normalize("NFD", "economía"), "ECONOMÍA"]
    first, *others = (prediction.scores for prediction in model.classify(forms))
    assert first
    assert others == [first, first]


def test_a_prediction_does_not_depend_on_its_neighbours(model, news):
    together = model.classify(news[:20])
    assert [model.classify([document])[0] for document in news[:20]] == together


@pytest.mark.parametrize("labels", [["sport"] * 5, ["Sport", "sport "], []])
def test_one_label_is_refused(labels):
    with pytest.raises(CorpusError, match=r"only the label '[sS]port'|no label|no documents"):
        train(["goal"] * len(labels), labels)


def test_texts_with_no_words_are_refused():
    with pytest.raises(CorpusError, match="no terms"):
        train(["?!", "..."], ["a", "b"])


def test_spellings_of_a_label_are_one(told):
    labels = ["Sport", "sport", "sport", "economía", unicodedata.normalize("NFD", "economía ")]
    assert train(list("abcde"), labels).labels == ["sport", "economía"]
    assert told.mention("'Sport', 'sport' as 'sport'")


def test_unlabelled_and_empty_documents_are_left_out_and_counted(told):
    model = train(["goal", "tax", "rain", "wind", " "], ["a", "b", None, [], "a"], preset="fast")
    assert (model.labels, model.languages) == (["a", "b"], {"und": 2})
    assert told.mention("2 documents with no label")
    assert told.mention("1 document with no text")


def test_a_stray_second_label_does_not_flip_a_corpus(news, told):
    stray = [*news, Document("gol y lluvia", ("sport", "weather"), language="es")]
    model = CategorisationSystem().train(stray)
    assert not model.multi_label
    assert sum(model.languages.values()) == len(news) + 2
    assert told.mention("each assignment counts as a document")
    assert CategorisationSystem(labels="multi").train(stray).multi_label


def test_no_label_is_predicted_only_if_training_had_such_documents():
    texts, labels = ["goal match", "goal tax", "rain wind"] * 4, [["a"], ["a", "b"], []] * 4
    assert labels_of(train(texts, labels), "rain wind", "goal match") == [[], ["a"]]
    assert sorted(*labels_of(train(texts, labels), "goal tax")) == ["a", "b"]
    labels = [own or ["c"] for own in labels]
    strict = train(texts, labels, "decision={use='threshold', above=99}")
    assert labels_of(strict, "rain wind") == [["c"]]


def test_a_label_that_every_document_has_is_always_given():
    model = train(["goal", "tax", "rain"], [["news", "a"], ["news", "b"], ["news"]])
    assert all("news" in labels for labels in labels_of(model, "goal", "rain"))


def test_no_result_depends_on_what_labels_are_called(news, model):
    renamed = [attrs.evolve(d, labels=(d.labels[0][::-1],)) for d in news]
    theirs = CategorisationSystem().train(renamed).classify(news[:20])
    for ours, other in zip(model.classify(news[:20]), theirs, strict=True):
        assert ours.scores == {label[::-1]: score for label, score in other.scores.items()}


def test_a_corpus_sorted_by_label_is_learnt_as_well(news):
    train_set, test_set = news[:180], news[180:]
    shuffled, by_label = (
        awacate.evaluate(CategorisationSystem().train(documents), test_set).accuracy
        for documents in (train_set, sorted(train_set, key=lambda d: d.labels))
    )
    assert abs(shuffled - by_label) < 0.04


def test_rare_languages_are_served_by_the_pooled_classifier(news, told):
    french = [Document(f"{FRENCH} {n}", (label,), language="fr") for n, label in enumerate("abc")]
    english = [Document(f"the match {n}", ("sport",), language="en") for n in range(20)]
    model = CategorisationSystem(topology="per-language").train(news + french + english)
    assert set(model.state.topology.classifiers) == {"pooled", "es", "eu"}
    assert told.mention("over all languages", "fr (3 documents", "en (20 documents, 1 label)")
    assert model.classify([Document("the match", language="en")])[0].labels == ["sport"]


def test_each_language_can_have_its_own_stages(news):
    own = {"eu": {"learner": "naive-bayes", "processor": "char-ngrams"}}
    system = CategorisationSystem(
        topology="per-language", learner="svm", decision="threshold", language=own
    )
    for prediction in system.train(news).classify(news[:10], top=6):
        assert np.isclose(sum(prediction.scores.values()), 1, atol=1e-4) == (
            prediction.language == "eu"
        )


def test_languages_share_one_classifier_with_their_own_processors(news):
    system = CategorisationSystem(processor="stems", language={"eu": {"processor": "char-ngrams"}})
    assert awacate.evaluate(system.train(news), news).accuracy > 0.95


def test_an_identifier_is_added_where_languages_are_needed(news, told):
    model = CategorisationSystem.from_config("fast", "processor.use=stems").train(news)
    assert model.classify(["El equipo ganó el partido"])[0].language == "es"
    assert told.mention("adaptive")


def test_hooks_see_stages_documents_and_predictions(news):
    events = []

    class Plugin:
        @awacate.hookimpl
        def awacate_stage_started(self, stage):
            events.append(stage)

        @awacate.hookimpl
        def awacate_documents_read(self, documents):
            for document in documents:
                document.text = document.text.replace("xyzzy", "lluvia viento temperaturas")

        @awacate.hookimpl
        def awacate_predictions_made(self, predictions):
            events.append(predictions[0].labels)

    mine = Document("xyzzy")
    with awacate.listening(Plugin()):
        CategorisationSystem().train(news).classify([mine])
    assert "Learning" in events
    assert events[-1] == ["weather"]
    assert mine.text == "xyzzy"


def test_words_that_selection_dropped_are_still_evidence(news):
    model = CategorisationSystem.from_config("fast", "selector={use='chi2', count=2}").train(news)
    assert all(labels_of(model, *(d.text for d in news)))
    assert labels_of(model, "qzx vvk") == [[]]


def test_a_language_with_no_terms_or_few_labels_is_reported(news, told):
    french = [Document("le la " * n, ("ab"[n % 2],), language="fr") for n in range(1, 13)]
    CategorisationSystem.from_config("npnc").train(news + french)
    assert told.mention("want of terms: fr")
    assert told.mention("never given labels", "es ('")
