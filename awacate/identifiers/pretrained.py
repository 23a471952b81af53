"""py3langid's model of some 140 languages."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import attrs

from awacate.components.component import State
from awacate.corpus import UNDETERMINED
from awacate.text import Batch

from .base import LanguageIdentifier

# Its codes where they are not ours. It tells the spoken forms of Arabic and Chinese apart, which
# written news does not bear out, and which would split one language's training documents.
_CODES = {
    "zxx": UNDETERMINED,
    "kik": "ki",
    "gug": "gn",
    "fuv": "ff",
    "uzs": "uz",
    "arz": "ar",
    "ary": "ar",
    "wuu": "zh",
    "yue": "zh",
    "hbo": "he",
}
_loading = threading.Lock()


@attrs.frozen
class Pretrained(LanguageIdentifier, name="pretrained"):
    """Some 140 languages with no training, by py3langid. It takes most of a second to load."""

    def identify(self, batch: Batch, state: State) -> Sequence[str]:
        return [guess(text)[0] for text in batch.texts]


def guess(text: str) -> tuple[str, float]:
    """A text's language, and the probability that it is right."""
    code, probability = _model().classify(text)
    return _CODES.get(code, code), probability


@cache
def known_languages() -> frozenset[str]:
    return frozenset(_CODES.get(code, code) for code in _model().labels)


def preload() -> None:
    """Start to load it while something else goes on. Most of that needs no GIL."""
    threading.Thread(target=_model).start()


def unload() -> None:
    """Give back its 100 MB. It is loaded again when it is next needed."""
    with _loading:
        _loaded.cache_clear()


def _model() -> Any:
    with _loading:
        return _loaded()


@cache
def _loaded() -> Any:
    from py3langid import langid

    return langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
