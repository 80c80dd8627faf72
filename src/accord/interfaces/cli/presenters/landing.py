"""Checks, changesets and the queue."""

import shlex
from collections.abc import Iterator

from accord.interfaces.cli.presenters.findings import show_finding
from accord.interfaces.cli.presenters.layout import Data, counted, indented, table, warnings
from accord.interfaces.cli.terminal import styled
from accord.interfaces.cli.wording import in_command_words
from accord.shortening import one_line

OUTPUT_LINES = 25


def _checks(checks: list[Data]) -> Iterator[str]:
    rows = (
        [
            each["name"],
            each["run"] if isinstance(each["run"], str) else shlex.join(each["run"]),
            " ".join(each["paths"]),
            each["source"],
        ]
        for each in checks
    )
    return table(["CHECK", "COMMAND", "PATHS", "FROM"], rows, "No check is configured. `accord doctor` proposes one.")


def _output(result: Data) -> Iterator[str]:
    for stream in ("stdout", "stderr"):
        yield from indented("\n".join(result[stream].splitlines()[-OUTPUT_LINES:]), "  | ")


def _how(change: Data) -> str:
    return "checks passed" if change["verification"] == "VERIFIED" else styled("UNVERIFIED", "yellow")


def show_outcome(outcome: Data) -> Iterator[str]:
    for each in outcome["landed"]:
        where = f"on {each['target']} as {each['commit'][:10]}"
        yield f"{styled('landed', 'green')} {each['branch']} {where} ({_how(each)})"
        yield from (f"  {note}" for note in each["notes"])
    for each in outcome["proposed"]:
        yield f"{styled('proposed', 'green')} {each['branch']} for {each['target']} in {each['url']} ({_how(each)})"
        yield from (f"  {note}" for note in each["notes"])
    for each in outcome["queued"]:
        yield f"{styled('queued', 'cyan')} {each['branch']} ({each['changeset_id']})"
        yield from (f"  {note}" for note in each["notes"])
    first_to_show: dict[str, str] = {}  # A failing target refuses every change, with the same long output.
    for each in outcome["rejected"]:
        heading, *details = _rejected(each)
        first = first_to_show.setdefault("\n".join(details), each["branch"])
        yield heading
        yield from [f"  As for {first}, above."] if each["check"] and first != each["branch"] else details
    if not any(outcome[name] for name in ("landed", "proposed", "queued", "rejected")):
        yield "The queue is empty."


def _landing(outcome: Data) -> Iterator[str]:
    yield from show_outcome(outcome)
    if outcome["queued"]:
        yield "The queue is paused. It goes on when the operator resumes it."


def _rejected(rejected: Data) -> Iterator[str]:
    shown_below = rejected["findings"][0]["explanation"] if rejected["findings"] else ""
    yield f"{styled('refused', 'red')} {rejected['branch']}: {rejected['reason'].removesuffix(shown_below).rstrip()}"
    in_hunks = {hunk.partition("\n")[0] for hunk in rejected["hunks"]}
    for finding in rejected["findings"]:
        if finding["kind"] != "merge_conflict" or finding["scope"]["key"] not in in_hunks:
            yield from (f"  {line}" for line in show_finding(finding))
    yield from indented("\n".join(rejected["hunks"]), "  | ")
    if rejected["check"]:
        yield from ["  The check, on the mended tree:"] if rejected["hunks"] else ()
        yield from _output(rejected["check"])
    yield from (f"  landed meanwhile: {change}" for change in rejected["other_changes"])
    yield from (f"  {styled('hint', 'cyan')}: {in_command_words(hint)}" for hint in rejected["hints"])


def _queue(queue: Data) -> Iterator[str]:
    rows = (
        [
            each["branch"],
            each["changeset_id"],
            each["state"],
            each["priority"],
            one_line((each["rejection"] or {}).get("reason", ""), 80),
        ]
        for each in [*queue["entries"], *queue["recent"]]
    )
    yield from table(["BRANCH", "CHANGESET", "STATE", "PRIORITY", "WHY"], rows, "Nothing has been queued yet.")
    paused = " The queue is paused." if queue["paused"] else ""
    yield f"{counted(queue['waiting'], 'change')} waiting for {queue['target']}.{paused}"


def _changeset(changeset: Data) -> Iterator[str]:
    author = f"{changeset['agent_id']} ({changeset['model']})" if changeset["model"] else changeset["agent_id"]
    yield f"{styled(changeset['id'], 'bold')} {changeset['status']}, by {author}: {changeset['summary']}"
    size = counted(len(changeset["files"]), "file")
    yield f"  {changeset['branch']} at {changeset['git_ref'][:10]}, {size}, for {changeset['intent_id']}"
    if changeset["uncommitted"]:
        yield f"  Not committed, so not part of it: {', '.join(changeset['uncommitted'][:5])}"


def _verification(result: Data) -> Iterator[str]:
    if not result["passed"]:
        yield from _output(result)
    label = styled("passed", "green") if result["passed"] else styled("failed", "red")
    yield f"{label} {result['changeset_id']}: {'; '.join(result['checks'].values()) or 'no check applies to its paths'}"


PRESENTERS = {
    "checks set": lambda check: [*_checks([check]), *warnings(check["warnings"])],
    **dict.fromkeys(("checks list", "checks remove"), _checks),
    **dict.fromkeys(("land", "queue run"), _landing),
    **dict.fromkeys(("queue add", "queue conflicts", "queue retry"), show_outcome),
    **dict.fromkeys(("queue", "queue pause", "queue resume"), _queue),
    "queue remove": lambda entry: [f"Took {entry['branch']} out of the queue."],
    **dict.fromkeys(("changeset publish", "changeset accept", "changeset commit"), _changeset),
    "changeset validate": _verification,
    "changeset approve": lambda approval: [f"Approved by {approval['approver']}."],
    "merge-file": lambda _merge: [],  # Git takes a driver's output for its own.
}
