"""Read what a headless client printed: its conversation's id, its last words, and what it used."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct, ValidationError, convert
from msgspec.structs import asdict, replace

from accord.redaction import Redactor

MAX_KEPT_CHARACTERS = 4000
_OBJECT_OPENING = re.compile(r'\{\s*"')

Event = dict[str, Any]


class Transcript(Struct, omit_defaults=True):
    """A figure is None if the client does not give it."""

    conversation: str | None = None
    model: str | None = None
    said: str = ""
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None

    def shortened(self) -> "Transcript":
        return replace(self, said=self.said.replace("\0", "").strip()[:MAX_KEPT_CHARACTERS])

    def count(self, input_tokens: int, output_tokens: int) -> None:
        self.input_tokens = (self.input_tokens or 0) + int(input_tokens)
        self.output_tokens = (self.output_tokens or 0) + int(output_tokens)

    def deduct(self, earlier: "Transcript", figures: Iterable[str]) -> None:
        """Leave out of these running totals what an earlier run of the same conversation has counted."""
        for name in figures if earlier.conversation == self.conversation else ():
            total, counted = getattr(self, name), getattr(earlier, name)
            if total and counted and total >= counted:
                setattr(self, name, total - counted)


Reader = Callable[[Transcript, Event], None]


def read_events(lines: Iterable[str], read: Reader) -> Transcript:
    """A line that is not understood is passed over: the agent's work is in its files, whatever it printed."""
    transcript = Transcript()
    for line in lines:
        revised = replace(transcript)
        with suppress(ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            read(revised, _decode(line.strip())[0])
        with suppress(ValidationError):  # A value of another type could be stored, and then never loaded.
            transcript = convert(asdict(revised), Transcript)
    return transcript


def read_claude(transcript: Transcript, event: Event) -> None:
    """Cursor speaks this too, without the figures."""
    if event["type"] == "system" and event["subtype"] == "init":
        transcript.conversation, transcript.model = event["session_id"], event["model"]
    elif event["type"] == "result":
        transcript.said, transcript.cost_usd = event.get("result") or "", event.get("total_cost_usd")
        transcript.error = (transcript.said or event["subtype"]) if event["is_error"] else None
        usage = event["usage"]
        cached = usage.get("cache_creation_input_tokens", 0) + usage.get("cache_read_input_tokens", 0)
        transcript.count(usage["input_tokens"] + cached, usage["output_tokens"])


def read_codex(transcript: Transcript, event: Event) -> None:
    if event["type"] == "thread.started":
        transcript.conversation = event["thread_id"]
    elif event["type"] == "item.completed" and event["item"]["type"] == "agent_message":
        transcript.said = event["item"]["text"]
    elif event["type"] == "turn.completed":
        transcript.count(event["usage"]["input_tokens"], event["usage"]["output_tokens"])
    elif event["type"] == "turn.failed":
        transcript.error = event["error"]["message"]


def read_gemini(transcript: Transcript, event: Event) -> None:
    if event["type"] == "init":
        transcript.conversation, transcript.model = event["session_id"], event["model"]
    elif event["type"] == "tool_use":
        transcript.said = ""
    elif event["type"] == "message" and event["role"] == "assistant":
        transcript.said += event["content"]
    elif event["type"] == "result":
        transcript.error = event["error"]["message"] if "error" in event else None
        transcript.count(event["stats"]["input_tokens"], event["stats"]["output_tokens"])


def read_opencode(transcript: Transcript, event: Event) -> None:
    transcript.conversation = event["sessionID"]
    if event["type"] == "text":
        transcript.said = event["part"]["text"]
    elif event["type"] == "error":
        transcript.error = event["error"].get("data", {}).get("message") or event["error"]["name"]
    elif event["type"] == "step_finish":
        tokens = event["part"]["tokens"]
        transcript.count(tokens["input"] + sum(tokens["cache"].values()), tokens["output"])
        transcript.cost_usd = (transcript.cost_usd or 0) + event["part"]["cost"]


def without_secrets(words: str, folder: Path) -> str:
    """For what was said in that checkout, and is bound for a commit or a pull request."""
    content = words.encode(errors="replace")
    return Redactor.around(folder, {}).tail(content, len(content))


def last_object_with(key: str, text: str) -> dict[str, Any] | None:
    """The last JSON object with that key in an answer, whatever prose or fences surround it."""
    found, end = None, 0
    while opening := _OBJECT_OPENING.search(text, end):
        try:
            candidate, end = _decode(text, opening.start())
        except (ValueError, RecursionError):
            candidate, end = {}, opening.end()
        found = candidate if key in candidate else found
    return found


def _decode(text: str, start: int = 0) -> tuple[Any, int]:
    """A JSON value, and where it ends. Models break lines inside strings, and clients cut characters in half."""
    value, end = json.JSONDecoder(strict=False).raw_decode(text, start)
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace")), end
