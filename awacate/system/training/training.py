"""From labelled documents to a model."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import attrs
import numpy as np
from numpy.random import default_rng

from awacate.components import hooks
from awacate.components.component import State
from awacate.corpus import Contents, Document
from awacate.decisions.base import HeldOut
from awacate.identifiers import pretrained
from awacate.identifiers.adaptive import Adaptive
from awacate.runtime.memory import MB, budget, release
from awacate.system.config.settings import Settings
from awacate.system.languages import languages_of
from awacate.system.model.model import Model
from awacate.system.model.selective import Filing
from awacate.system.topology import Topology
from awacate.text import Batch, Folding

from .labels import Labelled, labelled
from .out_of_fold import Rehearsal, rehearse

_LARGE = 5_000_000
"""Characters from which training needs the room that the pretrained identifier takes."""
_SAMPLE_CHARACTERS = 1_000_000
_MOST_SAMPLE_WORDS = 20_000


def train(settings: Settings, documents: Sequence[Document], label_map: dict[str, str]) -> Model:
    settings, corpus, identifier_state, languages = prepared(settings, documents)
    variants, rehearsal = settings.stages.learner.variants(), None
    if settings.decision.needs_held_out or (len(variants) > 1 and not corpus.multi_label):
        rehearsal = rehearse(settings, corpus, languages)
    settings = settings.with_learner(rehearsal.learner if rehearsal else variants[0])
    state = {
        "identifier": identifier_state,
        "classifiers": Topology(settings).fit(corpus, languages),
        "label_map": label_map,
        "fingerprints": np.sort(corpus.fingerprints),
        "words": _sample_words(corpus, languages),
        **decided(settings, corpus, languages, rehearsal),
    }
    return Model(
        settings, corpus.names, corpus.multi_label, dict(Counter(languages).most_common()), state
    )


def prepared(
    settings: Settings, documents: Sequence[Document]
) -> tuple[Settings, Labelled, State, list[str]]:
    """The settings to use, the shuffled corpus, the fitted identifier and the languages."""
    if settings.needs_languages and settings.identifier is None:
        hooks.notice("This configuration depends on languages, so 'adaptive' identifies them.")
        settings = attrs.evolve(settings, identifier=Adaptive())
    characters = sum(document.length for document in documents)
    working = min(170 * MB, 60 * MB + 20 * characters) + 300 * len(documents)
    budget().require(max(working, 160 * MB if settings.identifier else 0), "training")
    corpus = labelled(hooks.as_read(documents), settings.labels)
    # Learners see blocks of rows in turn, so each block must be a fair sample.
    corpus, state = corpus.take(default_rng(settings.seed).permutation(len(corpus.documents))), {}
    with hooks.stage("Identifying languages"):
        if settings.identifier:
            texts = Contents(corpus.documents)
            declared = [document.language for document in corpus.documents]
            state = settings.identifier.fit(texts, declared, default_rng(settings.seed))
        languages = languages_of(corpus.documents, settings.identifier, state)
    if sum(document.length for document in corpus.documents) > _LARGE:
        pretrained.unload()
    release()
    return settings, corpus, state, languages


def decided(
    settings: Settings, corpus: Labelled, languages: Sequence[str], rehearsal: Rehearsal | None
) -> State:
    """The part of a model's state that turns scores into labels."""
    decision, held_out = settings.decision, None
    if rehearsal and decision.needs_held_out:
        own_languages = [languages[number] for number in rehearsal.numbers.tolist()]
        held_out = HeldOut(rehearsal.scores, corpus.labels[rehearsal.numbers], own_languages)
    state: State = {
        "decision": decision.fit(corpus.labels, corpus.multi_label, held_out),
        "allows_no_label": not np.diff(corpus.labels.indptr).all(),
        "rescales": decision.rescales,
        "held_out": None,
    }
    if rehearsal and held_out and decision.rescales:
        probabilities = decision.rescale(held_out.scores, held_out.languages, state["decision"])
        probabilities = np.where(held_out.scores > -np.inf, probabilities, -np.inf)
        filing = Filing(decision, corpus.multi_label, state)
        state["held_out"] = filing.record(
            probabilities, held_out.labels, held_out.languages, rehearsal.by_date
        )
    return state


def _sample_words(corpus: Labelled, languages: Sequence[str]) -> dict[str, str]:
    """Each language's common words, from a sample with every label in it, for `inspect`."""
    share, taken, texts = (
        _SAMPLE_CHARACTERS // len(corpus.names),
        Counter[object](),
        defaultdict(list),
    )
    for document, language in zip(corpus.documents, languages, strict=True):
        first = (document.labels or (None,))[0]
        if taken[first] < share:
            texts[language].append(document.content[:1000])
            taken[first] += len(texts[language][-1])
    words = {}
    for language, own in sorted(texts.items()):
        batch = Batch(own)
        times = np.bincount(batch.tokens.numbers, minlength=batch.tokens.word_count)
        common = np.argsort(-times, kind="stable")[
            : min(_MOST_SAMPLE_WORDS, max(200, (times > 2).sum()))
        ]
        folded = batch.words(Folding(language))
        words[language] = " ".join(dict.fromkeys(folded[number] for number in common.tolist()))
    return words
