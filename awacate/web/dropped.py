"""Reads a file that is dropped on the page."""

import io
import re
from functools import partial

from starlette.exceptions import HTTPException

from awacate.components import hooks
from awacate.corpus import ReadOptions, Source
from awacate.corpus.io import compression
from awacate.corpus.readers.members import Member, documents_in
from awacate.encoding import encoding_of
from awacate.errors import AwacateError, NoTextError

_ENDING = re.compile(r"\.\w{1,10}$")
_NOTHING = "No article was found there. Give a text, PDF, Word, HTML or XML file."


def read(name: str, data: bytes, encoding: str | None) -> dict[str, str | None]:
    """Its `text`, and its `encoding` if that was chosen or guessed."""
    # Only the ending is used: a name must never lead to a file of this machine.
    member = Member("file" + "".join(_ENDING.findall(name)), partial(io.BytesIO, data))
    try:
        source = Source("", None, ReadOptions(encoding=encoding), False, partial(io.BytesIO, data))
        with hooks.quietly():
            is_packed = compression.MAGIC.match(data)
            found = None if is_packed else next(documents_in([member], source), None)
    except NoTextError as error:
        raise HTTPException(422, str(error).replace(f"/{member.name}", "This file")) from None
    except AwacateError:
        raise HTTPException(
            422, f"This is not {encoding} text." if encoding else _NOTHING
        ) from None
    if found is None:
        raise HTTPException(422, _NOTHING)
    guess = None if encoding or data.startswith(b"%PDF-") else encoding_of(data)
    return {
        "text": found.content,
        "encoding": guess.name if guess and guess.is_guessed else encoding,
    }
