"""Any classifier works everywhere, and the built-in ones do what they say."""

import pickle
import runpy
from collections import Counter
from pathlib import Path

import attrs
import numpy as np
import pytest

import awacate
from awacate import CategorisationSystem, Document
from awacate.classifiers import Ensemble, Pipeline, Rules
from awacate.testing import check_classifier

TOPOLOGIES = ["neutral", "single-classifier", "per-language"]
RULES = {"sport": ["gol*", "partid*"], "weather": {"words": ["lluvia*", "euri*"]}}
SEEN = Counter()


@attrs.frozen
class WordSets(awacate.Classifier, name="word-sets-for-tests"):
    """It keeps sets, which cannot be saved, and so must prepare them."""

    def fit(self, documents, y, names, rng):
        assert y.sum(axis=0).all()
        assert len(names) == y.shape[1]
        SEEN.update(f"fit {d.language} {d.labels}" for d in documents)
        texts = [d.content.lower() for d in documents]
        return {"texts": [" ".join(texts[n] for n in rows) for rows in y.T.tolil().rows]}

    def prepare(self, state):
        SEEN["prepare"] += 1
        sets = [set(text.split()) for text in state["texts"]]
        times = Counter(word for own in sets for word in own)
        return [{word for word in own if times[word] < len(sets)} for own in sets], times

    def score(self, documents, state):
        SEEN.update(f"score {d.language} {d.labels}" for d in documents)
        sets, times = state
        words = [d.content.lower().split() for d in documents]
        return [[sum(1 / times[w] for w in text if w in own) - 2 for own in sets] for text in words]


@pytest.mark.parametrize("topology", TOPOLOGIES)
@pytest.mark.parametrize("many", [False, True], ids=["single", "multi"])
def test_a_plugin_works_everywhere(topology, many, news, multi_news, tmp_path):
    corpus = multi_news if many else news
    SEEN.clear()
    model = CategorisationSystem(classifier=WordSets(), topology=topology).train(corpus[::2])
    assert model.is_calibrated
    assert awacate.evaluate(model, news[1::2]).micro_f1 > 0.55
    told = {"und"} if topology == "neutral" else {"es", "eu"}
    assert set(SEEN) - {"prepare"} == {f"{s} {c} None" for s in ("fit", "score") for c in told}
    (found,) = model.classify([Document("el equipo marcó goles", language="es")], explain=True)
    assert found.explanations[0].method == "removal"
    assert found.explanations[0].words[0].word in ("equipo", "marcó", "goles")
    model.save(tmp_path / "model")
    assert awacate.load(tmp_path / "model").classify(news) == model.classify(news)


def test_prepare_runs_once_after_fitting_loading_or_unpickling(news, tmp_path):
    SEEN.clear()
    model = CategorisationSystem.from_config("fast", {"classifier": WordSets()}).train(news)
    model.save(tmp_path / "model")
    models = model, awacate.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))
    assert SEEN["prepare"] == 3
    assert len({str(own.classify(news[:9], explain=True)) for own in models}) == 1
    assert SEEN["prepare"] == 3


def test_a_classifier_that_holds_a_pipeline_gets_it_filled_in(news):
    @attrs.frozen
    class Doubled(awacate.Classifier, name="doubled-for-tests"):
        inner: awacate.Classifier = awacate.option(Pipeline(), "")

        def fit(self, documents, y, names, rng):
            return {"inner": self.inner.fit(list(documents), y, names, rng)}

        def score(self, documents, state):
            return 2 * self.inner.score(list(documents), state["inner"])

    plain, doubled = (
        CategorisationSystem.from_config("fast", {"classifier": own}).train(news).scores(news[:5])
        for own in (Pipeline(), Doubled())
    )
    assert np.allclose(2 * plain, doubled)


def test_compare_takes_classifiers(news):
    configs = {
        "sets": {"extends": "fast", "classifier": WordSets()},
        "rules": {"extends": "fast", "classifier": Rules(rules=RULES)},
    }
    sets, rules = awacate.compare(news, configs).rows
    assert (sets.name, rules.failure, rules.summary()["features"]) == ("sets", None, 4)


def rules_model(rules, documents, *changes):
    classifier = {"use": "rules", "rules": rules}
    return CategorisationSystem.from_config("fast", {"classifier": classifier}, *changes).train(
        documents
    )


def test_rules_by_hand(tmp_path, told):
    (tmp_path / "rules.toml").write_bytes(
        """\ufeffSport = ["GOL*", "real madrid", "比赛"]\r
        [money]\r
        words = ["economía", "tipos de inter*"]\r
        Source = ["Financial Times", 7]\r
        ["arts and books"]\r
        phrases = "novela"\r
        """.encode()
    )
    training = [Document("a", "sport", fields={"source": "x"}), Document("b", "money")]
    model = rules_model(tmp_path / "rules.toml", training)
    assert told.mention("No training document has 'arts and books'")
    model.save(tmp_path / "model")
    (tmp_path / "rules.toml").unlink()
    documents = [
        "Goles, goles y un GOL del Real  Madrid",
        "ECONOMIA: los tipos de interés y un gol",
        "今天的比赛",
        {"text": "una novela", "source": " financial times"},
        {"text": "", "source": ["x", 7]},
        "real",
        "madrid, sus tipos de datos y Angola",
    ]
    assert awacate.load(tmp_path / "model").scores(documents).tolist() == [
        [2, 0, 0],
        [1, 2, 0],
        [1, 0, 0],
        [0, 1, 1],
        [0, 1, 0],
        [-np.inf] * 3,
        [-np.inf] * 3,
    ]
    (found,) = model.classify([{"text": "economía", "source": 7}], explain=True)
    assert [(r.word, r.weight) for r in found.explanations[0].words] == [
        ("economía", 1),
        ("Source: 7", 1),
    ]


def test_with_many_labels_each_that_a_rule_matches_applies(multi_news):
    (found,) = rules_model(RULES, multi_news).classify(["goles bajo la lluvia"])
    assert sorted(found.labels) == ["sport", "weather"]
    rare = rules_model(
        {"sport": {"keywords": "zamora, pichichi"}}, multi_news, "decision=calibrated"
    )
    assert rare.classify(["el pichichi"])[0].labels == ["sport"]


def test_a_member_that_never_speaks_gets_no_share_and_needs_no_field(news):
    silent = Rules(rules={"sport": {"language": "fr"}})
    model = CategorisationSystem(classifier=Ensemble(members=(silent, Pipeline()))).train(news)
    assert (model.config["classifier"]["shares"], model.fields) == ([0, 1], [])


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({}, "needs rules"),
        ({"sport": [""]}, "must list texts"),
        ({"a": {"b": {"words": ["c"]}}}, "label with a dot"),
        ({"sport": ["++"]}, "has no word"),
        ({"sport": {"wrds": ["gol"]}}, "reads the field 'wrds', which no training document has"),
        ({"sport": ["*ball"]}, "can only end a word"),
        ({"sports": ["gol"]}, "where the documents have 'sport'"),
        ({"sport": {"label": "sport"}}, "holds the labels"),
        ("absent.toml", "cannot read absent.toml"),
        (__file__, "straight quotes"),
    ],
)
def test_wrong_rules_are_named(rules, message, news):
    with pytest.raises(awacate.AwacateError, match=message):
        rules_model(rules, news)


def coded(count, seed, many):
    """Only a rule can tell half of the documents, as each has a code that no other has."""
    rng, made = np.random.default_rng(seed), []
    for number, label in enumerate(rng.choice(["a", "b", "c"], count).tolist()):
        word = f"{label}{label}{seed}x{number}" if number % 2 else f"word{label}"
        made.append(
            Document(f"news {word} item{seed}x{number}", [label, "z"][: 1 + (many and number % 2)])
        )
    return made


@pytest.mark.parametrize("many", [False, True], ids=["single", "multi"])
@pytest.mark.parametrize("topology", ["single-classifier", "per-language"])
def test_an_ensemble_beats_its_members_and_drops_one_that_harms(many, topology, tmp_path):
    helpful = Rules(rules={"a": ["aa*"], "b": ["bb*"], "c": ["cc*"]})
    harmful = Rules(rules={"b": ["aa*", "worda"], "c": ["bb*", "wordb"], "a": ["cc*", "wordc"]})
    ensemble = Ensemble(members=(harmful, Pipeline(), helpful))
    models = [
        CategorisationSystem.from_config(
            "fast", {"classifier": own, "decision": "calibrated", "topology": topology}
        ).train(coded(300, 0, many))
        for own in (ensemble, Pipeline(), helpful)
    ]
    together, *alone = (awacate.evaluate(model, coded(300, 1, many)).micro_f1 for model in models)
    assert together > 0.97
    assert max(alone) < 0.9
    assert [share > 0 for share in models[0].config["classifier"]["shares"]] == [False, True, True]
    models[0].save(tmp_path / "model")
    assert np.array_equal(
        *(m.scores(["aa1"]) for m in (models[0], awacate.load(tmp_path / "model")))
    )


@attrs.frozen
class Knows(awacate.Classifier, name="knows-one-language-for-tests"):
    """It reads the label from a text in its language, and guesses in any other."""

    language: str = "es"
    is_slow: bool = False

    @property
    def is_slow_to_fit(self):
        return self.is_slow

    def fit(self, documents, y, names, rng):
        SEEN[f"fit {self.language}"] += 1
        return {"names": list(names)}

    def score(self, documents, state):
        SEEN[f"score {self.language}"] += 1
        noise = [
            np.random.default_rng([d.id, *self.language.encode()]).random(2) for d in documents
        ]
        known = [
            [d.language == self.language and n in d.text for n in state["names"]] for d in documents
        ]
        return 2 * np.array(noise) + 1.5 * np.array(known)


def in_languages(**sizes):
    codes = [code for code, size in sizes.items() for _ in range(size)]
    return [
        Document(f"{label} w{n} x{n}", [label], id=n, language=code)
        for n, code in enumerate(codes)
        for label in [("left", "right")[n % 2]]
    ]


def test_a_language_with_enough_documents_gets_its_own_shares(tmp_path):
    corpus = in_languages(es=300, eu=300, fr=60)
    ensemble = Ensemble(members=(Knows("es"), Knows("eu")))
    CategorisationSystem(classifier=ensemble).train(corpus).save(tmp_path / "model")
    model = awacate.load(tmp_path / "model")
    own = model.config["classifier"]["shares_in"]
    assert (list(own), own["es"][0] >= 0.8, own["eu"][1] >= 0.8) == (["es", "eu"], True, True)
    assert awacate.evaluate(model, corpus[:600]).accuracy > 0.93  # One blend for both scores 0.85.


def test_a_new_language_has_its_shares_and_only_it_pays_for_them():
    members = Knows("es"), Knows("eu")
    ensemble = Ensemble(members=members, shares=(1, 0), scales=(1, 1), shares_in_new=(0, 1))
    model = CategorisationSystem(classifier=ensemble).train(in_languages(es=300, eu=2))
    SEEN.clear()
    assert awacate.evaluate(model, in_languages(es=200)).accuracy > 0.9
    assert list(SEEN) == ["score es"]
    assert awacate.evaluate(model, in_languages(es=100, eu=100)).accuracy > 0.9


@pytest.mark.parametrize(("is_slow", "fits"), [(False, 6), (True, 2)])
def test_a_slow_member_is_fitted_to_one_fold(is_slow, fits):
    SEEN.clear()
    ensemble = Ensemble(members=(Knows("eu"), Knows("es", is_slow)))
    assert CategorisationSystem(classifier=ensemble).train(in_languages(es=200)).is_calibrated
    assert SEEN["fit es"] == fits


def test_an_ensemble_by_hand():
    first, second = Rules(rules={"a": ["x", "y"], "b": ["z"]}), Rules(rules={"b": ["x"]})
    ensemble = Ensemble(members=(first, second), shares=(0.75, 0.25), scales=(1, 2))
    model = CategorisationSystem.from_config("fast", {"classifier": ensemble}).train(
        ["x", "z"], ["a", "b"]
    )
    # Centred, the members give (1, -1) and (-0.5, 0.5); then (-0.5, 0.5) and nothing.
    assert model.scores(["x y", "z", "w"]).tolist() == [[0.5, -0.5], [-0.375, 0.375], [-np.inf] * 2]


def test_members_inherit_the_top_tables_but_for_their_own(news):
    members = ["pipeline", {"use": "pipeline", "learner": "knn", "selector": "none"}]
    system = CategorisationSystem(
        selector="chi2", classifier={"use": "ensemble", "members": members}
    )
    model = system.train(news)
    first, second = (own.stages for own in model.settings.classifier_for(None).members)
    assert (first.selector.reduction, second.selector, second.learner.k) == (0.9, "none", 40)
    assert first.learner.shares
    assert CategorisationSystem.from_config(model.config).config == model.config


def test_the_fasttext_example(news):
    pytest.importorskip("fasttext")
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "fasttext_classifier.py"))
    check_classifier(example["FastText"](), news[:60])
