"""Look at a session, and cancel it, from any terminal."""

from accord.context import Context
from accord.operations import operation
from accord.sessions import lifecycle
from accord.sessions.branches import follow_pull_request
from accord.sessions.ownership import refuse_own_agents
from accord.sessions.records import SessionId, State, load_session
from accord.sessions.reports import SessionReport, report_on


@operation("session", positional=("session_id",), read_only=True)
def show_session(context: Context, session_id: SessionId = None) -> SessionReport:
    """Show a session: its state, its agents, their logs and cost, and its pull request."""
    session = load_session(context.store, session_id)
    if session.state is State.COMPLETE:
        follow_pull_request(context, session)
    return report_on(context, session.id)


@operation("cancel", positional=("session_id",))
def cancel(context: Context, session_id: SessionId = None) -> SessionReport:
    """End a session and its agents.

    What has landed stays on its branch, and a workspace that holds work stays as it is.
    """
    refuse_own_agents(context, "cancel one")
    session = load_session(context.store, session_id)
    lifecycle.cancel(context, session)
    return report_on(context, session.id)
