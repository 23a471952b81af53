"""Tells from documents with no labels whether a model has gone stale."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

import attrs
import numpy as np
from numpy.random import default_rng

from awacate.components import hooks
from awacate.corpus import Contents, Document, as_documents
from awacate.errors import ConfigError, CorpusError, counted, few
from awacate.evaluation.estimate import estimate
from awacate.evaluation.evaluate import Filing
from awacate.matrices import Array
from awacate.system.model.held_out import HeldOutResults
from awacate.system.model.model import Model
from awacate.system.model.policy import Policy
from awacate.system.model.prediction import Prediction
from awacate.system.model.word_rates import FEWEST_OF_A_SAMPLE
from awacate.system.splitting.copies import Copies
from awacate.text.fingerprints import fingerprints

from .new_stories import new_stories

PRECISION = 0.95
"""At which the share for review is given."""
_FEWEST_TO_CLUSTER, _MOST_CLUSTERED = 200, 2000
"""With more, ever smaller shifts would pass the test."""
_PRIOR = 10
"""The weight, in documents, of all labels' scores beside those of one."""
_SMALLEST_SHARE, _LARGEST_FALL = 0.03, 0.05
"""Of the documents in a language that is not learnt, and of the expected accuracy."""
_Z = 3.0
_EXAMPLES = 3


@attrs.frozen
class Mix:
    """Of some documents. Labels and languages come with their shares, the commonest first."""

    documents: int
    expected_accuracy: float
    review: float
    labels: dict[str, float]
    languages: dict[str, float]


@attrs.frozen
class Unfamiliar:
    """A cluster of stories."""

    share: float
    words: list[str]
    labels: list[str]
    """Those that it is mostly filed under."""
    examples: list[dict[str, Any]]


@attrs.frozen
class Monitoring:
    traffic: Mix
    training: Mix
    """Of the held-out training documents, as the model labelled them."""
    weeks: dict[str, Mix]
    clusters: list[Unfamiliar]
    changes: list[str]
    """Those that matter, in words."""
    names: dict[str, str]

    @property
    def is_stale(self) -> bool:
        return bool(self.changes)

    def to_dict(self) -> dict[str, Any]:
        found = attrs.asdict(self)
        return {"stale": self.is_stale, **found.pop("traffic"), **found}

    def save_report(
        self, path: str | os.PathLike[str], about: dict[str, str | None] | None = None
    ) -> None:
        """Write one self-contained HTML page. It quotes the openings of a few documents."""
        from awacate.evaluation import reports

        reports.save("monitoring.html", path, about, found=self)


def monitor(model: Model, documents: Iterable[Any]) -> Monitoring:
    """Set new documents against those that the model was tested on in training."""
    held, expected = model.state.held_out, estimate(model)
    if not held or not expected:
        raise ConfigError(
            "this model is not calibrated, so nothing can be expected of it. Train it with the "
            "preset default, on at least 20 documents."
        )
    pairs = [
        pair
        for batch, found in model.stream([as_documents(documents)], top=1, policy=Policy())
        for pair in zip(batch, found, strict=True)
        if pair[0].content.strip()
    ]
    if not pairs:
        raise CorpusError("there is no text to look at. Check `text_field=`.")
    texts = Contents([document for document, _ in pairs])
    known = int(np.isin(fingerprints(texts), model.state.fingerprints).sum())
    if known > len(pairs) / 100:
        hooks.notice(
            f"The model was trained on {known:,} of these {counted(len(pairs), 'document')}, so "
            "the expected accuracy is too high for new ones."
        )
    filing, predictions, weeks = Filing(model), [found for _, found in pairs], defaultdict(list)

    def is_filed(found: Prediction) -> bool:
        return PRECISION in (*(filing.levels(found) or ()), *dict(filing.parents(found, ())))

    for document, found in pairs:
        if document.date:
            weeks[f"{document.date:%G-W%V}"].append(found)
    outcomes, reviewed = expected.outcomes, 1 - (expected.coverage(PRECISION)["filed"] or 0)
    training = _mix(outcomes, reviewed)
    traffic, *by_week = (
        _mix(own, 1 - fmean(map(is_filed, own))) for own in (predictions, *weeks.values())
    )
    clusters = _unfamiliar(model, pairs)
    changes = [*_changes(model, predictions, held.confidence.clip(0))]
    changes += [
        f"About {own.share:.0%} of the documents are unlike any label's: {', '.join(own.words)}."
        for own in clusters
    ]
    by_date = dict(sorted(zip(weeks, by_week, strict=True)))
    names = model.names({**traffic.labels, **training.labels})
    return Monitoring(traffic, training, by_date, clusters, changes, names)


def _mix(found: Sequence[Any], review: float) -> Mix:
    """Of predictions or outcomes."""

    def shares(values: Iterable[str]) -> dict[str, float]:
        return {value: count / len(found) for value, count in Counter(values).most_common()}

    labels, languages = (
        shares(a for one in found for a in one.labels),
        shares(o.language for o in found),
    )
    return Mix(
        len(found), fmean(max(one.confidence, 0) for one in found), review, labels, languages
    )


def _changes(model: Model, predictions: list[Prediction], before: Array) -> Iterator[str]:
    """Each must be both large, and more than chance explains."""
    size, strangers = (
        len(predictions),
        Counter(p.language for p in predictions if not p.language_learnt),
    )
    usual = sum(n for code, n in model.languages.items() if not model.has_learnt(code))
    share, learnt = strangers.total() / size, sum(model.languages.values())
    smoothed = (usual + 1) / (learnt + 2)  # A few training documents can miss a rare language.
    error = np.sqrt(share * (1 - share) / size + smoothed * (1 - smoothed) / learnt)
    if share - usual / learnt > max(_SMALLEST_SHARE, _Z * error):
        codes = few([code for code, _ in strangers.most_common()], 3)
        yield f"{share:.0%} of the documents are in languages that were not learnt: {codes}."
    now = np.array([found.confidence for found in predictions]).clip(0)
    error = np.sqrt(np.append(now, before).var() * (1 / size + 1 / len(before)))
    if before.mean() - now.mean() > max(_LARGEST_FALL, _Z * error):
        yield f"The expected accuracy has fallen from {before.mean():.0%} to {now.mean():.0%}."


def _unfamiliar(model: Model, pairs: list[tuple[Document, Prediction]]) -> list[Unfamiliar]:
    held, rates = model.state.held_out, model.state.word_rates
    pairs = [pair for pair in pairs if pair[1].language_learnt and pair[1].scores]
    if not held or not rates:
        hooks.notice(
            "New sections were not looked for. That takes a model that this release trained on "
            f"{FEWEST_OF_A_SAMPLE} labelled documents or more."
        )
        return []
    pairs = [pairs[n] for n in default_rng(0).permutation(len(pairs))[: 5 * _MOST_CLUSTERED]]
    # A story that was sent many times is one story.
    if pairs:
        originals = Copies.of([document for document, _ in pairs], passages=False).originals
        pairs = [pairs[n] for n in np.unique(originals)[:_MOST_CLUSTERED]]
    if len(pairs) < _FEWEST_TO_CLUSTER:
        hooks.notice(
            f"New sections were not looked for. That takes {_FEWEST_TO_CLUSTER} different texts "
            f"in languages that were learnt, and there are {len(pairs)}."
        )
        return []
    documents, predictions = zip(*pairs, strict=True)
    best = [next(iter(found.scores)) for found in predictions]
    numbers = {label: number for number, label in enumerate(model.labels)}
    doubts = _doubts(
        held,
        np.array([numbers[label] for label in best]),
        np.array([found.raw_score for found in predictions]),
    )
    return [
        Unfamiliar(
            own.share,
            own.words,
            [label for label, _ in Counter(best[n] for n in own.rows).most_common(2)],
            [
                {"id": documents[n].id, "text": documents[n].content[:200]}
                for n in own.rows[:_EXAMPLES]
            ],
        )
        for own in new_stories(documents, [found.language for found in predictions], doubts, rates)
    ]


def _doubts(held: HeldOutResults, labels: Array, scores: Array) -> Array:
    """For each raw score, the share of held-out documents with that best label that scored more."""
    assert held.best_scores is not None  # Models with word rates have them.
    ranks = np.sort(held.best_scores).searchsorted(scores) / len(held.best_scores)
    for label in np.unique(labels):
        own, rows = np.sort(held.best_scores[held.best_labels == label]), labels == label
        ranks[rows] = (own.searchsorted(scores[rows]) + _PRIOR * ranks[rows]) / (len(own) + _PRIOR)
    return np.asarray(1 - ranks)
