"""What a user may say about how a corpus is to be read."""

import io
from collections.abc import Iterable
from typing import Any

import attrs

from awacate.errors import CorpusError, suggest


def _field(name: str | int | None) -> str | None:
    return None if name is None else str(name)


def _fields(names: str | int | Iterable[str | int] | None) -> tuple[str, ...]:
    return (str(names),) if isinstance(names, str | int) else tuple(map(str, names or ()))


@attrs.frozen(kw_only=True)
class ReadOptions:
    """A field is given by its name, in any case, by its position from 1, or by its path."""

    input_format: str | None = None
    text_field: tuple[str, ...] = attrs.field(default=(), converter=_fields)
    label_field: tuple[str, ...] = attrs.field(default=(), converter=_fields)
    id_field: str | None = attrs.field(default=None, converter=_field)
    language_field: str | None = attrs.field(default=None, converter=_field)
    date_field: str | None = attrs.field(default=None, converter=_field)
    group_field: str | None = attrs.field(default=None, converter=_field)
    label_separator: str | None = None
    encoding: str | None = None
    record: str | None = None
    """Where the documents are: in XML an element or an XPath, in JSON a path."""
    sheet: str | None = None
    table: str | None = None
    query: str | None = None
    split: str | None = None
    """Of a corpus that has its own split: `train`, `test` or `all`."""
    labelled_by: str | None = None
    """Who gave all the labels, whatever the records say: `model`, `review` or `person`."""

    def __attrs_post_init__(self) -> None:
        if self.label_separator == "":
            raise CorpusError("`label_separator=` is empty. Give what parts the labels, as in ';'.")
        if self.table and self.query:
            raise CorpusError("give `table=` or `query=`, not both.")
        if self.labelled_by not in (None, "model", "review", "person"):
            raise CorpusError(
                f"`labelled_by=` must be model, review or person, not {self.labelled_by!r}."
            )
        if self.split not in (None, "train", "test", "all"):
            raise CorpusError(f"`split=` must be train, test or all, not {self.split!r}.")
        try:
            io.TextIOWrapper(io.BytesIO(), "utf-8" if self.encoding is None else self.encoding)
        except LookupError:
            raise CorpusError(
                f"there is no encoding {self.encoding!r}. Give `encoding=` a name such as utf-8, "
                "utf-16 or windows-1252, or leave it out."
            ) from None

    @classmethod
    def from_keywords(cls, keywords: dict[str, Any]) -> "ReadOptions":
        """As the constructor, but a mistyped name gets the nearest valid one."""
        known = attrs.fields_dict(cls)
        for name in keywords:
            if name not in known:
                raise CorpusError(f"{name!r} is not an option for reading. {suggest(name, known)}")
        return cls(**keywords)

    @property
    def named_fields(self) -> dict[str, tuple[str, ...]]:
        """The fields that the user has named, by role."""
        given = {
            "text": self.text_field,
            "label": self.label_field,
            "id": _fields(self.id_field),
            "language": _fields(self.language_field),
            "date": _fields(self.date_field),
            "group": _fields(self.group_field),
        }
        return {role: names for role, names in given.items() if names}
