"""A folder of sample text: `es.txt`, or a folder `es/` of files, for each language."""

from collections import defaultdict
from pathlib import Path
from textwrap import wrap

from awacate.corpus import language_code, stream_documents
from awacate.errors import ConfigError


def read_samples(folder: Path, length: int, most: int) -> dict[str, list[str]]:
    """Each language's text, in at most `most` pieces of at most `length` characters."""
    pieces: dict[str, list[str]] = defaultdict(list)
    for documents in stream_documents([folder]) if folder.is_dir() else ():
        for document in documents:
            name = str(document.id).partition("/")[0].partition(".")[0]
            if not (language := language_code(name)):
                raise ConfigError(
                    f"identifier.samples: {folder / str(document.id)} is not named after a "
                    "language. Name it as in es.txt, or move it."
                )
            pieces[language] += wrap(document.text[: length * most], length)
            del pieces[language][most:]
    if not any(pieces.values()):
        raise ConfigError(
            f"identifier.samples: {folder} is not a folder with texts such as es.txt."
        )
    return {language: pieces[language] for language in sorted(pieces) if pieces[language]}
