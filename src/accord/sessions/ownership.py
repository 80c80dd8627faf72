"""One process runs a session at a time. It holds a lock, which the system frees if it is killed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from accord import locks
from accord.context import Caller, Context
from accord.errors import AccordError, Code
from accord.sessions.records import Session
from accord.sessions.turns import is_sessions_agent
from accord.store.names import kept_elsewhere

_PAUSE_SECONDS = 0.05
_TRIES_TO_OWN = 10  # Another terminal holds the lock for an instant, to see whether the session is running.
_SECONDS_TO_STOP = 30


@contextmanager
def owning(context: Context, session: Session) -> Iterator[None]:
    if machine := kept_elsewhere(context.store).get(session.branch):
        problem = f"Session {session.id} belongs to {machine}, which has its branch and its workspaces."
        raise AccordError(Code.INVALID_TRANSITION, problem, f"Go on there, or end it: accord cancel {session.id}")
    for _ in range(_TRIES_TO_OWN):
        with locks.try_hold(_lock_file(context, session)) as lock:
            if lock is not None:
                yield
                return
        time.sleep(_PAUSE_SECONDS)
    hint = "`accord session` shows how it is getting on, and `accord cancel` ends it."
    raise AccordError(Code.INVALID_TRANSITION, f"Session {session.id} is running in another process.", hint)


def is_running(context: Context, session: Session) -> bool:
    """Another machine's is taken to run until it has ended."""
    if session.branch in kept_elsewhere(context.store):
        return not session.state.is_final
    return locks.is_held(_lock_file(context, session))


def wait_until_stopped(context: Context, session: Session) -> None:
    deadline = time.monotonic() + _SECONDS_TO_STOP
    while is_running(context, session) and time.monotonic() < deadline:
        context.progress("Waiting for the agents to stop")
        time.sleep(_PAUSE_SECONDS)


def inside(context: Context, session: Session, progress: Callable[[str], None] | None = None) -> Context:
    """A context for one thread of the session's own work, whose target is the feature branch."""
    home = context.home
    own = Context(home, context.store_address, Caller(is_operator=True), progress=progress or context.progress)
    own.repository = context.repository if home == context.repository.checkout else own.repository
    own.settings, own.target_branch = context.settings, session.branch
    return own


def refuse_own_agents(context: Context, act: str) -> None:
    """The person in Claude Code may steer a session. Its own agents may not."""
    agent = context.caller.agent
    if agent and is_sessions_agent(context.store, agent):
        hint = "Do your own task, and say at its end what is in your way."
        raise AccordError(Code.FORBIDDEN, f"`{agent}` works for a session, so it may not {act}.", hint)


def _lock_file(context: Context, session: Session) -> Path:
    return context.repository.state_dir / "locks" / session.tag
