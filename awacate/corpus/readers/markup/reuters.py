"""The SGML of Reuters-21578, which is not XML."""

import html
import re
from collections.abc import Iterator
from datetime import datetime

import attrs

from awacate.components import hooks
from awacate.corpus.io.source import Source
from awacate.corpus.readers.base import Reader, Record
from awacate.corpus.records.dates import to_date

_LONGEST_STORY = 2_000_000
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_TOPIC = re.compile("<D>([^<]*)</D>")
_NOT_TEXT = re.compile(r"<(DATELINE|AUTHOR|TITLE)>[^<]*</\1>|<[^<>]*>|&#\d+;")


@attrs.frozen
class Reuters(Reader, name="reuters"):
    """Reuters-21578, with its topics for labels. --split chooses a side of the ModApte split."""

    suffixes = (".sgm",)

    def records(self, source: Source) -> Iterator[Record]:
        split = source.options.split or ("train" if source.labelled else "all")
        if split != "all":
            hooks.notice(f"Reading the ModApte split's {split} documents. `split=` chooses others.")
        for story in _stories(source):
            about = dict(_ATTRIBUTE.findall(story.partition(">")[0]))
            if split == "all" or (about.get("TOPICS"), about.get("LEWISSPLIT")) == (
                "YES",
                split.upper(),
            ):
                yield {
                    "id": about.get("NEWID"),
                    "title": _words(_inside("TITLE", story)),
                    "text": _words("<" + story.partition("<TEXT")[2].partition("</TEXT>")[0]),
                    # Most stories with no topic were never labelled, so they are not negatives.
                    "labels": _TOPIC.findall(_inside("TOPICS", story)) or None,
                    "date": _date(_inside("DATE", story)),
                }

    def recognises(self, source: Source) -> bool:
        return source.start.lstrip().startswith((b"<!DOCTYPE lewis", b"<REUTERS "))


def _stories(source: Source) -> Iterator[str]:
    rest, source.line = "", 1
    for chunk in source.utf8_chunks():
        *stories, rest = (rest + chunk.decode()).split("</REUTERS>")
        for story in stories:
            if story.count("<REUTERS") != 1:
                raise source.error("this story is not opened or closed. Download the file again.")
            yield story.partition("<REUTERS")[2]
            source.line += story.count("\n")
        if len(rest) > _LONGEST_STORY:
            raise source.error("this is no story of Reuters-21578. Give `input_format=`.")
    if "<REUTERS" in rest:
        raise source.error("the file ends inside this story. Download it again.")


def _inside(tag: str, story: str) -> str:
    return story.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def _words(marked_up: str) -> str:
    return html.unescape(_NOT_TEXT.sub(" ", marked_up)).strip()


def _date(written: str) -> datetime | None:
    try:
        return to_date(written.strip().partition(".")[0])
    except ValueError:  # A few are garbled.
        return None
