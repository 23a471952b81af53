"""Where a document is labelled more than once, settles which labels stand."""

from collections import defaultdict, deque
from collections.abc import Sequence
from copy import copy

from awacate.components import hooks
from awacate.errors import counted

from .document import Document
from .records.returned import is_returned
from .records.values import label_key

_MOST_VERSIONS = 20
_COMPARED = 2000
"""Characters of a text. A spreadsheet may have cut the rest."""


def with_corrections(documents: Sequence[Document]) -> Sequence[Document]:
    """A `review` replaces that document's earlier labels, as does its id in a later corpus.

    A model's label never replaces a person's.
    """
    if not any(document.labelled_by or document.history.source for document in documents):
        return documents
    kept, changed = dict(enumerate(documents)), 0
    latest: dict[str | int, deque[int]] = defaultdict(lambda: deque(maxlen=_MOST_VERSIONS))
    for number, new in enumerate(documents):
        with_id = latest[str(new.id)]
        with_text = latest[hash(" ".join(new.content.lstrip("'").split()))]
        for earlier in dict.fromkeys([*with_id, *with_text]):
            if not (old := kept.get(earlier)) or number not in kept:
                continue
            is_marked, is_same_text = old.labelled_by or new.labelled_by, earlier in with_text
            is_later = new.history.source != old.history.source and (
                earlier in with_id or is_returned(new.fields)
            )
            if not (is_marked or is_later) or not (is_same_text or _are_alike(old, new)):
                continue
            if _rank(new) < _rank(old):
                del kept[number]
                continue
            del kept[earlier]
            changed += bool(old.labels) and _keys(old) != _keys(new)
            if old.labels and not old.labelled_by:  # It is still one of the ordinary documents.
                kept[number] = copy(new)
                kept[number].labelled_by = None
        with_id.append(number)
        with_text.append(number)
    if changed:
        hooks.notice(f"Later labels replace the earlier ones of {counted(changed, 'document')}.")
    return list(kept.values())


def _rank(document: Document) -> int:
    """Of two versions the higher stands, or else the later."""
    if document.labels is None or not (document.labels or document.labelled_by == "review"):
        return 0
    return {"model": 1, "review": 3}.get(document.labelled_by or "", 2)


def _are_alike(old: Document, new: Document) -> bool:
    """Given equal ids. Two files may well number their documents alike, so texts must agree too."""
    ours, theirs = (set(d.content[:_COMPARED].casefold().split()) for d in (old, new))
    return 2 * len(ours & theirs) > len(ours | theirs)


def _keys(document: Document) -> set[str]:
    return set(map(label_key, document.labels or ()))
