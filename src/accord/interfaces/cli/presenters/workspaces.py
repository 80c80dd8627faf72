"""Workspaces: a new one, the list, and what a removal saved."""

from collections.abc import Iterator

from accord.interfaces.cli.presenters.layout import Data, counted, table, warnings
from accord.interfaces.cli.terminal import styled


def _ready(data: Data) -> Iterator[str]:
    yield f"{styled(data['name'], 'bold')} is ready on {data['branch']}, with ports {_ports(data)}:"
    yield f"  {data['path']}"
    yield from warnings(data["warnings"])


def _listing(data: Data) -> Iterator[str]:
    rows = [
        (each["name"], each["state"], each["branch"] or "(detached)", _ports(each), each["path"])
        for each in data["workspaces"]
    ]
    yield from table(("NAME", "STATE", "BRANCH", "PORTS", "PATH"), rows, "No workspaces: `accord workspace new NAME`.")
    if data["pooled"]:
        yield f"{counted(data['pooled'], 'folder')} in the pool."
    if unfinished := [each for each in data["removed"] if each["work"]]:
        yield "\nRemoved with work that had not landed, which `accord workspace restore ID` brings back:"
        yield from (f"  {each['id']}  {'; '.join(each['work'])}" for each in unfinished)


def _removed(data: Data) -> Iterator[str]:
    branch = f", and its branch {data['branch']}" if data["branch_deleted"] else ""
    yield f"Removed {styled(data['name'], 'bold')}{branch}."
    if data["saved_work"]:
        yield from (f"  saved: {work}" for work in data["saved_work"])
        yield f"To bring it back: accord workspace restore {data['name']}"


def _cleanup(data: Data) -> Iterator[str]:
    for each in data["removed"]:
        yield from _removed(each)
    yield from (f"Forgot {name}, whose folder is gone." for name in data["forgotten"])
    yield from (f"Kept {styled(each['name'], 'bold')}. {each['reason']}" for each in data["kept"])
    if not any(data.values()):
        yield "Nothing to clean up."


def _ports(data: Data) -> str:
    return f"{data['first_port']}-{data['last_port']}" if data["first_port"] else "-"


PRESENTERS = {
    "workspace new": _ready,
    "workspace restore": _ready,
    "workspace list": _listing,
    "workspace remove": _removed,
    "cleanup": _cleanup,
}
