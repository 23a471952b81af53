"""New models, the baseline check, and what a content system gets."""

import subprocess
import sys

import attrs
import pytest

import awacate
from awacate.desk import models
from awacate.desk.app import create_app
from awacate.desk.file import settings
from awacate.web.live_model import fingerprint_of


def make_quick(desk):
    with desk.workspace.file.writing() as db:
        settings.put(db, "config", {"extends": "fast", "decision": "calibrated"})
    return desk


@pytest.fixture
def desk(desk):
    return make_quick(desk)


def test_from_a_pile_to_a_model_that_serve_follows(desk, pile, truth, serve):
    desk.add(pile)
    desk.name(*sorted(set(truth.values())))
    assert "needs 10 labelled" in desk.work()["problems"][0]
    reasons = set()
    for _ in range(2):
        for _ in range(40):
            shown = desk.next()
            reasons.add(shown["reason"])
            desk.label(shown, truth[shown["id"]])
        overview = desk.work()
    assert reasons == {"random", "picked"}
    assert (overview["problems"], overview["live"]["learnt_from"]) == ([], 80)
    assert overview["live"]["expected"]["documents"] <= overview["fair"] < 80
    assert overview["monitoring"]["documents"] == 160
    shown = desk.next()
    assert any(own["words"] for own in shown["options"] if own["label"] in shown["suggested"])
    served = serve(desk.workspace.models.live).get("model").json()
    assert served["fingerprint"] == overview["live"]["fingerprint"]


def test_a_worse_model_is_held_back_and_any_can_be_put_live(desk, news, truth):
    desk.add(news)
    good = desk.work()
    assert [point["labels"] for point in good["curve"]["points"]] == pytest.approx(
        [36, 72, 144], abs=4
    )
    assert good["curve"]["points"][0]["f1"] < good["curve"]["points"][-1]["f1"]
    names = sorted(set(truth.values()))
    wrong = [
        awacate.Document(f"{d.text} {n}", names[names.index(d.labels[0]) - 1], labelled_by="review")
        for n in ("uno", "dos", "tres")
        for d in news
    ]
    desk.add(wrong)
    after, path = desk.work(), desk.workspace.models.live
    assert fingerprint_of(path) == after["live"]["fingerprint"] == good["live"]["fingerprint"]
    assert "against the live model's" in after["models"][0]["problems"][0]
    for wanted in after["models"]:
        desk.ask("put_back", fingerprint=wanted["fingerprint"])
        assert desk.work()["live"]["number"] == wanted["number"]
        assert fingerprint_of(path) == wanted["fingerprint"]


def test_renaming_merging_and_emptying_categories_holds_no_model_back(desk, news):
    desk.add(news)
    desk.work()
    desk.ask("rename", who="a", label="sport", to="Deportes")
    desk.ask("merge", who="a", label="economy", to="politics")
    matches = desk.ask("browse", label="weather")["matches"]
    desk.ask("label", who="a", documents=matches, labels=["science"], is_bulk=True)
    assert "Deportes" in {
        own["label"] for own in desk.open(1)["options"] if own["score"] is not None
    }
    assert desk.work()["live"]["number"] == 2
    assert sorted(desk.workspace.model.labels) == ["Deportes", "culture", "politics", "science"]


def test_a_model_from_elsewhere_is_kept_until_the_desk_knows_as_much(
    open_desk, model, news, tmp_path
):
    model.save(tmp_path / "b.awacate")
    desk = make_quick(open_desk("b"))
    assert desk.ask("state")["categories"] == 6
    desk.add([document for document in news[:60] if document.labels != ("sport",)])
    overview = desk.work()
    assert not overview["live"]["is_own"]
    assert [own[:19] for own in overview["models"][0]["problems"]] == [
        "It has no documents",
        "It has learnt from ",
    ]
    desk.add(news)
    overview = desk.work()
    assert overview["live"]["is_own"]
    assert [own["is_kept"] for own in overview["models"]] == [True, False, True]


def test_the_desk_trains_as_a_model_from_elsewhere_was_trained(open_desk, news, tmp_path):
    members = ["pipeline", {"use": "rules", "rules": {"sport": ["gol*"]}}]
    system = awacate.CategorisationSystem.from_config(
        "fast", {"classifier": {"use": "ensemble", "members": members}}
    )
    system.train(news[:60]).save(tmp_path / "b.awacate")
    desk = open_desk("b")
    desk.add(news[:80])
    assert desk.work()["live"]["is_own"]
    assert desk.workspace.model.is_calibrated
    assert desk.workspace.model.config["classifier"]["members"][1]["use"] == "rules"


def test_old_models_are_pruned_and_a_lost_live_one_comes_back(desk, news, monkeypatch):
    monkeypatch.setattr(models, "KEPT", 2)
    for size in 20, 25, 30:
        desk.add(news[:size])
        overview = desk.work()
    assert [own["is_kept"] for own in overview["models"]] == [True, True, False]
    desk.workspace.models.live.unlink()
    assert desk.workspace.models.take_stock() == overview["live"]["fingerprint"]


def test_wrong_labels_are_suspected_until_somebody_has_looked(desk, news):
    wrong = next(n for n, d in enumerate(news) if "gol" in d.text and d.labels == ("sport",))
    desk.add(
        [attrs.evolve(d, labels=("weather",)) if n == wrong else d for n, d in enumerate(news)]
    )
    desk.work()
    assert news[wrong].id in desk.found(state="suspect")
    assert desk.next(suspects=True)["reason"] == "suspect"
    shown = desk.open(wrong + 1)
    assert shown["note"] == "sport"
    desk.label(shown, "weather")
    desk.work()
    assert news[wrong].id not in desk.found(state="suspect")


def posted(desk, documents):
    records = [{"id": d.id, "text": d.text, "desk": "news"} for d in documents]
    return desk.ask("/documents", documents=records)["documents"]


def test_a_content_system_posts_corrects_and_follows_the_decisions(desk, news):
    desk.ask("change_settings", precision=0.9)
    assert {own["reason"] for own in posted(desk, news[200:220])} == {"no model yet"}
    desk.add(news[:200])
    cursor = desk.decisions()[-1]["decision"]
    desk.work()
    assert 0 < desk.ask("state")["waiting"] < 20  # The first model has filed some of those.
    answers = posted(desk, news[200:])
    filed = {own["id"]: own["labels"] for own in answers if not own["review"]}
    waiting = [own["id"] for own in answers if own["review"]]
    assert sorted(desk.found(state="unsure")) == sorted(waiting)
    assert {own["id"]: own["labels"] for own in desk.decisions(cursor)} == filed
    assert posted(desk, news[200:]) == answers
    assert len(desk.decisions(cursor)) == len(filed)

    cursor, ids = desk.decisions()[-1]["decision"], [next(iter(filed)), waiting[0]]
    corrections = [{"id": id, "labels": ["SPORT"]} for id in ids]
    for recorded in 2, 0:
        assert desk.ask("/corrections", who="cms", corrections=corrections) == {
            "recorded": recorded
        }
    page = desk.client.get("decisions", params={"since": cursor, "limit": 1}).json()
    assert [own["how"] for own in page["decisions"] + desk.decisions(page["cursor"])] == [
        "correction"
    ] * 2
    (again,) = posted(desk, [awacate.Document("Bihar euria zenbakizko", id=ids[0])])
    assert (again["labels"], again["given_by"]) == (["sport"], "person")
    assert desk.found("zenbakizko") == [ids[0]]
    assert (
        desk.found(f'"{next(d.text for d in news if d.id == ids[0])[:60].rpartition(" ")[0]}"')
        == []
    )


def test_wrong_corrections_record_nothing(desk, news):
    desk.add(news[:30])
    before, good = desk.decisions(), {"id": news[0].id, "labels": ["sport"]}
    for bad, said in (
        ({"id": "nope"}, "Post it to /documents"),
        ({"labels": ["sprot"]}, "mean 'sport'"),
    ):
        assert (
            said in desk.ask("/corrections", 422, who="a", corrections=[good, good | bad])["detail"]
        )
    assert desk.decisions() == before
    assert "since:" in desk.client.get("decisions?since=x").json()["detail"]
    assert (
        ".0.date"
        in desk.ask("/documents", 422, documents=[{"text": "a", "date": "soon"}])["detail"]
    )


def test_every_route_but_the_page_needs_the_token_and_refuses_other_sites(open_desk):
    desk = open_desk("b", token="secret")
    app = create_app(desk.workspace)
    routes = [
        (m, r.path)
        for r in app.routes
        for m in r.methods
        if r.path not in ("/", "/health", "/openapi.json")
    ]
    assert len(routes) > 20
    for method, path in routes:
        assert desk.client.request(method, path, json={}).status_code == 401, path
        foreign = {"Authorization": "Bearer secret", "Origin": "http://other.test"}
        assert desk.client.request(method, path, json={}, headers=foreign).status_code == 403


@pytest.mark.slow
def test_schemathesis_finds_no_fault(desk, news, tmp_path):
    desk.add(news[:30])
    described = desk.client.get("openapi.json").json()["paths"]
    assert set(described) == {"/documents", "/corrections", "/decisions", "/export", "/health"}
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"]
    options = ["run", f"{desk.client.base_url}openapi.json", "--max-examples", "30", "--seed", "1"]
    options += ["--exclude-checks", "positive_data_acceptance"]  # Most ids are of no document.
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
