"""The categories: adding, renaming and merging them, and finding one among thousands."""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from heapq import nsmallest
from sqlite3 import Connection

import attrs
import msgspec

from awacate.corpus import label_key
from awacate.corpus.records.values import to_name
from awacate.corpus.taxonomy.concept import Concept
from awacate.corpus.taxonomy.scheme import Scheme
from awacate.system.model.model import Model

from . import decisions
from .file import DeskError, as_json, languages, one, revise, settings


@attrs.frozen
class Category:
    label: str
    name: str
    keywords: list[str]
    concept: Concept | None


class Categories:
    """As they stood when they were read."""

    def __init__(self, db: Connection) -> None:
        self.revision = settings.get(db, "revision", 0)
        self._languages, decode = (*languages(db)[:1], "en"), msgspec.json.Decoder(Concept).decode
        self.by_label: dict[str, Category] = {}
        self._labels: dict[str, str] = {}
        for label, key, keywords, concept, merged_into in db.execute(
            "SELECT label, key, keywords, concept, merged_into FROM categories ORDER BY number"
        ):
            self._labels[key] = merged_into or label
            if not merged_into:
                concept = concept and decode(concept)
                name = (
                    concept.names[self.language_of(concept)] if concept and concept.names else label
                )
                self.by_label[label] = Category(label, name, json.loads(keywords), concept)

    def fresh(self, db: Connection) -> "Categories":
        """These, unless they have changed."""
        return self if self.revision == settings.get(db, "revision", 0) else Categories(db)

    def language_of(self, concept: Concept) -> str:
        """That of the name to show: of most documents, else English, else any."""
        return next((c for c in (*self._languages, *concept.names) if c in concept.names), "und")

    def current(self, label: str) -> str | None:
        """The label that this one goes by now, in whatever way it is written."""
        if found := self._labels.get(label_key(label)):
            return found
        concept = self._scheme.find([label])[0].get(label)
        return self._of_concept[concept] if concept else None

    def required(self, labels: Iterable[str]) -> list[str]:
        """A mistyped label must not become a category."""
        found = []
        for label in labels:
            if not (current := self.current(label)):
                near = get_close_matches(label[:80], self.by_label, n=1)
                advice = f"Did you mean {near[0]!r}?" if near else "Add it at the desk first."
                raise DeskError(f"there is no category {label[:80]!r}. {advice}")
            found.append(current)
        return found

    def name(self, label: str) -> str:
        current = self.current(label)
        return self.by_label[current].name if current else label

    def search(self, typed: str, most: int) -> list[Category]:
        """Those that have every word, in any language. Names that start so come first."""
        start = _folded(typed.strip())
        words, found = start.split(), self._searched
        for word in words:
            found = [entry for entry in found if word in entry[1]]
        if not words:
            return [category for category, _ in found[:most]]
        exact, opening = f"\n{start}\n", f"\n{start}"

        def rank(entry: tuple[Category, str]) -> tuple[bool, bool, bool, int]:
            category, text = entry
            return (
                exact not in text,
                not text.startswith(opening),
                opening not in text,
                len(category.name),
            )

        return [category for category, _ in nsmallest(most, found, rank)]

    @cached_property
    def _searched(self) -> list[tuple[Category, str]]:
        def spellings(own: Category) -> list[str]:
            others = [*own.concept.names.values(), *own.concept.synonyms] if own.concept else []
            return ["", own.name, *others, own.label, *own.keywords, ""]

        return [(own, _folded("\n".join(spellings(own)))) for own in self.by_label.values()]

    @cached_property
    def _of_concept(self) -> dict[Concept, str]:
        return {own.concept: label for label, own in self.by_label.items() if own.concept}

    @cached_property
    def _scheme(self) -> Scheme:
        return Scheme(list(self._of_concept), None)


def ensure(db: Connection, known: Categories, labels: Iterable[str]) -> dict[str, str]:
    """Add those that are new. Returns the category of each."""
    found = {}
    for label in dict.fromkeys(labels):
        found[label] = known.current(label) or _insert(db, label)
    return found


def add(db: Connection, typed: Iterable[tuple[str, Sequence[str] | None]]) -> list[str]:
    """Add categories by name. Any keywords replace those that one had."""
    known, labels = Categories(db), []
    for name, keywords in typed:
        name = _checked(name)
        if not (label := known.current(name)) or _was_merged(db, name):
            db.execute(
                "DELETE FROM categories WHERE key = ? AND merged_into NOT NULL", [label_key(name)]
            )
            label = _insert(db, name)
        if keywords is not None:
            kept = as_json([word.strip() for word in keywords if word.strip(" *")])
            db.execute("UPDATE categories SET keywords = ? WHERE key = ?", (kept, label_key(label)))
        labels.append(label)
    revise(db)
    return labels


def load_vocabulary(db: Connection, scheme: Scheme) -> None:
    """Categories that it has get its names. Its other entries are added, unless retired."""
    rows = db.execute("SELECT label, concept FROM categories").fetchall()
    ids = {label: json.loads(concept)["id"] if concept else label for label, concept in rows}
    found = scheme.find(ids.values())[0]
    labels = {found[id]: label for label, id in ids.items() if id in found}
    kind = scheme.find(ids)[1] if labels else "id"
    wanted = [own for own in scheme.concepts if own in labels or not own.retired]
    changed = db.executemany(
        """
        INSERT INTO categories (label, key, concept) VALUES (?, ?, ?)
        ON CONFLICT (key) DO UPDATE SET concept = excluded.concept
        WHERE concept IS NOT excluded.concept
        """,
        (
            (label, label_key(label), msgspec.json.encode(own).decode())
            for own in wanted
            for label in [labels.get(own) or scheme.spelling(own, kind)]
        ),
    ).rowcount
    if scheme.separator not in (None, settings.get(db, "hierarchy_separator")):
        settings.put(db, "hierarchy_separator", scheme.separator)
        changed += 1
    if changed > 0:
        revise(db)


def add_from_model(db: Connection, model: Model) -> None:
    """Its labels, with their names if it has any and the desk has none."""
    ensure(db, Categories(db), model.learnt_labels)
    taxonomy = model.state.taxonomy
    if taxonomy and not one(db, "SELECT 1 FROM categories WHERE concept NOT NULL"):
        load_vocabulary(db, taxonomy.to_scheme())


def rename(db: Connection, label: str, name: str, who: str) -> None:
    """One from a vocabulary keeps its label, by which other systems know it."""
    known, name = Categories(db), _checked(name)
    category = known.by_label[known.required([label])[0]]
    if known.current(name) not in (None, category.label) and not _was_merged(db, name):
        raise DeskError(f"there is a category {name!r} already. Merge the two, if they are one.")
    key = label_key(category.label)
    if concept := category.concept:
        concept.names[known.language_of(concept)] = name
        renamed = msgspec.json.encode(concept).decode()
        db.execute("UPDATE categories SET concept = ? WHERE key = ?", (renamed, key))
        revise(db)
    elif name != category.label:
        # It keeps its place, and so its key on the page. The old name is left to lead to it.
        db.execute("DELETE FROM categories WHERE key = ? AND key != ?", (label_key(name), key))
        db.execute(
            "UPDATE categories SET label = ?, key = ? WHERE key = ?", (name, label_key(name), key)
        )
        db.execute(
            "INSERT OR IGNORE INTO categories (label, key, merged_into) VALUES (?, ?, ?)",
            (category.label, key, name),
        )
        _move(db, category.label, name, who)


def merge(db: Connection, label: str, into: str, who: str) -> None:
    known = Categories(db)
    old, new = (known.by_label[own] for own in known.required([label, into]))
    if old is new:
        raise DeskError("a category cannot be merged into itself. Choose another.")
    keywords = as_json([*dict.fromkeys(new.keywords + old.keywords)])
    db.execute("UPDATE categories SET keywords = ? WHERE key = ?", (keywords, label_key(new.label)))
    db.execute(
        "UPDATE categories SET merged_into = ? WHERE key = ?", (new.label, label_key(old.label))
    )
    _move(db, old.label, new.label, who)


def remove(db: Connection, label: str) -> None:
    (label,) = Categories(db).required([label])
    if one(db, "SELECT 1 FROM assignments WHERE label = ?", label):
        raise DeskError(f"{label!r} has documents. Relabel those first, or merge it into another.")
    db.execute("DELETE FROM categories WHERE label = ?1 OR merged_into = ?1", [label])
    revise(db)


def _move(db: Connection, old: str, new: str, who: str) -> None:
    """Each document gets a decision of its own, so that a content system hears of the change."""
    db.execute("UPDATE categories SET merged_into = ? WHERE merged_into = ?", (new, old))
    rows = db.execute(
        """
        SELECT d.number, s.labels, s.given_by, coalesce(s.origin, s.number) FROM assignments a
        JOIN documents d ON d.number = a.document JOIN decisions s ON s.number = d.decision
        WHERE a.label = ?
        """,
        [old],
    )
    moved = [
        decisions.Decision(number, [new if a == old else a for a in json.loads(labels)], *rest)
        for number, labels, *rest in rows
    ]
    decisions.record(db, who, "merge", moved)
    revise(db)


def _insert(db: Connection, label: str) -> str:
    """Returns it as it is kept, as it may be there already in another spelling."""
    key = label_key(label)
    if db.execute(
        "INSERT OR IGNORE INTO categories (label, key) VALUES (?, ?)", (label, key)
    ).rowcount:
        revise(db)
    return str(one(db, "SELECT coalesce(merged_into, label) FROM categories WHERE key = ?", key))


def _was_merged(db: Connection, name: str) -> bool:
    return bool(one(db, "SELECT merged_into FROM categories WHERE key = ?", label_key(name)))


def _checked(name: str) -> str:
    if not (checked := to_name(" ".join(name.split()))):
        raise DeskError("a category needs a name.")
    return checked


def _folded(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return (
        text.casefold()
        if text.isascii()
        else "".join(c for c in decomposed if not unicodedata.combining(c))
    )
