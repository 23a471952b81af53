"""One text, with what is known about it."""

from collections.abc import Mapping
from datetime import datetime
from types import MappingProxyType
from typing import Any

import attrs

UNDETERMINED = "und"


@attrs.define
class Document:
    """Only `title` and `text` are learnt from.

    `labels` is `None` when nobody has labelled the document, and `()` when it is known to belong
    under no category. No split parts the documents of one `group`. `fields` is the record that
    the document was read from, and is carried along unread.
    """

    text: str
    labels: tuple[str, ...] | None = None
    id: str | int | None = None
    title: str | None = None
    language: str | None = None
    date: datetime | None = None
    group: str | None = None
    fields: Mapping[str, Any] = attrs.field(default=MappingProxyType({}), eq=False, repr=False)

    @property
    def content(self) -> str:
        """The title and the text: what is tokenised."""
        return f"{self.title}\n{self.text}" if self.title else self.text
