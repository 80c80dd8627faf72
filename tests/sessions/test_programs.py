import json

import pytest
from sessions.scripts import tasks

from accord.sessions.advising import choose_reviewer
from accord.sessions.programs import CLIENTS, Program
from accord.sessions.transcripts import Transcript
from accord.sessions.turns import Purpose, Turn

SWITCHES_OFF = ("bypass", "dangerous", "danger-full-access", "yolo", "--force", "--skip", "disabled")


@pytest.mark.parametrize("client", CLIENTS)
def test_no_sandbox_or_permission_is_switched_off_by_default(client):
    line = " ".join(Program(client).argv({}, may_edit=True, conversation="earlier")).lower()
    assert [word for word in SWITCHES_OFF if word in line] == []


def test_the_users_own_options_take_the_place_of_ours():
    argv = Program("codex", "big").argv({"codex": ["--sandbox=read-only"]}, may_edit=True, conversation="one")
    assert argv == ["codex", "exec", "--json", "--sandbox=read-only", "--model=big", "resume", "one"]


def test_options_for_an_unknown_client_are_a_mistake(shop):
    shop.write({"accord.toml": '[session.agent_options]\nclaud = ["--verbose"]\n'})
    assert shop.accord("run", "Goal").error["hints"] == ["Did you mean `claude`?"]


def test_the_first_installed_client_is_used_and_its_noise_is_passed_over(shop, only_plain_tools):
    """A stand-in for Cursor, which needs an account to start, printing the events that its manual describes."""
    events = [
        {"type": "system", "subtype": "init", "session_id": "one", "model": "Some Model"},
        [1],
        {"type": "result", "subtype": "success", "is_error": False, "result": "Added it."},
    ]
    program = only_plain_tools / "cursor-agent"
    program.write_text("\n".join(["#!/bin/sh", "touch new; echo noise", *(f"echo '{json.dumps(e)}'" for e in events)]))
    program.chmod(0o755)
    (row,) = shop.accord("run", "Goal", *tasks("One")).data["agents"]
    assert (row["agent_id"], row["model"], row["input_tokens"]) == ("cursor-1", "Some Model", None)
    assert "Added it.\n\nAccord-Agent: cursor-1\nAccord-Model: Some Model" in shop.git(
        "log", "--format=%B", "feature/goal"
    )


@pytest.mark.parametrize(
    "event",
    [
        {"type": "result", "is_error": False, "result": "Cut in half: \ud83d"},
        {"type": "result", "is_error": False, "result": [{"text": "In parts"}], "total_cost_usd": "free"},
        {"type": "result", "is_error": False, "usage": {"input_tokens": float("inf"), "output_tokens": 1}},
        {"type": "system", "subtype": "init", "session_id": 1, "model": {"name": "big"}},
    ],
    ids=["half a character", "other types", "no number", "other ids"],
)
def test_an_odd_event_does_not_stop_the_work_from_landing(shop, only_plain_tools, tmp_path, event):
    (tmp_path / "events").write_text(json.dumps(event))
    program = only_plain_tools / "claude"
    program.write_text(f"#!/bin/sh\ntouch new; cat {tmp_path}/events")
    program.chmod(0o755)
    assert shop.accord("run", "Goal", *tasks("One")).data["state"] == "COMPLETE"
    assert "new" in shop.files_on("feature/goal")


def test_the_reviewer_runs_on_another_model_if_there_is_one():
    same, twin, other = Program("claude"), Program("opencode", "opus"), Program("claude", "haiku")
    author = Turn(id=1, session_id=1, task_id=1, agent_id="a", purpose=Purpose.WORK, program=same, started_at="")
    author.transcript = Transcript(model="opus")
    assert [choose_reviewer(each, author) for each in ([same, twin, other], [same, twin], [same])] == [
        other,
        twin,
        same,
    ]
