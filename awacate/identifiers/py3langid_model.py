"""Loads and asks py3langid's model. It imports little, so that loading can start early."""

import lzma
import struct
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
_ZIP_HEADER = struct.Struct("<4s22xHH")
"""Of a member: the signature, and the lengths of its name and of its extra field."""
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
    import numpy as np
    from py3langid import langid

    # The file is a zip of .npy files, under xz. py3langid's own loader first unpacks it into the
    # temporary folder, which takes longer and may have no room, so this reads it as a stream.
    model = {}
    with lzma.open(langid.MODEL_DIR / langid.MODEL_FILE) as file:
        while (header := _ZIP_HEADER.unpack(file.read(_ZIP_HEADER.size)))[0] == b"PK\3\4":
            name = file.read(header[1] + header[2])[: header[1]].decode().removesuffix(".npy")
            model[name] = np.lib.format.read_array(file)
    return langid.LanguageIdentifier(
        *(model["ptc"], model["pc"], model["classes"].tolist()),
        *(model["nextmove"].data, model["out_feat"].tolist()),
        norm_probs=True,
        tk_row=model["nextmove_row"].tolist(),
    )
