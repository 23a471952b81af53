import csv
import json

TRAIN = "id;Body;Section\n1;a goal;sport\n2;A  goal;money\n3; ;sport\n4;tax;\n5;rain;weather\n"


def test_inspect_shows_what_was_understood_and_what_needs_attention(run, tmp_path):
    (tmp_path / "train.csv").write_text(TRAIN)
    (tmp_path / "test.jsonl").write_text('{"text": "rain", "label": "weather", "id": "t"}')
    found = json.loads(run("inspect", "train.csv", "test.jsonl", "--json").stdout)
    assert found["sources"][0]["fields"] == {"text": ["Body"], "label": ["Section"], "id": ["id"]}
    assert found["labels"] == {"sport": 2, "weather": 2, "money": 1}
    assert {finding["kind"]: finding["examples"] for finding in found["findings"]} == {
        "empty": ["3"],
        "unlabelled": ["4"],
        "duplicates": ["2", "t"],
        "conflicts": ["1", "2"],
        "rare_labels": ["sport", "weather", "money"],
        "overlap": ["t"],
    }
    assert "whose copies have other labels" in run("inspect", "train.csv").stdout
    assert "(csv; text: Body; label: Section" in run("train", "train.csv", "-o", "model").stderr
    assert (
        "1 of them were also in the training corpus"
        in run("evaluate", "model", "test.jsonl").stdout
    )


def test_texts_with_no_labels_can_be_inspected(run, tmp_path):
    (tmp_path / "new.txt").write_text("one\ntwo\n")
    assert json.loads(run("inspect", "new.txt", "--json").stdout)["documents"] == 2


def test_csv_keeps_the_inputs_columns_and_opens_in_excel(run, model_file, tmp_path):
    (tmp_path / "new.csv").write_text('Desk,text,labels\n-5,"=SUM(A1) gol, partido",old\n', "utf-8")
    written = run("classify", model_file, "new.csv", "--format", "csv", "--top", 2).stdout
    assert written.startswith("\ufeff")
    (row,) = csv.DictReader(written[1:].splitlines())
    assert [row[name] for name in ("Desk", "text", "input_labels", "labels")] == [
        "-5",
        "'=SUM(A1) gol, partido",
        "old",
        "sport",
    ]
    assert len(row["runners_up"].split()) == 2


def test_csv_loses_no_column_of_several_inputs(run, model_file, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"ref": "r", "id": 10, "text": "gol", "more": {"a": null}}')
    (tmp_path / "b.csv").write_text("ref,Body\ns,lluvia\n")
    written = run(
        "classify", model_file, "a.jsonl", "b.csv", "--format", "csv", "--id-field", "ref"
    )
    rows = csv.DictReader(written.stdout[1:].splitlines())
    found = [[row[name] for name in ("id", "input_id", "text", "more")] for row in rows]
    assert found == [["r", "10", "gol", '{"a": null}'], ["s", "", "lluvia", ""]]
