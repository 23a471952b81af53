"""Finds which field of a record plays which role: text, title, label, id, and so on."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from awacate.corpus.options import ReadOptions
from awacate.errors import few

_USUAL_NAMES = {
    "text": (
        "text",
        "body content contents fulltext bodytext articletext texto cuerpo contenido texte corps "
        "contenu inhalt testua",
        "article document sentence message review comment tweet story post articulo documento "
        "noticia mensaje frase phrase artikel dokument nachricht satz",
        "articlebody articlecontent storybody storytext newsbody newstext postcontent maintext",
        "description abstract summary descripcion resumen resume beschreibung zusammenfassung",
    ),
    "title": ("title", "headline heading titulo titular titre titel uberschrift izenburua"),
    "label": (
        "label labels",
        "category categories class classes section sections topic topics etiqueta etiquetas "
        "categoria categorias clase seccion tema temas etiquette etiquettes categorie classe "
        "rubrique kategorie kategorien klasse rubrik ressort thema etiketa kategoria",
        "tag tags target sentiment intent genre theme",
        "cats subjects subjecturis",
    ),
    "id": ("id", "docid documentid articleid identifier uid uuid guid", "idx indexid"),
    "language": ("language", "lang languagecode idioma lengua langue sprache hizkuntza"),
    "date": (
        "date",
        "published publishedat pubdate publicationdate fecha datum",
        "datetime timestamp created createdat",
    ),
    "group": ("group", "groupid"),
}
"""For each role, groups of names in order of preference. Names in one group are equal."""
VAGUE = 2
"""The rank of the names that may well be something else's."""

_RANKS = {
    name: (role, rank)
    for role, ranks in _USUAL_NAMES.items()
    for rank, names in enumerate(ranks)
    for name in names.split()
}


class FieldError(ValueError):
    """A role has no field, or more than one."""


@lru_cache(maxsize=4096)
def simplified(name: object) -> str:
    """A name without its case, accents, spaces, punctuation and remarks in brackets."""
    return re.sub(r"\([^()]*\)|[\W_]", "", unicodedata.normalize("NFKD", str(name)).casefold())


def usual_role(name: str) -> str | None:
    """The role that a field of this name plays, unless the user says otherwise."""
    return _RANKS.get(simplified(name), (None, 0))[0]


def named_field(role: str, name: str, found: Sequence[str], paths: list[str]) -> str:
    """The field that the user means by a name or a position."""
    if name in found:
        return name
    alike = [field for field in found if simplified(field) == simplified(name)]
    alike = alike or [path for path in paths if simplified(path) == simplified(name)]
    if len(alike) == 1:
        return alike[0]
    if name.isdecimal() and 1 <= int(name) <= len(found):
        return found[int(name) - 1]
    raise FieldError(
        f"{'several fields could be' if alike else 'there is no field'} {name!r}. "
        f"{_listed([*found, *paths])} Give one of them to `{role}_field=`."
    )


def usual_fields(role: str, found: Sequence[str], options: ReadOptions) -> list[str]:
    """The fields whose names fit a role best."""
    fitting = ranked(role, found, options)
    return [field for field in fitting if rank(field) == rank(fitting[0])]


def ranked(role: str, found: Sequence[str], options: ReadOptions) -> list[str]:
    """All that fit a role, the best first, except those that the user gave another."""
    taken = {simplified(name) for names in options.named_fields.values() for name in names}
    fitting = (
        field
        for position, field in enumerate(found, 1)
        if usual_role(field) == role and taken.isdisjoint([simplified(field), str(position)])
    )
    return sorted(fitting, key=rank)


def rank(name: str) -> int:
    return _RANKS.get(simplified(name), (None, 0))[1]


def missing(role: str, found: Sequence[str]) -> FieldError:
    return FieldError(
        f"cannot tell which field holds the {role}. {_listed(found)} Add `{role}_field=NAME`, "
        "or a position from 1 if there is no header."
    )


def ambiguous(role: str, rivals: Sequence[str], found: Sequence[str]) -> FieldError:
    return FieldError(
        f"{' or '.join(map(repr, rivals))} could hold the {role}. {_listed(found)} "
        f"Add `{role}_field=NAME`."
    )


def _listed(found: Sequence[str]) -> str:
    names = [name if len(name) <= 40 else f"{name[:40]}..." for name in map(str, found)]
    return f"Found: {few(names, 30) or 'no fields'}."
