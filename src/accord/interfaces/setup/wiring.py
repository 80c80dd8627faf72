"""Examine the clients: is each wired to this Accord, will it run the hooks, and do they answer?"""

import os
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from accord.context import Context
from accord.interfaces.hooks.troubles import Trouble
from accord.interfaces.setup.clients import Client, all_clients
from accord.interfaces.setup.command import checkouts_of
from accord.interfaces.setup.files import SettingsFile, files_of
from accord.interfaces.setup.probes import count_tools, hook_answers
from accord.interfaces.setup.program import hook_command, server_argv
from accord.workflows.doctor import Examination, Found

_REINSTALL = "Install Accord again, so that it needs nothing from your shell's variables, then run `accord setup`."


def wiring_examinations() -> dict[str, Examination]:
    clients = all_clients()
    return {**{each.name: partial(_client, each) for each in clients}, "clients": partial(_shared, clients)}


def _client(client: Client, context: Context) -> Found:
    files = files_of(client.parts)
    if _has_wiring(files):
        yield from _wired_client(client, files, context)
    elif client.is_installed:
        message = f"{client.title} is not set up, so its agents hear no warning."
        yield "warning", message, [f"accord setup {client.name}"]
    if cause := Trouble(context.repository.state_dir, client.name).read():
        yield "warning", f"Its hook last gave up here: {cause}", ["This note goes when a hook next succeeds."]


def _wired_client(client: Client, files: Sequence[SettingsFile], context: Context) -> Found:
    outdated = [file for file in files if file.wired().is_change]
    for file in outdated:
        purposes = " and ".join(part.purpose for part in file.parts)
        message = f"{file.path} lacks the {purposes} of this Accord."
        yield "warning" if purposes == "instructions" else "error", message, [f"accord setup {client.name}"]
    obstacles = list(client.obstacles(client.parts, checkouts_of(context)))
    for obstacle in obstacles:
        yield "error" if obstacle.is_certain else "warning", obstacle.cause, [obstacle.remedy]
    if not hook_answers(hook_command(client.name), context.directory):
        yield "error", f"Its hook does not answer: {hook_command(client.name)}", [_REINSTALL]
    elif not outdated and not obstacles:
        yield "ok", f"{client.title} is wired, and its hook answers.", []


def _shared(clients: Sequence[Client], context: Context) -> Found:
    if not any(_has_wiring(files_of(client.parts)) for client in clients):
        return
    if not context.repository.state_dir.exists():
        yield (
            "warning",
            "The hooks do nothing in this repository, since Accord has not been used here.",
            ["accord setup"],
        )
    if not shutil.which("git", path=os.defpath):
        hint = "Start such a client from a terminal, or install Git there too."
        yield "warning", f"Git is not in {os.defpath}, which is all that a desktop client may search.", [hint]
    yield from _server(context.directory)


def _server(directory: Path) -> Found:
    if count := count_tools(server_argv(), directory):
        yield "ok", f"The MCP server starts, and lists {count} tools.", []
    else:
        yield "error", f"The MCP server does not start: {' '.join(server_argv())}", [_REINSTALL]


def _has_wiring(files: Sequence[SettingsFile]) -> bool:
    return any(file.unwired().is_change for file in files)
