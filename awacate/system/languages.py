"""Gives each document a language."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from awacate.components.state import Fitted
from awacate.corpus import UNDETERMINED, Contents, Document, as_documents
from awacate.identifiers.base import LanguageIdentifier
from awacate.identifiers.pretrained import Pretrained
from awacate.runtime.threads import in_parallel
from awacate.text import TokenisedTexts
from awacate.text.batch import batch_slices

_BATCH_TEXTS = 1000
_BATCH_CHARACTERS = 1 << 22
"""Larger than usual, as only an excerpt of each text is read."""

Identifier = Fitted[LanguageIdentifier]


def identify(documents: Iterable[Any]) -> list[str]:
    """The language of each text, by `pretrained`. `Model.identify` is far faster."""
    return identify_with(None, documents)


def identify_with(identifier: Identifier | None, documents: Iterable[Any]) -> list[str]:
    """Whatever they declare. With no identifier, by `pretrained`."""
    texts = TokenisedTexts(Contents(as_documents(documents)))
    return _identify(identifier or Fitted(Pretrained(), {}), texts, range(len(texts)))


def fit_identifier(
    identifier: LanguageIdentifier, documents: Sequence[Document], texts: TokenisedTexts, seed: int
) -> Identifier:
    declared = [document.language for document in documents]
    return Fitted(identifier, identifier.fit(texts, declared, np.random.default_rng(seed)))


def languages_of(
    identifier: Identifier | None, documents: Sequence[Document], texts: TokenisedTexts
) -> list[str]:
    """Each document's declared language, else the identifier's answer."""
    if identifier is None:
        return [document.language or UNDETERMINED for document in documents]
    undeclared = [row for row, document in enumerate(documents) if not document.language]
    found = iter(_identify(identifier, texts, undeclared))
    return [document.language or next(found) for document in documents]


def _identify(identifier: Identifier, texts: TokenisedTexts, rows: Sequence[int]) -> list[str]:
    def of_batch(span: slice) -> list[str]:
        return identifier.component.languages_of(texts, identifier.state, np.array(rows[span]))

    spans = batch_slices([texts.lengths[row] for row in rows], _BATCH_TEXTS, _BATCH_CHARACTERS)
    return [language for answer in in_parallel(of_batch, list(spans)) for language in answer]
