"""What a check said of a tree. It belongs to the tree, whoever offers that tree and however often."""

import hashlib

import msgspec
from msgspec import Struct

from accord.checks.definitions import NamedCheck
from accord.commands import wrapped
from accord.config import Settings
from accord.store.database import Store
from accord.store.events import append_event

_COULD_NOT_RUN = (None, 126, 127)


class Evidence(Struct):
    id: str
    name: str
    fingerprint: str
    passed: bool
    exit_code: int | None  # None if it timed out, or its set-up failed.
    stdout: str
    stderr: str
    duration_ms: int
    runs: int
    machine: str = ""  # Where it last ran, in a team.

    @property
    def is_about_the_tree(self) -> bool:
        """A timeout, a missing program or a kill from outside may not happen next time."""
        return self.exit_code not in _COULD_NOT_RUN and self.exit_code not in (-9, -15, 128 + 9, 128 + 15)

    @property
    def output(self) -> str:
        return "\n".join(filter(None, (self.stdout.rstrip(), self.stderr.rstrip())))

    @property
    def verdict(self) -> str:
        how = "did not finish" if self.exit_code is None else f"failed with exit status {self.exit_code}"
        return f"check `{self.name}` {'passed' if self.passed else how}"


def evidence_id(tree: str, check: NamedCheck, policy: Settings) -> str:
    conditions = (
        check.name,
        check.run,
        wrapped([], policy.gate.wrapper) or None,
        policy.gate.pass_env,
        policy.workspace.setup,
        policy.workspace.copy,
    )
    return hashlib.sha256(msgspec.json.encode([tree, conditions])).hexdigest()[:32]


def recall(store: Store, tree: str, check: NamedCheck, policy: Settings) -> Evidence | None:
    return store.first(Evidence, "SELECT * FROM evidence WHERE id = ?", evidence_id(tree, check, policy))


def keep(store: Store, evidence: Evidence) -> None:
    with store.transaction():
        if evidence.is_about_the_tree:
            store.insert("evidence", evidence, replace_by="id")
        facts = {"check": evidence.name, "exit_code": evidence.exit_code, "duration_ms": evidence.duration_ms}
        append_event(
            store, "check.passed" if evidence.passed else "check.failed", "accord", evidence.fingerprint, **facts
        )


def forget_failures(store: Store, name: str, actor: str) -> None:
    """For a check that failed through no fault of any tree, as when a service was down."""
    if count := store.execute("DELETE FROM evidence WHERE name = ? AND NOT passed", name):
        append_event(store, "check.forgotten", actor, name, failures=count)
