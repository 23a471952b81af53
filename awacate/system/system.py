"""A configuration that can be trained."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Self

import attrs
import numpy as np
from numpy.random import default_rng

from awacate.components import hooks
from awacate.components.errors import ConfigError
from awacate.components.options import Table
from awacate.corpus import Document, as_documents
from awacate.identifiers.adaptive import Adaptive
from awacate.text.fingerprints import fingerprints

from . import config
from .labels import is_multi_label, labelled
from .languages import languages_of
from .model import Model
from .settings import Settings
from .topology import Topology


class CategorisationSystem:
    """The stages that learn from documents, wired into a topology.

    Each keyword is a key of the config file. A stage is a component, a name or a table, and what
    is left out is as in the preset `default`.
    """

    def __init__(self, **settings: Any) -> None:
        self.settings = Settings.from_table(config.resolve(settings))

    @classmethod
    def from_config(
        cls, source: config.Source = "default", *changes: str | Mapping[str, Any]
    ) -> Self:
        """From a preset, a TOML file or a dict, with changes laid over it.

        A change is a string such as `"learner.c=2"`, or a dict, whose keys may be dotted too.
        """
        table = config.resolve(source)
        for key, value in config.in_order(changes):
            table = config.overlay(table, config.setting(key, value))
        try:
            return cls.from_settings(Settings.from_table(table))
        except ConfigError as error:
            if isinstance(source, Mapping) or source in config.preset_names():
                raise
            raise ConfigError(f"{os.fspath(source)}: {error}") from None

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

    def train(self, documents: Iterable[Any], labels: Iterable[Any] | None = None) -> Model:
        """Learn from `Document`s or records, or from texts and their `labels`."""
        settings = self._with_languages_settled()
        corpus = labelled(hooks.as_read(as_documents(documents, labels)), settings.labels)
        # Learners see blocks of rows in turn, so each block must be a fair sample.
        corpus = corpus.take(default_rng(settings.seed).permutation(len(corpus.documents)))
        identifier_state = {}
        with hooks.stage("Identifying languages"):
            if settings.identifier:
                identifier_state = settings.identifier.fit(
                    [document.content for document in corpus.documents],
                    [document.language for document in corpus.documents],
                    default_rng(settings.seed),
                )
            languages = languages_of(corpus.documents, settings.identifier, identifier_state)
        state = {
            "identifier": identifier_state,
            "label_map": getattr(documents, "label_map", None) or {},
            "fingerprints": np.sort(fingerprints([d.content for d in corpus.documents])),
            "classifiers": Topology(settings).fit(corpus, languages),
            "decision": settings.decision.fit(corpus.labels),
            "allows_no_label": not np.diff(corpus.labels.indptr).all(),
        }
        by_language = dict(Counter(languages).most_common())
        return Model(settings, corpus.names, corpus.multi_label, by_language, state)

    def _with_languages_settled(self) -> Settings:
        settings = self.settings
        if settings.needs_languages and settings.identifier is None:
            hooks.notice("This configuration depends on languages, so 'adaptive' identifies them.")
            return attrs.evolve(settings, identifier=Adaptive())
        return settings
