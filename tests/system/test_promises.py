"""The estimate and the precision hold on corpora as they really come."""

import csv
import json
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import attrs
import numpy as np
import pytest

import awacate
from awacate import CategorisationSystem, Document
from awacate.corpus import with_corrections
from awacate.text import Folding

SYSTEM = CategorisationSystem.from_config("fast", "decision=calibrated")


def stories(count, seed, clarity=0.4, labels="abc", weights=None):
    """Each word is of the right topic only by some chance, and most words are rare."""
    rng, made = np.random.default_rng(seed), []
    for number, label in enumerate(rng.choice(list(labels), count, p=weights).tolist()):
        topics = np.where(rng.random(12) < clarity, label, rng.choice(list(labels), 12))
        words = [f"{topic}{topic}{rng.integers(40)}" for topic in topics]
        rare = [f"rare{n}" for n in rng.integers(5000, size=8)]
        made.append(Document(" ".join(words + rare), (label,), f"{seed}-{number}", language="es"))
    return made


def dated(documents, start=0):
    first = datetime(2020, 1, 1, tzinfo=UTC)
    return [
        attrs.evolve(d, date=first + timedelta(hours=start + 2 * n))
        for n, d in enumerate(documents)
    ]


BASE, LATER, TEST = stories(1500, 0), stories(3000, 1), stories(3000, 2)


@pytest.fixture(scope="module")
def clean():
    return SYSTEM.train(BASE)


def keeps_its_promises(model, like):
    found, before = awacate.evaluate(model, TEST), awacate.evaluate(like, TEST).coverage(0.9)
    assert -0.06 < awacate.estimate(model).accuracy - found.accuracy < 0.03
    assert found.coverage(0.9)["precision"] > 0.88
    assert found.coverage(0.9)["filed"] > 0.6 * before["filed"] > 0.2


def near_copies(documents):
    cut = [attrs.evolve(d, text=d.text.split(" ", 6)[-1], id=f"{d.id} cut") for d in documents]
    longer = [
        attrs.evolve(d, text=d.text.replace(" rare", " so rare", 1), id=f"{d.id} longer")
        for d in documents
    ]
    return cut + longer


def test_near_copies_change_no_promise_and_are_shown(clean):
    corpus = BASE + near_copies(BASE)
    keeps_its_promises(SYSTEM.train(corpus), clean)
    assert awacate.validate(SYSTEM, corpus)[0].accuracy < awacate.estimate(clean).accuracy + 0.05
    findings = {found["kind"]: found for found in awacate.inspect_corpus(corpus)["findings"]}
    assert 2950 < findings["near_copies"]["count"] <= 3010
    assert (findings["near_copies"]["examples"][0], findings["near_copies"]["like"][0]) == (
        "0-0 cut",
        "0-0",
    )
    found = awacate.evaluate(clean, TEST[:500] + near_copies(BASE[:50]) + BASE[:7])
    assert (found.near_copies, found.seen_in_training) == (107, 7)
    assert (
        found.to_dict()["without_near_copies"]["accuracy"]
        == awacate.evaluate(clean, TEST[:500]).accuracy
    )


@pytest.mark.parametrize("marked", [True, False], ids=["marked", "unmarked"])
@pytest.mark.parametrize("with_dates", [True, False], ids=["dated", "undated"])
def test_corrections_are_no_test(marked, with_dates, clean, told):
    answers = zip(LATER, clean.classify(LATER), strict=True)
    wrong = [d for d, found in answers if tuple(found.labels) != d.labels][:450]
    corpus = BASE + [attrs.evolve(d, labelled_by="review" if marked else None) for d in wrong]
    keeps_its_promises(SYSTEM.train(dated(corpus) if with_dates else corpus), clean)
    assert told.mention("as corrections are") != marked


def test_a_corpus_sorted_by_a_hard_label_is_still_a_fair_sample(told):
    hard = [attrs.evolve(d, labels=("hard",)) for d in stories(200, 3, clarity=0)]
    model = SYSTEM.train(sorted(BASE, key=lambda d: d.labels) + hard)
    assert awacate.estimate(model).documents == 1700
    assert told.mention("hardly find 'hard'")


def test_a_models_own_labels_are_no_test(clean):
    answers = zip(LATER, clean.classify(LATER), strict=True)
    own = [attrs.evolve(d, labels=found.labels, labelled_by="model") for d, found in answers]
    keeps_its_promises(SYSTEM.train(BASE + own), clean)
    assert awacate.validate(SYSTEM, BASE + own)[0].documents == 300
    assert awacate.evaluate(clean, TEST[:40] + own).documents == 40
    with pytest.raises(awacate.CorpusError, match="a model gave the labels of all"):
        awacate.evaluate(clean, own)
    assert not SYSTEM.train(own).is_calibrated


def write_csv(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def test_the_round_trip_of_a_corrected_spreadsheet(clean, run, tmp_path):
    clean.save(tmp_path / "model")
    rows = [{"text": d.text, "section": d.labels[0] * (n < 50)} for n, d in enumerate(TEST[:100])]
    write_csv(tmp_path / "new.csv", rows)
    filed = run("classify", "model", "new.csv", "--format", "csv").stdout
    (tmp_path / "filed.csv").write_text(filed, "utf-8")
    graded = json.loads(run("evaluate", "model", "filed.csv", "--json").stdout)
    assert (graded["documents"], graded["accuracy"]) == (
        50,
        awacate.evaluate(clean, TEST[:50]).accuracy,
    )
    rows = list(csv.DictReader(filed.removeprefix("\ufeff").splitlines()))
    rows[60]["labels"], rows[61]["labels"] = "New; other", rows[61]["labels"].upper()
    write_csv(tmp_path / "fixed.csv", rows, ";")
    returned = awacate.read_corpus(tmp_path / "fixed.csv")
    assert [(d.labels, d.labelled_by) for d in (returned[0], *returned[60:62])] == [
        (TEST[0].labels, None),
        (("New", "other"), "review"),
        ((rows[61]["labels"],), "model"),
    ]
    assert not any(
        d.labelled_by for d in awacate.read_corpus(tmp_path / "fixed.csv", labelled_by="person")
    )


def test_a_sheet_keeps_who_gave_each_label_however_often_it_is_classified(clean, run, tmp_path):
    clean.save(tmp_path / "model")
    records = [{"text": d.text, "labels": own} for d, own in zip(TEST, (["a", "b"], [], []))]  # noqa: B905
    (tmp_path / "sheet").write_text("\n".join(map(json.dumps, records)))
    for times in range(3):
        options = "--format csv --input-format", "csv" if times else "jsonl"
        filed = run("classify", "model", "sheet", *" ".join(options).split()).stdout
        rows = list(csv.DictReader(filed.removeprefix("\ufeff").splitlines()))
        rows[1]["labels"] = rows[1]["labels"] if times else "new"
        write_csv(tmp_path / "sheet", rows)
        for field in None, "labels", "another corpus's":
            found = awacate.read_corpus(tmp_path / "sheet", label_field=field)
            assert [(d.labels, d.labelled_by) for d in found] == [
                (("a", "b"), None),
                (("new",), "review"),
                ((rows[2]["labels"],), "model"),
            ]


@pytest.mark.parametrize("labelled_by", [None, "person"])
def test_a_sheet_corrects_a_corpus_that_has_no_ids_and_its_own_label_field(labelled_by):
    first = [{"text": d.text, "desk": d.labels[0]} for d in BASE[:3]]
    sheet = [
        first[2] | {"id": 1, "labels": "new", "model_labels": "x"},
        first[1] | {"id": 7, "labels": "x", "model_labels": "x"},
    ]
    both = awacate.read_corpus(first, sheet, label_field="desk", labelled_by=labelled_by)
    assert {d.text: d.labels for d in with_corrections(both)} == {
        BASE[0].text: BASE[0].labels,
        BASE[1].text: BASE[1].labels,
        BASE[2].text: ("new",),
    }
    assert len(with_corrections(both)) == 3


@pytest.mark.parametrize("marked", [None, "review"])
def test_a_correction_replaces_the_earlier_label(marked, told):
    moved = [attrs.evolve(d, labels=("moved",), labelled_by=marked) for d in BASE[:20]]
    namesake = attrs.evolve(TEST[0], id=BASE[20].id)  # Another document, whatever its id.
    outvoted = attrs.evolve(BASE[21], labels=("moved",), labelled_by="model")
    model = SYSTEM.train(awacate.read_corpus(BASE[:300], [*moved, namesake, outvoted]))
    assert [found.labels == ["moved"] for found in model.classify(BASE[:22])] == [True] * 20 + [
        False
    ] * 2
    assert model.languages == {"es": 301}
    assert told.mention("replace the earlier ones of 20 documents")


def test_texts_with_no_evidence_count():
    lone = [Document(f"only{n} once{n}", "abc"[n % 3], language="es") for n in range(500)]
    assert 0.45 < awacate.estimate(SYSTEM.train(stories(500, 0, clarity=1) + lone)).accuracy <= 0.5


@pytest.mark.parametrize(
    "group", [lambda d: d.labels[0], lambda d: "all"], ids=["desk", "constant"]
)
def test_a_group_column_that_is_something_else_is_passed_over(group, clean, told):
    model = SYSTEM.train(
        [{"text": d.text, "label": d.labels[0], "Group": group(d), "language": "es"} for d in BASE]
    )
    assert awacate.estimate(model).accuracy == awacate.estimate(clean).accuracy
    assert told.mention("column 'group'")


def test_each_review_has_its_reason():
    model = SYSTEM.train([*BASE, Document("one english story about aa1", "a", language="en")])
    sure = "aa1 aa2 aa3 aa4 aa5 aa6 aa7 aa8"
    cases = {
        None: Document(sure, language="es"),
        "no evidence": "asdf qwer",
        "language not learnt": Document(sure, language="en"),
        "hardly any evidence": "aa1 asdf",
        "unlike the training documents": sure + "".join(f" foreign{n}" for n in range(60)),
    }
    assert [p.reason for p in model.classify(cases.values(), min_precision=0.6)] == list(cases)
    for precision in 0.01, 0.9:
        found = model.classify(TEST, min_precision=precision)
        assert all(p.review == bool(p.reason) == ("reason" in p.to_dict()) for p in found)
        assert min(max(p.scores.values()) for p in found if p.labels) >= 0.5
    assert {"more likely wrong", "not sure enough"} <= {p.reason for p in found}


def test_gibberish_is_never_filed(model):
    found = model.classify(["asdf qwer zxcv", "12345 67890", "zxcvequipo"], min_precision=0.5)
    assert [own.review for own in found] == [True] * 3


def test_control_by_label():
    train, test = (stories(6000, seed, weights=[0.8, 0.1, 0.1]) for seed in (0, 1))
    model = SYSTEM.train(train)

    def outcomes(**asked):
        return [
            (d.labels[0], *(p.labels or [None]))
            for d, p in zip(test, model.classify(test, **asked), strict=True)
        ]

    def precision(found, labels):
        return np.mean([true == given for true, given in found if given and given in labels])

    def recall(found, *answers):
        return np.mean([given in answers for true, given in found if true == "b"])

    overall = outcomes(min_precision=0.85)
    assert precision(overall, "b") < 0.9
    assert recall(overall, "b", None) < 0.8
    for asked in {"B": 0.95}, 0.95:
        assert precision(outcomes(min_precision=0.85, label_precision=asked), "b") > 0.93
    assert recall(outcomes(min_precision=0.85, min_recall={"b": 0.9}), "b", None) > 0.87
    assert recall(outcomes(min_recall={"b": 0.9}), "b") > 0.87
    both = outcomes(min_recall={"a": 0.99, "b": 0.9})
    assert recall(both, "b", None) > 0.87
    assert np.mean([given in ("a", None) for true, given in both if true == "a"]) > 0.98
    lenient = [outcomes(label_precision={"b": 0.7}, min_precision=p) for p in (None, 0.99)]
    assert recall(lenient[1], "b") == pytest.approx(recall(lenient[0], "b"), abs=0.03)
    without = outcomes(min_precision=0.85, exclude=["a"])
    assert "a" not in {given for _, given in without}
    assert precision(without, "bc") > 0.82
    by_label = awacate.evaluate(model, test).to_dict()["categories"]["b"]["min_precision"]["0.9"]
    at_90 = outcomes(min_precision=0.9)
    assert by_label == pytest.approx(
        {"filed": recall(at_90, "b"), "precision": precision(at_90, "b")}
    )
    with pytest.raises(awacate.ConfigError, match=r"that takes 999\."):
        outcomes(min_recall={"b": 0.999})
    with pytest.raises(awacate.ConfigError, match="no label 'bb'"):
        outcomes(exclude="bb")


def test_the_command_line_and_the_service_take_the_same_controls(clean, run, tmp_path):
    from fastapi.testclient import TestClient

    from awacate.web import create_app

    clean.save(tmp_path / "model")
    texts = [document.text for document in TEST[:200]]
    asked = {
        "min_precision": 0.8,
        "label_precision": {"a": 0.95},
        "min_recall": {"b": 0.995},
        "exclude": ["c"],
    }
    expected = [found.to_dict() for found in clean.classify(texts, **asked)]
    assert {"excluded: c", "may be b", "not sure enough", None} <= {
        own.get("reason") for own in expected
    }
    options = "--min-precision 0.8 --min-precision a=0.95 --min-recall b=0.995 --exclude c"
    assert (
        run("classify", "model", "-", *options.split(), stdin="\n".join(texts)).records()
        == expected
    )
    client = TestClient(create_app(tmp_path / "model"))
    assert (
        client.post("/classify", json={"documents": texts} | asked).json()["predictions"]
        == expected
    )
    assert client.post("/classify", json={"text": "a", "exclude": ["nope"]}).status_code == 409


@pytest.mark.parametrize(("count", "first"), [(200, "2020-W01"), (3000, "2020-01")])
def test_results_by_week_or_month(count, first, clean):
    periods = awacate.evaluate(clean, dated(TEST[:count])).to_dict()["periods"]
    assert (next(iter(periods)), sum(own["documents"] for own in periods.values())) == (
        first,
        count,
    )


def test_the_report_has_periods_and_what_each_label_files(clean, tmp_path):
    awacate.save_report(clean, dated(TEST[:200]), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "<th>2020-W01" in page
    assert "Their precision" in page


def test_a_baseline_stops_a_model_that_misses_its_precision_or_files_far_less(clean):
    def with_held_out(**changes):
        held_out = attrs.evolve(clean.state.held_out, **changes)
        return attrs.evolve(clean, state=attrs.evolve(clean.state, held_out=held_out))

    held = clean.state.held_out
    timid = with_held_out(expected_hits=0.8 * held.expected_hits)
    rash = with_held_out(
        true=held.given,
        expected_hits=np.ones_like(held.expected_hits),
        confidence=np.full_like(held.confidence, 0.5),
    )
    checks = [awacate.check_against(clean, model, TEST) for model in (clean, timid, rash)]
    assert [check.passed for check in checks] == [True, False, False]
    assert "where the baseline files" in checks[1].filing_problems[0]
    assert "Asked for a precision of 90%" in checks[2].filing_problems[0]
    plain = CategorisationSystem.from_config("fast").train(BASE)
    assert "it files 0%" in awacate.check_against(clean, plain, TEST).filing_problems[0]
    assert awacate.check_against(plain, plain, TEST).passed


def readable(path):
    with zipfile.ZipFile(path) as archive:
        return json.dumps(json.loads(archive.read("state.json")), ensure_ascii=False).lower()


def test_a_model_holds_no_word_of_one_document_nor_their_order(news, tmp_path):
    secret = "Jane Quixley paid with the card 4111111111111111 at the Zanzibar branch, said Quixley"
    versions = [
        Document(f"{secret} {word}", "economy", language="en") for word in ("", "today", "again")
    ]
    model = CategorisationSystem().train(news + versions)
    model.save(tmp_path / "model")
    assert [
        word for word in ("quixley", "4111", "zanzibar") if word in readable(tmp_path / "model")
    ] == []
    words = model.state.common_words["es"].split()
    assert words == sorted(words)
    assert "equipo" in words


def test_a_format_1_model_saved_again_drops_the_words_of_few_documents(news, tmp_path):
    old = Path(__file__).parents[1] / "compatibility" / "format-1" / "default.awacate"
    awacate.load(old).save(tmp_path / "model")
    assert ("球" in readable(old), "球" in readable(tmp_path / "model")) == (True, False)
    kept = awacate.load(tmp_path / "model").state.common_words["es"].split()
    texts = [awacate.Batch([d.content]).words(Folding()) for d in news[:60]]
    assert min(sum(word in text for text in texts) for word in kept) >= 3


def test_findings_count_all_that_they_do_not_list(run, tmp_path):
    write_csv(
        tmp_path / "a.csv", [{"text": f"w{n}", "label": "ab"[n % 2] * (n < 20)} for n in range(420)]
    )
    assert "and 397 more" in run("inspect", "a.csv").stdout
