"""Run one turn of an agent, with a log, a time limit, and no way to outlive `accord run`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from accord.commands import run_command
from accord.context import Context
from accord.coordination.inbox import quoted
from accord.redaction import CONTEXT_BYTES, Redactor
from accord.sessions.programs import CLIENTS
from accord.sessions.records import Session
from accord.sessions.transcripts import Transcript, read_events
from accord.sessions.turns import Ending, Purpose, Turn, authors_turns, end_turn, turns_of

MAX_ANSWER_BYTES = 2**18
MAX_LINE_CHARACTERS = 4 * 2**20  # The pieces of a longer line are not JSON, and are passed over.
_ERROR_BYTES = 150
# The streams go straight to files, so they are whole even if we are killed.
_REDIRECTED = ("/bin/sh", "-c", 'exec "$@" <"$0.prompt" >"$0.log" 2>"$0.err"')
_ANOTHER_CHECKOUTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class Launch(NamedTuple):
    folder: Path
    prompt: str
    title: str
    variables: Mapping[str, str] = {}
    conversation: str | None = None  # To go on with.


def log_of(context: Context, turn: Turn) -> Path:
    """Beside it are the prompt, in `.prompt`, and the agent's stderr, in `.err`."""
    return context.repository.state_dir / "logs" / f"session-{turn.session_id}" / f"{turn.id}-{turn.agent_id}.log"


def run_agent(context: Context, session: Session, turn: Turn, launch: Launch) -> tuple[Ending, Transcript]:
    settings, log = context.settings.session, log_of(context, turn)
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    log.with_suffix(".prompt").write_text(launch.prompt, encoding="utf-8")
    may_edit = turn.purpose not in (Purpose.PLAN, Purpose.REVIEW)
    argv = turn.program.argv(settings.agent_options, may_edit=may_edit, conversation=launch.conversation)
    timeout = session.options.timeout or settings.timeout
    exit_code = run_command(
        [*_REDIRECTED, str(log.with_suffix("")), *argv],
        launch.folder,
        _environment(context, session, turn, launch),
        timeout,
        lambda: context.progress(f"Running {turn.agent_id}"),
    ).exit_code
    transcript = _read_log(context, turn)
    if exit_code is None:
        transcript.error = f"It was still running after {timeout:g} seconds."
        return Ending.TIMED_OUT, transcript
    if exit_code or transcript.error:
        cause = transcript.error or Redactor.around(launch.folder, {}).tail(
            _tail(log.with_suffix(".err"), CONTEXT_BYTES).encode(), _ERROR_BYTES
        )
        transcript.error = f"It exited with status {exit_code}{f', saying {quoted(cause)}' if cause.strip() else ''}."
        return Ending.CRASHED, transcript
    return Ending.FINISHED, transcript


def close_interrupted(context: Context, session: Session, only: Turn | None = None) -> None:
    """End the turns that nothing runs any more. Their logs say which conversations to go on with."""
    for turn in turns_of(context.store, session):
        if not turn.ending and turn.id == (only or turn).id:
            end_turn(context.store, turn, Ending.INTERRUPTED, _read_log(context, turn))


def _environment(context: Context, session: Session, turn: Turn, launch: Launch) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if name not in _ANOTHER_CHECKOUTS},
        **launch.variables,
        "ACCORD_AGENT": turn.agent_id,
        "ACCORD_BRANCH": session.branch,
        "ACCORD_DB": context.store_address,
        "ACCORD_PURPOSE": turn.purpose,
        "ACCORD_TASK_ID": str(turn.task_id or ""),
        "ACCORD_TASK_TITLE": launch.title,
    }


def _read_log(context: Context, turn: Turn) -> Transcript:
    log = log_of(context, turn)
    if not log.exists():
        return turn.transcript
    if turn.program.command:
        return Transcript(said=_tail(log, MAX_ANSWER_BYTES))
    client = CLIENTS[turn.program.client]
    with log.open(encoding="utf-8", errors="replace") as lines:
        transcript = read_events(iter(lambda: lines.readline(MAX_LINE_CHARACTERS), ""), client.read)
    for earlier in authors_turns(context.store, turn.task_id or 0):
        transcript.deduct(earlier.transcript, client.running_totals)
    return transcript


def _tail(file: Path, size: int) -> str:
    with file.open("rb") as reader:
        reader.seek(max(0, file.stat().st_size - size))
        return reader.read().decode(errors="replace").replace("\0", "")
