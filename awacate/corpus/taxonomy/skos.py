"""Vocabularies in SKOS."""

from typing import Any

from awacate.corpus.io.compression import as_file
from awacate.corpus.io.source import Source
from awacate.errors import CorpusError, needing

from .concept import Concept

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_RETIRED = "http://www.w3.org/2002/07/owl#deprecated", "http://cv.iptc.org/newscodes/ikos/retired"
_SUFFIXES = (
    ".ttl",
    ".nt",
    ".n3",
    ".nq",
    ".trig",
    ".rdf",
    ".owl",
    ".xml",
    ".skos",
    ".jsonld",
    ".json",
)


def is_rdf(source: Source) -> bool:
    return source.suffix in _SUFFIXES or _SKOS.encode() in source.start


def read_skos(source: Source) -> list[Concept]:
    with needing("skos", f"reading {source.name}", CorpusError):
        from pyoxigraph import RdfFormat, parse
    opening = source.start.removeprefix(b"\xef\xbb\xbf").lstrip()
    syntax = RdfFormat.N_QUADS if source.suffix == ".nq" else RdfFormat.TRIG
    if opening.startswith((b"<?xml", b"<rdf:", b"<!")):
        syntax = RdfFormat.RDF_XML
    elif opening.startswith((b"{", b"[")):
        syntax = RdfFormat.JSON_LD
    file = as_file(source.utf8_chunks())
    try:
        return _concepts(parse(file, syntax, base_iri="file:///", lenient=True))
    except (SyntaxError, ValueError) as error:
        if isinstance(error, CorpusError):
            raise
        raise CorpusError(
            f"{source.name} cannot be read as {syntax.name}: {str(error)[:300]}. Mend it there, or "
            "give a table of label, name and parent."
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
