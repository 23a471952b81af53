"""Turns records into documents, for every format. It works a column at a time, for speed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain, compress, repeat, zip_longest
from typing import Any, TypeVar

from awacate.components import hooks
from awacate.corpus.document import Document
from awacate.corpus.limits import MOST_DOCUMENT_BYTES, too_large
from awacate.corpus.options import ReadOptions
from awacate.errors import CorpusError, NoLabelsError, few

from . import fields, returned, values
from .dates import DayOrder, to_date
from .fields import FieldError
from .labels import LabelNames, to_flag, to_labels
from .paths import getter
from .roles import Roles

T = TypeVar("T")
Column = Sequence[Any]
Locate = Callable[[int], str]
"""Says where a record is, given its index in the batch."""
_SAMPLE, _FEWEST_WORDS = 50, 10


class DocumentMaker:
    """Makes the documents of one source, batch after batch.

    With `needs_labels`, a source without a label field is refused. With `checks_labels` off,
    labels are never a cause of error.
    """

    def __init__(
        self,
        name: str,
        options: ReadOptions,
        label_names: LabelNames,
        *,
        needs_labels: bool,
        checks_labels: bool,
    ) -> None:
        self.roles = Roles(options, finds_flags=checks_labels)
        self._name = name
        self._options = options
        self._label_names = label_names
        self._needs_labels = needs_labels
        self._checks_labels = checks_labels
        self._noticed: set[str] = set()
        self._records: Sequence[dict[str, Any]] = ()
        self._locate: Locate = str
        self._order = DayOrder()

    def survey(self, records: Sequence[dict[str, Any]]) -> None:
        """Learn which fields there are, and the order of day and month."""
        self.roles.survey(records)
        for name in self.roles.fields_if_any("date"):
            self._order.see(name, self.roles.values(name, records))

    def make(
        self, records: Sequence[dict[str, Any]], locate: Locate, numbers: Sequence[int] | None
    ) -> list[Document]:
        """One document a record. `numbers` are the ids of those that have none, if they may."""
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

    def _texts_and_titles(self) -> tuple[Column, Column]:
        names = self.roles.fields("text")
        if self._options.text_field:
            self._require_any(names)
            parts = [self._texts(self._values(name)) for name in names]
            if len(parts) == 1:
                return parts[0], ()
            return ["\n".join(filter(None, row)) for row in zip(*parts, strict=True)], ()
        names += self.roles.fields("title")
        if not names:
            raise fields.missing("text", self.roles.listed)
        texts, titles = self._column("text"), self._column("title")
        if not (texts and all(texts)) and not self.roles.export:
            self._require_any(names + self.roles.fallbacks("text"))
        titles = self._converted("title", titles, values.to_title)
        if not texts:
            texts, titles = titles, ()
        texts = self._texts(texts)
        self._notice_longer_field(texts)
        return texts, titles

    def _notice_longer_field(self, texts: Column) -> None:
        """The body may be in a field whose name does not tell."""
        if len(self.roles.found) < 2 or "longer" in self._noticed:
            return
        self._noticed.add("longer")
        sample, read = (
            self._records[:_SAMPLE],
            self.roles.fields("text") + self.roles.fields("title"),
        )
        least = sum(2 * text.count(" ") + _FEWEST_WORDS for text in texts[:_SAMPLE])
        for name in self.roles.found:
            own = [text for text in self.roles.values(name, sample) if type(text) is str]
            if name not in read and sum(text.count(" ") for text in own) > least:
                hooks.notice(
                    f"{self._name}: {name!r} has more text than {few(read)}, and is not read. "
                    "`text_field=` names the fields to read."
                )
                return

    def _texts(self, column: Column) -> Column:
        return (
            column if _types(column) == {str} else self._converted("text", column, values.to_text)
        )

    def _require_any(self, names: list[str]) -> None:
        for index, record in enumerate(self._records):
            if record.keys().isdisjoint(names) and all(getter(n)(record) is None for n in names):
                raise CorpusError(
                    f"{self._locate(index)}: there is no {names[0]!r} here, as there is in other "
                    "records. Add it, or remove the record."
                )

    def _labels_and_labellers(self) -> tuple[Column, Column]:
        named = {fields.simplified(name): name for name in self.roles.found}
        marks = self._values(named["labelledby"]) if "labelledby" in named else ()
        labellers: Column = list(map(returned.to_labeller, marks))
        if not returned.is_returned(self.roles.found):
            return self._labels(), labellers
        own: Column = ()
        if returned.ANSWER not in map(fields.simplified, self._options.label_field):
            # The field that was named may be another corpus's, and so be absent here.
            with suppress(NoLabelsError, FieldError):
                own = self._labels(";")
        rows = list(zip_longest(self._records, own))
        convert = partial(returned.returned_labels, names=named)
        found_in = self._converted("label", rows, lambda row: convert(*row))
        pairs = [pair or (None, None) for pair in found_in]
        labels, found = zip(*pairs, strict=True)
        return labels, [a or b for a, b in zip_longest(found, labellers)]

    def _labels(self, separator: str | None = None) -> Column:
        separator = self._options.label_separator or separator
        self._to_labels = partial(to_labels, separator=separator, names=self._label_names)
        try:
            if len(self._options.label_field) > 1 or self.roles.flag_fields:
                return self._labels_of_several_fields()
            column = self._column("label")
        except FieldError:
            if self._checks_labels:
                raise
            return ()
        if self._needs_labels and not column:
            raise NoLabelsError(f"{self._name}: {fields.missing('label', self.roles.listed)}")
        is_export = self.roles.export and self.roles.fields("label") != ["answer"]
        return self._labels_in(self._answers(column) if column and is_export else column)

    def _labels_in(self, column: Column) -> Column:
        if _types(column) <= {str, int, type(None)}:
            return self._remembered("label", column, self._to_labels)
        # Lists and objects cannot be keys, and an array's repr leaves some of it out.
        keys = [repr(own) if type(own) in (list, dict) else id(own) for own in column]
        distinct: dict[object, Any] = dict(zip(keys, column, strict=True))
        try:
            return list(map({k: self._to_labels(own) for k, own in distinct.items()}.get, keys))
        except ValueError:
            return self._converted("label", column, self._to_labels)

    def _labels_of_several_fields(self) -> Column:
        flags = self.roles.flag_fields

        def labels(name: str) -> Column:
            if name not in flags:
                read = list(map(to_flag, self._values(name)))
                if 0 < 5 * read.count(None) <= read.count(True):
                    where = self._locate(read.index(None))
                    raise CorpusError(
                        f"{where}: {name!r} is 0 or 1 in other rows. Make it so here."
                    )
                return self._labels_in(self._values(name))
            label = name if name in self.roles.found else name.rpartition(".")[2]
            return [(label,) if flag else () for flag in map(cache(to_flag), self._values(name))]

        columns = map(labels, self.roles.fields("label") or flags)
        if self._needs_labels and not self._options.label_field and "flags" not in self._noticed:
            self._noticed.add("flags")
            hooks.notice(f"{self._name}: each of the columns {few(flags)} is read as a label.")
        return [
            tuple(dict.fromkeys(chain.from_iterable(filter(None, row))))
            if row.count(None) < len(row)
            else None
            for row in zip(*columns, strict=True)
        ]

    def _answers(self, column: Column) -> Column:
        """Of a labelling tool's labels, those that a person has accepted."""
        export = self.roles.export
        assert export
        if export.question and self._checks_labels and not self._options.label_field:
            asked = filter(None, map(getter(export.question), self._records[:1000]))
            if len(questions := sorted({*map(str, chain.from_iterable(asked))})) > 1:
                raise CorpusError(
                    f"{self._name} has answers to several questions: {few(questions)}. Choose one "
                    f"with `label_field='annotations[-1].result[from_name={questions[0]}].value'`."
                )
        for path, has, answer in (export.labelled, False, None), (export.no_label, True, ()):
            if path:
                pairs = zip(column, self._values(path), strict=True)
                column = [answer if (mark is not None) == has else own for own, mark in pairs]
        if export.answered:
            blanks = (None if _is_blank(mark) else () for mark in self._values(export.answered))
            pairs = zip(column, blanks, strict=True)
            column = [blank if _is_blank(own) else own for own, blank in pairs]
        return column

    def _ids(self, numbers: Sequence[int] | None) -> Column:
        ids = self._column("id")
        if _types(ids) == {int} or (_types(ids) == {str} and all(ids)):
            return ids
        ids = self._converted("id", ids, values.to_id)
        if numbers is None:
            if not ids:
                raise fields.missing("id", self.roles.listed)
            if None in ids:
                raise CorpusError(f"{self._locate(ids.index(None))}: it has no id. Give it one.")
            return ids
        pairs = zip(ids, numbers, strict=False)
        return [number if id is None else id for id, number in pairs] or numbers

    def _dates(self) -> Column:
        convert = partial(to_date, day_first=self._order.day_first(self.roles.fields("date")))
        return self._remembered("date", self._column("date"), convert)

    def _values(self, name: str) -> list[Any]:
        return self.roles.values(name, self._records)

    def _column(self, role: str) -> Column:
        """The values of a role: none at all if no field plays it."""
        names, export = self.roles.fields(role), self.roles.export
        if len(names) > 1 and role in ("text", "label") and not (export and role in export.fields):
            # Some records may say `label` and others `labels`. Both in one record is an error.
            present = zip(*([v is not None for v in self._values(n)] for n in names), strict=True)
            if len(rivals := list(compress(names, max(present, key=sum)))) > 1:
                raise fields.ambiguous(role, rivals, self.roles.listed)
        column: list[Any] = [None] * len(self._records) if names else []
        wanting: Sequence[int] = range(len(column))
        for name in names + self.roles.fallbacks(role):
            is_all = len(wanting) == len(column)
            records = self._records if is_all else [self._records[row] for row in wanting]
            found = self.roles.values(name, records)
            if export and name in export.html:
                from .markup import text_of_html

                found = [text_of_html(one) if isinstance(one, str) else one for one in found]
            if len(names) == 1 and not self.roles.fallbacks(role):
                return found
            if is_all and _types(found) == {str} and all(found):
                return found
            for row, value in zip(wanting, found, strict=True):
                column[row] = column[row] if value is None else value
            wanting = [row for row in wanting if _is_blank(column[row])]
        return column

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


def _is_blank(value: object) -> bool:
    return values.is_missing(value) or (isinstance(value, str | list) and not value)


def _types(column: Column) -> set[type]:
    return set(map(type, column))
