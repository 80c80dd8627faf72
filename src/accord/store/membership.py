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


def read_membership(repository: Repository) -> Membership | None:
    try:
        return msgspec.json.decode(_file(repository).read_bytes(), type=Membership)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except msgspec.DecodeError as error:
        hint = "Delete it, and run a command with ACCORD_DB set to join the team again."
        raise AccordError(Code.INVALID_INPUT, f"{_file(repository)} cannot be read: {error}.", hint) from None


def update_membership(repository: Repository, **values: str | None) -> Membership:
    """A copy of a clone, as in an image, gets a name of its own: two machines of one name would not see each other."""
    member = _updated(repository, values)
    here = member.made_in and _where(repository)
    if member.made_in and here and all(map(operator.ne, member.made_in, here)):
        return msgspec.structs.replace(member, machine=machine_name(ascii([member.machine, here]).encode()))
    return member


def _where(repository: Repository) -> tuple[int, str]:
    return repository.common_dir.stat().st_ino, ascii([os.uname().nodename, str(repository.common_dir)])


def _updated(repository: Repository, values: dict[str, str | None]) -> Membership:
    """Where `.git` is read-only, the values hold for this call alone."""
    known = read_membership(repository)
    if known and all(getattr(known, name) == value for name, value in values.items()):
        return known
    wanted = msgspec.structs.replace(known or Membership(machine_name(bytes(repository.common_dir))), **values)
    with suppress(OSError), locks.hold(repository.state_dir / "locks" / "team"):
        # Random, since two cloud machines may have the same host name and the same path.
        new = Membership(machine_name(os.urandom(8)), made_in=_where(repository))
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
