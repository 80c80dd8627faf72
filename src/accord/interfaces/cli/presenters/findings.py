"""Findings, as a compiler would print them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from accord.interfaces.cli.presenters.layout import Data, counted, indented
from accord.interfaces.cli.terminal import Style, styled

MAX_FINDINGS = 30
MAX_PLACES = 6
MAX_SKIPPED_PATHS = 3

_STYLES: dict[str, Style] = {"HIGH": "red", "MEDIUM": "yellow", "LOW": "cyan"}
_UNSETTLED = ("OPEN", "COORDINATING")


def headline(finding: Data) -> str:
    label = styled(f"{finding['severity']} {finding['kind']}", _STYLES[finding["severity"]])
    status = "" if finding["status"] == "OPEN" else f" {finding['status']}"
    return f"{label} " + styled(f"[{finding['id']}{status}]", "dim")


def show_finding(finding: Data) -> Iterator[str]:
    yield f"{headline(finding)}: {styled(finding['explanation'], 'bold')}"
    places = finding["locations"]
    width = max((len(str(place["line"])) for place in places), default=1)
    for _, group in groupby(places, key=lambda place: place["side"]):
        on_one_side = list(group)
        for place in on_one_side[:MAX_PLACES]:
            yield from _show_place(place, width)
        if len(on_one_side) > MAX_PLACES:
            yield f"{'':{width + 2}}… and {len(on_one_side) - MAX_PLACES} more"
    yield from indented(finding["evidence"].get("output", ""))
    if finding["resolution"]:
        yield f"{'':{width + 2}}= settled by {finding['resolution']['by']}: {finding['resolution']['rationale']}"
        return
    if awaited := finding["agreed_by"] and [each for each in finding["agents"] if each not in finding["agreed_by"]]:
        yield f"{'':{width + 2}}= waiting for {', '.join(awaited)} to agree"
    yield f"{'':{width + 2}}= {styled('help', 'green')}: {finding['suggestion']}"


def _show_place(place: Data, width: int) -> Iterator[str]:
    note = f", {place['note']}" if place["note"] else ""
    where = f"{place['path']}:{place['line']}  in {styled(place['side'], 'bold')}"
    yield f"{'':{width + 1}}{styled('-->', 'cyan')} {where}{note}"
    if place["text"]:
        yield styled(f" {place['line']:{width}} | ", "cyan") + place["text"]


def show_findings(findings: list[Data]) -> Iterator[str]:
    for finding in findings[:MAX_FINDINGS]:
        yield from show_finding(finding)
        yield ""
    if len(findings) > MAX_FINDINGS:
        yield f"… and {len(findings) - MAX_FINDINGS} more. `--json` has them all.\n"


def tally(findings: Iterable[Data]) -> str:
    counts = Counter(finding["severity"] for finding in findings if finding["status"] in _UNSETTLED)
    return ", ".join(f"{counts[severity]} {severity}" for severity in _STYLES if counts[severity])


def show_skipped(skipped: list[Data]) -> Iterator[str]:
    groups: dict[tuple[str, str], list[str]] = {}
    for each in skipped:
        groups.setdefault((each["side"], each["reason"]), []).append(each["path"])
    for (side, reason), paths in groups.items():
        more = f" and {len(paths) - MAX_SKIPPED_PATHS} more" if len(paths) > MAX_SKIPPED_PATHS else ""
        what = " in ".join(filter(None, (", ".join(paths[:MAX_SKIPPED_PATHS]) + more, side)))
        yield f"{styled('skipped', 'yellow')}{f' {what}' if what else ''}: {reason}"


def _check(report: Data) -> Iterator[str]:
    yield from show_findings([each for each in report["findings"] if each["status"] in _UNSETTLED])
    for run in report["verification"]:
        label = styled("passed", "green") if run["passed"] else styled("failed", "red")
        yield f"{label} {' + '.join(run['sides'])}: {run['verdict']}"
        yield from indented(run["output"])
    for finding in report["findings"]:
        if finding["status"] not in _UNSETTLED:
            yield f"{headline(finding)}: {finding['resolution']['rationale']}"
    for finding in report["closed"]:
        yield f"{styled('closed', 'green')} {finding['id']}: {finding['explanation']}"
    yield from show_skipped(report["skipped"])
    yield _verdict(report)


def _verdict(report: Data) -> str:
    sides = report["sides"]
    if not sides:
        return f"Nothing to compare: no worktree differs from `{report['target']}`."
    compared = ", ".join(sides) if len(sides) <= 4 else counted(len(sides), "worktree")
    if found := tally(report["findings"]):
        return f"{found}, among {compared}."
    if not all(run["passed"] for run in report["verification"]):
        return f"A check failed, in {compared}."
    return f"No collision found in {compared}{', apart from what was skipped' if report['skipped'] else ''}."


def _conflicts(result: Data) -> Iterator[str]:
    yield from show_findings(result["conflicts"])
    yield from (f"{styled('not compared', 'yellow')}: {note}" for note in result["not_compared"])
    found = tally(result["conflicts"])
    consequence = "landing is blocked" if result["blocking"] else "nothing blocks landing"
    yield f"{found}; {consequence}." if found else "No collision found."


PRESENTERS = {
    "check": _check,
    "conflicts check": _conflicts,
    "conflicts list": lambda findings: [*show_findings(findings), f"{counted(len(findings), 'finding')}."],
    "conflicts resolve": show_finding,
    "conflicts override": show_finding,
    "conflicts dismiss": show_finding,
}
