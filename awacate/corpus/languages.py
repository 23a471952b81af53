"""One code for a language, however people write it."""

import re
import unicodedata
from functools import lru_cache

_NO_LANGUAGE = {"und", "mul", "mis", "zxx", "unknown", "none", "null", "n/a", "-", "?"}

_ALIASES = {
    # Standard varieties, such as Mandarin, count as their macrolanguage, such as Chinese.
    "arb": "ar", "azj": "az", "cmn": "zh", "ekk": "et", "gaz": "om", "khk": "mn", "kmr": "ku",
    "lvs": "lv", "npi": "ne", "ory": "or", "pes": "fa", "plt": "mg", "swh": "sw", "uzn": "uz",
    "ydd": "yi", "zsm": "ms", "als": "sq", "gug": "gn", "fuv": "ff", "pbu": "ps", "quz": "qu",
    # One written language with two codes. It keeps the one that identifiers give.
    "nb": "no", "fil": "tl",
    # Retired codes for which iso639 names no successor.
    "mo": "ro", "sh": "hbs",
    # Everyday names that it does not list.
    "bokmål": "no", "bokmal": "no", "nynorsk": "nn", "norsk": "no",
    "greek": "el", "farsi": "fa", "mandarin": "zh", "español": "es", "espanol": "es",
    "castellano": "es", "euskara": "eu", "euskera": "eu", "català": "ca", "galego": "gl",
    "français": "fr", "deutsch": "de", "italiano": "it", "português": "pt", "inglés": "en",
}  # fmt: skip


def names_no_language(declared: str) -> bool:
    # So spelt, these are missing values, and not the codes of Nauruan and Min Nan.
    return declared in ("NA", "NaN") or declared.lower() in _NO_LANGUAGE


@lru_cache(maxsize=4096)
def language_code(declared: str) -> str | None:
    """ISO 639-1 where there is one, else 639-3, for `es`, `spa`, `es-ES` or `Spanish`.

    `None` for anything that is not a language.
    """
    declared = unicodedata.normalize("NFKC", declared).strip().rstrip(".")
    if names_no_language(declared):
        return None
    without_region = re.split(r"[-_]| ?\(", declared)[0]
    # A code is never a name: `ge` is not the Ge of China, nor is the family `bih` Vietnam's Bih.
    spellings = [declared.lower(), declared, declared.title()]
    spellings += [without_region.lower(), without_region.title()]
    spellings = [own for own in spellings if own.islower() or (len(own) > 2 and own != "Bih")]
    return next(filter(None, map(_look_up, spellings)), None)


def _look_up(spelling: str) -> str | None:
    from iso639 import Lang
    from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

    try:
        language = Lang(_ALIASES.get(spelling, spelling))
    except DeprecatedLanguageValue as replaced:
        return _look_up(replaced.change_to) if replaced.change_to else None
    except InvalidLanguageValue:
        return None
    code = language.pt1 or language.pt3
    return _ALIASES.get(code, code) or None
