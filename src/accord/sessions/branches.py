"""Choose a session's feature branch. No checkout is switched to it."""

import itertools
import re
import shlex
import unicodedata
from contextlib import suppress

from msgspec.structs import replace

from accord.context import Context
from accord.errors import AccordError, Code
from accord.git.checkouts import delete_branch, is_branch_name
from accord.git.remotes import RemoteBranch
from accord.github.api import GitHub
from accord.github.pull_requests import state_of
from accord.sessions.records import Session, State, save, sessions_on
from accord.workspaces.places import branch_in_the_way, holder_of
from accord.workspaces.standing import is_landed

MAX_SLUG_LENGTH = 48


def choose_branch(context: Context, goal: str, named: str | None, host: str | None) -> str:
    """The one named, else the user's own, else that of an earlier session with this goal or host, else a new one."""
    base, current = context.target_branch, context.current_branch
    branch = named or (current if current != base else None) or _for_goal(context, goal, host)
    if branch == base:
        hint = "Name another with `--branch`, or leave that out."
        raise AccordError(Code.INVALID_INPUT, f"`{base}` is the target, so it cannot be the feature branch.", hint)
    if branch == "HEAD" or not is_branch_name(context.repository.git, branch):
        hint = "Choose another with `--branch`, or correct `branch_prefix` under [session]."
        raise AccordError(Code.INVALID_INPUT, f"Git does not allow the branch name `{branch}`.", hint)
    if branch not in context.repository.branches() and (copy := _fetched_copy(context, branch)):
        hint = f"To go on with that one, first run: {shlex.join(['git', 'branch', branch, copy])}"
        if_gone = "If the remote has deleted it: git fetch --prune"
        raise AccordError(Code.INVALID_INPUT, f"`{branch}` is not a branch here, but `{copy}` is.", hint, if_gone)
    return branch


def _fetched_copy(context: Context, branch: str) -> str | None:
    """A new branch of the same name could not be pushed."""
    copy = f"{RemoteBranch.for_pushing(context.repository, branch).remote}/{branch}"
    return copy if context.repository.find_commit(f"refs/remotes/{copy}") else None


def _for_goal(context: Context, goal: str, host: str | None) -> str:
    branches, store = context.repository.branches(), context.store
    earlier = store.first(Session, "SELECT * FROM sessions WHERE goal = ? OR host = ? ORDER BY id DESC", goal, host)
    if earlier and earlier.branch in branches and not _is_merged(context, earlier):
        return earlier.branch
    name = context.settings.session.branch_prefix + _slug(goal)
    if branch_in_the_way(context.repository, name):
        name = name.replace("/", "-")
    taken = {*branches, *store.column("SELECT branch FROM sessions WHERE pull_request IS NOT NULL")}
    if is_left_over(context, name):
        return name
    names = itertools.chain([name], (f"{name}-{n}" for n in itertools.count(2)))
    return next(each for each in names if each not in taken and not _fetched_copy(context, each))


def is_left_over(context: Context, branch: str) -> bool:
    """Empty and unused, as a run leaves it that was killed at its start."""
    is_empty = context.repository.find_commit(f"refs/heads/{branch}") == context.target().commit
    return is_empty and not sessions_on(context.store, branch) and not holder_of(context.repository, branch)


def _is_merged(context: Context, session: Session) -> bool:
    """By its pull request, or by `accord land` or a merge here."""
    follow_pull_request(context, session)
    if session.pull_request and session.pull_request.state == "merged":
        return True
    return session.state is State.COMPLETE and is_landed(
        context, context.target(session.branch).commit, context.target()
    )


def _slug(goal: str) -> str:
    plain = unicodedata.normalize("NFKD", goal).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", plain))
    return (slug if len(slug) <= MAX_SLUG_LENGTH else slug[:MAX_SLUG_LENGTH].rsplit("-", 1)[0]) or "session"


def follow_pull_request(context: Context, session: Session) -> None:
    """Learn whether it has been merged or closed. If GitHub cannot be asked, what was last known stands."""
    known = session.pull_request
    if known and known.state in ("draft", "open"):
        with suppress(AccordError):
            state = state_of(GitHub(context.repository, session.base).pull(known.number))
            if state != known.state:
                save(context.store, session, pull_request=replace(known, state=state))


def drop_if_empty(context: Context, session: Session) -> None:
    """Only a branch that the session made, that has not moved since, and that no checkout or other session is on."""
    is_in_use = not all(each.state.is_final for each in sessions_on(context.store, session.branch))
    if session.made_branch_at and not is_in_use and not holder_of(context.repository, session.branch):
        delete_branch(context.repository.git, session.branch, session.made_branch_at)
