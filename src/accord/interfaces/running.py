"""`accord run` and `accord retry`: the commands that drive a session, and show it as it goes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from accord.config import Count, Seconds
from accord.context import Context
from accord.coordination.agents import AgentId
from accord.errors import AccordError, Code
from accord.interfaces.cli.presenters import present
from accord.interfaces.cli.terminal import printable
from accord.landing import operations as queue
from accord.operations import Line, Name, Text, operation
from accord.sessions import lifecycle, requests
from accord.sessions.ownership import refuse_own_agents
from accord.sessions.programs import check_options, choose_programs
from accord.sessions.records import Options, Session, SessionId, State
from accord.sessions.reports import SessionReport, report_on
from accord.sessions.runner import drive


@operation("run", local=True, positional=("goal",), is_yes=lambda report: report.state is State.COMPLETE)
def run(
    context: Context,
    goal: Text | None = None,
    tasks: Annotated[list[Line], Meta(max_length=1000)] = [],
    plan: Name | None = None,
    template: Name | None = None,
    agents: list[Name] = [],
    agent_commands: list[Text] = [],
    max_agents: Count | None = None,
    timeout: Seconds | None = None,
    review: bool = False,
    validate: Text | None = None,
    branch: Name | None = None,
    pr: bool = True,
    resume: bool = False,
    session_id: SessionId = None,
) -> SessionReport:
    """Take a goal to a pull request, with several agents at once.

    Each task gets a workspace, and lands on a feature branch through the queue. That branch is then validated, and
    fixed if need be. With no `--task`, `--plan` or `--template`, an agent plans the tasks.

    Args:
        goal: What is to be achieved.
        tasks: A task's title.
        plan: Read the tasks from a TOML or JSON file, or from a list with one on each line.
        template: Take the tasks from a workflow template.
        agents: claude, codex, gemini, opencode or cursor, or CLIENT:MODEL. Several take the tasks in turn.
        agent_commands: A shell command to use as an agent. It runs in its workspace, with its briefing on stdin.
        max_agents: The most to run at once.
        timeout: The seconds that one run of an agent may take.
        review: Have another agent approve each task.
        validate: A shell command that the finished branch must pass, besides the named checks.
        branch: The feature branch. Default: the one that you are on, or else a new one.
        pr: Push the branch, and open a pull request.
        resume: Go on with a session that was stopped, or has failed.
        session_id: The session to resume. Default: the latest.
    """
    refuse_own_agents(context, "start one")
    check_options(context.settings.session.agent_options)
    asked = Options([], max_agents, timeout, validate, is_local=not pr)
    if resume:
        if goal or tasks or plan or template or branch or review:
            hint = "To add work to it: accord task add TITLE"
            raise AccordError(Code.INVALID_INPUT, "A session that is resumed keeps its goal, plan and branch.", hint)
        programs = choose_programs(agents, agent_commands, None) if agents or agent_commands else []
        return _drive(context, lifecycle.resume(context, session_id, replace(asked, programs=programs)))
    if not goal or session_id is not None:
        hints = 'Start one: accord run "GOAL"', "Or go on with one: accord run --resume"
        raise AccordError(Code.INVALID_INPUT, "A session needs a goal, or `--resume`.", *hints)
    drafts = requests.given_plan(context, tasks, plan, template)
    options = replace(asked, programs=choose_programs(agents, agent_commands, context.settings.session.agent))
    return _drive(context, lifecycle.start(context, goal.strip(), options, drafts, branch=branch, review=review))


def _has_succeeded(result: SessionReport | queue.Outcome) -> bool:
    return not result.rejected if isinstance(result, queue.Outcome) else result.state is not State.FAILED


@operation("retry", local=True, positional=("side",), is_yes=_has_succeeded)
def retry(context: Context, side: Name | None = None, agent_id: AgentId = None) -> SessionReport | queue.Outcome:
    """Try again what a session or the queue has given up on.

    If nothing is running that session, this does. Any other change is queued again, as by `accord queue retry`.

    Args:
        side: A session's task or agent, or a branch, worktree or changeset id. Default: all that a session is stuck on.
    """
    found = requests.to_retry(context, side)
    if not found:
        return queue.retry(context, str(side), agent_id)
    refuse_own_agents(context, "have a task tried again")
    session, tasks = found
    lifecycle.reopen(context, session, tasks)
    report = report_on(context, session.id)
    return report if report.is_running else _drive(context, session)


def _drive(context: Context, session: Session) -> SessionReport:
    try:
        with _live_view() if sys.stderr.isatty() else _changes_as_lines() as show:
            drive(context, session, lambda: show(report_on(context, session.id)))
    except KeyboardInterrupt:
        print("Its agents were stopped, and their work is kept. To go on: accord run --resume", file=sys.stderr)
        raise
    return report_on(context, session.id)


@contextmanager
def _live_view() -> Iterator[Callable[[SessionReport], None]]:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    def show(report: SessionReport) -> None:
        live.update(Text.from_ansi(present("run, live", report), no_wrap=True, overflow="ellipsis"), refresh=True)

    with Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as live:
        yield show


@contextmanager
def _changes_as_lines() -> Iterator[Callable[[SessionReport], None]]:
    """For a log."""
    last: dict[str, str] = {}

    def show(report: SessionReport) -> None:
        now = {f"session {report.id}": str(report.state)}
        now |= {row.agent_id: row.activity for row in report.agents if row.agent_id}
        for name, state in now.items():
            if last.get(name) != state:
                print(printable(f"{name}: {state}"), file=sys.stderr, flush=True)
        last.update(now)

    yield show
