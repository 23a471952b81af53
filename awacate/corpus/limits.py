"""How much is too much. Each limit is far above real use."""

from awacate.errors import CorpusError

MOST_DOCUMENT_BYTES = 200_000_000
MOST_LABELS = 20_000
MOST_EXPANSION = 200
"""Times its packed size. Text packs to between a third and a thirtieth."""
FREE_EXPANSION = 64_000_000
"""Bytes that anything may unpack to."""


def too_large(where: str) -> CorpusError:
    return CorpusError(
        f"{where}: a document is over the limit of {MOST_DOCUMENT_BYTES // 10**6} MB. If this is "
        "many documents, name their format with --input-format."
    )


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, MOST_EXPANSION * packed):
        raise CorpusError(
            f"{name} unpacks to over {MOST_EXPANSION} times its size, which is the limit. If you "
            "trust it, unpack it yourself."
        )
