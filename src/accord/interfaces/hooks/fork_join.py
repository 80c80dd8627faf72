"""Claude Code's hooks for fork-join: a subagent that may write gets a workspace, and its work lands when it stops."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from accord.context import Context
from accord.errors import AccordError
from accord.interfaces.cli.presenters import present
from accord.interfaces.hooks.dialects import DIALECTS, Json
from accord.sessions import hosting, wishes
from accord.sessions.records import Session
from accord.sessions.reports import report_on
from accord.sessions.transcripts import Transcript, without_secrets
from accord.sessions.turns import has_live_subagents
from accord.workspaces.creation import create_workspace

_READERS = ("explore", "plan", "claude-code-guide", "statusline-setup")
_WRITING_TOOLS = re.compile(r"\b(Edit|Write|MultiEdit|NotebookEdit)\b|\*")
_SUBAGENT_PREFIX = "agent-"  # Of the name that Claude Code gives a subagent's worktree.
_CLAUDE = DIALECTS["claude"]


def answer(context: Context, payload: Json) -> str:
    """A failure is shown to the user, and the conversation goes on as it would without Accord."""
    event = payload.get("hook_event_name")
    if event == "WorktreeCreate":  # Its answer is a bare path, and Claude Code shows its failure.
        return str(_worktree(context, payload))
    if event not in _HANDLERS or context.caller.agent or "cursor_version" in payload:
        return ""  # An agent of `accord run` has a workspace already, and Cursor only borrows these hooks.
    try:
        reply = _HANDLERS[event](context, payload)
    except AccordError as error:
        reply = {"systemMessage": " ".join(["Accord:", error.message, *error.hints])}
    return json.dumps(reply) if reply else ""


def _on_prompt(context: Context, payload: Json) -> None:
    if not payload["prompt"].startswith(("/accord:", "<task-notification>")):
        wishes.remember(context.store, payload["session_id"], without_secrets(payload["prompt"], context.directory))


def _before_subagent(context: Context, payload: Json) -> Json | None:
    """One that another subagent starts works where its parent does."""
    request = payload["tool_input"]
    if payload.get("agent_id") or payload.get("permission_mode") == "plan" or not _may_write(context, request):
        return None
    if not hosting.fork(context, payload["session_id"]):
        return None
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": request | {"isolation": "worktree"}}}


def _may_write(context: Context, request: Json) -> bool:
    kind = request.get("subagent_type") or ""
    if kind.lower() in _READERS or wishes.is_question(request["prompt"]):
        return False
    tools = _tools_of(kind, [context.repository.checkout or context.directory, Path.home()])
    return not tools or bool(_WRITING_TOOLS.search(tools))


def _tools_of(kind: str, roots: list[Path]) -> str | None:
    """As the definition of a custom subagent lists them. None means all."""
    for file in (file for root in roots for file in (root / ".claude/agents").glob("**/*.md")):
        front_matter = file.read_text(encoding="utf-8", errors="replace").partition("\n---")[0]
        if re.search(rf"(?m)^name:\s*[\"']?{re.escape(kind)}[\"']?\s*$", front_matter):
            listed = re.search(r"(?m)^tools:(.*(?:\n\s*- .*)*)", front_matter)
            return listed[1].strip() if listed else None
    return None


def _worktree(context: Context, payload: Json) -> Path:
    """Claude Code asks for every worktree here, so one that is not a session's is a plain workspace."""
    name, session = payload["name"], _session(context, payload)
    if session and name.startswith(_SUBAGENT_PREFIX):
        return hosting.place_subagent(context, session, name.removeprefix(_SUBAGENT_PREFIX))
    name = "-".join(re.findall("[a-z0-9]+", name.lower()))[:64]
    return Path(create_workspace(context, name, context.target(), name).path)


def _on_subagent_stop(context: Context, payload: Json) -> Json | None:
    session, subagent = _session(context, payload), payload["agent_id"]
    transcript = Transcript(subagent, payload.get("model"), payload.get("last_assistant_message") or "")
    report = session and hosting.land_subagent(context, session, subagent, transcript)
    return _CLAUDE.objection(f"Accord: {report}") if report else None


def _after_subagent(context: Context, payload: Json) -> Json | None:
    session = None if payload.get("agent_id") else _session(context, payload)
    if not session:
        return None
    states = ", ".join(f"task {row.task_id} {row.activity}" for row in report_on(context, session.id).agents)
    text = (
        f"Accord: subagents work in checkouts of their own, and Accord lands their edits on `{session.branch}` "
        f"({states}). When this turn ends, it validates that branch and opens its pull request. Nothing needs merging."
    )
    return _CLAUDE.context("PostToolUse", text)


def _on_stop(context: Context, payload: Json) -> Json | None:
    session = _session(context, payload)
    if not session or (payload.get("background_tasks") and has_live_subagents(context.store, session)):
        return None
    if failure := hosting.join(context, session):
        return _CLAUDE.objection(f"Accord: {failure}")
    return {"systemMessage": present("session", report_on(context, session.id))}


def _session(context: Context, payload: Json) -> Session | None:
    return hosting.hosted_by(context.store, payload["session_id"])


_HANDLERS: dict[object, Callable[[Context, Json], Json | None]] = {
    "UserPromptSubmit": _on_prompt,
    "PreToolUse": _before_subagent,
    "SubagentStop": _on_subagent_stop,
    "PostToolUse": _after_subagent,
    "Stop": _on_stop,
}
