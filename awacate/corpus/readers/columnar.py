"""Parquet and Arrow, a few rows at a time."""

import json
from abc import abstractmethod
from collections.abc import Iterator
from itertools import repeat
from typing import IO, Any

import attrs

from awacate.corpus.io.source import Source
from awacate.corpus.limits import check_expansion
from awacate.errors import CorpusError, needing

from .base import Reader, Record

_ROWS = 1024
_MOST_BYTES = 1 << 28
"""That the rows in hand could take, if each repeated a column's whole dictionary."""
_BYTES_OF_A_ROW = 100
"""As an object, even if it is empty."""
_LOOKED_AT, _FRAME_STARTS = 1 << 22, (0x184D2204, 0xFD2FB528)


@attrs.frozen
class _Columnar(Reader):
    @abstractmethod
    def _batches(self, file: IO[bytes], source: Source) -> Iterator[Any]: ...

    def records(self, source: Source) -> Iterator[Record]:
        with needing("parquet", f"reading {source.name}", CorpusError):
            import pyarrow
        packed, unpacked = source.size(), 0
        try:
            with source.seekable() as file:
                for batch in self._batches(file, source):
                    unpacked += sum(map(_bytes, batch.columns)) + _BYTES_OF_A_ROW * batch.num_rows
                    check_expansion(source.name, packed, unpacked)
                    for start in range(0, batch.num_rows, _ROWS):
                        yield from _records(batch.slice(start, _ROWS))
        except (pyarrow.ArrowException, OSError) as error:
            raise source.error(f"this file cannot be read ({error}). Copy it again.") from None


@attrs.frozen
class Parquet(_Columnar, name="parquet"):
    """A row a document. Hugging Face's class numbers become their names."""

    suffixes = (".pq", ".parq")

    def _batches(self, file: IO[bytes], source: Source) -> Iterator[Any]:
        from pyarrow.parquet import ParquetFile

        parquet = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        groups = [parquet.metadata.row_group(n) for n in range(parquet.num_row_groups)]
        unpacked = sum(one.total_byte_size + _BYTES_OF_A_ROW * one.num_rows for one in groups)
        check_expansion(source.name, source.size(), unpacked)
        for number, group in enumerate(groups):
            columns = map(group.column, range(group.num_columns))
            rows = _MOST_BYTES // (1 + max(map(_dictionary_bytes, columns), default=0))
            yield from parquet.iter_batches(max(1, min(_ROWS, rows)), [number], use_threads=False)

    def recognises(self, source: Source) -> bool:
        return source.start.startswith(b"PAR1\x15")


@attrs.frozen
class Arrow(_Columnar, name="arrow"):
    """Arrow's file or stream, also called Feather. It is read as Parquet is."""

    suffixes = (".feather", ".arrows", ".ipc")

    def _batches(self, file: IO[bytes], source: Source) -> Iterator[Any]:
        from pyarrow import ipc

        start = file.read(_LOOKED_AT)
        check_expansion(source.name, source.size(), _declared_bytes(start))
        is_file = start.startswith(b"ARROW1")
        file.seek(0)
        if is_file:
            opened = ipc.open_file(file)
            yield from map(opened.get_batch, range(opened.num_record_batches))
        else:
            yield from ipc.open_stream(file)

    def recognises(self, source: Source) -> bool:
        return source.start.startswith((b"ARROW1\0\0", b"\xff\xff\xff\xff"))


def _declared_bytes(data: bytes) -> int:
    """What Arrow's compressed buffers unpack to, which pyarrow tells only by unpacking them.

    Each is that length in eight bytes, and then a frame of LZ4 or Zstandard.
    """
    import numpy as np

    words = np.frombuffer(data, "<u4", len(data) // 8 * 2)
    frames = np.flatnonzero(np.isin(words[2::2], _FRAME_STARTS))
    lengths = words.view("<u8")[frames]
    return int(lengths[lengths < 1 << 40].sum())


def _bytes(column: Any) -> int:
    """Once each row has its own copy of a dictionary's text."""
    if "string" not in str(getattr(column.type, "value_type", "")) or not hasattr(
        column, "indices"
    ):
        return int(column.get_total_buffer_size())
    from pyarrow import compute

    lengths = compute.binary_length(column.dictionary.cast("large_string"))
    return int(lengths.take(column.indices).sum().as_py() or 0)


def _dictionary_bytes(column: Any) -> int:
    if not column.dictionary_page_offset:
        return 0
    packed = column.data_page_offset - column.dictionary_page_offset
    return int(packed * column.total_uncompressed_size / max(column.total_compressed_size, 1))


def _records(batch: Any) -> Iterator[Record]:
    about = json.loads((batch.schema.metadata or {}).get(b"huggingface", "{}"))
    features, columns = about.get("info", {}).get("features") or {}, {}
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        values = column.to_pylist()
        if classes := _class_names(features.get(name)):
            values = [_named(value, classes) for value in values]
        columns[name] = values
    return map(dict, map(zip, repeat(list(columns)), zip(*columns.values(), strict=True)))


def _class_names(feature: Any) -> list[str] | None:
    """Those of a `ClassLabel`, or of a list of them."""
    if isinstance(feature, list):
        return _class_names(feature[0])
    if not isinstance(feature, dict):
        return None
    is_class = feature.get("_type") == "ClassLabel"
    return feature.get("names") if is_class else _class_names(feature.get("feature"))


def _named(value: Any, classes: list[str]) -> Any:
    if isinstance(value, list):
        return [_named(one, classes) for one in value]
    if not isinstance(value, int) or value >= len(classes):
        return value
    return classes[value] if value >= 0 else None  # -1 hides a test set's labels.
