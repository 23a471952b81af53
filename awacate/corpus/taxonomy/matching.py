"""Finds a corpus's labels in a vocabulary, and says what does not fit."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from awacate.components import hooks
from awacate.errors import CorpusError, counted, few
from awacate.matrices import Matrix

from .concept import Concept
from .scheme import Scheme
from .taxonomy import MOST_LEVELS, Taxonomy, parent_in_path


def taxonomy_for(
    used: Sequence[str],
    scheme: Scheme,
    dropped: Iterable[str] = (),
    codes: Mapping[str, str] | None = None,
) -> Taxonomy:
    """It starts with the `used` labels. Any other is written as most of those are.

    The `dropped` ones count as retired. `codes` has those of labels that go by their names.
    """
    codes = codes or {}
    found, kind = scheme.find(codes.get(label, label) for label in used)
    concepts = [found.get(codes.get(label, label)) for label in used]
    _report(used, concepts, scheme)
    retired = {own for own in scheme.concepts if own.retired}
    retired |= set(scheme.find(dropped)[0].values()).difference(concepts)
    labels, numbers = list(used), {scheme.key(label): n for n, label in enumerate(used)}
    of_concept = {own: n for n, own in reversed(list(enumerate(concepts))) if own}

    def add(label: str, concept: Concept | None) -> int:
        if (number := numbers.setdefault(scheme.key(label), len(labels))) == len(labels):
            labels.append(label)
            concepts.append(concept)
        return number

    def number_of(concept: Concept) -> int:
        if concept not in of_concept:
            of_concept[concept] = add(scheme.spelling(concept, kind), concept)
        return of_concept[concept]

    for concept in scheme.concepts:
        if concept not in retired:
            number_of(concept)
    written = {parent for concept in scheme.concepts for parent in concept.parents}
    listed, links = scheme.find(written)[0], []
    unknown = written - listed.keys()
    for number, label in enumerate(labels):  # It grows as parents are found.
        for parent in own.parents if (own := concepts[number]) else ():
            links.append(
                (number, number_of(listed[parent]) if parent in listed else add(parent, None))
            )
        if in_path := parent_in_path(label, scheme.separator):
            if label.count(scheme.separator or "") > MOST_LEVELS:
                raise CorpusError(
                    f"the label {label[:80]!r} has over {MOST_LEVELS} levels, which is the limit. "
                    "Check `hierarchy_separator=`."
                )
            own = scheme.find([in_path])[0].get(in_path)
            links.append((number, number_of(own) if own else add(in_path, None)))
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
        np.flatnonzero([own in retired for own in concepts]),
        scheme.separator,
    )
    taxonomy.ancestors  # noqa: B018, as it refuses a hierarchy that is too deep or tangled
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
