"""A model that plays a script, over the streaming APIs of Anthropic, OpenAI and Gemini."""

import json
import threading
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

PROMPT = "PLAY_THE_SCRIPT"


class Call(NamedTuple):
    """A tool call. Text for arguments means a free-form tool, as Codex has."""

    name: str
    arguments: dict | str


class ScriptedModel:
    """A step is a call, a final answer, or a function that gives one when its turn comes."""

    def __init__(self, script):
        self._script = list(script)
        self.requests = []  # The text of each request of the agent's loop. Number N follows N steps.

    @contextmanager
    def serving(self):
        """Gives its address."""
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                events = model._reply(self.path.partition("?")[0], json.loads(body or b"{}"))
                self.send_response(200 if events else 404)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for event in events:
                    name = f"event: {event['type']}\n" if "type" in event else ""
                    self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def _reply(self, path, body):
        if path.endswith("/messages"):
            return _anthropic_events(self._next_step(body), body["model"])
        if path.endswith("/responses"):
            return _openai_events(self._next_step(body))
        return _gemini_events(self._next_step(body)) if path.endswith(":streamGenerateContent") else []

    def _next_step(self, body):
        text = json.dumps(body, ensure_ascii=False)
        if PROMPT not in text or not (body.get("tools") or "input" in body):
            return "ok"  # A request on the side, as for the session's title.
        self.requests.append(text)
        step = self._script[len(self.requests) - 1] if len(self.requests) <= len(self._script) else "Done."
        return step() if callable(step) else step


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


def _anthropic_events(step, model):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": _new_id("toolu"), "name": step.name, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": model}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai_events(step):
    if isinstance(step, Call):
        item = {"type": "custom_tool_call", "call_id": _new_id("call"), "name": step.name, "input": step.arguments}
    else:
        content = [{"type": "output_text", "text": step}]
        item = {"type": "message", "id": _new_id("msg"), "role": "assistant", "content": content}
    response, usage = {"id": _new_id("resp")}, {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {**response, "usage": usage}},
    ]


def _gemini_events(step):
    part = {"functionCall": {"name": step.name, "args": step.arguments}} if isinstance(step, Call) else {"text": step}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 1, "totalTokenCount": 11}
    return [
        {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": usage,
        }
    ]
