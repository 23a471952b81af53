"""Metadata as features."""

import attrs
import numpy as np
import pytest

import awacate
from awacate import CategorisationSystem

PROCESSOR = {"use": "union", "parts": ["words", {"use": "fields", "names": ["source"]}]}


def records(count, seed=0):
    """Only the source tells the label."""
    rng = np.random.default_rng(seed)
    return [
        {"text": f"news w{rng.integers(30)}", "Source": f"{label} daily", "label": label}
        for label in rng.choice(["sport", "money"], count).tolist()
    ]


@pytest.fixture(scope="module")
def model():
    return CategorisationSystem(processor=PROCESSOR).train(records(200))


def test_a_field_is_learnt_and_explained(model):
    assert (model.fields, awacate.evaluate(model, records(50, 1)).accuracy) == (["source"], 1)
    (found,) = model.classify([{"text": "news", "source": "MONEY  Daily"}], explain=True)
    reason = found.explanations[0].words[0]
    assert (found.labels, reason.word, reason.positions) == (["money"], "source: money daily", [])


def test_a_missing_field_is_reported_and_not_filed(model, told):
    whole, lacking = model.classify([records(1)[0], "news w3"], min_precision=0.51)
    assert (whole.review, "missing_fields" in whole.to_dict()) == (False, False)
    assert (lacking.review, lacking.to_dict()["missing_fields"]) == (True, ["source"])
    assert told.mention("lack 'source'")


def test_a_field_that_no_document_has_is_refused(news):
    with pytest.raises(awacate.CorpusError, match=r"'source', which no training.*Found: .*'text'"):
        CategorisationSystem(processor=PROCESSOR).train(news)


def test_a_processor_gets_documents_without_their_labels():
    seen = []

    @attrs.frozen
    class Spy(awacate.DocumentProcessor):
        def process(self, batch, state):
            seen.extend((d.labels, d.fields["Source"]) for d in batch.documents)
            return [awacate.Terms("spy", of_documents=[[d.text] for d in batch.documents])]

    CategorisationSystem(processor={"use": "lead", "of": Spy()}).train(records(30))
    assert set(seen) == {(None, "sport daily"), (None, "money daily")}


def test_the_service_takes_the_fields_that_its_model_reads(model, tmp_path):
    from fastapi.testclient import TestClient

    from awacate.web import create_app

    model.save(tmp_path / "model")
    client = TestClient(create_app(tmp_path / "model"))
    asked = [{"source": "sport daily"}, {"fields": {"Source": "money daily"}}, {}]
    asked = [{"text": "news"} | own for own in asked]
    alone = [client.post("/classify", json=own).json() for own in asked]
    assert [own["labels"] for own in alone[:2]] == [["sport"], ["money"]]
    assert [own.get("missing_fields") for own in alone] == [None, None, ["source"]]
    together = client.post("/classify", json={"documents": [*asked, "news"]}).json()["predictions"]
    assert [own["scores"] for own in together[:3]] == [own["scores"] for own in alone]
    assert "Did you mean 'source'" in client.post("/classify", json={"text": "a", "sorce": 1}).text
    assert client.get("/model").json()["fields"] == ["source"]
