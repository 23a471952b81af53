"""Documents whose texts wait on disk, and a view of texts that holds none of them."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, overload

import attrs

from awacate.runtime.spill import SpillFile

from .document import Document

_KEPT = [field.name for field in attrs.fields(Document) if field.name not in ("text", "fields")]


class StoredDocument(Document):
    """Its text and its fields are read from disk when they are asked for."""

    __slots__ = ("_file", "_length", "_size", "_start")
    _file: SpillFile
    _length: int
    _size: int
    _start: int

    @classmethod
    def of(cls, documents: Sequence[Document], file: SpillFile) -> Iterator[Document]:
        # The text is usually one of the fields too, and pickle writes such an object once.
        pickled = [pickle.dumps((document.text, document.fields)) for document in documents]
        start = file.append(b"".join(pickled))
        for document, data in zip(documents, pickled, strict=True):
            stored = cls.__new__(cls)
            for name in _KEPT:
                setattr(stored, name, getattr(document, name))
            stored._file, stored._start = file, start
            stored._size, stored._length = len(data), len(document.text)
            start += len(data)
            yield stored

    @property
    def text(self) -> str:  # type: ignore[override]
        return self._read()[0]

    @property
    def fields(self) -> Mapping[str, Any]:  # type: ignore[override]
        return self._read()[1]

    @property
    def length(self) -> int:
        return self._length

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or one sent to another process, is an ordinary document."""
        text, fields = self._read()
        return partial(Document, fields=fields, **{n: getattr(self, n) for n in _KEPT}), (text,)

    def _read(self) -> tuple[str, Mapping[str, Any]]:
        data = bytearray(self._size)
        self._file.read_into(self._start, data)
        text, fields = pickle.loads(data)
        return text, fields


class Contents(Sequence[str]):
    """Each document's title and text."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents

    def __len__(self) -> int:
        return len(self._documents)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [document.content for document in self._documents[index]]
        return self._documents[index].content

    @property
    def lengths(self) -> list[int]:
        return [document.length for document in self._documents]
