"""Tells what each column of a vocabulary's table is, by its heading."""

import re
from typing import NamedTuple

from awacate.corpus.languages import language_code
from awacate.corpus.records.fields import simplified

_WORDS = {
    "parent": "parent parents broader padre",
    "retired": "retired deprecated",
    "id": "id uri url key code codigo kodea qcode notation slug",
    "synonym": "synonym synonyms alt altlabel altlabels alias aliases",
    "name": "name pref preflabel title term nombre izena",
    "label": "label category categoria subject topic section etiqueta",
    "description": "description descripcion",
}
"""A heading has the first role that any of its words has."""
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])")
_IN_BRACKETS = re.compile(r"(.*)\(([\w-]+)\)")
_LEVEL = re.compile(r"level\d+newscode")


class Column(NamedTuple):
    role: str
    """`id`, `name`, `parent`, `synonym`, `retired`, IPTC's `level`, or empty if it is not read."""
    language: str | None = None


def columns_of(header: list[str]) -> list[Column]:
    """A column such as `label` is the id where there is no other, and else the name."""
    columns = list(map(_column, header))
    roles = {column.role for column in columns}
    if "id" not in roles and roles & {"label", "name"}:
        plain = [
            n for role in ("label", "name") for n, own in enumerate(columns) if own == (role, None)
        ]
        columns[(plain or [0])[0]] = Column("id")
    has_names = any(own.role == "name" or (own.role == "label" and own.language) for own in columns)
    is_named = has_names or any(own.role == "label" for own in columns)
    settled = {"label": "id" if has_names else "name", "description": "" if is_named else "name"}
    return [
        Column("name", language)
        if role == "label" and language
        else Column(settled.get(role, role), language)
        for role, language in columns
    ]


def count_known(row: list[str]) -> int:
    return sum(_column(cell).role not in ("", "description") for cell in row if len(cell) < 40)


def _column(heading: str) -> Column:
    if _LEVEL.fullmatch(simplified(heading)):
        return Column("level")
    language = None
    if bracketed := _IN_BRACKETS.fullmatch(heading):
        heading, language = bracketed.groups()
    words = [simplified(word) for word in _WORD.findall(heading)]
    role = next((r for r, own in _WORDS.items() if set(own.split()) & set(words)), "")
    if not role:
        return Column("name", heading) if _is_language(heading) else Column("")
    usual = {word for own in _WORDS.values() for word in own.split()}
    language = language or next((word for word in words if word not in usual), None)
    return Column(role, language if language and _is_language(language) else None)


def _is_language(name: str) -> bool:
    """One of the widely written, which have two letters. Many words are the names of others."""
    code = language_code(name) if name else None
    return name == "dk" or (code is not None and len(code) == 2)
