"""What a rule is given, and what it gives back."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from accord.analysis.expressions import Site
from accord.analysis.resolution.project import File
from accord.analysis.resolution.resolver import Resolver
from accord.analysis.resolution.values import Symbol
from accord.analysis.results import Severity

S_co = TypeVar("S_co", bound=Site, covariant=True)


@dataclass(frozen=True)
class Use(Generic[S_co]):
    """A site in one tree."""

    resolver: Resolver
    file: File
    site: S_co

    @property
    def type_severity(self) -> Severity:
        """How bad a value of the wrong type is here. Where no compiler checks, the code may still run."""
        return Severity.HIGH if self.file.language.is_checked(self.file.path) else Severity.MEDIUM


@dataclass(frozen=True)
class Break:
    """`culprits` are the definitions whose change may be the cause, likeliest first."""

    kind: Literal["broken_reference", "signature_mismatch", "duplicate_definition"]
    severity: Severity
    subject: str  # What the site refers to.
    complaint: str  # Completes the sentence "The new code ...".
    culprits: tuple[Symbol, ...] = ()
    paths: tuple[str, ...] = ()  # Files whose departure may be the cause.
    unless_extinct: bool = False  # It stands, and is HIGH, only if the other side rid the project of the name.
    raised_if_extinct: bool = False


def mismatch(severity: Severity, subject: str, complaint: str, *culprits: Symbol | None) -> Break:
    return Break("signature_mismatch", severity, subject, complaint, tuple(filter(None, culprits)))
