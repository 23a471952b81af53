"""A whole configuration, checked and built."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import attrs

from awacate.classifiers.base import Classifier
from awacate.classifiers.pipeline import Pipeline
from awacate.components.component import Component, components_in
from awacate.components.options import Table, build, convert, describe, hints, options_of
from awacate.corpus import language_code
from awacate.decisions.base import Decision
from awacate.decomposers.base import Decomposer
from awacate.errors import ConfigError, suggest
from awacate.identifiers.base import LanguageIdentifier
from awacate.learners.base import Learner
from awacate.processors.base import DocumentProcessor
from awacate.runtime.memory import parse_size
from awacate.selectors.base import FeatureSelector
from awacate.weightings.base import Weighting

from .sources import overlay


@attrs.frozen
class StageTables:
    """The tables that say how a document gets its scores. Pipelines inherit the last five."""

    classifier: Classifier
    processor: DocumentProcessor
    selector: FeatureSelector | None
    weighting: Weighting
    learner: Learner
    decomposer: Decomposer


@attrs.frozen
class Settings:
    topology: Literal["neutral", "single-classifier", "per-language"]
    labels: Literal["auto", "single", "multi"]
    seed: int
    max_terms: int
    identifier: LanguageIdentifier | None
    decision: Decision
    stages: StageTables
    language: dict[str, StageTables]
    """The stages of each language that has a table of its own."""
    evaluator: Component | None
    memory: str | None

    @classmethod
    def from_table(cls, table: Table) -> "Settings":
        _refuse_unknown(
            table, [*_PLAIN, *_STAGES, "language", "evaluator", "memory", "extends"], ""
        )
        plain = {key: convert(table.get(key), hints(Settings)[key], key) for key in _PLAIN}
        for key, least in ("seed", 0), ("max_terms", 1):
            if plain[key] < least:
                raise ConfigError(f"{key} must be at least {least}, not {plain[key]}.")
        stages = StageTables(**{key: _stage(key, table.get(key), key) for key in _STAGES})
        evaluator, memory = table.get("evaluator"), table.get("memory")
        if memory is not None:
            parse_size(memory)
        return cls(
            **plain,
            memory=memory,
            stages=stages,
            language=_language_stages(table.get("language", {}), stages, plain["topology"]),
            evaluator=build("evaluator", evaluator) if evaluator else None,
        )

    def to_table(self, *, qualified: bool = False) -> Table:
        """Plain data with every default filled in. `qualified` names each component's package."""

        def described(component: Any) -> Any:
            return describe(
                {"use": "none"} if component is None else component, qualified=qualified
            )

        table = {key: described(getattr(self, key)) for key in _PLAIN if key != "decision"}
        table |= {"memory": str(self.memory)} if self.memory else {}
        table |= {key: described(getattr(self.stages, key)) for key in _STAGES}
        table["decision"] = described(self.decision)
        if self.evaluator:
            table["evaluator"] = described(self.evaluator)
        if self.language:
            table["language"] = {
                code: {
                    key: described(getattr(own, key))
                    for key in _STAGES
                    if getattr(own, key) != getattr(self.stages, key)
                }
                for code, own in self.language.items()
            }
        return table

    def classifier_for(self, language: str | None) -> Classifier:
        """A language's classifier, or the shared one, with its pipelines filled in."""
        own = self.language.get(language or "", self.stages)

        def fill(pipeline: Pipeline) -> Pipeline:
            inherited = self._inherited(pipeline, own).items()
            return attrs.evolve(
                pipeline, **{k: v for k, v in inherited if getattr(pipeline, k) is None}
            )

        filled: Classifier = _change_pipelines(own.classifier, fill)
        return filled

    @property
    def classifiers(self) -> list[Classifier]:
        """The distinct ones of all languages."""
        every = [self.classifier_for(language) for language in (None, *self.language)]
        return [own for number, own in enumerate(every) if own not in every[:number]]

    def with_classifiers(self, replacement: Callable[[Classifier], Classifier]) -> "Settings":
        """With each of `classifiers` replaced, as by the one that held-out documents chose."""

        def replaced(language: str | None, own: StageTables) -> StageTables:
            chosen = replacement(self.classifier_for(language))
            if isinstance(own.classifier, Pipeline) and isinstance(chosen, Pipeline):
                keys = [
                    key for key in ("learner", "decomposer") if not getattr(own.classifier, key)
                ]
                own = attrs.evolve(own, **{key: getattr(chosen, key) for key in keys})

            def empty(pipeline: Pipeline) -> Pipeline:
                inherited = self._inherited(pipeline, own).items()
                same: dict[str, Any] = {k: None for k, v in inherited if getattr(pipeline, k) == v}
                return attrs.evolve(pipeline, **same)

            return attrs.evolve(own, classifier=_change_pipelines(chosen, empty))

        languages = {code: replaced(code, own) for code, own in self.language.items()}
        return attrs.evolve(self, stages=replaced(None, self.stages), language=languages)

    def for_labels(self, count: int) -> "Settings":
        """With the decomposers for so many labels, so that every fold and language agrees."""

        def fitting(own: Pipeline) -> Pipeline:
            decomposer = own.stages.decomposer.for_labels(count, own.stages.learner)
            return attrs.evolve(own, decomposer=decomposer)

        if _change_pipelines(classifiers := self.classifiers, fitting) == classifiers:
            return self
        return self.with_classifiers(lambda own: _change_pipelines(own, fitting))

    @property
    def components(self) -> list[Component]:
        """Every component that training uses, with its parts."""
        return list(components_in([self.identifier, self.classifiers, self.decision]))

    @property
    def needs_languages(self) -> bool:
        """Whether a document's language changes how it is classified."""
        if self.topology == "single-classifier":
            return any(own.uses_language for own in self.components if isinstance(own, Classifier))
        return self.topology == "per-language"

    def holds_out(self, multi_label: bool) -> bool:
        """Whether training holds documents out, to calibrate or to choose among candidates."""
        chooses = any(len(own.candidates(multi_label)) > 1 for own in self.classifiers)
        return chooses or self.decision.needs_held_out

    def _inherited(self, pipeline: Pipeline, own: StageTables) -> dict[str, Any]:
        shared, tables = self.stages.processor, self.language.items()
        by_language = {code: its.processor for code, its in tables if its.processor != shared}
        return {
            "processor": shared,
            "processors": by_language if pipeline.processor in (None, shared) else {},
            "selector": own.selector or "none",
            "weighting": own.weighting,
            "learner": own.learner,
            "decomposer": own.decomposer,
            "max_terms": self.max_terms,
        }


_PLAIN = ("topology", "labels", "seed", "max_terms", "identifier", "decision")
_STAGES = tuple(attrs.fields_dict(StageTables))


def _stage(key: str, table: Any, where: str) -> Any:
    if key == "selector" and isinstance(table, list | tuple):
        table = {"use": "awacate:chain", "steps": table}
    return convert(table, hints(StageTables)[key], where)


def _language_stages(tables: Any, shared: StageTables, topology: str) -> dict[str, StageTables]:
    if not isinstance(tables, Mapping) or not all(isinstance(t, Mapping) for t in tables.values()):
        raise ConfigError("language must hold tables, such as [language.eu.learner].")
    allowed = {"neutral": (), "single-classifier": ("processor",), "per-language": _STAGES}
    found: dict[str, StageTables] = {}
    for name, changes in tables.items():
        where = f"language.{name}."
        if not (code := language_code(name)):
            raise ConfigError(f"{where[:-1]}: this is no language. Use its code, such as es or eu.")
        _refuse_unknown(changes, _STAGES, where)
        for key in changes:
            if key not in allowed[topology]:
                raise ConfigError(
                    f"{where}{key}: in the topology {topology!r} all languages share one {key}. "
                    'Set topology = "per-language".'
                )
        own = {
            key: _stage(key, overlay(getattr(shared, key), table), where + key)
            for key, table in changes.items()
        }
        found[code] = attrs.evolve(found.get(code, shared), **own)
    return found


def _refuse_unknown(table: Mapping[str, Any], known: Any, where: str) -> None:
    for key in table:
        if key not in known:
            raise ConfigError(f"{where}{key} is not a setting. {suggest(key, known)}")


def _change_pipelines(value: Any, change: Callable[[Pipeline], Pipeline]) -> Any:
    """With each pipeline changed, also those that are options of another classifier."""
    if isinstance(value, Pipeline):
        return change(value)
    if isinstance(value, tuple | list):
        return type(value)(_change_pipelines(item, change) for item in value)
    if isinstance(value, Classifier) and any(isinstance(c, Pipeline) for c in components_in(value)):
        names = options_of(type(value))
        return attrs.evolve(
            value, **{n: _change_pipelines(getattr(value, n), change) for n in names}
        )
    return value
