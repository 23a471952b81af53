"""Loads and asks py3langid's model. It imports little, so that loading can start early."""

import lzma
import re
import struct
import threading
from collections import defaultdict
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
# The model thinks all its languages about equally likely. Each of these is far rarer in writing
# than the one it resembles, which takes its place unless the evidence is strong.
_LOOK_ALIKES = {
    "an": "es", "ext": "es", "pcm": "en", "lij": "it", "vec": "it", "oc": "fr", "wa": "fr",
    "gcf": "ht", "gcr": "ht", "lb": "de", "fy": "nl", "nn": "no", "fo": "is", "ltg": "lv",
    "crh": "tr", "bcl": "tl", "grc": "el", "gom": "mr",
}  # fmt: skip
_STRONG = 0.8
_NEEDED = {"pcm": 0.5, "nn": 0.5}
"""These have newspapers of their own, and so need less, unless another language is expected."""
_LEAST = 0.1
"""A less probable answer is wrong more often than right."""
_NEGLIGIBLE = 0.002
_MOST_NUMBERS = 3
"""In a sentence. There, how they are written helps to tell its language."""
_NUMBER = re.compile(r"[0-9][0-9.,]*")
_CAPITALS = re.compile(r"[A-Z][A-Z]+")
_ZIP_HEADER = struct.Struct("<4s22xHH")
"""Of a member: the signature, and the lengths of its name and of its extra field."""
_loading = threading.Lock()


def guess(text: str, expected: str | None = None) -> tuple[str, float, float]:
    """A text's language, the probability that it is right, and the probability of `expected`."""
    # The model has met few numbers and capitals, and takes tables and headlines for anything.
    words = _NUMBER.split(text)
    if len(words) > _MOST_NUMBERS + 1:
        text = " ".join(" ".join(words).split())
    text = _CAPITALS.sub(lambda run: run[0].lower(), text)
    # `rank` is the public way to all the probabilities, but takes nearly twice as long.
    model = _model()
    scores, labels = model._decide(text), model.nb_classes
    found: dict[str, float] = defaultdict(float)
    for number in (scores > _NEGLIGIBLE).nonzero()[0].tolist():
        found[_CODES.get(labels[number], labels[number])] += float(scores[number])
    best = max(found, key=found.__getitem__, default="und")
    needed = _STRONG if expected else _NEEDED.get(best, _STRONG)
    if best in _LOOK_ALIKES and best != expected and found[best] < needed:
        found[_LOOK_ALIKES[best]] += found[best]
        best = _LOOK_ALIKES[best]
    return best if found[best] >= _LEAST else "und", found[best], found.get(expected or "", 0.0)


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
