"""Mutate good input for each parser that we wrote. It must be read, or refused with its cause."""

import json
import random
import re
from contextlib import closing, suppress
from pathlib import Path

import msgspec
import pytest
from resilience.world import IS_THOROUGH, assert_names_its_cause

from accord.config import parse_settings
from accord.coordination.prose import complete_scopes, likeness
from accord.coordination.scopes import KINDS, Overlap, overlap, parse_scope, search_terms
from accord.errors import AccordError
from accord.git.objects import Objects
from accord.git.process import Git, encode_path
from accord.git.status import read_status
from accord.interfaces.catalog import load_all
from accord.interfaces.hooks.dialects import DIALECTS, read_step
from accord.interfaces.setup import jsonc
from accord.paths import path_matcher
from accord.redaction import Redactor
from accord.sessions.programs import CLIENTS
from accord.sessions.transcripts import Transcript, last_object_with, read_events

ROUNDS = 30 if IS_THOROUGH else 1
PIECES = [
    *"\0\n\r\t \"'`\\{}[]()=:,#*?!%$<>|;-.\ufeff\u2028\u00df\u0130\U0001f600",
    *("\\u0000", "\\ud800", "/*", "*/", "null", "true", "-1", "1e999", "nan", "9" * 30, "[[", '"""', "x" * 600),
]
ODD_VALUES = [None, True, 0, -1, 1.5, 10**30, "", "\0", "\ud800", "x" * 5000, [], [None], [1], {}, {"a": {}}]

SETTINGS = """target = "main"
[checks]
test = "true"
lint = { run = ["sh", "-c", "true"], timeout = 60, paths = ["docs/**", "![a-z].md"] }
[gate]
protected = ["*.lock"]
pass_env = ["A"]
[analysis]
ignore_paths = ["far/"]
[queue]
strategy = "squash"
regenerate = { "*.lock" = "true" }
[workspace]
copy = [".env"]
keep = ["build/"]
"""
PLANS = {
    "plan.toml": '[[tasks]]\ntitle = "One"\nscopes = ["file:a=add"]\n[[tasks]]\ntitle = "Two"\ndepends_on = [0]\n',
    "plan.json": '{"tasks": [{"title": "One", "priority": 1, "role": "a"}, {"title": "Two", "depends_on": [0]}]}',
    "plan.md": "# Plan\n\n- One\n  with more\n- [ ] Two\n  1. inner\n- [x] Done\n",
}


def mutated(text, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 1, 5])
        text = text[:start] + chance.choice([chance.choice(PIECES), "", text[start:end] * 3]) + text[end:]
    return text


def mutants(texts, count):
    chance = random.Random(1)
    return (mutated(chance.choice(texts), chance) for _ in range(count * ROUNDS))


def with_an_odd_value(value, chance):
    if not (value and isinstance(value, dict)) or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    key = chance.choice(list(value))
    return value | {key: with_an_odd_value(value[key], chance)}


@pytest.mark.filterwarnings("ignore::FutureWarning")  # From `re`, on a range such as `[a--z]`.
def test_settings_are_refused_or_can_be_used():
    read = 0
    for text in mutants([SETTINGS], 3000):
        with suppress(AccordError):
            settings = parse_settings(text.encode(), "accord.toml")
            assert "\\x00" not in repr(settings).replace("\\\\", ""), text  # No command line could hold it.
            patterns = [path for check in settings.checks.values() for path in getattr(check, "paths", ())]
            for each in (patterns, settings.gate.protected, settings.analysis.ignore_paths, settings.workspace.keep):
                path_matcher(each)("docs/a.md")
            read += 1
    assert read > 100


@pytest.mark.parametrize("name", PLANS)
def test_a_plan_is_refused_whole_or_can_be_listed(world, name):
    world.accord("project", "create", "Goal")
    added = set()
    for text in mutants([PLANS[name]], 60):
        (world.root / name).write_bytes(text.encode())
        reply = world.accord("project", "plan", world.root / name)
        if reply.status == 2:
            assert_names_its_cause(reply.error)
        else:
            added |= {task["id"] for task in reply.data["created_tasks"]}
    titles = [title for (title,) in world.sql("SELECT title FROM tasks")]
    assert (len(titles), [title for title in titles if "\0" in title]) == (len(added), [])
    assert added
    assert world.accord("task", "list").status == 0


def test_a_scope_that_is_read_is_the_same_as_itself_whatever_the_summary():
    keys = ["Billing.charge(a)=rename", "GET /users/{id}?a=b=remove", "src/**/a.py", "${HOME}", "users.name=add"]
    summaries = mutants(["Remove the old Billing.charge(a) function and users.name", "Add a new ${HOME} to it"], 600)
    read = 0
    for text, summary in zip(mutants([f"{kind}:{key}" for kind in KINDS for key in keys], 600), summaries, strict=True):
        with suppress(AccordError):
            (scope,) = complete_scopes(summary, [parse_scope(text, Path("/repo"))])
            assert (overlap(scope, scope), bool(search_terms(scope))) == (Overlap.SAME, True), text
            assert 0 <= likeness(summary, text) <= 1
            read += 1
    assert read > 100


def test_jsonc_agrees_with_json_and_an_edit_changes_one_value():
    samples = ['{"a": [1, {"b": null}], "c": "//\\"", "d": {}}', '{ // note\n "a": [1, 2,], /* b */ "d": {"e": 1},\n}']
    for text in mutants(samples, 3000):
        try:
            before = jsonc.parse(text)
        except ValueError as error:
            assert "line" in str(error)  # noqa: PT017
            with suppress(ValueError):
                assert not isinstance(json.loads(text), dict), text
            continue
        with suppress(ValueError):
            assert before == json.loads(text)
        edited = jsonc.put(text, ["new", "inner"], 1)
        assert jsonc.parse(edited) == before | {"new": {"inner": 1}}, text
        assert jsonc.parse(jsonc.delete(edited, ["new", "inner"])) == before, text


@pytest.mark.parametrize("client", ["claude", "codex", "cursor", "gemini"])
def test_a_hooks_payload_with_an_odd_value_is_still_read(client):
    payloads = json.loads((Path(__file__).parents[1] / f"clients/payloads/{client}.json").read_text())
    chance, steps = random.Random(1), []
    for _ in range(1000 * ROUNDS):
        payload = with_an_odd_value(chance.choice(list(payloads.values())), chance)
        steps.append(isinstance(payload, dict) and read_step(DIALECTS[client], payload, Path("/repo")))
    assert all(isinstance(step.session, str) and step.directory.is_absolute() for step in filter(None, steps))
    assert sum(map(bool, steps)) > len(steps) / 2


def test_a_transcript_with_odd_lines_can_be_stored_and_loaded():
    usage = {"input_tokens": 1, "output_tokens": 2}
    part = {"text": "Done", "cost": 1, "tokens": {"input": 1, "output": 1, "cache": {"read": 1}}}
    event = {"subtype": "init", "session_id": "s", "sessionID": "s", "thread_id": "s", "model": "m", "result": "Done"}
    event |= {"is_error": False, "total_cost_usd": 1, "usage": usage, "stats": usage, "part": part, "content": "Done"}
    event |= {"role": "assistant", "item": {"type": "agent_message", "text": "Done"}, "error": {"message": "No"}}
    kinds = "system result thread.started item.completed turn.completed turn.failed init message text error step_finish"
    chance = random.Random(1)
    for _ in range(200 * ROUNDS):
        lines = [json.dumps(with_an_odd_value(event | {"type": kind}, chance)) for kind in kinds.split()]
        lines = [mutated(line, chance) if chance.random() < 0.2 else line for line in chance.sample(lines, 6)]
        for client in CLIENTS.values():
            transcript = read_events(lines, client.read).shortened()
            assert msgspec.json.decode(msgspec.json.encode(transcript), type=Transcript).said == transcript.said
        assert last_object_with("verdict", "\n".join([*lines, '"}', '{"verdict": 1}'])) == {"verdict": 1}


# These run other programs, listen, or wait.
NOT_FUZZED = ("run", "retry", "serve", "worker", "store", "doctor", "checks set", "review checks", "coordinate wait")


def test_any_command_line_gets_an_answer_or_a_clear_error(world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world.branch("one", {"one": "1"})
    for command in ("project create Goal", "task add First", "task next --agent=ada", "context save key text"):
        world.accord(*command.split())
    world.plan("ada", "Rename it", "symbol:charge=rename")
    known = ["1", "ada", "one", "i-1", "key", "task-1", "main", "symbol:charge", "open", "{}", "--", "-h0", "\udcff"]
    operations = [each for each in load_all() if not each.local and not each.command.startswith(NOT_FUZZED)]
    chance, bugs = random.Random(1), {}
    for operation in operations * 2 * ROUNDS:
        words = operation.command.split()
        for parameter in operation.parameters:
            value = chance.choice([*known, *known, *PIECES, mutated(chance.choice(known), chance)]).replace("\0", "")
            if parameter.default is parameter.empty or chance.random() < 0.3:
                flag = f"--{parameter.name.replace('_', '-')}"
                words.append(flag if parameter.annotation is bool else f"{flag}={value}")
        reply = world.accord(*words)
        if reply.status == 2 and (reply.error["code"] == "INTERNAL_ERROR" or not reply.error["message"]):
            bugs[reply.error["message"][:100]] = words
    assert not bugs, "\n".join(map(str, bugs.items()))
    world.settle()
    assert world.accord("events", "audit").data["valid"]


def test_gits_listings_give_back_any_file_name(world):
    names = {text.replace("\0", "\udce9")[:60] for text in mutants(["a b", "1 .M N... x", "\\x41", ": a\tb"], 100)}
    names = {name for name in names if "/" not in name and name.strip(".")}
    base, git = world.git("rev-parse", "HEAD"), Git(world.path)
    world.write(dict.fromkeys(names, b"word"))
    raw = {name.encode(errors="surrogateescape") for name in names}
    assert {edit.path for edit in read_status(git)} == raw
    head = world.commit()
    with closing(Objects(git)) as objects:
        changed = [change.path for change in objects.diff(base, head)]
        assert sorted(changed) == sorted(objects.grep(head, ["word"]))
        assert {encode_path(path) for path in changed if objects.read_file(head, path) == b"word"} == raw


def test_a_secret_is_hidden_wherever_it_stands():
    redactor, chance = Redactor([("A_TOKEN", "sword-fish")]), random.Random(1)
    for text in mutants(["https://a:b@c \x1b[1m Authorization: Bearer abcdefghi"], 500):
        cut = chance.randint(0, len(text))
        shown = redactor.tail(f"{text[:cut]} sword-fish{text[cut:]}".encode(), chance.randint(1, 80))
        assert not re.search("sword|fish|ish", shown), shown
