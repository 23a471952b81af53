"""Adding, finding, exporting and reading a desk's documents."""

import json
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

import awacate
from awacate import Document

SHEET = """id,headline,body,section,source,published
a1,Euria,"Bihar euria, eta ""haizea""
izango dira",weather,EFE,2024-03-01
a2,,=SUM(A1) el equipo ganó,sport,,
a3,Sin etiqueta,El gobierno aprueba la ley,,AFP,
a4,,,sport,,
"""


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "sheet.csv").write_text(SHEET, "utf-8")
    return tmp_path / "sheet.csv"


def test_adding_a_file_twice_adds_nothing_and_undoes_no_correction(desk, sheet):
    assert desk.add(sheet) == {"added": 3, "labelled": 2, "empty": 1}
    desk.label(desk.open(1), "sport")
    assert desk.add(sheet) == {"known": 3, "empty": 1}
    assert desk.labels() == {"a1": ["sport"], "a2": ["sport"], "a3": None}


def test_files_without_ids_are_matched_by_text_and_may_number_their_rows_alike(desk, tmp_path):
    for lines, added in ("first text\nsecond text", 2), ("second  text\nthird text", 1):
        (tmp_path / "lines.txt").write_text(lines)
        assert desk.add(tmp_path / "lines.txt", labelled=False)["added"] == added
    desk.add([Document("one", id=7), Document("same", id=8), Document("same", id=9)])
    desk.add([Document("two", id=7)])
    assert [json.loads(line)["id"] for line in desk.documents()][2:] == ["desk-3", 7, 8, 9, 7]


def test_only_an_empty_list_among_many_labels_means_no_category(desk, tmp_path):
    (tmp_path / "a.csv").write_text(
        "id,text,labels\na,one,x;y\nb,two,x\nc,three,y\nd,four,\ne,five,[]"
    )
    desk.add(tmp_path / "a.csv")
    desk.add([{"id": "f", "text": "six", "labels": []}])
    assert [desk.labels()[id] for id in "adef"] == [["x", "y"], None, [], None]


def test_a_later_file_changes_a_label_but_a_models_never_replaces_a_persons(desk):
    def labelled(label, by=None):
        return [Document("text", label, "a", labelled_by=by)]

    for label, by, stands in (
        ("x", "model", "x"),
        ("y", None, "y"),
        ("z", "model", "y"),
        ("z", None, "z"),
    ):
        desk.add(labelled(label, by))
        assert desk.labels() == {"a": [stands]}


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_an_export_reads_back_as_the_same_corpus(open_desk, sheet, tmp_path, kind):
    desk, other = open_desk("a"), open_desk("b")
    desk.add(sheet)
    desk.add(
        [
            Document("half \ud83d", ["a; b", "sport"], "b1"),
            Document("none", (), "b2", labelled_by="review"),
        ]
    )
    desk.add([Document("guessed", "sport", "b3", labelled_by="model", fields={"label": "=old"})])
    (path := tmp_path / f"out.{kind}").write_bytes(desk.client.get(f"export?format={kind}").content)
    assert desk.add(path) == {"known": 6}
    other.add(path)
    kept = "id", "title", "labels", "labelled_by", "date", "source"
    ours, theirs = (
        [[r.get(k) or r["labels"] == [] for k in kept] for r in map(json.loads, d.documents())]
        for d in (desk, other)
    )
    assert ours == theirs
    assert ours[0] == ["a1", "Euria", ["weather"], "person", "2024-03-01T00:00:00+00:00", "EFE"]
    assert kind != "csv" or "'=SUM(A1)" in path.read_text("utf-8")


def test_every_command_reads_an_open_desk_as_a_corpus(desk, news, run):
    desk.add(news)
    desk.ask("rename", who="a", label="sport", to="Deportes")
    assert (
        "Deportes"
        in json.loads(
            run("train", "a.desk", "-o", "m.awacate", "--config", "fast", "--json").stdout
        )["labels"]
    )
    assert news[0].text in run("classify", "m.awacate", "a.desk", "--format", "csv").stdout
    assert "not an Awacate model" in run("train", "m.csv", "-o", "a.desk", code=2).stderr


def test_a_closed_desk_is_one_file_that_is_known_by_its_content(sheet, run, tmp_path):
    assert len(run("desk", "a.desk", "--add", sheet, "--export", "jsonl").records()) == 3
    assert [path.name for path in tmp_path.glob("a.*")] == ["a.desk"]
    first, _, last = awacate.read_corpus((tmp_path / "a.desk").rename(tmp_path / "copy"))
    assert (first.title, first.labels, first.values("source"), last.labels) == (
        "Euria",
        ("weather",),
        ["EFE"],
        None,
    )


def test_another_file_or_a_later_format_is_refused_and_left_alone(sheet, run, tmp_path):
    assert "is not a desk" in run("desk", sheet, code=2).stderr
    assert sheet.read_text("utf-8") == SHEET
    run("desk", "a.desk", "--add", sheet, "--export", "csv")
    sqlite3.connect(tmp_path / "a.desk").execute("PRAGMA user_version = 99").connection.close()
    assert "later release" in run("desk", "a.desk", code=2).stderr
    with pytest.raises(awacate.CorpusError, match="later release"):
        awacate.read_corpus(tmp_path / "a.desk")


TEXTS = {
    "es": "El Niño trae LLUVIA al país",
    "zh": "球队昨天赢得比赛",
    "ar": "فازَ الفريقُ بالمباراة",
    "eu": "Euriaren ondorioz, lluvia al norte",
    "hi": "किताब पढ़ो",
}


def test_search_finds_words_in_any_script_whatever_their_case_and_accents(desk):
    desk.add(
        [
            Document(text, "x" if code == "es" else None, code, language=code)
            for code, text in TEXTS.items()
        ]
    )
    for typed, ids in {
        "lluvia": "eu es", "nino PAIS": "es", '"al norte"': "eu", "«norte al»": "", "euri*": "eu",
        "euri": "", "比赛": "zh", "赛比": "", "الفريق": "ar", "किताब": "hi", "hi": "hi",
        'NOT lluvia OR "': "", "(lluvia)": "eu es", "*": "",
    }.items():  # fmt: skip
        assert desk.found(typed) == ids.split(), typed
    assert desk.found("lluvia", label="X") == desk.found(state="person") == ["es"]
    assert desk.found("lluvia", language="eu", state="unlabelled") == ["eu"]
    (row,) = desk.ask("browse", text="nino")["rows"]
    assert [row["snippet"][start:end] for start, end in row["positions"]] == ["Niño"]


@pytest.mark.parametrize("few", [1, 1000])
def test_filters_agree_with_plain_python_and_pages_follow_on(desk, news, monkeypatch, few):
    monkeypatch.setattr("awacate.desk.search._FEW", few)
    desk.add(news)
    wanted = [d.id for d in news[::-1] if d.language == "es" and "el" in d.text.lower().split()]
    found, before = [], None
    while rows := desk.ask("browse", text="el", language="es", state="person", before=before)[
        "rows"
    ]:
        found, before = found + [row["id"] for row in rows], rows[-1]["document"]
    assert len(found) > 30
    assert found == wanted
    assert desk.found(label="sport") == [d.id for d in news[::-1] if d.labels == ("sport",)][:30]


def test_nothing_that_is_typed_breaks_a_search(desk):
    desk.add(list(TEXTS.values()), labelled=False)

    @given(st.text(max_size=20) | st.text('"*^:-+() aN', max_size=12))
    def search(typed):
        assert len(desk.found(typed)) <= len(TEXTS)

    search()


def added(desk, tmp_path, content, **options):
    (tmp_path / "a.csv").write_text(content, "utf-8")
    return desk.add(tmp_path / "a.csv", labelled="label" in content, **options)


WORDS = " ".join(f"word{n}" for n in range(30))


@pytest.mark.parametrize(
    ("first", "again", "id"),
    [
        ("007,one", "7,one", "007"),
        ("7,one", "7.0,one", "7"),
        ("=a,one", "'=a,one", "=a"),
        (",one", "a,one", "a"),
        (",one", ",\n,one", "desk-1"),
        ("desk-9,one", "desk-5,one", "desk-1"),
        ("a,el fútbol", "a,el fu\u0301tbol", "a"),
        (f"a,{WORDS} teh", f"a,{WORDS} the", "a"),
        pytest.param(f"a,{WORDS * 200}", f"a,{(WORDS * 200)[:32_000]}…", "a", id="cut"),
    ],
)
def test_a_file_that_was_saved_again_doubles_no_document(desk, tmp_path, first, again, id):
    added(desk, tmp_path, f"id,text\n{first}")
    added(desk, tmp_path, f"id,text,label\n{again},x".replace("\n,\n", "\nb,,\n"))
    (record,) = map(json.loads, desk.documents())
    assert (record["id"], record["text"], record["labels"]) == (id, first.split(",")[1], ["x"])


def test_a_content_system_finds_its_own_document_among_those_of_files(desk):
    desk.add([Document(WORDS, "x", "a"), Document("one", "y", 1)])
    desk.add([Document("two", id=1)])
    correction = {"who": "w", "corrections": [{"id": 1, "labels": ["x"]}]}
    assert "several documents" in desk.ask("/corrections", 422, **correction)["detail"]
    posts = [{"id": "a", "text": f"{WORDS} more"}, {"id": 1, "text": "three"}]
    assert desk.ask("/documents", documents=posts)["documents"][0]["labels"] == ["x"]
    assert desk.found("word1") == desk.found("more") == ["a"]
    desk.add([Document("four", id=1)])
    desk.ask("/corrections", **correction)
    assert desk.ask("browse", label="x")["rows"][0]["snippet"] == "three"
    assert [own["source"] for own in desk.decisions()] == [None, "list", None]


@pytest.mark.parametrize("by", [None, "review", "model"])
def test_an_empty_cell_is_no_label_whoever_gave_the_others(desk, tmp_path, by):
    added(desk, tmp_path, "id,text,label\na,one,x\nb,two,", labelled_by=by)
    assert (desk.labels(), desk.ask("state")["multi_label"]) == ({"a": ["x"], "b": None}, False)


def test_a_sheet_from_classify_files_only_what_the_model_was_sure_of(desk, tmp_path):
    rows = "a,one,x,false,x", "b,two,x,true,x", "c,three,y,true,x", "d,four,,true,x", "e,five,,,"
    added(desk, tmp_path, "\n".join(["id,text,labels,review,model_labels", *rows]))
    assert desk.labels() == {"a": ["x"], "b": None, "c": ["y"], "d": [], "e": None}


@pytest.mark.slow
def test_a_label_that_a_file_replaces_is_told_of(run, tmp_path):
    (tmp_path / "a.csv").write_text("text,label\none,x\none,y\ntwo,y\ntwo,y")
    said = run("desk", "a.desk", "--add", "a.csv", "--export", "csv").stderr
    assert "those that people gave 1 document," in said
    assert "the labels of 2." in said


@pytest.mark.parametrize(
    ("piped", "labels"),
    [
        ("id,text,label\na,one,x\nb,two,y", [["x"], ["y"]]),
        ("id,text\na,one\nb,two", [None, None]),
        ('{"text": "one", "label": "x"}', [["x"]]),
        ("Rain and then sun\nA goal at last", [None, None]),
    ],
)
@pytest.mark.slow
def test_standard_input_is_read_as_a_file_is(run, piped, labels):
    done = run("desk", "a.desk", "--add", "-", "--export", "jsonl", stdin=piped)
    assert [record["labels"] for record in done.records()] == labels
    assert done.stderr.startswith("standard input: ")


@pytest.mark.slow
def test_an_export_writes_nothing_and_a_damaged_desk_is_called_so(sheet, run, tmp_path):
    run("desk", "a.desk", "--add", sheet, "--export", "csv")
    before = (path := tmp_path / "a.desk").read_bytes()
    assert len(run("desk", "a.desk", "--export", "jsonl").records()) == 3
    assert path.read_bytes() == before
    path.write_bytes(before[:9000])
    assert "is damaged" in run("desk", "a.desk", "--export", "csv", code=2).stderr


@pytest.mark.slow
def test_a_config_for_several_labels_lets_editors_give_several(desk, run, tmp_path):
    (tmp_path / "several.toml").write_text('labels = "multi"')
    run("desk", "a.desk", "--config", "several.toml", "--export", "csv")
    assert desk.ask("state")["multi_label"]


@pytest.mark.slow
def test_a_pipe_that_cannot_be_read_is_called_by_its_name(run):
    done = run("desk", "a.desk", "--add", "-", "--export", "csv", stdin="id,text\n", code=2)
    assert done.stderr.startswith("Error: standard input")
