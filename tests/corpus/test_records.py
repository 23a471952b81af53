"""Fields and their values, which every format shares. JSON Lines carries most of the cases."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from awacate.corpus import Document, ReadOptions, language_code, read_corpus, stream_documents
from awacate.errors import CorpusError


@pytest.fixture
def jsonl(write):
    return lambda *records: write("a.jsonl", "".join(f"{json.dumps(each)}\n" for each in records))


def test_every_field(jsonl):
    record = {
        "id": "a1", "title": "Gol", "text": "Gana", "labels": ["b", "a"], "language": "spa",
        "date": "2024-05-01T12:00:00+02:00", "group": 7, "url": "x",
    }  # fmt: skip
    [document] = read_corpus(jsonl(record))
    noon = datetime(2024, 5, 1, 10, tzinfo=UTC)
    assert document == Document("Gana", ("b", "a"), "a1", "Gol", "es", noon, "7")
    assert document.fields == record


@pytest.mark.parametrize(
    ("title", "text", "label"),
    [
        ("Headline", "BODY", "Section"),
        ("Título", "Contenido", "Sección"),
        ("titre", "texte", "Catégorie"),
        ("Überschrift", "Inhalt", "Kategorie"),
    ],
)
def test_usual_names(jsonl, title, text, label):
    record = {title: "T", text: "x", label: "a", "true_language": "en"}
    assert read_corpus(jsonl(record)) == [Document("x", ("a",), 1, "T")]


def test_the_plain_name_beats_its_synonyms(jsonl):
    record = {"summary": "s", "body": "b", "text": "t", "topic": "x", "label": "a"}
    assert read_corpus(jsonl(record)) == [Document("t", ("a",), 1)]


def test_a_title_alone_is_the_text(jsonl):
    assert read_corpus(jsonl({"headline": "h", "label": "a"})) == [Document("h", ("a",), 1)]


def test_only_named_text_fields_are_learnt_from(jsonl):
    path = jsonl({"title": "t", "Lead": "l", "rest": "r", "group": "a"})
    documents = read_corpus(path, text_field=["LEAD", "rest"], label_field="group")
    assert documents == [Document("l\nr", ("a",), 1)]


def test_records_may_differ_in_their_keys(jsonl):
    path = jsonl(
        {"text": "w"},
        {"text": "x", "label": "a", "id": 0},
        {"Text": "y", "labels": ["b"], "title": "T"},
        {"text": "z", "category": "not the label", "id": ""},
    )
    assert read_corpus(path, path)[3:6] == [
        Document("z", None, 4),
        Document("w", None, 5),
        Document("x", ("a",), 0),
    ]
    assert read_corpus(path)[2] == Document("y", ("b",), 3, "T")


@pytest.mark.parametrize(
    ("record", "options", "message"),
    [
        ({"foo": "x", "label": "a"}, {}, "holds the text. Found: 'foo', 'label'. Add `text_field"),
        ({"text": "x", "bar": "a"}, {}, "holds the label. Found: 'text', 'bar'. Add `label_field"),
        ({"text": "x", "topic": "a", "class": "b"}, {}, "'topic' or 'class' could hold the label"),
        ({"text": "x", "label": "a"}, {"id_field": "key"}, "no field 'key'.*`id_field=`"),
        ({"text": "x", "label": "a"}, {"text_feild": "x"}, "Did you mean 'text_field'"),
    ],
)
def test_unclear_fields(jsonl, record, options, message):
    with pytest.raises(CorpusError, match=message):
        read_corpus(jsonl(record), **options)


@pytest.mark.parametrize(
    ("value", "labels"),
    [
        ("NA", ("NA",)),
        ("null", ("null",)),
        ("None", ("None",)),
        ("Arts, Books", ("Arts, Books",)),
        (" economi\u0301a ", ("economía",)),
        (["economi\u0301a", "b", "economía "], ("economía", "b")),
        (1, ("1",)),
        (0, ("0",)),
        (2.0, ("2",)),
        ("01", ("01",)),
        (False, ("false",)),
        ("['a', 'b']", ("a", "b")),
        ("[draft]", ("[draft]",)),
        ([], ()),
        (" ", ()),
        (None, None),
        (float("nan"), None),
    ],
)
def test_labels(jsonl, value, labels):
    assert read_corpus(jsonl({"text": "x", "label": value}))[0].labels == labels


def test_cells_that_look_like_blanks_are_kept(write):
    path = write("a.csv", "text,label\nnan,NA\nNULL,null\nNone,None\nx,\n")
    assert [(document.text, document.labels) for document in read_corpus(path)] == [
        ("nan", ("NA",)),
        ("NULL", ("null",)),
        ("None", ("None",)),
        ("x", ()),
    ]


def test_label_separator(write, notices):
    path = write("a.csv", "text,label\nx,tax; law\ny,tax\nz,law\n")
    assert read_corpus(path, label_separator=";")[0].labels == ("tax", "law")
    assert notices == []
    assert read_corpus(path, label_separator="none")[0].labels == ("tax; law",)
    assert read_corpus(path)[0].labels == ("tax", "law")
    assert "`label_separator=none` keeps them whole" in notices[0]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"text": "cut', "this is not valid JSON"),
        ('{"text": "a"} {"text": "b"}', r"this is not valid JSON \(Extra data at column 15"),
        ("[" * 100_000, r"this is not valid JSON \(nested too deeply"),
        ('"just a text"', "'just a text' is not a record"),
        ("null", "None is not a record"),
        ('{"label": "a"}', "there is no 'text' here"),
        ('{"text": 5, "label": "a"}', "cannot read the text: expected a string, not 5"),
        ('{"text": "x", "label": {"a": "b"}}', "cannot read the label"),
        ('{"text": "x", "label": [0, 1, 0]}', "cannot read the label: .* is a row of flags"),
    ],
    ids=range(9),
)
def test_a_bad_line_is_refused_with_its_number(write, line, problem):
    good = '{"text": "x", "label": "a"}'
    with pytest.raises(CorpusError, match=rf"a\.jsonl, line 3: {problem}"):
        read_corpus(write("a.jsonl", f"{good}\n\n{line}\n{good}\n"))


def test_half_an_emoji_and_files_joined_with_their_marks(write):
    line = '\ufeff{"text": "cut \\ud83d", "label": "a"}\n'
    assert [each.text for each in read_corpus(write("a.jsonl", line * 2))] == ["cut ?", "cut ?"]


@pytest.mark.parametrize("labels", [{}, {"label": {"a": "b"}}, {"topic": "a", "class": "b"}])
@pytest.mark.parametrize("options", [ReadOptions(), ReadOptions(label_field="absent")])
def test_labels_never_stop_classifying(jsonl, notices, labels, options):
    path = jsonl({"text": "x"} | labels)
    assert list(stream_documents([path], options)) == [[Document("x", None, 1)]]
    assert notices == []


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2024-03-02", "2024-03-02T00:00Z"),
        ("20240302", "2024-03-02T00:00Z"),
        ("2024-03-02 18:30", "2024-03-02T18:30Z"),
        ("Sat, 02 Mar 2024 18:30:00 +0100", "2024-03-02T17:30Z"),
        ("2024/3/2 6:30 PM", "2024-03-02T18:30Z"),
        ("2 March 2024", "2024-03-02T00:00Z"),
        ("Mar 2, 2024", "2024-03-02T00:00Z"),
        ("25.03.2024", "2024-03-25T00:00Z"),
        ("3/25/2024 0:05", "2024-03-25T00:05Z"),
        (1709404200, "2024-03-02T18:30Z"),
        (1709404200000, "2024-03-02T18:30Z"),
        (978307200, "2001-01-01T00:00Z"),
        (978307200000, "2001-01-01T00:00Z"),
        (1709373600.5, "2024-03-02T10:00:00.5Z"),
        ("45353.5", "2024-03-02T12:00Z"),
        ("March 2, 2024 10:00 PM EST", "2024-03-03T03:00Z"),
        ("Sat, 02 Mar 2024 10:00:00 CET", "2024-03-02T09:00Z"),
        ("2024-03-02 10:00 GMT+0100", "2024-03-02T09:00Z"),
        ("Sat Mar 02 2024 10:00:00 GMT+0100 (Central European Time)", "2024-03-02T09:00Z"),
        ("Sat Mar 02 10:00:00 CET 2024", "2024-03-02T09:00Z"),
        ("Sat Mar  2 18:30:00 2024", "2024-03-02T18:30Z"),
        ("2024-03-02 10:00:00 +0100 CET", "2024-03-02T09:00Z"),
        ("2 Apr 93 10:00:00 -0500", "1993-04-02T15:00Z"),
        ("March 2nd, 2024 at 6:30 p.m.", "2024-03-02T18:30Z"),
        ("3 de marzo de 2024", "2024-03-03T00:00Z"),
        ("mar, 2 abr 2024, 18:30", "2024-04-02T18:30Z"),
        ("2. März 2024", "2024-03-02T00:00Z"),
        ("2024年3月2日", "2024-03-02T00:00Z"),
    ],
)
def test_dates(jsonl, written, meant):
    [document] = read_corpus(jsonl({"text": "x", "label": "a", "date": written}))
    assert document.date == datetime.fromisoformat(meant)


@pytest.mark.parametrize(
    "written",
    [
        *("yesterday", "2 days ago", "March", "March 2024", "2 March", "03/2024", "10:00"),
        *("01/02/24", "Thu 01/02/2024 10:00 CET", "2024-13-01", "31 de febrero de 2024"),
        *("2 March 2024 10:00 XYZ", "202403021830", "week 12 of 2024", "3 months ago 2024"),
    ],
)
def test_a_date_is_never_guessed(jsonl, written):
    with pytest.raises(CorpusError, match="is not a date"):
        read_corpus(jsonl({"text": "x", "label": "a", "date": written}), date_field="date")


def test_one_date_can_prove_the_order_of_its_column(write):
    path = write("a.csv", "text,label,date\nx,a,01/02/2024\ny,b,25/02/2024\n")
    assert read_corpus(path)[0].date == datetime(2024, 2, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("role", "value"),
    [("date", "01/02/2024"), ("date", "soon"), ("date", "2024-13-45"), ("language", "Elvish")],
)
def test_an_unreadable_value_stops_the_run_only_in_a_named_field(jsonl, notices, role, value):
    path = jsonl(*[{"text": "x", "label": "a", role: value}] * 2)
    assert [getattr(document, role) for document in read_corpus(path)] == [None, None]
    assert len(notices) == 1
    assert f"line 1: cannot read the {role}: {value!r}" in notices[0]
    with pytest.raises(CorpusError, match=f"line 1: cannot read the {role}"):
        read_corpus(path, **{f"{role}_field": role})


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("es", ["es", "ES", "spa", "es-ES", "es_MX", "spa_Latn", "Spanish", " spanish", "Español"]),
        ("eu", ["eus", "baq", "Basque", "euskara"]),
        ("zh", ["zho", "cmn", "zh-Hant-TW", "Chinese (Simplified)"]),
        ("he", ["iw", "Hebrew"]),
        ("pcm", ["pcm", "Nigerian Pidgin"]),
        ("no", ["no", "nb", "nb-NO", "nob_Latn", "Norwegian Bokmål", "Bokmål"]),
        ("nn", ["nn-NO", "nno", "Nynorsk"]),
        ("tl", ["tl", "fil", "fil-PH", "tgl", "Filipino"]),
        ("ro", ["mo", "MO", "mo-MD", "mol", "Moldavian"]),
        ("hbs", ["sh", "Serbo-Croatian"]),
        ("gn", ["grn", "gug_Latn"]),
        ("bin", ["Edo", "edo"]),
        (None, ["", "und", "NA", "NaN", "unknown", "Elvish", "12"]),
        (None, ["ge", "IR", "Pe", "au-AU", "tu", "e", "bh", "bih"]),
    ],
)
def test_language_codes(code, spellings):
    assert [language_code(spelling) for spelling in spellings] == [code] * len(spellings)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text(), min_size=1), st.booleans())
def test_round_trip(write, texts, escaped):
    lines = [json.dumps({"text": text, "label": "a"}, ensure_ascii=escaped) for text in texts]
    assert [each.text for each in read_corpus(write("a.jsonl", "\n".join(lines)))] == texts
