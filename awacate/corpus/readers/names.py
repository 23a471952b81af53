"""The names of files, as text. On disk and in archives they are bytes of no stated encoding."""

import re
from collections.abc import Callable, Sequence

from awacate.components import hooks
from awacate.encoding import decode
from awacate.errors import CorpusError, few

_ACCENTS = re.compile(rb"[\x80-\xff](?:.?[\x80-\xff])*")
_DOS_LETTERS = {*range(0x80, 0xA6), 0xE1}


def as_text(
    paths: Sequence[bytes], where: str, read: Callable[[bytes], str] = decode, *, tell: bool = True
) -> list[str]:
    """The names that are not UTF-8 are read together, as one alone is too short to go by."""
    texts = [path.decode(errors="surrogateescape") for path in paths]
    steps = {step for text in texts if not text.isascii() for step in text.split("/")}
    if not (old := sorted(step for step in steps if re.search("[\udc80-\udcff]", step))):
        return texts
    new = read("/".join(old).encode(errors="surrogateescape")).split("/")
    if len(new) != len(old) or len(set(new)) != len(old):
        raise CorpusError(f"{where}: cannot tell the encoding of its names. Rename them in UTF-8.")
    if tell:
        hooks.notice(
            f"{where}: some names are not UTF-8, and are read as {few(new)}. "
            "If a label is wrong, rename its folder or give `label_map=`."
        )
    renamed = dict(zip(old, new, strict=True))
    return ["/".join(renamed.get(step, step) for step in text.split("/")) for text in texts]


def in_zip(names: bytes) -> str:
    """By the standard, a zip's names are in DOS's code page, but each country's DOS had its own.

    `decode` takes a few Western accents for Windows', so those are kept as the standard has them.
    """
    runs = _ACCENTS.findall(names)
    is_western = 2 * sum(run[0] in _DOS_LETTERS for run in runs) >= sum(b > 127 for b in names)
    return names.decode("cp850") if is_western else decode(names)
