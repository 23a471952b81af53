"""Gives each document a language."""

from collections.abc import Iterable, Sequence
from typing import Any

from awacate.components.component import State
from awacate.corpus import UNDETERMINED, Contents, Document, as_documents
from awacate.identifiers.base import LanguageIdentifier
from awacate.identifiers.pretrained import Pretrained
from awacate.runtime.threads import in_parallel
from awacate.text.batch import batch_slices

_BATCH_TEXTS = 1000
_BATCH_CHARACTERS = 1 << 22
"""Larger than usual, as only an excerpt of each text is read."""


def identify(documents: Iterable[Any]) -> list[str]:
    """The language of each text, by `pretrained`. `Model.identify` is far faster."""
    return identified(as_documents(documents), Pretrained(), {})


def identified(
    documents: Sequence[Document], identifier: LanguageIdentifier, state: State
) -> list[str]:
    texts = Contents(documents)
    spans = list(batch_slices(texts.lengths, _BATCH_TEXTS, _BATCH_CHARACTERS))
    answers = in_parallel(lambda span: identifier.languages_of(texts[span], state), spans)
    return [language for answer in answers for language in answer]


def languages_of(
    documents: Sequence[Document], identifier: LanguageIdentifier | None, state: State
) -> list[str]:
    """Each document's declared language, else the identifier's answer."""
    if identifier is None:
        return [document.language or UNDETERMINED for document in documents]
    found = iter(identified([d for d in documents if not d.language], identifier, state))
    return [document.language or next(found) for document in documents]
