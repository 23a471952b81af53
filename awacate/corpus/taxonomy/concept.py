"""One entry of a vocabulary."""

import re
from functools import lru_cache

import attrs

from awacate.corpus.languages import language_code

_IPTC_CODES = {"dk": "da", "se": "sv"}
"""IPTC gives the country's code for these languages."""
_IPTC_URI = re.compile(r"https?://cv\.iptc\.org/newscodes/mediatopic/(\d+)")


@attrs.define(eq=False)
class Concept:
    id: str
    codes: dict[str, str] = attrs.Factory(dict)
    """Other ways to write it as a label, by their kind, such as a notation."""
    names: dict[str, str] = attrs.Factory(dict)
    """By language."""
    synonyms: list[str] = attrs.Factory(list)
    parents: list[str] = attrs.Factory(list)
    """Each in any way that it can be written."""
    retired: bool = False

    def add_name(self, name: str, language: str | None) -> None:
        """A language's second name is a synonym."""
        name = " ".join(name.split())
        if name and self.names.setdefault(_language(language), name) != name:
            self.synonyms.append(name)

    def spellings(self) -> dict[str, str]:
        """Every way to write it as a label, by kind, the likeliest first."""
        found = {"id": self.id, **self.codes}
        if "://" in self.id:
            scheme, _, rest = self.id.partition("://")
            found["other scheme"] = f"{'http' if scheme == 'https' else 'https'}://{rest}"
            found["ending"] = re.split("[/#]", rest.rstrip("/"))[-1]
            if topic := _IPTC_URI.fullmatch(self.id):
                found["qcode"] = f"medtop:{topic[1]}"
        return found | {f"name in {code}": name for code, name in self.names.items()}


@lru_cache(maxsize=1024)
def _language(tag: str | None) -> str:
    return (tag and language_code(_IPTC_CODES.get(tag, tag))) or "und"
