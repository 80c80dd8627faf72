"""What a clone remembers of its team: its own name there, and where the team's store is."""

import hashlib
import operator
import os
import re
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from accord import locks
from accord.errors import AccordError, Code
from accord.git.repository import Repository


class Membership(Struct):
    machine: str
    first_commit: str | None = None
    team: str | None = None  # Its name in the settings, as last read.
    address: str | None = None  # With no password. A process that lacks ACCORD_DB must not start a second store.
    made_in: tuple[int, str] | None = None  # The folder's inode, and its host and path.
    offered: list[str] = []  # The commits of this clone's own that the store may list under its name.


def read_membership(repository: Repository) -> Membership | None:
    try:
        return msgspec.json.decode(_file(repository).read_bytes(), type=Membership)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except msgspec.DecodeError as error:
        hint = "Delete it, and run a command with ACCORD_DB set to join the team again."
        raise AccordError(Code.INVALID_INPUT, f"{_file(repository)} cannot be read: {error}.", hint) from None


def update_membership(repository: Repository, **values: object) -> Membership:
    """A move keeps the folder's inode, and a restart its host and path. What has neither is a copy."""
    known, here = read_membership(repository), _where(repository)
    if known and known.made_in and all(map(operator.ne, known.made_in, here)):
        values["machine"] = machine_name(ascii([known.machine, here]).encode())
    return _updated(repository, known, values | {"made_in": here})


def has_name(repository: Repository, machine: str) -> bool:
    known = read_membership(repository)
    return not known or known.machine == machine


def take_new_name(repository: Repository, old: str) -> str:
    """For a copy of a clone: two machines of one name would not see each other."""
    values = {"machine": machine_name(os.urandom(8))} if has_name(repository, old) else {}
    return update_membership(repository, **values).machine


def _where(repository: Repository) -> tuple[int, str]:
    return repository.common_dir.stat().st_ino, ascii([os.uname().nodename, str(repository.common_dir)])


def _updated(repository: Repository, known: Membership | None, values: dict[str, object]) -> Membership:
    """Where `.git` is read-only, the values hold for this call alone."""
    if known and all(getattr(known, name) == value for name, value in values.items()):
        return known
    wanted = msgspec.structs.replace(known or Membership(machine_name(bytes(repository.common_dir))), **values)
    with suppress(OSError), locks.hold(repository.state_dir / "locks" / "team"):
        # Random, since two cloud machines may have the same host name and the same path.
        new = Membership(machine_name(os.urandom(8)))
        wanted = msgspec.structs.replace(read_membership(repository) or new, **values)
        draft = _file(repository).with_suffix(".draft")
        draft.write_bytes(msgspec.json.encode(wanted))
        draft.replace(_file(repository))
    return wanted


def machine_name(seed: bytes) -> str:
    host = re.sub(r"[^a-z0-9]+", "-", os.uname().nodename.lower().partition(".")[0])[:20].strip("-")
    return f"{host or 'host'}-{hashlib.sha256(seed).hexdigest()[:6]}"


def _file(repository: Repository) -> Path:
    return repository.state_dir / "team.json"
