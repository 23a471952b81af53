"""Runs the hook `awacate_documents_read`: once on each document, whichever route it takes."""

from collections.abc import Iterable, Sequence
from copy import copy, deepcopy
from itertools import compress
from operator import attrgetter

import attrs
from pluggy import HookImpl

from awacate.components import hooks
from awacate.corpus import Document
from awacate.errors import PluginError

_model_input = attrgetter("text", "title", "language", "fields")


def preprocess(documents: Sequence[Document], required: Iterable[str] = ()) -> Sequence[Document]:
    """The documents as plugins leave them. The caller's own are never changed.

    `required` names the plugins that a model was trained with.
    """
    names: list[str] = []
    for hook in hooks.implementations("awacate_documents_read"):
        names.append(name := hooks.plugin_name(hook))
        if names.count(name) > 1:  # Two plugins may share a name, and both must run.
            name += f" ({names.count(name)})"
        if not all(name in document.history.hooks for document in documents):
            documents = _through(hook, name, documents)
    for name in required:
        if any(name not in document.history.hooks for document in documents):
            raise PluginError(
                f"this model was trained on documents that the hook awacate_documents_read of the "
                f"plugin {name} had changed, and would be wrong without it. Register it with "
                "`listening()`, or install its package."
            )
    return documents


def _through(hook: HookImpl, name: str, documents: Sequence[Document]) -> list[Document]:
    """The hook gets copies of those that it has not seen. It may also drop or add some."""
    seen = [name in document.history.hooks for document in documents]
    originals = [document for document, done in zip(documents, seen, strict=True) if not done]
    copies = list(map(_own_copy, originals))
    before = {id(own): original for own, original in zip(copies, originals, strict=True)}
    hooks.call_one(hook, documents=(changed := list(copies)))
    edits = any(
        id(own) not in before or _model_input(own) != _model_input(before[id(own)])
        for own in changed
    )
    histories = {
        history: attrs.evolve(history, hooks={**history.hooks, name: edits})
        for history in {document.history for document in changed}
    }
    for document in changed:
        document.history = histories.get(document.history, document.history)
    if len(changed) != len(copies):
        return [*compress(documents, seen), *changed]
    coming = iter(changed)
    return [own if done else next(coming) for own, done in zip(documents, seen, strict=True)]


def _own_copy(document: Document) -> Document:
    own = copy(document)
    own.fields = {
        name: deepcopy(value) if isinstance(value, list | dict | set) else value
        for name, value in own.fields.items()
    }
    return own


def editing_plugins(documents: Iterable[Document]) -> list[str]:
    """The plugins that changed what a model reads of these documents."""
    histories = {document.history for document in documents}
    return sorted({name for one in histories for name, edits in one.hooks.items() if edits})
