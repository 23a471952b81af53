import csv

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import awacate
from awacate.corpus import language_code
from awacate.identifiers import Adaptive, BeesleyIdentifier, CavnarTrenkle
from awacate.identifiers.excerpts import excerpt_spans

FRENCH = "Le conseil municipal a voté hier soir le budget de la ville pour l'année prochaine."
SPANISH = "El ayuntamiento aprobó ayer el presupuesto de la ciudad."
BASQUE = "Udalak hiriko aurrekontua onartu zuen atzo."


@pytest.fixture(params=["pretrained", "declared", "undeclared", "cavnar-trenkle", "beesley"])
def identify(request, model, news):
    if request.param in ("cavnar-trenkle", "beesley"):
        model = awacate.CategorisationSystem(identifier=request.param).train(news)
    if request.param == "undeclared":
        model = awacate.CategorisationSystem().train(attrs.evolve(d, language=None) for d in news)
        assert model.languages == {"es": 120, "eu": 120}
    return awacate.identify if request.param == "pretrained" else model.identify


def test_fitted_and_other_languages_are_named(identify):
    others = [
        FRENCH,
        "球队昨天赢得了比赛的冠军",
        "The council passed the city's budget last night.",
    ]
    assert identify([SPANISH, BASQUE, *others]) == ["es", "eu", "fr", "zh", "en"]


def test_capitals_change_nothing(identify):
    assert identify(["LE CONSEIL VOTE LE BUDGET DE LA VILLE", BASQUE.upper()]) == ["fr", "eu"]


def test_what_has_no_words_is_undetermined(identify):
    texts = ["2031-04-05 18:30", "?!", "https://news.example/el-mundo/hoy", "", SPANISH]
    assert identify(texts) == ["und"] * 4 + ["es"]


@pytest.mark.parametrize("text", ["hotel radio", "ok", "Messi Ronaldo", "ana@news.example"])
def test_words_of_no_particular_language_are_undetermined(text):
    assert awacate.identify([text]) == ["und"]


def test_a_table_of_figures_is_in_the_language_of_its_words(identify):
    table = (
        "ACME TOOL CORP <ACME> 3RD QTR NET\n Shr loss four cts vs profit 12 cts\n"
        " Net loss 214,374 vs profit 610,470\n Revs 3,254,173 vs 4,666,913\n Nine mths"
    )
    assert identify([table]) == ["en"]


@pytest.mark.parametrize(
    "address",
    [
        "https://news.example/" + "the-weather-with-the-thunder/" * 40,
        "WWW.THE-WEATHER-WITH-THE-THUNDER.EXAMPLE",
        "weather.example.org/the-weather-with-the-thunder?should=show",
        "the.weather.with.the.thunder@weather-watchers.example",
        "@the_weather_with_the_thunder",
    ],
    ids=["url", "www", "bare", "e-mail", "handle"],
)
def test_addresses_do_not_count(identify, address):
    texts = [f"{SPANISH} {address}", f"{address} {BASQUE}", f"{address} {FRENCH} {address}"]
    assert identify([*texts, address]) == ["es", "eu", "fr", "und"]


@given(st.lists(st.sampled_from(["uno", "球队" * 9, "y/o", "http://Z.Z/Z", "Z@Z.Z"]), max_size=60))
def test_an_excerpt_is_short_and_has_words_but_no_address(words):
    text = " ".join(words)
    spans = excerpt_spans(text, 40)
    pairs = list(zip(spans[::2], spans[1::2], strict=True))
    excerpt = "".join(text[start:end] for start, end in pairs)
    assert all(0 <= start <= end <= len(text) for start, end in pairs)
    assert "Z" not in excerpt
    assert len(excerpt) <= 80
    assert bool(excerpt.strip()) == any("Z" not in word for word in words)


def test_a_rare_look_alike_needs_strong_evidence():
    aragonese = "L'aragonés ye una luenga romanica charrada por bellas personas en o norte d'Aragón"
    assert awacate.identify(["Gol de Messi", aragonese]) == ["es", "an"]


def test_a_foreign_opening_does_not_decide_a_long_text(identify, news):
    body = " ".join(d.text for d in news[:60] if d.language == "eu")
    assert identify([f"{SPANISH * 8} {body}"]) == ["eu"]


def test_a_declared_language_is_believed(model):
    assert model.classify([awacate.Document(SPANISH, language="eu")])[0].language == "eu"


def test_a_language_that_pretrained_lacks_is_learnt_from_its_declaration(corpora):
    def read(split):
        documents = awacate.read_corpus(corpora / "masakha10" / f"{split}.jsonl")
        return [d for d in documents if d.fields["true_language"] in ("rn", "so")]

    train = [attrs.evolve(d, language=d.fields["true_language"]) for d in read("train")]
    model = awacate.CategorisationSystem(processor="words").train(train)
    test = read("test")
    right = sum(
        a == d.fields["true_language"] for a, d in zip(model.identify(test), test, strict=True)
    )
    assert right / len(test) > 0.99


@pytest.mark.parametrize("kind", [Adaptive, CavnarTrenkle, BeesleyIdentifier])
def test_a_folder_of_samples_takes_the_place_of_the_corpus(kind, news, tmp_path):
    (tmp_path / "Basque").mkdir()
    for name, code in ("spa.txt", "es"), ("Basque/a.txt", "eu"):
        (tmp_path / name).write_text(" ".join(d.text for d in news if d.language == code), "utf-8")
    identifier = kind(samples=tmp_path)
    state = identifier.fit([], [], np.random.default_rng(0))
    assert state["languages"] == ["es", "eu"]
    assert identifier.languages_of([BASQUE, SPANISH], state) == ["eu", "es"]
    (tmp_path / "notes.txt").write_text("to do")
    with pytest.raises(awacate.ConfigError, match=r"notes\.txt is not named after a language"):
        identifier.fit([], [], np.random.default_rng(0))


@pytest.mark.parametrize(
    ("identifier", "pattern", "least"),
    [(CavnarTrenkle(), "[se][pu][as]_*", 0.99), (Adaptive(), "*_*", 0.998)],
    ids=["cavnar-trenkle", "adaptive"],
)
def test_sentences_that_were_not_fitted_on(corpora, identifier, pattern, least):
    def read(split):
        for path in sorted((corpora / "raw" / "sib200").glob(f"{pattern}/{split}.tsv")):
            rows = csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t")
            yield from ((row["text"], language_code(path.parent.name[:3])) for row in rows)

    state = identifier.fit(*zip(*read("train"), strict=True), np.random.default_rng(0))
    texts, truth = zip(*read("test"), strict=True)
    accuracy = np.mean(np.array(identifier.languages_of(texts, state)) == truth)
    print(f"{len(set(truth))} languages: {accuracy:.2%}")
    assert accuracy >= least
