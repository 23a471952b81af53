"""Parses XML piece by piece, with or without a root, and never looks outside the file."""

import re
from collections.abc import Iterable, Iterator
from html.entities import name2codepoint
from itertools import chain

from lxml import etree

from awacate.corpus.io.source import Source
from awacate.corpus.limits import MOST_DOCUMENT_BYTES, too_large
from awacate.corpus.records.markup import Element

_PROLOGUE = re.compile(rb"<\?xml\s[^>]*>|<!DOCTYPE[^>[]*(?:\[(.*?)\]\s*)?>", re.DOTALL)
_DEFAULT_NAMESPACE = re.compile(rb"xmlns\s*=\s*(?:\"[^\"<]*\"|'[^'<]*')")
_HTML_ENTITY = re.compile(rb"&(?!amp;|lt;|gt;|quot;)([A-Za-z]\w{1,7});")
_LONGEST_TAG = 4096


def prepared(source: Source) -> Iterator[bytes]:
    """The file's UTF-8 under one more root, with every line where it was.

    Default namespaces go, so that an XPath needs no prefix. HTML's entities, which news DTDs
    declare, are spelt as numbers, as no DTD is fetched. The file's own entities are kept.
    """
    blocks = _whole_tags(source.utf8_chunks())
    first = next(blocks, b"")
    own = next((found[1] for found in _PROLOGUE.finditer(first) if found[1]), b"")
    own = re.sub(rb"%\w+;|\s", b" ", own)  # A parameter entity would be another file.
    opening = b"<!DOCTYPE file [%s]><file>" % own if own else b"<file>"
    for block in chain([first], blocks):
        if b"<?xml" in block or b"<!DOCTYPE" in block:
            block = _PROLOGUE.sub(lambda found: b"\n" * found[0].count(b"\n"), block)
        if b"xmlns" in block:
            block = _DEFAULT_NAMESPACE.sub(b"", block)
        yield opening + _HTML_ENTITY.sub(lambda found: _numbered(found, own), block)
        opening = b""
    yield b"</file>"


def elements(blocks: Iterable[bytes], tags: list[str], source: Source) -> Iterator[Element]:
    """Each outermost element with one of the `tags`. It is thrown away once it has been used."""
    parser, pending = _parser(("end",), tags), 0
    for block in blocks:
        _feed(parser, block, source)
        pending += len(block)
        for _, element in parser.read_events():
            if next(element.iterancestors(*tags), None) is None:
                pending, source.line = 0, element.sourceline
                yield element
                element.clear()
                if (before := element.getprevious()) is not None and before.tag == element.tag:
                    element.getparent().remove(before)
        if pending > MOST_DOCUMENT_BYTES:
            raise too_large(source.name)


def tree(blocks: Iterable[bytes], source: Source) -> Element:
    """The added root, with as much under it as the blocks hold."""
    parser, root = _parser(("start",), ["file"]), None
    for block in blocks:
        _feed(parser, block, source)
        root = (
            next((element for _, element in parser.read_events()), None) if root is None else root
        )
    return root


def _parser(events: tuple[str, ...], tags: list[str]) -> Element:
    return etree.XMLPullParser(
        events,
        tag=tags,
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        load_dtd=False,
        huge_tree=True,  # For long texts. The limits on depth and on entities still hold.
        remove_comments=True,
        remove_pis=True,
    )


def _feed(parser: Element, block: bytes, source: Source) -> None:
    try:
        parser.feed(block)
        if block == b"</file>":
            parser.close()
    except etree.XMLSyntaxError as error:
        source.line, problem = (
            error.lineno,
            re.sub(r",? (line \d+|use XML_|see xml).*", "", error.msg),
        )
        if block == b"</file>":
            problem = "the file ends before all its elements do"
        elif "not defined" in problem:
            problem += ", and nothing outside the file is ever fetched"
        raise source.error(f"this XML cannot be read ({problem}). Mend it there.") from None


def _whole_tags(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        block = rest + chunk
        cut = (
            block.rfind(b">", -_LONGEST_TAG) + 1
            or block.rfind(b" ", -_LONGEST_TAG) + 1
            or len(block)
        )
        yield block[:cut]
        rest = block[cut:]
    yield rest


def _numbered(entity: re.Match[bytes], own: bytes) -> bytes:
    number = name2codepoint.get(entity[1].decode())
    return entity[0] if number is None or b"ENTITY %s " % entity[1] in own else b"&#%d;" % number
