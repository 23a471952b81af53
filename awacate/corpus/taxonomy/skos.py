"""Vocabularies in SKOS."""

import re
from typing import Any

from awacate.corpus.io.source import Source
from awacate.errors import CorpusError, needing
from awacate.runtime.memory import MB

from .concept import Concept

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_RETIRED = "http://www.w3.org/2002/07/owl#deprecated", "http://cv.iptc.org/newscodes/ikos/retired"
_SYNTAXES = {".ttl": "trig", ".nt": "trig", ".n3": "trig", ".trig": "trig", ".nq": "nq"}
_SYNTAXES |= {".jsonld": "jsonld", ".json": "jsonld"}
_DECLARATION = re.compile(rb"\s*<\?xml[^>]*>")
_BYTES, _SECONDS, _GROWTH = 1000 * MB, 30, 20


def is_rdf(source: Source) -> bool:
    if source.suffix in (".csv", ".tsv", ".xlsx"):
        return False
    return source.suffix in (*_SYNTAXES, ".rdf", ".owl", ".xml") or _SKOS.encode() in source.start


def read_skos(source: Source) -> list[Concept]:
    """In another process, as the parser crashes on a file that nests or expands without end."""
    from awacate.runtime.confinement import ExceededError, confined

    data = b"".join(source.utf8_chunks())
    syntax = _SYNTAXES.get(source.suffix, "jsonld" if source.opening.startswith("{") else "trig")
    if source.opening.startswith(("<?xml", "<rdf:", "<!")):  # It is in UTF-8 by now.
        syntax, data = "rdf", _DECLARATION.sub(b"", data, count=1)
    seconds, size = _SECONDS + len(data) // MB, _BYTES + _GROWTH * len(data)
    try:
        return confined(_parsed, data, syntax, source.name, seconds=seconds, size=size)
    except ExceededError:
        raise CorpusError(
            f"{source.name} nests or expands too far: it is over the limit of {size // MB:,} MB of "
            f"memory or {seconds} s to read. Save it as plain Turtle, or as a table."
        ) from None


def _parsed(data: bytes, extension: str, name: str) -> list[Concept]:
    with needing("skos", f"reading {name}", CorpusError):
        from pyoxigraph import RdfFormat, parse
    syntax = RdfFormat.from_extension(extension)
    try:
        return _concepts(parse(data, syntax, base_iri="file:///", lenient=True))
    except (SyntaxError, ValueError) as error:
        raise CorpusError(
            f"{name} cannot be read as {syntax and syntax.name}: {str(error)[:300]}. Mend it "
            "there, or give a table of label, name and parent."
        ) from None


def _concepts(triples: Any) -> list[Concept]:
    found: dict[str, Concept] = {}
    types: dict[str, set[str]] = {}
    forms, labels = {}, []

    def concept(id: str) -> Concept:
        return found.get(id) or found.setdefault(id, Concept(id))

    def name(subject: str, kind: str, literal: Any) -> None:
        if kind == "prefLabel":
            concept(subject).add_name(literal.value, getattr(literal, "language", None))
        else:
            concept(subject).synonyms.append(literal.value)

    for triple in triples:
        predicate, value = triple.predicate.value, getattr(triple.object, "value", "")
        subject, kind = triple.subject.value, predicate.removeprefix(_SKOS)
        if kind in ("prefLabel", "altLabel", "hiddenLabel"):
            name(subject, kind, triple.object)
        elif kind == "broader":
            concept(subject).parents.append(value)
        elif kind == "narrower":
            concept(value).parents.append(subject)
        elif kind == "notation":
            concept(subject).codes.setdefault("notation", value)
        elif predicate == _TYPE:
            types.setdefault(subject, set()).add(value)
        elif predicate in _RETIRED or predicate.endswith("#retired"):
            concept(subject).retired = value not in ("false", "0")
        elif predicate == f"{_XL}literalForm":
            forms[subject] = triple.object
        elif predicate in (f"{_XL}prefLabel", f"{_XL}altLabel"):
            labels.append((subject, predicate.removeprefix(_XL), value))
    for subject, kind, label in labels:
        if label in forms:
            name(subject, kind, forms[label])
    for own in found.values():  # RDF has no order, so that of the file must not matter.
        own.parents = sorted(set(own.parents))
    # Schemes and collections have names too. A concept may have no type, or only one of its own.
    others = {f"{_SKOS}{kind}" for kind in ("ConceptScheme", "Collection", "OrderedCollection")}
    linked = {id for own in found.values() if own.parents for id in (own.id, *own.parents)}
    concepts = {id for id in found if f"{_SKOS}Concept" in types.get(id, ())}
    kept = (concepts | linked) if concepts else found
    return [
        found[id] for id in sorted(kept) if id in found and others.isdisjoint(types.get(id, ()))
    ]
