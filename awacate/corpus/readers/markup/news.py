"""The XML formats that need no options, as data: how each is recognised, and its fields' XPaths.

`*:name` is that name in any namespace.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import attrs
from lxml import etree

from awacate.corpus.records.labels import LabelNames
from awacate.corpus.records.markup import Element, text_of

Fields = dict[str, Any]
_PREFIXES = {
    "atom": "http://www.w3.org/2005/Atom",
    "content": "http://purl.org/rss/1.0/modules/content/",
}


@attrs.frozen
class Format:
    name: str
    has: str
    """What the file has at its top, or one level down."""
    record: str
    fields: Mapping[str, tuple[str, ...]]
    """The first path that has any text gives it. For `text`, that is all that the path finds."""
    labels: tuple[str, ...]
    """Their elements: those of the first path that has any."""
    label_name: str = "."
    label_code: str | None = None
    only: str | None = None
    """What tells a document from the other records."""

    def fields_of(self, record: Element, names: LabelNames) -> Fields:
        found: Fields = {}
        for role, paths in self.fields.items():
            texts = (_text(record, path, whole=role == "text") for path in paths)
            found[role] = next(filter(None, texts), "" if role in ("text", "title") else None)
        subjects = next(filter(None, (xpath(path)(record) for path in self.labels)), ())
        labels = [
            names.of(self.label_code and _text(one, self.label_code), _text(one, self.label_name))
            for one in subjects
        ]
        return found | {"labels": labels or None}


_REFNUM = "@tobject.subject.refnum"
_SUBJECT = "*:head/*:tobject/*:tobject.subject"
# The other types of NewsML-G2's own schemes are people, places, teams and events.
_IS_TOPIC = "[not(contains(@type, 'cpnat:')) or @type = 'cpnat:abstract']"
_RSS_TEXT = "content:encoded", "description"

FORMATS = (
    Format(
        "nitf",
        has="*:nitf",
        record="nitf",
        fields={
            "id": (".//*:doc-id/@id-string",),
            "title": (".//*:hl1", "*:head/*:title"),
            "text": (".//*:abstract | .//*:body.content",),
            "date": (".//*:date.issue/@norm", ".//*:pubdata/@date.publication"),
        },
        labels=(f"{_SUBJECT}[not(@tobject.subject.ipr != 'IPTC')]", _SUBJECT),
        label_name="@tobject.subject.type",
        # Of the eight digits of an IPTC subject, the first two are its top level.
        label_code=f"concat(substring({_REFNUM}[. > 0], 1, 2), substring('000000', 1, 6 * "
        f"({_REFNUM} > 0)), {_REFNUM}[not(. > 0)])",
    ),
    Format(
        "newsml-g2",
        has="*:newsItem | *:newsMessage//*:newsItem",
        record="newsItem",
        fields={
            "id": ("@guid",),
            "title": ("*:contentMeta/*:headline", ".//*:hl1"),
            "text": (
                ".//*:body.content",
                "(.//*:body)[1][*:header]/*[local-name() != 'header']",  # It names the subjects.
                "(.//*:body)[1]",
                "(.//*:inlineXML)[1]",
                ".//*:inlineData",
                "*:contentMeta/*:description",
            ),
            "language": ("*:contentMeta/*:language/@tag", "@xml:lang"),
            "date": (".//*:contentCreated", ".//*:firstCreated", ".//*:versionCreated"),
        },
        labels=(
            f"*:contentMeta/*:subject{_IS_TOPIC}[not(*:mainConcept)]"
            f" | *:contentMeta/*:subject{_IS_TOPIC}/*:mainConcept{_IS_TOPIC}",
        ),
        label_name="*:name",
        label_code="@qcode | @uri | @literal",
    ),
    Format(
        "wordpress",
        has="rss/channel/*:wxr_version",
        record="item",
        only="*:post_type = 'post' and not(*:status = 'trash' or *:status = 'auto-draft')",
        fields={
            "id": ("*:post_id",),
            "title": ("title",),
            "text": _RSS_TEXT,
            "date": tuple(
                f"*:{n}[not(starts-with(., '0000'))]" for n in ("post_date_gmt", "post_date")
            ),
        },
        labels=("category[@domain = 'category']",),
    ),
    Format(
        "rss",
        has="*:rss//*:item | *:RDF//*:item",
        record="item",
        # The channel's language is the site's, and a bilingual site has one channel.
        fields={
            "id": ("guid", "link"),
            "title": ("title",),
            "text": _RSS_TEXT,
            "language": ("*:language",),
            "date": ("pubDate", "*:date"),
        },
        labels=("category | *:subject",),
    ),
    Format(
        "atom",
        has="*:feed//*:entry",
        record="entry",
        fields={
            "id": ("*:id",),
            "title": ("title | atom:title",),
            "text": ("content | atom:content", "summary | atom:summary"),
            "language": ("@xml:lang",),
            "date": ("*:published", "*:updated"),
        },
        labels=("*:category",),
        label_name="concat(@label, @term[not(../@label != '')])",
        label_code="normalize-space(concat(@scheme[../@term], ' ', @term))",
    ),
    Format(
        "pubmed",
        has="PubmedArticleSet | PubmedArticle | MedlineCitationSet",
        record="MedlineCitation",
        fields={
            "id": ("PMID",),
            "title": ("Article/ArticleTitle",),
            "text": ("Article/Abstract/AbstractText", "OtherAbstract/AbstractText"),
            "date": (
                "concat(DateCompleted/Year, '-', DateCompleted/Month, '-', DateCompleted/Day)",
            ),
        },
        labels=("MeshHeadingList/MeshHeading/DescriptorName",),
    ),
)


def format_of(root: Element) -> Format | None:
    """`root` is the one that is added around the file's own."""
    return next((one for one in FORMATS if any(map(xpath(one.has), [root, *root]))), None)


@cache
def xpath(path: str) -> Any:
    spelt = re.sub(r"\*:([\w.-]+)", r"*[local-name() = '\1']", path)
    return etree.XPath(spelt, namespaces=_PREFIXES, smart_strings=False, regexp=False)


def _text(element: Element, path: str, *, whole: bool = False) -> str:
    found = [element] if path == "." else xpath(path)(element)
    if isinstance(found, str):
        return "" if found == "--" else found  # A date may lack all its parts.
    texts = filter(None, (one.strip() if isinstance(one, str) else text_of(one) for one in found))
    return "\n".join(texts) if whole else next(texts, "")
