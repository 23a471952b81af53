"""py3langid's model of some 140 languages."""

from collections.abc import Sequence

import attrs

from awacate.components.component import State
from awacate.text import Batch

from .base import LanguageIdentifier
from .py3langid_model import guess


@attrs.frozen
class Pretrained(LanguageIdentifier, name="pretrained"):
    """Some 140 languages with no training, by py3langid. It takes most of a second to load."""

    def identify(self, batch: Batch, state: State) -> Sequence[str]:
        return [guess(text)[0] for text in batch.texts]
