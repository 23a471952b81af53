"""Documents whose texts wait on disk, and a view of texts that holds none of them."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

import attrs

from awacate.components.spill import SpillFile

from .document import Document

_KEPT = [field.name for field in attrs.fields(Document) if field.name not in ("text", "fields")]
_NO_FIELDS: dict[str, Any] = {}


class StoredDocument(Document):
    """Its text is read when it is asked for. Its record's other fields are not kept."""

    __slots__ = ("_file", "_length", "_size", "_start")

    @classmethod
    def of(cls, documents: Sequence[Document], file: SpillFile) -> Iterator[Document]:
        encoded = [document.text.encode(errors="surrogatepass") for document in documents]
        start = file.append(b"".join(encoded))
        for document, data in zip(documents, encoded, strict=True):
            stored = cls.__new__(cls)
            for name in _KEPT:
                setattr(stored, name, getattr(document, name))
            stored.fields = _NO_FIELDS
            stored._place(file, start, len(data), len(document.text))
            start += len(data)
            yield stored

    def _place(self, file: SpillFile, start: int, size: int, length: int) -> None:
        self._file, self._start, self._size, self._length = file, start, size, length

    @property
    def text(self) -> str:  # type: ignore[override]
        data = bytearray(self._size)
        self._file.read_into(self._start, data)
        return data.decode(errors="surrogatepass")

    @property
    def length(self) -> int:
        return self._length

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or one sent to another process, is an ordinary document."""
        return Document, (self.text, *(getattr(self, name) for name in _KEPT))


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
