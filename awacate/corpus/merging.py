"""Makes one document of the several records that a labelling tool writes for it."""

from collections.abc import Iterable

from .document import Document
from .records.exports import Export
from .records.paths import getter


def merged(documents: Iterable[Document], export: Export) -> list[Document]:
    """Each in the place of its first record: the latest of them, or with all their labels."""
    assert export.document
    key_of = getter(export.document)
    kept: dict[object, Document] = {}
    for place, document in enumerate(documents):
        own = None if document.labelled_by else key_of(document.fields)
        # Exports of two servers, put together, may give two texts one id.
        key = place if own is None else (str(own), export.latest and hash(document.content))
        if (earlier := kept.setdefault(key, document)) is document:
            continue
        if export.latest:
            if _number(document, export.latest) > _number(earlier, export.latest):
                kept[key] = document
        elif document.labels is not None:
            earlier.labels = tuple(dict.fromkeys((earlier.labels or ()) + document.labels))
    return list(kept.values())


def _number(document: Document, path: str) -> float:
    try:
        return float(getter(path)(document.fields))
    except (TypeError, ValueError):
        return 0
