"""Turns records into documents, for every format. It works a column at a time, for speed."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, repeat, zip_longest
from typing import Any, TypeVar

from awacate.components import hooks
from awacate.corpus.document import Document
from awacate.corpus.limits import MOST_DOCUMENT_BYTES, too_large
from awacate.corpus.options import ReadOptions
from awacate.errors import CorpusError, NoLabelsError

from . import fields, returned, values
from .dates import DayOrder, to_date
from .fields import FieldError

T = TypeVar("T")
Column = Sequence[Any]
Locate = Callable[[int], str]
"""Says where a record is, given its index in the batch."""


class DocumentMaker:
    """Makes the documents of one source, batch after batch.

    With `needs_labels`, a source without a label field is refused. With `checks_labels` off,
    labels are never a cause of error.
    """

    def __init__(
        self, name: str, options: ReadOptions, *, needs_labels: bool, checks_labels: bool
    ) -> None:
        self._name = name
        self._options = options
        self._needs_labels = needs_labels
        self._checks_labels = checks_labels
        self._found: list[str] = []
        self._noticed: set[str] = set()
        self._records: Sequence[dict[str, Any]] = ()
        self._locate: Locate = str
        self._order = DayOrder()

    def survey(self, records: Sequence[dict[str, Any]]) -> None:
        """Learn which fields there are, and the order of day and month."""
        if not set(self._found).issuperset(chain.from_iterable(records)):
            self._found = list(dict.fromkeys(chain(self._found, chain.from_iterable(records))))
        self._order.see(records, self._fields_if_any("date"))

    def make(
        self, records: Sequence[dict[str, Any]], locate: Locate, numbers: Sequence[int]
    ) -> list[Document]:
        """One document a record. `numbers` are the ids of those that have none."""
        self._records, self._locate = records, locate
        self.survey(records)
        try:
            texts, titles = self._texts_and_titles()
            if (longest := max(map(len, texts), default=0)) > MOST_DOCUMENT_BYTES:
                raise too_large(locate([*map(len, texts)].index(longest)))
            labels, labellers = self._labels_and_labellers()
            return list(
                map(
                    Document,
                    texts,
                    labels or repeat(None),
                    self._ids(numbers),
                    titles or repeat(None),
                    self._remembered("language", self._column("language"), values.to_language)
                    or repeat(None),
                    self._dates() or repeat(None),
                    self._remembered("group", self._column("group"), values.to_name)
                    or repeat(None),
                    records,
                    labellers or repeat(None),
                )
            )
        except FieldError as error:
            raise CorpusError(f"{self._name}: {error}") from None

    @property
    def roles(self) -> dict[str, list[str]]:
        """The fields that have been read, by role."""
        roles = ["text", "title", "label", "id", "language", "date", "group"]
        if self._options.text_field:
            roles.remove("title")
        return {role: names for role in roles if (names := self._fields_if_any(role))}

    def _fields_if_any(self, role: str) -> list[str]:
        try:
            return self._fields(role)
        except FieldError:
            return []

    def _texts_and_titles(self) -> tuple[Column, Column]:
        if self._options.text_field:
            names = self._fields("text")
            self._require_any(names)
            parts = [self._texts(self._values(name)) for name in names]
            if len(parts) == 1:
                return parts[0], ()
            return ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)], ()
        names = self._fields("text") + self._fields("title")
        if not names:
            raise fields.missing("text", self._found)
        texts, titles = self._column("text"), self._column("title")
        if not (texts and all(texts)):
            self._require_any(names)
        if not texts:
            return self._texts(titles), ()
        return self._texts(texts), self._converted("title", titles, values.to_title)

    def _texts(self, column: Column) -> Column:
        return (
            column if _types(column) == {str} else self._converted("text", column, values.to_text)
        )

    def _require_any(self, names: list[str]) -> None:
        for index, record in enumerate(self._records):
            if record.keys().isdisjoint(names):
                raise CorpusError(
                    f"{self._locate(index)}: there is no {names[0]!r} here, as there is in other "
                    "records. Add it, or remove the record."
                )

    def _labels_and_labellers(self) -> tuple[Column, Column]:
        named = {fields.simplified(name): name for name in self._found}
        marks = self._values(named["labelledby"]) if "labelledby" in named else ()
        labellers: Column = list(map(returned.to_labeller, marks))
        if not returned.is_returned(self._found):
            return self._labels(), labellers
        # The field that was named may be another corpus's, and so be absent here.
        answers = {returned.ANSWER, fields.simplified(returned.MODELS_ANSWER)}
        others = [name for name in self._found if fields.simplified(name) not in answers]
        own = [name for name in self._fields_if_any("label") if name in others]
        own += fields.usual_fields("label", others, ReadOptions())
        convert = partial(
            returned.returned_labels,
            names=named,
            own_field=next(iter(own), None),
            separator=self._options.label_separator,
        )
        pairs = [pair or (None, None) for pair in self._converted("label", self._records, convert)]
        labels, found = zip(*pairs, strict=True)
        return labels, [a or b for a, b in zip_longest(found, labellers)]

    def _labels(self) -> Column:
        try:
            column = self._column("label")
        except FieldError:
            if self._checks_labels:
                raise
            return ()
        if self._needs_labels and not column:
            raise NoLabelsError(f"{self._name}: {fields.missing('label', self._found)}")
        if _types(column) == {list}:
            column = list(map(tuple, column))
        convert = partial(values.to_labels, separator=self._options.label_separator)
        return self._remembered("label", column, convert)

    def _ids(self, numbers: Sequence[int]) -> Column:
        ids = self._column("id")
        if _types(ids) == {int} or (_types(ids) == {str} and all(ids)):
            return ids
        ids = self._converted("id", ids, values.to_id)
        pairs = zip(ids, numbers, strict=False)
        return [number if id is None else id for id, number in pairs] or numbers

    def _dates(self) -> Column:
        convert = partial(to_date, day_first=self._order.day_first(self._fields("date")))
        return self._remembered("date", self._column("date"), convert)

    def _fields(self, role: str) -> list[str]:
        if names := self._options.named_fields.get(role):
            return [fields.named_field(role, name, self._found) for name in names]
        return fields.usual_fields(role, self._found, self._options)

    def _values(self, name: str) -> Column:
        return list(map(dict.get, self._records, repeat(name)))

    def _column(self, role: str) -> Column:
        """The values of a role: none at all if no field plays it."""
        names = self._fields(role)
        if len(names) < 2:
            return self._values(names[0]) if names else ()
        # Some records may say `label` and others `labels`. Both in one record is an error.
        present = [[name for name in names if name in record] for record in self._records]
        if role in ("text", "label") and len(rivals := max(present, key=len)) > 1:
            raise fields.ambiguous(role, rivals, self._found)
        pairs = zip(self._records, present, strict=True)
        return [record[own[0]] if own else None for record, own in pairs]

    def _remembered(self, role: str, column: Column, convert: Callable[[Any], T]) -> list[T | None]:
        """As `_converted`, but each distinct value is converted once."""
        try:
            return list(map(cache(convert), column))
        except (TypeError, ValueError):
            return self._converted(role, column, convert)

    def _converted(self, role: str, column: Column, convert: Callable[[Any], T]) -> list[T | None]:
        converted: list[T | None] = []
        for index, value in enumerate(column):
            try:
                converted.append(convert(value))
            except ValueError as error:
                self._object_to(role, index, error)
                converted.append(None)
        return converted

    def _object_to(self, role: str, index: int, error: ValueError) -> None:
        """A bad text, title or label, or a bad value in a field that the user named, is fatal."""
        if role in self._noticed or (role == "label" and not self._checks_labels):
            return
        message = f"{self._locate(index)}: cannot read the {role}: {error}"
        if role in ("text", "title", "label") or role in self._options.named_fields:
            raise CorpusError(message) from None
        self._noticed.add(role)
        hooks.notice(f"{message} Documents like this one are read without their {role}.")


def as_dicts(records: Sequence[Any], locate: Locate) -> Sequence[dict[str, Any]]:
    """Check that what a reader has yielded are records."""
    if _types(records) == {dict}:
        return records
    for index, record in enumerate(records):
        if not hasattr(record, "keys"):
            raise CorpusError(
                f"{locate(index)}: {record!r:.60} is not a record. "
                'Write each document as {"text": "...", "label": "..."}.'
            )
    return list(map(dict, records))


def _types(column: Column) -> set[type]:
    return set(map(type, column))
