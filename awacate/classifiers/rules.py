"""An editor's rules: words, phrases and field values for each label."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any, ClassVar

import attrs
import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array, vstack

from awacate.components.component import State
from awacate.components.options import OrFile, option
from awacate.corpus import label_key
from awacate.errors import ConfigError
from awacate.learners.base import Meaning
from awacate.matrices import Array, Matrix
from awacate.text import Batch
from awacate.text.phrase_search import PhraseSearch

from .base import Classifier
from .documents import Documents

_IN_THE_TEXT = ("word", "keyword", "phrase", "text")
_STAR_INSIDE = re.compile(r"\*\w")


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.replace("\r\n", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(
            f'{error}. Write a line such as ["arts and books"] for each label, and below it '
            'words = ["novel", "film festival"], with straight quotes.'
        ) from None


@attrs.frozen
class Rules(Classifier, name="rules"):
    """A label scores 1 for each of its words, phrases and field values that a document has.

    Case and accents do not matter, and a word that ends in * stands for all that start so. A
    document that matches no rule has no evidence.
    """

    gives: ClassVar[Meaning] = "margin"

    rules: Annotated[dict[str, Any], OrFile(_parse, "a table, or a TOML file")] = option(
        attrs.Factory(dict),
        "For each label, a table of `words` and of the values of any field, or a list of words.",
    )

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        if not list(self._each_rule()):
            raise ConfigError('the classifier rules needs rules, as in rules = "rules.toml".')

    @property
    def known_labels(self) -> Sequence[str]:
        return list(self.rules)

    @property
    def document_fields(self) -> Sequence[str]:
        return list(dict.fromkeys(field for _, field, _ in self._each_rule() if field))

    def precompute(self, documents: Documents) -> None:
        self._matches(documents, None)

    def fit(self, documents: Documents, y: Matrix, names: Sequence[str], rng: Generator) -> State:
        return {"names": list(names)}

    def prepare(self, state: State) -> State:
        columns = {label_key(name): column for column, name in enumerate(state["names"])}
        owners = [columns[label_key(label)] for label, _, _ in self._each_rule()]
        entries = np.ones(len(owners)), owners, np.arange(len(owners) + 1)
        return {
            "labels": csr_array(entries, (len(owners), len(columns))),
            "matcher": _Matcher(self),
        }

    def score(self, documents: Documents, state: State) -> Array:
        documents = Documents.of(documents)
        matches = self._matches(documents, state["matcher"])
        scores = (matches @ state["labels"]).toarray()
        # With many labels, a match says nothing against the others.
        speaks = scores > 0 if documents.multi_label else scores.any(axis=1, keepdims=True)
        return np.where(speaks, scores, -np.inf)

    def feature_count(self, state: State) -> int:
        return len(list(self._each_rule()))

    def _matches(self, documents: Documents, matcher: "_Matcher | None") -> Matrix:
        """Boolean, documents by rules."""

        def match(some: Documents) -> tuple[Array, Matrix]:
            batches = (some.batch(*own) for own in some.batch_rows(by_language=False))
            found = list(map((matcher or _Matcher(self)).match, batches))
            return some.rows, csr_array(vstack(found))

        rows, matches = documents.once(self, match)
        return matches[rows.searchsorted(documents.rows)]

    def _each_rule(self) -> Iterator[tuple[str, str | None, str]]:
        """Its label, its field or `None` for the text, and its value."""
        for label, table in self.rules.items():
            for key, values in (table if isinstance(table, dict) else {"words": table}).items():
                for value in values if isinstance(values, list | tuple) else [values]:
                    field = None if key.lower().removesuffix("s") in _IN_THE_TEXT else key
                    if not isinstance(value, str | int) or not str(value).strip(" *"):
                        raise ConfigError(
                            f"the rules of {label!r}: {key} must list texts, not {value!r}. Put a "
                            "label with a dot in quotes."
                        )
                    if not field and _STAR_INSIDE.search(str(value)):
                        raise ConfigError(
                            f"the rules of {label!r}: in {value!r}, a * can only end a word."
                        )
                    for one in [str(value)] if field else re.split("[,;\n]", str(value)):
                        if one.strip():
                            yield label, field, one


class _Matcher:
    def __init__(self, rules: Rules) -> None:
        listed = list(rules._each_rule())
        self._search = PhraseSearch(["" if field else value for _, field, value in listed])
        for (label, field, value), words in zip(listed, self._search.phrases, strict=True):
            if not field and not words:
                raise ConfigError(f"the rules of {label!r}: {value!r} has no word. Remove it.")
        self._by_value: dict[str, dict[str, list[int]]] = defaultdict(partial(defaultdict, list))
        for number, (_, field, value) in enumerate(listed):
            if field:
                self._by_value[field][label_key(value)].append(number)
        self._count = len(listed)

    def match(self, batch: Batch) -> Matrix:
        found = self._search.find(batch) | {
            (row, rule)
            for field, rules in self._by_value.items()
            for row, document in enumerate(batch.documents)
            for value in document.values(field)
            for rule in rules.get(label_key(value), ())
        }
        rows, rules = np.array(list(found), int).reshape(-1, 2).T
        return csr_array((np.ones(len(rows), bool), (rows, rules)), (len(batch), self._count))
