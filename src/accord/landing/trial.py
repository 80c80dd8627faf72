"""Test a stack as one batch, and if it fails, find how much of it is good."""

from collections.abc import Sequence
from typing import NamedTuple

from accord.checks.definitions import NamedCheck, applicable
from accord.checks.dispatch import Run
from accord.checks.evidence import Evidence
from accord.checks.verifier import Verifier
from accord.landing.blame import first_bad, pointed_at
from accord.landing.stack import Layer

TRIES = 2  # A flaky check must not evict an innocent change.


class Verdict(NamedTuple):
    good: int  # This many layers passed every check together.
    failure: Evidence | None = None  # What the next layer failed,
    below_fails_too: bool = False  # and whether the tree below it does as well.


class Trial:
    def __init__(self, verifier: Verifier, layers: Sequence[Layer], checks: Sequence[NamedCheck]) -> None:
        self._verifier = verifier
        self.layers = layers
        self._checks = checks

    def __len__(self) -> int:
        return len(self.layers)

    def judge(self, *, is_scouted: bool = False) -> Verdict:
        """Where prefixes have been tested ahead, one that failed spares a run of the whole."""
        verdict = Verdict((is_scouted and self.bounds()[1]) or len(self))
        while verdict.good and (failure := self._failure(verdict.good, self._checks)):
            verdict = self._narrow(verdict.good, failure)
        return verdict

    def bounds(self, presumed_good: int = 0) -> tuple[int, int | None]:
        return self._bounds(presumed_good, len(self), self._checks)

    def suspect(self, good: int, bad: int) -> int | None:
        failure = self._known_failure(bad, self._checks)
        return next((each for each in self._suspects(bad, failure) if each > good), None) if failure else None

    def is_sure(self, bad: int, checks: Sequence[NamedCheck] = ()) -> bool:
        """Two runs that each point at this change alone are as good as a retry."""
        failure = self._known_failure(bad, checks or self._checks)
        if not failure or failure.runs >= TRIES:
            return bool(failure)
        check = [each for each in self._checks if each.name == failure.name]
        above = (self._known_failure(length, check) for length in range(len(self), bad, -1))
        return self._suspects(bad, failure) == [bad] and any(
            self._suspects(bad, each) == [bad] for each in above if each
        )

    def runs_for(self, length: int) -> list[Run]:
        """Those that would add to what is known of a prefix: the retry of a failure, or else each check not yet run."""
        known = self._known(length, self._checks)
        return [run for run, each in known if each and not each.passed][:1] or [run for run, each in known if not each]

    def passes(self) -> bool:
        return not self._failure(len(self.layers), self._checks, TRIES)

    def _narrow(self, count: int, seen: Evidence) -> Verdict:
        check = [each for each in self._checks if each.name == seen.name]
        good, bad = self._bounds(0, count - 1, check)
        bad = bad or count
        bad = first_bad(good, bad, lambda length: bool(self._failure(length, check)), self.suspect(good, bad))
        failure = self._failure(bad, check, 1 if self.is_sure(bad, check) else TRIES)
        if not failure:
            return Verdict(bad)
        (below,) = self._verifier.verify(self.layers[bad - 1].below, check, tries=TRIES)
        return Verdict(bad - 1, failure if below.passed else below, below_fails_too=not below.passed)

    def _failure(self, length: int, checks: Sequence[NamedCheck], tries: int = 1) -> Evidence | None:
        results = self._verifier.verify(self.layers[length - 1].commit, self._due(length, checks), tries=tries)
        return next((evidence for evidence in results if not evidence.passed), None)

    def _due(self, length: int, checks: Sequence[NamedCheck]) -> list[NamedCheck]:
        changed = [path for layer in self.layers[:length] for path in layer.paths]
        return applicable(checks, changed) if changed else []

    def _known(self, length: int, checks: Sequence[NamedCheck]) -> list[tuple[Run, Evidence | None]]:
        layer = self.layers[length - 1]
        runs = (Run(layer.commit, layer.tree, check) for check in self._due(length, checks))
        return [(run, self._verifier.known(run.tree, run.check)) for run in runs]

    def _known_failure(self, length: int, checks: Sequence[NamedCheck]) -> Evidence | None:
        return next((each for _, each in self._known(length, checks) if each and not each.passed), None)

    def _bounds(self, floor: int, ceiling: int, checks: Sequence[NamedCheck]) -> tuple[int, int | None]:
        bad = None
        for length in range(ceiling, floor, -1):
            known = [evidence for _, evidence in self._known(length, checks)]
            if all(each and each.passed for each in known):
                return length, bad
            bad = length if any(each and not each.passed for each in known) else bad
        return floor, bad

    def _suspects(self, length: int, failure: Evidence) -> list[int]:
        return pointed_at(failure.output, [layer.paths for layer in self.layers[:length]])
