"""Times each reader beside its bare parser, on 100 MB of articles and on short texts."""

import csv
import gzip
import json
import os
import time
import warnings
from xml.sax.saxutils import escape

import msgspec
import openpyxl
import python_calamine
from harness import WORK, print_header, print_machine, print_row, read, task_folder
from lxml import etree

from awacate.corpus import stream_documents

csv.field_size_limit(2**31 - 1)


def write_all(folder, documents):
    folder.mkdir(parents=True, exist_ok=True)
    records = [{"id": d["id"], "label": d["labels"][0], "text": d["text"]} for d in documents]
    lines = msgspec.json.Encoder().encode_lines(records)
    (folder / "a.jsonl").write_bytes(lines)
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(lines, 1))
    (folder / "a.json").write_bytes(msgspec.json.encode(records))
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([records[0], *(record.values() for record in records)])
    printable = dict.fromkeys(set(range(32)) - {10})
    with (folder / "a.xml").open("w", encoding="utf-8") as file:
        file.write("<all>")
        for r in records:
            text = escape(r["text"].translate(printable))
            print(
                f'<doc id="{r["id"]}"><topic>{r["label"]}</topic><body>{text}</body></doc>',
                file=file,
            )
        file.write("</all>")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(list(records[0]))
    for r in records[: len(records) // 8]:
        sheet.append([r["id"], r["label"], r["text"].translate(printable)])
    book.save(folder / "a.xlsx")
    for number, r in enumerate(records[: len(records) // 2]):
        (folder / "folder" / r["label"]).mkdir(parents=True, exist_ok=True)
        (folder / "folder" / r["label"] / f"{number}.txt").write_text(r["text"], "utf-8")


def parse_lines(path, opener=open):
    decode = msgspec.json.Decoder().decode
    with opener(path, "rb") as file:
        return sum(1 for _ in map(decode, file))


def parse_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return sum(1 for _ in csv.reader(file))


def parse_xml(path):
    for _, element in etree.iterparse(path, tag="doc", huge_tree=True):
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
    print_header("Texts", "File", "Parser s", "Awacate s", "Ratio")
    for kind, task, copies in ("articles", "masakha10", 3), ("summaries", "bhtc", 8):
        folder = WORK / "readers" / kind
        if not folder.exists():
            write_all(folder, read(task_folder(task) / "all.jsonl") * copies)
        for name, parse in PARSERS.items():
            bare = best_time(parse, folder / name)
            ours = best_time(lambda path: sum(map(len, stream_documents([path]))), folder / name)
            print_row(kind, name, bare, ours, f"{ours / bare:.1f}")


if __name__ == "__main__":
    main()
