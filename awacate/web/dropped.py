"""Reads a file that is dropped on the page."""

import io
import re
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException

from awacate.components import hooks
from awacate.corpus import ReadOptions, Source
from awacate.corpus.io import compression
from awacate.corpus.readers.members import Member, documents_in
from awacate.encoding import encoding_of
from awacate.errors import AwacateError

from .guards import Limits

_ENDING = re.compile(r"\.\w{1,10}$")
_TABLE = re.compile(r"\.(csv|tsv|jsonl|ndjson|xlsx?|ods|parquet|arrow|feather|arff)$", re.I)
_CODES = re.compile(rb"(\xef\xbb\xbf)?\s*(?:(?P<RTF>\{\\rtf)|(?P<PostScript>%!PS))")
"""Formats that would pass for plain text."""
_ADVICE_ON_OPTIONS = re.compile(r"(?<=\.) [^.`]*`\w+=.*", re.DOTALL)
_NOTHING = "No text was found in this file. Give a text, PDF, Word, HTML or XML file."
_USE_THE_COMMAND = "Give it to the command `awacate classify`."


def read(name: str, data: bytes, encoding: str | None, limits: Limits) -> dict[str, Any]:
    """Its `text`, or `texts` if it has several, and its `encoding` if chosen or guessed."""
    if codes := _CODES.match(data):
        raise HTTPException(
            422, f"This file is {codes.lastgroup}, which is not read. Save it as .docx or as text."
        )
    if _TABLE.search(name):
        raise HTTPException(422, f"The page does not read tables. {_USE_THE_COMMAND}")
    if compression.MAGIC.match(data):
        raise HTTPException(422, "This file is compressed. Unpack it first.")
    # Only the ending is used: a name must never lead to a file of this machine.
    member = Member("file" + "".join(_ENDING.findall(name)), partial(io.BytesIO, data))
    try:
        texts = _texts(member, encoding, limits)
    except AwacateError as error:
        problem = str(error).replace(f"/{member.name}", "This file")
        raise HTTPException(422, _ADVICE_ON_OPTIONS.sub("", problem)) from None
    if not any(map(str.strip, texts)):
        raise HTTPException(422, _NOTHING)
    guess = None if encoding or data.startswith(b"%PDF-") else encoding_of(data)
    return {
        **({"text": texts[0]} if len(texts) == 1 else {"texts": texts}),
        "encoding": guess.name if guess and guess.is_guessed else encoding,
    }


def _texts(member: Member, encoding: str | None, limits: Limits) -> list[str]:
    source = Source("", None, ReadOptions(encoding=encoding), False, member.open)
    texts, characters = list[str](), 0
    with hooks.quietly():
        for document in documents_in([member], source):
            texts.append(document.content)
            characters += len(texts[-1])
            if len(texts) > limits.documents or characters > limits.body_bytes:
                raise HTTPException(
                    413,
                    f"This file has over {limits.documents:,} texts or {limits.body_bytes:,} "
                    f"characters. {_USE_THE_COMMAND}",
                )
    return texts
