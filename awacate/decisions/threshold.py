"""One threshold for all labels."""

import attrs

from awacate.components.component import State
from awacate.components.options import option
from awacate.matrices import Array

from .base import Decision


@attrs.frozen
class Threshold(Decision, name="threshold"):
    """The labels whose score is above a threshold."""

    above: float = option(
        0.0, "The threshold. Lower values give more labels.", only_with={"labels": "multi"}
    )

    def choose(self, scores: Array, state: State) -> Array:
        return scores > self.above
