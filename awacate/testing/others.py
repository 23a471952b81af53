"""Checks for the components that work on texts, files and splits."""

import os
import re
from typing import Any

import numpy as np
from numpy.random import default_rng

from awacate.components import hooks
from awacate.components.component import State
from awacate.corpus import Reader, ReadOptions, Source, as_documents
from awacate.decisions.base import Decision
from awacate.identifiers.base import LanguageIdentifier
from awacate.processors.base import DocumentProcessor
from awacate.runtime.executor import Executor, spread, using_executor
from awacate.system.splitting.evaluator import Evaluator
from awacate.system.system import CategorisationSystem
from awacate.text import Batch, Terms

from . import samples
from .probes import Probe

_LANGUAGE_CODE = re.compile("[a-z]{2,3}")


def check_processor(processor: DocumentProcessor) -> None:
    """Raise `ConformanceError` unless the processor will work wherever a built-in one does."""
    probe = Probe.of(processor, "processor")
    texts = [document.text for document in samples.documents(4) if document.language == "en"]
    state = probe.learn("English texts", processor.fit, [Batch(texts, "en")])

    def process(some: list[str], language: str, state: State) -> dict[str, list[Any]]:
        return _features(processor, Batch(some, language), state)

    mixed = [*texts[:3], *samples.ODD_TEXTS]
    for language in "en", "und":
        what = f"texts in the language {language!r}, with empty and odd ones"
        together = probe.call(what, process, mixed, language, state)
        for number in 1, 3:
            alone = probe.call(
                f"the text {mixed[number]!r}", process, [mixed[number]], language, state
            )
            probe.require(
                list(alone) == list(together), "must return the same blocks for every batch."
            )
            probe.require(
                all(_close(alone[name][0], rows[number]) for name, rows in together.items()),
                "gives a text other features when it comes alone. Learn what depends on other "
                "texts in fit().",
            )
    probe.in_a_system(processor=processor)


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
        documents = samples.documents(labels, multi_label=multi_label)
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
