"""PDF and Word files. One file is one document."""

import io
import zipfile
import zlib
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import attrs

from awacate.components import hooks
from awacate.corpus.document import Document
from awacate.corpus.io import compression
from awacate.corpus.io.source import Source
from awacate.corpus.limits import MOST_DOCUMENT_BYTES, check_expansion, too_large
from awacate.errors import NoLabelsError, NoTextError, counted, needing
from awacate.runtime.memory import MB, budget

from .base import Reader

_PDF_BYTES, _PDF_SECONDS, _PDF_SECONDS_A_MB = 1000 * MB, 20, 10
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {
    f"{_W}p": "\n",
    f"{_W}br": "\n",
    f"{_W}cr": "\n",
    f"{_W}tab": "\t",
    f"{_W}noBreakHyphen": "-",
}
_NOT_TEXT = "{*}Fallback", f"{_W}moveFrom", f"{_W}del", f"{_W}tabs"
"""A text box's second copy, what a tracked change has removed, and tab stops."""
_GROWTH_OF_XML = 10


@attrs.frozen
class _OneDocument(Reader):
    @abstractmethod
    def _text(self, data: bytes, name: str) -> str: ...

    def records(self, source: Source) -> Iterator[Document]:
        if source.labelled and not source.inside:
            raise NoLabelsError(
                f"{source.name} has no label. Put such files in a folder per label."
            )
        data = compression.as_file(source.chunks()).read(MOST_DOCUMENT_BYTES + 1)
        if len(data) > MOST_DOCUMENT_BYTES:
            raise too_large(source.name)
        if not (text := self._text(data, source.name).strip()):
            raise NoTextError(f"{source.name} has no text. If it is a scan, put it through OCR.")
        name = source.path.as_posix() if source.inside and source.path else source.name
        yield Document(text, None, name, fields={"id": name, "text": text})


@attrs.frozen
class PDF(_OneDocument, name="pdf"):
    """The text of all its pages."""

    def _text(self, data: bytes, name: str) -> str:
        from awacate.runtime.confinement import ExceededError, confined

        seconds = _PDF_SECONDS + _PDF_SECONDS_A_MB * len(data) // MB
        try:
            pages = confined(_pages, data, name, seconds=seconds, size=_PDF_BYTES + 3 * len(data))
        except ExceededError:
            raise NoTextError(
                f"{name} is over the limit of {_PDF_BYTES // MB} MB of memory or {seconds} s to "
                "read. Save it again, or as text."
            ) from None
        check_expansion(name, len(data), sum(len(page or "") for page in pages))
        if (scans := pages.count(None)) and any(pages):
            hooks.notice(
                f"{name}: passing over {counted(scans, 'page')} with pictures and no text."
            )
        return "\n".join(filter(None, pages))

    def recognises(self, source: Source) -> bool:
        return source.start.startswith(b"%PDF-")


@attrs.frozen
class Word(_OneDocument, name="docx"):
    """Its body, tables, text boxes and notes, with tracked changes accepted."""

    suffixes = (".docm", ".doc", ".odt", ".rtf")

    def _text(self, data: bytes, name: str) -> str:
        with needing("office", f"reading {name}", NoTextError):
            from docx.opc.exceptions import OpcError
            from docx.opc.package import OpcPackage
            from docx.oxml import parse_xml
        try:
            members = zipfile.ZipFile(file := io.BytesIO(data)).infolist()
            check_expansion(name, len(data), unpacked := sum(one.file_size for one in members))
            if unpacked > MB:
                xml = sum(one.file_size for one in members if one.filename.endswith(".xml"))
                budget().require(
                    unpacked + _GROWTH_OF_XML * xml, f"reading {name}", "save it as text"
                )
            body: Any = OpcPackage.open(file).main_document_part
            notes = [r.target_part for r in body.rels.values() if r.reltype.endswith("notes")]
            roots = [
                p.element if hasattr(p, "element") else parse_xml(p.blob) for p in [body, *notes]
            ]
        except (zipfile.BadZipFile, zlib.error, OpcError, KeyError, SyntaxError, RuntimeError):
            raise NoTextError(
                f"{name} is locked, damaged or in another format. Save it as .docx, unlocked."
            ) from None
        return "\n".join(filter(None, (_words(root).strip() for root in roots)))

    def recognises(self, source: Source) -> bool:
        return source.start.startswith(b"PK\3\4") and b"word/document" in source.start


def _pages(data: bytes, name: str) -> list[str | None]:
    """Each page's text. `None` for one that has only pictures."""
    with needing("office", f"reading {name}", NoTextError):
        import pypdfium2
    pages: list[str | None] = []
    try:
        pdf = pypdfium2.PdfDocument(data)
        for page in pdf:
            text = page.get_textpage().get_text_range().strip()
            pictures = page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            # PDFium marks the hyphen that breaks a word at a line's end.
            text = text.replace("\r\n", "\n").replace("\2", "").replace("\ufffe", "")
            pages.append(text if text or not next(pictures, None) else None)
            page.close()
        pdf.close()
    except pypdfium2.PdfiumError as error:
        problem = (
            "locked. Save it with no password"
            if "password" in str(error)
            else "damaged. Copy it again"
        )
        raise NoTextError(f"{name} is {problem}.") from None
    return pages


def _words(root: Any) -> str:
    from lxml import etree

    etree.strip_elements(root, *_NOT_TEXT)
    return "".join(_MARKS.get(one.tag) or one.text or "" for one in root.iter("{*}t", *_MARKS))
