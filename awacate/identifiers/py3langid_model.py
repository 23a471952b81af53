"""Loads and asks py3langid's model. It imports little, so that loading can start early."""

import io
import lzma
import threading
from functools import cache
from typing import Any

# Its codes where they are not ours. It tells the spoken forms of Arabic and Chinese apart, which
# written news does not bear out, and which would split one language's training documents.
_CODES = {
    "zxx": "und",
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
    """py3langid's own loader needs 68 MB in the temporary folder, and holds the GIL for longer."""
    import numpy as np
    from py3langid import langid

    packed = (langid.MODEL_DIR / langid.MODEL_FILE).read_bytes()
    with np.load(io.BytesIO(lzma.decompress(packed))) as model:
        return langid.LanguageIdentifier(
            *(model["ptc"], model["pc"], model["classes"].tolist()),
            *(model["nextmove"].data, model["out_feat"].tolist()),
            norm_probs=True,
            tk_row=model["nextmove_row"].tolist(),
        )
