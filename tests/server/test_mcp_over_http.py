"""MCP over HTTP, with the official clients and the official conformance suite. `tests/server/run` installs those."""

import asyncio
import contextlib
import http.server
import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from serving import serving
from support import ACCORD

NODE_FOLDER = os.environ.get("ACCORD_TEST_NODE")
needs_node = pytest.mark.skipif(not NODE_FOLDER, reason="tests/server/run installs the TypeScript SDK")
# The other scenarios need the suite's own example tools, resources and prompts, or a capability that we do not offer.
SCENARIOS = [
    *("server-initialize", "ping", "tools-list", "tools-call-error", "resources-list", "prompts-list"),
    *("server-sse-multiple-streams", "dns-rebinding-protection"),
]


@pytest.mark.parametrize("command", [["serve"], ["mcp", "--transport=http"]], ids=" ".join)
def test_a_token_names_the_agent_and_no_caller_is_the_operator(repo, command):
    async def call(token, tool, **arguments):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http,
            Client(streamable_http_client(f"{server.url}/mcp", http_client=http)) as client,
        ):
            return (await client.call_tool(tool, arguments)).structured_content

    token = repo.accord("token", "create", "ada").data["token"]
    with serving(repo, *command) as server:
        assert asyncio.run(call(token, "publish_intent", summary="Plan"))["intent"]["agent_id"] == "ada"
        assert asyncio.run(call(token, "publish_intent", summary="Plan", agent_id="bob"))["code"] == "FORBIDDEN"
        assert asyncio.run(call(server.token, "land", unverified=True, reason="Why"))["code"] == "FORBIDDEN"
        assert server.get("status").status == (200 if command == ["serve"] else 404)


@needs_node
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_typescript_client_works(repo, transport):
    script = shutil.copy(Path(__file__).with_name("typescript_client.mjs"), Path(NODE_FOLDER, f"{transport}.mjs"))
    with serving(repo) as server:
        way = [f"{server.url}/mcp", server.as_agent("ada").token] if transport == "http" else [*ACCORD, "mcp"]
        output = subprocess.check_output(
            ["node", script, *way], cwd=repo.path, env=os.environ | {"ACCORD_AGENT": "ada"}
        )
    heard = json.loads(output)
    assert {"next_task", "finish_work"} <= set(heard["tools"])
    assert (heard["author"], heard["resource"][0]["goal"]) == ("ada", "Ship")
    assert (heard["error"]["isError"], heard["error"]["structuredContent"]["code"]) == (True, "NOT_FOUND")
    assert "Ship" in heard["prompt"][0]["content"]["text"]


@contextlib.contextmanager
def adding_the_token(server):
    """The suite cannot send one. Every other header, Host and Origin too, passes unchanged."""

    class Relay(http.server.BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = server.send(self.command, self.path, body, **self.headers)
            self.send_response(answer.status)
            self.send_header("Content-Type", answer.headers.get("Content-Type", "text/plain"))
            self.end_headers()
            self.wfile.write(answer.text.encode())

        do_GET = do_POST = do_DELETE = relay  # noqa: N815

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{relay.server_port}/mcp"
        finally:
            relay.shutdown()


@needs_node
def test_the_conformance_suite_passes_for_what_is_offered(repo):
    with serving(repo) as server, adding_the_token(server) as url:
        for scenario in SCENARIOS:
            command = [f"{NODE_FOLDER}/node_modules/.bin/conformance", "server", "--url", url, "--scenario", scenario]
            done = subprocess.run(command, cwd=repo.path.parent, capture_output=True, text=True)
            assert (done.returncode, " 0 failed" in done.stdout) == (0, True), done.stdout + done.stderr
