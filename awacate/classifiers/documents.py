"""What a classifier is given: some documents of a corpus, which share the work done on it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, cast, overload

import attrs
import numpy as np

from awacate.corpus import UNDETERMINED, Contents, Document
from awacate.corpus.taxonomy.taxonomy import Taxonomy
from awacate.matrices import Array
from awacate.text import Batch, TokenisedTexts
from awacate.text.batch import batch_slices

T = TypeVar("T")


@attrs.frozen(eq=False)
class _Corpus:
    documents: Sequence[Document]
    texts: TokenisedTexts
    languages: Sequence[str]
    multi_label: bool
    taxonomy: Taxonomy | None

    def document(self, row: int, language: str | None = None) -> Document:
        own, language = self.documents[row], language or self.languages[row]
        return Document(
            own.text, None, own.id, own.title, language, own.date, own.group, own.fields
        )


@attrs.frozen(eq=False)
class Documents(Sequence[Document]):
    """A sequence of `Document`s, each with its language, and without its labels."""

    _corpus: _Corpus
    rows: Array
    """Each one's number in the whole corpus. They ascend."""
    _results: list[tuple[object, Any]]
    """What `once` has computed, by key. Options may hold dicts, so keys cannot be hashed."""
    in_training: bool
    is_last_use: bool = False
    """If so, `once` hands its results over for good, so that their memory can be freed."""

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        *,
        multi_label: bool = False,
        languages: Sequence[str] | None = None,
        texts: TokenisedTexts | None = None,
        in_training: bool = False,
        taxonomy: Taxonomy | None = None,
    ) -> "Documents":
        if type(documents) is Documents:
            return documents
        corpus = _Corpus(
            documents,
            texts or TokenisedTexts(Contents(documents)),
            languages or [document.language or UNDETERMINED for document in documents],
            multi_label,
            taxonomy,
        )
        return cls(corpus, np.arange(len(documents)), [], in_training)

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> Document: ...
    @overload
    def __getitem__(self, index: slice) -> list[Document]: ...
    def __getitem__(self, index: int | slice) -> Document | list[Document]:
        if isinstance(index, slice):
            return list(map(self._corpus.document, self.rows[index].tolist()))
        return self._corpus.document(self.rows[index])

    def __iter__(self) -> Iterator[Document]:
        return map(self._corpus.document, self.rows.tolist())

    @property
    def multi_label(self) -> bool:
        """Whether a document of this corpus may have several labels, or none."""
        return self._corpus.multi_label

    @property
    def taxonomy(self) -> Taxonomy | None:
        """In training, the labels' names and parents, if those were given."""
        return self._corpus.taxonomy

    @property
    def texts(self) -> TokenisedTexts:
        """Those of the whole corpus, by `rows`."""
        return self._corpus.texts

    @property
    def languages(self) -> list[str]:
        return [self._corpus.languages[row] for row in self.rows.tolist()]

    def take(self, numbers: Array) -> "Documents":
        """Those at these places, which must ascend."""
        results = self._results if self.in_training else []
        return attrs.evolve(self, rows=self.rows[numbers], results=results)

    def afresh(self) -> "Documents":
        """Without what `once` has kept, and keeping what it computes to itself."""
        return attrs.evolve(self, results=[])

    def with_languages(self, languages: Sequence[str]) -> "Documents":
        """With those of the whole corpus. What `once` has kept must not depend on them."""
        return attrs.evolve(self, corpus=attrs.evolve(self._corpus, languages=languages))

    def once(self, key: object, compute: Callable[["Documents"], T]) -> T:
        """What `compute` makes of some documents that include these, kept for equal keys.

        In training it is given the whole corpus, so that every fold and language shares the result.
        """
        for number, (known, result) in enumerate(self._results):
            if known is key or known == key:
                if self.is_last_use:
                    del self._results[number]
                return cast(T, result)
        scope = self
        if self.in_training:
            scope = attrs.evolve(self, rows=np.arange(len(self._corpus.documents)))
        result = compute(scope)
        self._results.append((key, result))
        return result

    def find(self, rows: Array) -> tuple[Array, Array]:
        """Which of these rows of the corpus are here, and their places here."""
        if rows is self.rows:
            return (np.arange(len(rows)),) * 2
        places = self.rows.searchsorted(rows)
        found = np.flatnonzero(self.rows.take(places, mode="clip") == rows)
        return found, places[found]

    def batch_rows(self, *, by_language: bool) -> list[tuple[str, Array]]:
        """The language and the rows of each batch. Unless `by_language`, that is always `und`."""
        lengths = self._corpus.texts.lengths
        if len(self.rows) == 1:  # Spares a single text some microseconds.
            return [(self.languages[0] if by_language else UNDETERMINED, self.rows)]
        languages = numbers_by(self.languages) if by_language else {UNDETERMINED: slice(None)}
        return [
            (language, rows[span])
            for language, numbers in languages.items()
            for rows in [self.rows[numbers]]
            for span in batch_slices([lengths[row] for row in rows.tolist()])
        ]

    def batch(self, language: str, rows: Array) -> Batch:
        corpus = self._corpus
        return corpus.texts.batch(
            rows, language, lambda: [corpus.document(row, language) for row in rows.tolist()]
        )


def numbers_by(keys: Sequence[str]) -> dict[str, Array]:
    """The places of each key, the keys in order of appearance."""
    numbers = defaultdict(list)
    for number, key in enumerate(keys):
        numbers[key].append(number)
    return {key: np.array(own) for key, own in numbers.items()}
