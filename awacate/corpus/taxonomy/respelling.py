"""Brings a corpus's labels to one way of writing them, with the help of a vocabulary."""

from collections.abc import Sequence

from awacate.components import hooks
from awacate.corpus.document import Document
from awacate.corpus.records.labels import to_labels
from awacate.corpus.records.returned import MODELS_ANSWER, NAMES
from awacate.errors import counted

from .scheme import Scheme


def labels_in(documents: Sequence[Document]) -> list[str]:
    return list(dict.fromkeys(label for document in documents for label in document.labels or ()))


def respell(documents: Sequence[Document], scheme: Scheme) -> None:
    """In place, with a notice."""
    _take_edited_names(documents, scheme)
    if respelt := scheme.respellings(labels_in(documents)):
        old, new = next(iter(respelt.items()))
        hooks.notice(
            f"Read {counted(len(respelt), 'label')} in the usual way, such as {old!r} as {new!r}."
        )
        for document in documents:
            if document.labels:
                document.labels = tuple(dict.fromkeys(respelt.get(a, a) for a in document.labels))


def _take_edited_names(documents: Sequence[Document], scheme: Scheme) -> None:
    """In a sheet that `classify` wrote, an editor may have corrected the names and not the ids."""

    def cell(document: Document, column: str) -> tuple[str, ...]:
        return to_labels(document.fields.get(column), ";") or ()

    untouched = (d for d in documents if d.labelled_by == "model" and d.fields.get(NAMES))
    rows = [(d, cell(d, NAMES), cell(d, MODELS_ANSWER)) for d in untouched]
    typed = scheme.find(name for _, names, _ in rows for name in names)[0]
    given = scheme.find(label for _, _, labels in rows for label in labels)[0]
    for document, names, labels in rows:
        shown = {name for a in labels if a in given for name in given[a].names.values()} | {*labels}
        if shown.issuperset(names) and len(names) >= len(labels):
            continue
        if all(name in typed for name in names):
            document.labels, document.labelled_by = names, "review"
