"""Names as evidence and in results, and falling back to parents."""

import csv
import io
import json

import numpy as np
import pytest
from fastapi.testclient import TestClient
from scipy.sparse import csr_array

import awacate
from awacate import CategorisationSystem, ConfigError, Document, read_corpus
from awacate.corpus.taxonomy.matching import taxonomy_for
from awacate.corpus.taxonomy.reading import read_scheme
from awacate.matrices import Shortlist
from awacate.system.model.parents import Parents
from awacate.web import create_app

VOCABULARY = """label,name_es,name_eu,retired
sport,Deportes,Kirolak,
weather,Meteorología,,
stars,Astrología,Astrologia,
joust,Torneos,,yes
"""
BRANCHES = {"sport": ["golf", "judo", "polo"], "money": ["tax", "bank", "debt"]}


@pytest.fixture(scope="module")
def named(news, tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    (folder / "v.csv").write_text(VOCABULARY, "utf-8")
    CategorisationSystem().train(read_corpus(news, vocabulary=folder / "v.csv")).save(folder / "m")
    return folder / "m"


def branching(size, seed):
    """Each text shows its branch, and one in three its label too."""
    rng, found = np.random.default_rng(seed), []
    for _ in range(size):
        branch = rng.choice(list(BRANCHES))
        leaf = rng.choice(BRANCHES[branch])
        words = [
            branch,
            leaf * (rng.random() < 1 / 3),
            *(f"w{n}" for n in rng.integers(60, size=8)),
        ]
        found.append(Document(" ".join(words), f"{branch}/{leaf}", language="en"))
    return read_corpus(found, hierarchy_separator="/")


@pytest.fixture(scope="module", params=["single", "multi"])
def nested(request):
    return CategorisationSystem(labels=request.param, processor="words").train(branching(1500, 0))


def test_names_are_in_the_documents_language(named):
    model, text = awacate.load(named), "Taldeak partida irabazi du bi golekin"
    (found,) = model.classify([text], top=1)
    assert (found.labels, found.names) == (["sport"], {"sport": "Kirolak"})
    assert model.classify([text], top=0, names_in="Spanish")[0].names == {"sport": "Deportes"}
    assert model.names(["weather", "politics"], "eu") == {"weather": "Meteorología"}
    with pytest.raises(ConfigError, match="but in es, eu"):
        model.classify([text], names_in="fr")


def test_a_label_with_no_documents_is_suggested_for_its_name(named):
    model = awacate.load(named)
    with_name, without = model.classify(
        ["La astrología y los torneos", "El gol"], top=20, explain=True
    )
    unrelated = (with_name.scores[label] for label in ("economy", "politics", "culture"))
    assert with_name.scores["stars"] > 2 * max(unrelated)
    assert {"stars", "joust"}.isdisjoint(without.scores)
    assert "joust" not in model.labels
    assert "stars" not in model.learnt_labels


@pytest.mark.parametrize("telling", [True, False])
@pytest.mark.parametrize("decomposer", ["auto", "tree"])
def test_the_weight_of_names_is_learnt(tmp_path, telling, decomposer):
    rng = np.random.default_rng(0)
    names = ["".join(rng.choice(list("abcdefghij"), 8)) for _ in range(401)]
    rows = "".join(f"L{number},{name}\n" for number, name in enumerate(names))
    (tmp_path / "v.csv").write_text(f"label,name\n{rows}")
    documents = [
        Document(f"topic{n % 5} {names[5 + n // 2]} w{n}", f"L{5 + n // 2 if telling else n % 5}")
        for n in rng.permutation(790)[:500]
    ]
    system = CategorisationSystem.from_config("fast", {"decomposer": decomposer})
    model = system.train(read_corpus(documents, vocabulary=tmp_path / "v.csv"))
    (found,) = model.classify([f"topic3 {names[400]}"], explain=True)
    assert found.labels == ["L400" if telling else "L3"]
    (why,) = found.explanations
    assert why.words[0].word == (f"name: {names[400]}" if telling else "topic3")
    assert why.base + sum(reason.weight for reason in why.words) == pytest.approx(why.score)
    assert why.score == pytest.approx(found.scores[why.label], abs=1e-5)


def test_a_parents_probability_by_hand():
    taxonomy = taxonomy_for(["a/x/1", "a/x/2", "a/y", "b"], read_scheme(None, "/"))
    scores = Shortlist(np.array([[0.4, 0.3, 0.2, 0.1]] * 3), np.array([[0, 1, 2, 3]] * 3), 6)
    for multi_label, expected in (False, [0.9, 0.7]), (True, [1 - 0.6 * 0.7 * 0.8, 1 - 0.6 * 0.7]):
        true = csr_array(np.eye(6, dtype=bool)[[2, 0, 3]])
        held = Parents.of(scores, true, taxonomy, multi_label)
        assert held.is_right.tolist() == [[True, False], [True, True], [False, False]]
        held.weights[:] = 0, 1, 0
        found = held.likeliest(scores, taxonomy)[0]
        assert dict(found) == pytest.approx(dict(zip(["a", "a/x"], expected, strict=True)))


def test_unsure_of_the_child_it_files_under_the_parent(nested):
    test = branching(600, 1)
    found = nested.classify(test, min_precision=0.9)
    filed = [(p.labels[0], d.labels[0], p) for p, d in zip(found, test, strict=True) if p.labels]
    assert len(filed) > 550
    assert np.mean([true.startswith(given) for given, true, _ in filed]) > 0.9
    assert all(p.is_parent == (given in BRANCHES) for given, _, p in filed)
    assert all(next(iter(p.scores)) == given for given, _, p in filed)
    evaluation = awacate.evaluate(nested, test)
    assert evaluation.coverage(0.9)["filed"] == len(filed) / 600
    assert 0.3 < evaluation.coverage(0.9, parents=False)["filed"] < 0.5
    assert awacate.estimate(nested).coverage(0.9)["filed"] > 0.9
    top, low = evaluation.to_dict()["levels"]
    assert (top["level"], low["micro_f1"]) == (1, evaluation.micro_f1)
    assert top["micro_precision"] > 0.98


def test_a_parent_is_not_given_unasked_or_against_a_rule(nested):
    test = branching(100, 1)
    assert not any(found.is_parent for found in nested.classify(test))
    excluded = nested.classify(test, min_precision=0.9, exclude=["sport"])
    assert {found.labels[0] for found in excluded if found.is_parent} == {"money"}
    guarded = nested.classify(test, min_precision=0.9, min_recall={"sport/golf": 0.95})
    missed = [p for p, d in zip(guarded, test, strict=True) if d.labels == ("sport/golf",)]
    assert sum(found.is_parent for found in missed) <= 2


def test_the_command_line(run, tmp_path):
    rows = "".join(f"{d.text},{d.labels[0]}\n" for d in branching(400, 0))
    (tmp_path / "a.csv").write_text(f"text,label\n{rows}")
    (tmp_path / "v.csv").write_text("label,name\nsport,<b>Games\nsport/golf,=Links\n")
    given = "--vocabulary", "v.csv", "--hierarchy-separator", "/"
    assert "2 levels, and 2 parents" in run("train", "a.csv", "-o", "m", *given).stderr
    sheet = run("classify", "m", "--text", "sport golf w1", "--format", "csv").stdout
    (row,) = csv.DictReader(io.StringIO(sheet))
    assert (row["labels"], row["label_names"]) == ("sport/golf", "'=Links")
    assert "<b>Games (sport)" in run("evaluate", "m", "a.csv", "--report", "r.html").stdout
    page = (tmp_path / "r.html").read_text("utf-8")
    assert (page.count("<details"), "<b>Games" in page, "&lt;b&gt;Games" in page) == (
        2,
        False,
        True,
    )
    assert json.loads(run("inspect", "a.csv", "--json", *given).stdout)["names"] == {
        "sport/golf": "=Links"
    }
    assert "=Links (sport/golf)" in run("inspect", "m").stdout


def test_the_service(named):
    client, asked = TestClient(create_app(named)), {"text": "El equipo marcó dos goles", "top": 1}
    assert client.post("/classify", json=asked | {"names_in": "eu"}).json()["names"] == {
        "sport": "Kirolak"
    }
    assert client.post("/classify", json=asked | {"names_in": "xx"}).status_code == 409


def test_a_returned_sheet_teaches_no_parent_that_the_model_gave(tmp_path):
    rows = "a,sport,parent,sport\nb,sport/golf,parent,sport\nc,sport,,sport\n"
    (tmp_path / "a.csv").write_text(f"text,labels,note,model_labels\n{rows}")
    labels = [document.labels for document in read_corpus(tmp_path / "a.csv")]
    assert labels == [None, ("sport/golf",), ("sport",)]


def test_a_root_above_everything_is_never_given():
    documents = [Document(d.text, f"all/{d.labels[0]}", language="en") for d in branching(600, 0)]
    model = CategorisationSystem(processor="words").train(
        read_corpus(documents, hierarchy_separator="/")
    )
    texts = [f"w{n} w{n + 1} w{n + 2} w{n + 3}" for n in range(50)] + ["sport w1 w2 w3 w4"]
    given = {a for found in model.classify(texts, min_precision=0.9) for a in found.labels}
    assert "all/sport" in given
    assert "all" not in given


def test_a_dropped_label_stays_away_and_a_test_set_may_use_names(news, named):
    vocabulary = named.parent / "v.csv"
    corpus = read_corpus(news, vocabulary=vocabulary, label_map={"weather": ""})
    assert "weather" not in CategorisationSystem.from_config("fast").train(corpus).labels
    by_name = [Document(d.text, "Kirolak") for d in news if d.labels == ("sport",)]
    model = awacate.load(named)
    assert awacate.evaluate(model, read_corpus(by_name, vocabulary=vocabulary)).accuracy == 1


def test_a_name_alone_is_not_certain(tmp_path):
    (tmp_path / "v.csv").write_text("label,name\nsport/golf,Golf\nart/opera,Ópera\n", "utf-8")
    corpus = read_corpus(branching(300, 0), vocabulary=tmp_path / "v.csv")
    (found,) = CategorisationSystem(processor="words").train(corpus).classify(["opera"])
    assert len(found.scores) == 5
    assert found.scores["art/opera"] < 1
