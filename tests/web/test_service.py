import hashlib
import json
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient
from starlette.exceptions import HTTPException

import awacate
from awacate.system.model.explanation import EXPLAINED_OF_A_TEXT
from awacate.web import Limits, create_app
from awacate.web.guards import require_token

pytestmark = pytest.mark.xdist_group("web")
SPORT = {"text": "El equipo ganó el partido con dos goles"}
FINGERPRINT = "X-Model-Fingerprint"


def fingerprint(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def test_answers_are_those_of_the_command_line(service, run, model_file, news_file):
    documents = [json.loads(line) for line in news_file.read_text("utf-8").splitlines()]
    expected = run("classify", model_file, news_file, "--top", 2, "--min-precision", 0.9).records()
    options = {"top": 2, "min_precision": 0.9}
    assert service.post("/classify", json={"documents": documents, **options}).json() == {
        "predictions": expected
    }

    def alone(document):
        own = {key: document[key] for key in ("id", "text", "language")}
        return service.post("/classify", json=own | options).json()

    with ThreadPoolExecutor(16) as threads:
        assert list(threads.map(alone, documents)) == expected
    explained = run("classify", model_file, "--text", SPORT["text"], "--explain").records()
    assert [service.post("/classify", json=SPORT | {"explain": True}).json()] == explained


def test_the_other_routes(service, model_file):
    assert service.post("/identify", json=SPORT).json() == {"id": 1, "language": "es"}
    assert service.post("/identify", json={"documents": ["?!"]}).json() == {
        "predictions": [{"id": 1, "language": "und"}]
    }
    assert service.post("/classify", json={"documents": []}).json() == {"predictions": []}
    assert service.get("/model").json()["languages"] == {"es": 120, "eu": 120}
    health = service.get("/health")
    assert (health.json(), health.headers[FINGERPRINT]) == (
        {"status": "ok"},
        fingerprint(model_file),
    )


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b'{"text": "goal", "limt": 1}', 422, "limt"),
        (b'{"text": 5}', 422, "text: Input should be a valid string"),
        (b'{"text": "go', 400, "Invalid JSON"),
        (b'{"text": "\xff"}', 400, "UTF-8"),
        (b"[" * 100_000, 400, "Invalid JSON"),
        (b"[]", 422, "the body"),
        (b'{"text": "a", "documents": []}', 422, "text"),
        (b'{"text": "a", "min_precision": 95}', 422, "less than 1"),
        (b'{"text": "a", "min_precision": NaN}', 422, "min_precision"),
        (json.dumps({"documents": ["a"] * 1001}).encode(), 413, "1,000 documents"),
        (
            json.dumps({"documents": ["a " * 50_000] * 11, "explain": True}).encode(),
            413,
            "1,000,000",
        ),
    ],
    ids=range(11),
)
def test_a_bad_request_is_told_why_and_the_next_one_works(service, body, status, reason):
    answer = service.post("/classify", content=body)
    assert (answer.status_code, reason in answer.json()["detail"]) == (status, True)
    assert service.post("/classify", json=SPORT).json()["labels"] == ["sport"]


def opened(service, length):
    """A request whose body has yet to be sent."""
    connection = socket.create_connection((service.base_url.host, service.base_url.port), 60)
    connection.sendall(
        b"POST /classify HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % length
    )
    return connection


def test_a_large_body_is_refused_before_it_is_sent(service):
    with opened(service, 10**9) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Host": "other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "http://localhost:1", "Sec-Fetch-Site": "same-site", "X-Awacate-Page": "1"},
        {"Origin": "http://rebound.example", "Sec-Fetch-Site": "same-origin"},
        {"Origin": "http://rebound.example", "X-Awacate-Page": "1"},
    ],
)
def test_no_other_sites_page_can_call_it(service, headers):
    assert service.post("/classify", json=SPORT, headers=headers).status_code == 403
    assert service.get("/model", headers=headers).status_code == 403


def test_beyond_loopback_needs_a_token(run, start, model_file):
    assert (
        "AWACATE_TOKEN"
        in run("serve", model_file, "--host", "0.0.0.0", env={"AWACATE_TOKEN": ""}, code=2).stderr
    )
    with start("serve", model_file, env={"AWACATE_TOKEN": "secret"}) as guarded:
        for given, status in ("", 401), ("Bearer wrong", 401), ("Bearer secret", 200):
            headers = {"Authorization": given}
            assert guarded.post("/classify", json=SPORT, headers=headers).status_code == status
            assert guarded.get("/model", headers=headers).status_code == status
        assert guarded.get("/health").status_code == 200


def test_a_token_may_be_in_either_encoding_and_a_wrong_one_is_called_wrong():
    def answer(token):
        scope = {"type": "http", "headers": [(b"authorization", b"Bearer " + token)]}
        try:
            return require_token(Request(scope), "año")
        except HTTPException as refusal:
            return refusal.detail

    assert answer("año".encode()) is answer("año".encode("latin-1")) is None
    assert answer(b"ano") == "That token is wrong."
    assert answer(b"").startswith("Send the service's token")


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.xml", b"<a><text>x</b>", "This file, line 1: this XML cannot be read (Opening and"),
        ("a.json", b'{"text": ', "This file, line 1: this is not valid JSON"),
        ("a.xml", b"<a><b>x y</b><c>x</c></a>", "This file: cannot tell which field holds the"),
        ("a.rtf", rb"{\rtf1\ansi gol}", "This file is RTF"),
        ("a.txt", rb"{\rtf1\ansi gol}", "This file is RTF"),
        ("a.ps", b"%!PS-Adobe-3.0", "This file is PostScript"),
        ("a.csv", b"text\ngol", "The page does not read tables"),
        ("a.gz", b"\x1f\x8b\x08\0", "This file is compressed"),
        ("a.txt", b" ", "No text was found"),
        ("a.json", json.dumps([SPORT] * 1001).encode(), "This file has over 1,000 texts"),
    ],
    ids=range(10),
)
def test_a_dropped_file_that_is_not_read_is_told_why(service, name, content, problem):
    detail = service.post("/text", params={"name": name}, content=content).json()["detail"]
    assert detail.startswith(problem)
    assert "=" not in detail  # The page has no such options.


def test_only_what_is_explained_counts_towards_the_limit(service):
    text = "goles".ljust(EXPLAINED_OF_A_TEXT - 3) + "gol" + "es equipo".ljust(1_100_000)
    found = service.post("/classify", json={"text": text, "explain": True}).json()
    ends = [end for word in found["explanations"][0]["words"] for _, end in word["positions"]]
    assert (found["labels"], max(ends)) == (["sport"], EXPLAINED_OF_A_TEXT)


def test_it_can_be_mounted_and_keeps_its_limits(news, tmp_path):
    awacate.CategorisationSystem.from_config("fast").train(news).save(tmp_path / "fast")
    site = FastAPI()
    site.mount("/topics", create_app(tmp_path / "fast", limits=Limits(body_bytes=100)))
    site.mount("/full", create_app(tmp_path / "fast", limits=Limits(waiting=0)))
    with TestClient(site) as client:
        assert client.post("/topics/classify", json=SPORT).json()["labels"] == ["sport"]
        assert client.post("/topics/classify", content=iter([b" " * 99] * 2)).status_code == 413
        refused = client.post("/topics/classify", json=SPORT | {"min_precision": 0.9})
        assert (refused.status_code, "not calibrated" in refused.text) == (409, True)
        busy = client.post("/full/classify", json=SPORT)
        assert (busy.status_code, busy.headers["Retry-After"]) == (503, "1")


def test_it_switches_models_survives_a_bad_one_and_finishes_its_requests(
    start, model_file, tmp_path
):
    path = shutil.copy(model_file, tmp_path / "live")
    with start("serve", path) as service:
        awacate.CategorisationSystem().train(["goles", "tax"], ["games", "money"]).save(path)
        expected = {fingerprint(model_file): ["sport"], fingerprint(path): ["games"]}
        for _ in range(6000):
            answer = service.post("/classify", json=SPORT)
            assert answer.json()["labels"] == expected[answer.headers[FINGERPRINT]]
            if answer.json()["labels"] == ["games"]:
                break
            time.sleep(0.01)
        path.write_bytes(path.read_bytes()[:500])
        assert any("Still serving" in line for line in service.process.stderr)
        body = json.dumps(SPORT).encode()
        with opened(service, len(body)) as connection:
            assert service.get("/health").is_success  # By now it has the other request's start.
            service.process.send_signal(signal.SIGTERM)
            time.sleep(0.3)
            connection.sendall(body)
            assert b'"labels":["games"]' in connection.makefile("rb").read()
        assert "goles" not in service.process.stderr.read()


def test_schemathesis_finds_no_fault(service, tmp_path):
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"]
    options = "run", f"{service.base_url}openapi.json", "--max-examples", "60", "--seed", "1"
    done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
