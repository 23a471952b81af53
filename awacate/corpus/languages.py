"""One code for a language, however people write it."""

import re
import unicodedata
from functools import lru_cache

_NO_LANGUAGE = {"und", "mul", "mis", "zxx", "unknown", "none", "null", "n/a", "-", "?"}

_ALIASES = {
    # Standard varieties, such as Mandarin, count as their macrolanguage, such as Chinese.
    "arb": "ar", "azj": "az", "cmn": "zh", "ekk": "et", "gaz": "om", "khk": "mn", "kmr": "ku",
    "lvs": "lv", "npi": "ne", "ory": "or", "pes": "fa", "plt": "mg", "swh": "sw", "uzn": "uz",
    "ydd": "yi", "zsm": "ms", "als": "sq",
    # Everyday names that it does not list.
    "greek": "el", "farsi": "fa", "mandarin": "zh", "español": "es", "espanol": "es",
    "castellano": "es", "euskara": "eu", "euskera": "eu", "català": "ca", "galego": "gl",
    "français": "fr", "deutsch": "de", "italiano": "it", "português": "pt", "inglés": "en",
}  # fmt: skip


def names_no_language(declared: str) -> bool:
    # In capitals, `NA` is a missing value, as in R, and not the code of Nauruan.
    return declared == "NA" or declared.lower() in _NO_LANGUAGE


@lru_cache(maxsize=4096)
def language_code(declared: str) -> str | None:
    """ISO 639-1 where there is one, else 639-3, for `es`, `spa`, `es-ES` or `Spanish`.

    `None` for anything that is not a language.
    """
    declared = unicodedata.normalize("NFKC", declared).strip().rstrip(".")
    if names_no_language(declared):
        return None
    without_region = re.split(r"[-_]| ?\(", declared)[0]
    spellings = [declared.lower(), declared, declared.title()]
    spellings += [without_region.lower(), without_region.title()]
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
    return language.pt1 or _ALIASES.get(language.pt3, language.pt3) or None
