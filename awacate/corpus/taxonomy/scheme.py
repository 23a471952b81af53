"""What a user says of the labels: a vocabulary, and whether they are paths."""

from collections.abc import Iterable
from functools import cached_property

import attrs

from awacate.corpus.records.values import label_key

from .concept import Concept

_LISTING = frozenset("|;\n\t#,")


@attrs.frozen(eq=False)
class Scheme:
    concepts: list[Concept]
    separator: str | None
    file: str = ""

    @cached_property
    def by_spelling(self) -> dict[str, tuple[Concept, str] | None]:
        """With the kind of spelling. `None` where several concepts share it, as a name may."""
        codes: dict[str, tuple[Concept, str] | None] = {}
        names: dict[str, tuple[Concept, str] | None] = {}
        for concept in self.concepts:
            for kind, spelling in concept.spellings().items():
                table = names if kind.startswith("name") else codes
                known = table.setdefault(key := label_key(spelling), (concept, kind))
                if known and known[0] is not concept:
                    table[key] = None
        return names | codes | {label_key(own.id): (own, "id") for own in self.concepts}

    def find(self, label: str) -> tuple[Concept, str] | None:
        return self.by_spelling.get(label_key(label))

    def keeps_whole(self, labels: Iterable[str]) -> list[str]:
        """Those that are not to be taken for several labels joined."""
        separator = self.separator
        return [
            label
            for label in labels
            if self.find(label)
            or (
                separator and separator in label and not _LISTING.difference(separator) & set(label)
            )
        ]
