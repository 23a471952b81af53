"""The categories to offer for a document, and the words that speak for them."""

from collections import Counter, defaultdict
from itertools import islice
from sqlite3 import Connection
from typing import Any

import attrs

from awacate.corpus import Document
from awacate.system.model.model import Model
from awacate.system.model.prediction import Prediction
from awacate.text.phrase_search import PhraseSearch

from . import queue
from .categories import Categories
from .file import one
from .search import with_phrase

KEYS = 9
"""As many as there are digits to choose them with."""
_MOST_WORDS = 40
_MARKED = 6000
"""Characters. The rest of a long text is scored, but to explain it would keep an editor waiting."""
_FOR_THE_UNLEARNT, _EXAMPLES_SOUGHT, _MOST_SOUGHT = 2, 4, 100


class Suggester:
    """Until a model has learnt a category, its name and its keywords stand in."""

    def __init__(self, known: Categories) -> None:
        self.known = known
        self._owners = [
            (own.label, phrase)
            for own in known.by_label.values()
            for phrase in (own.name, *own.keywords)
        ]
        self._search = PhraseSearch([phrase for _, phrase in self._owners])

    def suggest(self, document: Document, model: Model | None, given: list[str]) -> dict[str, Any]:
        """`options` to choose from, those that are `suggested`, and each one's `words`."""
        words, scores, suggested = self._keywords_in(document), dict[str, float](), list[str]()
        ranked = sorted(words, key=lambda label: -len(words[label]))
        if model:
            found = _predicted(model, document)
            for label, score in found.scores.items():
                if current := self.known.current(label):
                    scores[current] = min(1, scores.get(current, 0) + score)
            suggested = [*dict.fromkeys(filter(None, map(self.known.current, found.labels)))]
            ranked = [
                *suggested,
                *[a for a in ranked if a not in scores][:_FOR_THE_UNLEARNT],
                *scores,
            ]
            for own in found.explanations or ():
                strongest = sorted(own.words, key=lambda word: -abs(word.weight))[:_MOST_WORDS]
                words[self.known.current(own.label) or ""] = list(map(attrs.asdict, strongest))
        elif ranked:
            suggested = ranked[:1]
        # Among few categories, each keeps its key, which the fingers learn.
        every = list(islice(self.known.by_label, KEYS + 1))
        offered = every if len(every) <= KEYS else [*dict.fromkeys([*given, *ranked, *every])]
        scores = scores if model and model.gives_probabilities else {}
        options = [
            {
                "label": a,
                "name": self.known.name(a),
                "score": scores.get(a),
                "words": words.get(a, []),
            }
            for a in offered[: max(KEYS, len({*given, *suggested}))]
        ]
        return {"options": options, "suggested": suggested}

    def _keywords_in(self, document: Document) -> dict[str, list[dict[str, Any]]]:
        found = defaultdict(list)
        for number, places in self._search.places(document.content[:_MARKED]).items():
            label, phrase = self._owners[number]
            found[label].append({"word": phrase, "weight": 1, "positions": places})
        return dict(found)


def _predicted(model: Model, document: Document) -> Prediction:
    is_short = document.length <= _MARKED
    (found,) = model.classify([document], top=KEYS, explain=is_short)
    if not is_short:
        opening = attrs.evolve(document, text=document.text[:_MARKED])
        found.explanations = model.classify([opening], explain=True)[0].explanations
    return found


def seek_examples(db: Connection, known: Categories) -> None:
    """Queue documents that have the keywords of categories with hardly any labels, each in turn."""
    queue.clear(db, "keywords")
    count = (
        "SELECT count(*) FROM (SELECT 1 FROM assignments WHERE label = ? AND is_by_person LIMIT ?)"
    )
    for own in islice((own for own in known.by_label.values() if own.keywords), _MOST_SOUGHT):
        if wanted := _EXAMPLES_SOUGHT - one(db, count, own.label, _EXAMPLES_SOUGHT):
            hits = Counter(n for phrase in own.keywords for n in with_phrase(db, phrase, 500))
            best = enumerate(hits.most_common(wanted))
            queue.add(db, "keywords", [(number, rank, own.label) for rank, (number, _) in best])
