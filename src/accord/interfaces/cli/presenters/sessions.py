"""A session: while it runs, and where it stands."""

from collections.abc import Iterable, Iterator

from accord.interfaces.cli.presenters.landing import show_outcome
from accord.interfaces.cli.presenters.layout import Data, indented, table
from accord.interfaces.cli.terminal import Style, styled
from accord.shortening import one_line

OUTPUT_LINES = 15
MAX_ROWS_IN_ORDER = 16

_OVER = ("landed", "no change", "finished", "cancelled")
_STYLES: dict[str, Style] = {"COMPLETE": "green", "READY": "green", "FAILED": "red", "CANCELLED": "yellow"}


def _progress(session: Data) -> Iterator[str]:
    state = styled(session["state"], _STYLES.get(session["state"], "cyan"))
    yield styled(one_line(session["goal"], 100), "bold")
    has_stopped = not session["is_running"] and session["state"] not in _STYLES
    yield f"Session {session['id']} on {session['branch']}: {state}{' (not running)' if has_stopped else ''}"
    yield ""
    yield from table(["AGENT", "STATE", "TIME", "TOKENS", "COST", "TASK"], map(_row, session["agents"]), "No task yet.")
    for row in session["agents"]:
        if row["detail"] and (row["is_held"] or row["activity"] == "returned"):
            yield styled(f"task {row['task_id']}", "yellow") + f": {row['detail']}"


def _live(session: Data) -> Iterator[str]:
    """A long plan shows those that are at work first, since the terminal cuts off the rest."""
    rows = session["agents"]
    if len(rows) > MAX_ROWS_IN_ORDER:
        rows = sorted(rows, key=lambda row: (row["activity"] in _OVER, not row["agent_id"]))
    return _progress(session | {"agents": rows})


def _row(row: Data) -> list[str]:
    minutes, seconds = divmod(round(row["seconds"]), 60)
    return [
        row["agent_id"] or "-",
        row["activity"],
        f"{minutes}:{seconds:02}" if row["agent_id"] else "",
        "" if row["input_tokens"] is None else f"{row['input_tokens'] + row['output_tokens']:,}",
        "" if row["cost_usd"] is None else f"${row['cost_usd']:.2f}",
        f"{row['task_id'] or ''} {one_line(row['title'], 60)}",
    ]


def _session(session: Data) -> Iterator[str]:
    yield from _progress(session)
    yield ""
    if session["validation"]:
        yield from _validation(session["validation"])
    if pull := session["pull_request"]:
        reviewers = f", for {', '.join(pull['reviewers'])} to review" if pull["reviewers"] else ""
        yield f"Pull request ({pull['state']}{reviewers}): {pull['url']}"
    if not session["is_running"]:
        yield from (f"Kept task {row['task_id']}: {row['workspace']}" for row in session["agents"] if row["workspace"])
    if logs := [log for row in session["agents"] for log in row["logs"]]:
        yield f"Logs: {logs[0].rpartition('/')[0]}"
    yield from session["notes"]
    yield from (f"{styled('next', 'cyan')}: {step}" for step in session["next_steps"])


def _validation(validation: Data) -> Iterator[str]:
    yield from validation["collisions"]
    for check in validation["evidence"]:
        yield f"Check `{check['name']}` {styled('passed', 'green') if check['passed'] else styled('failed', 'red')}."
        if not check["passed"]:
            yield from indented("\n".join((check["stdout"] + check["stderr"]).splitlines()[-OUTPUT_LINES:]), "  | ")


def _retry(result: Data) -> Iterable[str]:
    return _session(result) if "state" in result else show_outcome(result)


PRESENTERS = {**dict.fromkeys(("run", "session", "cancel"), _session), "run, live": _live, "retry": _retry}
