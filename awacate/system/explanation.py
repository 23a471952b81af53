"""Which words of a text counted for and against a label."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from awacate.components.component import State
from awacate.matrices import Array, Matrix
from awacate.text import Batch, Folding, Terms, Vocabulary
from awacate.text.tokeniser import Tokens

from .classifier import Classifier

_MOST_CHARACTERS = 100_000
"""Of a longer text only the start is explained: each character takes some 300 bytes."""
_MOST_TRIED_WORDS = 300
_MOST_TRIED_CHARACTERS = 5_000_000
_NEIGHBOURS = 5


@attrs.frozen
class Reason:
    word: str
    weight: float
    """What all its occurrences added to the raw score."""
    positions: list[tuple[int, int]]
    """Where each starts and ends, in characters of the title, a line break and the text."""


@attrs.frozen
class Explanation:
    label: str
    method: str
    """`linear`: `base` and the weights add up to `score`. `removal`: each weight is how far the
    score falls without that word."""
    score: float
    """The learner's own, before calibration."""
    base: float
    """The part of the score that belongs to no word."""
    words: list[Reason]
    """From the strongest for the label to the strongest against it."""
    neighbours: list[dict[str, Any]] = attrs.Factory(list)
    """For kNN: the `id` and `distance` of the nearest training documents."""


def explain(
    classifier: Classifier,
    state: State,
    text: str,
    language: str,
    labels: Sequence[int],
    names: Sequence[str],
) -> list[Explanation]:
    """An explanation for each of `labels`, which the classifier must know."""
    text = text[:_MOST_CHARACTERS]
    stages, batches = classifier.features.stages, classifier.features.batches([text], [language])
    batch = next(iter(batches))
    row, _ = classifier.features.transform(batch, state["features"])
    words = _words(batch)

    # Where every label gains or loses by a word, only its lead over the others says anything.
    is_relative = stages.decomposer.gives(stages.learner, state["many"]) in (
        "similarity",
        "log-probability",
    )

    def raw_scores(texts: list[str]) -> Array:
        scores = classifier.score(
            texts, [language] * len(texts), state, len(names), [stages.learner]
        )[0]
        mean = np.nan_to_num(scores[:, state["labels"]].mean(axis=1, keepdims=True), neginf=0)
        return np.asarray(scores[:, labels] - is_relative * mean)

    scores = raw_scores([text])[0]
    if not np.isfinite(scores).all():  # Its start has no evidence.
        return []
    parts = stages.decomposer.contributions(stages.learner, row, state["decomposer"])
    if parts is not None and is_relative:
        parts = parts - parts.mean(axis=1, keepdims=True)
    blocks = classifier.features.process(batch, state["features"])
    if is_linear := parts is not None and any(
        isinstance(block, Terms) for block in blocks.values()
    ):
        assert parts is not None
        credit = _credit(
            row, parts[:, np.searchsorted(state["labels"], labels)], batch, blocks, state
        )
        weights = np.array([credit[numbers].sum(axis=0) for numbers in words.values()])
    else:
        most = max(1, min(_MOST_TRIED_WORDS, _MOST_TRIED_CHARACTERS // len(text)))
        words = dict(list(words.items())[:most])
        without = raw_scores([_without(text, batch.tokens, numbers) for numbers in words.values()])
        weights = scores - np.where(
            np.isfinite(without), without, np.minimum(scores, 0) - np.abs(scores)
        )
    neighbours = _neighbours(stages.learner, row, state)
    return [
        Explanation(
            names[label],
            "linear" if is_linear else "removal",
            float(score),
            float(score - own.sum()),
            _reasons(text, batch.tokens, list(words.values()), own),
            neighbours,
        )
        for label, score, own in zip(
            labels, scores, weights.reshape(-1, len(labels)).T, strict=True
        )
    ]


def _words(batch: Batch) -> dict[str, list[int]]:
    """The tokens of each folded word, in order of appearance."""
    folded, tokens = batch.words(Folding()), defaultdict(list)
    for token, number in enumerate(batch.tokens.numbers.tolist()):
        tokens[folded[number]].append(token)
    return tokens


def _credit(row: Matrix, parts: Array, batch: Batch, blocks: dict[str, Any], state: State) -> Array:
    """Tokens by labels: each term's part, shared among the places where it occurs."""
    entry_of = dict(zip(row.indices.tolist(), range(row.nnz), strict=True))
    credit, first_column = np.zeros((len(batch.tokens.numbers), parts.shape[1])), 0
    for name, learnt in state["features"]["blocks"].items():
        if isinstance(block := blocks.get(name), Terms):
            starts, spans, columns = _occurrences(
                block, block.tokens or batch.tokens, learnt["vocabulary"]
            )
            distinct, which, times = np.unique(columns, return_inverse=True, return_counts=True)
            entries = np.array([entry_of.get(first_column + c, -1) for c in distinct.tolist()], int)
            each = np.vstack([parts, np.zeros(parts.shape[1])])[entries] / times[:, None]
            for step in range(spans.max(initial=0)):
                np.add.at(
                    credit,
                    starts[spans > step] + step,
                    (each[which] / spans[:, None])[spans > step],
                )
        first_column += len(learnt["vocabulary"]) if "vocabulary" in learnt else learnt["width"]
    return credit


def _occurrences(block: Terms, tokens: Tokens, vocabulary: Vocabulary) -> tuple[Array, ...]:
    """For each occurrence of a known term: its first token, how many it covers, and its column."""
    found = [(np.empty(0, int),) * 3]
    numbered = np.arange(len(tokens.numbers))
    for keys, units in (block.of_words, tokens.numbers), (block.of_tokens, numbered):
        if keys is not None:
            firsts, sizes = (
                keys.offsets[:-1][units].astype(int),
                np.diff(keys.offsets)[units].astype(int),
            )
            places = np.arange(sizes.sum()) + np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)
            spans = np.ones(len(places), int) if keys.spans is None else keys.spans[places]
            found.append((np.repeat(numbered, sizes), spans, vocabulary.columns(keys.keys)[places]))
    starts, spans, columns = map(np.concatenate, zip(*found, strict=True))
    return starts[columns >= 0], spans[columns >= 0], columns[columns >= 0]


def _without(text: str, tokens: Tokens, numbers: list[int]) -> str:
    starts, ends = (
        [0, *tokens.ends[numbers].tolist()],
        [*tokens.starts[numbers].tolist(), len(text)],
    )
    return " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _reasons(text: str, tokens: Tokens, words: list[list[int]], weights: Array) -> list[Reason]:
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    reasons = [
        Reason(
            text[starts[numbers[0]] : ends[numbers[0]]],
            weight,
            [(starts[n], ends[n]) for n in numbers],
        )
        for numbers, weight in zip(words, weights.tolist(), strict=True)
        if weight
    ]
    return sorted(reasons, key=lambda reason: -reason.weight)


def _neighbours(learner: Any, row: Matrix, state: State) -> list[dict[str, Any]]:
    learnt = state["decomposer"]["learner"]
    if "ids" not in state or not learnt or "each" in learnt:
        return []
    numbers, distances = (
        found[0, :_NEIGHBOURS].tolist() for found in learner.neighbours(row, learnt)
    )
    pairs = zip(numbers, distances, strict=True)
    return [
        {"id": state["ids"][n], "distance": distance} for n, distance in pairs if distance < np.inf
    ]
