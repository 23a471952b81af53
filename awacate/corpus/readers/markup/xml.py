"""XML: the news formats with no options, and any other schema through XPath."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

import attrs
from lxml import etree

from awacate.components import hooks
from awacate.corpus.io.source import Source
from awacate.corpus.readers.base import Reader, Record
from awacate.corpus.records.fields import simplified
from awacate.corpus.records.markup import Element, local_name, text_of
from awacate.errors import counted, few

from . import news, schema, stream

_NAME = re.compile(r"[\w.-]+")
_PLAIN_PATH = re.compile(r"(\.?//?)?([\w.-]+/)*([\w.-]+)")
_OUTWARDS = re.compile(r"^/|\.\.|ancestor|parent::|following|preceding")
_PATIENCE = 200
"""A field's XPath is taken to be wrong if it matches nothing in this many documents."""


@attrs.frozen
class XML(Reader, name="xml"):
    """One article or many, with or without a root. The field options and --record take XPath."""

    suffixes = (".rss", ".atom", ".nitf", ".rdf")

    def records(self, source: Source) -> Iterator[Record]:
        elements, fields_of = _documents(source)
        named = [
            (role, path) for role, paths in source.options.named_fields.items() for path in paths
        ]
        unmatched, found = {path for _, path in named}, {}

        @lru_cache(maxsize=32)
        def of_parent(parent: Element, path: str, role: str) -> Any:
            """Once for all its documents, as each search would pass over all of them."""
            return _value(parent, path[1:], role, {}, source)

        for number, element in enumerate(elements, 1):
            found = fields_of(element)
            own = {
                path: of_parent(element.getparent(), path, role)
                if path.startswith("../") and "|" not in path
                else _value(element, path, role, found, source)
                for role, path in named
            }
            unmatched -= {path for path, value in own.items() if value is not None}
            if unmatched and number == _PATIENCE:
                break
            yield found | own if own else found
        if unmatched and found:
            raise source.error(
                f"{few(sorted(unmatched))} matches nothing in a document. Found: {few(found, 30)}. "
                "Give one of those or an XPath, and check `record=`."
            )

    def recognises(self, source: Source) -> bool:
        return bool(re.match(r"<[?!\w]", source.opening))


def _documents(source: Source) -> tuple[Iterator[Element], Callable[[Element], news.Fields]]:
    blocks = stream.prepared(source)
    opening = list(islice(blocks, 3))
    root = stream.tree(opening, source)
    known = news.format_of(root)
    if not len(root):
        return iter(()), schema.fields_of
    path = source.options.record
    steps = re.findall(_NAME, path.lstrip(".")) if path else []
    names = steps[-1:] or ([known.record] if known else schema.record_names(root))
    paths = [path for given in source.options.named_fields.values() for path in given]
    elements: Iterator[Element]
    is_plain = not path or _PLAIN_PATH.fullmatch(path)
    if is_plain and not any(_OUTWARDS.search(_within(one, names[0])) for one in paths):
        found = stream.elements(chain(opening, blocks), [f"{{*}}{one}" for one in names], source)
        elements = (element for element in found if _is_under(element, steps[:-1]))
    else:  # A condition, or a field outside its document, may look anywhere in the tree.
        whole = stream.tree(chain(opening, blocks), source)
        anchored = (
            _anchored(path) if path else "|".join(f"//*[local-name()='{one}']" for one in names)
        )
        elements = (one for one in _evaluate(whole, anchored, source) if etree.iselement(one))
    elements = _placed(elements, path or ", ".join(names), source)
    if not known or (is_plain and names != [known.record]):
        return elements, schema.fields_of
    source.format = known.name
    if known.only and not path:
        elements = _only(elements, known, source)
    return elements, partial(known.fields_of, names=source.label_names)


def _only(elements: Iterator[Element], known: news.Format, source: Source) -> Iterator[Element]:
    others = 0
    for element in elements:
        if news.xpath(known.only)(element):
            yield element
        else:
            others += 1
    if others:
        hooks.notice(
            f"{source.name}: passing over {counted(others, 'other record')}, such as pages and "
            f"menus. `record={known.record}` reads them all."
        )


def _placed(elements: Iterator[Element], path: str, source: Source) -> Iterator[Element]:
    source.record, found = path, False
    for element in elements:
        source.line, found = element.sourceline, True
        yield element
    if not found:
        raise source.error(f"`record={path!r}` matches no element. Name a document's element.")


def _is_under(element: Element, parents: list[str]) -> bool:
    return (
        not parents
        or [local_name(a) for a in element.iterancestors()][: len(parents)] == parents[::-1]
    )


def _anchored(path: str) -> str:
    """The XPath, made absolute under the root that `stream.prepared` adds."""
    return (
        path
        if path.startswith(("//", "(", "."))
        else f"/*{path}"
        if path[0] == "/"
        else f"//{path}"
    )


def _value(element: Element, path: str, role: str, usual: news.Fields, source: Source) -> Any:
    """What a field option means in one document: a name in any case, or an XPath."""
    found = _evaluate(element, _within(path, local_name(element)), source)
    if not found and _NAME.fullmatch(path) and path.strip("."):
        for name, value in usual.items():
            if simplified(name) == simplified(path):
                return value
        # A dot may be part of a name, as in NITF, or part the steps, as in other nested records.
        found = element.findall(f".//{{*}}{path}") or element.findall(
            "/".join(f"{{*}}{step}" for step in path.split(".") if step)
        )
    if role == "label":
        labels = (schema.labels_of(one) if etree.iselement(one) else [str(one)] for one in found)
        return list(chain.from_iterable(labels)) if found else None
    texts = [text_of(one) if etree.iselement(one) else str(one) for one in found]
    return "\n".join(texts if role == "text" else texts[:1]) if texts else None


@lru_cache(maxsize=64)
def _within(path: str, record: str) -> str:
    """Make an absolute XPath relative to the current document."""
    path = re.sub(rf"(^|(?<=[|(,]))\s*/+([\w.-]+/)*{re.escape(record)}(?=/)", ".", path)
    path = re.sub(r"(^|(?<=[|(,]))\s*//", "descendant-or-self::node()/", path)
    return f"/*{path}" if path.startswith("/") else path


def _evaluate(element: Element, path: str, source: Source) -> list[Any]:
    prefixes = {}
    if ":" in path.replace("::", ""):
        prefixes = {k: v for node in element.iter() for k, v in node.nsmap.items() if k}
    try:
        found = _compiled(path, tuple(prefixes.items()))(element)
    except etree.XPathError as error:
        raise source.error(f"{path!r} is not an XPath that works here: {error}. Mend it.") from None
    return found if isinstance(found, list) else [found] if found != "" else []


@lru_cache(maxsize=64)
def _compiled(path: str, prefixes: tuple[tuple[str, str], ...]) -> Any:
    return etree.XPath(path, namespaces=dict(prefixes), smart_strings=False, regexp=False)
