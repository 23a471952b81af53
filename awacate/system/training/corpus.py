"""Does what needs doing only once for all the folds: tokenising, identifying and counting."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np
from numpy.random import default_rng

from awacate.classifiers.base import Classifier
from awacate.classifiers.documents import Documents
from awacate.components import hooks
from awacate.components.options import idle_options
from awacate.corpus import Contents, Document
from awacate.corpus.records.fields import usual_role
from awacate.errors import CorpusError, PluginError, few
from awacate.identifiers import py3langid_model
from awacate.identifiers.adaptive import Adaptive
from awacate.runtime.memory import MB, budget, release
from awacate.runtime.threads import side_by_side
from awacate.system.config.settings import Settings
from awacate.system.languages import Identifier, fit_identifier, identify_with, languages_of
from awacate.system.model.familiarity import Familiarity
from awacate.system.model.word_rates import Occurrences, WordRates
from awacate.system.preprocessing import preprocess
from awacate.system.splitting.copies import Copies
from awacate.system.topics import Topics
from awacate.system.topology import languages_for_classifiers
from awacate.text import TokenisedTexts

from .labels import Labelled, label_corpus, report_left_out
from .names import NameCounts
from .pile import Pile, with_pile
from .words import sample_words

_LARGE = 5_000_000
"""Characters from which training needs the room that the pretrained identifier takes."""


@attrs.frozen(eq=False)
class TrainingCorpus:
    """Shuffled, so that any run of its documents is a fair sample."""

    labelled: Labelled
    documents: Documents
    languages: list[str]
    identifier: Identifier | None
    fields: dict[str, bool]
    """Those that the components read, and whether every document has each."""
    copies: Copies
    common_words: dict[str, str]
    familiarity: Familiarity
    names: NameCounts | None
    pile: Pile | None
    word_rates: WordRates | None


def holds_out(settings: Settings, labelled: Labelled) -> bool:
    """Held-out documents also tell what the labels' names and unlabelled texts are worth."""
    has_names = bool(labelled.taxonomy and labelled.taxonomy.names)
    return has_names or bool(labelled.in_pile.any()) or settings.holds_out(labelled.multi_label)


def prepare_corpus(
    settings: Settings, documents: Sequence[Document], *, uses_pile: bool = False
) -> tuple[Settings, TrainingCorpus]:
    """Also returns the settings, with an identifier if they need one."""
    if settings.needs_languages and settings.identifier is None:
        hooks.notice("This configuration depends on languages, so 'adaptive' identifies them.")
        settings = attrs.evolve(settings, identifier=Adaptive())
    characters = sum(document.length for document in documents)
    working = min(170 * MB, 60 * MB + 20 * characters) + 300 * len(documents)
    budget().require(max(working, 160 * MB if settings.identifier else 0), "training")
    if settings.identifier and not all(document.language for document in documents):
        py3langid_model.preload()
    known = [label for own in settings.classifiers for label in own.known_labels]
    labelled, unlabelled = label_corpus(preprocess(documents), settings.labels, known)
    if uses_pile:
        labelled = with_pile(labelled, unlabelled, settings.seed)
    else:
        report_left_out(len(unlabelled), "no label")
    labelled = labelled.take(default_rng(settings.seed).permutation(len(labelled.documents)))
    documents, settings = labelled.documents, settings.for_labels(labelled.used)
    _report_idle_options(settings, labelled.multi_label)
    fields, texts = _fields(settings, documents), TokenisedTexts(Contents(documents))
    with hooks.stage("Finding words"):
        texts.keep_tokens()
    classifiers = [own for own in settings.components if isinstance(own, Classifier)]
    given = Documents.of(
        documents,
        multi_label=labelled.multi_label,
        texts=texts,
        in_training=True,
        taxonomy=labelled.taxonomy,
    )

    def identify() -> tuple[Identifier | None, list[str]]:
        with hooks.stage("Identifying languages"):
            own = settings.identifier
            identifier = fit_identifier(own, documents, texts, settings.seed) if own else None
            languages = languages_of(identifier, documents, texts)
        if characters > _LARGE:
            py3langid_model.unload()
        return identifier, languages

    def precompute(*, using_language: bool) -> None:
        for classifier in classifiers:
            if classifier.uses_language == using_language:
                classifier.precompute(given)

    # Identifying leaves cores idle, so the counting that needs no languages goes on meanwhile.
    tasks: list[Callable[[], Any]] = [
        identify,
        partial(precompute, using_language=False),
        partial(Copies.of_texts, texts, passages=holds_out(settings, labelled)),
    ]
    rows, rates = np.flatnonzero(~labelled.in_pile), None
    if settings.decision.rescales:
        tasks.append(partial(Occurrences.in_sample, texts, rows))
    (identifier, languages), _, copies, *sample = side_by_side(*tasks)
    if sample:
        rates = WordRates.of(sample.pop(), labelled.labels[rows], [languages[n] for n in rows])
    given = given.with_languages(languages_for_classifiers(settings, languages))
    precompute(using_language=True)
    words = sample_words(labelled, texts, languages, copies.originals)
    names = NameCounts.of(labelled, texts)
    texts.drop_tokens()
    pile = None
    if labelled.in_pile.any():
        known_as = languages if identifier else identify_with(None, documents)
        topics = Topics.of(documents, known_as, settings.seed)
        pile = Pile(labelled.in_pile, topics, labelled.multi_label)
    release()
    return settings, TrainingCorpus(
        labelled,
        given,
        languages,
        identifier,
        fields,
        copies,
        *words,
        names,
        pile,
        rates,
    )


def _report_idle_options(settings: Settings, multi_label: bool) -> None:
    for component in settings.components:
        for name, needed in idle_options(component, "multi" if multi_label else "single"):
            hooks.notice(
                f"The option {name} of {component.component_title} has no effect here: it applies "
                f"only with {needed}."
            )


def _fields(settings: Settings, documents: Sequence[Document]) -> dict[str, bool]:
    fields = {}
    for component in settings.components:
        if isinstance(component.document_fields, str):
            raise PluginError(f"document_fields of {component.component_title} must be a tuple.")
        for name in component.document_fields:
            if usual_role(name) == "label" and all(
                {*document.values(name)} == {*(document.labels or ())} for document in documents
            ):
                raise CorpusError(
                    f"{component.component_title} reads the field {name!r}, which holds the "
                    "labels. New documents will not have it: name another."
                )
            having = sum(bool(document.values(name)) for document in documents)
            if not having:
                raise CorpusError(
                    f"{component.component_title} reads the field {name!r}, which no training "
                    f"document has. Found: {few(documents[0].fields, 30) or 'no fields'}."
                )
            fields[name] = having == len(documents)
    return fields
