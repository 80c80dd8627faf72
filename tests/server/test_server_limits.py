"""The server's limits in docs/limits.md, against input that does not say how large it is."""

import asyncio
import itertools
import json
import socket
import threading
import urllib.parse
from contextlib import suppress

import psutil
import pytest
from starlette.requests import Request

from accord.errors import AccordError
from accord.interfaces.crew import Crew
from accord.interfaces.http import requests
from accord.interfaces.http.logs import Log

from serving import serving

MIB = 2**20
CHUNK = b"%x\r\n%s\r\n" % (MIB, b" " * MIB)


@pytest.mark.parametrize(
    ("opening", "piece", "status"),
    [
        (b"POST /v1/intent/publish HTTP/1.1\r\n%sTransfer-Encoding: chunked\r\n\r\n", CHUNK, b"413"),
        (b"POST /mcp HTTP/1.1\r\n%sTransfer-Encoding: chunked\r\n\r\n", CHUNK, b"413"),
        (b"GET /v1/status HTTP/1.1\r\n%sPadding: ", b"x" * MIB, None),
    ],
    ids=["a body", "a body for MCP", "a header"],
)
def test_a_request_that_never_ends_is_refused_and_not_kept(repo, opening, piece, status):
    with serving(repo) as server:
        address, process = urllib.parse.urlsplit(server.url), psutil.Process(server.process.pid)
        before = process.memory_info().rss
        with socket.create_connection((address.hostname, address.port), timeout=60) as client:
            client.sendall(opening % f"Host: localhost\r\nAuthorization: Bearer {server.token}\r\n".encode())
            is_cut_off = True
            with suppress(ConnectionError):
                for _ in range(128):
                    client.sendall(piece)
                is_cut_off = False
            assert client.recv(12) == b"HTTP/1.1 " + status if status else is_cut_off
            assert process.memory_info().rss < before + 64 * MIB
        assert server.get("agent/list").status == 200


def test_a_body_that_stalls_is_refused(monkeypatch):
    monkeypatch.setattr(requests, "BODY_SECONDS", 0.01)
    with pytest.raises(AccordError, match="did not arrive"):
        asyncio.run(requests.body_of(Request({"type": "http", "headers": []}, asyncio.Event().wait)))


def test_calls_past_the_limit_wait_their_turn():
    crew, gate, arrivals, threads = Crew(), threading.Event(), itertools.count(1), set()

    def call(_kept):
        threads.add(threading.current_thread())
        if next(arrivals) == 256:
            threading.Timer(0.1, gate.set).start()
        return gate.wait(60)

    async def crowd():
        return await asyncio.gather(*(crew.run(call) for _ in range(300)))

    assert (asyncio.run(crowd()), len(threads)) == ([True] * 300, 256)
    crew.stop(60)


def test_of_log_lines_that_wait_the_oldest_are_dropped(capfd):
    log = Log()
    for number in range(20_005):
        log.note("call", number=number)
    with log:
        pass
    log._writer.join()
    assert [json.loads(line)["number"] for line in capfd.readouterr().err.splitlines()] == list(range(5, 20_005))
