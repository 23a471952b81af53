"""A real desk, in a process of its own: no label that it has acknowledged is ever lost."""

import json
import random
import resource
import sqlite3
import threading
import time
from contextlib import closing, suppress

import httpx
import psutil
import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def arguments(tmp_path, pile):
    records = (json.dumps({"id": f"{d.id}/{n}", "text": d.text}) for n in range(8) for d in pile)
    (tmp_path / "pile.jsonl").write_text("\n".join(records))
    return "desk", tmp_path / "a.desk", "--add", tmp_path / "pile.jsonl", "--no-browser"


def name_categories(client, truth):
    names = [{"name": name} for name in sorted(set(truth.values()))]
    client.post("page/add_categories", json={"categories": names}).raise_for_status()


def label_one(client, truth, who="a"):
    shown = client.post("page/next_document", json={"page": who, "who": who}).json()["document"]
    seen = [{"document": shown["document"], "decision": shown["decision"]}]
    labels = [truth[shown["id"].partition("/")[0]]]
    return shown["id"], client.post(
        "page/label", json={"who": who, "documents": seen, "labels": labels}
    )


def labelled_in(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return {id for (id,) in db.execute("SELECT id FROM corpus WHERE labels NOT NULL")}


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def test_kill_9_while_editors_label(start, arguments, truth):
    acknowledged, rng = set(), random.Random(0)

    def edit(client, who):
        with suppress(httpx.TransportError):
            while True:
                id, answer = label_one(client, truth, who)
                answer.raise_for_status()
                acknowledged.add(id)

    for _ in range(3):
        with start(*arguments) as client:
            name_categories(client, truth)
            editors = [threading.Thread(target=edit, args=[client, who]) for who in "ab"]
            for editor in editors:
                editor.start()
            enough = len(acknowledged) + rng.randrange(20, 60)
            until(lambda: len(acknowledged) > enough)  # noqa: B023
            workers = psutil.Process(client.process.pid).children()
            client.process.kill()
            for editor in editors:
                editor.join()
            until(lambda: not any(map(is_alive, workers)))  # noqa: B023
        assert acknowledged <= labelled_in(arguments[1])


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="it limits another process's files")
def test_a_full_disk_refuses_a_label_and_the_desk_goes_on_once_there_is_room(
    start, arguments, truth
):
    with start(*arguments) as client:
        name_categories(client, truth)
        acknowledged = {label_one(client, truth)[0] for _ in range(3)}
        limit = client.process.pid, resource.RLIMIT_FSIZE
        before = resource.prlimit(*limit)
        resource.prlimit(*limit, (1, before[1]))
        _, answer = label_one(client, truth)
        assert (answer.status_code, "was not saved" in answer.text) == (507, True)
        resource.prlimit(*limit, before)
        id, answer = label_one(client, truth)
        assert answer.status_code == 200
    assert labelled_in(arguments[1]) == {*acknowledged, id}


def test_it_retrains_by_itself_takes_files_while_open_and_closes_to_one_file(
    start, arguments, truth, run, news_file
):
    with start(*arguments, "--config", "fast") as client:
        name_categories(client, truth)
        for _ in range(12):
            label_one(client, truth)[1].raise_for_status()
        until(lambda: client.post("page/state", json={}).json()["model"])
        assert "open already" in run("desk", "a.desk", code=2).stderr
        assert "has the changes" in run("desk", "a.desk", "--add", news_file).stderr
        until(lambda: client.post("page/overview", json={}).json()["live"]["learnt_from"] == 252)
        client.process.terminate()
        client.process.wait()
    assert sorted(p.name for p in arguments[1].parent.glob("a.*")) == [
        "a.awacate",
        "a.desk",
        "a.desk-models",
    ]
    assert json.loads(run("inspect", "a.awacate", "--json").stdout)["calibrated"] is False
