"""The words of an element, without its markup and scripts."""

import html
import re
from typing import Any, TypeAlias

from lxml import etree

Element: TypeAlias = Any

_NOT_TEXT = frozenset(["script", "style", "noscript", "template", "svg", "iframe"])
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "del", "em", "font", "i", "ins", "mark"),
    *("q", "s", "small", "span", "strong", "sub", "sup", "u", "wbr"),
}
_ESCAPED_HTML = re.compile(r"</[a-zA-Z]\w*>|<(?:br|p|img)\b[^<>]*>", re.IGNORECASE)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element) -> str:
    """A line for each block. HTML that was escaped, as feeds do, is read as HTML."""
    text = _blocks(element) if len(element) else element.text or ""
    if "<" in text and _ESCAPED_HTML.search(text):
        return _blocks(parse_html(text.encode())).strip()
    return (html.unescape(text) if "&" in text and ";" in text else text).strip()


def parse_html(utf8: bytes) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = etree.fromstring(utf8, parser) if utf8.strip() else None
    return etree.Element("html") if page is None else page


def _blocks(element: Element) -> str:
    parts, walk = [], etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        name = node.tag.rpartition("}")[2].lower()
        if name not in _INLINE:
            parts.append("\n")
        if event == "end":
            parts.append(node.tail if node is not element else "")
        elif name in _NOT_TEXT:
            walk.skip_subtree()
        else:
            parts.append(node.text)
    return "\n".join(filter(None, map(str.strip, "".join(filter(None, parts)).split("\n"))))
