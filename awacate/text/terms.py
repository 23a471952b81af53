"""The blocks of features that processors return, and the counting of terms."""

from collections.abc import Sequence

import attrs
import numpy as np

from awacate.matrices import Array
from awacate.runtime.kernel import kernel

from .keys import Keys
from .table import number_distinct
from .tokens import Tokens

_NONE = Keys(np.zeros(0, np.uint32), np.zeros(0, np.uint64))


@attrs.frozen(eq=False)
class TermCounts:
    """Texts by terms, as CSR arrays. Column j is the term `keys[j]`."""

    offsets: Array
    columns: Array
    values: Array
    keys: Array

    def compacted(self) -> "TermCounts":
        """A copy to be kept, with the smallest type that holds its values."""
        small = self.values.astype(np.min_scalar_type(int(self.values.max(initial=0))))
        return TermCounts(self.offsets, self.columns.copy(), small, self.keys)

    def documents(self) -> Array:
        """How many texts have each term."""
        rows = np.arange(len(self.offsets) - 1)
        return document_frequencies(self.offsets, self.columns, rows, len(self.keys))


@attrs.frozen(eq=False)
class Terms:
    """A named block of terms, each tied to the word, token or document that it came from."""

    name: str
    of_words: Keys | None = None
    """The terms of each distinct word, wherever it stands."""
    of_tokens: Keys | None = None
    """The terms that start at each token, and depend on what follows it."""
    min_documents: int = 1
    """A term must be in this many training documents to be learnt."""
    scale: float = 1.0
    tokens: Tokens | None = None
    """The tokens that the keys are for, if they are of only the start of each text."""
    of_documents: Sequence[Sequence[str]] | None = None
    """In place of those, the terms of each document, which belong to none of its words."""

    def fits(self, tokens: Tokens) -> bool:
        """Whether there are keys for just these words and tokens. Kernels do not check."""
        if self.of_documents is not None:
            return len(self.of_documents) == len(tokens.has_letters) and all(
                not isinstance(own, str) and all(isinstance(term, str) for term in own)
                for own in self.of_documents
            )
        tokens = self.tokens or tokens
        needed = (self.of_words, tokens.word_count), (self.of_tokens, len(tokens.numbers))
        return all(
            keys is None or (len(keys.offsets), keys.offsets[-1]) == (units + 1, len(keys.keys))
            for keys, units in needed
        )

    def count(self, tokens: Tokens) -> TermCounts:
        tokens = self.tokens or tokens
        of_words, of_tokens = self.of_words or _NONE, self.of_tokens or _NONE
        text_offsets = tokens.offsets
        if self.of_documents is not None:  # Count each document as a text of one token.
            of_words, of_tokens = _NONE, Keys.of_lists(self.of_documents)
            text_offsets = np.arange(len(text_offsets), dtype=np.uint32)
        keys = of_tokens.keys if of_words is _NONE else of_words.keys
        if of_words is not _NONE and of_tokens is not _NONE:
            keys = np.concatenate([keys, of_tokens.keys])
        terms, firsts = number_distinct(keys)
        offsets, columns, values = _count(
            text_offsets,
            tokens.numbers,
            of_words.offsets,
            terms[: len(of_words.keys)],
            of_tokens.offsets,
            terms[len(of_words.keys) :],
            len(firsts),
        )
        return TermCounts(offsets, columns, values, keys.take(firsts))


@attrs.frozen(eq=False)
class Vectors:
    """A named dense block, texts by dimensions. It skips selection and weighting."""

    name: str
    values: Array
    scale: float = 1.0


@kernel
def document_frequencies(offsets: Array, columns: Array, rows: Array, width: int) -> Array:
    """How many of the `rows` have each column."""
    documents = np.zeros(width, np.uint32)
    for row in rows:
        for column in columns[offsets[row] : offsets[row + 1]]:
            documents[column] += 1
    return documents


@kernel
def _count(
    text_offsets: Array,
    words: Array,
    word_offsets: Array,
    word_terms: Array,
    token_offsets: Array,
    token_terms: Array,
    term_count: int,
) -> tuple[Array, Array, Array]:
    """(texts x words) @ (words x terms), plus the tokens' own terms.

    Lists grow by writing always and moving on only for a new entry, which needs no branch.
    """
    most = np.int64(len(token_terms) + 1)
    if len(word_offsets):
        for word in words:
            most += np.int64(word_offsets[word + 1] - word_offsets[word])
    most = np.minimum(most, (len(text_offsets) - 1) * term_count + 1)
    offsets = np.zeros(len(text_offsets), np.uint32)
    columns, values = np.empty(most, np.uint32), np.empty(most, np.float32)
    word_tally, term_tally = np.zeros(len(word_offsets), np.uint32), np.zeros(term_count, np.uint32)
    met = np.empty(len(word_offsets), np.uint32)
    size = np.uint64(0)
    for text in range(len(text_offsets) - 1):
        first, last = text_offsets[text], text_offsets[text + 1]
        if len(word_offsets):
            distinct = np.uint64(0)
            for word in words[first:last]:
                met[distinct] = word
                distinct += np.uint64(word_tally[word] == 0)
                word_tally[word] += 1
            for word in met[:distinct]:
                times, word_tally[word] = word_tally[word], 0
                for at in range(word_offsets[word], word_offsets[word + np.uint32(1)]):
                    term = columns[size] = word_terms[at]
                    size += np.uint64(term_tally[term] == 0)
                    term_tally[term] += times
        if len(token_offsets):
            for term in token_terms[token_offsets[first] : token_offsets[last]]:
                columns[size] = term
                size += np.uint64(term_tally[term] == 0)
                term_tally[term] += 1
        offsets[text + 1] = size
        for at in range(offsets[text], offsets[text + 1]):
            values[at], term_tally[columns[at]] = term_tally[columns[at]], 0
    return offsets, columns[:size], values[:size]
