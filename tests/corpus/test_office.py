"""PDF and Word files."""

import io
import weakref
import zipfile
import zlib

import docx
import pypdf
import pytest
from docx.opc.package import OpcPackage
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.pdfgen.canvas import Canvas

from awacate import CorpusError, read_corpus


def pdf(*pages, password=None):
    """`None` is a page with only a picture."""
    canvas = Canvas(file := io.BytesIO(), encrypt=password)
    for page in pages:
        for number, line in enumerate((page or "").splitlines()):
            canvas.drawString(50, 700 - 14 * number, line)
        if page is None:
            canvas.addLiteral("q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q")
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def word(text, more=None):
    document = docx.Document()
    document.add_paragraph(text)
    if more:
        more(document)
    document.save(file := io.BytesIO())
    return file.getvalue()


def test_a_pdf_agrees_with_another_parser(write, news):
    path = write("a", pdf(*(document.text[:80] for document in news[::20])))
    [found] = read_corpus(path, labelled=False)
    pages = [page.extract_text() for page in pypdf.PdfReader(path).pages]
    assert (found.id, found.text.split()) == (str(path), " ".join(pages).split())


def test_a_word_broken_at_a_lines_end_is_whole(write):
    assert read_corpus(write("a.pdf", pdf("the cham-\npions won")), labelled=False)[0].text == (
        "the champions won"
    )


def test_tables_and_tracked_changes_in_word(write):
    def more(document):
        document.add_table(1, 2).cell(0, 1).text = "a cell"
        runs = "<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins><w:r><w:t>ne</w:t></w:r>"
        change = parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:ins><w:r><w:t>w</w:t></w:r></w:p>")
        document.element.body.insert(2, change)

    [found] = read_corpus(write("a", word("niño\tone", more)), labelled=False)
    assert found.text.split() == ["niño", "one", "a", "cell", "new"]


def test_what_cannot_be_read_in_a_folder_is_named(write, tmp_path, notices):
    write("c/sport/a.PDF", pdf("a goal", None))
    write("c/money/b.docx", word("a fine"))
    unreadable = {
        "scan.pdf": (pdf(None), "has no text"),
        "locked.pdf": (pdf("x", password="key"), "is locked"),
        "cut.pdf": (pdf("x")[:99], "is damaged"),
        "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(600), "is locked, damaged or in another format"),
    }
    for name, (content, problem) in unreadable.items():
        with pytest.raises(CorpusError, match=f"{name} {problem}"):
            read_corpus(write(f"c/money/{name}", content), labelled=False)
    assert [(d.id, d.text, d.labels) for d in read_corpus(tmp_path / "c")] == [
        ("money/b.docx", "a fine", ("money",)),
        ("sport/a.PDF", "a goal", ("sport",)),
    ]
    told = "\n".join(notices)
    assert all(f"{name} {problem}" in told for name, (_, problem) in unreadable.items())
    assert "a.PDF: passing over 1 page" in told


def test_files_that_unpack_to_too_much_are_refused(write, monkeypatch):
    monkeypatch.setattr("awacate.corpus.readers.office._PDF_BYTES", 300_000_000)
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf("x")))
    stream = writer.pages[0]["/Contents"].get_object()
    stream._data = zlib.compress(zlib.compress(b"q " * 150_000_000, 1))
    flate = pypdf.generic.NameObject("/FlateDecode")
    stream[pypdf.generic.NameObject("/Filter")] = pypdf.generic.ArrayObject([flate, flate])
    writer.write(file := io.BytesIO())
    with pytest.raises(CorpusError, match="over the limit of 300 MB"):
        read_corpus(write("a.pdf", file.getvalue()), labelled=False)
    assert read_corpus(write("b.pdf", pdf("next")), labelled=False)[0].text == "next"

    with zipfile.ZipFile(path := write("a.docx", word("x")), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/more.xml", bytes(70_000_000))
    with pytest.raises(CorpusError, match="200 times its size"):
        read_corpus(path, labelled=False)


def test_the_page_takes_them_and_names_a_guessed_encoding(model_file):
    from fastapi.testclient import TestClient

    from awacate.web import create_app

    def drop(name, content, **more):
        return client.post("/text", params={"name": name, **more}, content=content).json()

    client = TestClient(create_app(model_file))
    assert drop("a.pdf", pdf("a goal")) == drop("a.docx", word("a goal"))
    assert drop("a.pdf", pdf("a goal")) == {"text": "a goal", "encoding": None}
    assert drop("a.pdf", pdf(None))["detail"].startswith("This file has no text")
    old = "Añorgan jokatuko dute bihar".encode("cp1252")
    assert drop("a.txt", old) == {"text": old.decode("cp1252"), "encoding": "Windows-1252"}
    assert drop("a.txt", old, encoding="cp1250")["text"].startswith("Ańorgan")


def test_the_command_ends_quietly(run, model_file, write):
    assert run("classify", model_file, write("a.pdf", pdf("el gol"))).stderr == ""


def test_what_a_reader_leaves_in_cycles_is_freed_while_it_reads(write, monkeypatch):
    monkeypatch.setattr("awacate.corpus.reading._SECONDS_OF_GARBAGE", -1)
    opened, alive, open_package = weakref.WeakSet(), [], OpcPackage.open

    def counting(file):
        alive.append(len(opened))
        opened.add(package := open_package(file))
        return package

    paths = [write(f"all/{number}.docx", word("x")) for number in range(5)]
    monkeypatch.setattr(OpcPackage, "open", counting)
    read_corpus(paths[0].parent, labelled=False)
    assert alive == [0] * 5
