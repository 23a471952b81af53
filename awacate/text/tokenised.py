"""Texts that are tokenised once, and then give batches of any of them."""

from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np

from awacate.corpus import UNDETERMINED, Document
from awacate.matrices import Array
from awacate.matrices.spill_store import SpillStore
from awacate.runtime.threads import in_parallel

from .batch import Batch, batch_slices, lengths_of
from .keys import string_keys
from .strings import Strings
from .table import number_distinct
from .tokeniser import tokenise
from .tokens import Tokens


class TokenisedTexts(Sequence[str]):
    """Between `keep_tokens` and `drop_tokens`, no batch tokenises anything itself."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts, self.lengths = texts, lengths_of(texts)
        self._parts: list[tuple[slice, Callable[[], Tokens]]] = []

    def __len__(self) -> int:
        return len(self.lengths)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        return self._texts[index]

    def __reduce__(self) -> tuple[Any, ...]:
        return TokenisedTexts, (self._texts,)

    def keep_tokens(self) -> None:
        spans = list(batch_slices(self.lengths))
        if len(spans) == 1:
            tokens = tokenise(self._texts[:])
            self._parts = [(spans[0], lambda: tokens)]
            return
        store = SpillStore()

        def keep(span: slice) -> Callable[[], Tokens]:
            stored = store.keep(*tokenise(self._texts[span]).to_arrays())
            return lambda: Tokens.from_arrays(stored.read())

        self._parts = list(zip(spans, in_parallel(keep, spans), strict=True))

    def drop_tokens(self) -> None:
        self._parts = []

    def batch(
        self,
        rows: Array,
        language: str = UNDETERMINED,
        documents: Callable[[], Sequence[Document]] | None = None,
        spans: Array | None = None,
    ) -> Batch:
        """The texts `rows`, which must ascend, or only their `spans`: see `Tokens.select`."""

        def texts() -> list[str]:
            whole = [self._texts[row] for row in rows.tolist()]
            return whole if spans is None else list(map(join_spans, whole, spans.tolist()))

        if spans is None and len(self._parts) == 1 and len(rows) == len(self):
            return Batch(texts, language, documents, self._parts[0][1]())
        parts = []
        for part, read in self._parts:
            own = slice(*rows.searchsorted([part.start, part.stop]).tolist())
            if spans is None and own.stop - own.start == part.stop - part.start:
                parts.append(read())
            elif own.stop > own.start:
                own_spans = None if spans is None else spans[own]
                parts.append(read().select(rows[own] - part.start, own_spans))
                if own.stop < len(rows):  # Let go of that part before the next is read.
                    parts[-1] = Tokens.from_arrays(parts[-1].to_arrays())
        return Batch(texts, language, documents, _concatenate(parts) if parts else None)


def join_spans(text: str, spans: Sequence[Sequence[int]]) -> str:
    return " ".join([text[start:end] for start, end in spans if end > start])


def _concatenate(parts: list[Tokens]) -> Tokens:
    if len(parts) == 1:
        return parts[0]

    def joined(name: str, of: Sequence[Any] = parts) -> Array:
        return np.concatenate([getattr(part, name) for part in of])

    def shifted(arrays: list[Array], sizes: list[int]) -> Array:
        shifts = np.cumsum([0, *sizes[:-1]], dtype=np.uint32)
        return np.concatenate([own + shift for own, shift in zip(arrays, shifts, strict=True)])

    packed = [part.words.packed() for part in parts]
    characters, sizes = joined("characters", packed), [len(own.characters) for own in packed]
    characters.flags.writeable = False  # Kernels compile for one type.
    words = Strings(
        characters,
        shifted([own.starts for own in packed], sizes),
        shifted([own.ends for own in packed], sizes),
    )
    distinct, firsts = number_distinct(string_keys(words))
    offsets = shifted([part.offsets[1:] for part in parts], [len(part.numbers) for part in parts])
    return Tokens(
        np.insert(offsets, 0, 0),
        distinct[shifted([part.numbers for part in parts], [part.word_count for part in parts])],
        joined("starts"),
        joined("ends"),
        joined("joined"),
        joined("has_letters"),
        words.take(firsts),
        joined("word_has_letters")[firsts],
    )
