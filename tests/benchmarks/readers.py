"""Times each reader beside its bare parser, on 100 MB of articles and on short texts.

Arguments name the files to time, if not all.
"""

import csv
import gzip
import json
import logging
import os
import sqlite3
import sys
import textwrap
import time
import warnings
from contextlib import closing
from xml.sax.saxutils import escape

import arff
import docx
import msgspec
import openpyxl
import pyarrow
import pypdfium2
import python_calamine
from harness import (
    AWACATE,
    SHARED,
    WORK,
    Tool,
    measure,
    print_header,
    print_machine,
    print_row,
    read,
    task_folder,
)
from lxml import etree
from pyarrow import parquet
from reportlab.pdfgen.canvas import Canvas

from awacate.corpus import stream_documents

csv.field_size_limit(2**31 - 1)
CEILING = "400MB"
PRINTABLE = dict.fromkeys(set(range(32)) - {10})


def write_all(folder, documents):
    folder.mkdir(parents=True, exist_ok=True)
    records = [{"id": d["id"], "label": d["labels"][0], "text": d["text"]} for d in documents]
    lines = msgspec.json.Encoder().encode_lines(records)
    (folder / "a.jsonl").write_bytes(lines)
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(lines, 1))
    (folder / "a.json").write_bytes(msgspec.json.encode(records))
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([records[0], *(record.values() for record in records)])
    with (folder / "a.xml").open("w", encoding="utf-8") as file:
        file.write("<all>")
        for r in records:
            text = escape(r["text"].translate(PRINTABLE))
            print(
                f'<doc id="{r["id"]}"><topic>{r["label"]}</topic><body>{text}</body></doc>',
                file=file,
            )
        file.write("</all>")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(list(records[0]))
    for r in records[: len(records) // 8]:
        sheet.append([r["id"], r["label"], r["text"].translate(PRINTABLE)])
    book.save(folder / "a.xlsx")
    for number, r in enumerate(records[: len(records) // 2]):
        (folder / "folder" / r["label"]).mkdir(parents=True, exist_ok=True)
        (folder / "folder" / r["label"] / f"{number}.txt").write_text(r["text"], "utf-8")


def write_exports(folder, documents):
    """Real exports' shapes, with these texts in them."""
    rows = [(n, d["text"].translate(PRINTABLE), d["labels"][0]) for n, d in enumerate(documents)]
    about = {"created_at": "2024-03-02T10:00:00.123456Z", "updated_at": "2024-03-02T10:00:00Z"}
    annotation = about | {"id": 1, "completed_by": 1, "was_cancelled": False, "lead_time": 4.2}

    def task(n, text, label):
        result = {"id": "a", "type": "choices", "from_name": "topic", "value": {"choices": [label]}}
        answers = [annotation | {"result": [result], "ground_truth": False, "task": n}]
        return about | {"id": n, "data": {"text": text}, "annotations": answers, "predictions": []}

    def ninjs(n, text, label):
        body = {"role": "text", "contenttype": "text/plain", "value": text}
        headline, subject = {"role": "main", "value": text[:40]}, {"uri": label, "name": label}
        item = {"uri": f"urn:{n}", "versioncreated": about["updated_at"], "language": "eu"}
        return item | {"headlines": [headline], "bodies": [body], "subjects": [subject]}

    (folder / "label-studio.json").write_bytes(msgspec.json.encode([task(*row) for row in rows]))
    names = {label for _, _, label in rows}
    for name, record in {
        "ninjs": ninjs,
        "doccano": lambda n, text, label: {"id": n, "text": text, "label": [label], "Comments": []},
        "prodigy": lambda n, text, label: {"text": text, "label": label, "answer": "accept"},
        "spacy": lambda n, text, label: {
            "text": text,
            "cats": {a: float(a == label) for a in names},
        },
    }.items():
        lines = msgspec.json.Encoder().encode_lines([record(*row) for row in rows])
        (folder / f"{name}.jsonl").write_bytes(lines)
    lines = (f"{' '.join(text.split())}\t<urn:{label}>\n" for _, text, label in rows)
    (folder / "annif.tsv").write_text("".join(lines), "utf-8")
    attributes = [("text", "STRING"), ("class", sorted(names))]
    content = {"relation": "r", "attributes": attributes, "data": [row[1:] for row in rows]}
    (folder / "a.arff").write_text(arff.dumps(content), "utf-8")
    table = pyarrow.table(dict(zip(("id", "text", "label"), zip(*rows, strict=True), strict=True)))
    parquet.write_table(table, folder / "a.parquet", row_group_size=10_000)
    with pyarrow.ipc.new_file(folder / "a.arrow", table.schema) as file:
        file.write_table(table, 10_000)
    with closing(sqlite3.connect(folder / "a.db")) as database, database:
        database.execute("CREATE TABLE a (id INTEGER PRIMARY KEY, text TEXT, label TEXT)")
        database.executemany("INSERT INTO a VALUES (?, ?, ?)", rows)


def write_samples(folder, documents):
    """100 MB of each real XML sample's records, and folders of long PDF and Word files."""
    folder.mkdir(parents=True)
    for name, tag in ("wordpress.xml", b"item"), ("pubmed-one.xml", b"PubmedArticle"):
        data = (SHARED / "formats" / name).read_bytes()
        start, end = data.index(b"<%s>" % tag), data.rindex(b"</%s>" % tag) + len(tag) + 3
        records = data[start:end] * (100_000_000 // (end - start))
        (folder / name).write_bytes(data[:start] + records + data[end:])
    for kind in "pdf", "docx":
        (folder / kind).mkdir()
    for number in range(0, len(documents), 10):
        texts = [d["text"].translate(PRINTABLE) for d in documents[number : number + 10]]
        canvas, word = Canvas(str(folder / "pdf" / f"{number}.pdf")), docx.Document()
        for text in texts:
            word.add_paragraph(text)
            page = canvas.beginText(20, 820)
            page.textLines(textwrap.wrap(text, 100))
            canvas.drawText(page)
            canvas.showPage()
        canvas.save()
        word.save(folder / "docx" / f"{number}.docx")


def parse_arff(path):
    with path.open(encoding="utf-8") as file:
        return sum(1 for _ in arff.load(file, return_type=arff.DENSE_GEN)["data"])


def parse_tsv(path):
    with path.open(encoding="utf-8") as file:
        return sum(1 for line in file if line.split("\t"))


def parse_wordpress(path):
    for _, item in etree.iterparse(path, tag="item"):
        if item.findtext("{*}post_type") == "post" and (body := item.findtext("{*}encoded")):
            "".join(etree.HTML(body).itertext())
        item.clear()


def parse_pdfs(folder):
    for path in folder.iterdir():
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            [page.get_textpage().get_text_range() for page in pdf]


def parse_lines(path, opener=open):
    decode = msgspec.json.Decoder().decode
    with opener(path, "rb") as file:
        return sum(1 for _ in map(decode, file))


def parse_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return sum(1 for _ in csv.reader(file))


def parse_xml(path, tag="doc"):
    for _, element in etree.iterparse(path, tag=tag, huge_tree=True):
        "".join(element.itertext())
        element.clear()


def parse_folder(path):
    for folder, _, names in os.walk(path):
        for name in names:
            with open(f"{folder}/{name}", "rb") as file:  # noqa: PTH123
                file.read().decode()


PARSERS = {
    "a.jsonl": parse_lines,
    "a.jsonl.gz": lambda path: parse_lines(path, gzip.open),
    "a.json": lambda path: json.loads(path.read_bytes()),
    "a.csv": parse_csv,
    "a.xml": parse_xml,
    "a.xlsx": lambda path: python_calamine.load_workbook(path).get_sheet_by_index(0).to_python(),
    "folder": parse_folder,
    "label-studio.json": lambda path: json.loads(path.read_bytes()),
    **{f"{name}.jsonl": parse_lines for name in ("doccano", "prodigy", "spacy", "ninjs")},
    "annif.tsv": parse_tsv,
    "a.arff": parse_arff,
    "a.parquet": lambda path: parquet.read_table(path).to_pylist(),
    "a.arrow": lambda path: pyarrow.ipc.open_file(path).read_all().to_pylist(),
    "a.db": lambda path: sqlite3.connect(path).execute("SELECT * FROM a").fetchall(),
}
OF_SAMPLES = {
    "wordpress.xml": parse_wordpress,
    "pubmed-one.xml": lambda path: parse_xml(path, "PubmedArticle"),
    "pdf": parse_pdfs,
    "docx": lambda path: [[p.text for p in docx.Document(f).paragraphs] for f in path.iterdir()],
}


def best_time(work, path):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work(path)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    warnings.simplefilter("ignore", DeprecationWarning)
    print_machine()
    print_header("Texts", "File", "Parser s", "Awacate s", "Ratio", f"Peak MB at {CEILING}")
    (tool := Tool("fast", "sib-es-eu")).train()
    logging.getLogger("awacate").setLevel(logging.ERROR)
    for kind, task, copies, writers, parsers in (
        ("articles", "masakha10", 3, (write_all, write_exports), PARSERS),
        ("summaries", "bhtc", 8, (write_all, write_exports), PARSERS),
        ("samples", "masakha10", 1, (write_samples,), OF_SAMPLES),
    ):
        folder = WORK / "readers" / kind
        for write in () if folder.exists() else writers:
            write(folder, read(task_folder(task) / "all.jsonl") * copies)
        for name in [name for name in parsers if name in (sys.argv[1:] or parsers)]:
            bare = best_time(parsers[name], folder / name)
            ours = best_time(lambda path: sum(map(len, stream_documents([path]))), folder / name)
            cost = measure([*AWACATE, "classify", tool.model, folder / name, "--memory", CEILING])
            print_row(kind, name, bare, ours, f"{ours / bare:.1f}", round(cost.megabytes))


if __name__ == "__main__":
    main()
