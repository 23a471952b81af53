"""What a user says of the labels: a vocabulary, and whether they are paths."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import attrs

from awacate.corpus.records.values import label_key

from .concept import Concept


@attrs.frozen(eq=False)
class Scheme:
    concepts: list[Concept]
    separator: str | None
    file: str = ""

    def find(self, labels: Iterable[str]) -> tuple[dict[str, Concept], str]:
        """The concept of each label that has one, and the kind of spelling that most of them use.

        That kind is tried first, as one concept's notation may be another's id.
        """
        keys = {label: self.key(label) for label in labels}
        tables, distinct = self._tables, set(keys.values())
        kinds = sorted(tables, key=lambda kind: -len(distinct & tables[kind].keys()))
        found: dict[str, Concept] = {}
        for table in (tables[kind] for kind in reversed(kinds)):
            found |= {label: table[key] for label, key in keys.items() if key in table}
        return found, next(iter(kinds), "id")

    def spelling(self, concept: Concept, kind: str) -> str:
        """Of that kind, or its id if it has no such spelling to itself."""
        own = concept.id if kind == "id" else concept.spellings().get(kind)
        return own if own and self._tables[kind].get(self.key(own)) is concept else concept.id

    def respellings(self, labels: Iterable[str]) -> dict[str, str]:
        """For labels that are another's in disguise, the spelling to take instead."""
        found, kind = self.find(labels := list(labels))
        wanted = {a: self.spelling(found[a], kind) if a in found else a for a in labels}
        taken: dict[str, str] = {}
        for label in sorted(labels, key=lambda label: self.key(label) != self.key(wanted[label])):
            own = label if self.key(label) == self.key(wanted[label]) else wanted[label]
            wanted[label] = taken.setdefault(self.key(own), own)
        return {old: new for old, new in wanted.items() if label_key(old) != label_key(new)}

    def key(self, label: str) -> str:
        """Spaces around the separator do not matter either."""
        if not self.separator or not (mark := self.separator.strip()):
            return label_key(label)
        return label_key(mark.join(map(str.strip, label.split(mark))))

    @cached_property
    def _tables(self) -> dict[str, dict[str, Concept]]:
        """By kind of spelling. One that several concepts share, as a name may be, is left out."""
        tables: dict[str, dict[str, Concept]] = defaultdict(dict)
        shared = set()
        for concept in self.concepts:
            for kind, spelling in concept.spellings().items():
                if tables[kind].setdefault(key := self.key(spelling), concept) is not concept:
                    shared.add((kind, key))
        for kind, key in shared:
            del tables[kind][key]
        return dict(tables)
