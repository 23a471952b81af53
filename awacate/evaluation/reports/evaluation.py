"""What the page of one model's evaluation shows."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from awacate.corpus import Document
from awacate.errors import counted
from awacate.evaluation.evaluate import evaluate, to_test
from awacate.evaluation.measures import LEVELS, MACRO_COVERS, Evaluation, Outcome
from awacate.system.model.explanation import Reason
from awacate.system.model.model import Model

from . import save, wording

_NONE = "(none)"
_MOST_LABELS = 100
_MOST_MISTAKES = 10
_EXCERPT = 600
_FAINTEST = 0.15


def save_report(
    model: Model,
    documents: Iterable[Any],
    path: str | os.PathLike[str],
    *,
    names_in: str | None = None,
    model_name: str | None = None,
    corpus_name: str | None = None,
) -> Evaluation:
    """Evaluate a model, and write one self-contained HTML page. It quotes ten of the documents.

    The two names head the page. A corpus from `read_corpus` is named after its files.
    """
    tested = to_test(model, documents)
    evaluation = evaluate(model, tested)
    points = evaluation.reliability if model.gives_probabilities else []
    is_wide = len(evaluation.categories) > _MOST_LABELS
    learnt = counted(sum(model.languages.values()), "document")
    described = f"{counted(len(model.learnt_labels), 'label')}, learnt from {learnt}"
    save(
        "evaluation.html",
        path,
        {
            "Model": f"{model_name} ({described})" if model_name else described,
            "Corpus": corpus_name or wording.sources(documents),
        },
        evaluation=evaluation,
        levels=LEVELS,
        macro_covers=MACRO_COVERS,
        coverage=_coverage_curve(evaluation.outcomes),
        reliability=[(100 * probability, 100 * right) for probability, right, _ in points],
        names=(names := evaluation.names(names_in)),
        by_level=(by_level := evaluation.by_level()),
        branches=_branches(evaluation, by_level),
        matrix=_matrix(by_level.get(1, evaluation) if is_wide else evaluation, names),
        is_wide=is_wide,
        mistakes=_mistakes(model, tested, evaluation.outcomes),
    )
    return evaluation


def _coverage_curve(outcomes: Sequence[Outcome]) -> list[tuple[float, float]]:
    filed = sorted((o for o in outcomes if o.labels), key=lambda o: -o.confidence)
    hits = np.cumsum([len(set(o.labels) & set(o.truth)) for o in filed])
    given = np.cumsum([len(o.labels) for o in filed])
    sizes = sorted({round(len(filed) * step / 50) for step in range(1, 51)} - {0})
    return [(100 * n / len(outcomes), 100 * float(hits[n - 1] / given[n - 1])) for n in sizes]


def _branches(evaluation: Evaluation, by_level: dict[int, Evaluation]) -> list[dict[str, Any]]:
    """Each top label, with its measures as a whole, and the labels that are under it."""
    if not (evaluation.taxonomy and by_level):
        return []
    under = defaultdict(list)
    for label in evaluation.categories:
        for top, level in evaluation.taxonomy.lineage(label).items():
            if level == 1:
                under[top].append(label)
    tops = by_level[1].categories.items()
    return [{"label": top, "counts": counts, "labels": under[top]} for top, counts in tops]


def _matrix(evaluation: Evaluation, names: dict[str, str]) -> dict[str, Any]:
    cells, totals = evaluation.confusion, Counter[str | None]()
    for (true, _), count in cells.items():
        totals[true] += count
    shown = [
        *list(evaluation.categories)[:_MOST_LABELS],
        *[None] * any(None in pair for pair in cells),
    ]
    place = {label: number for number, label in enumerate(shown)}
    return {
        "names": [names.get(label, label) if label else _NONE for label in shown],
        "is_cut": len(evaluation.categories) > _MOST_LABELS,
        "cells": [
            (place[a], place[b], n, n / totals[a])
            for (a, b), n in cells.items()
            if a in place and b in place
        ],
        "worst": [
            (a and names.get(a, a), b and names.get(b, b), n)
            for (a, b), n in cells.most_common()
            if a != b
        ][:8],
    }


def _mistakes(
    model: Model, documents: Sequence[Document], outcomes: Sequence[Outcome]
) -> list[dict[str, Any]]:
    wrong = [
        (outcome.scores[label], number, label)
        for number, outcome in enumerate(outcomes)
        for label in [label for label in outcome.labels if label not in outcome.truth][:1]
        if label in outcome.scores
    ]
    mistakes = []
    for score, number, label in sorted(wrong, reverse=True)[:_MOST_MISTAKES]:
        (found,) = model.classify([documents[number]], explain=True)
        words = [r for one in found.explanations or () if one.label == label for r in one.words]
        mistakes.append(
            {
                "outcome": outcomes[number],
                "label": label,
                "score": f"{score:.1%}" if model.gives_probabilities else f"score {score:.2f}",
                "pieces": _marked(documents[number].content, words),
            }
        )
    return mistakes


def _marked(text: str, words: list[Reason]) -> list[tuple[str, float]]:
    """The stretch of the text with the strongest word, in pieces, each with its share of that."""
    words = [reason for reason in words if reason.positions]
    strongest = max(words, key=lambda reason: abs(reason.weight), default=None)
    first = strongest.positions[0][0] if strongest else 0
    at = 0 if first < _EXCERPT - 50 else text.find(" ", first - _EXCERPT // 2, first) + 1 or first
    stop, pieces = at + _EXCERPT, [("… ", 0.0)] * (at > 0)
    shares = [
        (place, r.weight / abs(strongest.weight))
        for r in words
        for place in r.positions
        if strongest
    ]
    for (start, end), share in sorted(shares):
        if at <= start and end <= stop and abs(share) >= _FAINTEST:
            pieces += [(text[at:start], 0.0), (text[start:end], share)]
            at = end
    pieces.append((text[at:stop] + " …" * (stop < len(text)), 0.0))
    return [(re.sub(r"\s+", " ", piece), share) for piece, share in pieces]
