"""What a model holds."""

from typing import Any

import numpy as np

from awacate.corpus import Document
from awacate.corpus.taxonomy.taxonomy import language_of_names
from awacate.evaluation.estimate import estimate, margin
from awacate.matrices import row_slices
from awacate.system.model.model import Model
from awacate.system.topology import POOLED


def describe_model(model: Model) -> dict[str, Any]:
    """Plain data, as the service's `/model` gives it."""
    expected = estimate(model)
    summary = expected and expected.summary() | {"margin": margin(model, expected)}
    return {
        "labels": model.labels,
        "learnt_labels": len(model.learnt_labels),
        "multi_label": model.multi_label,
        "languages": model.languages,
        "features": model.features,
        "probabilities": model.gives_probabilities,
        "calibrated": model.is_calibrated,
        "held_out": summary,
        "expected": summary,
        "label_map": model.state.label_map,
        "fields": model.fields,
        "names_in": list(taxonomy.names) if (taxonomy := model.state.taxonomy) else [],
        "levels": int(taxonomy.levels.max()) if taxonomy else 1,
        "config": model.config,
    }


def inspect_model(model: Model, words: int = 10, *, names_in: str | None = None) -> dict[str, Any]:
    """Plain data, as `awacate inspect --json` prints it."""
    names = model.names(language=names_in and language_of_names(model.state.taxonomy, names_in))
    return describe_model(model) | {
        "names": names,
        "strongest_words": strongest_words(model, words),
    }


def strongest_words(model: Model, most: int) -> dict[str, list[str]]:
    """Of a sample of common training words, those that alone put each label furthest ahead."""
    common = (model.state.common_words | model.state.unsaved_words).items()
    sample = [(word, code) for code, words in common for word in words.split()]
    found: list[tuple[float, int, str]] = []
    for span in row_slices(len(sample), model.state.topology.classifiers[POOLED].width + 100):
        words, languages = zip(*sample[span], strict=True)
        blank = dict.fromkeys(model.fields, "")
        scores = model.raw_scores([Document(word, fields=blank) for word in words], languages)
        labels, best = scores.best_with_scores(2)
        best = np.maximum(best, -1e9)
        leads = best[:, 0] - (best[:, 1] if best.shape[1] > 1 else 0)
        found += zip(leads.tolist(), labels[:, 0].tolist(), words, strict=True)
    strongest: dict[str, list[str]] = {label: [] for label in model.learnt_labels}
    for lead, number, word in sorted(found, reverse=True):
        own = strongest.get(model.labels[number], [])
        if lead > 0 and len(own) < most and word not in own:
            own.append(word)
    return strongest
