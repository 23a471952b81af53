"""One text, with what is known about it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import attrs

from .records.fields import simplified
from .records.values import is_missing
from .taxonomy.scheme import Scheme

UNDETERMINED = "und"


@attrs.frozen(eq=False)
class History:
    """What has been done to a document since it was read, so that nothing is done twice."""

    label_map: dict[str, str] | None = None
    """The map that its labels have been through."""
    hooks: Mapping[str, bool] = attrs.Factory(dict)
    """The plugins whose `awacate_documents_read` has seen it, and whether each changed it."""
    source: int = 0
    """Which of several corpora, read together, it came from."""
    joined_labels: tuple[str, ...] = ()
    """Its labels as they were written, if those have been split."""
    label_names: Mapping[str, str] = attrs.Factory(dict)
    """The names that its corpus gave to labels that came with codes."""
    scheme: Scheme | None = None
    """The vocabulary and the hierarchy that its corpus was read with."""


_NO_HISTORY = History()


def _as_tuple(labels: str | Iterable[str] | None) -> tuple[str, ...] | None:
    if labels is None or type(labels) is tuple:
        return labels
    return (
        tuple(labels) if isinstance(labels, Iterable) and not isinstance(labels, str) else (labels,)
    )


# Converting on assignment too would make every document three times as slow to create.
@attrs.define(on_setattr=attrs.setters.NO_OP, weakref_slot=False)
class Document:
    """A text, with its labels and metadata.

    `labels` is `None` when nobody has labelled the document, and `()` when it is known to belong
    under no category. No split parts the documents of one `group`. `fields` is the record that
    the document was read from.

    `labelled_by` is `model` for a machine's answer, and `review` for a person's on a document that
    was chosen for being hard or wrong. Both are learnt from, but neither is ever a test.
    """

    text: str
    labels: tuple[str, ...] | None = attrs.field(default=None, converter=_as_tuple)
    id: str | int | None = None
    title: str | None = None
    language: str | None = None
    date: datetime | None = None
    group: str | None = None
    fields: Mapping[str, Any] = attrs.field(factory=dict, eq=False, repr=False)
    labelled_by: str | None = None
    history: History = attrs.field(default=_NO_HISTORY, eq=False, repr=False)

    def values(self, field: str) -> list[str]:
        """A field's value as text, or each item of a list. Empty if it is missing or blank.

        Case, accents and punctuation in the name do not matter.
        """
        fields = self.fields
        found: Any = fields.get(field)
        if field not in fields:
            found = next((fields[n] for n in fields if simplified(n) == simplified(field)), None)
        is_list = isinstance(found, Iterable) and not isinstance(found, str | bytes | Mapping)
        items = [item for item in (found if is_list else [found]) if not is_missing(item)]
        # One empty cell turns a frame's 1 into 1.0.
        texts = (str(i).removesuffix(".0") if isinstance(i, float) else str(i) for i in items)
        return list(filter(None, map(str.strip, texts)))

    @property
    def length(self) -> int:
        return len(self.text)

    @property
    def content(self) -> str:
        """The title and the text: what is tokenised."""
        return f"{self.title}\n{self.text}" if self.title else self.text
