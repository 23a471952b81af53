"""Adds a corpus to the desk, with any labels that it has."""

import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection

import attrs

from awacate.components import hooks
from awacate.corpus import Contents, Corpus, Document, scheme_of
from awacate.corpus.records.fields import simplified
from awacate.corpus.records.returned import ANSWER, MODELS_ANSWER, is_returned
from awacate.errors import counted
from awacate.identifiers.adaptive import Adaptive
from awacate.runtime.threads import in_parallel
from awacate.system.languages import Identifier, fit_identifier
from awacate.system.training.labels import is_multi_label
from awacate.text import TokenisedTexts
from awacate.text.batch import batch_slices

from . import categories, decisions
from .categories import Categories
from .decisions import Decision, Given, Giver
from .documents import Prepared, prepared, store
from .file import SECONDS_OF_A_PAUSE, DeskFile, revise, settings

_AT_ONCE = 1000
"""Documents in one transaction, for which an editor's label may have to wait."""
_SAMPLE_OF_LANGUAGES = 2000
_SURROGATE = re.compile("[\ud800-\udfff]")


def add_corpus(file: DeskFile, corpus: Corpus) -> Counter[str]:
    """Of one source. Counts the documents by their outcome, and those `empty` and `labelled`."""
    (part,), counts = corpus.parts, Counter[str]()
    # An empty cell says nothing of whether there can be several.
    multi_label = is_multi_label((own for own in corpus if not _is_blank(own, part.fields)), "auto")
    with file.writing() as db:
        if scheme := scheme_of(corpus):
            categories.load_vocabulary(db, scheme)
        labels = (_sound(label) for document in corpus for label in document.labels or ())
        category_of = categories.ensure(db, Categories(db), labels)
        if multi_label and not settings.get(db, "multi_label"):
            hooks.notice("From now on a document can have several labels, as in this file.")
            settings.put(db, "multi_label", True)
            revise(db)
        known = Categories(db)
    tidy, identifier = _Tidier(part.fields, category_of, multi_label), _identifier(corpus)

    def prepare(span: slice) -> list[Prepared]:
        placed = enumerate(corpus[span], span.start + 1)
        return prepared([tidy(own, at) for at, own in placed if own.content.strip()], identifier)

    spans = list(batch_slices([document.length for document in corpus], _AT_ONCE))
    with hooks.stage("Adding", len(corpus)) as advance:
        for entries in in_parallel(prepare, spans):
            with file.writing() as db:
                counts += _add(db, known, entries, _sound(Path(part.name).name))
            advance(len(entries))
            time.sleep(SECONDS_OF_A_PAUSE)
    if replaced := counts.pop("replaced", 0):
        hooks.notice(
            f"Other labels take the place of those that people gave {counted(replaced, 'document')}"
            ", at the desk or in an earlier row or file."
        )
    stored = counts["added"] + counts["known"] + counts["reworded"]
    return counts + Counter(empty=len(corpus) - stored)


def _identifier(corpus: Sequence[Document]) -> Identifier | None:
    """For a large corpus, it pays to learn a quick one from a sample."""
    if sum(not document.language for document in corpus) < 2 * _SAMPLE_OF_LANGUAGES:
        return None
    sample = corpus[:: len(corpus) // _SAMPLE_OF_LANGUAGES]
    return fit_identifier(Adaptive(), sample, TokenisedTexts(Contents(sample)), 0)


def _add(db: Connection, known: Categories, entries: list[Prepared], source: str) -> Counter[str]:
    counts, given, earlier = Counter[str](), [], defaultdict[int, list[Given]](list)
    for entry, (number, outcome) in zip(entries, store(db, entries, source), strict=True):
        counts[outcome] += 1
        labels, marked = entry.document.labels, entry.document.labelled_by
        by: Giver = "model" if marked == "model" else "person"
        if labels is None:
            continue
        new = Decision(number, labels, by)
        before = [] if outcome == "added" else decisions.has_had(db, number)
        before += earlier[number]
        if _is_news(known, new, before):
            given.append(new)
            earlier[number].append((labels, by))
            counts["replaced"] += any(giver == "person" for _, giver in before)
            if not marked:  # An ordinary document's label, unless it corrects a person's.
                sql = "UPDATE documents SET is_fair = 1 WHERE number = ? AND given_by != 'person'"
                db.execute(sql, [number])
    decisions.record(db, source, "import", given)
    return counts + Counter(labelled=len({own.document for own in given}))


def _is_news(known: Categories, new: Decision, before: list[Given]) -> bool:
    """Labels that a document has had before must not undo a correction. Nor may a model's."""
    return not any(
        (by, new.given_by) == ("person", "model")
        or (by == new.given_by and set(map(known.current, labels)) == set(new.labels or ()))
        for labels, by in before
    )


@attrs.frozen
class _Tidier:
    """Makes a document as the desk keeps it, with only the fields that have no better place."""

    roles: dict[str, list[str]]
    category_of: dict[str, str]
    multi_label: bool

    def __call__(self, document: Document, position: int) -> Document:
        left_out = {"labelledby"}
        if is_returned(document.fields):
            left_out |= {ANSWER, simplified(MODELS_ANSWER), "runnersup"}
        fields = {
            str(name): value
            for name, value in document.fields.items()
            if not any(name in names for names in self.roles.values())
            and simplified(name) not in left_out
            and not (name in ("id", "title", "text") and value is getattr(document, name))
        }
        # One with no id has been given its position, which means nothing here.
        has_id = not self.roles or any(map(document.values, self.roles.get("id", ())))
        id = document.id if has_id or document.id != position else None
        id = str(id) if isinstance(id, int) and abs(id) >= 2**53 else id  # Too large for a page.
        about = json.dumps([id, document.group, fields], ensure_ascii=False, default=str)
        id, group, fields = json.loads(_sound(about))
        labels = None
        if self._is_labelled(document):
            labels = [self.category_of[_sound(label)] for label in document.labels or ()]
        title, text = document.title and _sound(document.title), _sound(document.text)
        return Document(
            text,
            labels,
            id,
            title,
            document.language,
            document.date,
            group,
            fields,
            document.labelled_by,
        )

    def _is_labelled(self, document: Document) -> bool:
        if is_returned(document.fields) and document.labelled_by:
            # An editor who empties a cell means it. What the model was unsure of is not filed.
            is_unsure = "true" in map(str.lower, document.values("review"))
            if document.labelled_by == "model":
                return bool(document.labels) and not is_unsure
            return document.labels is not None
        if document.labels is None or _is_blank(document, self.roles):
            return False
        is_marked = document.labelled_by or document.values("labelled_by")
        return bool(document.labels or is_marked or self.multi_label)


def _is_blank(document: Document, roles: dict[str, list[str]]) -> bool:
    """An empty cell is far more often a row that nobody has got to than one in no category."""
    if document.labels:
        return False
    cells = [document.fields.get(name) for name in roles.get("label", ())]
    return bool(cells) and all(str(cell).strip() == "" for cell in cells)


def _sound(text: str) -> str:
    """JSON can hold half of a character, and SQLite cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
