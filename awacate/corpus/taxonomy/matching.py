"""Finds a corpus's labels in a vocabulary, and says what does not fit."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from awacate.components import hooks
from awacate.corpus.records.values import label_key
from awacate.errors import CorpusError, counted, few
from awacate.matrices import Matrix

from .concept import Concept
from .scheme import Scheme
from .taxonomy import MOST_LEVELS, Taxonomy, parent_in_path


def taxonomy_for(used: Sequence[str], scheme: Scheme) -> Taxonomy:
    """It starts with the `used` labels. Any other is written as most of those are."""
    matches = [scheme.find(label) for label in used]
    concepts = [match and match[0] for match in matches]
    _report(used, concepts, scheme)
    kind = Counter(match[1] for match in matches if match).most_common(1)
    labels, numbers = list(used), {label_key(label): n for n, label in enumerate(used)}
    of_concept = {own: n for n, own in reversed(list(enumerate(concepts))) if own}

    def add(label: str, concept: Concept | None) -> int:
        if (number := numbers.setdefault(label_key(label), len(labels))) == len(labels):
            labels.append(label)
            concepts.append(concept)
        return number

    def number_of(concept: Concept) -> int:
        if concept not in of_concept:
            label = concept.id if kind[0][0] == "id" else concept.spellings().get(kind[0][0], "")
            is_its_own = label is concept.id or (scheme.find(label) or [None])[0] is concept
            of_concept[concept] = add(label if is_its_own else concept.id, concept)
        return of_concept[concept]

    for concept in scheme.concepts:
        if not concept.retired:
            number_of(concept)
    links, unknown = [], set()
    for number, label in enumerate(labels):  # It grows as parents are found.
        own = concepts[number]
        written = list(own.parents if own else ())
        unknown |= {parent for parent in written if not scheme.find(parent)}
        if in_path := parent_in_path(label, scheme.separator):
            if label.count(scheme.separator or "") > MOST_LEVELS:
                raise CorpusError(
                    f"the label {label[:80]!r} has over {MOST_LEVELS} levels, which is the limit. "
                    "Check `hierarchy_separator=`."
                )
            written.append(in_path)
        for parent in written:
            match = scheme.find(parent)
            links.append((number, number_of(match[0]) if match else add(parent, None)))
    if unknown:
        hooks.notice(f"{scheme.file} gives parents that it does not list: {few(sorted(unknown))}.")
    if scheme.separator and not links:
        hooks.notice(f"No label has {scheme.separator!r} in it, so there is no hierarchy.")
    synonyms = [(name, n) for n, own in enumerate(concepts) if own for name in own.synonyms]
    taxonomy = Taxonomy(
        labels,
        _without_circles(np.array(links, np.int32).reshape(-1, 2), labels),
        _names(concepts),
        [name for name, _ in synonyms],
        np.array([number for _, number in synonyms], np.int32),
        np.flatnonzero([bool(own and own.retired) for own in concepts]),
        scheme.separator,
    )
    taxonomy.levels  # noqa: B018, as it refuses a hierarchy that is too deep
    return taxonomy


def _report(used: Sequence[str], concepts: list[Concept | None], scheme: Scheme) -> None:
    if not scheme.concepts:
        return
    pairs = list(zip(used, concepts, strict=True))
    if len(absent := [label for label, own in pairs if not own]) == len(used):
        raise CorpusError(
            f"none of the labels, such as {few(used[:3])}, is in {scheme.file}, which has "
            f"{few([own.id for own in scheme.concepts[:3]])}. Give the vocabulary that they are "
            "from, or turn them into its ids with `label_map=`."
        )
    if absent:
        hooks.notice(
            f"Not in {scheme.file}, or the name of several of its entries: "
            f"{counted(len(absent), 'label')}, learnt all the same: {few(absent)}."
        )
    if retired := [label for label, own in pairs if own and own.retired]:
        hooks.notice(
            f"Retired in {scheme.file}: {counted(len(retired), 'label')}, learnt all the same: "
            f"{few(retired)}. `label_map=` replaces or drops labels."
        )


def _names(concepts: list[Concept | None]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = defaultdict(lambda: [""] * len(concepts))
    for number, concept in enumerate(concepts):
        for language, name in concept.names.items() if concept else ():
            names[language][number] = name
    return dict(sorted(names.items(), key=lambda own: (own[1].count(""), own[0])))


def _without_circles(links: np.ndarray, labels: list[str]) -> Matrix:
    def as_matrix(pairs: np.ndarray) -> Matrix:
        return csr_array((np.ones(len(pairs), bool), tuple(pairs.T)), (len(labels),) * 2)

    if len(links):
        from scipy.sparse.csgraph import connected_components

        circle_of = connected_components(as_matrix(links), connection="strong")[1]
        if (is_inside := circle_of[links[:, 0]] == circle_of[links[:, 1]]).any():
            circled = [labels[number] for number in np.unique(links[is_inside])]
            hooks.notice(
                f"A circle of parents: {few(circled)}. The links among them are left out. Mend the "
                "vocabulary to have them."
            )
        links = links[~is_inside]
    return as_matrix(links)
