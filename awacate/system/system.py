"""A configuration that can be trained."""

import os
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, Self

import attrs

from awacate.classifiers.pipeline import Pipeline
from awacate.components import hooks
from awacate.components.options import Table
from awacate.corpus import Document, as_documents
from awacate.errors import ConfigError
from awacate.runtime.memory import using_memory

from .config import sources
from .config.settings import Settings
from .model.model import Model
from .training.labels import is_multi_label
from .training.training import train


class CategorisationSystem:
    """The stages that learn from documents, wired into a topology.

    Each keyword is a key of the config file. A stage is a component, a name or a table, and what
    is left out is as in the preset `default`.
    """

    def __init__(self, **settings: Any) -> None:
        self.settings = Settings.from_table(sources.resolve(settings))
        self._report_unused(settings)

    @classmethod
    def from_config(
        cls, source: sources.ConfigSource = "default", *changes: str | Mapping[str, Any]
    ) -> Self:
        """From a preset, a TOML file or a dict, with changes laid over it.

        A change is a string such as `"learner.c=2"`, or a dict, whose keys may be dotted too.
        """
        table = sources.resolve_with_changes(source, changes)
        try:
            system = cls.from_settings(Settings.from_table(table))
        except ConfigError as error:
            if isinstance(source, Mapping) or source in sources.preset_names():
                raise
            raise ConfigError(f"{os.fspath(source)}: {error}") from None
        system._report_unused(key.partition(".")[0] for key, _ in sources.in_order(changes))
        return system

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        system = cls.__new__(cls)
        system.settings = settings
        return system

    def settled_for(self, documents: Iterable[Document]) -> Self:
        """This system with one label or many decided, so that every split of a corpus agrees."""
        multi_label = is_multi_label(documents, self.settings.labels)
        return self.from_settings(
            attrs.evolve(self.settings, labels="multi" if multi_label else "single")
        )

    @property
    def config(self) -> Table:
        """The whole configuration as plain data, with every default filled in."""
        return self.settings.to_table()

    def train(
        self,
        documents: Iterable[Any],
        labels: Iterable[Any] | None = None,
        *,
        unlabelled: Iterable[Any] = (),
    ) -> Model:
        """Learn from `Document`s or records, or from texts and their `labels`.

        The `unlabelled` texts are learnt from too, if that helps. Their own labels are never read.
        """
        documents = as_documents(documents, labels)
        if pile := list(map(copy, as_documents(unlabelled))):
            for document in pile:
                document.labels = document.labelled_by = None
            documents = [*documents, *pile]
        with using_memory(self.settings.memory):
            return train(self.settings, documents)

    def _report_unused(self, keys: Iterable[str]) -> None:
        classifier = self.settings.stages.classifier
        for key in dict.fromkeys(keys) if classifier != Pipeline() else ():
            stage = getattr(self.settings.stages, key, None)
            if key != "classifier" and stage and stage not in self.settings.components:
                hooks.notice(f"{key} has no effect: {classifier.component_title} does not use it.")
