"""What a corpus holds, and what needs attention before anyone trains on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import attrs
import numpy as np

from awacate.corpus import Contents, Document, as_documents, label_key, scheme_of
from awacate.corpus.taxonomy.matching import taxonomy_for
from awacate.corpus.taxonomy.taxonomy import language_of_names
from awacate.errors import counted, few
from awacate.identifiers.adaptive import Adaptive
from awacate.system.languages import fit_identifier, languages_of
from awacate.system.preprocessing import preprocess
from awacate.system.splitting.copies import Copies
from awacate.system.training.labels import has_answer, is_multi_label, number_labels
from awacate.text import TokenisedTexts
from awacate.text.fingerprints import fingerprints

RARE = 5
"""A label with fewer documents can hardly be learnt or measured."""


@attrs.frozen
class Finding:
    kind: str
    count: int
    message: str
    examples: list[Any]
    """Some ids, or labels."""
    like: list[Any] = attrs.Factory(list)
    """For near-copies and passages, the id of the document that each example repeats."""

    def __str__(self) -> str:
        pairs = [
            f"{own} (like {other})" for own, other in zip(self.examples, self.like, strict=False)
        ]
        return f"{self.message}: {few(pairs or self.examples, 3, self.count)}."


def inspect_corpus(documents: Iterable[Any], *, names_in: str | None = None) -> dict[str, Any]:
    """Plain data, as `awacate inspect --json` prints it."""
    parts, corpus = getattr(documents, "parts", ()), preprocess(as_documents(documents))
    texts = TokenisedTexts(Contents(corpus))
    declared = [document.language for document in corpus]
    identifier = None if all(declared) else fit_identifier(Adaptive(), corpus, texts, 0)
    lengths = np.quantile(texts.lengths or [0], [0, 0.5, 1]).astype(int).tolist()
    sizes, scheme = label_sizes(corpus), scheme_of(corpus)
    languages = dict(Counter(languages_of(identifier, corpus, texts)).most_common())
    taxonomy = taxonomy_for(list(sizes), scheme) if scheme and sizes else None
    wanted = [language_of_names(taxonomy, names_in)] if names_in else [*languages][:1]
    return {
        "documents": len(corpus),
        "sources": [attrs.asdict(part) for part in parts],
        "multi_label": is_multi_label(corpus, "auto"),
        "labels": sizes,
        "names": taxonomy.names_of(sizes, [*wanted, "en"]) if taxonomy else {},
        "languages": languages,
        "declared_languages": sum(map(bool, declared)),
        "dated": sum(document.date is not None for document in corpus),
        "characters": dict(zip(["least", "median", "most"], lengths, strict=True)),
        "findings": [
            attrs.asdict(finding) for finding in findings(corpus, parts, Copies.of(corpus))
        ],
    }


def label_sizes(documents: Sequence[Document]) -> dict[str, int]:
    names, numbers = number_labels(label for d in documents for label in d.labels or ())
    sizes = Counter(n for d in documents for n in {numbers[label] for label in d.labels or ()})
    return {name: sizes[number] for number, name in enumerate(names)}


def findings(
    documents: Sequence[Document], parts: Sequence[Any] = (), copies: Copies | None = None
) -> list[Finding]:
    """Near-copies and shared passages are among them only if `copies` are given."""
    return [
        attrs.evolve(f, examples=f.examples[:20], like=f.like[:20])
        for f in _findings(documents, parts, copies)
        if f.count
    ]


def _findings(
    documents: Sequence[Document], parts: Sequence[Any], copies: Copies | None
) -> Iterator[Finding]:
    def about(kind: str, numbers: Iterable[int], what: str) -> Finding:
        ids = [documents[number].id for number in numbers]
        return Finding(kind, len(ids), f"{counted(len(ids), 'document')} {what}", ids)

    multi_label = is_multi_label(documents, "auto")
    prints = copies.fingerprints if copies else fingerprints(Contents(documents))
    _, firsts, kinds, times = np.unique(
        prints, return_index=True, return_inverse=True, return_counts=True
    )
    yield about("empty", np.flatnonzero(prints == 0).tolist(), "with no text")
    unlabelled = (n for n, d in enumerate(documents) if not has_answer(d, multi_label))
    yield about("unlabelled", unlabelled, "with no label")
    same_text = defaultdict(list)
    for number in np.flatnonzero((times[kinds] > 1) & (prints != 0)).tolist():
        same_text[kinds[number]].append(number)
    identical = list(same_text.values())
    yield about(
        "duplicates", (n for own in identical for n in own[1:]), "with the text of an earlier one"
    )
    if copies:
        numbers, originals = np.arange(len(documents)), copies.originals
        near = np.flatnonzero((originals != numbers) & (firsts[kinds] == numbers)).tolist()
        found = about("near_copies", near, "with nearly the text of another")
        yield attrs.evolve(found, like=[documents[originals[n]].id for n in near])
        later, earlier = copies.passages[np.diff(originals[copies.passages])[:, 0] != 0].T
        sharing = dict(zip(later.tolist(), earlier.tolist(), strict=True))
        found = about("shared_passages", sharing, "with a passage of another")
        yield attrs.evolve(found, like=[documents[number].id for number in sharing.values()])

    def disagree(numbers: list[int]) -> bool:
        return (
            len({frozenset(map(label_key, own)) for n in numbers if (own := documents[n].labels)})
            > 1
        )

    conflicts = (number for own in filter(disagree, identical) for number in own)
    yield about("conflicts", conflicts, "whose copies have other labels")
    rare = [label for label, size in label_sizes(documents).items() if size < RARE]
    message = f"{counted(len(rare), 'label')} with fewer than {RARE} documents"
    yield Finding("rare_labels", len(rare), message, rare)
    for part, (start, stop) in zip(
        parts, pairwise([0, *accumulate(p.documents for p in parts)]), strict=True
    ):
        shared = (n for n in range(start, stop) if prints[n] and firsts[kinds[n]] < start)
        yield about("overlap", shared, f"of {part.name} found in an earlier corpus too")
