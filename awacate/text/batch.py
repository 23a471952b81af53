"""Some documents of one language, and their words."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from awacate.corpus import UNDETERMINED, Document
from awacate.matrices import Array

from .compiled_folding import fold
from .folding import Folding
from .keys import string_keys
from .strings import Strings
from .tokeniser import tokenise
from .tokens import Tokens

BATCH_CHARACTERS = 1 << 20
"""Large enough for words to repeat, small enough for the processor's cache."""
BATCH_TEXTS = 5000
"""Short texts have many terms for their length, so their number is limited too."""


class Batch:
    """What a processor is given. Each part is worked out when it is first asked for."""

    def __init__(
        self,
        texts: Sequence[str] | Callable[[], Sequence[str]],
        language: str = UNDETERMINED,
        documents: Callable[[], Sequence[Document]] | None = None,
        tokens: Tokens | None = None,
    ) -> None:
        self.language = language
        self._texts, self._documents, self._tokens = texts, documents, tokens
        self._keys: dict[Folding, Array] = {}
        self._strings: dict[Folding, Strings] = {}

    def __len__(self) -> int:
        return len(self.texts if self._tokens is None else self._tokens.has_letters)

    @property
    def texts(self) -> Sequence[str]:
        """Each document's title, a line break and its text."""
        if callable(self._texts):
            self._texts = self._texts()
        return self._texts

    @property
    def documents(self) -> Sequence[Document]:
        """With their fields, but without their labels."""
        if self._documents is None:
            return [Document(text, language=self.language) for text in self.texts]
        documents = self._documents()
        self._documents = lambda: documents
        return documents

    @property
    def tokens(self) -> Tokens:
        if self._tokens is None:
            self._tokens = tokenise(self.texts)
        return self._tokens

    def openings(self, words: int) -> "Batch":
        """The same documents, with only the first `words` of each text."""
        spans = self.tokens.opening_spans(words)
        return Batch(
            lambda: [text[:end] for text, end in zip(self.texts, spans[:, 0, 1], strict=True)],
            self.language,
            lambda: self.documents,
            self.tokens.select(np.arange(len(spans)), spans),
        )

    def words(self, folding: Folding) -> list[str]:
        """The distinct words, folded, in the order of their numbers. Some may fold to nothing."""
        return self.strings(folding).packed().text().split("\n")[1:-1]

    def strings(self, folding: Folding) -> Strings:
        """`words`, as kernels read them."""
        if folding not in self._strings:
            self._strings[folding] = fold(self.tokens.words, folding)
        return self._strings[folding]

    def word_keys(self, folding: Folding) -> Array:
        if folding not in self._keys:
            self._keys[folding] = string_keys(self.strings(folding))
        return self._keys[folding]


def lengths_of(texts: Sequence[str]) -> list[int]:
    """A view of texts that wait on disk knows them without reading any."""
    return getattr(texts, "lengths", None) or list(map(len, texts))


def batch_slices(
    lengths: Sequence[int], most_texts: int = BATCH_TEXTS, characters: int = BATCH_CHARACTERS
) -> Iterator[slice]:
    """Cut texts of these lengths into runs of about `characters`."""
    start = size = 0
    for stop, length in enumerate(lengths, 1):
        size += length
        if size >= characters or stop - start >= most_texts or stop == len(lengths):
            yield slice(start, stop)
            start, size = stop, 0
