"""The words of an element, without its markup and scripts."""

import html
import re
from collections.abc import Container
from typing import Any, TypeAlias

from lxml import etree

Element: TypeAlias = Any

_NOT_TEXT = frozenset(["script", "style", "noscript", "template", "svg", "iframe"])
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "del", "em", "font", "i", "ins", "mark"),
    *("q", "s", "small", "span", "strong", "sub", "sup", "u", "wbr"),
}
PARAGRAPHS = {"p", "para", "paragraph", "parrafo", "div", "li", "s", "seg", "line", "section"}
_BLOCKS = PARAGRAPHS | {
    *("h1", "h2", "h3", "h4", "h5", "h6", "hl1", "hl2", "br", "hr", "lb", "td", "th", "tr"),
    *("table", "ul", "ol", "dl", "dt", "dd", "pre", "blockquote", "title", "head", "img", "option"),
    *("footnote", "note", "fn", "item", "caption"),
}
_PLAIN = "text", "text/plain"
_SEAM = "\0"
"""Stands where an unknown element ends inside a line."""
_SEAM_IN_A_WORD = re.compile(r"(?<=[\w.!?:])\0+(?=(\w))")
_END_TAG = re.compile(r"</[a-zA-Z]\w*>")
_LONE_TAG = re.compile(r"<(?:br|p|img|hr|li)\b[^<>]*>|<!--", re.IGNORECASE)
_SWALLOWING = re.compile(rf"<(/?)({'|'.join(_NOT_TEXT)})\b", re.IGNORECASE)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element, without: Container[Element] = ()) -> str:
    """A line for each block but those `without`. Escaped HTML, as in feeds, is read as HTML."""
    text = _blocks(element, without) if len(element) else element.text or ""
    if ("<" in text or "&" in text) and element.get(
        "type", element.get("contenttype")
    ) not in _PLAIN:
        if "<" in text and _is_html(text):
            return text_of_html(text)
        text = html.unescape(text) if ";" in text else text
    return text.strip()


def text_of_html(source: str) -> str:
    return _blocks(parse_html(source.encode(errors="replace")))


def has_own_text(element: Element) -> bool:
    """Whether words stand between its children."""
    return any(text and not text.isspace() for text in [element.text, *(c.tail for c in element)])


def _is_html(text: str) -> bool:
    """A text that only speaks of `<script>`, or says that a<b, would lose what follows."""
    if sum(-1 if closes else 1 for closes, _ in _SWALLOWING.findall(text)) > 0:
        return False
    return bool(_END_TAG.search(text)) or len(_LONE_TAG.findall(text)) == text.count("<")


def parse_html(utf8: bytes) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = etree.fromstring(utf8, parser) if utf8.strip() else None
    return etree.Element("html") if page is None else page


def _blocks(element: Element, without: Container[Element] = ()) -> str:
    parts, walk = [], etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        name = node.tag.rpartition("}")[2].lower()
        if name not in _INLINE:
            is_block = name in _BLOCKS or node is element or node in without
            if is_block or not _is_among_words(node):
                parts.append("\n")
            else:
                parts.append(_SEAM if event == "end" else "\n" * text_before(node)[-1:].isalnum())
        if event == "end":
            parts.append(node.tail if node is not element else "")
        elif name in _NOT_TEXT or node in without:
            walk.skip_subtree()
        else:
            parts.append(node.text)
    text = "".join(filter(None, parts))
    if _SEAM in text:  # `<org>Athletic</org>ek` is one word, and `<place>ROME</place>The` two.
        text = _SEAM_IN_A_WORD.sub(lambda seam: "\n" * seam[1].isupper(), text).replace(_SEAM, "")
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _is_among_words(node: Element) -> bool:
    return bool(f"{text_before(node)}{node.tail or ''}".strip())


def text_before(node: Element) -> str:
    return (node.getparent().text if (other := node.getprevious()) is None else other.tail) or ""
