"""Settles what a corpus's labels are, and whether a document has one or many."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

import attrs
import numpy as np
from scipy.sparse import csr_array

from awacate.components import hooks
from awacate.corpus import Document, label_key, label_map_of, scheme_of, with_corrections
from awacate.corpus.limits import MOST_LABELS
from awacate.corpus.taxonomy.matching import taxonomy_for
from awacate.corpus.taxonomy.scheme import Scheme
from awacate.corpus.taxonomy.taxonomy import Taxonomy
from awacate.errors import CorpusError, counted, few
from awacate.matrices import Array, Matrix

_MOSTLY_UNIQUE, _FEWEST_TO_TELL = 0.9, 45
_FEWEST_OF_MANY_TO_TELL = 1000
"""Where documents have several labels, a small corpus may well have each only once."""


@attrs.frozen(eq=False)
class Labelled:
    """Documents that are ready to be learnt from."""

    documents: Sequence[Document]
    names: list[str]
    """From the commonest label down, so that no result depends on what they are called."""
    labels: Matrix
    """Boolean, documents by labels."""
    multi_label: bool
    positions: Array
    """Where each document stood in the corpus as it was given."""
    taxonomy: Taxonomy | None = None
    in_pile: Array = attrs.field()
    """Whether each is there for its text alone, with its labels unknown."""

    @in_pile.default
    def _none(self) -> Array:
        return np.zeros(len(self.documents), bool)

    @property
    def used(self) -> int:
        """How many labels have documents. They come first."""
        return int(self.labels.indices.max()) + 1

    def take(self, numbers: Array) -> "Labelled":
        documents = [self.documents[number] for number in numbers.tolist()]
        return attrs.evolve(
            self,
            documents=documents,
            labels=self.labels[numbers],
            positions=self.positions[numbers],
            in_pile=self.in_pile[numbers],
        )


def is_multi_label(documents: Iterable[Document], setting: str) -> bool:
    """As `setting` says, else by the data. A stray row or two with a second label do not count."""
    if setting != "auto":
        return setting == "multi"
    sets = Counter(document.labels for document in documents if document.labels is not None)
    if sets.pop((), 0) and len({label for labels in sets for label in labels}) == 1:
        return True  # The question is whether that one label applies.
    several = sum(n for labels, n in sets.items() if len(set(map(label_key, labels))) > 1)
    return several > 0 and several / sets.total() >= (0.25 if several <= 2 else 0.01)


def has_answer(document: Document, multi_label: bool) -> bool:
    """Whether a document's labels are known. Only among many can "none" be the answer."""
    return bool(document.labels) or (multi_label and document.labels is not None)


def label_corpus(
    documents: Sequence[Document], setting: str, known: Iterable[str] = ()
) -> tuple[Labelled, list[Document]]:
    """Number the labels of the documents that have them, and return those that have none too.

    `known` are those that a classifier can give though no document has them.
    """
    documents = with_corrections(documents)
    multi_label = is_multi_label(documents, setting)
    usable = [d for d in documents if has_answer(d, multi_label)]
    unlabelled = [d for d in documents if not has_answer(d, multi_label)]
    with_text = [d for d in usable if (text := d.content) and not text.isspace()]
    report_left_out(len(usable) - len(with_text), "no text")
    names, numbers = number_labels(label for d in with_text for label in d.labels or ())
    scheme, given = scheme_of(documents), sum(len(d.labels or ()) for d in with_text)
    fewest = _FEWEST_OF_MANY_TO_TELL if multi_label else _FEWEST_TO_TELL
    if len(names) > _MOSTLY_UNIQUE * given > fewest and not _are_listed(names, scheme):
        raise CorpusError(
            f"nearly every document has a label of its own, such as {few(names[-3:])}, so nothing "
            "can be learnt. If those are ids or texts, name the right field with `label_field=`."
        )
    if len(names) > MOST_LABELS:
        raise CorpusError(
            f"found {len(names):,} labels, such as {few(names[-3:])}, and the limit is "
            f"{MOST_LABELS:,}. If those are ids or texts, name the right field with `label_field=`."
        )
    rows = [(d, sorted({numbers[label] for label in d.labels or ()})) for d in with_text]
    if empty := sum(not row for _, row in rows):
        hooks.notice(f"Learnt as belonging under no label: {counted(empty, 'document')}.")
    if not multi_label and (strays := sum(len(row) > 1 for _, row in rows)):
        rows = [(document, [number]) for document, row in rows for number in row]
        hooks.notice(
            f"{counted(strays, 'document')} with several labels: each assignment counts as a "
            "document. If documents should get several labels, set labels=multi."
        )
    if len(names) < 2 and (not names or all(row for _, row in rows)):
        found = f"only the label {names[0]!r}" if names else "no label"
        raise CorpusError(
            f"found {found} in {counted(len(documents), 'document')}. Training needs texts under "
            "at least two labels: add some, or name the right field with `label_field=`."
        )
    present = set(map(label_key, names))
    if unused := list(
        {key: own for own in known if (key := label_key(own)) not in present}.values()
    ):
        for label in unused:
            if near := get_close_matches(label, names, n=1, cutoff=0.85):
                raise CorpusError(
                    f"the classifier names the label {label!r}, where the documents have "
                    f"{near[0]!r}. Spell it as they do, or add a document with it."
                )
        hooks.notice(f"No training document has {few(unused)}, which the classifier names.")
        names = names + unused
    if taxonomy := taxonomy_for(names, scheme, label_map_of(documents)) if scheme else None:
        names = taxonomy.labels
    columns = np.array([number for _, row in rows for number in row], np.int32)
    offsets = np.cumsum([0, *(len(row) for _, row in rows)], dtype=np.int32)
    matrix = csr_array((np.ones(len(columns), bool), columns, offsets), (len(rows), len(names)))
    kept = [document for document, _ in rows]
    return Labelled(kept, names, matrix, multi_label, np.arange(len(kept)), taxonomy), unlabelled


def _are_listed(labels: list[str], scheme: Scheme | None) -> bool:
    return scheme is not None and 2 * len(scheme.find(labels)[0]) > len(labels)


def number_labels(labels: Iterable[str]) -> tuple[list[str], dict[str, int]]:
    """Each label in its commonest spelling, and every spelling's number."""
    variants: dict[str, Counter[str]] = defaultdict(Counter)
    for spelling, count in Counter(labels).items():
        variants[label_key(spelling)][spelling] = count
    ranked = sorted(variants.values(), key=lambda spellings: -spellings.total())
    names = [spellings.most_common(1)[0][0] for spellings in ranked]
    merged = [
        f"{few(spellings)} as {name!r}"
        for name, spellings in zip(names, ranked, strict=True)
        if len(spellings) > 1
    ]
    if merged:
        rest = f"; and {len(merged) - 5:,} more" if len(merged) > 5 else ""
        hooks.notice(f"Read spellings of a label as one: {'; '.join(merged[:5])}{rest}.")
    return names, {spelling: n for n, spellings in enumerate(ranked) for spelling in spellings}


def report_left_out(count: int, reason: str) -> None:
    if count:
        hooks.notice(f"Left out of training: {counted(count, 'document')} with {reason}.")
