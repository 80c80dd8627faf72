"""What the analysis reports. Every command imports this module, so it loads no parser."""

from enum import StrEnum
from typing import Any, Literal

from msgspec import Struct

ScopeKind = Literal["file", "symbol", "schema", "migration", "api", "contract", "env", "config"]


class Severity(StrEnum):
    HIGH = "HIGH"
    MEDIUM = "MEDIUM"
    LOW = "LOW"

    @property
    def rank(self) -> int:
        """Worst first."""
        return list(Severity).index(self)


class Side(Struct, frozen=True):
    """One of two things to compare: a name to show, and the id of a commit."""

    name: str
    commit: str


class Location(Struct, frozen=True):
    """A line, 1-based in that side's own version of the file."""

    side: str
    path: str
    line: int
    role: Literal["change", "use"] = "change"
    text: str = ""  # The line itself, cut to a readable length.
    note: str = ""  # What happens there, in a few words: "renamed here", "new call".


class Skipped(Struct, frozen=True):
    """Something that was not analysed, and why."""

    side: str
    path: str
    reason: str
    half_written: bool = False  # What was known of this file before still stands.


class Collision(Struct, frozen=True):
    """One cause, with the lines that it involves on both sides."""

    kind: Literal[
        "merge_conflict",
        "broken_reference",
        "signature_mismatch",
        "duplicate_definition",
        "contract_drift",
        "migration_fork",
        "duplicate_work",
    ]
    severity: Severity
    key: str  # Names the cause within a pair of sides. The same as lines move and in either order of the sides.
    symbol: str | None  # The qualified name at stake, or None if it is a whole file.
    path: str
    explanation: str
    suggestion: str
    locations: list[Location]
    evidence: dict[str, Any] = {}
    scope_kind: ScopeKind = "symbol"  # What `symbol` is the name of.


class Comparison(Struct, frozen=True):
    collisions: list[Collision]
    skipped: list[Skipped]


class Touch(Struct, frozen=True, array_like=True):
    """What a diff does to a file, a symbol or a contract, in the terms of a declared scope."""

    kind: ScopeKind
    key: str  # A path, a route, or a name qualified by its owners: `Billing.charge`.
    operation: Literal["add", "extend", "modify", "remove", "rename"]  # A new use is `extend`.
    path: str
    line: int
