"""One text, with what is known about it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import attrs

UNDETERMINED = "und"


def _as_tuple(labels: str | Iterable[str] | None) -> tuple[str, ...] | None:
    if labels is None or type(labels) is tuple:
        return labels
    return (
        tuple(labels) if isinstance(labels, Iterable) and not isinstance(labels, str) else (labels,)
    )


# Converting on assignment too would make every document three times as slow to create.
@attrs.define(on_setattr=attrs.setters.NO_OP, weakref_slot=False)
class Document:
    """Only `title` and `text` are learnt from.

    `labels` is `None` when nobody has labelled the document, and `()` when it is known to belong
    under no category. No split parts the documents of one `group`. `fields` is the record that
    the document was read from, and is carried along unread.
    """

    text: str
    labels: tuple[str, ...] | None = attrs.field(default=None, converter=_as_tuple)
    id: str | int | None = None
    title: str | None = None
    language: str | None = None
    date: datetime | None = None
    group: str | None = None
    fields: Mapping[str, Any] = attrs.field(factory=dict, eq=False, repr=False)

    @property
    def length(self) -> int:
        return len(self.text)

    @property
    def content(self) -> str:
        """The title and the text: what is tokenised."""
        return f"{self.title}\n{self.text}" if self.title else self.text
