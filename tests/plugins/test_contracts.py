"""What the manual promises to plugins."""

import re
from pathlib import Path

import attrs
import numpy as np
import pytest

import awacate
from awacate import CategorisationSystem, testing
from awacate.decisions import Calibrated
from awacate.decomposers import OneToAll
from awacate.distances import Beesley
from awacate.identifiers import Pretrained
from awacate.learners import KNN, SVM, Blend, Profile
from awacate.processors import CharNgrams, Lead, NeutralStems, Phrases, Stems, Union, Words
from awacate.weightings import AutoWeighting, TfIdf

DECOMPOSERS = ["auto", "one-to-all", "pairwise"]


def train(documents, **settings):
    return CategorisationSystem.from_config("fast", settings).train(documents)


def explained(model):
    (found,) = model.classify(["el equipo marcó goles"], explain=True)
    assert found.labels[0] == "sport"
    return found.explanations[0]


def means(X, y):
    return np.stack([X[y == c].mean(axis=0) for c in range(y.max() + 1)])


@attrs.frozen
class Centroid(awacate.Learner, name="centroid-with-options"):
    margin: float = 1.0
    neighbours: int = 3
    title: str = ""
    link: str = "logit"

    def fit(self, X, y, rng):
        assert X.has_sorted_indices
        return {"means": means(X, y)}

    def score(self, X, state):
        assert X.has_sorted_indices
        return self.margin * X @ state["means"].T


@pytest.mark.parametrize("decomposer", DECOMPOSERS)
@pytest.mark.parametrize(
    "learner", [Centroid(), Blend(members=(SVM(), Centroid()))], ids=["alone", "blended"]
)
def test_ordinary_option_names_work_and_indices_are_always_sorted(learner, decomposer, news):
    assert explained(train(news, learner=learner, decomposer=decomposer, processor="union")).words


def test_an_option_that_would_hide_a_method_is_refused_when_defined():
    with pytest.raises(awacate.PluginError, match="option 'variants' of Odd would hide"):

        @attrs.frozen
        class Odd(SVM):
            variants: int = 2


@attrs.frozen
class Nested(OneToAll, name="nested-for-tests"):
    def fit(self, learner, rows, labels, multi_label, rng):
        return {"inner": super().fit(learner, rows, labels, multi_label, rng), "factor": 2}

    def score(self, learner, X, state):
        return state["factor"] * super().score(learner, X, state["inner"])


def preparing(base, method):
    """A subclass whose `method` fails unless its state has been through `prepare`."""

    def prepare(self, state):
        return {"ready": {1}, "state": base.prepare(self, state)}

    def use(self, *arguments):
        assert arguments[-1]["ready"] == {1}
        return getattr(base, method)(self, *arguments[:-1], arguments[-1]["state"])

    name = f"preparing-{base.component_name}"
    return attrs.frozen(type("Preparing", (base,), {"prepare": prepare, method: use}, name=name))


@pytest.mark.parametrize(
    "learner", [SVM(), KNN(), preparing(Centroid, "score")()], ids=["svm", "knn", "prepared"]
)
def test_a_decomposer_may_have_a_state_of_its_own(learner, news, tmp_path):
    train(news, learner=learner, decomposer=Nested()).save(tmp_path / "model")
    assert explained(awacate.load(tmp_path / "model")).method == "removal"


@pytest.mark.parametrize(
    "settings",
    [
        {"processor": Union(parts=(Lead(of=preparing(Words, "process")()),))},
        {"weighting": AutoWeighting(weights=preparing(TfIdf, "weigh")())},
        {"learner": Profile(distance=preparing(Beesley, "measure")())},
        {"learner": Blend(members=(SVM(), preparing(KNN, "score")()), shares=(1, 1))},
        {"learner": Blend(members=(SVM(), preparing(KNN, "score")())), "decomposer": "ecoc"},
        {"decomposer": preparing(OneToAll, "score")()},
        {"identifier": preparing(Pretrained, "identify")()},
        {"decision": preparing(Calibrated, "rescale")()},
    ],
    ids=" ".join,
)
def test_any_component_is_prepared_wherever_it_stands(settings, news, tmp_path):
    train(news, **settings).save(tmp_path / "model")
    assert awacate.load(tmp_path / "model").classify([news[0].text])[0].scores


@pytest.mark.parametrize("base", [Words, CharNgrams, Stems])
def test_terms_is_honoured_and_agrees_with_the_fast_path(base, news):
    @attrs.frozen
    class Censored(base):
        def terms(self, word, language):
            assert language in ("es", "eu")
            return [] if word == "goles" else super().terms(word, language)

    censored, plain = (
        train(news, processor=Censored(), learner="rocchio"),
        train(
            [attrs.evolve(d, text=re.sub(r"(?i)\bgoles\b", "", d.text)) for d in news],
            processor=base(),
            learner="rocchio",
        ),
    )
    assert censored.classify([awacate.Document("goles", language="es")])[0].labels == []
    texts = [d for d in news[:20] if "goles" not in d.text.lower()]
    assert np.allclose(censored.scores(texts), plain.scores(texts), atol=1e-4)


@pytest.mark.parametrize("base", [Phrases, NeutralStems, Lead, Union])
def test_terms_is_refused_where_it_could_not_be_honoured(base):
    with pytest.raises(awacate.PluginError, match="never calls"):
        type("Mine", (base,), {"terms": lambda self, word, language: [word]})


@pytest.mark.parametrize("decomposer", DECOMPOSERS)
def test_logits_for_probabilities_are_stopped(decomposer, news):
    liar = attrs.frozen(
        type("Liar", (SVM,), {"gives": "probability", "score": lambda s, *a: SVM.score(s, *a)})
    )
    with pytest.raises(awacate.PluginError, match=r"learner 'Liar' must return probabilities"):
        train(news, learner=liar(), decomposer=decomposer).classify(news)


def test_so_are_those_of_a_classifier_and_of_a_decision(news):
    @attrs.frozen
    class Liar(awacate.Classifier):
        gives = "probability"

        def fit(self, documents, y, names, rng):
            return {}

        def score(self, documents, state):
            return np.full((len(documents), 6), 2.5)

    rescaler = attrs.frozen(type("Raw", (Calibrated,), {"rescale": lambda s, raw, *a: raw}))
    for settings in {"classifier": Liar()}, {"decision": rescaler()}:
        with pytest.raises(awacate.PluginError, match=r"'(Liar|Raw)' must return probabilities"):
            train(news, **settings).classify(news)


@attrs.frozen
class Logistic(awacate.LinearLearner, name="logistic-for-tests"):
    gives = "probability"
    score_link = "softmax"

    def weights(self, X, y, rng):
        return 20 * means(X, y).T, np.arange(y.max() + 1) / 100

    def score(self, X, state):
        powers = np.exp(X @ state["weights"] + state["bias"])
        return powers / powers.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("decomposer", ["auto", "one-to-all"])
def test_a_declared_link_keeps_explanations_linear(decomposer, news):
    model = train(news, learner=Logistic(), decomposer=decomposer)
    found, (sport, *others) = (
        explained(model),
        model.classify(["el equipo marcó goles"], top=6)[0].scores.values(),
    )
    assert found.method == "linear"
    logit = np.log(sport) - np.log([sport, *others]).mean() if decomposer == "auto" else sport
    assert found.base + sum(r.weight for r in found.words) == pytest.approx(logit, abs=1e-3)
    assert abs(found.base) < 0.03


def test_the_kit_checks_a_link():
    testing.check_learner(Logistic())
    wrong = attrs.frozen(type("Wrong", (Logistic,), {"score_link": "sigmoid"}, name="wrong-link"))
    with pytest.raises(testing.ConformanceError, match="declares the link"):
        testing.check_learner(wrong())


def test_a_block_of_keywords_passes_its_check():
    @attrs.frozen
    class Keywords(awacate.DocumentProcessor, name="keywords-for-tests"):
        terms: tuple[str, ...] = ("zzz",)

        def process(self, batch, state):
            found = [[word for word in self.terms if word in text] for text in batch.texts]
            return [awacate.Terms("keywords", of_documents=found)]

    testing.check_processor(Keywords())


def test_the_library_names_no_option_of_the_command_line():
    package = Path(awacate.__file__).parent
    messages = re.compile(r'^\s*(raise \w+\()?f?"[^"].*\W--[a-z]', re.M)
    library = [p for p in package.rglob("*.py") if "cli" not in p.parts and p.name != "server.py"]
    assert [p.name for p in library if messages.search(p.read_text("utf-8"))] == []


def test_each_caller_is_told_what_it_can_type(run, tmp_path):
    (tmp_path / "a.csv").write_text("text,desk\ngoal,sport\n")
    assert "Add --label-field NAME" in run("train", "a.csv", "-o", "m", code=2).stderr
    with pytest.raises(awacate.CorpusError, match="Add `label_field=NAME`"):
        awacate.read_corpus(tmp_path / "a.csv")


def test_dir_lists_the_public_names():
    assert {"Classifier", "load", "read_corpus"} <= set(dir(awacate))
    assert all(hasattr(awacate, name) for name in awacate.__all__)
