"""The terms in which the merger's modules speak to each other."""

from typing import NamedTuple, TypeVar

from accord.mending.outline import Part

T = TypeVar("T")


class ConflictError(Exception):
    """The two sides' edits do not commute."""


class Versions(NamedTuple):
    """One thing as the base and the two sides have it, if they do."""

    base: Part | None = None
    ours: Part | None = None
    theirs: Part | None = None

    @property
    def part(self) -> Part:
        """A side's version, ours if there is one."""
        part = self.ours or self.theirs
        assert part is not None
        return part


def prefer_changed(base: T | None, ours: T, theirs: T) -> T:
    """For layout, which needs no agreement: the side that changed it, and ours if both did."""
    return theirs if ours == base else ours
