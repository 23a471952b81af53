"""Callers that ask for much, hang up or never finish."""

import json
import socket
import threading

import pytest

from awacate.web import connections
from awacate.web.batching import Job
from awacate.web.lanes import EXPLAINED

pytestmark = pytest.mark.xdist_group("web")
SPORT = {"text": "El equipo ganó el partido con dos goles"}
HEADERS = b"POST /classify HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"


def connect(service):
    return socket.create_connection((service.base_url.host, service.base_url.port), 20)


def test_long_requests_hold_up_no_short_one_and_stop_when_abandoned(serve, monkeypatch):
    run, steps, begun, release = Job.run, [], threading.Semaphore(0), threading.Event()

    def held(job, documents):
        if documents[0].text == "long":
            steps.append(len(documents))
            begun.release()
            release.wait(60)
        return run(job, documents)

    monkeypatch.setattr(Job, "run", held)
    service = serve()
    body = json.dumps({"documents": ["long"] * 1000, "explain": True}).encode()
    callers = [connect(service) for _ in range(8)]
    try:
        for caller in callers:
            caller.sendall(HEADERS % len(body) + body)
        assert begun.acquire(timeout=20)
        assert begun.acquire(timeout=20)
        for asked in SPORT, SPORT | {"explain": True}:
            assert service.post("/classify", json=asked, timeout=20).json()["labels"] == ["sport"]
        assert service.post("/identify", json=SPORT, timeout=20).json()["language"] == "es"
        assert service.post("/text", content="gol", timeout=20).json()["text"] == "gol"
        for caller in callers:
            caller.shutdown(socket.SHUT_WR)
            assert caller.recv(1) == b""  # The service has seen it go.
        assert service.get("/health").is_success
    finally:
        release.set()
        for caller in callers:
            caller.close()
    # It queues behind whatever is left of the eight, and takes several steps itself.
    texts = [f"goles {number}" for number in range(20)]
    found = service.post("/classify", json={"documents": texts, "explain": True}).json()
    assert [one["id"] for one in found["predictions"]] == list(range(1, 21))
    assert steps == [EXPLAINED.step_documents] * 2


def test_a_request_that_is_never_finished_is_closed_but_not_one_in_hand(serve, monkeypatch):
    monkeypatch.setattr(connections, "SECONDS_FOR_HEADERS", 0.5)
    service, body = serve(), json.dumps(SPORT).encode()
    assert service.get("/health").is_success
    with (
        connect(service) as in_hand,
        connect(service) as silent,
        connect(service) as half,
        connect(service) as second,
    ):
        in_hand.sendall(HEADERS % len(body))
        half.sendall(b"POST /classify HTTP/1.1\r\nHo")
        second.sendall(b"HEAD /health HTTP/1.1\r\nHost: a\r\n\r\n")
        assert second.recv(1000).endswith(b"\r\n\r\n")
        second.sendall(b"GET /hea")
        assert [caller.recv(1) for caller in (silent, half, second)] == [b""] * 3
        in_hand.sendall(body)
        assert in_hand.recv(12) == b"HTTP/1.1 200"
