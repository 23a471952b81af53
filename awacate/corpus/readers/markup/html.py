"""A web page."""

import re
from collections.abc import Iterator

import attrs
from lxml import etree

from awacate.corpus.io.source import Source
from awacate.corpus.limits import MOST_DOCUMENT_BYTES, too_large
from awacate.corpus.readers.base import Reader, Record
from awacate.corpus.records.markup import parse_html, text_of

OPENING = re.compile(rb"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)


@attrs.frozen
class HTML(Reader, name="html"):
    """One page is one document: its title and its text, without scripts, menus and footers."""

    suffixes = (".htm", ".xhtml")

    def records(self, source: Source) -> Iterator[Record]:
        if source.size() > MOST_DOCUMENT_BYTES:
            raise too_large(source.name)
        page = parse_html(b"".join(source.utf8_chunks()))
        title = " ".join((page.findtext("head/title") or "").split())
        etree.strip_elements(page, "head", "nav", "footer", with_tail=False)
        yield {"title": title, "text": text_of(page)}

    def recognises(self, source: Source) -> bool:
        return bool(OPENING.match(source.start))
