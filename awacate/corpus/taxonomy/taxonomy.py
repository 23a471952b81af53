"""The names and the parents of a model's labels."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import attrs
import numpy as np
from scipy.sparse import csr_array, eye_array

from awacate.components.state import saved_as
from awacate.corpus.languages import language_code
from awacate.corpus.records.values import label_key
from awacate.errors import ConfigError, CorpusError
from awacate.matrices import Array, Matrix

from .concept import Concept
from .scheme import Scheme

MOST_LEVELS = 100
_MOST_ANCESTORS = 100
"""On average."""


@saved_as("taxonomy")
@attrs.frozen(eq=False)
class Taxonomy:
    labels: list[str]
    """Those of the documents, then the others of the vocabulary and the hierarchy."""
    parents: Matrix
    """Boolean, labels by labels, with no circle."""
    names: dict[str, list[str]]
    """By language, each label's name or an empty string. The fullest language comes first."""
    synonyms: list[str]
    synonym_labels: Array
    retired: Array
    """The numbers of the labels that are not to be suggested for their names."""
    separator: str | None

    @property
    def has_hierarchy(self) -> bool:
        return self.parents.nnz > 0

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels)}

    @cached_property
    def is_parent(self) -> Array:
        return np.bincount(self.parents.indices, minlength=len(self.labels)) > 0

    @cached_property
    def levels(self) -> Array:
        """Each label's, from 1 at the top. With several parents, it is below them all."""
        levels, is_below = np.zeros(len(self.labels), np.int32), np.ones(len(self.labels), bool)
        for _ in range(MOST_LEVELS + 1):
            if not is_below.any():
                return levels
            levels += is_below
            is_below = self.parents @ is_below
        raise CorpusError(
            f"the label {self.labels[levels.argmax()][:80]!r} is over {MOST_LEVELS} levels deep, "
            "which is the limit. Check `hierarchy_separator=` and the vocabulary's parents."
        )

    @cached_property
    def ancestors(self) -> Matrix:
        """Boolean, labels by labels. Each counts as one of its own."""
        found = itself = csr_array(eye_array(len(self.labels), dtype=bool))
        for _ in range(int(self.levels.max()) - 1):
            found = itself + self.parents @ found
            if found.nnz > _MOST_ANCESTORS * len(self.labels) + 100_000:
                raise CorpusError(
                    f"the labels have over {_MOST_ANCESTORS} ancestors each, which is the limit. "
                    "Check that the vocabulary's parents are not merely related labels."
                )
        return csr_array(found)

    def to_scheme(self) -> Scheme:
        """A vocabulary from which this could have been made."""
        concepts = [Concept(label) for label in self.labels]
        for language, names in self.names.items():
            for concept, name in zip(concepts, names, strict=True):
                concept.add_name(name, language)
        for name, number in zip(self.synonyms, self.synonym_labels.tolist(), strict=True):
            concepts[number].synonyms.append(name)
        for child, parent in zip(*self.parents.nonzero(), strict=True):
            concepts[child].parents.append(self.labels[parent])
        for number in self.retired.tolist():
            concepts[number].retired = True
        return Scheme(concepts, self.separator)

    def lineage(self, label: str) -> dict[str, int]:
        """A label and its ancestors, each with its level. It may be new to the model."""
        number = self.numbers.get(label)
        if (number := self._by_key.get(label_key(label)) if number is None else number) is not None:
            own = self.ancestors.indices[slice(*self.ancestors.indptr[number : number + 2])]
            return {self.labels[n]: int(self.levels[n]) for n in own.tolist()}
        parent = parent_in_path(label, self.separator)
        above = self.lineage(parent) if parent and label.count(self.separator or "") < 200 else {}
        return above | {label: max(above.values(), default=0) + 1}

    def paths(self, labels: Iterable[str]) -> list[list[int]]:
        """From the top down to each label itself, through the first parent where it has several."""
        starts, parents, paths = self.parents.indptr.tolist(), self.parents.indices.tolist(), []
        for label in labels:
            path = [self.numbers[label]]
            while starts[path[-1]] < starts[path[-1] + 1]:
                path.append(parents[starts[path[-1]]])
            paths.append(path[::-1])
        return paths

    def names_of(self, labels: Iterable[str], languages: Sequence[str] = ()) -> dict[str, str]:
        """In the first of `languages` that has each, or else in any."""
        tables = [self.names[code] for code in (*languages, *self.names) if code in self.names]
        found = {}
        for label in labels:
            for table in tables if label in self.numbers else ():
                if name := table[self.numbers[label]]:
                    found[label] = name
                    break
        return found

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {label_key(label): number for number, label in enumerate(self.labels)}


def language_of_names(taxonomy: Taxonomy | None, asked: str) -> str:
    """The code of a language that a user asks for, which the vocabulary must have."""
    if not (taxonomy and taxonomy.names):
        raise ConfigError("the labels have no names for `names_in=`. Train with `vocabulary=`.")
    if (code := language_code(asked)) not in taxonomy.names:
        known = ", ".join(sorted(taxonomy.names.keys() - {"und"})) or "no stated language"
        raise ConfigError(f"`names_in=`: the names are not in {asked!r:.40}, but in {known}.")
    return str(code)


def parent_in_path(label: str, separator: str | None) -> str | None:
    if not separator:
        return None
    return label.removesuffix(separator).rpartition(separator)[0].rstrip() or None
