"""Other tools' records, as data: how each is recognised, and the paths of its fields."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from .fields import simplified
from .paths import getter


@attrs.frozen
class Export:
    name: str
    has: tuple[str, ...]
    """Paths that all lead somewhere in one of its records."""
    fields: Mapping[str, tuple[str, ...]] = attrs.Factory(dict)
    """By role. The first path that has a value gives it, and then the usual names are tried."""
    lacks: str | None = None
    """A path that leads nowhere in any of them."""
    html: tuple[str, ...] = ()
    """Those of the paths that hold HTML."""
    bookkeeping: tuple[str, ...] = ()
    """Its own fields. Of the others, which its users name, a last one left takes a vacant role."""
    labelled: str | None = None
    """Only records that have this are labelled."""
    no_label: str | None = None
    """Records that have this belong under no label."""
    answered: str | None = None
    """With no label, a record belongs under none if this is filled in, and else is unlabelled."""
    question: str | None = None
    """What the labels answer. Answers to different questions must not be mixed."""
    document: str | None = None
    """Records that share this are one document, with all their labels."""
    latest: str | None = None
    """A number. Of one document's records, only that with the highest counts."""
    is_table: bool = False
    """People may retype its header, so its names are known however they are spelt."""

    def as_spelt(self, names: Iterable[Any]) -> "Export":
        spellings = {simplified(name): name for name in names if isinstance(name, str)}

        def spelt(path: str) -> str:
            return re.sub(r"\w+", lambda word: spellings.get(simplified(word[0]), word[0]), path)

        return attrs.evolve(
            self,
            has=tuple(map(spelt, self.has)),
            bookkeeping=tuple(map(spelt, self.bookkeeping)),
            answered=self.answered and spelt(self.answered),
            document=self.document and spelt(self.document),
            latest=self.latest and spelt(self.latest),
        )


_LAST_ANSWER = "[was_cancelled!=true][-1].result.value[choices|taxonomy]"
_LABEL_STUDIO = "annotator annotation_id created_at updated_at lead_time agreement"
ANSWERS = "choice", "taxonomy"
"""Label Studio's names for kinds of question, which people give to the questions too."""
_NINJS_HTML = "bodies[0].value", "body_html", "body_xhtml"

EXPORTS = (
    Export(
        "label-studio",
        has=("data", "[annotations|completions]"),
        bookkeeping=("data", "created_at"),
        answered="annotations[was_cancelled!=true]",
        question="annotations.result[type=choices|taxonomy].from_name",
        fields={"label": (f"annotations{_LAST_ANSWER}", f"completions{_LAST_ANSWER}")},
    ),
    Export(
        "label-studio",
        has=("annotation_id", "[annotator]", "[lead_time]"),
        bookkeeping=tuple(_LABEL_STUDIO.split()),
        answered="annotation_id",
        document="[annotation_id].id",
        latest="annotation_id",
        is_table=True,
    ),
    Export(
        "prodigy",
        has=("[answer=accept|reject|ignore][accept|label]",),
        lacks="[answer][answer!=accept|reject|ignore]",
        fields={"label": ("accept", "label")},
        labelled="[answer=accept]",
        no_label="[answer=reject].label",
        document="[label]._input_hash",
    ),
    Export(
        "spacy",
        has=("paragraphs.raw",),
        fields={"text": ("paragraphs.raw",), "label": ("paragraphs.cats[value!=0|0.0|false]",)},
        answered="paragraphs.cats",
    ),
    Export(
        "ninjs",
        has=("[uri|guid]", "[bodies|headlines|descriptions|body_text|body_html|body_xhtml]"),
        fields={
            "id": ("uri",),
            "title": ("headlines[role=main][0].value", "headlines[0].value"),
            "text": (
                "bodies[contenttype=text/plain][0].value",
                "bodies[contentType=text/plain][0].value",
                "body_text",
                *_NINJS_HTML,
                "descriptions[0].value",
                "description_text",
            ),
            "label": ("subjects", "subject"),
            "date": ("firstcreated", "firstCreated", "versioncreated", "versionCreated"),
        },
        html=_NINJS_HTML,
    ),
    Export("annif", has=("text", "subjects.uri"), fields={"label": ("subjects.uri",)}),
    Export("doccano", has=("text", "annotations.label"), fields={"label": ("annotations.label",)}),
    Export("doccano", has=("id", "data", "label"), bookkeeping=("Comments",)),
)


def paragraphs_of(record: dict[str, Any]) -> list[dict[str, Any]]:
    """spaCy's older form calls each document a paragraph, and may put them all in one record."""
    found = record["paragraphs"]
    if not isinstance(found, list) or len(found) < 2 or not all(map(_is_spacys, found)):
        return [record]
    return [
        record | {"id": f"{record['id']}#{place}" if "id" in record else None, "paragraphs": [own]}
        for place, own in enumerate(found, 1)
    ]


def _is_spacys(paragraph: Any) -> bool:
    return isinstance(paragraph, dict) and "raw" in paragraph and "cats" in paragraph


def export_of(records: Sequence[Any]) -> Export | None:
    header = records[0] if records and isinstance(records[0], dict) else ()
    for written in EXPORTS:
        export = written.as_spelt(header) if written.is_table else written
        tests = list(map(getter, export.has))
        has = any(all(test(record) is not None for test in tests) for record in records)
        if has and not (export.lacks and any(map(getter(export.lacks), records))):
            return export
    return None
