"""A workbook is read as the person who keeps it sees it."""

import zipfile

import openpyxl
import pytest

from awacate import CorpusError, read_corpus

HEADER = ("text", "label")


def found(path, **options):
    return [(document.text, document.labels) for document in read_corpus(path, **options)]


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def cell(text, more=""):
    opening = f'<table:table-cell office:value-type="string" {more}>'
    return f"{opening}<text:p>{text}</text:p></table:table-cell>"


def gap(columns):
    return f'<table:table-cell table:number-columns-repeated="{columns}"/>'


def row(*cells, times=1):
    opening = f'<table:table-row table:number-rows-repeated="{times}">'
    return f"{opening}{''.join(cells)}{gap(1000)}</table:table-row>"


def ods_of(path, *rows):
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        rest = row(times=1000)
        book.writestr(
            "content.xml", f'<table:table table:name="news">{"".join(rows)}{rest}</table:table>'
        )
    return path


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(tmp_path, state):
    book = book_of(news=[("text", "desk"), ("x", "a")], old=[("text", "desk"), ("y", "b")])
    book["old"].sheet_state = state
    book.save(path := tmp_path / "a.xlsx")
    assert found(path, label_field="desk") == [("x", ("a",))]
    assert found(path, label_field="desk", sheet="Old") == [("y", ("b",))]
    book["news"].delete_rows(1, 2)
    book.save(path)
    with pytest.raises(CorpusError, match=r"hidden: 'old'\. Add `sheet=NAME`"):
        read_corpus(path)


def test_a_merged_label_in_opendocument(tmp_path):
    path = ods_of(
        tmp_path / "a.ods",
        row(times=2),
        row(gap(2), *map(cell, HEADER)),
        row(gap(2), cell("x"), cell("a", 'table:number-rows-spanned="3"')),
        row(gap(2), cell("y"), "<table:covered-table-cell/>", times=2),
        row(gap(2), cell("z")),
    )
    assert found(path) == [("x", ("a",)), ("y", ("a",)), ("y", ("a",)), ("z", ())]


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?"])
def test_an_error_is_not_an_empty_cell(tmp_path, notices, error):
    rows = [HEADER, ("x", "a"), ("y", error), ("z", None), (error, "b"), (None, error)]
    book_of(news=rows).save(path := tmp_path / "a.xlsx")
    assert found(path) == [("x", ("a",)), ("y", None), ("z", ()), ("", ("b",))]
    [notice] = notices
    assert "line 3: a cell has an error" in notice


@pytest.mark.parametrize(
    ("strays", "corner", "padding"),
    [(["Z1048576"], "Z1048576", 0), (["XFD1", "A999"], "XFD999", 0), (["Z999999"], "Z999999", 40)],
)
def test_a_stray_cell_is_refused_before_it_fills_the_memory(tmp_path, strays, corner, padding):
    book = book_of(news=[HEADER, ("x", "a")], notes=[["=" + "1" * 30_000]] * padding)
    for stray in strays:
        book["notes"][stray] = "oops"
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(CorpusError, match=f"'notes' reaches {corner} .* Delete the stray cells"):
        read_corpus(path)
    assert found(path, sheet="news") == [("x", ("a",))]


def test_a_far_cell_with_only_a_style_does_no_harm(tmp_path):
    book = book_of(news=[HEADER, ("x", "a")])
    book["news"]["Z1048576"].font = openpyxl.styles.Font(bold=True)
    book.save(path := tmp_path / "a.xlsx")
    assert found(path) == [("x", ("a",))]


def test_a_stray_cell_in_opendocument(tmp_path):
    rows = row(*map(cell, HEADER)), row(times=1048574), row(gap(25), cell("oops"))
    with pytest.raises(CorpusError, match="'news' reaches Z1048576"):
        read_corpus(ods_of(tmp_path / "a.ods", *rows))
