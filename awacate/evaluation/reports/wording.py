"""How the reports write names and quantities."""

import unicodedata
from collections import Counter

from iso639 import Lang, is_language

from awacate.corpus import UNDETERMINED
from awacate.errors import without_passwords

_MOST_SOURCES = 5


def sources(corpus: object) -> str | None:
    """The files that `read_corpus` read it from."""
    names = [part.name for part in getattr(corpus, "parts", ()) if part.format != "python"]
    rest = f" and {len(names) - _MOST_SOURCES:,} more" * (len(names) > _MOST_SOURCES)
    return ", ".join(map(without_passwords, names[:_MOST_SOURCES])) + rest or None


def language(code: str) -> str:
    if code == UNDETERMINED:
        return f"Unknown ({code})"
    if not is_language(code, ("pt1", "pt3")):
        return code
    name = Lang(code).name.partition(" (")[0]  # As in "Swahili (macrolanguage)".
    return f"{name} ({code})"


def seconds(time: float) -> str:
    if time >= 0.1:
        return f"{time:.2f} s"
    return f"{1000 * time:.0f} ms" if time >= 0.001 else "under 1 ms"


def direction(text: str) -> str:
    """That of most letters. A browser would go by the first, and Arabic may start with `BBC:`."""
    kinds = Counter(map(unicodedata.bidirectional, text))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
