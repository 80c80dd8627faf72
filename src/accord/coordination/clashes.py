"""When two scopes clash, how badly, and what to do about it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from accord.analysis.results import Severity
from accord.coordination.scopes import Overlap, Scope, overlap

_KINDS_WITH_AN_INTERFACE = ("symbol", "component", "contract")
_ROLE_SUFFIX = re.compile(r"(?<=.)(Service|Manager|Client|Handler|Engine|Processor|Gateway|Backend|Impl)$")


class Clash(NamedTuple):
    kind: str
    severity: Severity
    mine: Scope
    theirs: Scope
    overlap: Overlap

    @property
    def subject(self) -> Scope:
        """The scope that is destroyed, if only one is."""
        return self.theirs if self.theirs.destroys and not self.mine.destroys else self.mine

    def __str__(self) -> str:
        return " / ".join(sorted(f"{scope}={scope.operation}" for scope in (self.mine, self.theirs)))

    def at_most(self, ceiling: Severity) -> "Clash":
        return self._replace(severity=max(self.severity, ceiling, key=lambda each: each.rank))


def find_clash(mine: Scope, theirs: Scope) -> Clash | None:
    how = overlap(mine, theirs)
    if how is None:
        return None
    if mine.destroys and theirs.destroys:
        kind, severity = "divergent_rewrite", Severity.MEDIUM if how is Overlap.PERHAPS else Severity.HIGH
    elif mine.destroys or theirs.destroys:
        # Losing one member may leave work on its class or folder unharmed.
        swallows = how in (Overlap.SAME, Overlap.CONTAINS if mine.destroys else Overlap.INSIDE)
        kind, severity = "replace_vs_extend", Severity.HIGH if swallows else Severity.MEDIUM
    elif how is Overlap.SAME and mine.operation == theirs.operation == "add":
        kind, severity = "duplicate_work", Severity.MEDIUM
    else:
        kind, severity = "shared_contract", Severity.LOW if how is Overlap.PERHAPS else Severity.MEDIUM
    return Clash(kind, severity, mine, theirs, how)


def by_kind(clashes: Iterable[Clash]) -> list[list[Clash]]:
    """One group for each kind of finding, with its worst clash first."""
    groups: dict[str, list[Clash]] = {}
    for clash in sorted(clashes, key=lambda each: (each.severity.rank, each.overlap.value)):
        groups.setdefault(clash.kind, []).append(clash)
    return list(groups.values())


def consequence(clash: Clash) -> str:
    if clash.overlap is Overlap.PERHAPS:
        return "The names are alike, and may be one thing."
    if clash.kind == "replace_vs_extend" and clash.severity is not Severity.HIGH:
        return "The one may rely on what the other takes away."
    return {
        "replace_vs_extend": "The one builds on what the other takes away.",
        "divergent_rewrite": "Only one of the two results can remain.",
        "duplicate_work": "Only one of them can create it.",
        "shared_contract": "Both can land, if they agree on its shape.",
    }[clash.kind]


def advice(clash: Clash) -> str:
    subject = clash.subject
    if clash.kind == "duplicate_work":
        return "Agree on who builds it; the other can depend on that work."
    if clash.kind == "divergent_rewrite":
        return f"Agree on one outcome for `{subject.key}` before either of you changes it."
    if clash.kind == "shared_contract":
        return f"Tell each other what you will change in `{subject.key}`, and keep your changes to it small."
    if subject.kind in _KINDS_WITH_AN_INTERFACE and subject.operation == "replace":
        return f"Agree on {_contract_name(subject.key)} first and land it, then build both changes on it."
    return (
        f"Agree on an order: land the change that will {subject.operation} `{subject.key}` first, "
        "and make the other depend on it and build on the result."
    )


def _contract_name(key: str) -> str:
    name = re.split(r"\W+", key.rstrip("()"))[-1]
    if not name[:1].isupper():
        return f"the contract that will stand in for `{key}`"
    provider = f"{_ROLE_SUFFIX.sub('', name).removesuffix('Provider')}Provider"
    provider = f"{name}Contract" if provider == name else provider
    return f"{'an' if provider[0] in 'AEIO' else 'a'} `{provider}` contract"
