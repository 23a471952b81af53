"""The files of a folder or an archive, as documents."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

import attrs

from awacate.components import hooks
from awacate.corpus.document import Document
from awacate.corpus.io import compression
from awacate.corpus.io.source import Opener, Source
from awacate.corpus.limits import MOST_DOCUMENT_BYTES, too_large
from awacate.corpus.reading import documents_of
from awacate.corpus.records.values import to_name
from awacate.encoding import Encoding, decode, encoding_of
from awacate.errors import CorpusError, NoLabelsError, NoTextError, counted, few

from . import doccano

_CLUTTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"}
_TABLES = re.compile(
    r"\.(csv|tsv|jsonl|ndjson|xlsx|parquet|arrow|feather|arff)(\.gz|\.bz2|\.xz)?$", re.IGNORECASE
)
_STRUCTURED = re.compile(
    r"\.(xml|rss|atom|nitf|sgm|x?html?|json|pdf|doc[xm]?|odt|rtf)(\.gz|\.bz2|\.xz)?$", re.IGNORECASE
)
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)|%PDF-\d", re.IGNORECASE)
_SUBJECT_FILES = ".tsv", ".key"
_SUBJECT = re.compile(r"<(\w+:[^<>\s]+)>(?:\s|$)")
_MOST_NAMED = 100
_SPLITS = {"train", "training", "test", "dev", "val", "valid", "validation"}


@attrs.frozen
class Member:
    name: str
    """Its path from the top of the folder, with `/`."""
    open: Opener


def is_clutter(name: str) -> bool:
    return (
        name.startswith((".", "~$"))
        or name.endswith(("~", ".dtd", ".xsd"))
        or name.lower() in _CLUTTER
    )


def documents_in(members: Iterable[Member], source: Source) -> Iterator[Document]:
    """A document's id is its file's path, and its label the first folder of that path.

    XML and JSON files may hold several documents, and their own labels and ids come first. So do
    the subjects in a file beside a text.
    """
    tables, not_text, not_utf8, others, labels = [], [], [], 0, set[str]()
    refusals, is_utf8 = list[str](), False
    team = list[Source]()
    for member, subjects in _with_subjects(members, source):
        if _is_doccanos(member):
            team.append(source_of(member, source))
            continue
        if _TABLES.search(member.name):
            tables.append(member.name)
            continue
        top = to_name(member.name.partition("/")[0]) if "/" in member.name else None
        folder = (top,) if top else None
        data = b"" if _STRUCTURED.search(member.name) else _whole(member, source)
        if _STRUCTURED.search(member.name) or _MARKUP.match(data):
            opener = partial(io.BytesIO, data) if data else member.open
            documents = _structured(Member(member.name, opener), folder, source, refusals)
        else:
            text, detected = _decoded(data, member.name, source, is_utf8)
            is_utf8 = not detected and (is_utf8 or not data.isascii())
            not_utf8 += [f"{member.name} as {detected}"] if detected else []
            not_text += [member.name] if text is None else []
            given = folder if subjects is None else subjects
            own = {
                "id": member.name,
                "text": text,
                "label": subjects or top,
            }
            documents = iter(
                [] if text is None else [Document(text, given, member.name, fields=own)]
            )
        for document in documents:
            others += 1
            labels.update(document.labels or ())
            yield document
    for document in doccano.of_all_members(team, source.name):
        others += 1
        labels.update(document.labels or ())
        yield document
    advice = f"{few(tables, 3)} would be one document each. To read their rows, name the files."
    if len(tables) > others + len(not_text):
        raise source.error(f"in a folder, {advice}")
    if refusals and not others:
        raise NoTextError(refusals[0])
    for refusal in refusals[:_MOST_NAMED]:
        hooks.notice(f"Left out: {refusal}")
    if len(refusals) > _MOST_NAMED:
        hooks.notice(f"{source.name}: left out {len(refusals) - _MOST_NAMED:,} more such files.")
    if source.labelled and others and not labels:
        raise NoLabelsError(
            f"{source.name}: its files have no labels. Put them in one folder per label, or name "
            "the field that has them with `label_field=`."
        )
    for names, done, why in (
        (tables, "left out", f": {advice}"),
        (not_text, "left out", f" with no text to read: {few(not_text, 3)}."),
        (not_utf8, "read", f" in an encoding other than UTF-8: {few(not_utf8, 3)}."),
    ):
        if names:
            hooks.notice(f"{source.name}: {done} {counted(len(names), 'file')}{why}")
    if source.labelled and labels and labels <= _SPLITS:
        hooks.notice(
            f"{source.name}: the labels are {few(sorted(labels))}. If those are parts of a "
            "corpus, give one of them instead."
        )


def source_of(member: Member, outer: Source) -> Source:
    options = attrs.evolve(outer.options, input_format=None)
    return Source(
        f"{outer.name}/{member.name}",
        Path(member.name),
        options,
        outer.labelled,
        member.open,
        inside=outer,
        label_names=outer.label_names,
    )


def _is_doccanos(member: Member) -> bool:
    if not doccano.NAME.fullmatch(member.name):
        return False
    with member.open() as file:
        return bool(doccano.START.match(file.read(1 << 20)))


def _with_subjects(
    members: Iterable[Member], source: Source
) -> Iterator[tuple[Member, tuple[str, ...] | None]]:
    """Each file, with the subjects that Annif keeps beside it. Those come first by name."""
    waiting: dict[str, Member] = {}
    for member in members:
        stem, suffix = member.name[:-4], member.name[-4:].lower()
        if suffix in _SUBJECT_FILES:
            waiting[stem + suffix] = member
            continue
        found = []
        for ending in _SUBJECT_FILES if waiting and suffix == ".txt" else ():
            if beside := waiting.get(stem + ending):
                subjects = _subjects_in(decode(_whole(beside, source)), ending)
                if subjects is not None:
                    found.append(subjects)
                    del waiting[stem + ending]
        yield member, next(iter(found), None)
    yield from ((member, None) for member in waiting.values())


def _subjects_in(content: str, suffix: str) -> tuple[str, ...] | None:
    """Each line's URI, or else its name. `None` if this is some other table."""
    lines = list(filter(None, map(str.strip, content.splitlines())))
    uris = list(map(_SUBJECT.match, lines))
    if suffix == ".tsv" and not all(uris):
        return None
    return tuple(
        dict.fromkeys(uri[1] if uri else own for uri, own in zip(uris, lines, strict=True))
    )


def _structured(
    member: Member, folder: tuple[str, ...] | None, outer: Source, refusals: list[str]
) -> Iterator[Document]:
    try:
        for documents in documents_of(source_of(member, outer), needs_labels=False):
            for document in documents:
                if isinstance(document.id, int) and document.id not in document.fields.values():
                    document.id = member.name + f"#{document.id}" * (document.id != 1)
                if document.labels is None:
                    document.labels = folder
                yield document
    except NoTextError as error:
        refusals.append(str(error))


def _whole(member: Member, source: Source) -> bytes:
    with member.open() as file:
        data = file.read(1 << 16)
        if len(data) == 1 << 16 or compression.MAGIC.match(data):
            rest = iter(partial(file.read, 1 << 20), b"")
            chunks = compression.unpacked(chain([data], rest), f"{source.name}/{member.name}")
            data = compression.as_file(chunks).read(MOST_DOCUMENT_BYTES + 1)
    if len(data) > MOST_DOCUMENT_BYTES:
        raise too_large(f"{source.name}/{member.name}")
    return data


def _decoded(
    data: bytes, name: str, source: Source, after_utf8: bool
) -> tuple[str | None, str | None]:
    """A file's text, if it is text, and its encoding, if that had to be detected."""
    named = source.options.encoding
    if after_utf8 and not named and 0 not in data and 27 not in data:
        with suppress(UnicodeError):  # To ask chardet again takes five times as long as to read.
            return data.decode("utf-8-sig").replace("\r\n", "\n"), None
    if not (found := Encoding(named) if named else encoding_of(data)):
        return None, None
    try:
        text = data.decode(found.name).removeprefix("\ufeff").replace("\r\n", "\n")
    except UnicodeError:
        raise CorpusError(
            f"{source.name}/{name} is not {found.name} text. Give its encoding with `encoding=`, "
            "or remove it."
        ) from None
    return text, found.name if found.is_guessed else None
