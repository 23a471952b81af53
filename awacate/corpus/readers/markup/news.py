"""The fields of the news formats: NITF, NewsML-G2, RSS and Atom."""

from collections.abc import Callable
from typing import Any

from .text import Element, text_of

Fields = dict[str, Any]
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_ATOM = "{http://www.w3.org/2005/Atom}"
_CONTENT = "{http://purl.org/rss/1.0/modules/content/}encoded"
_TOPIC_TYPES = (None, "cpnat:abstract")
"""The other subjects of NewsML-G2 are people, places, teams and events."""


def _nitf(story: Element) -> Fields:
    subjects = story.findall("{*}head/{*}tobject/{*}tobject.subject")
    standard = [s for s in subjects if s.get("tobject.subject.ipr", "IPTC") == "IPTC"] or subjects
    return {
        "id": _attribute(story, ".//{*}doc-id", "id-string"),
        "title": _text(story, ".//{*}hl1", "{*}head/{*}title"),
        "text": "\n".join(
            filter(None, map(text_of, _all(story, ".//{*}abstract", ".//{*}body.content")))
        ),
        "labels": [
            s.get("tobject.subject.type") or s.get("tobject.subject.refnum") for s in standard
        ]
        or None,
        "date": _attribute(story, ".//{*}date.issue", "norm")
        or _attribute(story, ".//{*}pubdata", "date.publication"),
    }


def _newsml(item: Element) -> Fields:
    subjects = [
        s for s in item.findall("{*}contentMeta/{*}subject") if s.get("type") in _TOPIC_TYPES
    ]
    bodies = ".//{*}body.content", ".//{*}body", ".//{*}inlineXML", ".//{*}inlineData"
    return {
        "id": item.get("guid"),
        "title": _text(item, "{*}contentMeta/{*}headline", ".//{*}hl1"),
        "text": _text(item, *bodies, "{*}contentMeta/{*}description"),
        "labels": [_text(subject, "{*}name") or subject.get("qcode") for subject in subjects]
        or None,
        "language": _attribute(item, "{*}contentMeta/{*}language", "tag") or item.get(_LANGUAGE),
        "date": _text(item, ".//{*}contentCreated", ".//{*}firstCreated", ".//{*}versionCreated"),
    }


def _rss(item: Element) -> Fields:
    # The channel's language is left out: it is the site's, and a bilingual site has one channel.
    return {
        "id": _text(item, "guid", "link"),
        "title": _text(item, "title"),
        "text": _text(item, _CONTENT, "description"),
        "labels": list(map(text_of, _all(item, "category", "{*}subject"))) or None,
        "language": _text(item, "{*}language"),
        "date": _text(item, "pubDate", "{*}date"),
    }


def _atom(entry: Element) -> Fields:
    return {
        "id": _text(entry, "{*}id"),
        "title": _text(entry, "title", f"{_ATOM}title"),
        "text": _text(entry, "content", f"{_ATOM}content", "summary", f"{_ATOM}summary"),
        "labels": [c.get("label") or c.get("term") for c in entry.findall("{*}category")] or None,
        "language": entry.get(_LANGUAGE),
        "date": _text(entry, "{*}published", "{*}updated"),
    }


FORMATS: dict[str, tuple[str, Callable[[Element], Fields]]] = {
    "nitf": ("nitf", _nitf),
    "newsItem": ("newsItem", _newsml),
    "newsMessage": ("newsItem", _newsml),
    "rss": ("item", _rss),
    "RDF": ("item", _rss),
    "feed": ("entry", _atom),
}
"""By the element that shows the format: the element of a document, and how to read it."""


def _all(element: Element, *paths: str) -> list[Element]:
    return [found for path in paths for found in element.findall(path)]


def _text(element: Element, *paths: str) -> str:
    """That of the first path that has any."""
    found = (text_of(one) for path in paths for one in element.iterfind(path))
    return next(filter(None, found), "")


def _attribute(element: Element, path: str, name: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get(name)
