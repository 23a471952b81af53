"""A whole configuration, checked and built."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from awacate.components.component import Component
from awacate.components.options import Table, build, convert, describe, hints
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
class Stages:
    """The components that take a text to its scores."""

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
    stages: Stages
    language: dict[str, Stages]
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
        stages = Stages(**{key: _stage(key, table.get(key), key) for key in _STAGES})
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
                    if getattr(own, key) is not getattr(self.stages, key)
                }
                for code, own in self.language.items()
            }
        return table

    def with_learner(self, learner: Learner) -> "Settings":
        """With another shared learner, also for the languages that have none of their own."""

        def changed(stages: Stages) -> Stages:
            return (
                attrs.evolve(stages, learner=learner)
                if stages.learner is self.stages.learner
                else stages
            )

        language = {code: changed(own) for code, own in self.language.items()}
        return attrs.evolve(self, stages=changed(self.stages), language=language)

    @property
    def needs_languages(self) -> bool:
        """Whether a document's language changes how it is classified."""
        if self.topology == "single-classifier":
            return self.stages.processor.uses_language or bool(self.language)
        return self.topology == "per-language"


_PLAIN = ("topology", "labels", "seed", "max_terms", "identifier", "decision")
_STAGES = tuple(attrs.fields_dict(Stages))


def _stage(key: str, table: Any, where: str) -> Any:
    if key == "selector" and isinstance(table, list | tuple):
        table = {"use": "awacate:chain", "steps": table}
    return convert(table, hints(Stages)[key], where)


def _language_stages(tables: Any, shared: Stages, topology: str) -> dict[str, Stages]:
    if not isinstance(tables, Mapping) or not all(isinstance(t, Mapping) for t in tables.values()):
        raise ConfigError("language must hold tables, such as [language.eu.learner].")
    allowed = {"neutral": (), "single-classifier": ("processor",), "per-language": _STAGES}
    found: dict[str, Stages] = {}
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
