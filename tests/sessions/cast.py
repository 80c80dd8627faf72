"""One scripted model for several agents at once."""

import json
import os
from contextlib import contextmanager
from typing import NamedTuple

from clients.scripted_model import Call, ScriptedModel

from support import wait_until


class Cue(NamedTuple):
    """The script stays here, repeating its last answer, until the agent has been told these words."""

    words: str


def edit(file, old, new):
    """Claude Code edits only what it has read."""
    return [Call("Read", {"file_path": file}), Call("Edit", {"file_path": file, "old_string": old, "new_string": new})]


def once(condition, step, announce=None):
    def play():
        if announce:
            announce.set()
        wait_until(condition, seconds=110)
        return step

    return play


class Cast(ScriptedModel):
    """A script is for the conversation in which its key comes first."""

    def __init__(self, scripts):
        super().__init__([])
        self._scripts = {key: list(script) for key, script in scripts.items()}
        self._last = {}
        self.requests_of = {key: [] for key in scripts}

    @contextmanager
    def playing_for(self, clients):
        """Gives each client's command line, and leaves the first one with an environment that serves them all."""
        with self.serving() as url:
            launches = [client._launch(url) for client in clients]
            environment = clients[0].environment
            environment.update(item for _, variables in launches for item in variables.items())
            environment["PATH"] = os.pathsep.join([os.environ["PATH"], environment["PATH"]])  # For the test's `gh`.
            yield [arguments for arguments, _ in launches]

    def run(self, repo, clients, *arguments):
        with self.playing_for(clients):
            return clients[0].accord(repo, "run", "--timeout=120", *arguments).data

    def _next_step(self, body):
        text = json.dumps(body.get("messages") or body.get("input") or body.get("contents"), ensure_ascii=False)
        keys = [key for key in self._scripts if key in text]
        if not keys or not (body.get("tools") or "input" in body):
            return "ok"  # A request on the side, as for the session's title.
        key = min(keys, key=text.index)
        script = self._scripts[key]
        self.requests_of[key].append(text)
        if script and isinstance(script[0], Cue) and script[0].words in text:
            script.pop(0)
        if script and not isinstance(script[0], Cue):
            step = script.pop(0)
            self._last[key] = step() if callable(step) else step
        return self._last[key]
