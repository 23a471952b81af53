"""The queue, the log of decisions, and the categories."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from awacate import Document
from awacate.desk import queue


def seen(desk, **filters):
    return desk.ask("browse", **filters)["matches"]


def fair(desk):
    return {r["id"] for r in map(json.loads, desk.documents()) if r["labelled_by"] == "person"}


def test_keywords_find_the_first_examples_and_are_marked(desk, pile):
    desk.add(pile)
    desk.ask("add_categories", categories=[{"name": "a"}, {"name": "Sport", "keywords": ["gol*"]}])
    shown = next(own for who in "abcdefgh" if (own := desk.next(who))["reason"] == "keywords")
    (word,) = shown["options"][1]["words"]
    assert "Sport" in (shown["note"], *shown["suggested"])
    assert all(shown["text"][a:b].lower().startswith("gol") for a, b in word["positions"])


def test_every_label_is_kept_with_who_gave_it_and_undo_brings_back_the_one_before(desk):
    desk.add([Document("text", id="a")])
    desk.name("x", "y")
    first = desk.label(desk.open(1), "x", who="first")["action"]
    second = desk.label(desk.open(1), "y", "x", who="second")["action"]
    assert "changed since" in desk.ask("undo", 409, who="first", action=first)["detail"]
    desk.ask("undo", who="second", action=second)
    assert desk.labels() == {"a": ["x"]}
    desk.ask("undo", 409, who="second", action=second)
    desk.ask("undo", who="first", action=first)
    assert [(own["labels"], own["who"], own["how"]) for own in desk.decisions()] == [
        (["x"], "first", "editor"),
        (["y", "x"], "second", "editor"),
        (["x"], "second", "undo"),
        (None, "first", "undo"),
    ]
    assert desk.next()["id"] == "a"


def test_a_label_does_not_replace_one_that_its_editor_has_not_seen(desk):
    desk.add([Document("text", id="a")])
    desk.name("x", "y")
    shown = desk.open(1)
    desk.label(shown, "x", who="first")
    assert desk.label(shown, "y", who="second", status=409)["detail"].startswith("first has")
    assert desk.labels() == {"a": ["x"]}


def test_editors_at_once_get_different_documents_and_lose_no_label(desk, pile, truth):
    desk.add(pile[:80])
    desk.name(*set(truth.values()))

    def edit(who):
        given = []
        while shown := desk.next(who):
            desk.label(shown, truth[shown["id"]], who=who)
            given.append((shown["id"], who))
        return given

    with ThreadPoolExecutor(4) as pool:
        given = [pair for own in pool.map(edit, "abcd") for pair in own]
    assert len(given) == 80
    assert sorted(given) == sorted((own["id"], own["who"]) for own in desk.decisions())
    assert desk.ask("state")["labelled"] == len(fair(desk)) == 80


def test_a_skipped_or_abandoned_document_goes_to_another_editor(desk, monkeypatch):
    desk.add([Document("text", id="a", language="eu")])
    desk.ask("skip", who="a", document=desk.next("a")["document"])
    assert (desk.next("a"), desk.next("b", language="es"), desk.found(state="skipped")) == (
        None,
        None,
        ["a"],
    )
    assert desk.next("b")["id"] == "a"
    assert desk.next("c") is None
    monkeypatch.setattr(queue, "_SECONDS_HELD", 0)
    desk.ask("state", page="b")
    assert desk.next("c")["id"] == "a"


def test_the_fair_sample_is_the_start_of_a_random_order_however_its_labels_came(desk):
    desk.add([Document(f"text {n}", id=n, language="en") for n in range(1, 7)])
    desk.add([Document("a correction from elsewhere", "x", 7, language="en", labelled_by="review")])
    with desk.workspace.file.writing() as db:
        db.execute("UPDATE documents SET draw = number / 10.0 WHERE draw NOT NULL")
    for number, expected in (2, set()), (5, set()), (1, {1, 2}), (3, {1, 2, 3}):
        desk.label(desk.open(number), "x")
        assert fair(desk) == expected
    desk.ask("skip", who="a", document=4)
    desk.label(desk.open(6), "x")
    assert fair(desk) == {1, 2, 3, 5, 6}


def test_many_are_relabelled_at_once_and_changed_back(desk):
    desk.add([Document("rain", "x", 1), Document("rain again", None, 2), Document("sun", "y", 3)])
    before, body = desk.labels(), {"who": "a", "is_bulk": True, "labels": ["y"]}
    action = desk.ask("label", documents=seen(desk, text="rain"), adds=True, **body)["action"]
    assert desk.labels() == {1: ["x", "y"], 2: ["y"], 3: ["y"]}
    assert desk.ask("undo", who="a", action=action) == {"documents": 2}
    assert desk.labels() == before
    desk.ask("label", documents=seen(desk, text="rain"), **body | {"labels": []})
    assert desk.found(state="none") == [2, 1]


def test_renamed_and_merged_categories_are_still_known_by_their_old_names(desk):
    desk.add([Document("one", "a", 1), Document("two", ["a", "b"], 2), Document("three", "c", 3)])
    cursor = desk.decisions()[-1]["decision"]
    assert "already" in desk.ask("rename", 422, who="w", label="a", to="B")["detail"]
    for label, to in ("a", "z"), ("z", "A"), ("A", "a b"), ("a b", "A B"):
        desk.ask("rename", who="w", label=label, to=to)
        assert desk.labels()[1] == [to]
    assert [own["label"] for own in desk.ask("find_categories")["categories"]] == ["A B", "b", "c"]
    desk.ask("merge", who="w", label="a", to="b")
    desk.ask("/corrections", who="w", corrections=[{"id": 3, "labels": ["z"]}])
    assert desk.labels() == {1: ["b"], 2: ["b"], 3: ["b"]}
    assert {own["id"]: own["labels"] for own in desk.decisions(cursor)} == desk.labels()
    assert fair(desk) == {1, 2, 3}
    assert "has documents" in desk.ask("remove", 422, who="w", label="b")["detail"]
    desk.ask("remove", who="w", label="c")
    desk.name("z")
    assert [own["label"] for own in desk.ask("find_categories")["categories"]] == ["b", "z"]


VOCABULARY = "label,name,parent\nt1,Sport,\nt2,Transport policy,\nt3,Fútbol,t1\n"


def test_a_vocabulary_names_the_categories_and_can_be_searched(desk, run):
    def load(content, status=200):
        encoded = base64.b64encode(content.encode()).decode()
        return desk.ask("load_vocabulary", status, name="../topics.csv", base64=encoded)

    def found(text):
        return [own["name"] for own in desk.ask("find_categories", text=text)["categories"]]

    desk.add([Document("Nuevo fútbol", id=1, language="es")])
    assert "/tmp" not in load("", 422)["detail"]
    for _ in range(2):
        load(VOCABULARY)
    assert (found("sport"), found("FUTBOL"), found("t2")) == (
        ["Sport", "Transport policy"],
        ["Fútbol"],
        ["Transport policy"],
    )
    assert desk.next()["suggested"] == ["t3"]
    desk.ask("/corrections", who="w", corrections=[{"id": 1, "labels": ["fútbol"]}])
    desk.ask("rename", who="w", label="t3", to="Soccer")
    assert (desk.labels(), found("socc")) == ({1: ["t3"]}, ["Soccer"])


@pytest.mark.parametrize(
    ("route", "body", "said"),
    [
        (
            "label",
            {"who": "a", "documents": [{"document": 9, "decision": None}], "labels": []},
            "no document 9",
        ),
        ("label", {"who": " ", "documents": [], "labels": []}, "who:"),
        ("add_categories", {"categories": [{"name": " "}]}, "needs a name"),
        ("put_back", {"fingerprint": "../a"}, "no longer"),
        ("browse", {"text": "word " * 31}, "at most 30"),
    ],
)
def test_a_wrong_request_is_told_why(desk, route, body, said):
    assert said in desk.ask(route, 422, **body)["detail"]


def test_a_label_stays_its_givers_through_renames_merges_and_undos(desk):
    desk.add([Document("text", id="a")])
    desk.name("x", "y")
    unlabelled = desk.open(1)
    first = desk.label(unlabelled, "x", who="first")["action"]
    second = desk.label(desk.open(1), "y", who="second")["action"]
    desk.ask("rename", who="third", label="y", to="z")
    desk.ask("merge", who="third", label="z", to="x")
    assert desk.label(unlabelled, "x", status=409)["detail"].startswith("second has")
    desk.ask("undo", 409, who="first", action=first)
    for who, action in ("second", second), ("first", first):
        assert desk.open(1)["who"] == json.loads(desk.documents()[0])["decided_by"] == who
        desk.ask("undo", who=who, action=action)
    assert desk.labels() == {"a": None}
