"""Other tools' exports need no options, and any nested record can be read by its paths."""

import json
import shutil
from xml.etree import ElementTree

import arff
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import awacate
from awacate import CorpusError, read_corpus
from awacate.corpus.records.paths import getter

ROWS = [("a goal", ("sport",)), ("a fine", ("money", "law"))]


def pairs(documents):
    return [(d.text, d.labels) for d in documents]


def answer(labels, name="topic", **more):
    result = {"from_name": name, "type": "choices", "value": {"choices": list(labels)}}
    note = {"from_name": "note", "type": "textarea", "value": {"text": ["check"]}}
    return {"result": [note, result], "was_cancelled": False} | more


MIN = {"annotation_id": 1, "annotator": 1, "created_at": "2024-03-02", "lead_time": 2.5}
LAYOUTS = {
    "label-studio": lambda text, labels: {
        "data": {"story_body": text},
        "annotations": [answer(["old"]), answer(labels), answer(["x"], was_cancelled=True)],
        "predictions": [answer(["guess"])],
    },
    "label-studio, short": lambda text, labels: (
        MIN | {"text": text, "desk": labels[0] if len(labels) == 1 else {"choices": labels}}
    ),
    "doccano": lambda text, labels: {"id": len(labels), "data": text, "label": labels},
    "prodigy": lambda text, labels: {"text": text, "accept": labels, "answer": "accept"},
    "json, spaCy's": lambda text, labels: {
        "text": text,
        "cats": {own: float(own in labels) for own in ("sport", "money", "law")},
    },
    "json, spaCy's pairs": lambda text, labels: [text, {"cats": dict.fromkeys(labels, True)}],
    "json, one level down": lambda text, labels: {"_source": {"body": text, "tags": labels}},
    "ninjs": lambda text, labels: {
        "uri": text,
        "body_html": f"<p>{text}</p>",
        "subject": [{"code": own.upper(), "name": own} for own in labels],
    },
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_exports(write, name):
    records = [LAYOUTS[name](*row) for row in ROWS]
    corpus = read_corpus(write("a.json", json.dumps(records, indent=1)))
    assert (pairs(corpus), corpus.parts[0].format) == (ROWS, name.partition(",")[0])
    assert pairs(read_corpus(write("one.json", json.dumps(records[1:])))) == ROWS[1:]
    if isinstance(records[0], dict):
        assert pairs(read_corpus(records)) == ROWS
        assert pairs(read_corpus(write("one.json", json.dumps(records[1])))) == ROWS[1:]


def test_label_studio_tasks_with_no_answer_or_several_questions():
    skipped = {"data": {"text": "x"}, "annotations": [answer(["a"], was_cancelled=True)]}
    assert read_corpus([skipped, {"data": {"text": "y"}, "annotations": []}])[0].labels is None
    results = answer(["sport"])["result"] + answer(["glad"], "mood")["result"]
    tasks = [{"data": {"text": "x"}, "annotations": [{"result": results}]}]
    with pytest.raises(CorpusError, match="several questions: 'mood', 'topic'") as refusal:
        read_corpus(tasks)
    path = str(refusal.value).split("'")[-2]
    assert read_corpus(tasks, label_field=path)[0].labels == ("glad",)


@pytest.mark.parametrize("field", [None, "label"])
def test_prodigy_gives_only_what_was_accepted(write, field):
    asked = ["a tax accept", "a law accept", "a art reject", "b tax reject", "c tax ignore"]
    records = [dict(zip(("text", "label", "answer"), one.split(), strict=True)) for one in asked]
    lines = "\n".join(json.dumps(one | {"_input_hash": ord(one["text"])}) for one in records)
    found = read_corpus(write("a.jsonl", lines), label_field=field)
    assert pairs(found) == [("a", ("tax", "law")), ("b", ()), ("c", None)]


def test_one_label_that_is_accepted_or_rejected_is_learnt():
    answers = {"read the manual": "accept", "it crashes badly": "reject"}
    records = [{"text": t, "label": "docs", "answer": a} for t, a in answers.items()] * 9
    model = awacate.CategorisationSystem.from_config("fast").train(records)
    assert [found.labels for found in model.classify(list(answers))] == [["docs"], []]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("a.b", "x"),
        ("$.a.b", "x"),
        ("c.n", [1, 2, 3]),
        ("c[].n", [1, 2, 3]),
        ("c[*].n", [1, 2, 3]),
        ("c[0].n", 1),
        ("c.0.n", 1),
        ("c[-1].n[1]", 3),
        ("c[kind=y|z].n", [2, 3]),
        ("c[kind!=y].n", [1]),
        ("c[kind].n", [2, 3]),
        ("cell.d", 5),
        ("c[7].n", None),
        ("a.b.c", None),
    ],
)
def test_paths(path, value):
    record = {"a": {"b": "x"}, "c": [{"n": 1}, {"kind": "Y", "n": [2, 3]}], "cell": '{"d": 5}'}
    assert getter(path)(record) == value


def test_field_options_take_paths(write):
    record = {"a": {"words": "x", "day": "25/02/2024"}, "b": [{"desk": "tax"}, {"desk": "law"}]}
    path = write("a.json", json.dumps({"hits": {"all": [record]}}))
    options = {"record": "hits.all", "label_field": "b.desk", "date_field": "a.day"}
    [found] = read_corpus(path, text_field="A.Words", **options)
    assert (found.text, found.labels, found.date.day) == ("x", ("tax", "law"), 25)
    with pytest.raises(CorpusError, match=r"no field 'a\.wrods'.*'a\.words'"):
        read_corpus(path, text_field="a.wrods", **options)
    xml = write("a.xml", "<d desk='tax'><a><words>x</words></a></d>")
    assert pairs(read_corpus(xml, record="d", text_field="a.words", label_field="desk")) == [
        ("x", ("tax",))
    ]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records", "list"])
def test_pandas_layouts(write, orient):
    frame = pd.DataFrame(ROWS, columns=["text", "labels"], index=["k", "l"])
    content = (
        json.dumps(frame.to_dict("list")) if orient == "list" else frame.to_json(orient=orient)
    )
    assert pairs(read_corpus(write("a.json", content))) == ROWS


def test_no_part_of_a_text_is_dropped_in_silence(write, notices):
    records = [{"title": "t", "text": "x"}, {"title": "t", "body": "y"}]
    assert [d.content for d in read_corpus(records)] == ["t\nx", "t\ny"]
    assert read_corpus([{"text": "", "review": "true"}])[0].text == ""
    assert notices == []
    read_corpus([{"description": "short", "copy": "a long story " * 30}])
    assert "'copy' has more text than 'description'" in notices[0]
    assert (
        read_corpus(write("a.json", '[{"id": "\\uD83D", "text": "x", "label": "a"}]'))[0].id == "?"
    )


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("<body><p><org>Athletic</org>ek, <loc>Bilbo</loc>n</p></body>", "Athleticek, Bilbon"),
        ("<org>Athletic</org>ek irabazi du", "Athleticek irabazi du"),
        ("<body><place>ROME</place>The pope</body>", "ROME\nThe pope"),
        ("<body>The tax<aside>see</aside> is</body>", "The tax\nsee is"),
        ("<story>x</story><by><bio><p>y</p></bio></by>", "x"),
        ("<description>x</description><comments><c><p>y</p></c></comments>", "x"),
        ("<body>if a&lt;b use &lt;br&gt; here</body>", "if a<b use <br> here"),
        ("<body><a1>one</a1><a2>two</a2></body>", "one\ntwo"),
        ("<title>t</title><section><p>x</p></section><section><p>y</p></section>", "x\ny"),
        ("<title>t</title><chapter><part><p>x</p></part></chapter>", "x"),
        ("<description>d</description><articleBody>x</articleBody>", "x"),
        (
            "<body>Use &lt;p&gt;, not &lt;script&gt;. The rest</body>",
            "Use <p>, not <script>. The rest",
        ),
        ("<content type='text'>&lt;b&gt;x&lt;/b&gt; &amp;lt;</content>", "<b>x</b> &lt;"),
    ],
)
def test_the_whole_text_of_an_element(write, content, text):
    path = write("a.xml", f"<article label='a'>{content}</article>")
    assert pairs(read_corpus(path)) == [(text, ("a",))]


NEWSML = "<newsItem><contentMeta>{}<description>{}</description></contentMeta></newsItem>"
CODED = {
    "qcode": lambda c, n, t: NEWSML.format(f"<subject qcode='s:{c}'><name>{n}</name></subject>", t),
    "uri": lambda c, n, t: NEWSML.format(f"<subject uri='urn:{c}'><name>{n}</name></subject>", t),
    "main": lambda c, n, t: NEWSML.format(
        f"<subject><mainConcept qcode='s:{c}'><name>{n}</name></mainConcept></subject>", t
    ),
    "term": lambda c, n, t: (
        f"<feed><entry><category term='{c}' label='{n}'/><content>{t}</content></entry></feed>"
    ),
}


@pytest.mark.parametrize("item", CODED.values(), ids=CODED)
def test_a_code_is_one_label_whatever_its_name(write, item, tmp_path):
    spanish = write("es.xml", item(1, "deporte", "gol") + item(2, "dinero", "euro"))
    basque = write("eu.xml", item(1, "kirola", "gol"))
    assert [d.labels for d in read_corpus(spanish, basque)][::2] == [("deporte",)] * 2
    awacate.CategorisationSystem.from_config("fast").train(read_corpus(spanish)).save(
        tmp_path / "m"
    )
    assert awacate.evaluate(awacate.load(tmp_path / "m"), read_corpus(basque)).accuracy == 1


def test_nitf_numbers_give_their_top_level(write):
    subject = "<nitf><head><tobject><tobject.subject tobject.subject.refnum='{}'/></tobject></head>"
    stories = (
        subject.format(n) + "<body.content>x</body.content></nitf>"
        for n in (15054000, 15008000, "F01")
    )
    assert [d.labels for d in read_corpus(write("a.xml", "".join(stories)))] == [
        ("15000000",),
        ("15000000",),
        ("F01",),
    ]


def test_annifs_three_forms(shared, tmp_path):
    formats = shared / "formats"
    lines = (formats / "annif-documents.jsonl").read_text().splitlines()
    expected = [
        (r["text"].strip('"'), {s["uri"] for s in r["subjects"]}) for r in map(json.loads, lines)
    ]
    for name in "annif-documents.jsonl", "annif-documents.tsv":
        assert [(d.text.strip('"'), set(d.labels)) for d in read_corpus(formats / name)] == expected
    folder = formats / "annif-fulltext"
    files = sorted(folder.glob("*.txt"))
    rows = [file.with_suffix(".tsv").read_text().splitlines() for file in files]
    assert pairs(read_corpus(folder)) == [
        (file.read_text(), tuple(row.split("\t")[0][1:-1] for row in own))
        for file, own in zip(files, rows, strict=True)
    ]
    shutil.copytree(folder, tmp_path / "keys", ignore=shutil.ignore_patterns("*.tsv"))
    found = read_corpus(shutil.make_archive(tmp_path / "keys", "zip", tmp_path / "keys"))
    assert (len(found), found[0].labels[0]) == (28, "antiikki")


def test_wordpress_pubmed_ninjs_and_dpa_agree_with_a_plain_parse(shared):
    formats = shared / "formats"
    items = ElementTree.parse(formats / "wordpress.xml").iter("item")
    posts = [item for item in items if item.findtext("{*}post_type") == "post"]
    assert [(d.id, set(d.labels or ())) for d in read_corpus(formats / "wordpress.xml")] == [
        (p.findtext("{*}post_id"), {c.text for c in p.findall("category[@domain='category']")})
        for p in posts
    ]
    assert len(posts) == 58

    article, [found] = (
        ElementTree.parse(formats / "pubmed-one.xml"),
        read_corpus(formats / "pubmed-one.xml"),
    )
    abstract = " ".join("".join(part.itertext()) for part in article.iter("AbstractText"))
    assert (found.title, found.text.split(), list(found.labels)) == (
        article.findtext(".//ArticleTitle"),
        abstract.split(),
        [name.text for name in article.iter("DescriptorName")],
    )

    items = [json.loads(file.read_text()) for file in sorted((formats / "ninjs").iterdir())]
    for item, found in zip(items, read_corpus(formats / "ninjs"), strict=True):
        assert (found.id, found.title) == (item["uri"], item["headlines"][0]["value"])
        assert list(found.labels or ()) == [one["name"] for one in item.get("subjects", ())]
        assert found.text.split()[0] in (item.get("bodies") or item["descriptions"])[0]["value"]
        assert "</" not in found.text

    [found] = read_corpus(formats / "newsml-g2-dpa.xml")
    assert (found.labels, found.text[:16]) == (("Inlandspresse", "Politik"), "Eine Möglichkeit")


@given(
    st.lists(st.tuples(st.text("a ,'\"\\n\n\t%{}?ñ"), st.sampled_from(["a", "b c"])), min_size=1)
)
def test_arff_agrees_with_its_writer(tmp_path_factory, rows):
    rows = [(f"a {text}", label) for text, label in rows]
    attributes = [("words", "STRING"), ("class-att", ["a", "b c"])]
    path = tmp_path_factory.getbasetemp() / "a.arff"
    path.write_text(arff.dumps({"relation": "r", "attributes": attributes, "data": rows}))
    assert pairs(read_corpus(path)) == [(text, (label,)) for text, label in rows]


def test_sparse_arff_with_a_class_for_each_label(write):
    header = (
        "% x\n@RELATION r\n@attribute t string\n@attribute a {0,1}\n@attribute 'b c' {0,1}\n@data\n"
    )
    path = write("a", header + "{0 'x y', 2 1}\n'z', 1, 1, {2}\n")
    assert pairs(read_corpus(path)) == [("x y", ("b c",)), ("z", ("a", "b c"))]
    with pytest.raises(CorpusError, match="line 7: this row has 4 values"):
        read_corpus(write("a.arff", header + "x y,1,1"))


@pytest.mark.parametrize("content", ["x, y\t<u:1> <u:2>\n", 'Our list\n"<u:1> <u:2>";"x, y"\n'])
def test_annifs_table_as_a_spreadsheet_saves_it(write, content):
    content += content.splitlines(keepends=True)[-1]
    assert pairs(read_corpus(write("a.tsv", content))) == [("x, y", ("u:1", "u:2"))] * 2


@pytest.mark.parametrize(
    ("record", "options"),
    [
        ({"text": "x", "answer": "reject"}, {"label_field": "answer"}),
        ({"guid": "1", "body_text": "x", "category": "reject", "subject": "Re: hello"}, {}),
        ({"text": "x", "label": "reject", "annotations": [{"label": "PER"}]}, {}),
        ({"text": "x", "label": "reject", "subjects": [{"uri": "u:1"}]}, {}),
        ({"text": "x", "label": {"label": "reject", "value": 0}}, {}),
        ({"text": "x", "label": [{"label": "a", "score": 0.1}, {"label": "reject"}]}, {}),
        (MIN | {"title": "t", "news": "x", "sentiment": "reject"}, {}),
    ],
)
def test_a_record_that_only_resembles_an_export(record, options):
    assert pairs(read_corpus([record], **options)) == [("x", ("reject",))]


def test_answers_that_are_not_prodigys_and_two_of_label_studios():
    tickets = [{"text": "x", "label": "card", "answer": own} for own in ("Reject", "Pending")]
    assert pairs(read_corpus(tickets)) == [("x", ("card",))] * 2
    with pytest.raises(CorpusError, match="'topic' or 'sentiment' could hold the label"):
        read_corpus([MIN | {"text": "x", "sentiment": "a", "topic": "b"}])


@pytest.mark.parametrize(
    "own",
    [
        lambda label: {"label": "tax", "answer": "accept" if label else "reject", "_input_hash": 1},
        lambda label: {"tax": int(label), "law": 0 if label else "", "art": int(label)},
        lambda label: {"annotations": [answer(["tax"])] * label, "data": {}},
    ],
)
def test_a_classified_sheet_keeps_an_exports_labels(own, run, model_file, write):
    path = write("a.json", json.dumps([{"text": "el gol"} | own(n) for n in (True, False)]))
    filed = write("a.csv", run("classify", model_file, path, "--format", "csv").stdout)
    first, second = read_corpus(filed)
    assert (first.labels[0], first.labelled_by, second.labelled_by) == ("tax", None, "model")


def test_one_term_in_two_schemes(write):
    terms = "<category term='1' label='a' scheme='s'/><category term='1' label='b' scheme='t'/>"
    path = write(
        "a.xml", f"<feed><entry>{terms}<category term='c'/><title>x</title></entry></feed>"
    )
    assert read_corpus(path)[0].labels == ("a", "b", "c")
