"""Gives each document a language."""

from collections.abc import Iterable, Sequence
from typing import Any

from awacate.components.component import State
from awacate.components.threads import in_parallel
from awacate.corpus import UNDETERMINED, Document, as_documents
from awacate.identifiers.base import LanguageIdentifier
from awacate.identifiers.pretrained import Pretrained

_BATCH_TEXTS = 2000


def identify(documents: Iterable[Any]) -> list[str]:
    """The language of each text, by `pretrained`. `Model.identify` is far faster."""
    return identified(as_documents(documents), Pretrained(), {})


def identified(
    documents: Sequence[Document], identifier: LanguageIdentifier, state: State
) -> list[str]:
    texts = [document.content for document in documents]
    batches = [texts[start : start + _BATCH_TEXTS] for start in range(0, len(texts), _BATCH_TEXTS)]
    answers = in_parallel(lambda batch: identifier.languages_of(batch, state), batches)
    return [language for answer in answers for language in answer]


def languages_of(
    documents: Sequence[Document], identifier: LanguageIdentifier | None, state: State
) -> list[str]:
    """Each document's declared language, else the identifier's answer."""
    if identifier is None:
        return [document.language or UNDETERMINED for document in documents]
    found = iter(identified([d for d in documents if not d.language], identifier, state))
    return [document.language or next(found) for document in documents]
