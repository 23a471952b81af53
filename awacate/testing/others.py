"""Checks for the components that work on texts, files and splits."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np
from numpy.random import default_rng

from awacate.classifiers import Classifier, Pipeline
from awacate.components import hooks
from awacate.components.component import State
from awacate.corpus import Document, Reader, ReadOptions, Source, as_documents
from awacate.decisions.base import Decision
from awacate.identifiers.base import LanguageIdentifier
from awacate.processors import DocumentProcessor, Union, Words
from awacate.runtime.executor import Executor, spread, using_executor
from awacate.system.splitting.evaluator import Evaluator
from awacate.system.system import CategorisationSystem
from awacate.text import Batch, Terms

from . import samples
from .probes import Probe

_LANGUAGE_CODE = re.compile("[a-z]{2,3}")


def check_classifier(classifier: Classifier, documents: Iterable[Any] | None = None) -> None:
    """Raise `ConformanceError` unless the classifier will work wherever a built-in one does.

    Made-up documents cannot show that it learns, as it may rest on real words or label names. To
    have that checked too, give some labelled `documents` that it should find easy.
    """
    probe = Probe.of(classifier, "classifier")
    probe.in_a_system(classifier=classifier, must_learn=False)
    everywhere = {"topology": "per-language", "decision": "calibrated"}
    in_an_ensemble = {"use": "ensemble", "members": [Pipeline(), classifier]}
    what = "folds of each language, in an ensemble"
    probe.on_corpus(what, probe.documents(3), everywhere | {"classifier": in_an_ensemble})
    if documents is not None:
        corpus = as_documents(documents)
        found = probe.on_corpus("the documents given", corpus, {"classifier": classifier})
        right = sum(
            bool({*p.labels[:1]} & {*(d.labels or ())}) for d, p in zip(corpus, found, strict=False)
        )
        commonest = max(Counter(label for d in corpus for label in d.labels or ()).values())
        probe.require(
            right > commonest,
            "is no better on the documents given than their commonest label. Column c of score() "
            "must be for names[c], and higher must be better.",
        )


def check_processor(processor: DocumentProcessor, documents: Iterable[Any] | None = None) -> None:
    """Raise `ConformanceError` unless the processor will work wherever a built-in one does.

    It is tried beside `words`, as it may be meant to add to a union, and find nothing by itself.
    Give some labelled `documents` to have it tried on real texts and fields too.
    """
    probe = Probe.of(processor, "processor")
    english = [attrs.evolve(d, labels=None) for d in probe.documents(4) if d.language == "en"]

    def batch(some: list[Document], language: str) -> Batch:
        return Batch([document.content for document in some], language, lambda: some)

    def process(some: list[Document], language: str, state: State) -> dict[str, list[Any]]:
        return _features(processor, batch(some, language), state)

    state = probe.learn("English texts", processor.fit, [batch(english, "en")])
    mixed = [*english[:3], *(attrs.evolve(english[0], text=text) for text in samples.ODD_TEXTS)]
    for language in "en", "und":
        what = f"texts in the language {language!r}, with empty and odd ones"
        together = probe.call(what, process, mixed, language, state)
        for number in 1, 3:
            what = f"the text {mixed[number].text!r}"
            alone = probe.call(what, process, [mixed[number]], language, state)
            probe.require(
                list(alone) == list(together), "must return the same blocks for every batch."
            )
            probe.require(
                all(_close(alone[name][0], rows[number]) for name, rows in together.items()),
                "gives a text other features when it comes alone. Learn what depends on other "
                "texts in fit().",
            )
    union = Union(parts=(Words(), processor))
    probe.in_a_system(processor=union, must_learn=False)
    if documents is not None:
        probe.on_corpus("the documents given", as_documents(documents), {"processor": union})


def check_identifier(identifier: LanguageIdentifier) -> None:
    """Raise `ConformanceError` unless the identifier will work in every topology."""
    probe = Probe.of(identifier, "identifier")
    documents = samples.documents(4)
    texts = [document.text for document in documents]
    for declared in [document.language for document in documents], [None] * len(texts):
        what = f"texts {'with' if declared[0] else 'without'} declared languages"
        state = probe.learn(what, identifier.fit, texts, declared, default_rng(0))
        found = probe.call(
            "empty and odd texts", identifier.languages_of, texts + samples.ODD_TEXTS, state
        )
        odd = [code for code in found if not _LANGUAGE_CODE.fullmatch(code)]
        probe.require(not odd, f"returned {odd[:1]}. Give ISO 639 codes in lower case, or 'und'.")
    probe.in_a_system(identifier=identifier, topology="per-language")


def check_decision(decision: Decision) -> None:
    """Raise `ConformanceError` unless the decision will work with any learner."""
    Probe.of(decision, "decision").in_a_system(decision=decision)


def check_evaluator(evaluator: Evaluator) -> None:
    """Raise `ConformanceError` unless `compare` can use the evaluator."""
    probe = Probe.of(evaluator, "evaluator")
    for labels, multi_label in (2, False), (4, False), (4, True):
        documents = [  # Numbers between the words keep the texts from being near-copies.
            attrs.evolve(document, text=document.text.replace(" ", f" {document.id} "))
            for document in samples.documents(labels, multi_label=multi_label)
        ]
        splits = probe.call(f"{labels} labels", evaluator.splits, documents, default_rng(0))
        probe.require(splits, "made no split. tests() must give at least one array.")


def check_executor(executor: Executor) -> None:
    """Raise `ConformanceError` unless the executor gives the results that this process does."""
    probe, corpus = Probe.of(executor, "executor"), samples.documents(4)
    system = CategorisationSystem.from_config("fast", {"topology": "per-language"})
    with probe.doing("some tasks"), hooks.quietly():
        expected = system.train(corpus).classify(corpus)
        with using_executor(executor):
            in_order = list(spread(abs, range(0, -20, -1))) == list(range(20))
            probe.require(in_order, "must yield each item's result once, in the items' order.")
            found = system.train(corpus).classify(corpus)
    probe.require(found == expected, "changes the results. It must only run what it is given.")


def check_reader(reader: Reader, sample: str | os.PathLike[str]) -> None:
    """Raise `ConformanceError` unless the reader gives documents from the file `sample`."""
    probe = Probe.of(reader, "reader")

    def records() -> list[Any]:
        return list(reader.records(Source.at(sample, ReadOptions(), labelled=False)))

    found = probe.call(os.fspath(sample), records)
    with probe.doing("turning its records into documents"):
        documents = as_documents(found)
    probe.require(
        any(d.text for d in documents), "found no text. Yield a dict with `text` for each."
    )


def _features(processor: DocumentProcessor, batch: Batch, state: State) -> dict[str, list[Any]]:
    """For each block, a row for each text: its keys and their counts, or its vector."""
    found: dict[str, list[Any]] = {}
    for block in processor.blocks(batch, state):
        if isinstance(block, Terms):
            counts = block.count(batch.tokens)
            keys, cuts = counts.keys[counts.columns], counts.offsets[1:-1]
            pairs = zip(np.split(keys, cuts), np.split(counts.values, cuts), strict=True)
            found[block.name] = [dict(zip(k.tolist(), v.tolist(), strict=True)) for k, v in pairs]
        else:
            found[block.name] = list(block.values)
    return found


def _close(a: Any, b: Any) -> bool:
    return bool(a == b if isinstance(a, dict) else np.allclose(a, b, atol=1e-4))
