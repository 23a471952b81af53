"""The options of a config that can be tuned, as their components declare them."""

from typing import Any

import attrs

from awacate.classifiers.pipeline import Pipeline
from awacate.components.component import components_in
from awacate.components.options import options_of
from awacate.processors.base import DocumentProcessor
from awacate.system.config.keys import components_by_key, heeds
from awacate.system.config.settings import Settings
from awacate.weightings.base import Weighting

_WIDE_RANGE = 20
"""A range whose ends are so many times apart is searched on a logarithmic scale."""


@attrs.frozen
class Dimension:
    start: Any
    search: tuple[float, float] | list[Any]
    changes_terms: bool
    """Whether the corpus must be counted again for each value."""

    def suggest(self, trial: Any, key: str) -> Any:
        """`trial` is Optuna's."""
        if isinstance(self.search, list):
            return self.search[trial.suggest_categorical(key, range(len(self.search)))]
        low, high = self.search
        is_wide = 0 < _WIDE_RANGE * low <= high
        if type(self.start) is int:
            return trial.suggest_int(key, low, high, log=is_wide)
        return min(high, max(low, float(f"{trial.suggest_float(key, low, high, log=is_wide):.3g}")))


def space_of(settings: Settings) -> dict[str, Dimension]:
    """By key. Options that would have no effect are left out."""
    pipelines = [own.stages for own in settings.components if isinstance(own, Pipeline)]
    # A learner that takes counts may have the weighting passed over.
    weightings = list(
        components_in([own.weighting.for_input(own.learner.takes) for own in pipelines])
    )
    used = [own for own in settings.components if not isinstance(own, Weighting)] + weightings
    return {
        f"{key}.{name}": Dimension(getattr(own, name), search, isinstance(own, DocumentProcessor))
        for key, own in components_by_key(settings).items()
        if own and own in used and not key.startswith("identifier")
        for name, field in options_of(type(own)).items()
        if (search := field.metadata.get("search")) and heeds(own, name, settings.labels)
    }
