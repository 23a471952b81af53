"""A model file that a release saved must open, whole, in every later one."""

import json
import os
from pathlib import Path

import pytest

import awacate
from awacate.system.config.sources import preset_names
from awacate.system.model.file import FORMAT

HERE = Path(__file__).parent
NEURAL = "accurate", "best"


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, marks=[pytest.mark.slow] * (path.stem in NEURAL))
        for path in sorted(HERE.glob("format-*/*.awacate"))
    ],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_released_model_predicts_as_it_did(path):
    if path.stem in NEURAL and not os.environ.get("CI"):
        pytest.importorskip("awacate_embeddings")
    model = awacate.load(path)
    records = [
        json.loads(line) for line in path.with_suffix(".jsonl").read_text("utf-8").splitlines()
    ]
    texts = [record.pop("text") for record in records]
    for found, expected in zip(model.classify(texts), records, strict=True):
        assert found.to_dict() == expected | {"scores": pytest.approx(expected["scores"], abs=1e-3)}
    assert model.classify(texts[:1], explain=True)[0].explanations
    assert any(awacate.inspect_model(model)["strongest_words"].values())


def test_every_preset_has_a_model_of_the_current_format():
    assert set(preset_names()) <= {path.stem for path in HERE.glob(f"format-{FORMAT}/*.awacate")}
