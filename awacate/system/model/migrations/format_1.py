"""Format 1 had one kind of classifier, and kept all its state in nested dicts."""

import json
import pickle
from itertools import compress
from typing import Any

import numpy as np

from awacate.classifiers.counting import Processors
from awacate.classifiers.features import Features, TermFeatures, VectorFeatures
from awacate.classifiers.fitted import FittedClassifier
from awacate.classifiers.pipeline import PipelineState
from awacate.components.component import State
from awacate.components.state import Fitted
from awacate.decomposers.base import FittedProblems
from awacate.learners.base import Learner
from awacate.processors.base import DocumentProcessor
from awacate.system.config.settings import Settings, StageTables
from awacate.system.model.held_out import HeldOutResults
from awacate.system.model.labeller import Labeller
from awacate.system.model.state import ModelState
from awacate.system.topology import FittedTopology
from awacate.text.keys import string_keys
from awacate.text.sketches import Sketches
from awacate.text.strings import Strings

_CODES = {"nb": "no", "fil": "tl", "wkd": "ro", "gug": "gn", "fuv": "ff", "pbu": "ps", "quz": "qu"}
"""`wkd` is what a declared `mo` was taken for."""


def migrate(manifest: dict[str, Any], old: State) -> tuple[Settings, ModelState]:
    config = json.loads(json.dumps(manifest["config"]), object_hook=_without_widening)
    settings = Settings.from_table(config | {"classifier": "awacate:pipeline"})
    _rename_languages(manifest, old)
    processors = _SharedProcessors()
    classifiers = {
        route: _classifier(settings, route, own, len(manifest["labels"]), processors)
        for route, own in old["classifiers"].items()
    }
    decision = Fitted(settings.decision, old["decision"])
    return settings, ModelState(
        identifier=Fitted(settings.identifier, old["identifier"]) if settings.identifier else None,
        topology=FittedTopology(classifiers),
        labeller=Labeller(decision, manifest["multi_label"], old["allows_no_label"]),
        held_out=HeldOutResults(**old["held_out"]) if old["held_out"] else None,
        learnt_languages=list(manifest["languages"]),
        familiarity=None,
        label_map=old["label_map"],
        plugins=[],
        fields={},
        fingerprints=old["fingerprints"],
        sketches=Sketches.joined([]),
        common_words=_surely_common(old["words"], old["classifiers"]["pooled"]),
        unsaved_words=old["words"],
    )


def _without_widening(table: dict[str, Any]) -> dict[str, Any]:
    """The n-grams' sizes that this option chose are in their state."""
    return {key: value for key, value in table.items() if key != "widen_below"}


def _rename_languages(manifest: dict[str, Any], old: State) -> None:
    """Some declared codes are now read as others. If a model has both, the other one stays."""
    known = manifest["languages"]
    new = {code: _CODES[code] for code in known if code in _CODES}
    dormant = {code for code in new if new[code] in known}

    def renamed(table: dict[str, Any]) -> dict[str, Any]:
        return {new.get(code, code): own for code, own in table.items() if code not in dormant}

    for holder, key in (manifest, "languages"), (old, "classifiers"), (old, "words"):
        holder[key] = renamed(holder[key])
    for classifier in old["classifiers"].values():
        classifier["features"]["processors"] = renamed(classifier["features"]["processors"])
    for state in old["identifier"], old["held_out"] or {}, old["decision"]:
        if isinstance(codes := state.get("languages"), list):
            kept = dormant if state is old["decision"] else ()  # It has a column for each.
            state["languages"] = [code if code in kept else new.get(code, code) for code in codes]


def _surely_common(words: dict[str, str], classifier: State) -> dict[str, str]:
    """Format 1 kept some words of single documents, and no counts. But its vocabulary runs from
    the commonest word down, and words in one or two documents can have only so many weights."""
    block = classifier["features"]["blocks"].get("words", {})
    factors, labels = block.get("weighting", {}).get("factors"), len(classifier["labels"])
    if factors is None or classifier["many"]:
        return {}
    from_the_end = np.sort(np.unique(factors[::-1].round(4), return_index=True)[1])
    of_rare_words = labels + labels * (labels + 1) // 2
    common = len(factors) - from_the_end[of_rare_words] if len(from_the_end) > of_rare_words else 0
    kept = {}
    for language, own in words.items():
        columns = block["vocabulary"].columns(
            string_keys(Strings.of(listed := sorted(own.split())))
        )
        kept[language] = " ".join(compress(listed, (columns >= 0) & (columns < common)))
    return kept


class _SharedProcessors:
    """Each language's classifier had its own copy. Equal ones become one, prepared only once."""

    def __init__(self) -> None:
        self._fitted: dict[tuple[int, bytes], Fitted[DocumentProcessor]] = {}

    def fitted(self, processor: DocumentProcessor, state: State) -> Fitted[DocumentProcessor]:
        key = id(processor), pickle.dumps(state)
        if key not in self._fitted:
            self._fitted[key] = Fitted(processor, state)
        return self._fitted[key]


def _classifier(
    settings: Settings, route: str, old: State, label_count: int, shared: _SharedProcessors
) -> FittedClassifier:
    stages, learnt = settings.language.get(route, settings.stages), old["features"]["processors"]
    by_language = {
        code: shared.fitted(settings.language[code].processor, own)
        for code, own in learnt.items()
        if code
    }
    state = PipelineState(
        Processors(shared.fitted(stages.processor, learnt[""]), by_language),
        Features({name: _block(stages, own) for name, own in old["features"]["blocks"].items()}),
        Fitted(stages.decomposer, _with_fitted_learner(stages.learner, old["decomposer"])),
        len(old["labels"]),
        old.get("ids", []) if stages.learner.keeps_rows else [],
    )
    fitted = Fitted(settings.classifier_for(route), state)
    return FittedClassifier(fitted, old["labels"], label_count, old["many"])


def _block(stages: StageTables, old: State) -> TermFeatures | VectorFeatures:
    if "vocabulary" not in old:
        return VectorFeatures(old["scale"], old["width"])
    weighting = Fitted(stages.weighting.for_input(stages.learner.takes), old["weighting"])
    return TermFeatures(old["scale"], old["vocabulary"], weighting, old.get("dropped"))


def _with_fitted_learner(learner: Learner, old: Any) -> Any:
    """A plugin's decomposer may have put the usual state inside one of its own."""
    if not isinstance(old, dict):
        return old
    if old.keys() >= {"code", "constants", "learner"} and old["learner"] is not None:
        return old | {"learner": FittedProblems(learner, old["learner"])}
    if old.keys() >= {"classes", "cut", "learner"}:
        return old | {"learner": Fitted(learner, old["learner"])}
    return {key: _with_fitted_learner(learner, value) for key, value in old.items()}
