"""Limits on the size of input. Each is far above real use."""

from awacate.errors import CorpusError

MOST_DOCUMENT_BYTES = 200_000_000
MOST_LABELS = 1_000_000
MOST_EXPANSION = 200
"""The highest compression ratio accepted. That of real text is between 3 and 30."""
FREE_EXPANSION = 64_000_000
"""Up to this many unpacked bytes, any ratio is accepted."""


def too_large(where: str) -> CorpusError:
    return CorpusError(
        f"{where}: a document is over the limit of {MOST_DOCUMENT_BYTES // 10**6} MB. If this is "
        "many documents, name their format with `input_format=`."
    )


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, MOST_EXPANSION * packed):
        raise CorpusError(
            f"{name} unpacks to over {MOST_EXPANSION} times its size, which is the limit. If you "
            "trust it, unpack it yourself."
        )
