"""Open a team's store on PostgreSQL, for the right repository."""

import hashlib
from collections.abc import Callable

from accord.errors import AccordError, Code
from accord.git.repository import Repository
from accord.store.database import Store
from accord.store.membership import has_name, machine_name, update_membership


def open_shared(url: str, repository: Repository | None, name: str | None, target: Callable[[], str]) -> Store:
    """Clones are one team if they have the same `name` or, with none, the same first commit."""
    try:
        from accord.store.postgres import Postgres
    except ImportError:
        hint = "Install Accord with its `postgres` extra, from its clone: pipx install --force '.[postgres]'"
        raise AccordError(Code.STORE_UNAVAILABLE, "The driver for PostgreSQL is not installed.", hint) from None
    member = update_membership(repository, team=name) if repository else None
    if repository and member and not name:
        key = member.first_commit or _first_commit(repository, target())
        update_membership(repository, first_commit=key)
    else:
        key = hashlib.sha256((name or "").encode()).hexdigest()
    if not (repository and member):
        return Store(Postgres(url, f"accord_{key[:16]}"), machine_name(b""))
    connection = Postgres(url, f"accord_{key[:16]}", lambda: has_name(repository, member.machine))
    return Store(connection, member.machine, repository.state_dir)


def _first_commit(repository: Repository, branch: str) -> str:
    hint = 'Or name the team in accord.toml, on every machine: [team] name = "NAME"'
    if repository.git.text("rev-parse", "--is-shallow-repository") == "true":
        problem = "This clone is shallow, so its first commit cannot say which team it belongs to."
        raise AccordError(Code.INVALID_INPUT, problem, "Run `git fetch --unshallow`.", hint)
    tip = repository.find_commit(f"refs/heads/{branch}") or repository.find_commit("HEAD")
    if not tip:
        problem = "This repository has no commit yet, so nothing says which team it belongs to."
        raise AccordError(Code.INVALID_INPUT, problem, "Make a first commit.", hint)
    return repository.git.text("rev-list", "--first-parent", "--max-parents=0", tip)
