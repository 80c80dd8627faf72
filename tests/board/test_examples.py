import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
TEST = "import unittest, double\nclass T(unittest.TestCase):\n    def test(self): assert double.double(2) == 4\n"
SCRIPTS = {
    "planner": [("create_project", {"goal": "Double"}), ("submit_plan", {"tasks": [{"title": "Add double"}]})],
    "implementer": [
        ("write_file", {"path": "early.py", "content": ""}),
        ("next_task", {"agent_id": "implementer"}),
        ("write_file", {"path": "double.py", "content": "def double(x):\n    return 2 * x\n"}),
        ("write_file", {"path": "test_double.py", "content": TEST}),
        ("finish_work", {"agent_id": "implementer", "summary": "Add double"}),
    ],
    "reviewer": [
        ("get_review_queue", {}),
        ("post_review", {"submission_id": 1, "agent_id": "reviewer", "verdict": "approve"}),
    ],
}


class ScriptedModel(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], request))
        role = next(role for role in SCRIPTS if role in request["messages"][1]["content"].partition("\n")[0])
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        message = {"role": "assistant", "content": "Nothing more to do."}
        for name, arguments in SCRIPTS[role][turn : turn + 1]:
            assert name in [tool["function"]["name"] for tool in request["tools"]]
            function = {"name": name, "arguments": json.dumps(arguments)}
            message["tool_calls"] = [{"id": f"call-{turn}", "type": "function", "function": function}]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with HTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def run(example, *arguments):
    done = subprocess.run([sys.executable, EXAMPLES / example, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_scripted_client_walks_the_whole_loop():
    output = run("scripted_loop.py")
    for part in (
        "has the review: It needs a test.",
        "next: finished",
        "['README.md', 'greeting.py', 'test_greeting.py']",
    ):
        assert part in output


def test_three_models_build_something_through_mcp(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "scripted")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    output = run("model_team.py", "Double", "--model=any", f"--base-url=http://127.0.0.1:{model.server_port}/v1")
    assert "on main: ['double.py', 'test_double.py']" in output
    path, key, last = model.requests[-1]
    assert (path, key) == ("/v1/chat/completions", "Bearer scripted")
    assert "+def double(x):" in last["messages"][3]["content"]
