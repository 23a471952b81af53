"""What a model holds."""

from typing import Any

import numpy as np

from awacate.corpus import Document
from awacate.evaluation.estimate import estimate, margin
from awacate.matrices import row_slices
from awacate.system.model.model import Model


def describe_model(model: Model) -> dict[str, Any]:
    """Plain data, as the service's `/model` gives it."""
    expected = estimate(model)
    summary = expected and expected.summary() | {"margin": margin(model, expected)}
    return {
        "labels": model.labels,
        "multi_label": model.multi_label,
        "languages": model.languages,
        "features": model.features,
        "probabilities": model.gives_probabilities,
        "calibrated": model.is_calibrated,
        "held_out": summary,
        "expected": summary,
        "label_map": model.state.label_map,
        "fields": model.fields,
        "config": model.config,
    }


def inspect_model(model: Model, words: int = 10) -> dict[str, Any]:
    """Plain data, as `awacate inspect --json` prints it."""
    return describe_model(model) | {"strongest_words": strongest_words(model, words)}


def strongest_words(model: Model, most: int) -> dict[str, list[str]]:
    """Of a sample of common training words, those that alone put each label furthest ahead."""
    common = (model.state.common_words | model.state.unsaved_words).items()
    sample = [(word, code) for code, words in common for word in words.split()]
    found: list[tuple[float, int, str]] = []
    for span in row_slices(len(sample), len(model.labels) + 100):
        words, languages = zip(*sample[span], strict=True)
        blank = dict.fromkeys(model.fields, "")
        scores = model.raw_scores([Document(word, fields=blank) for word in words], languages)
        ranked = np.sort(np.maximum(scores, -1e9), axis=1)
        lead = ranked[:, -1] - (ranked[:, -2] if len(model.labels) > 1 else 0)
        found += zip(lead.tolist(), scores.argmax(axis=1).tolist(), words, strict=True)
    strongest: dict[str, list[str]] = {label: [] for label in model.labels}
    for lead, number, word in sorted(found, reverse=True):
        own = strongest[model.labels[number]]
        if lead > 0 and len(own) < most and word not in own:
            own.append(word)
    return strongest
