"""One threshold for all labels."""

import attrs

from awacate.components.component import State, shortcut
from awacate.components.options import option
from awacate.matrices import Array, Shortlist

from .base import Decision


@attrs.frozen
class Threshold(Decision, name="threshold"):
    """The labels whose score is above a threshold."""

    above: float = option(
        0.0,
        "The threshold. Lower values give more labels.",
        only_with={"labels": "multi"},
        search=(-0.6, 0.3),
    )

    @shortcut("rescale", "choose")
    def state_by_place(self, scores: Shortlist, state: State) -> State:
        return state

    def choose(self, scores: Array, state: State) -> Array:
        return scores > self.above
