"""Runs the hook `awacate_documents_read`: once on each document, whichever route it takes."""

from collections.abc import Iterable, Sequence
from copy import copy
from operator import attrgetter

import attrs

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
        if waiting := [n for n, d in enumerate(documents) if name not in d.history.hooks]:
            originals = [documents[number] for number in waiting]
            copies = [attrs.evolve(own := copy(d), fields=dict(own.fields)) for d in originals]
            hooks.call_one(hook, documents=copies)
            edits = list(map(_model_input, copies)) != list(map(_model_input, originals))
            histories = {
                history: attrs.evolve(history, hooks={**history.hooks, name: edits})
                for history in {document.history for document in copies}
            }
            documents = list(documents)
            for number, document in zip(waiting, copies, strict=True):
                document.history = histories[document.history]
                documents[number] = document
    for name in required:
        if any(name not in document.history.hooks for document in documents):
            raise PluginError(
                f"this model was trained on documents that the hook awacate_documents_read of the "
                f"plugin {name} had changed, and would be wrong without it. Register it with "
                "`listening()`, or install its package."
            )
    return documents


def editing_plugins(documents: Iterable[Document]) -> list[str]:
    """The plugins that changed what a model reads of these documents."""
    histories = {document.history for document in documents}
    return sorted({name for one in histories for name, edits in one.hooks.items() if edits})
