"""The named checks: those committed on the target branch, and the operator's own, which win."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from accord import locks
from accord.config import Check, Settings
from accord.context import Context
from accord.errors import AccordError, Code
from accord.git.repository import Repository
from accord.paths import path_matcher
from accord.store.database import Store


class NamedCheck(Struct):
    name: str
    run: str | list[str]
    timeout: float
    paths: list[str]
    source: Literal["accord.toml", "operator"]


def named_checks(context: Context, policy: Settings) -> list[NamedCheck]:
    committed = {name: check if isinstance(check, Check) else Check(check) for name, check in policy.checks.items()}
    own = _shared(context.store) if context.is_team else _read(_file(context.repository))
    return [
        NamedCheck(name, check.run, check.timeout, check.paths, "operator" if name in own else "accord.toml")
        for name, check in (committed | own).items()
    ]


def applicable(checks: Iterable[NamedCheck], changed: Sequence[str]) -> list[NamedCheck]:
    return [check for check in checks if not check.paths or any(map(path_matcher(check.paths), changed))]


@contextmanager
def editing_operators_checks(repository: Repository, store: Store) -> Iterator[dict[str, Check]]:
    """In a team they are kept in the store alone, since any machine may be the one that lands."""
    file = _file(repository)
    with locks.hold(repository.state_dir / "locks" / "checks"), store.transaction():
        checks = _shared(store) if store.machine else _read(file)
        yield checks
        if store.machine:
            store.execute("DELETE FROM shared_checks")
            for name, check in checks.items():
                store.execute("INSERT INTO shared_checks VALUES (?, ?)", name, check)
        else:
            draft = file.with_suffix(".draft")
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(checks)) + b"\n")
            draft.replace(file)


def carry_checks(repository: Repository, source: Store, destination: Store) -> None:
    with editing_operators_checks(repository, destination) as checks:
        checks |= _shared(source) if source.machine else _read(_file(repository))
    if destination.machine and _file(repository).exists():
        _file(repository).replace(_file(repository).with_suffix(".copied"))


def require_none_left_behind(context: Context) -> None:
    """A clone that joins a team without `store copy` must not land by fewer checks than its operator has set."""
    file = _file(context.repository)
    if context.is_team and (names := sorted(_read(file).keys() - _shared(context.store).keys())):
        raise AccordError(
            Code.NO_CHECKS,
            f"The check `{names[0]}` was set for this clone alone, and its team does not have it.",
            f"The operator can set it for the team with `accord checks set`, or delete {file}",
        )


def _shared(store: Store) -> dict[str, Check]:
    return msgspec.convert(
        dict(store.rows("SELECT name, definition FROM shared_checks ORDER BY name")), dict[str, Check]
    )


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
