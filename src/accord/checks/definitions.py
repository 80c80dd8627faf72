"""The named checks: those committed on the target branch, and the operator's own, which win."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from accord import locks
from accord.config import Check, Settings
from accord.errors import AccordError, Code
from accord.git.repository import Repository
from accord.paths import path_matcher


class NamedCheck(Struct):
    name: str
    run: str | list[str]
    timeout: float
    paths: list[str]
    source: Literal["accord.toml", "operator"]


def named_checks(repository: Repository, policy: Settings) -> list[NamedCheck]:
    committed = {name: check if isinstance(check, Check) else Check(check) for name, check in policy.checks.items()}
    own = _read(_file(repository))
    return [
        NamedCheck(name, check.run, check.timeout, check.paths, "operator" if name in own else "accord.toml")
        for name, check in (committed | own).items()
    ]


def applicable(checks: Iterable[NamedCheck], changed: Sequence[str]) -> list[NamedCheck]:
    return [check for check in checks if not check.paths or any(map(path_matcher(check.paths), changed))]


@contextmanager
def editing_operators_checks(repository: Repository) -> Iterator[dict[str, Check]]:
    file = _file(repository)
    with locks.hold(repository.state_dir / "locks" / "checks"):
        checks = _read(file)
        yield checks
        draft = file.with_suffix(".draft")
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(checks)) + b"\n")
        draft.replace(file)


def _file(repository: Repository) -> Path:
    return repository.state_dir / "checks.json"


def _read(file: Path) -> dict[str, Check]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, Check])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        hint = "Correct it, or delete it and run `accord checks set` again."
        raise AccordError(Code.INVALID_INPUT, f"{file} cannot be read: {error}.", hint) from None
