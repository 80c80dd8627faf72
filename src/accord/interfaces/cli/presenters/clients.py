"""What `setup` did to the clients, and what `completion` tells a shell."""

from collections.abc import Iterator

from accord.interfaces.cli.presenters.layout import Data, indented
from accord.interfaces.cli.terminal import styled

_WOULD = {"created": "would create", "updated": "would update", "deleted": "would delete", "unchanged": "unchanged"}


def _setup(setup: Data) -> Iterator[str]:
    for client in setup["clients"]:
        yield styled(client["title"], "bold")
        yield from _client(client, dry_run=setup["dry_run"])
    if setup["proposals"]:
        yield from ["", "Nothing can land until a check is named.", *(f"  {each}" for each in setup["proposals"])]
    if setup["delivery_proposal"]:
        yield from ["", setup["delivery_proposal"]]
    yield from ["", _next_step(setup)]


def _client(client: Data, *, dry_run: bool) -> Iterator[str]:
    for file in client["files"]:
        action = _WOULD[file["action"]] if dry_run else file["action"]
        label = styled(action, "dim" if action == "unchanged" else "green")
        yield f"  {label} {file['path']} ({' and '.join(dict.fromkeys(file['purposes']))})"
        if dry_run:
            yield from indented(file["diff"], "      ")
    yield from (f"  {styled('for you', 'yellow')}: {approval}" for approval in client["approvals"])
    if client["error"]:
        yield f"  {styled('error', 'red')}: {client['error']}"
        yield from (f"  {styled('hint', 'cyan')}: {hint}" for hint in client["hints"])


def _next_step(setup: Data) -> str:
    if setup["dry_run"] or all(file["action"] == "unchanged" for each in setup["clients"] for file in each["files"]):
        return "No client's settings were changed."
    if setup["removed"]:
        return "Restart any client that is running."
    return "Restart any client that is running. `accord doctor` tests the wiring; `accord setup --remove` undoes it."


PRESENTERS = {"setup": _setup, "completion": list}
