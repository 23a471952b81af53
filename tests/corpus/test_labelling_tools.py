"""Layouts that labelling tools write when several people label, skip and comment."""

import json
import shutil

import pandas as pd
import pytest

from awacate import CorpusError, read_corpus


def triples(documents):
    return [(str(d.id), d.text, d.labels) for d in documents]


def zipped(folder):
    return shutil.make_archive(folder, "zip", folder)


ANNOTATIONS = [
    (1, "not reached", None, None),
    (2, "a fine", 10, "law"),
    (2, "a fine", 9, "tax"),
    (3, "none fits", 12, None),
    (3, "none fits", 11, "tax"),
]
TASKS = [("1", "not reached", None), ("2", "a fine", ("law",)), ("3", "none fits", ())]


@pytest.mark.parametrize("step", [1, -1], ids=["newest first", "sorted again"])
@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_label_studios_short_forms_have_a_row_for_each_annotation(write, name, step):
    rows = [
        {"text": text, "id": task, "annotator": number, "annotation_id": number, "lead_time": 2}
        | ({"desk": label} if label else {})
        for task, text, number, label in ANNOTATIONS[::step]
    ]
    content = json.dumps(rows) if name == "a.json" else pd.DataFrame(rows).to_csv(index=False)
    path = write(f"export/{name}", content)
    assert triples(read_corpus(path)) == triples(read_corpus(zipped(path.parent))) == TASKS[::step]


def test_label_studios_tasks(write):
    tasks = {}
    for task, text, number, label in ANNOTATIONS[::-1]:
        data = {"text": text, "date": "2020-05-01", "source": "wire"}
        new = {"id": task, "annotations": [], "data": data, "created_at": "2024-03-02T10:00:00Z"}
        result = [{"type": "choices", "value": {"choices": [label]}}] if label else []
        annotation = {"result": result, "was_cancelled": not number}
        tasks.setdefault(task, new)["annotations"].append(annotation)
    path = write("a.json", json.dumps([tasks[task] for task in sorted(tasks)]))
    assert triples(corpus := read_corpus(path)) == TASKS
    assert {d.date.year for d in corpus} == {2020}
    assert {d.labels for d in read_corpus(path, label_field="data.source")} == {("wire",)}


def test_prodigys_tasks_are_merged_in_an_archive_too(write):
    tasks = [{"text": "x", "label": own, "answer": "accept", "_input_hash": 1} for own in "ab"]
    path = write("export/a.jsonl", "\n".join(map(json.dumps, tasks)))
    assert triples(read_corpus(zipped(path.parent))) == [("1", "x", ("a", "b"))]


@pytest.mark.parametrize(
    ("no", "yes"), [(0.0, 1.0), (0, 1), (False, True), (0.2, 0.5), ("0.0", "1.0")]
)
def test_each_of_spacys_paragraphs_is_a_document(write, no, yes):
    cats = {"a goal": {"sport": yes, "law": no}, "rain": {"sport": no, "law": no}, "new": {}}
    paragraphs = [
        {"raw": text, "sentences": [], "cats": [{"label": k, "value": v} for k, v in own.items()]}
        for text, own in cats.items()
    ]
    path = write("a.json", json.dumps([{"id": 0, "paragraphs": paragraphs}]))
    expected = [("0#1", "a goal", ("sport",)), ("0#2", "rain", ()), ("0#3", "new", None)]
    assert triples(read_corpus(path)) == expected


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv"])
def test_doccano_has_a_file_for_each_member(write, notices, suffix):
    texts = ["a goal", "a fine", "a tax", "not reached"]
    team = {
        "admin": ["", "", "", ""],
        "ana": ["sport", "", "law", ""],
        "ben": ["", "law", "tax", ""],
    }
    for name, labels in team.items():
        frame = pd.DataFrame({"id": range(4), "text": texts, "label": labels, "Comments": ""})
        if suffix == "csv":
            content = frame.to_csv(index=False)
        else:
            frame[["label", "Comments"]] = frame[["label", "Comments"]].map(str.split)
            content = frame.to_json(orient="records", lines=suffix == "jsonl")
            content = json.dumps(json.loads(content), indent=1) if suffix == "json" else content
        folder = write(f"export/{name}.{suffix}", content).parent
    expected = list(zip("0123", texts, [("sport",), ("law",), ("tax",), ()], strict=True))
    assert triples(read_corpus(zipped(folder))) == triples(read_corpus(folder)) == expected
    assert "its files disagree about 1 document." in notices[0]


@pytest.mark.parametrize("first", range(3))
def test_doccanos_fasttext_lines_are_quoted_as_csv(write, first):
    written = [
        (" not reached \n", "not reached", ()),
        ('" nor, so far,\nthis "\n', "nor, so far,\nthis", ()),
        (
            '"__label__law __label__tax a ""fine""\n\nis due "\n',
            'a "fine"\n\nis due',
            ("law", "tax"),
        ),
        ("__label__sport a goal __comment__not sure\n", "a goal", ("sport",)),
    ][first:]
    content = "".join(line for line, *_ in written)
    found = read_corpus(write("a.txt", content))
    assert [(d.text, d.labels) for d in found] == [own[1:] for own in written]
    with pytest.raises(CorpusError, match="line 1: the quote that starts"):
        read_corpus(write("a.txt", '"__label__law cut short\n' + content))


def test_label_studios_table_as_people_save_it_again(write):
    header = "Annotation Id,ANNOTATOR,ID,Lead Time,News,Choice\n"
    rows = "".join(
        f"{n or ''},1,{task},2,{text},{own or ''}\n" for task, text, n, own in ANNOTATIONS
    )
    assert triples(read_corpus(write("a.csv", header + rows))) == TASKS
    with pytest.raises(CorpusError, match="cannot tell which field holds the label"):
        read_corpus(write("a.csv", "annotation_id,annotator,lead_time,news\n7,3,2,a fine\n"))
