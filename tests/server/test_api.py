import json
import signal
import socket
import stat
import urllib.parse
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from accord.interfaces.catalog import load_all
from accord.interfaces.http.routes import route_of
from accord.interfaces.http.server import MAX_CONNECTIONS

from serving import serving
from support import wait_until

ROUTES = [route_of(operation) for operation in load_all() if not operation.local]


@pytest.fixture
def server(repo):
    with serving(repo) as server:
        yield server


def events_in(reply):
    """Those of a stream, as they come."""
    fields = {}
    for line in reply:
        name, _, value = line.decode().rstrip("\n").partition(": ")
        fields[name] = value
        if line == b"\n":
            if "id" in fields:
                yield json.loads(fields["data"])
            fields = {}


def test_nothing_that_holds_data_answers_without_a_token(server):
    guarded = [(each.method, each.path) for each in ROUTES]
    guarded += [("GET", "/v1/events/stream"), ("GET", "/metrics"), ("POST", "/mcp"), ("POST", "/v1/sign-in")]
    for token in (None, "accord_wrong"):
        assert {server.holding(token).send(*each).refusal for each in guarded} == {(401, "UNAUTHORIZED")}
    for path in ("/healthz", "/readyz", "/openapi.json"):
        assert server.holding(None).send("GET", path).status == 200


def test_each_operation_is_described(server):
    paths = json.loads(server.send("GET", "/openapi.json").text)["paths"]
    assert [each.path for each in ROUTES if each.method.lower() not in paths[each.path]] == []
    assert server.post("run", goal="x").refusal == (404, "NOT_FOUND")
    for wrong in (server.post("status"), server.post("events/stream"), server.get("sign-in")):
        assert wrong.refusal == (405, "INVALID_INPUT")


def test_the_first_token_is_private_kept_and_stored_only_as_a_hash(repo):
    with serving(repo) as first:
        assert stat.S_IMODE((repo.path / ".git/accord/token").stat().st_mode) == 0o600
    with serving(repo) as second:
        assert second.token == first.token
        (listed,) = second.get("token/list").data
        assert repo.accord("token", "revoke", listed["id"]).status == 0
        assert second.get("status").refusal == (401, "UNAUTHORIZED")
    with serving(repo) as third:
        assert third.token != first.token
        stored = repr([repo.sql("SELECT * FROM tokens"), repo.sql("SELECT * FROM events")])
    assert third.token not in stored + third.log.read_text()


def test_other_names_and_origins_are_refused(repo):
    with serving(repo, "serve", "--allow-host", "accord.example.com") as server:
        port = urllib.parse.urlsplit(server.url).port
        listening = [each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if not each.raddr]
        assert listening == ["127.0.0.1"]
        for headers, status in [
            ({"Host": "rebound.example.com"}, 403),
            ({"Host": "localhost.example.com"}, 403),
            ({"Host": "x@localhost"}, 403),
            ({"Origin": "https://page.example.com"}, 403),
            ({"Origin": "http://127.0.0.1:1"}, 403),
            ({"Origin": "null"}, 403),
            ({"Origin": server.url}, 200),
            ({"Host": f"localhost:{port}"}, 200),
            ({"Host": "accord.example.com", "Origin": "https://accord.example.com"}, 200),
        ]:
            assert server.send("GET", "/v1/agent/list", **headers).status == status, headers


def test_bad_and_oversized_requests_are_refused_plainly(server):
    path = "/v1/intent/publish"
    for each in (path, "/mcp"):
        assert server.send("POST", each, Content_Length=str(3 * 2**20)).refusal == (413, "RESOURCE_LIMIT")
    assert server.send("GET", "/healthz", Padding="x" * 2**16).status in (400, 413)
    assert server.send("POST", "/v1/queue/pause?agent_id=ada").refusal == (400, "INVALID_INPUT")
    assert server.send("GET", "/v1/events/stream?follow=false", Last_Event_ID="null").refusal == (400, "INVALID_INPUT")
    assert server.send("POST", path, '{"metadata": ' + "[" * 100_000).refusal == (413, "RESOURCE_LIMIT")
    assert server.get("events/list", limit=1001).refusal == (400, "INVALID_INPUT")
    for body in (b"[1]", b"{", b'{"summary": "\xff"}', b'{"summary": "\\u0000"}', b'{"sumary": "x"}'):
        assert server.send("POST", path, body).refusal == (400, "INVALID_INPUT")


def test_status_shows_an_edit_made_just_before(repo, server):
    side = repo.worktree("side")
    for count in range(1, 6):
        for _ in range(count):
            server.get("status")
        side.write({f"new{count}.txt": "x"})
        assert [each["changed"] for each in server.get("status").data["worktrees"]] == [count]


def test_the_watcher_finds_a_collision_unasked(repo, server):
    repo.commit({"a.py": "def f():\n    pass\n"})
    one, other = repo.worktree("one"), repo.worktree("other")
    with server.opened("GET", "/v1/events/stream") as reply:
        one.write({"a.py": "def g():\n    pass\n"})
        other.write({"b.py": "from a import f\n"})
        found = next(event for event in events_in(reply) if event["kind"] == "finding.opened")
    listed = {each["id"]: each["kind"] for each in server.get("conflicts/list").data}
    assert listed[found["subject"]] == "broken_reference"


def test_a_stream_resumes_where_it_stopped_and_ends_with_its_token(server):
    made = server.post("token/create", agent="ada").data
    for number in range(250):
        server.post("coordinate/send", to_agent_id="ada", message=f"Note {number}")
    last = server.get("events/audit").data["events"]
    with server.opened("GET", "/v1/events/stream?after=0&follow=false", Last_Event_ID="7") as reply:
        assert [event["seq"] for event in events_in(reply)] == list(range(8, last + 1))
    with server.holding(made["token"]).opened("GET", "/v1/events/stream") as reply:
        server.post("token/revoke", id=made["id"])
        assert list(events_in(reply)) == []


def test_streams_that_open_at_once_keep_to_the_limit_and_give_their_places_back(server):
    address = urllib.parse.urlsplit(server.url)
    request = f"GET /v1/events/stream HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n\r\n"
    with ExitStack() as stack:
        readers = [stack.enter_context(socket.create_connection((address.hostname, address.port))) for _ in range(150)]
        for reader in readers:
            reader.sendall(request.encode())
        assert Counter(reader.recv(12) for reader in readers) == {b"HTTP/1.1 200": 128, b"HTTP/1.1 503": 22}
    wait_until(lambda: server.send("GET", "/v1/events/stream?follow=false").status == 200)


def test_concurrent_clients_lose_no_write(server):
    def chatter(client):
        for number in range(5):
            sent = server.post("coordinate/send", to_agent_id=f"to-{client}", message=str(number)).data
            assert sent["id"] in [each["subject"] for each in server.get("events/list", subject=sent["id"]).data]
        return [each["message"] for each in server.post("coordinate/inbox", agent_id=f"to-{client}").data]

    with ThreadPoolExecutor(64) as pool:
        assert list(pool.map(chatter, range(64))) == [list("01234")] * 64
    assert server.get("events/audit").data["valid"]


def test_the_standing_worker_lands_and_the_metrics_say_so(repo, server):
    repo.set_check("true")
    repo.branch("side", {"a.txt": "a"})
    repo.accord("queue", "add", "side")
    wait_until(lambda: [each["state"] for each in server.get("queue").data["recent"]] == ["landed"])
    assert not (repo.path / ".git/accord/worker.log").exists()
    families = text_string_to_metric_families(server.send("GET", "/metrics").text)
    values = {sample.name: sample.value for family in families for sample in family.samples}
    assert values["accord_queue_wait_seconds_count"] == values["accord_check_seconds_count"] == 1
    assert values["accord_queue_depth"] == values["accord_findings"] == 0
    assert values["accord_call_seconds_count"] >= 1
    wait_until(lambda: any(json.loads(line).get("route") == "/metrics" for line in server.log.read_text().splitlines()))


def test_a_slow_check_and_a_slow_reader_hold_up_nobody_nor_the_end(repo, server):
    runs = repo.set_check("sleep 600")
    repo.branch("side", {"a.txt": "a"})
    address = urllib.parse.urlsplit(server.url)
    with ThreadPoolExecutor() as pool, socket.create_connection((address.hostname, address.port)) as deaf:
        headers = f"Host: localhost\r\nAuthorization: Bearer {server.token}"
        deaf.sendall(f"GET /v1/events/stream HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        landing = pool.submit(server.post, "land", sides=["side"])
        wait_until(runs.read_text)
        for number in range(400):  # More than the socket's buffers hold.
            assert server.post("project/create", goal=f"{number} {'x' * 19_000}").status == 200
        children = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(30) == 0
        assert landing.result().refusal == (503, "SERVER_UNAVAILABLE")
    wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in children))
    assert [each["branch"] for each in repo.accord("queue").data["entries"]] == ["side"]


def test_open_signs_a_browser_in_once_without_showing_the_token(repo, tmp_path):
    seen = tmp_path / "address"
    with serving(repo, "serve", "--open", BROWSER=f"sh -c 'echo $0 > {seen}' %s") as server:
        wait_until(lambda: seen.exists() and seen.read_text())
        url, _, code = seen.read_text().strip().partition("/#code=")
        assert url == server.url
        assert server.holding(None).post("sign-in", code=code).data["token"] == server.token != code
        assert server.holding(None).post("sign-in", code=code).refusal == (401, "UNAUTHORIZED")


def test_a_port_that_is_taken_is_a_clear_error(repo, server):
    error = repo.accord("serve", "--port", urllib.parse.urlsplit(server.url).port).error
    assert "--port" in error["hints"][0]


def test_a_wrong_token_never_shares_the_answer_to_a_right_one(server):
    callers = [server, server.holding("/v1/status")] * 200
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda each: each.get("status").status, callers)) == [200, 401] * 200


def test_past_the_limit_of_connections_the_refusal_is_an_envelope(server):
    address = urllib.parse.urlsplit(server.url)
    with ExitStack() as stack:
        for _ in range(MAX_CONNECTIONS):
            stack.enter_context(socket.create_connection((address.hostname, address.port)))
        wait_until(lambda: server.get("status").status != 200)
        assert server.get("status").refusal == (503, "SERVER_UNAVAILABLE")
    wait_until(lambda: server.get("status").status == 200)


@pytest.mark.parametrize("inherited", [signal.SIG_DFL, signal.SIG_IGN], ids=["in a terminal", "under nohup"])
def test_a_hangup_ends_it_cleanly_unless_it_was_told_to_ignore_those(repo, inherited):
    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, inherited))
        server = stack.enter_context(serving(repo))
        server.process.send_signal(signal.SIGHUP)
        if inherited == signal.SIG_IGN:
            assert server.post("project/create", goal="Ship").status == 200
        else:
            assert server.process.wait(30) == 0
