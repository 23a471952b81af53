"""Which words of a text counted for and against a label."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from awacate.classifiers.documents import Documents
from awacate.classifiers.fitted import FittedClassifier
from awacate.corpus import Contents, Document
from awacate.matrices import Array, Shortlist
from awacate.text import Batch, Folding, TokenisedTexts

from .name_evidence import NameEvidence

EXPLAINED_OF_A_TEXT = 100_000
"""Of a longer text only the start is explained: each character takes some 300 bytes."""
_MOST_TRIED_WORDS = 300
_MOST_TRIED_CHARACTERS = 5_000_000

Positions = list[tuple[int, int]]


@attrs.frozen
class Reason:
    word: str
    """Or a field and its value, as in `source: efe`, which has no positions."""
    weight: float
    """What all its occurrences added to the raw score."""
    positions: Positions
    """Where each starts and ends, in characters of the title, a line break and the text."""


@attrs.frozen
class Explanation:
    label: str
    method: str
    """`linear`: `base` and the weights add up to `score`. `removal`: each weight is how far the
    score falls without that word."""
    score: float
    """The raw one, before calibration."""
    base: float
    """The part of the score that belongs to no word."""
    words: list[Reason]
    """From the strongest for the label to the strongest against it."""
    neighbours: list[dict[str, Any]] = attrs.Factory(list)
    """For kNN: the `id` and `distance` of the nearest training documents."""


def explain(
    classifier: FittedClassifier,
    document: Document,
    labels: Sequence[int],
    names: Sequence[str],
    fields: Sequence[str],
) -> list[Explanation]:
    """An explanation for each of `labels`, which the classifier must know."""
    document = _with_content(document, document.content[:EXPLAINED_OF_A_TEXT])
    texts, text = TokenisedTexts(Contents([document])), document.content
    texts.keep_tokens()
    alone = Documents.of([document], multi_label=classifier.multi_label, texts=texts)
    batch = texts.batch(alone.rows)
    tokens_of = _tokens_of_words(batch)
    spans = list(zip(batch.tokens.starts.tolist(), batch.tokens.ends.tolist(), strict=True))
    places = [[spans[token] for token in own] for own in tokens_of]
    component, state = classifier.fitted.component, classifier.fitted.state
    if linear := component.attribution(alone, state, classifier.labels.searchsorted(labels)):
        scores, metadata = linear.scores, list(linear.of_metadata)
        of_words = [linear.of_tokens[own].sum(axis=0) for own in tokens_of]
        weights = np.array([*of_words, *linear.of_metadata.values()])
    else:
        places = places[: min(_MOST_TRIED_WORDS, _MOST_TRIED_CHARACTERS // (len(text) + 1))]
        fields = [name for name in fields if document.values(name)]
        metadata = [f"{name}: {'; '.join(document.values(name))}" for name in fields]
        reduced = [_with_content(document, _blanked(text, own)) for own in places]
        reduced += [attrs.evolve(document, fields={**document.fields, n: ""}) for n in fields]
        scores, weights = _falls(classifier, document, reduced, labels)
    if not np.isfinite(scores).all():  # The start of the text has no evidence.
        return []
    causes = [(text[slice(*own[0])], own) for own in places] + [(term, []) for term in metadata]
    neighbours = component.nearest_documents(alone, state)
    return [
        Explanation(
            names[label],
            "linear" if linear else "removal",
            float(score),
            float(score - own.sum()),
            _reasons(causes, own),
            neighbours,
        )
        for label, score, own in zip(
            labels, scores, weights.reshape(-1, len(labels)).T, strict=True
        )
    ]


def with_names(
    explanations: list[Explanation],
    document: Document,
    labels: Sequence[int],
    scores: Shortlist,
    evidence: NameEvidence,
    names: dict[str, str],
) -> list[Explanation]:
    """For each of `labels`, with what its name in the text has added to reach its `scores`."""
    named = evidence.search.find(Batch([document.content])).labels
    by_label, found = {one.label: one for one in explanations}, []
    for number, score in zip(labels, scores.of_labels(labels)[0].tolist(), strict=True):
        label = evidence.taxonomy.labels[number]
        own = by_label.get(label) or Explanation(
            label, "linear", evidence.floor, evidence.floor, []
        )
        gain = score - own.score - float(evidence.if_absent(number)) if number in named else 0
        base = own.base + score - own.score - gain
        if abs(gain) > 1e-6:
            words = [Reason(f"name: {names.get(label, label)}", gain, []), *own.words]
            own = attrs.evolve(own, words=sorted(words, key=lambda reason: -reason.weight))
        found.append(attrs.evolve(own, score=score, base=base))
    return found


def _tokens_of_words(batch: Batch) -> list[list[int]]:
    """The tokens of each folded word, in order of appearance."""
    folded, tokens = batch.words(Folding()), defaultdict(list)
    for token, number in enumerate(batch.tokens.numbers.tolist()):
        tokens[folded[number]].append(token)
    return list(tokens.values())


def _falls(
    classifier: FittedClassifier, document: Document, reduced: list[Document], labels: Sequence[int]
) -> tuple[Array, Array]:
    """The document's scores, and how far they fall in each of its `reduced` forms."""
    found = classifier.score(Documents.of([document, *reduced], multi_label=classifier.multi_label))
    raw = found.of_labels(labels)
    if classifier.meaning in ("similarity", "log-probability"):
        # Every label gains or loses by a word, so only its lead over the others says anything.
        is_scored = found.values > -np.inf
        raw -= (found.values.sum(axis=1, where=is_scored) / is_scored.sum(axis=1).clip(1))[:, None]
    scores, without = raw[0], raw[1:]
    no_evidence = np.nan_to_num(np.minimum(scores, 0) - np.abs(scores), neginf=0)
    return scores, scores - np.where(np.isfinite(without), without, no_evidence)


def _with_content(document: Document, content: str) -> Document:
    """With this for its title, a line break and its text."""
    if not document.title:
        return attrs.evolve(document, text=content)
    end = len(document.title)
    return attrs.evolve(document, title=content[:end], text=content[end + 1 :])


def _blanked(text: str, positions: Positions) -> str:
    pieces, at = list[str](), 0
    for start, end in positions:
        pieces += text[at:start], " " * (end - start)
        at = end
    return "".join([*pieces, text[at:]])


def _reasons(causes: list[tuple[str, Positions]], weights: Array) -> list[Reason]:
    pairs = zip(causes, weights.tolist(), strict=True)
    reasons = [Reason(word, weight, positions) for (word, positions), weight in pairs if weight]
    return sorted(reasons, key=lambda reason: -reason.weight)
