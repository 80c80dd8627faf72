"""Drive the real agent clients, each with an empty environment and a new home, against a scripted model.

What is written here is what a user supplies: an account, and approvals. All the wiring comes from `accord setup`.
"""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import tomlkit
from clients.scripted_model import PROMPT, Call, ScriptedModel

from support import ACCORD, Reply, wait_until

INSTALLED = os.environ.get("ACCORD_TEST_CLIENTS")  # The folder of the clients' programs, as `run` sets it.

_KEY = "no-real-key"
_SECONDS_ALLOWED = "120"


class RealClient:
    name: str

    def __init__(self):
        interfaces = [name for _, name in socket.if_nameindex()]
        assert interfaces == ["lo"], "a client may start only where there is no network: use tests/clients/run"
        self.home = Path.home()
        tools = dict.fromkeys(str(Path(shutil.which(program)).parent) for program in ("node", "git"))
        self.environment = {"HOME": str(self.home), "PATH": os.pathsep.join([INSTALLED, *tools, os.defpath])}

    def accord(self, repo, *arguments):
        command = [*ACCORD, "--json", *arguments]
        done = subprocess.run(command, cwd=repo.path, env=self.environment, capture_output=True, text=True)
        return Reply(done.returncode, done.stdout, done.stderr)

    def set_up(self, repo):
        assert self.accord(repo, "setup", self.name).status == 0
        self.approve(repo)
        return self

    def approve(self, repo):
        """What `accord setup` leaves to the user, where no option of the command line says it."""

    def play(self, worktree, script):
        """Run one session. Gives the requests that the model received."""
        model = ScriptedModel(script)
        with model.serving() as url:
            self._run(worktree, *self._launch(url))
        return model.requests

    def _run(self, worktree, arguments, variables):
        with self._start(worktree, arguments, variables, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT) as client:
            output = client.stdout.read()
        assert client.returncode == 0, output[-5000:]

    def _start(self, worktree, arguments, variables={}, **streams):
        # `timeout` ends the whole process group, so a wrapper leaves no orphan.
        command = ["timeout", "-k", "5", _SECONDS_ALLOWED, Path(INSTALLED, self.name), *arguments]
        environment = self.environment | variables
        return subprocess.Popen(
            command, cwd=worktree.path, env=environment, text=True, stdout=subprocess.PIPE, **streams
        )

    def _merge_into(self, name, settings):
        file = self.home / name
        file.write_text(json.dumps((json.loads(file.read_text()) if file.exists() else {}) | settings))


class Claude(RealClient):
    name = "claude"

    def write(self, file, text):
        return Call("Write", {"file_path": str(file), "content": text})

    def shell(self, command):
        return Call("Bash", {"command": command})

    def use(self, tool, **arguments):
        return Call(f"mcp__accord__{tool}", arguments)

    def _launch(self, url):
        allowed = ["--permission-mode", "dontAsk", "--allowedTools", "Edit,Write,Bash,mcp__accord"]
        quiet = dict.fromkeys(("DISABLE_AUTOUPDATER", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"), "1")
        return ["-p", PROMPT, *allowed], {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": _KEY, **quiet}


class Codex(RealClient):
    name = "codex"

    def write(self, file, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        return self._call("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n{lines}*** End Patch\n")

    def shell(self, command):
        return self._call("exec_command", {"cmd": command})

    def use(self, tool, **arguments):
        return self._call(f"mcp__accord__{tool}", arguments)

    def approve(self, repo):
        """Record what `/hooks` records: the hash that Codex itself gives for each hook."""
        states = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in self.listed_hooks(repo)}
        self._configure({"hooks": {"state": states}, "projects": {str(repo.path): {"trust_level": "trusted"}}})

    def listed_hooks(self, repo):
        requests = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(repo.path)]}},
        ]
        with self._start(repo, ["app-server"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            for request in requests:
                print(json.dumps(request), file=server.stdin, flush=True)
                reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == request["id"])
        return reply["result"]["data"][0]["hooks"]

    def _call(self, tool, arguments):
        """Its models reach every tool from JavaScript, through the one tool `exec`."""
        return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}))")

    def _configure(self, settings):
        file = self.home / ".codex/config.toml"
        file.write_text(tomlkit.dumps(tomlkit.parse(file.read_text()).unwrap() | settings))

    def _launch(self, url):
        provider = {"name": "scripted", "base_url": f"{url}/v1", "env_key": "SCRIPTED_KEY"}
        offline = {"check_for_update_on_startup": False, "analytics": {"enabled": False}}
        self._configure({"model_provider": "scripted", "model_providers": {"scripted": provider}, **offline})
        return ["exec", "--json", "--sandbox", "workspace-write", PROMPT], {"SCRIPTED_KEY": _KEY}


class Gemini(RealClient):
    name = "gemini"

    def write(self, file, text):
        return Call("write_file", {"file_path": str(file), "content": text})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def use(self, tool, **arguments):
        return Call(f"mcp_accord_{tool}", arguments)

    def approve(self, repo):
        self._merge_into(
            ".gemini/trustedFolders.json", {str(repo.path): "TRUST_PARENT", str(self.home): "TRUST_FOLDER"}
        )

    def _launch(self, url):
        account = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        offline = {"general": {"enableAutoUpdate": False}, "privacy": {"usageStatisticsEnabled": False}}
        self._merge_into(".gemini/settings.json", account | offline)
        allowed = ["--allowed-tools", "write_file,run_shell_command,mcp_accord_*"]
        return ["-p", PROMPT, "-m", "gemini-2.5-pro", *allowed], {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": _KEY}


class OpenCode(RealClient):
    name = "opencode"

    def write(self, file, text):
        return Call("write", {"filePath": str(file), "content": text})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def use(self, tool, **arguments):
        return Call(f"accord_{tool}", arguments)

    def play_on_a_server(self, worktree, script, requests_due):
        """A session that outlives its first answer, as one in a terminal does."""
        model = ScriptedModel(script)
        with model.serving() as url:
            arguments, variables = self._launch(url)
            with self._start(worktree, ["serve"], variables, stdin=subprocess.DEVNULL) as server:
                try:
                    address = next(line.split()[-1] for line in server.stdout if "listening on" in line)
                    self._run(worktree, [*arguments, "--attach", address], variables)
                    wait_until(lambda: len(model.requests) >= requests_due)
                finally:
                    server.terminate()
        return model.requests

    def _launch(self, url):
        provider = {"options": {"baseURL": f"{url}/v1", "apiKey": _KEY}, "models": {"scripted": {}}}
        self._merge_into(".config/opencode/opencode.json", {"provider": {"anthropic": provider}, "share": "disabled"})
        offline = dict.fromkeys(("OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH"), "1")
        return ["run", "-m", "anthropic/scripted", PROMPT], {"npm_config_offline": "true", **offline}


ALL = (Claude, Codex, Gemini, OpenCode)
