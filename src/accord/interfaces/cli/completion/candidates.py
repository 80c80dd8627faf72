"""What the last word of a command line may become. With no answer, the shell offers file names."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from accord.context import Context
from accord.errors import AccordError
from accord.interfaces.calling import perform
from accord.interfaces.catalog import GROUPS, load_group
from accord.interfaces.cli.flags import SHARED_FLAGS, Flag, flags_of, shared_flags
from accord.interfaces.cli.wording import gist
from accord.operations import Operation

Candidate = tuple[str, str]  # A word, and what it means.


class Listing(NamedTuple):
    """A command whose rows are the values of a parameter."""

    command: str
    key: str
    description: str
    part: str | None = None  # Where the rows are, in a result that is not itself a list.


_TASKS = Listing("task list", "id", "title")
_CHECKS = Listing("checks list", "name", "source")
_TEMPLATES = Listing("project templates", "name", "description")
_LISTINGS = {  # By a parameter's name, or by that after its command's.
    "task_id": _TASKS,
    "task add depends_on": _TASKS,
    "task edit depends_on": _TASKS,
    "project_id": Listing("project list", "id", "goal"),
    "conflict_id": Listing("conflicts list", "id", "explanation"),
    "submission_id": Listing("review queue", "id", "task_title"),
    "to_agent_id": Listing("agent list", "id", "role"),
    "discussion_id": Listing("discussion list", "id", "topic"),
    "template": _TEMPLATES,
    "project template name": _TEMPLATES,
    "token revoke id": Listing("token list", "id", "agent"),
    "check": _CHECKS,
    "checks remove name": _CHECKS,
    "workspace remove name": Listing("workspace list", "name", "state", "workspaces"),
    "workspace restore name": Listing("workspace list", "name", "id", "removed"),
}
_BRANCH_PARAMETERS = {"side", "sides", "target", "branch", "git_ref", "base_ref"}
_SHARED_WITH_VALUES = {each.spelling for each in SHARED_FLAGS if each.value_name}


def candidates(context: Context, typed: list[str]) -> list[Candidate]:
    *before, last = typed
    if "--" in before:
        return []
    try:
        return [each for each in _next_words(context, before, last) if each[0].startswith(last)]
    except AccordError:  # Outside a repository, say. A Tab is no moment to explain that.
        return []


def _next_words(context: Context, before: list[str], last: str) -> Iterable[Candidate]:
    words, _, waiting = _split(before, _SHARED_WITH_VALUES)
    words = words[1:] if words[:1] == ["help"] else words
    if not words and not waiting:
        return _flag_names([]) if last.startswith("-") else ((word, each.summary) for word, each in GROUPS.items())
    operations = load_group(words[0]) if words and words[0] in GROUPS else {}
    operation = operations.get(" ".join(words[:2])) or operations.get("".join(words[:1]))
    verbs = [(name.split()[1], gist(each)) for name, each in operations.items() if " " in name]
    is_at_verb = len(words) == 1 and not waiting and (not operation or before[-1] in (words[0], "--json"))
    if verbs and is_at_verb and not last.startswith("-"):
        return verbs
    return _arguments(context, operation, before, last) if operation else []


def _arguments(context: Context, operation: Operation, before: list[str], last: str) -> Iterable[Candidate]:
    flags = flags_of(operation)
    with_values = {spelling: flag for flag in flags if not flag.is_switch for spelling in flag.spellings}
    words, options, waiting = _split(before, _SHARED_WITH_VALUES | with_values.keys())
    if last.startswith("-") and not waiting:
        return _flag_names(flags)
    given = words[len(operation.command.split()) :]
    open_places = [
        flag for place, flag in enumerate(flags) if flag.is_positional and (flag.is_list or place == len(given))
    ]
    flag = with_values.get(waiting) if waiting else next(iter(open_places), None)
    if not flag:
        return []
    folder = context.directory / re.sub(r"^~(?=/|$)", lambda _: str(Path.home()), options.get("-C", "."))
    with Context(folder, options.get("--db", context.db), context.caller, read_only=True) as there:
        return [each for each in _values(there, operation, flag) if not (flag.is_list and each[0] in given)]


def _split(before: list[str], with_values: set[str]) -> tuple[list[str], dict[str, str], str | None]:
    """The plain words, the flags' values, and the flag that still waits for its value."""
    words, options, waiting = [], {}, None
    for word in before:
        if waiting:
            options[waiting], waiting = word, None
        elif word in with_values:
            waiting = word
        elif not word.startswith("-"):
            words.append(word)
    return words, options, waiting


def _flag_names(flags: list[Flag]) -> Iterator[Candidate]:
    yield from ((each.spelling, each.description) for each in flags if not each.is_positional)
    yield from ((each.spelling, each.description) for each in shared_flags(flags))
    yield "--help", "Describe it."


def _values(context: Context, operation: Operation, flag: Flag) -> Iterator[Candidate]:
    yield from ((choice, "") for choice in flag.choices)
    if flag.name in _BRANCH_PARAMETERS:
        yield from ((branch, "") for branch in context.repository.branches())
    elif flag.name == "clients":
        from accord.interfaces.setup.clients import all_clients

        yield from ((client.name, client.title) for client in all_clients())
    elif listing := _LISTINGS.get(f"{operation.command} {flag.name}") or _LISTINGS.get(flag.name):
        result = msgspec.to_builtins(perform(load_group(listing.command.split()[0])[listing.command], context, {}))
        rows = result[listing.part] if listing.part else result
        yield from ((str(row[listing.key]), row[listing.description] or "") for row in rows)
