"""Finds the labels that are several joined, such as `tax|law`, by the corpus's other labels."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import chain

import attrs

from awacate.components import hooks
from awacate.errors import CorpusError, few

from .document import Document, History
from .records.labels import WHOLE, are_flags, flags_error
from .records.values import label_key

_BRACKETED = re.compile(r"\[[^][]+\]")
_PLAIN_SEPARATORS = "|", ";", "\n", "\t", "#", ","
"""A name hardly ever has these, but for a comma before a space."""
_OTHER_SEPARATORS = {", ": 2, "+": 2, "/": 3, " ": 3}
"""With the fewest labels that must bear each out, as `Arts, Books` may well be one name."""


def split_joined(
    documents: Sequence[Document],
    known: Collection[str] = (),
    whole: Iterable[str] = (),
    path_separator: str | None = None,
) -> None:
    """In place, with a notice. A model's `known` labels, and the `whole`, are never split."""
    sets = {document.labels for document in documents if document.labels}
    if sets and all(map(are_flags, sets)) and len(documents) > 1:
        raise CorpusError(f"cannot read the labels: {flags_error(list(min(sets)))}")
    learnt, labels = set(map(label_key, known)), sorted({label for own in sets for label in own})
    whole = learnt | set(map(label_key, whole))
    present = whole | set(map(label_key, labels))
    labels = [label for label in labels if label_key(label) not in whole]
    bracketed = {label: [label[1:-1].strip()] for label in labels if _BRACKETED.fullmatch(label)}
    if any(label_key(inside) in present for [inside] in bracketed.values()):
        _replace(documents, bracketed)  # Beside `[tax, law]`, `[tax]` is a list too.
        return split_joined(documents, known, whole, path_separator)
    for separator in *_PLAIN_SEPARATORS, *_OTHER_SEPARATORS:
        if path_separator and separator.strip() == path_separator.strip():
            continue
        parts = {label: own for label in labels if len(own := _parts(label, separator)) > 1}
        of_known = [a for a, own in parts.items() if learnt.issuperset(map(label_key, own))]
        if joined := _borne_out(parts, present, separator) or of_known:
            hooks.notice(
                f"Read {few(joined, 3)} as several labels each, parted by {separator!r}. "
                f"`label_separator={WHOLE}` keeps them whole."
            )
            _replace(documents, {label: parts[label] for label in joined})
            return split_joined(documents, known, whole, path_separator)
        doubtful = [a for a, own in parts.items() if present.issuperset(map(label_key, own))]
        if doubtful := list(parts) if separator in _PLAIN_SEPARATORS else doubtful:
            hooks.notice(
                f"{doubtful[0]!r} is read as one label. If it is several, add "
                f"`label_separator={separator!r}`."
            )
    return None


def _parts(label: str, separator: str) -> list[str]:
    if separator not in label or (separator == "," and ", " in label):
        return []
    return list(filter(None, map(str.strip, label.split(separator))))


def _borne_out(parts: dict[str, list[str]], present: set[str], separator: str) -> list[str]:
    """A list's later parts also come first or alone. Those of a path, `sport|golf`, never do."""
    keys = {label: list(map(label_key, own)) for label, own in parts.items()}
    if separator in _PLAIN_SEPARATORS:
        heads = present | {own[0] for own in keys.values()}
        shown = sum(not heads.isdisjoint(own[1:]) for own in keys.values())
        return list(parts) if 3 * shown >= len(parts) else []
    shown = sum(map(present.issuperset, keys.values()))
    if shown < max(_OTHER_SEPARATORS[separator], len(parts) / 3):
        return []
    uses = Counter(chain(present, *keys.values()))
    return [label for label, own in keys.items() if max(map(uses.__getitem__, own)) > 1]


def _replace(documents: Sequence[Document], parts: dict[str, list[str]]) -> None:
    @cache
    def split(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part for label in labels for part in parts.get(label, [label])))

    @cache
    def noted(history: History, labels: tuple[str, ...]) -> History:
        return attrs.evolve(history, joined_labels=history.joined_labels or labels)

    for document in documents:
        if (labels := document.labels) and split(labels) != labels:
            document.labels, document.history = split(labels), noted(document.history, labels)
