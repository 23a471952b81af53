"""Random corpora come back whole from every format, packed or not."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import awacate
from awacate import CorpusError, read_corpus
from awacate.corpus import stream_documents

WORDS = st.sampled_from(
    ["año", "球队", '"so"', "a,b;c", "1 < 2", "R&D", "=x", "NA", "nan", "it's", "]]>", "⚽"]
)
LABELS = st.sampled_from(["NA", "null", "Arts,Books", "007", "economía", "1.50"])
CORPORA = st.lists(
    st.tuples(st.lists(WORDS, min_size=1, max_size=5).map(" ".join), LABELS), min_size=2, max_size=5
)
ROWS = [("a late goal", "sport"), ("higher taxes", "money")]


def as_table(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("Text", "Label"), *rows])
    return text.getvalue().encode()


def as_workbook(*sheets):
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            cells = [openpyxl.cell.WriteOnlyCell(sheet, value) for value in row]
            for cell in cells:
                cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
            sheet.append(cells)
    book.save(data)
    return data.getvalue()


def as_xml(rows):
    return "".join(
        f"<doc><topic>{escape(label)}</topic><body>{escape(text)}</body></doc>\n"
        for text, label in rows
    )


def as_zip(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def as_tar(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content.encode())
            archive.addfile(info, io.BytesIO(content.encode()))
    return data.getvalue()


def files(rows):
    return {
        f"./top/{label}/{n}.txt": text for n, (text, label) in enumerate([*rows, ("x", "other")])
    }


WRITERS = {
    ".csv": lambda rows: as_table(rows, ";"),
    ".tsv": lambda rows: as_table(rows, "\t"),
    ".jsonl": lambda rows: "\n".join(json.dumps({"text": t, "label": c}) for t, c in rows).encode(),
    ".json": lambda rows: json.dumps(
        [{"text": t, "labels": [c]} for t, c in rows], indent=1
    ).encode(),
    ".ft": lambda rows: "\n".join(f"__label__{label} {text}" for text, label in rows).encode(),
    ".xlsx": lambda rows: as_workbook([("text", "label"), *rows]),
    ".xml": lambda rows: f"<all>{as_xml(rows)}</all>".encode(),
    ".rootless": lambda rows: as_xml(rows).encode(),
    ".zip": lambda rows: as_zip(files(rows)),
    ".tar": lambda rows: as_tar(files(rows)),
}
PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


def pairs(documents):
    return [(d.text, *(d.labels or ())) for d in documents if d.labels != ("other",)]


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(CORPORA, st.sampled_from(list(PACKERS)), st.booleans())
def test_a_round_trip(write, suffix, rows, packing, is_named):
    path = write(
        f"corpus{suffix}{packing}" if is_named else "corpus",
        PACKERS[packing](WRITERS[suffix](rows)),
    )
    assert sorted(pairs(read_corpus(path))) == sorted(rows)
    streamed = [d.text for batch in stream_documents([path]) for d in batch if d.text != "x"]
    assert sorted(streamed) == sorted(text for text, _ in rows)


@pytest.mark.parametrize("suffix", [".json", ".xml", ".xlsx", ".zip", ".tar", ".csv.gz"])
def test_a_file_that_is_cut_short_is_refused(write, suffix):
    rows = [(f"text number {n} " * 20, "ab"[n % 2]) for n in range(40)]
    whole = gzip.compress(as_table(rows, ",")) if suffix == ".csv.gz" else WRITERS[suffix](rows)
    with pytest.raises(CorpusError, match=r"cut\."):
        read_corpus(write(f"cut{suffix}", whole[: len(whole) // 2 + 100]))


def test_json_as_programs_wrap_it_and_across_chunks(write):
    records = [{"text": f"{n} é" * 500, "label": "a"} for n in range(400)]
    for value in records, {"count": 400, "articles": records}:
        assert len(read_corpus(write("a.json", json.dumps(value, ensure_ascii=False)))) == 400
    with pytest.raises(CorpusError, match="line 3"):
        read_corpus(write("a.json", '[\n{"text": "a", "label": "b"},\n{"text": oops}\n]'))


def test_fasttext_labels_are_not_words(write):
    path = write("a.txt", "__label__a __label__b , the text __label__c\n")
    assert pairs(read_corpus(path)) == [("the text", "a", "b", "c")]
    assert next(stream_documents([path]))[0].text == "the text"


def test_a_workbook_as_people_keep_it(write):
    notes, table = (
        [("Read me",), ("made in May",)],
        [("Archive",), (), ("ID", "Section", "Body"), (7, 12, "goal"), (), (8, 1.5, "tax")],
    )
    found = read_corpus(write("a.xlsx", as_workbook(notes, table)))
    assert [(d.id, d.labels, d.text) for d in found] == [
        ("7", ("12",), "goal"),
        ("8", ("1.5",), "tax"),
    ]
    twice = write("b.xlsx", as_workbook(table, [("text", "label"), *ROWS]))
    with pytest.raises(CorpusError, match="`sheet=NAME`"):
        read_corpus(twice)
    assert pairs(read_corpus(twice, sheet="sheet1")) == ROWS


def test_an_archive_gives_what_its_folder_does(write, tmp_path):
    content = {
        "b/2.txt": "dos",
        "a/1.html": "<title>T</title><p>uno<script>x()</script>",
        "a/.DS_Store": "x",
    }
    for name, text in content.items():
        write(f"folder/{name}", text)
    expected = [
        awacate.Document("uno", ("a",), "a/1.html", "T"),
        awacate.Document("dos", ("b",), "b/2.txt"),
    ]
    packed = {f"top/{name}": text for name, text in content.items()} | {"__MACOSX/top/x": "x"}
    for path in (
        tmp_path / "folder",
        write("a.zip", as_zip(packed)),
        write("a.tgz", gzip.compress(as_tar(packed))),
    ):
        assert read_corpus(path) == expected
    assert pairs(read_corpus(write("one.zip", as_zip({"news.csv": as_table(ROWS, ",")})))) == ROWS


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames(frame):
    data = frame({"Body": ["goal", "tax", None], "desk": [1, 2, None]})
    assert pairs(read_corpus(data, label_field="desk")) == [("goal", "1"), ("tax", "2"), ("",)]
    assert awacate.CategorisationSystem().train(data["Body"], data["desk"]).labels == ["1", "2"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("map.csv", "old,new\nDeportes,sport\nads,\n"),
        ("map.txt", "deportes = sport\n\nads =\n"),
        ("map.toml", 'Deportes = "sport"\nads = ""'),
        ("map.json", '{"Deportes": "sport", "ads": null}'),
    ],
)
def test_a_label_map_is_kept_by_the_model(write, name, content, tmp_path):
    corpus = write("a.csv", as_table([*ROWS, ("un gol", "DEPORTES"), ("buy", "ads")], ","))
    mapped = read_corpus(corpus, label_map=write(name, content))
    assert [d.labels for d in mapped] == [("sport",), ("money",), ("sport",), None]
    awacate.CategorisationSystem().train(mapped).save(tmp_path / "model")
    found = awacate.evaluate(awacate.load(tmp_path / "model"), read_corpus(corpus))
    assert (found.documents, found.accuracy, found.seen_in_training) == (3, 1, 3)


def test_a_map_is_applied_once(write):
    swapped = read_corpus(
        write("a.csv", as_table(ROWS, ",")), label_map={"sport": "money", "money": "sport"}
    )
    assert awacate.evaluate(awacate.CategorisationSystem().train(swapped), swapped).accuracy == 1


@pytest.mark.parametrize("suffix", [".csv.gz", ".zip", ".xlsx"])
def test_a_bomb_is_refused(write, suffix):
    content = b"text,label\n" + b"a,b\n" * 20_000_000
    with pytest.raises(CorpusError, match="unpacks to over 200 times"):
        read_corpus(
            write(
                f"a{suffix}",
                gzip.compress(content, 6) if "gz" in suffix else as_zip({"xl/a.csv": content}),
            )
        )


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.json", "a.xml", "folder/a/b.txt"])
def test_a_document_over_the_limit_is_refused(write, tmp_path, name, monkeypatch):
    for module in "io.blocks", "readers.json_array", "readers.markup.stream", "readers.members":
        monkeypatch.setattr(f"awacate.corpus.{module}.MOST_DOCUMENT_BYTES", 500_000)
    suffix = name[name.index(".") :]
    write(name, WRITERS.get(suffix, WRITERS[".csv"])([*ROWS, ("x" * 2_000_000, "a")]))
    with pytest.raises(CorpusError, match="over the limit"):
        read_corpus(tmp_path / name.partition("/")[0])


def test_too_many_labels_are_refused(monkeypatch):
    texts, labels = ["a"] * 1202, [*range(601)] * 2
    assert len(awacate.CategorisationSystem().train(texts, labels).labels) == 601
    monkeypatch.setattr("awacate.system.training.labels.MOST_LABELS", 600)
    with pytest.raises(CorpusError, match="limit is 600"):
        awacate.CategorisationSystem().train(texts, labels)


def test_a_file_beside_an_archives_top_folder_is_no_label(write):
    path = write("a.zip", as_zip({"LICENSE": "x", "news/a/1.txt": "y", "news/b/2.txt": "z"}))
    assert pairs(read_corpus(path)) == [("x",), ("y", "a"), ("z", "b")]


def test_a_merged_label_belongs_to_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in ("text", "label"), ("x", "a"), ("y", None):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "a.xlsx")
    assert pairs(read_corpus(tmp_path / "a.xlsx")) == [("x", "a"), ("y", "a")]


def test_an_opendocument_spreadsheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = f"<table:table-row>{cell * 2}</table:table-row>"
    rows = (row * 2).format("text", "label", "x", "a")
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    assert pairs(read_corpus(tmp_path / "a.ods")) == [("x", "a")]


def test_a_map_entry_that_matches_nothing_is_named(write, told):
    read_corpus(write("a.csv", as_table(ROWS, ",")), label_map={"sprot": "games"})
    assert told.mention("'sprot'", "no document")
