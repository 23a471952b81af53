"""Brings the spellings of a word together: Unicode form, case, and marks that may be left out."""

import re
import unicodedata

import attrs

# Invisible characters, variation selectors, Hebrew and Arabic vowel marks, and the tatweel.
_OPTIONAL = re.compile(
    "[\u00ad\u034f\u061c\u180b-\u180f\u200c-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed"
    "\U000e0000-\U000e01ef]"
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_DIGITS = re.compile(r"\d")
_TURKIC = frozenset({"tr", "az", "crh", "gag"})


@attrs.frozen(cache_hash=True)
class Folding:
    """How words are folded. With no `language`, I, İ, ı and i are one letter."""

    language: str | None = None
    drop_digits: bool = False
    fold_accents: bool = False

    def __call__(self, text: str) -> str:
        """Fold any number of words at once. Line breaks are neither made nor lost."""
        text = unicodedata.normalize("NFKC", text)
        if self.language in _TURKIC:
            text = text.replace("I", "ı").replace("İ", "i").casefold()
        else:
            text = text.replace("İ", "i").casefold().replace("ı", "i")
        # A dot above is what lower-casing İ by other rules leaves behind.
        text = _OPTIONAL.sub("", text.replace("i\u0307", "i"))
        if self.drop_digits:
            text = _DIGITS.sub("", text)
        if self.fold_accents:
            text = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
        return unicodedata.normalize("NFC", text)
